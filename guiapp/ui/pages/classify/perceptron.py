"""Step through the perceptron, a mistake at a time."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.linear import PerceptronStage, perceptron_curves, slopes_of
from guiapp.session.classify.linear_remarks import update_remark
from guiapp.session.ranges import log_range
from guiapp.ui.pages.classify.run import RunActivity
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Lines, Mark, Projection, Rule, Text
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import column

_UPDATES_KEY = Key("updates", "text")


@dataclass(frozen=True, eq=False)
class WeightArrow:
    """The arrow points to where w·x + b rises fastest on the screen, so it is square to the boundary at any zoom."""

    foot: Floats
    slopes: Floats
    colour: str
    style: str = "solid"
    label: str = ""

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if not self.slopes.any():
            return
        across, up = self.slopes / abs(self.slopes).max() * projection.reach(1)
        length = min(projection.area.width(), projection.area.height()) / 5
        shaft = QLineF.fromPolar(length, float(np.degrees(np.arctan2(up, across))))
        shaft.translate(QPointF(*projection.pixels(self.foot).tolist()))
        barbs = [QLineF.fromPolar(length / 6, shaft.angle() + turn).translated(shaft.p2()) for turn in (155, -155)]
        for pen, lines in (
            (theme().pen("panel", 5.5), [shaft, *barbs]),  # This keeps it clear of the points behind it.
            (theme().pen(self.colour, 2.5, self.style), [shaft]),
            (theme().pen(self.colour, 2.5), barbs),
        ):
            painter.setPen(pen)
            painter.drawLines(lines)
        if self.label:
            Text(projection.place(shaft.pointAt(1.15)), self.label, self.colour, bold=True).paint(painter, projection)


class PerceptronActivity(RunActivity):
    step_name = "epoch"
    stepper_label = "Update"
    curves_of = perceptron_curves
    message_lines = 5
    keys = (Key("last mistake", "highlight", "glow"), Key("w", "accent"), Key("before", "muted", "dashed"))

    def build(self) -> None:
        super().build()
        self.updates = Chart("Updates so far", "", "updates")
        self.updates.x_name = "epoch"
        self.updates.across.log = self.updates.up.log = self.updates.across.whole = self.updates.up.whole = True
        self.updates.set_view(Rect(1, 100, 1, 100))
        self.plots = [Panel("update_plot", self.updates), self.error_plot]
        self.setLayout(column(self.stepper, self.message))

    def stepper_value(self, step: int) -> int:
        return int(self.stage.run.update_counts[min(step, self.stage.run.last)]) if self.stage else 0

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        stage, data = analysis.detail, analysis.document.data
        assert isinstance(stage, PerceptronStage)
        self.show_stage(stage)
        if stage.update is None:
            return []
        marks: list[Mark] = []
        foot = view.low + view.span / 2
        if not data.has_many_features:  # With more, where the line lies depends on the slice.
            if (old := stage.before.level_line(view)) is not None:
                marks.append(Lines([old], "muted", 1.5, "dashed"))
            if (new := stage.shown.level_line(view)) is not None:
                foot = new.mean(axis=0)
        old_slopes, slopes = data.places(np.array([slopes_of(stage.before), slopes_of(stage.shown)]))
        return [
            *marks,
            WeightArrow(foot, old_slopes, "muted", "dashed"),
            WeightArrow(foot, slopes, "accent", label="w"),
            Symbols(data.places(stage.run.training[[stage.update.row]]), "glow", "highlight", 26),
        ]

    def explain(self, stage: PerceptronStage) -> None:
        run, curves = stage.run, self.current_curves
        self.message.say(*update_remark(stage, curves))
        if not run.updates:
            self.updates.set_marks("own", [])
            self.updates.show_series([], message="Paint points of both classes to see this plot.")
            return
        bound = curves.mistake_bound.most_updates if curves and curves.mistake_bound else None
        top = log_range(1, 2 * max(run.updates, bound or 0))[1]
        if self.workspace.history.in_gesture:  # The axis may grow during a drag, but it never jumps back.
            top = max(top, self.updates.view.top)
        series = Series(_UPDATES_KEY, np.arange(1.0, run.last + 1), run.update_counts[1:].astype(float))
        self.updates.show_series([series], Rect(0.95, 1.05 * max(run.last, 4), 0.8, top))
        marks: list[Mark] = [] if bound is None else [Rule(bound, "bound (R/γ)²", "muted", "dash-dot", level=True)]
        if stage.update:
            marks.append(Symbols(np.array([[stage.update.epoch, stage.shown.updates]]), "glow", "highlight", 14))
        self.updates.set_marks("own", marks, depth=2)
