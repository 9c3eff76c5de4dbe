"""A box learner against its bound: consistent, agnostic, PAC, and with i.i.d. broken."""

from PySide6.QtCore import QObject

from guiapp.model.geometry import Rect
from guiapp.session.bounds.runs import LearningRun, learning_of, runs
from guiapp.session.bounds.state import BoundsState
from guiapp.session.bounds.sweeps import EXAMPLES, ErrorsByExamples, errors_by_examples
from guiapp.session.bounds.trial import chosen_trial
from guiapp.session.bounds.verdicts import verdict
from guiapp.session.text.phrases import percent
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.bounds.formulas import learning_formula
from guiapp.ui.pages.bounds.histogram import HistogramView
from guiapp.ui.pages.bounds.trial import TrialPlot, choose_trial
from guiapp.ui.pages.bounds.view import BOUND_KEY, TRIAL_KEY, ExperimentView, Plot, log_chart, stacked
from guiapp.ui.plots.canvas.chart import Series
from guiapp.ui.plots.canvas.legend import ERROR_KEYS, Key
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.widgets.basic import Button, Label
from guiapp.ui.workspace import Workspace


class LearningView(ExperimentView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment)
        self.run: LearningRun | None = None
        self._runner = JobRunner(self, self._show, doing="Running trials")
        self._sweep = JobRunner(self, self._show_sweep, background=True, doing="Trying other sizes")
        across = "gap: true error − training error" if experiment == "inconsistent" else "true error of the learned box"
        self.histogram = HistogramView("All the trials", across)
        self.histogram.allow_choosing()
        self.histogram.chosen.connect(self._choose)
        self._trials = Plot(self.histogram, Label("Click a bar to see one.", "small"))
        self._limit = "ε" if experiment == "pac" else "bound"
        past = Key(f"over {'ε' if experiment == 'pac' else 'the bound'}", "true", "fill")
        self._trials.explain([Key("within", "faint", "fill"), past, TRIAL_KEY])
        self.lay_out((self._trials, 1))

        worst = Button("Worst", "Show the trial that is furthest to the right.", self._choose_worst, name="worst_trial")
        self.trial = TrialPlot(workspace, experiment, worst)
        self.chart = log_chart("Mean error by examples", "examples, m", log="across")
        self.chart.up.percent = True
        if experiment != "pac":
            self.pick_on(self.chart, "m")
        self._by_m = Plot(self.chart)
        self.side = stacked(self.trial, self._by_m)

    def follow(self, state: BoundsState) -> None:
        self._runner.request(runs, state.but(trial=0))
        self._sweep.request(errors_by_examples, state.but(trial=0))
        self.trial.follow(chosen_trial, state)
        self.histogram.show_trial(state.shown_trial)
        m = learning_of(state).m
        self.chart.set_marks("m", [Rule(m, f"m = {m:,}")], depth=2)

    def _choose(self, trial: int) -> None:
        choose_trial(self.workspace, trial)

    def _choose_worst(self) -> None:
        if self.run:
            self._choose(self.run.histogram.worst_trial)

    def _show(self, run: LearningRun) -> None:
        self.run, limit = run, run.histogram.limit
        self.histogram.show_histogram(run.histogram, Rule(limit, f"{self._limit} = {percent(limit)}", style="dash-dot"))
        if self.experiment == "inconsistent":
            self.histogram.show_sides(run.state.two_sided)
        self._trials.set_heading(self.progress(run))
        self.formula.show_latex(*learning_formula(run))
        self.say(verdict(run))

    def _show_sweep(self, errors: ErrorsByExamples) -> None:
        m = errors.m.astype(float)
        series = [
            Series(ERROR_KEYS["training"], m, errors.training),
            Series(ERROR_KEYS["true"], m, errors.true),
            Series(BOUND_KEY, m, errors.bound),
        ]
        top = 1.0 if self.experiment == "inconsistent" else 0.5
        self.chart.show_series(series, Rect(float(EXAMPLES[0]), float(EXAMPLES[-1]), -0.015 * top, top))
        self._by_m.explain(self.chart.keys)
