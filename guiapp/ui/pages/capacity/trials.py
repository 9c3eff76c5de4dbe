"""The VC bound and the four strips."""

import numpy as np
from PySide6.QtCore import QObject

from guiapp.model.geometry import Rect
from guiapp.session.capacity.state import CapacityState
from guiapp.session.capacity.trials import (
    EXAMPLES,
    GapsByExamples,
    StripsRun,
    VcRun,
    gaps_by_examples,
    strips_run,
    strips_trial,
    vc_runs,
    vc_trial,
)
from guiapp.session.capacity.verdicts import strips_verdict, vc_verdict
from guiapp.session.text.phrases import percent
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.capacity.view import CapacityView
from guiapp.ui.pages.experiments.learning import LearningTrialsView
from guiapp.ui.pages.experiments.symbols import VC_GAP, gap_symbols
from guiapp.ui.pages.experiments.trial import TrialPlot, choose_trial
from guiapp.ui.pages.experiments.view import BOUND_KEY, Plot
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Mark, Rule, Text
from guiapp.ui.widgets.basic import Button, panel
from guiapp.ui.widgets.formula import latex_number as tex
from guiapp.ui.workspace import Workspace

_VC_KEY, _FINITE_KEY = BOUND_KEY._replace(text="VC bound"), Key("finite bound", "muted", "dashed")


class VcView(LearningTrialsView, CapacityView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        keys = [Key("trials", "faint", "fill"), _FINITE_KEY, _VC_KEY]
        super().__init__(parent, workspace, experiment, "gap: true error − training error", keys, "Gap by examples")
        self.chart.up.log = True
        self.pick_on(self.chart, "m")

    def follow(self, state: CapacityState) -> None:
        self.runner.request(vc_runs, state.but(trial=0))
        self.sweep_runner.request(gaps_by_examples, state.but(trial=0))
        self.trial.follow(vc_trial, state)
        self.mark(state.shown_trial, state.m)

    def show_run(self, run: VcRun) -> None:
        super().show_run(run)
        limit, state = run.histogram.limit, run.state
        self.histogram.show_histogram(
            run.histogram,
            Rule(run.finite, colour=_FINITE_KEY.colour, style=_FINITE_KEY.look),
            Rule(limit, f"VC bound = {percent(limit)}", style=_VC_KEY.look),
        )
        ratio = rf"\frac{{4 \cdot {tex(float(run.labellings))}}}{{{tex(state.delta)}}}"
        self.formula.show_latex(
            rf"{gap_symbols()} \le {VC_GAP}",
            rf"= \sqrt{{\frac{{8}}{{{tex(state.m)}}} \ln{ratio}}}",
            f"= {tex(limit, 4)}",
        )
        self.say(vc_verdict(run))

    def show_sweep(self, gaps: GapsByExamples) -> None:
        m = EXAMPLES.astype(float)
        series = [
            Series(Key("measured", "accent"), m, gaps.measured),
            Series(_FINITE_KEY, m, gaps.finite),
            Series(_VC_KEY, m, gaps.vc),
        ]
        self.chart.show_series(series, Rect(m[0], m[-1], 4e-4, 8))
        self.chart_plot.explain(self.chart.keys)


class StripsView(CapacityView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment)
        self.run: StripsRun | None = None
        self._runner = JobRunner(self, self._show, doing="Running trials")
        self.chart = Chart("Failures by number of examples", "examples, m", "share of trials")
        self.chart.up.percent = self.chart.across.whole = True
        self.pick_on(self.chart, "strips_m")
        self._plot = Plot("failures_plot", self.chart)
        self.lay_out((self._plot, 1))
        tip = "Show the next trial in which a strip holds no example."
        self._find = Button("Find an empty strip", tip, self._find_empty, name="find_empty_strip")
        self.trial = TrialPlot(workspace, experiment, self._find, self.page)
        self.side = panel(self.trial)
        self.plots = [self._plot, self.trial]

    def follow(self, state: CapacityState) -> None:
        self._runner.request(strips_run, state.but(trial=0))
        self.trial.follow(strips_trial, state)

    def _find_empty(self) -> None:
        if self.run and len(self.run.with_empty_strip):
            after = self.workspace.document.capacity.shown_trial
            choose_trial(self.workspace, self.run.next_with_empty_strip(after), self.page)

    def _show(self, run: StripsRun) -> None:
        self.run, state, sizes = run, run.state, np.arange(float(len(run.empty)))
        series = [
            Series(Key("true error over ε", "true", "dotted"), sizes, run.failed),
            Series(Key("a strip is empty", "accent"), sizes, run.empty),
            Series(BOUND_KEY._replace(text="4(1 − ε/4)ᵐ"), sizes, run.allowed),
        ]
        self.chart.show_series(series, Rect(0, sizes[-1], 0, 1.12))
        marks: list[Mark] = [
            Rule(state.delta, "δ", "muted", level=True, width=1),
            Rule(run.sufficient, colour="muted", width=1),
            Text((run.sufficient, 0.8), f"(4/ε)·ln(4/δ)\n= {run.sufficient:,}", "muted", (1, 1)),
            Rule(state.strips_m, f"m = {state.strips_m:,}"),
        ]
        self.chart.set_marks("m", marks, depth=2)
        self._plot.explain(self.chart.keys)
        self._find.setEnabled(bool(len(run.with_empty_strip)))
        self.formula.show_latex(
            r"4(1 - \varepsilon/4)^m \le 4e^{-m\varepsilon/4} \le \delta",
            r"\;\text{ if }\; m \ge \frac{4}{\varepsilon} \ln\frac{4}{\delta}",
            rf"\Rightarrow m = {tex(run.sufficient)}",
        )
        self.say(strips_verdict(run))
