"""One bad box, and many: how often they survive, against m."""

import numpy as np
from PySide6.QtCore import QObject

from guiapp.model.geometry import Rect
from guiapp.session.bounds.runs import SurvivalRun, runs
from guiapp.session.bounds.state import LONGEST_SURVIVAL, BoundsState
from guiapp.session.bounds.trial import chosen_trial
from guiapp.session.bounds.verdicts import verdict
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.bounds.formulas import survival_formula
from guiapp.ui.pages.bounds.view import BoundsView
from guiapp.ui.pages.experiments.trial import TrialPlot, choose_trial
from guiapp.ui.pages.experiments.view import Plot
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.widgets.basic import Button, panel
from guiapp.ui.workspace import Workspace


class SurvivalView(BoundsView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment)
        self.run: SurvivalRun | None = None
        self._runner = JobRunner(self, self._show, doing="Running trials")
        self.chart = Chart("Survival by number of examples", "examples, m", "trials with a survivor")
        self.chart.up.percent = self.chart.across.whole = True
        self.pick_on(self.chart, f"{experiment}_m")
        self._plot = Plot("survival_plot", self.chart)
        self.lay_out((self._plot, 1))
        tip = "Show the next trial in which a bad box survived."
        self._survivor = Button("Find a survivor", tip, self._find_survivor, name="find_survivor")
        self.trial = TrialPlot(workspace, experiment, self._survivor, self.page)
        self.side = panel(self.trial)
        self.plots = [self._plot, self.trial]

    def follow(self, state: BoundsState) -> None:
        self._runner.request(runs, state.but(trial=0))
        self.trial.follow(chosen_trial, state)

    def _find_survivor(self) -> None:
        if self.run and self.run.survivals:
            after = self.workspace.document.bounds.shown_trial
            choose_trial(self.workspace, self.run.next_survivor(after), self.page)

    def _show(self, run: SurvivalRun) -> None:
        before, self.run = self.run, run
        if self.experiment == "union":
            exact, exponential = "k(1 − ε)ᵐ", "k·exp(−εm)"
        else:
            exact, exponential = "(1 − ε)ᵐ", "exp(−εm)"
        needed = max(run.m, int((run.exponential > 0.01).sum()))
        if before and (before.state.bad_error, before.count) == (run.state.bad_error, run.count):
            needed = max(needed, int(self.chart.view.right))  # the axis must not shrink under a drag of m
        last = next((end for end in (50, 100) if end >= needed), LONGEST_SURVIVAL)
        sizes = np.arange(LONGEST_SURVIVAL + 1.0)
        series = [
            Series(Key("measured", "accent"), sizes, run.measured),
            Series(Key(exact, "text", "dash-dot"), sizes, run.predicted),
            Series(Key(exponential, "muted", "dotted"), sizes, run.exponential),
        ]
        self.chart.show_series(series, Rect(0, last, 0, 1.1))
        self.chart.set_marks("m", [Rule(run.m, f"m = {run.m}")], depth=2)
        self._plot.explain(self.chart.keys)
        self._survivor.setEnabled(bool(run.survivals))
        self.formula.show_latex(*survival_formula(run))
        self.say(verdict(run))
