"""See a disc become a half-plane when both features are squared."""

import numpy as np
from PySide6.QtGui import QHideEvent

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.document import Document
from guiapp.session.inside.squares import SQUARES_VIEW, Squares, SquaresQuestion, squares_of
from guiapp.session.text.phrases import shortened
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.legend import Key, Legend
from guiapp.ui.plots.canvas.marks import Lines, Mark, Wash
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.cloud import Cloud, class_keys
from guiapp.ui.widgets.basic import Message, column

_LINE = Key("straight line in (x², y²)", "accent", "dash-dot")


class SquaresActivity(Activity):
    whole_column = True
    keys = (_LINE,)

    def build(self) -> None:
        self.message, self._legend = Message(3), Legend()
        self.picture = Canvas("The training points, squared")
        self.picture.set_view(SQUARES_VIEW)
        self.squares: Squares | None = None
        self._panel = Panel("squares_plot", self.picture, legend=self._legend)
        self._panel.caption = "x and y run from −1 to 1 across the plane."
        self.setLayout(column(self.message, (self._panel.under_heading(captioned=True), 1), spacing=4))
        self._runner = JobRunner(self, self._show, background=True, doing="Fitting a line to the squares")
        self._runner.stopped.connect(lambda: self._blank("Stopped", "Change anything to start again."))
        self._runner.refused.connect(lambda reason: self._blank("There is no line", reason))
        self._runner.overdue.connect(lambda: self.picture.set_marks("faded", [Wash("panel", 0.8)], depth=5))
        self.plane.hovered.connect(self._point_out)

    def own_panels(self) -> list[AnyPanel]:
        return [self._panel]

    def follow(self, document: Document) -> None:
        data = document.data
        across, up = (shortened(name, 24) for name in data.axis_names)
        self.picture.set_titles(f"x², from {across}", f"y², from {up}")
        self.picture.keys = [*class_keys(data.classes), _LINE]
        self._legend.set_keys(self.picture.keys)
        self._runner.request(squares_of, SquaresQuestion.of(document))

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        return []

    def refused(self, reason: str) -> None:
        """Keep the picture, which does not depend on the learner's own fit."""

    def hideEvent(self, event: QHideEvent) -> None:
        self._runner.forget()
        self.plane.set_marks("squares", [])

    def _show(self, squares: Squares | None) -> None:
        if not squares:
            self._blank("There is nothing to separate", "Paint training points of both classes.")
            return
        self.squares, labels = squares, squares.question.training.y
        self.message.say(*squares.remark())
        self.picture.set_message("")
        self.picture.set_marks("faded", [])
        cloud = Cloud(squares.points, labels, np.zeros_like(labels))
        self.picture.set_marks("squares", [cloud, Lines(squares.lines, _LINE.colour, 2.2, _LINE.look)])
        self.plane.set_marks("squares", [Lines(squares.curves, _LINE.colour, 2.2, _LINE.look)], depth=6)

    def _blank(self, title: str, reason: str) -> None:
        self.squares = None
        self.message.say(title, reason)
        self.picture.set_message(title)
        for canvas in (self.picture, self.plane):
            canvas.set_marks("squares", [])

    def _point_out(self, place: Floats | None) -> None:
        """Show where squaring sends the place under the pointer."""
        marks = []
        if self.squares and place is not None:
            marks.append(Symbols(self.squares.question.squared(place[None]), "glow", "highlight", 20))
        self.picture.set_marks("hover", marks, depth=7)
