"""Fit pure noise."""

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from guiapp.model.geometry import FRUIT_PLANE, Rect
from guiapp.session.capacity.noise import NoiseCurves, NoiseFit, Sample, at_any_size, noise_curves, noise_fit
from guiapp.session.capacity.state import CapacityState
from guiapp.session.capacity.verdicts import noise_verdict
from guiapp.session.data.dataset import Dataset
from guiapp.session.text.phrases import percent
from guiapp.session.text.sizes import size_text
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.capacity.view import CapacityView
from guiapp.ui.pages.experiments.view import Plot
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.plots.plane.cloud import Cloud, shading_marks
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.widgets.basic import boxed, column, panel, row
from guiapp.ui.workspace import Workspace

_SHUFFLED, _REAL = Key("shuffled labels", "text", "dash-dot"), Key("real labels", "accent")


class _FixedPlane(Plane):
    """Its regions are found for the whole plane, so it does not zoom."""

    def look_at(self, low: object, high: object) -> None: ...


class NoiseView(CapacityView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment)
        self._runner = JobRunner(self, self._show)
        self._runner.refused.connect(self._refuse)
        self._sweep = JobRunner(self, self._show_curves, background=True, doing="Trying other sizes")
        self._sweep.refused.connect(self._show_no_curves)
        self._charted: object = None
        self.charts = Chart("Training error by size"), Chart("Gap by size")
        self._plots = [Plot("training_plot", self.charts[0]), Plot("gap_plot", self.charts[1])]
        for chart in self.charts:
            chart.up.percent = True
            chart.allow_picking(workspace, "Model size")
            chart.picked.connect(self._pick)
        self.lay_out((row(*((plot, 1) for plot in self._plots)), 1))
        self.formula.hide()
        self.planes = _FixedPlane("Real labels"), _FixedPlane("Shuffled labels")
        self._fits = [
            Plot("real_labels", self.planes[0], captioned=True),
            Plot("shuffled_labels", self.planes[1], captioned=True),
        ]
        for plane, plot in zip(self.planes, self._fits, strict=True):
            plane.set_frame(FRUIT_PLANE, Dataset().axis_labels, fruit=True)
            plot.legend.hide()
        self.side = boxed(column(*((panel(plot), 1) for plot in self._fits), spacing=8))
        self.plots = [*self._plots, *self._fits]

    def follow(self, state: CapacityState) -> None:
        sample, learner = Sample.of(state), state.learner
        self._runner.request(noise_fit, sample, learner)
        if self._charted != (charted := (learner.key(), learner.size_setting)):
            self._charted = charted
            self._show_no_curves("Working…" if learner.size_setting else "This learner has only one size.")
        if learner.size_setting:
            self._sweep.request(noise_curves, sample, at_any_size(sample, learner))
        else:
            self._sweep.forget()
        for chart in self.charts:
            sized = learner.size_setting and learner.size is not None
            chart.set_marks("size", [Rule(learner.size, size_text(learner, learner.size))] if sized else [], depth=2)

    def caveat(self, view: QWidget) -> str:
        learner = self.workspace.document.capacity.learner
        sized = view in self.planes and learner.size_setting and learner.size is not None
        return f"{learner.title}, {size_text(learner, learner.size)}" if sized else learner.title

    def _pick(self, size: float) -> None:
        if self.charts[0].series:
            learner = self.workspace.document.capacity.learner
            self.workspace.set("capacity.learner", learner.with_size(size), "Model size", merge=True)

    def _show(self, fit: NoiseFit) -> None:
        for plot, labels, shading, errors in zip(
            self._fits, fit.labels, fit.shadings, (fit.real, fit.shuffled), strict=True
        ):
            plot.canvas.set_marks("fit", [*shading_marks(shading), Cloud(fit.X, labels, np.zeros_like(labels))])
            plot.panel.caption = f"Training error {percent(errors.training[0])}, true error {percent(errors.true[0])}."
        self.say(noise_verdict(fit))

    def _refuse(self, reason: str) -> None:
        for plot in self._fits:
            plot.canvas.set_marks("fit", [])
            plot.panel.caption = ""
        self.verdict.say("This learner cannot fit these points", reason)
        for figure in self.figures:
            figure.caption.clear()
            figure.value.setText("–")

    def _show_no_curves(self, reason: str) -> None:
        for chart, plot in zip(self.charts, self._plots, strict=True):
            chart.across.bare = chart.up.bare = True
            chart.show_series([], Rect(-2, -1, 0, 1), reason)
            chart.lay_out()
            plot.explain([])

    def _show_curves(self, curves: NoiseCurves) -> None:
        learner, sizes, setting = curves.learner, curves.sizes, curves.learner.size_range
        if self._charted != (learner.key(), learner.size_setting) or not setting:
            return
        title = f"{learner.size_name} (smaller is more flexible)" if learner.larger_is_simpler else learner.size_name
        right = sizes[-1] if len(sizes) > 1 else sizes[0] + 1
        real, shuffled = curves.real, curves.shuffled
        pairs = (real.training, shuffled.training), (real.gap, shuffled.gap)
        for chart, plot, pair in zip(self.charts, self._plots, pairs, strict=True):
            chart.across.bare = chart.up.bare = False
            chart.across.whole, chart.across.log, chart.x_name = setting.whole, setting.log, learner.size_name
            chart.set_titles(title, "")
            low, high = np.floor(min(np.min(pair), 0) * 20) / 20 - 0.01, max(np.max(pair) + 0.02, 0.55)
            series = [Series(key, sizes, values) for key, values in zip((_REAL, _SHUFFLED), pair, strict=True)]
            chart.show_series(series, Rect(sizes[0], right, float(low), float(high)))
            chart.lay_out()
            plot.explain(chart.keys)
