"""The two live plots of the three errors."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QBoxLayout, QFrame

from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.curves import ErrorCurve, Errors
from guiapp.session.choosing.curves import by_examples, place_on_curve
from guiapp.session.choosing.procedure import metric_of
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.curves import curve_question, edit_curve, size_result
from guiapp.session.classify.state import SECOND_PLOT, is_one_run
from guiapp.session.document import Document
from guiapp.session.text.metrics import metric_title
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.classify.error_chart import ErrorChart
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.plots.canvas.legend import Legend
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.basic import Label, boxed, column, row
from guiapp.ui.widgets.collapsing import is_collapsed
from guiapp.ui.widgets.controls import Dropdown
from guiapp.ui.workspace import Workspace

__all__ = ["ErrorChart", "ErrorPlots"]


class ErrorPlots(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("kind", "panel")
        self._workspace = workspace
        self._metric = "Error"
        self._trail: dict[int, Errors] = {}
        """The errors after each edit, by its position in the undo history."""
        self._trail_metric = ""
        self.by_size, self.second = ErrorChart(workspace, "Error by model size"), ErrorChart(workspace, "Second plot")
        self.by_size.stars_truth = True
        self.by_size.allow_picking(workspace, "Model size")
        self.by_size.picked.connect(self._pick_size)
        self._chooser = Dropdown(workspace, "classify.second_plot")
        self._chooser.setProperty("kind", "heading")
        second_box = boxed(column(self._chooser, (self.second, 1), spacing=2))
        self._size_plot = Panel("size_plot", self.by_size)
        self._second_plot = Panel("second_plot", self.second, "Error by training examples", box=second_box)
        self._lent: list[AnyPanel] = []
        """The activities' own plots that have been placed here so far."""
        self.legend = Legend()
        self._charts = row((self._size_plot.under_heading(), 1), (second_box, 1))
        follow_theme(self._level_titles)
        self._whose = Label("", "muted", wrap=True)
        self._whose.setObjectName("whose_curves")
        self._whose.hide()
        self.setLayout(column(self._whose, (self._charts, 1), self.legend, spacing=2, margin=8))
        self.size_runner = JobRunner(self, self._show_sizes, background=True, doing="Fitting every size")
        self._example_runner = JobRunner(self, self._show_examples, background=True, doing="Fitting to fewer examples")
        for runner, chart in ((self.size_runner, self.by_size), (self._example_runner, self.second)):
            runner.stopped.connect(partial(chart.show_curve, None, "", "Stopped."))
            runner.refused.connect(partial(chart.show_curve, None, ""))
            runner.overdue.connect(chart.fade)
        workspace.replaced.connect(self._forget_trail)
        workspace.changed.connect(self._trim_trail)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # a chart may have been enlarged, or have come back
            self.show_legend()
        return super().event(event)

    def _level_titles(self) -> None:
        for title in filter(None, [self._chooser, *(plot.heading for plot in self._plots)]):
            title.setFixedHeight(theme().scaled(20))

    def stack(self, stacked: bool) -> None:
        self._charts.setDirection(QBoxLayout.Direction.TopToBottom if stacked else QBoxLayout.Direction.LeftToRight)

    @property
    def _plots(self) -> list[AnyPanel]:
        return [self._size_plot, self._second_plot, *self._lent]

    def list_panels(self) -> list[AnyPanel]:
        return [plot for plot in self._plots if not plot.box.isHidden()]

    def _show_lent(self, plots: Sequence[AnyPanel]) -> None:
        for plot in plots:
            if plot not in self._lent:
                self._lent.append(plot)
                self._charts.addWidget(plot.under_heading(), 1)
                self._level_titles()
                if isinstance(plot.view, ErrorChart):
                    plot.view.shown.connect(self.show_legend)
        for plot in self._lent:
            plot.box.setVisible(plot in plots)

    def follow(self, document: Document, lent: Sequence[AnyPanel]) -> None:
        state = document.classify
        self._show_lent(lent)
        self._second_plot.box.setVisible(not lent)
        self._size_plot.box.setVisible(bool(state.learner.size_setting) and len(lent) < 2)
        is_fitted = state.second_plot == "examples"
        curves = "These curves" if is_fitted else f"Curves by {state.learner.size_name}"
        self._whose.setText(f"{curves} show the automatic learner, not your work.")
        self._whose.setVisible(state.by_hand and (is_fitted or bool(state.learner.size_setting)))
        self._show_metric(metric_title(metric_of(document)))
        self._size_plot.title = f"{self._metric} by {state.learner.size_name}"
        if is_one_run(state.learner):  # its activity plots the run
            self.size_runner.forget()
            if self.by_size.curve is not None:
                self.by_size.show_curve(None, "", "Fitting…")
        else:
            self.size_runner.request(size_result, *curve_question(document))
        if state.second_plot == "examples" and not lent:
            self._example_runner.request(by_examples, *curve_question(document))
        else:
            self._example_runner.forget()
        self._mark_size()

    def _show_metric(self, metric: str) -> None:
        """Begin each title of the form "Error by …" with this metric's name."""
        self._metric = metric
        for plot in self._lent:
            if isinstance(plot.view, ErrorChart) and not plot.title.startswith(metric):
                plot.title = f"{metric} by {plot.title.partition(' by ')[2]}"
        for index, (_, title) in enumerate(SECOND_PLOT.choices):
            self._chooser.setItemText(index, title.replace("Error", metric))

    def present(self, analysis: Analysis, position: int, steps: ErrorCurve | None) -> None:
        if analysis.metric.name != self._trail_metric:  # One line cannot join the values of two metrics.
            self._trail_metric = analysis.metric.name
            self._forget_trail()
        self._trail[position] = analysis.errors
        detail, plot = analysis.detail, self._workspace.document.classify.second_plot
        if plot == "edits":
            self.second.show_curve(edit_curve(self._trail, analysis.document), "edit")
            self.second.mark(None)
        elif plot == "steps":
            name, _, done = detail.steps or ("pruning step", None, 0)
            self.second.show_curve(steps, name, "Grow or prune a tree to see this plot.", upto=done + 1)
            self.second.mark(done)
        self._second_plot.title = (
            f"{self._metric} by {'training examples' if plot == 'examples' else self.second.x_name}"
        )
        self._mark_size()

    def _show_sizes(self, result: tuple[ErrorCurve | None, Learner]) -> None:
        curve, learner = result
        self.by_size.show_curve(curve, learner.size_name, setting=learner.size_range)
        self._mark_size()
        self.show_legend()

    def _show_examples(self, curve: ErrorCurve | None) -> None:
        self.second.show_curve(curve, "training examples")
        self.second.mark(None)
        self.show_legend()

    def show_legend(self) -> None:
        charts = [plot.view for plot in self.list_panels() if not is_collapsed(plot.box)]
        self.legend.set_keys(list(dict.fromkeys(key for chart in charts for key in chart.keys)))

    def _mark_size(self) -> None:
        state, curve = self._workspace.document.classify, self.by_size.curve
        if curve is None or not len(curve.complexity) or not state.learner.size_setting or state.by_hand:
            self.by_size.mark(None)
            return
        self.by_size.mark(place_on_curve(state.learner, curve))

    def _pick_size(self, size: float) -> None:
        learner = self._workspace.document.classify.learner
        if self.by_size.curve is not None and learner.size_name == self.by_size.x_name:
            self._workspace.set("classify.learner", learner.with_size(size), "Model size", merge=True)

    def refused(self, reason: str) -> None:
        """Blank the plots by step and by edit, which come with the fit and so go with it."""
        if self._workspace.document.classify.second_plot != "examples":
            self.second.show_curve(None, "", reason)

    def rest(self) -> None:
        """Stop all work while an activity has the whole column."""
        for runner, chart in ((self.size_runner, self.by_size), (self._example_runner, self.second)):
            runner.forget()
            chart.show_curve(None, "", "Fitting…")

    def _forget_trail(self) -> None:
        self._trail.clear()

    def _trim_trail(self) -> None:
        position = self._workspace.history.position
        self._trail = {at: errors for at, errors in self._trail.items() if position - 100 < at <= position}
