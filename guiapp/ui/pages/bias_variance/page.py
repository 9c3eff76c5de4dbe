"""The Bias and variance page fits many training sets from one world, and shows the parts of the error."""

from guiapp.model.evaluation.regression_bias_variance import CurveStudy
from guiapp.session.bias_variance.runs import Decomposition, first_size, latest_fits, plan_of, run, verdict
from guiapp.session.bias_variance.state import BiasVarianceState
from guiapp.session.document import Document
from guiapp.session.text.phrases import counted, number, percent
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.bias_variance.by_size import SizeChart
from guiapp.ui.pages.bias_variance.curves import CurveViews
from guiapp.ui.pages.bias_variance.identity import Identity
from guiapp.ui.pages.bias_variance.keys import PART_KEYS
from guiapp.ui.pages.bias_variance.maps import MapViews
from guiapp.ui.pages.bias_variance.sidebar import sidebar
from guiapp.ui.pages.page import Page
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.pages.readouts import Readouts
from guiapp.ui.plots.canvas.legend import Legend
from guiapp.ui.widgets.basic import Button, Figure, Line, Message, panel, row
from guiapp.ui.widgets.stepper import Stepper
from guiapp.ui.workspace import Workspace

_DRAWN, _DRAW = "bias_variance.drawn", "Draw training sets"
_FIGURES = {
    "bias2": ("Bias²", "How far the mean of the fits is from the truth."),
    "variance": ("Variance", "How far the fits are from their own mean."),
    "noise": ("Noise", "The error that even the truth makes."),
    "true": ("True error", "The mean true error of the fits."),
    "training": ("Training error", "The mean error of the fits, each on its own training set."),
}
_WIDTHS = (22, 22, 16, 19, 19)
"""These are the widths of the figures. The first two can be as long as 0.000444."""


class BiasVariancePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.result: Decomposition | None = None
        self._stopped = False
        self._refusal = ""
        self.curves, self.maps, self.chart = CurveViews(), MapViews(), SizeChart()
        self._run = JobRunner(self, self._receive, background=True, doing="Fitting to many training sets")
        self._latest = JobRunner(self, self.maps.show_fits)
        self._run.stopped.connect(self._drop_stale)
        self._run.refused.connect(self._refuse)
        self._latest.stopped.connect(lambda: self.maps.show_fits(None))
        self.stepper = Stepper(workspace, _DRAWN, _DRAW, last_is_none=True)
        self.tally = Line(kind="strong")
        self._one = Button("", "Add one training set and fit it.", self._draw_one, name="draw_one")
        self._all = Button(
            "Draw all",
            "Add all the training sets at once.",
            lambda: workspace.set(_DRAWN, None, _DRAW),
            name="draw_all",
        )
        self.figures = {
            part: Figure(caption, tip, "" if part == "noise" else PART_KEYS[part].colour)
            for part, (caption, tip) in _FIGURES.items()
        }
        self.chart.allow_picking(workspace, "Model size")
        self.chart.picked.connect(self._pick)
        self._legend, self.identity, self.message = Legend(), Identity(), Message(4)
        self.maps.hide()
        fits = panel(
            row((self.tally, 1), self._one, self._all, spacing=4),
            self.stepper,
            row(*zip(self.figures.values(), _WIDTHS, strict=True)),
            (self.curves, 1),
            (self.maps, 1),
        )
        self._size_plot = Panel("size_plot", self.chart, legend=self._legend)
        parts = panel((self._size_plot.under_heading(), 1), self.identity, self.message)
        self.arrange(sidebar(workspace), (fits, 4), (parts, 3))

    @property
    def _state(self) -> BiasVarianceState:
        return self.workspace.document.bias_variance

    def list_panels(self) -> list[AnyPanel]:
        shown = self.curves if self._state.task == "regression" else self.maps
        return [*shown.panels, self._size_plot]

    def readouts(self) -> Readouts:
        return Readouts(list(self.figures.values()), [self.message], self.stepper)

    def follow(self, document: Document) -> None:
        state = document.bias_variance
        regression, self._stopped = state.task == "regression", False
        self.curves.setVisible(regression)
        self.maps.setVisible(not regression)
        self.stepper.set_count(state.repeats)
        self._one.set_text("Draw another" if 0 < state.count < state.repeats else "Draw one at a time")
        self._all.setEnabled(state.count < state.repeats)
        if regression:
            self.curves.show_world(state.regression.world)
        else:
            self.maps.show_world(state.classifier.world)

        if state.count and not regression:
            self._latest.request(latest_fits, state.classifier, state.count, state.seed)
        else:
            self._latest.forget()
            self.maps.show_fits(None)
        if state.count:
            self._run.request(run, plan_of(state), state.count, first_size(state))
            if self._run.busy:
                self._refusal = ""
        else:
            self._run.forget()
            self.result, self._refusal = None, ""
        self._show()

    def _draw_one(self) -> None:
        self.workspace.set(_DRAWN, self._state.count % self._state.repeats + 1, _DRAW)

    def _pick(self, size: float) -> None:
        if self.chart.series:
            self.workspace.set("bias_variance", self._state.with_size(size), "Model size")

    def _receive(self, result: Decomposition) -> None:
        self.result, self._refusal = result, ""
        self._show()

    def _refuse(self, reason: str) -> None:
        self.result, self._refusal = None, reason
        self._show()

    def _drop_stale(self) -> None:
        """After Cancel, what was found for these settings stays, and what was found for others goes."""
        if self.result and self.result.plan != plan_of(self._state):
            self.result = None
        self._stopped = True
        self._show()

    def _show(self) -> None:
        state, result = self._state, self.result
        if result is None or not result.covers(state):
            self._show_nothing(state)
            return
        study, size, rescale = result.study, state.size, not self.workspace.history.in_gesture
        self.tally.setText(f"{study.repeats:,} of {counted(state.repeats, 'training set')}")
        self.chart.show_result(result, size, rescale)
        self._legend.set_keys(self.chart.keys)
        if not result.has(size):  # the rest waits for the fits at this size
            for figure in self.figures.values():
                figure.value.setText("…")
            return
        at = result.index(size)
        if isinstance(study, CurveStudy):
            self.curves.show_study(study, at, rescale)
        else:
            self.maps.show_result(study[at])
        for part, values in result.curves.items():
            self.figures[part].value.setText(percent(values[at]) if result.plan.classifies else number(values[at]))
        self.identity.show_parts(state.task, result.parts(size), result.scale)
        self.message.say(*verdict(result, size))

    def _show_nothing(self, state: BiasVarianceState) -> None:
        hint = "Stopped." if self._stopped else "Fitting…"
        if not state.count:
            hint = "Draw a training set to begin."
        body = "Each training set is a fresh sample of the same world, and gives its own fit."
        if self._refusal:
            hint, body = "This learner cannot be fitted here.", self._refusal
        self.tally.setText(f"0 of {counted(state.repeats, 'training set')}")
        self.curves.show_study(None, 0)
        self.maps.show_result(None)
        self.chart.show_nothing(hint)
        self._legend.set_keys([])
        for figure in self.figures.values():
            figure.value.setText("–")
        self.identity.show_parts(state.task, None)
        self.message.say(hint.rstrip("."), body)
