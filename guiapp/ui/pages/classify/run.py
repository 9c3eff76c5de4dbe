"""The activities of learners that work in steps share a stepper, and the errors along the run."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import numpy as np
from PySide6.QtGui import QHideEvent

from guiapp.model.geometry import Rect
from guiapp.session.classify.curves import CurveQuestion, curve_question
from guiapp.session.classify.runs import RunCurves, RunStage
from guiapp.session.document import Document
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.pages.classify.error_chart import ErrorChart
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.chart import Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Area
from guiapp.ui.widgets.basic import Message
from guiapp.ui.widgets.stepper import Stepper

BOUND_KEY = Key("bound on training error", "muted", "dash-dot")


class RunChart(ErrorChart):
    def _drawn(self, series: Series) -> Series:
        """Return only the steps at which an error was measured, so that a line joins them."""
        measured = ~np.isnan(series.y)
        return Series(series.key, series.x[measured], series.y[measured])

    def mark(self, x: float | None) -> None:
        """Mark the present step, and fade the steps that are still to come."""
        super().mark(x)
        ahead = x is not None and self.curve is not None and len(self.curve.complexity) > x
        rest: Rect = self.view._replace(left=x or 0)
        self.set_marks("ahead", [Area([rest.corners()], "panel", 0.7)] if ahead else [], depth=1)


class RunActivity(Activity):
    compact = True
    message_lines = 2
    step_name: ClassVar[str]
    stepper_label = ""
    """This names what the stepper counts, if that is finer than the steps of the error plot."""
    curves_of: ClassVar[Callable[..., RunCurves]]

    def build(self) -> None:
        label = self.step_name.capitalize()
        self.message = Message(self.message_lines)
        self.stepper = Stepper(self.workspace, "classify.run_step", self.stepper_label or label, last_is_none=True)
        self.errors = RunChart(self.workspace, f"Error by {self.step_name}")
        self.error_plot = Panel("run_plot", self.errors)
        self.errors.allow_picking(self.workspace, label)
        self.errors.picked.connect(lambda step: self.stepper.jump(self.stepper_value(round(step)), merge=True))
        self.stage: RunStage[Any] | None = None
        self.curves: RunCurves | None = None
        """The curves on show, which may be a moment behind the document."""
        self._answered: CurveQuestion | None = None
        self.runner = JobRunner(self, self._show_curves, background=True, doing=f"Measuring every {self.step_name}")
        self.runner.stopped.connect(partial(self._blank, "Stopped."))
        self.runner.refused.connect(lambda: self._blank("There is no fit to plot."))
        self.runner.overdue.connect(self.errors.fade)

    @property
    def current_curves(self) -> RunCurves | None:
        return self.curves if self._answered == curve_question(self.workspace.document) else None

    def follow(self, document: Document) -> None:
        self.runner.request(_answer, type(self).curves_of, curve_question(document))

    def show_stage(self, stage: RunStage[Any]) -> None:
        self.stage = stage
        self.stepper.set_count(self.stepper_value(stage.run.last))
        self._show_both()

    def stepper_value(self, step: int) -> int:
        """Return the stepper's value at the end of a step of the error plot."""
        return step

    def explain(self, stage: Any) -> None:
        """Update whatever needs both the stage and the curves."""

    def _show_curves(self, answer: tuple[CurveQuestion, RunCurves]) -> None:
        self._answered, self.curves = answer
        errors, bounds = self.curves.errors, self.curves.bounds
        more = [] if bounds is None else [Series(BOUND_KEY, errors.complexity.astype(float), bounds)]
        learner, training = self._answered[:2]
        empty = f"There is no {self.step_name} to plot." if len(training) else "Paint some points to see this plot."
        self.errors.show_curve(errors, self.step_name, empty, setting=learner.size_range, more=more)
        self._show_both()

    def _show_both(self) -> None:
        if self.stage:
            self.errors.mark(self.stage.done if self.stage.run.last else None)
            self.explain(self.stage)
            self.errors.shown.emit()  # the other chart may have new keys too

    def _blank(self, reason: str) -> None:
        self.curves = self._answered = None
        self.errors.show_curve(None, self.step_name, reason)
        self._show_both()

    def refused(self, reason: str) -> None:
        self.stage = None
        super().refused(reason)
        self.stepper.set_count(0)
        for chart in self.charts:
            if chart is not self.errors:
                chart.show_series([], message=" ")
                chart.set_marks("own", [])

    def hideEvent(self, event: QHideEvent) -> None:
        self.runner.forget()


def _answer(curves_of: Callable[..., RunCurves], question: CurveQuestion) -> tuple[CurveQuestion, RunCurves]:
    return question, curves_of(*question)
