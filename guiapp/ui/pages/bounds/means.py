"""Hoeffding's inequality for one hypothesis, and what becomes of it for the best of many."""

from PySide6.QtCore import QObject

from guiapp.model.geometry import Rect
from guiapp.session.bounds.runs import MeansRun, runs
from guiapp.session.bounds.state import MOST_HYPOTHESES, BoundsState
from guiapp.session.bounds.sweeps import GapsByHypotheses, gaps_by_hypotheses
from guiapp.session.bounds.trial import BestOfManyTrial, chosen_best_of_many
from guiapp.session.bounds.verdicts import verdict
from guiapp.session.experiments.verdicts import chance
from guiapp.session.text.phrases import percent
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.bounds.formulas import means_formula
from guiapp.ui.pages.bounds.view import BoundsView
from guiapp.ui.pages.experiments.histogram import HistogramView
from guiapp.ui.pages.experiments.trial import choose_trial, trial_buttons
from guiapp.ui.pages.experiments.view import BOUND_KEY, TRIAL_KEY, Plot, log_chart, stacked
from guiapp.ui.plots.canvas.chart import Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Rule, Text
from guiapp.ui.widgets.basic import MouseHint, panel
from guiapp.ui.workspace import Workspace


class HoeffdingView(BoundsView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment)
        self.run: MeansRun | None = None
        self._runner = JobRunner(self, self._show, doing="Running trials")
        self.histogram = HistogramView("All the trials", "gap: true error − training error")
        self._trials = Plot("trials_plot", self.histogram)
        self._trials.explain([Key("gap under ε", "faint", "fill"), Key("gap of ε or more", "true", "fill")])
        self.lay_out((self._trials, 1))
        self.chart = log_chart("The tail against the bound", "gap, ε", "trials with a gap of ε or more", log="up")
        self.chart.up.percent = self.chart.across.percent = True
        self.chart.x_text = lambda gap: f"gap {percent(gap)}"
        self.pick_on(self.chart, "gap")
        self._tail = Plot("tail_plot", self.chart)
        self.side = panel(self._tail)
        self.plots = [self._trials, self._tail]

    def follow(self, state: BoundsState) -> None:
        self._runner.request(runs, state.but(trial=0))

    def _show(self, run: MeansRun) -> None:
        self.run = run
        rule = Rule(run.state.gap, f"ε = {chance(run.state.gap)}")
        self.histogram.show_sides(run.state.two_sided)
        self.histogram.show_histogram(run.histogram, rule)
        self._trials.set_heading(self.progress(run))
        reached = int((run.measured > 0).sum()) + 1  # with the first gap that no trial reached
        series = [
            Series(Key("measured", "accent"), run.gaps[:reached], run.measured[:reached]),
            Series(BOUND_KEY._replace(text="Hoeffding's bound"), run.gaps, run.allowed),
        ]
        self.chart.show_series(series, Rect(0, run.gaps[-1], 0.4 / run.state.trials, 1.8))
        self.chart.set_marks("gap", [rule], depth=2)
        self._tail.explain(self.chart.keys)
        self.formula.show_latex(*means_formula(run))
        self.say(verdict(run))


class BestView(BoundsView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment)
        self.run: MeansRun | None = None
        self._runner = JobRunner(self, self._show, doing="Running trials")
        self._trial = JobRunner(self, self._show_trial, doing="Drawing the trial")
        self._sweep = JobRunner(self, self._show_sweep, background=True, doing="Trying other sizes")
        self.histogram = HistogramView("All the trials", "gap: true error − the best training error")
        self.histogram.allow_choosing()
        self.histogram.chosen.connect(self._choose)
        self._trials = Plot("trials_plot", self.histogram, MouseHint("Click a bar to see one."))
        self._trials.explain(
            [Key("within the ln|H| bound", "faint", "fill"), Key("over it", "true", "fill"), TRIAL_KEY]
        )
        self.lay_out((self._trials, 1))

        self.training_errors = HistogramView("The chosen trial", "training error", "hypothesis", "hypotheses")
        self.trial = Plot("chosen_trial", self.training_errors, *trial_buttons(workspace, self.page), captioned=True)
        # Labels on the two lines would collide whenever the best is close to the truth.
        self.trial.explain([Key("best training error", "training"), Key("true error", "true", "dotted")])
        self.chart = log_chart("Gap by hypotheses", "hypotheses, |H|", log="across")
        self.chart.up.percent = True
        self.pick_on(self.chart, "hypotheses")
        self._by_size = Plot("hypotheses_plot", self.chart)
        self.side = stacked(self.trial, self._by_size)
        self.plots = [self._trials, self.trial, self._by_size]

    def follow(self, state: BoundsState) -> None:
        self._runner.request(runs, state.but(trial=0))
        self._trial.request(chosen_best_of_many, state)
        self._sweep.request(gaps_by_hypotheses, state.but(trial=0, hypotheses=1))
        self.histogram.show_trial(state.shown_trial)
        self.chart.set_marks("size", [Rule(state.hypotheses, f"|H| = {state.hypotheses:,}")], depth=2)

    def _choose(self, trial: int) -> None:
        choose_trial(self.workspace, trial, self.page)

    def _show(self, run: MeansRun) -> None:
        self.run, histogram = run, run.histogram
        self.histogram.show_histogram(
            histogram,
            Rule(run.single_limit, style="dotted"),
            Text((run.single_limit, 2), f"without ln|H|\n{percent(run.single_limit)}", side=(-1, 1)),
            Rule(histogram.limit, style="dash-dot"),
        )
        # Lower than the other label, since the two lines may be close or the same.
        view = self.histogram.view
        label = Text((histogram.limit, 0.85 * view.top), f"with ln|H|\n{percent(histogram.limit)}", side=(1, 1))
        self.histogram.set_marks("label", [label] if histogram.limit <= view.right else [], depth=1)
        self._trials.set_heading(self.progress(run))
        self.formula.show_latex(*means_formula(run))
        self.say(verdict(run))

    def _show_trial(self, trial: BestOfManyTrial) -> None:
        true = trial.histogram.limit
        marks = Rule(true, colour="true", style="dotted"), Rule(trial.best, colour="training")
        self.training_errors.show_histogram(trial.histogram, *marks, past="faint")
        self.trial.set_heading(f"Trial {trial.number + 1:,}")
        self.trial.panel.caption = f"Best training error {percent(trial.best)}, true error {percent(true)}."

    def _show_sweep(self, gaps: GapsByHypotheses) -> None:
        sizes = gaps.hypotheses.astype(float)
        series = [
            Series(Key("mean gap", "accent"), sizes, gaps.gap),
            Series(BOUND_KEY._replace(text="with ln|H|"), sizes, gaps.bound),
            Series(Key("without", "text", "dotted"), sizes, gaps.bound[:1].repeat(len(sizes))),
        ]
        top = 1.15 * gaps.bound[-1]
        self.chart.show_series(series, Rect(1, MOST_HYPOTHESES, -0.03 * top, top))
        self._by_size.explain(self.chart.keys)
