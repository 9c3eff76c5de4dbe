"""One chart lays the learners' ROC curves, or their precision–recall curves, over each other."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from guiapp.session.compare.curves import PanelCurve, panel_curves
from guiapp.session.compare.outcomes import Outcome, counted_role
from guiapp.session.compare.state import LETTERS
from guiapp.session.compare.table import is_optimistic
from guiapp.session.document import Document
from guiapp.session.threshold.curves import CURVE_KINDS, CurveKind
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.compare.overlays import LINE_LOOKS
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key, Legend
from guiapp.ui.plots.canvas.marks import Mark, Text, TextsApart
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.score_charts import BEST_POSSIBLE_KEY, DIAGONAL, UNIT_SQUARE
from guiapp.ui.widgets.basic import boxed, column


class CurvesChart(Chart):
    def __init__(self) -> None:
        super().__init__("ROC curves")
        self.across.percent = self.up.percent = True
        self._legend = Legend()
        self.panel = Panel("compare_curves", self, legend=self._legend)
        self.panel.box = boxed(column(self.panel.under_heading(captioned=True, wrap=True), margin=8), "panel")
        self._runner = JobRunner(self, self._show, background=True, doing="Ranking the points")
        self._runner.stopped.connect(partial(self._blank, "Stopped."))
        self._runner.refused.connect(self._blank)

    def follow(self, document: Document, outcomes: Sequence[Outcome | None]) -> None:
        """Draw the curves of the panels' outcomes. None stands for a panel that has no fit."""
        kind, role = CURVE_KINDS[document.compare.curves], counted_role(document)
        self.panel.title = f"{kind.title}s, on the {role} points"
        tuned = [LETTERS[at] for at, each in enumerate(outcomes) if each and is_optimistic(document, each)]
        self.panel.caption = f"Optimistic on average: {', '.join(tuned)}." if tuned and role == "validation" else ""
        self._runner.request(_curves, tuple(outcomes), kind, role)

    def _show(self, result: tuple[CurveKind, list[PanelCurve]]) -> None:
        kind, curves = result
        if not curves:
            self._blank("These curves need points of both classes.")
            return
        series, letters, marks = [], [], list[Mark]()
        for panel, caption, line, place in curves:
            key = BEST_POSSIBLE_KEY._replace(text=caption) if panel is None else Key(caption, *LINE_LOOKS[panel])
            series.append(Series(key, *line.T))
            if panel is not None and place:
                letters.append(Text(place, LETTERS[panel], key.colour, side=(1, 1), bold=True))
                marks.append(Symbols(np.array([place]), "dot", key.colour, 9))
        self.x_name = kind.across
        self.set_titles(kind.across, kind.up)
        self.show_series(series, UNIT_SQUARE)
        self.set_marks("diagonal", [DIAGONAL] if kind.has_diagonal else [])
        self.set_marks("places", [TextsApart(letters), *marks], depth=3)
        self._legend.set_keys(self.keys)

    def _blank(self, reason: str) -> None:
        for layer in self.layers:
            self.set_marks(layer, [])
        self.show_series([], UNIT_SQUARE, reason)
        self._legend.set_keys(self.keys)


def _curves(outcomes: Sequence[Outcome | None], kind: CurveKind, role: str) -> tuple[CurveKind, list[PanelCurve]]:
    return kind, panel_curves(outcomes, kind, role)
