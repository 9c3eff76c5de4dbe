"""The Choose activity, the same on the Classify and Regression pages."""

from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from guiapp.model.evaluation.choosing_study import ChoosingStudy
from guiapp.session.choosing.edits import with_size, with_size_from_folds
from guiapp.session.choosing.folds import Folds, FoldsQuestion, StudyQuestion, folds_at, study_in_steps
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.choosing.state import ChoosingState
from guiapp.session.choosing.wording import curve_remark, fold_remark, short_size_text, study_remark, ways_of
from guiapp.session.document import Document
from guiapp.session.text.metrics import best_word
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.plots.canvas.legend import Legend
from guiapp.ui.plots.fold_charts import CurveChart, FoldRow, WaysChart
from guiapp.ui.widgets.basic import Button, Line, Message, boxed, column, row
from guiapp.ui.widgets.collapsing import is_collapsed
from guiapp.ui.widgets.controls import Slider
from guiapp.ui.widgets.metric_controls import metric_list, miss_cost_slider
from guiapp.ui.widgets.stepper import Stepper
from guiapp.ui.workspace import Workspace

_SIZE_LABEL = "Model size"
_TAKEN = "The model is refitted to all but the test points, so the validation share is now 0."
_RULES = {
    "best": ("Take the {best}: {size}", "the size with the best mean over the folds"),
    "within_one_error": ("Take the simplest: {size}", "the simplest size within one standard error of the best"),
}


class ChoosingPanel(QWidget):
    def __init__(self, workspace: Workspace, page: str) -> None:
        """Make the panel for the page "classify" or "regression"."""
        super().__init__()
        path = f"{page}.choosing"
        self.workspace, self._page, self._path = workspace, page, path
        self.folds: Folds | None = None
        self._asked: FoldsQuestion | None = None
        self._studying = False
        self.message, self._legend = Message(), Legend()
        self.curve, self.row = CurveChart("Cross-validation error"), FoldRow("Errors of the folds")
        self.sizes, self.errors = WaysChart("Sizes chosen"), WaysChart("True and reported errors")
        self.curve.allow_picking(workspace, _SIZE_LABEL)
        self.curve.picked.connect(self._pick)
        self.stepper = Stepper(workspace, f"{path}.fold", "Fold", last_is_none=True)
        self._takers = {
            rule: Button(
                text.format(best="least", size="…"),
                f"Set {what}, and refit to all but the test points.",
                partial(self._choose, rule),
                name=f"take={rule}",
            )
            for rule, (text, what) in _RULES.items()
        }
        tip = "Repeat the whole procedure on many samples of the world, for three ways of choosing."
        self._switch = Button("Which way of choosing is best?", tip, self._toggle, name=f"{path}.study")
        self._switch.setCheckable(True)
        self._row_title = Line(kind="small")
        takers = row(*((button, 1) for button in self._takers.values()), spacing=4)
        row_box = boxed(column(self._row_title, (self.row, 1), spacing=3))
        curve, folds = Panel("cross_validation_plot", self.curve), Panel("folds_plot", self.row, box=row_box)
        self._fold_plots: list[AnyPanel] = [curve, folds]
        self._curves = boxed(column(takers, (self.curve, 2), (row_box, 1), self.stepper, spacing=3))
        sizes, errors = Panel("chosen_sizes_plot", self.sizes), Panel("reported_errors_plot", self.errors)
        self._study_plots: list[AnyPanel] = [sizes, errors]
        samples = Slider(workspace, f"{path}.samples")
        self._ways = boxed(column((sizes.under_heading((samples, 1)), 1), (errors.under_heading(), 1), spacing=2))
        self._ways.hide()
        top = row((Slider(workspace, f"{path}.folds"), 1), self._switch, spacing=10)
        if page == "classify":
            top = column(row((metric_list(workspace), 1), (miss_cost_slider(workspace), 1), spacing=10), top, spacing=4)
        self.setLayout(column(top, self.message, (self._curves, 1), (self._ways, 1), self._legend, spacing=4))
        self._runner = JobRunner(self, self._show_folds, background=True, doing="Cross-validating")
        self._study_runner = JobRunner(self, self._show_study, background=True, doing="Choosing on many samples")
        for runner in (self._runner, self._study_runner):
            runner.stopped.connect(partial(self._blank, "Stopped", "Change anything to start again."))
            runner.refused.connect(partial(self._blank, "There is nothing to choose from"))
            runner.overdue.connect(partial(self._blank, "Fitting…", "Every size is fitted once for each fold."))

    @property
    def state(self) -> ChoosingState:
        return self.workspace.get(self._path)

    def list_panels(self) -> list[AnyPanel]:
        return self._study_plots if self._studying else self._fold_plots

    def follow(self, document: Document) -> None:
        procedure = Procedure.of(document, self._page)
        self._asked, study = procedure.folds_question, procedure.study_question()
        self._studying = study is not None
        self._switch.setVisible(procedure.world is not None)
        self._switch.setChecked(self._studying)
        self._curves.setVisible(not self._studying)
        self._ways.setVisible(self._studying)
        self.stepper.set_count(procedure.fold_count + 1)
        if study:
            self._runner.forget()
            self._study_runner.request(study_in_steps, study)
        else:
            self._study_runner.forget()
            self._runner.request(folds_at, self._asked, procedure.learner.size)
            self._draw()

    def _toggle(self) -> None:
        self.workspace.set(f"{self._path}.study", not self._studying, "Which way of choosing is best?")

    def _choose(self, rule: str) -> None:
        if self.folds and self.folds.question == self._asked:
            document = with_size_from_folds(self.workspace.document, self._page, self.folds, rule)
            self.workspace.edit(document, "Take the choice")
            self.workspace.said.emit(_TAKEN)

    def _pick(self, size: float) -> None:
        document = self.workspace.document
        # The curve on show may still be that of another setting.
        if self.curve.series and self.curve.x_name == Procedure.of(document, self._page).learner.size_name:
            state = getattr(with_size(document, self._page, size), self._page)
            self.workspace.set(self._page, state, _SIZE_LABEL, merge=True)

    def _show_folds(self, folds: Folds) -> None:
        self.folds = folds
        self._draw()

    def _draw(self) -> None:
        current = self.folds is not None and self.folds.question == self._asked
        for button in self._takers.values():
            button.setEnabled(current)
        if not (folds := self.folds):
            return
        learner, count, step = folds.question.learner, len(folds.errors), self.state.fold
        stepping = step is not None and step <= count
        done = step or 0 if stepping else count
        self._fold_plots[0].title = f"Cross-validation {folds.curve.metric.name}"
        self.curve.show_folds(folds)
        self.row.show_folds(folds, done, stepping)
        self._row_title.setText(f"The folds, with {short_size_text(learner, folds.size)}")
        self.message.say(*(fold_remark(folds, done) if stepping else curve_remark(folds)))
        for rule, button in self._takers.items():
            size = short_size_text(learner, getattr(folds.curve, rule))
            button.set_text(_RULES[rule][0].format(best=best_word(folds.curve.metric), size=size))
        self._show_legend()

    def _show_study(self, result: tuple[StudyQuestion, ChoosingStudy]) -> None:
        question, ways = result[0], ways_of(*result)
        self.sizes.show_sizes(question.learner, ways)
        self.errors.show_errors(ways, question.metric)
        self.message.say(*study_remark(question, ways))
        self._show_legend()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # a chart may have been enlarged, or have come back
            self._show_legend()
        return super().event(event)

    def _show_legend(self) -> None:
        charts = (self.errors,) if self._studying else (self.curve, self.row)
        self._legend.set_keys(next((chart.keys for chart in charts if not is_collapsed(chart)), ()))

    def _blank(self, title: str, reason: str) -> None:
        self.folds = None
        for chart in (self.curve, self.row, self.sizes, self.errors):
            chart.blank(title if chart in (self.curve, self.sizes) else " ")
        for rule, button in self._takers.items():
            best = best_word(Procedure.of(self.workspace.document, self._page).metric)
            button.set_text(_RULES[rule][0].format(best=best, size="…"))
        self.message.say(title, reason)
        self._row_title.clear()
        self._show_legend()
        self._draw()

    def hideEvent(self, event: QHideEvent) -> None:
        for runner in (self._runner, self._study_runner):
            runner.forget()
