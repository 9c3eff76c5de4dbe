"""The penalty activity: drag λ over the errors or over the coefficients' paths."""

from functools import partial

from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.penalty import (
    PenaltySweep,
    by_strength,
    penalty_question,
    penalty_sweep,
    verdict,
)
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.pages.classify.plots import ErrorChart
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.marks import Mark
from guiapp.ui.plots.coefficient_paths import PathChart
from guiapp.ui.widgets.basic import STRETCH, Message, column

_PATH, _LABEL = "classify.learner.ridge", "Ridge λ"


class PenaltyActivity(Activity):
    def build(self) -> None:
        self.errors, self.paths, self.message = ErrorChart(self.workspace, "Error by penalty"), PathChart(), Message(3)
        self.plots = [Panel("penalty_plot", self.errors), Panel("paths_plot", self.paths)]
        for chart in self.charts:
            chart.allow_picking(self.workspace, _LABEL)
            chart.picked.connect(self._pick)
        self.setLayout(column(self.message, STRETCH))
        self._sweep: PenaltySweep | None = None
        self._runner = JobRunner(self, self._receive, background=True, doing="Fitting at every λ")
        self._runner.stopped.connect(partial(self._blank, "Stopped", "Change anything to start again."))
        self._runner.refused.connect(partial(self._blank, "There is no fit"))
        self.workspace.changed.connect(self._follow)
        self._runner.overdue.connect(self.errors.fade)

    @property
    def _in_use(self) -> bool:
        return self.state.activity_name == "penalty"

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        self._runner.request(penalty_sweep, *penalty_question(analysis.document))
        if self._sweep is None and self._runner.busy:
            self._blank("Fitting at every λ…", "")
        self._show_strength()
        return []

    def refused(self, reason: str) -> None:
        self._runner.forget()
        self._blank("There is no fit", reason)

    def _blank(self, title: str, reason: str) -> None:
        self._sweep = None
        self.message.say(title, reason)
        self.errors.show_curve(None, "λ", title)
        self.paths.show_paths(None, 0, rescale=False, empty=title)

    def _follow(self) -> None:
        """Let the axes move again at the end of a drag, which brings no new fit."""
        if self._in_use and self.isVisible() and not self.workspace.history.in_gesture:
            self._show_strength()

    def _receive(self, sweep: PenaltySweep) -> None:
        self._sweep = sweep
        if self._in_use:
            self.errors.show_curve(sweep.curve, "λ", setting=by_strength(self.workspace.document).size_range)
            self._show_strength()
        else:
            self._runner.forget()

    def _show_strength(self) -> None:
        if self._sweep is None:
            return
        strength, rescale = by_strength(self.workspace.document).size, not self.workspace.history.in_gesture
        self.errors.mark(strength)
        self.paths.show_paths(self._sweep.paths, strength, rescale, "Paint points of both classes to see this plot.")
        self.message.say(*verdict(self._sweep, strength))

    def _pick(self, strength: float) -> None:
        if self._in_use and self._sweep and self._sweep.paths:
            self.workspace.set(_PATH, strength, _LABEL, merge=True)
