"""The Regression page fits a polynomial to painted points, and plots its errors by degree or by λ."""

import numpy as np

from guiapp.model.geometry import Rect
from guiapp.model.learners.regression import HIGHEST_DEGREE, STRENGTH
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.document import Document
from guiapp.session.fairness.optimism import chosen_on_validation
from guiapp.session.regression.fit import (
    RegressionAnalysis,
    analyse,
    error_range,
    residual_reach,
    verdict,
)
from guiapp.session.regression.state import SIDE_BY_SIDE
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.choosing_panel import ChoosingPanel
from guiapp.ui.pages.page import Export, Page
from guiapp.ui.pages.panels import AnyPanel, Panel, capitals
from guiapp.ui.pages.readouts import Readouts
from guiapp.ui.pages.regression.descent_panel import DescentPanel
from guiapp.ui.pages.regression.fit_view import FitView
from guiapp.ui.pages.regression.marks import TRAINING_KEY, VALIDATION_KEY, dots
from guiapp.ui.pages.regression.sidebar import sidebar
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import BEST_KEY, ERROR_KEYS, Legend
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.coefficient_paths import PathChart
from guiapp.ui.plots.plane.paint_bar import PaintBar
from guiapp.ui.widgets.basic import Line, Message, boxed, column, panel, row
from guiapp.ui.widgets.controls import Slider, Switch, shown_when
from guiapp.ui.widgets.data_controls import points_summary
from guiapp.ui.widgets.formula import Formula, latex_number
from guiapp.ui.widgets.judging import JudgingLine
from guiapp.ui.workspace import Workspace

_SIZE = "Model size"
_SYMBOLS = {
    r"\varepsilon_t": "The training error: the mean of the squared residuals.",
    "m": "m: the number of training points.",
    "t_i": "The height of training point i.",
    "x_i": "The x of training point i.",
    "h": "h: the fitted polynomial.",
}


def _has_two_sizes(document: Document) -> bool:
    return document.regression.penalised and not document.regression.is_descending


class RegressionPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.analysis: RegressionAnalysis | None = None
        self._runner = JobRunner(self, self._show)
        self._runner.stopped.connect(self._blank)
        self.paint_bar = PaintBar(workspace, "regression.points", labelled=False)
        self.judging = JudgingLine(workspace, "regression")
        self.single = FitView("plane", "Plane", below=self.judging)
        self.three = [FitView(f"degree_{degree}", f"Degree {degree}", narrow=True) for degree in SIDE_BY_SIDE]
        for view in (self.single, *self.three):
            self.paint_bar.attach(view.plane)
        for view in self.three:
            for other in self.three:
                view.plane.view_changed.connect(other.plane.set_view)
        self._three = boxed(row(*((view, 1) for view in self.three), spacing=14))
        self._three.hide()
        self._legend, self._chart_legend = Legend(), Legend()

        self.chart = Chart("Error by degree", "degree", "mean squared error")
        self.chart.across.whole = self.chart.up.log = self.chart.dots = True
        self.chart.set_view(Rect(0, HIGHEST_DEGREE, 0.01, 10))
        self.paths, self._paths_legend = PathChart(), Legend()
        for chart in (self.chart, self.paths):
            chart.allow_picking(workspace, _SIZE)
            chart.picked.connect(self._pick)
        self.message = Message(3)
        self.residuals = Canvas("Residuals", "How far each point lies above the curve.")
        self.formula = Formula("Training error", _SYMBOLS, lines=2.8)
        self._title = Line(kind="heading")
        size_by = shown_when(Switch(workspace, "regression.size_by"), workspace, _has_two_sizes)
        self.descent = DescentPanel(workspace)
        self.descent.hide()
        self.choosing = ChoosingPanel(workspace, "regression")
        self.choosing.hide()
        self._fitting = boxed(column((self.chart, 1), self._chart_legend, self.message))
        switches = row((self._title, 1), Switch(workspace, "regression.activity"))
        errors = panel(switches, size_by, (self._fitting, 1), (self.descent, 1), (self.choosing, 1))
        self.single.panel.legend = self._legend
        self._size_plot = Panel("size_plot", self.chart, legend=self._chart_legend)
        self._residual_plot = Panel("residual_plot", self.residuals)
        self._paths_plot = Panel("paths_plot", self.paths, legend=self._paths_legend)
        self._residuals = panel((self._residual_plot.under_heading(), 1), self.formula, spacing=2)
        self._paths = panel(self._paths_plot.under_heading())
        self._paths.hide()
        self._errors = boxed(column((errors, 15), (self._residuals, 9), (self._paths, 11), spacing=8))
        planes = panel(self.paint_bar, (self.single, 1), (self._three, 1), self._legend, spacing=4)
        self._strength = Slider(workspace, "regression.strength")
        self.arrange(sidebar(workspace, self._strength), (planes, 3), (self._errors, 2))

    def list_panels(self) -> list[AnyPanel]:
        state = self.workspace.document.regression
        if state.side_by_side:
            return [view.panel for view in self.three]
        if state.is_descending:
            return [self.single.panel, *self.descent.list_panels()]
        if state.is_choosing:
            return [self.single.panel, *self.choosing.list_panels()]
        return [self.single.panel, self._size_plot, self._paths_plot if state.by_strength else self._residual_plot]

    def readouts(self) -> Readouts:
        state = self.workspace.document.regression
        if state.side_by_side:
            return Readouts([figure for view in self.three for figure in view.panel.numbers])
        numbers = self.single.panel.numbers
        if state.is_descending:
            return Readouts(numbers, [self.descent.message], self.descent.stepper)
        if state.is_choosing:
            return Readouts(numbers, [self.choosing.message], self.choosing.stepper)
        return Readouts(numbers, [self.message])

    def exports(self) -> list[Export]:
        from guiapp.ui.pages.regression.exports import EXPORTS

        return EXPORTS

    @property
    def subject(self) -> str:
        state = self.workspace.document.regression
        if state.is_descending:
            return f"Gradient descent at rate {state.descent.learning_rate:g}"
        if not state.penalised:
            return ""
        return f"{state.penalty.capitalize()}, " + (
            f"degree {state.degree}" if state.by_strength else f"λ = {state.strength:g}"
        )

    def follow(self, document: Document) -> None:
        state = document.regression
        self._runner.request(analyse, state)
        self.single.setVisible(not state.side_by_side)
        self._errors.setVisible(not state.side_by_side)
        self._three.setVisible(state.side_by_side)
        views = self.three if state.side_by_side else [self.single]
        for view in views:
            view.show_points(state)
        self._name_validation_errors(views)
        self._legend.set_keys(views[0].plane.keys)
        self.judging.follow(Procedure.of_regression(state).fold)
        choosing = state.is_choosing
        self._size_plot.title = f"Error by {state.learner.size_name}"
        titles = {"fit": self._size_plot.title, "descend": "Loss of every line", "choose": "Cross-validation"}
        self._title.setText(capitals(titles[state.activity]))
        fitting = state.activity == "fit"
        self._fitting.setVisible(fitting)
        self.descent.setVisible(state.is_descending)
        self.choosing.setVisible(choosing)
        self._residuals.setVisible(fitting and not state.by_strength)
        self._paths.setVisible(fitting and state.by_strength)
        if choosing:
            self.choosing.follow(document)
        self._mark_size()
        self.workspace.summarised.emit(points_summary(state.points, state.validation_share, len(state.test)))
        self._fit_ranges()

    def _name_validation_errors(self, views: list[FitView]) -> None:
        """Read the record of choices, which can change while the fit stays the same."""
        optimistic = bool(chosen_on_validation(self.workspace.document, "regression"))
        for view in views:
            view.name_validation_error(optimistic)

    def _blank(self) -> None:
        """Show no fit at all, rather than one that is out of date."""
        self._show(RegressionAnalysis(self.workspace.document.regression))
        for message in (self.message, self.descent.message):
            message.say("Stopped", "Change anything to fit again.")

    def _pick(self, size: float) -> None:
        state = self.workspace.document.regression
        if self.chart.series and self.chart.across.log == state.by_strength:
            self.workspace.set("regression", state.with_size(size), _SIZE, merge=True)

    def _mark_size(self) -> None:
        state = self.workspace.document.regression
        size = state.strength if self.chart.across.log else state.degree
        self.chart.set_marks("chosen", [Rule(size)] if len(state.points) else [])

    def _show_errors(self, analysis: RegressionAnalysis) -> None:
        state, curve, chart = analysis.state, analysis.plotted, self.chart
        if state.by_strength != chart.across.log:
            chart.x_name = state.learner.size_name
            chart.across.log, chart.across.whole = state.by_strength, not state.by_strength
            left, right = (STRENGTH.low, STRENGTH.high) if state.by_strength else (0, HIGHEST_DEGREE)
            chart.set_view(Rect(left, right, chart.view.bottom, chart.view.top))
            chart.set_titles(chart.x_name, "mean squared error")
        x = curve.complexity.astype(float)
        series = [Series(ERROR_KEYS[role], x, y) for role, y in curve.by_role.items() if len(y)]
        chart.show_series(series, message="" if series else "The errors appear once there are training points.")
        stars = []
        if curve.best is not None:
            stars = [Symbols(np.array([[curve.best, curve.at(curve.best).validation]]), "star", "validation", 15)]
            chart.keys = [*chart.keys[:2], BEST_KEY, *chart.keys[2:]]
        chart.set_marks("best", stars, depth=3)
        self._chart_legend.set_keys(chart.keys)
        self._mark_size()

    def _show(self, analysis: RegressionAnalysis) -> None:
        self.analysis = analysis
        views = self.three if analysis.state.side_by_side else [self.single]
        for index, view in enumerate(views):
            view.show_fit(analysis.fits[index] if analysis.fits else None)
        self._name_validation_errors(views)
        if analysis.state.side_by_side:
            self._fit_strength_range()
            return
        fit = self.single.fit
        self.judging.show_judgement(fit.test if fit else None, analysis.state.test)
        if analysis.state.is_descending:
            self.descent.present(analysis)
            return
        self._show_errors(analysis)
        self.message.say(*verdict(analysis))
        self.residuals.set_titles(analysis.state.names[0], "t − h(x)")
        keys = [TRAINING_KEY, VALIDATION_KEY] if len(analysis.state.validation) else [TRAINING_KEY]
        self.residuals.keys = keys if fit else []
        scatter = dots(fit.training_residuals, fit.validation_residuals) if fit else []
        self.residuals.set_marks("residuals", [*scatter, Rule(0, level=True)] if fit else [])
        self.residuals.set_message("" if fit else "A residual is how far a point lies above the curve.")
        numbers = [f"= {latex_number(fit.errors.training or 0.0)}"] if fit else []
        self.formula.show_latex(r"\varepsilon_t = \frac{1}{m}\sum_i (t_i - h(x_i))^2", *numbers)
        self._fit_ranges()

    def _fit_strength_range(self) -> None:
        if self.analysis and not self.workspace.history.in_gesture:
            self._strength.set_range(self.analysis.strength_range)

    def _fit_ranges(self) -> None:
        """Fit the axes to the data, but only between gestures, so that the plots hold still during one."""
        self._fit_strength_range()
        analysis, rescale = self.analysis, not self.workspace.history.in_gesture
        if analysis and analysis.state.is_descending:
            if rescale:
                self.descent.fit_ranges()
            return
        if analysis and analysis.state.by_strength:
            empty = "A constant has no coefficient to shrink." if analysis.fits else "Paint some training points."
            self.paths.show_paths(analysis.paths, analysis.state.strength, rescale, empty)
            self._paths_legend.set_keys(self.paths.keys)
        if analysis and analysis.fits and rescale:
            reach, frame = residual_reach(analysis), analysis.state.frame
            sizes = analysis.plotted.complexity.tolist()
            self.chart.set_view(Rect(sizes[0], sizes[-1], *error_range(analysis)))
            self.residuals.set_view(Rect(frame.left, frame.right, -reach, reach))
