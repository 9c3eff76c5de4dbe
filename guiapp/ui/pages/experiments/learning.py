"""The layout of an experiment that sets a learner's trials against a bound."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QObject

from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.experiments.histogram import HistogramView
from guiapp.ui.pages.experiments.trial import TrialPlot, choose_trial
from guiapp.ui.pages.experiments.view import TRIAL_KEY, ExperimentView, Plot, log_chart, stacked
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.widgets.basic import Button, MouseHint
from guiapp.ui.workspace import Workspace


class LearningTrialsView(ExperimentView):
    """It shows a histogram of all the trials, the chosen trial on the plane, and a chart against m."""

    def __init__(
        self, parent: QObject, workspace: Workspace, experiment: str, across: str, keys: Sequence[Key], chart_name: str
    ) -> None:
        """Build the panels. `across` titles the histogram's x axis, and `keys` make its legend."""
        super().__init__(parent, workspace, experiment)
        self.run: Any = None
        self.runner = JobRunner(self, self.show_run, doing="Running trials")
        self.sweep_runner = JobRunner(self, self.show_sweep, background=True, doing="Trying other sizes")
        self.histogram = HistogramView("All the trials", across)
        self.histogram.allow_choosing()
        self.histogram.chosen.connect(self._choose)
        self.histogram_plot = Plot("trials_plot", self.histogram, MouseHint("Click a bar to see one."))
        self.histogram_plot.explain([*keys, TRIAL_KEY])
        self.lay_out((self.histogram_plot, 1))

        worst = Button("Worst", "Show the trial that is furthest to the right.", self._choose_worst, name="worst_trial")
        self.trial = TrialPlot(workspace, experiment, worst, self.page)
        self.chart = log_chart(chart_name, "examples, m", log="across")
        self.chart.up.percent = True
        self.chart_plot = Plot("examples_plot", self.chart)
        self.side = stacked(self.trial, self.chart_plot)
        self.plots = [self.histogram_plot, self.trial, self.chart_plot]

    def show_run(self, run: Any) -> None:
        """Show the trials that have finished so far."""
        self.run = run
        self.histogram_plot.set_heading(self.progress(run))

    def show_sweep(self, sweep: Any) -> None:
        """Show the same experiment at other numbers of examples."""
        raise NotImplementedError

    def mark(self, trial: int, m: int) -> None:
        """Mark the chosen trial on the histogram, and the present m on the chart."""
        self.histogram.show_trial(trial)
        self.chart.set_marks("m", [Rule(m, f"m = {m:,}")], depth=2)

    def _choose(self, trial: int) -> None:
        choose_trial(self.workspace, trial, self.page)

    def _choose_worst(self) -> None:
        if self.run:
            self._choose(self.run.histogram.worst_trial)
