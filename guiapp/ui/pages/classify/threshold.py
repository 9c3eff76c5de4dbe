"""The Threshold activity: one threshold moves the regions, the confusion matrix and the curves together."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy

from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.curves import ErrorCurve
from guiapp.model.geometry import Rect
from guiapp.model.notation import written
from guiapp.session.choosing.curves import place_on_curve
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.curves import curve_question, size_result
from guiapp.session.classify.state import THRESHOLD
from guiapp.session.compare.state import CELLS
from guiapp.session.document import Document
from guiapp.session.fairness.optimism import with_threshold_choice
from guiapp.session.text.metrics import metric_title
from guiapp.session.threshold.curves import CURVE_KINDS
from guiapp.session.threshold.state import PLOT
from guiapp.session.threshold.summary import ThresholdSummary, threshold_summary
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.pages.classify.error_chart import ErrorChart
from guiapp.ui.pages.classify.measures_table import MeasuresTable
from guiapp.ui.pages.classify.threshold_notice import reset_button
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.plots.canvas.legend import Legend
from guiapp.ui.plots.canvas.marks import Mark
from guiapp.ui.plots.matrix import Matrix, lit_marks
from guiapp.ui.plots.score_charts import ScoreHistograms, ThresholdCurves
from guiapp.ui.widgets.basic import Button, MouseHint, boxed, column, row
from guiapp.ui.widgets.controls import Dropdown, Slider, shown_when
from guiapp.ui.widgets.metric_controls import metric_list, miss_cost_slider
from guiapp.ui.widgets.repaints import GLANCE, Repaints
from guiapp.ui.workspace import Workspace

_PATH = "classify.threshold"
_NO_POINTS = "Paint some points to see this plot."
_OPTIMISTIC = "The validation figures tend to be optimistic, because those points helped to choose."


class ThresholdSlider(Slider):
    """This slider runs over the scores of the fit on show. Until it is moved, it rests at the usual threshold."""

    _usual = 0.5
    _has_none = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, _PATH)
        self.show_scale(0.0, 1.0, 0.5)

    def show_scale(self, low: float, high: float, usual: float) -> None:
        stops = sorted({float(f"{low + (high - low) * step / 100:.3g}") for step in range(101)} | {usual})
        if (stops, usual) != (self.stops, self._usual):
            self.stops, self._usual = stops, usual
            self.setting = replace(THRESHOLD, low=stops[0], high=stops[-1])
            self.track.setMaximum(len(stops) - 1)
            self._show(self.workspace.document.classify.threshold)

    def show_none(self, has_none: bool) -> None:
        """Say whether the model has no score, and so no threshold."""
        self._has_none = has_none
        self._show(self.workspace.document.classify.threshold)

    def _show(self, value: float | None) -> None:
        super()._show(self._usual if value is None else value)
        text = f"{written(self._usual)}, as usual" if value is None else written(float(f"{value:.6g}"))
        self.readout.setText("none" if self._has_none else text)


class ThresholdActivity(Activity):
    whole_column = True

    def build(self) -> None:
        workspace = self.workspace
        self.summary: ThresholdSummary | None = None
        self._pointed = ""
        self.histograms, self.curves = ScoreHistograms("Scores"), ThresholdCurves("ROC curve")
        for chart in (self.histograms, self.curves):
            chart.allow_picking(workspace, THRESHOLD.label)
            chart.picked.connect(self._set_threshold)
            chart.stepped.connect(self._step)
        self.sizes = ErrorChart(workspace, "Error by size")
        self.sizes.allow_picking(workspace, "Model size")
        self.sizes.picked.connect(self._pick_size)
        self.matrix, self.table = Matrix("matrix", "Point at it, or click it, to light them."), MeasuresTable()
        self.matrix.pressed.connect(self._press_cell)
        self.matrix.pointed.connect(self._point_at_cell)
        self._numbers = Repaints(self, self._show_numbers)
        self._lay_out()
        self._runner = JobRunner(self, self._show_summary, doing="Ranking the points")
        self._runner.stopped.connect(partial(self._blank, "Stopped."))
        self._runner.refused.connect(self._blank)
        self._size_runner = JobRunner(self, self._show_sizes, background=True, doing="Fitting every size")
        self._size_runner.stopped.connect(partial(self.sizes.show_curve, None, "", "Stopped."))
        self._size_runner.refused.connect(partial(self.sizes.show_curve, None, ""))
        self._size_runner.overdue.connect(self.sizes.fade)

    def _lay_out(self) -> None:
        workspace = self.workspace
        self._slider, self._legend = ThresholdSlider(workspace), Legend()
        tip = "Set the threshold that does best on the validation points, or on the training points if there are none."
        self._taker = Button("Take the best", tip, self._take_best, name="take_threshold")
        self._chooser = Dropdown(workspace, "classify.measures.plot")
        self._chooser.setProperty("kind", "heading")
        counted = Dropdown(workspace, "classify.measures.counted")
        counted.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToContents)
        shown_when(counted, workspace, lambda document: len(document.data.validation) > 0)

        self._scores_plot = Panel("scores_plot", self.histograms)
        matrix = boxed(row(self.matrix, (self.table, 1), spacing=14))
        self._matrix_panel = Panel("confusion_matrix", matrix, "Confusion matrix")
        plot_box = boxed(column(self._chooser, (self.curves, 1), (self.sizes, 1), self._legend, spacing=2))
        self._curves_plot = Panel("threshold_plot", self.curves, box=plot_box)
        self._sizes_plot = Panel("threshold_size_plot", self.sizes, box=plot_box)
        metric = row((metric_list(workspace), 1), (miss_cost_slider(workspace), 1), spacing=10)
        controls = row((self._slider, 1), self._taker, reset_button(workspace), spacing=6)
        self._drag_hint = MouseHint("Drag the threshold.")
        parts = (self._scores_plot.under_heading(self._drag_hint, counted), 3), matrix, (plot_box, 4)
        top = boxed(column(metric, controls, spacing=4))
        for widget in (top, self.table):  # When the matrix is enlarged, their rows stay together.
            widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setLayout(column(top, *parts, spacing=4))

    def own_panels(self) -> list[AnyPanel]:
        plot = self._sizes_plot if self.state.measures.plot == "by_size" else self._curves_plot
        return [self._scores_plot, self._matrix_panel, plot]

    def follow(self, document: Document) -> None:
        state = document.classify
        shows_sizes = state.measures.plot == "by_size"
        self.curves.setVisible(not shows_sizes)
        self.sizes.setVisible(shows_sizes)
        if shows_sizes:
            self._size_runner.request(size_result, *curve_question(document))
        else:
            self._size_runner.forget()
        self.matrix.show_lit(state.measures.lit)

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        if len(analysis.document.data.training):
            self._runner.request(threshold_summary, analysis)
        else:
            self.refused(_NO_POINTS)
        return []

    def refused(self, reason: str) -> None:
        self._runner.forget()
        self._blank(reason)

    def _blank(self, reason: str) -> None:
        self.summary = None
        self.histograms.blank(reason)
        self.curves.blank(" ")
        self._taker.setEnabled(False)
        self._drag_hint.hide()
        self._show_numbers()
        self._light()
        self._show_legend()

    def hideEvent(self, event: QHideEvent) -> None:
        for runner in (self._runner, self._size_runner):
            runner.forget()
        self.summary, self._pointed = None, ""
        self._light()

    def _show_summary(self, summary: ThresholdSummary) -> None:
        self.summary = summary
        if self.workspace.history.in_gesture:
            self._numbers.hold(GLANCE)
            for chart in (self.histograms, self.curves):
                if not chart.is_dragged:
                    chart.repaints.hold(GLANCE)
        self._numbers.ask()
        self.histograms.show_summary(summary)
        plot = summary.analysis.document.classify.measures.plot
        if plot in CURVE_KINDS:
            self.curves.show_rates(summary, CURVE_KINDS[plot])
        elif plot == "by_threshold":
            self.curves.show_by_threshold(summary)
        elif plot == "calibration":
            self.curves.show_calibration(summary)
        self._show_legend()
        self._light()

    def _show_numbers(self) -> None:
        summary = self.summary
        self.table.show_measures(summary.measures if summary else {})
        if not summary:
            self.matrix.show_counts({}, "no")
            return
        counted = summary.measures[summary.counted]
        self.matrix.show_counts({cell: round(getattr(counted, cell)) for cell in CELLS}, summary.counted)
        self._show_controls(summary)
        self._show_titles(summary)

    def _show_controls(self, summary: ThresholdSummary) -> None:
        best, usual = summary.best_threshold, summary.usual_threshold
        self._slider.setEnabled(usual is not None)
        self._slider.show_none(usual is None)
        self._drag_hint.setVisible(usual is not None)
        if usual is not None:
            self._slider.show_scale(summary.curves.edges[0], summary.curves.edges[-1], usual)
        self._taker.setEnabled(best is not None)
        self._taker.set_text(f"Take the best on {summary.chooser}")

    def _show_titles(self, summary: ThresholdSummary) -> None:
        state = summary.analysis.document.classify
        titles = dict(PLOT.choices) | {
            "by_threshold": f"{metric_title(summary.metric)} by threshold",
            "by_size": f"{metric_title(summary.analysis.metric)} by {state.learner.size_name or 'size'}",
        }
        for index, title in enumerate(titles.values()):
            self._chooser.setItemText(index, title)
        self._curves_plot.title, self._sizes_plot.title = titles[state.measures.plot], titles["by_size"]
        self._scores_plot.title = f"Scores of the {summary.counted} points"
        self._scores_plot.set_heading("Scores")
        sentences = [] if summary.threshold is None else [f"The threshold is {written(summary.threshold)}."]
        if summary.analysis.validation_uses:
            sentences.append(_OPTIMISTIC)
        for panel in (self._scores_plot, self._matrix_panel, self._curves_plot, self._sizes_plot):
            panel.caption = " ".join(sentences)

    def _show_sizes(self, result: tuple[ErrorCurve | None, Learner]) -> None:
        curve, learner = result
        empty = _NO_POINTS if learner.size_setting else "This learner has only one size."
        self.sizes.show_curve(curve, learner.size_name, empty, setting=learner.size_range)
        self.sizes.mark(place_on_curve(learner, curve) if curve else None)
        self._show_legend()

    def _show_legend(self) -> None:
        self._legend.set_keys((self.curves if self.sizes.isHidden() else self.sizes).keys)

    def _light(self) -> None:
        """Light the points of the cell that is under the pointer, or else of the one that is pressed."""
        cell, marks = self._pointed or self.state.measures.lit, list[Mark]()
        if self.summary and cell in CELLS:
            with self.workspace.cache.in_use():
                marks = lit_marks(cell, self.summary.places_in(cell))
        self.plane.set_marks("cell", marks, depth=8)

    def _point_at_cell(self, cell: str) -> None:
        self._pointed = cell
        self._light()

    def _press_cell(self, cell: str) -> None:
        self.workspace.adjust("classify.measures.lit", "none" if self.state.measures.lit == cell else cell)

    def _set_threshold(self, threshold: float) -> None:
        self.workspace.set(_PATH, threshold, THRESHOLD.label, merge=True)

    def _step(self, step: int) -> None:
        if self.summary and (threshold := self.summary.next_threshold(self.state.threshold, step)) is not None:
            self._set_threshold(threshold)

    def _take_best(self) -> None:
        document, summary = self.workspace.document, self.summary
        # The summary on show may still be that of another fit.
        is_current = summary and curve_question(summary.analysis.document) == curve_question(document)
        if summary and is_current and (best := summary.best_threshold) is not None:
            self.workspace.edit(with_threshold_choice(document, best), "Take the best threshold")

    def _pick_size(self, size: float) -> None:
        learner = self.state.learner
        if self.sizes.curve is not None and learner.size_name == self.sizes.x_name:
            self.workspace.set("classify.learner", learner.with_size(size), "Model size", merge=True)
