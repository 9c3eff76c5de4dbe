"""This is the view of the leakage experiment."""

import numpy as np
from PySide6.QtCore import QObject

from guiapp.model.arrays import Bools, Floats
from guiapp.model.geometry import Rect
from guiapp.model.theory.experiments.leakage import FOLDS, TRUE_ERROR
from guiapp.session.capacity.leakage import LeakageRun, best_two_features, leakage_runs, leakage_verdict, tables_of
from guiapp.session.capacity.state import CapacityState
from guiapp.session.text.phrases import counted
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.capacity.view import CapacityView
from guiapp.ui.pages.experiments.view import Plot, log_chart
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.chart import Series
from guiapp.ui.plots.canvas.legend import CROSS_KEY, ERROR_KEYS, Key
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.plots.plane.cloud import Cloud
from guiapp.ui.widgets.basic import panel
from guiapp.ui.workspace import Workspace

_BEFORE_KEY = Key("selected before the folds", "text")
_INSIDE_KEY = CROSS_KEY._replace(text="selected inside each fold")


class LeakageView(CapacityView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment)
        self.run: LeakageRun | None = None
        self._runner = JobRunner(self, self._show, doing="Cross-validating")
        self._points_runner = JobRunner(self, self._show_points)
        self.chart = log_chart("Cross-validation error by features kept", "features kept", log="across")
        self.chart.up.percent = self.chart.across.whole = True
        self.pick_on(self.chart, "kept_features")
        self._errors = Plot("leakage_plot", self.chart, captioned=True)
        self.lay_out((self._errors, 1))
        self.formula.hide()
        self.canvas = Canvas("Noise that looks like a pattern")
        self.canvas.set_titles("the feature that best matches the labels", "the second best")
        self.canvas.set_view(Rect(-0.03, 1.03, -0.03, 1.03))
        self._points = Plot("best_features", self.canvas, captioned=True)
        self._points.panel.caption = "One sample, on its two best features."
        self._points.legend.hide()
        self.side = panel(self._points)
        self.plots = [self._errors, self._points]

    def follow(self, state: CapacityState) -> None:
        self._runner.request(leakage_runs, tables_of(state), state.kept_features)
        self._points_runner.request(best_two_features, tables_of(state))

    def _show(self, run: LeakageRun) -> None:
        self.run, sizes = run, run.sizes.astype(float)
        series = [
            Series(_BEFORE_KEY, sizes, run.curves.before),
            Series(_INSIDE_KEY, sizes, run.curves.inside),
            Series(ERROR_KEYS["true"], sizes, np.full(len(sizes), TRUE_ERROR)),
        ]
        self.chart.show_series(series, Rect(1, sizes[-1], -0.01, 0.7))
        self.chart.set_marks("kept", [Rule(run.kept, f"{run.kept:,} kept")], depth=2)
        self._errors.explain(self.chart.keys)
        samples = counted(len(run.errors), "sample")
        self._errors.panel.caption = f"1 nearest neighbour in {FOLDS} folds, averaged over {samples}."
        self.say(leakage_verdict(run))

    def _show_points(self, examples: tuple[Floats, Bools]) -> None:
        X, y = examples
        self.canvas.set_marks("points", [Cloud(X, y, np.zeros_like(y))])
