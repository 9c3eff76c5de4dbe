"""This plot sets the learners' errors against the number of useless features."""

import math
from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from guiapp.model.core.learner import CannotFit
from guiapp.model.evaluation.curves import ErrorCurve
from guiapp.model.geometry import Rect
from guiapp.session.compare.state import LETTERS, Entry
from guiapp.session.data.dataset import USELESS
from guiapp.session.document import Document
from guiapp.session.many_features.useless import UselessQuestion, by_useless, is_cut_short
from guiapp.session.text.phrases import shortened
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.compare.overlays import LINE_LOOKS
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key, Legend, legend_height
from guiapp.ui.plots.canvas.marks import Rule, Text, TextsApart
from guiapp.ui.widgets.basic import column
from guiapp.ui.workspace import Workspace

Curves = list[tuple[Entry, ErrorCurve | str | None]]
"""Each learner has its curve, or its reason for not fitting."""


def _curves(entries: tuple[Entry, ...], question: UselessQuestion) -> Curves:
    curves: Curves = []
    for entry in entries:
        try:
            curves.append((entry, by_useless(entry, question)))
        except CannotFit as refusal:
            curves.append((entry, str(refusal)))
    return curves


class UselessPlot(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("kind", "panel")
        self.workspace = workspace
        self.chart, self._legend = Chart("Error by useless features", "useless features"), Legend()
        self.chart.across.whole = self.chart.dots = True
        self.chart.allow_picking(workspace, USELESS.label)
        self.chart.picked.connect(self._pick)
        self.panel = Panel("useless_plot", self.chart, legend=self._legend)
        self.setLayout(column(self.panel.under_heading(wrap=True), margin=8))
        self.panel.box = self
        self._runner = JobRunner(self, self._show, background=True, doing="Adding useless features")
        self._runner.stopped.connect(partial(self._blank, "Stopped."))
        self._runner.overdue.connect(partial(self._blank, "Fitting…"))

    def follow(self, document: Document) -> None:
        self.setVisible(shown := is_shown(document))
        if not shown:
            self._runner.forget()
            self._blank("Fitting…")
            return
        self._runner.request(_curves, document.compare.entries, UselessQuestion.of(document, "compare"))
        self.chart.set_marks("now", [Rule(document.data.useless, width=2)], depth=2)

    def _show(self, curves: Curves) -> None:
        fitted = {index: curve for index, (_, curve) in enumerate(curves) if isinstance(curve, ErrorCurve)}
        roles = [role for role in ("true", "validation") if any(getattr(c, role) is not None for c in fitted.values())]
        if not roles:
            self._blank("This plot needs training points, and validation points or the truth.")
            return
        series, letters = [], []
        for index, curve in fitted.items():
            if (errors := getattr(curve, roles[0])) is not None:
                key = Key(f"{LETTERS[index]}  {shortened(curves[index][0].title(), 34)}", *LINE_LOOKS[index])
                series.append(Series(key, curve.complexity.astype(float), errors))
                letters.append(Text((curve.complexity[-1], errors[-1]), LETTERS[index], key.colour, (1, 0), bold=True))
        metric = next(iter(fitted.values())).metric
        self.chart.up.percent = metric.is_share
        top = max(0.5, math.ceil(10 * max(np.fmax.reduce(each.y, initial=0) for each in series)) / 10)
        self.chart.show_series(series, Rect(-1, USELESS.high * 1.18, 0, top))
        self.chart.set_marks("letters", [TextsApart(letters)], depth=3)
        missing = [index for index, (_, curve) in enumerate(curves) if isinstance(curve, str)]
        self.chart.keys = [
            *self.chart.keys,
            *(Key(f"{LETTERS[index]} cannot fit", "panel") for index in missing),
            *(Key(f"{LETTERS[index]} cannot fit more", "panel") for index in fitted if is_cut_short(fitted[index])),
        ]
        self.panel.title = f"{roles[0].capitalize()} {metric.name} by useless features"
        self._show_legend()

    def _show_legend(self) -> None:
        """Name the lines. If the names would crowd out the plot, give only the letters, which the table explains."""
        keys = self.chart.keys
        if legend_height(keys, self._legend.width()) > self.height() / 5:
            keys = [key._replace(text=key.text.partition("  ")[0]) for key in keys]
        self._legend.set_keys(keys)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_legend()

    def _blank(self, message: str) -> None:
        self.chart.show_series([], message=message)
        self.chart.set_marks("letters", [])
        self._legend.set_keys([])

    def _pick(self, count: float) -> None:
        self.workspace.set("data.useless", round(count), USELESS.label, merge=True)


def is_shown(document: Document) -> bool:
    return document.compare.by_useless and document.data.world is not None
