"""A box learner against its bound: consistent, agnostic, PAC, and with i.i.d. broken."""

from PySide6.QtCore import QObject

from guiapp.model.geometry import Rect
from guiapp.session.bounds.runs import LearningRun, learning_of, runs
from guiapp.session.bounds.state import BoundsState
from guiapp.session.bounds.sweeps import EXAMPLES, ErrorsByExamples, errors_by_examples
from guiapp.session.bounds.trial import chosen_trial
from guiapp.session.bounds.verdicts import verdict
from guiapp.session.text.phrases import percent
from guiapp.ui.pages.bounds.formulas import learning_formula
from guiapp.ui.pages.bounds.view import BoundsView
from guiapp.ui.pages.experiments.learning import LearningTrialsView
from guiapp.ui.pages.experiments.view import BOUND_KEY
from guiapp.ui.plots.canvas.chart import Series
from guiapp.ui.plots.canvas.legend import ERROR_KEYS, Key
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.workspace import Workspace


class LearningView(LearningTrialsView, BoundsView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        across = "gap: true error − training error" if experiment == "inconsistent" else "true error of the learned box"
        over = "over ε" if experiment == "pac" else "over the bound"
        keys = [Key("within", "faint", "fill"), Key(over, "true", "fill")]
        super().__init__(parent, workspace, experiment, across, keys, "Mean error by examples")
        if experiment != "pac":
            self.pick_on(self.chart, "m")

    def follow(self, state: BoundsState) -> None:
        self.runner.request(runs, state.but(trial=0))
        self.sweep_runner.request(errors_by_examples, state.but(trial=0))
        self.trial.follow(chosen_trial, state)
        self.mark(state.shown_trial, learning_of(state).m)

    def show_run(self, run: LearningRun) -> None:
        super().show_run(run)
        limit, name = run.histogram.limit, "ε" if self.experiment == "pac" else "bound"
        self.histogram.show_histogram(run.histogram, Rule(limit, f"{name} = {percent(limit)}", style="dash-dot"))
        if self.experiment == "inconsistent":
            self.histogram.show_sides(run.state.two_sided)
        self.formula.show_latex(*learning_formula(run))
        self.say(verdict(run))

    def show_sweep(self, errors: ErrorsByExamples) -> None:
        m = errors.m.astype(float)
        series = [
            Series(ERROR_KEYS["training"], m, errors.training),
            Series(ERROR_KEYS["true"], m, errors.true),
            Series(BOUND_KEY, m, errors.bound),
        ]
        top = 1.0 if self.experiment == "inconsistent" else 0.5
        self.chart.show_series(series, Rect(float(EXAMPLES[0]), float(EXAMPLES[-1]), -0.015 * top, top))
        self.chart_plot.explain(self.chart.keys)
