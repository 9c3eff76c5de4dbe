"""This module shows the test error under a page's other errors, and reports each look at it."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from guiapp.model.evaluation.judging import Judgement
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.data.points import Points
from guiapp.session.data.usage import Usage
from guiapp.session.document import Document
from guiapp.session.fairness.looks import is_open, was_seen
from guiapp.session.fairness.verdict import verdict_on
from guiapp.session.text.metrics import interval_text, metric_text
from guiapp.session.text.phrases import counted
from guiapp.ui.widgets.basic import Button, Figure, Label, Line, boxed, column, row
from guiapp.ui.workspace import Workspace

_TIP = (
    "The error on the test points, which no fit uses. It is fair if they helped to choose nothing, only one model's"
    " error on them has been seen, none of them repeats another row, and they hold both classes."
)


class LookCounter(QObject):
    """A LookCounter writes the test errors that a page shows into the document's record, with no undo entry."""

    def __init__(self, parent: QObject, workspace: Workspace, page: str) -> None:
        super().__init__(parent)
        self._workspace, self._page = workspace, page
        self._unwritten = Usage()
        workspace.changed.connect(self._write_soon)

    @property
    def document(self) -> Document:
        """Return the open document, with the looks that still wait for the end of a drag."""
        document = self._workspace.document
        usage = document.usage.merged(self._unwritten)
        return document if usage is document.usage else document.but(usage=usage)

    def open_button(self) -> Button:
        tip = "Show the test points and the test error. Choose your model first: Undo does not seal them again."
        return Button("Open the test set", tip, self._open, kind="primary", name="open_test")

    def _open(self) -> None:
        self._workspace.adjust(f"{self._page}.test_open", True)

    def see(self, test: Points, judgements: Sequence[Judgement]) -> None:
        """Note that the errors on these test points are on show together."""
        self._unwritten = self._unwritten.seeing(test.rows, (each.model for each in judgements))
        self._write_soon()

    def _write_soon(self) -> None:
        if self._unwritten.looks and not self._workspace.history.in_gesture:
            QTimer.singleShot(0, self, self._write)  # The other views may still be hearing of a change.

    def _write(self) -> None:
        if self._unwritten.looks and not self._workspace.history.in_gesture:
            usage, self._unwritten = self.document.usage, Usage()
            self._workspace.adjust("usage", usage)


class JudgingLine(QWidget):
    def __init__(self, workspace: Workspace, page: str) -> None:
        super().__init__()
        self._workspace, self._page = workspace, page
        self.counter = LookCounter(self, workspace, page)
        self.figure, self.button = Figure("Test error", _TIP, "test"), self.counter.open_button()
        self.figure.setObjectName("figure=test")
        self.remark, self.detail = Line(kind="small"), Line(kind="small")
        self.remark.least_scale = self.detail.least_scale = 0.7
        self.reason = Label(kind="small", wrap=True)
        self.reason.setObjectName("test_reason")
        self._details = boxed(column(None, self.remark, self.detail, 4, spacing=0))
        self.setLayout(column(row((self.figure, 4), (self._details, 5), self.button), self.reason, spacing=0))
        self._judgement: Judgement | None = None
        self._judged = Points.none()
        self._fold = 0
        self.hide()

    def follow(self, fold: int) -> None:
        """Show the state of the test set. `fold` is the one that is held out on the plane, or 0."""
        self._fold = fold
        document = self._workspace.document
        test, opened = document.data_of(self._page).test, is_open(document, self._page)
        self.setVisible(len(test) > 0)
        self.button.setVisible(not (opened or fold))
        self._details.setVisible(opened)
        points, name = counted(len(test), "point"), Procedure.of(document, self._page).metric.name
        if self._judgement and self._is_current():
            self._show_error(self._judgement, points)
        elif opened:
            self._show(f"Test {name}", detail="A fold's fit is not judged." if fold else "")
        elif len(test) and was_seen(document, self._page):
            self._show(f"Test {name}, sealed but seen before")
        else:
            self._show(f"Test {name}, sealed: {points}")

    def show_judgement(self, judgement: Judgement | None, test: Points | None = None) -> None:
        """Show a test error. It was measured on `test`, which may be a moment behind the document."""
        self._judgement, self._judged = judgement, test or Points.none()
        if judgement and self._is_current():
            self.counter.see(self._judged, [judgement])
        self.follow(self._fold)

    def _is_current(self) -> bool:
        document = self._workspace.document
        return is_open(document, self._page) and self._judged.rows == document.data_of(self._page).test.rows

    def _show_error(self, judgement: Judgement, points: str) -> None:
        document = self.counter.document
        metric = Procedure.of(document, self._page).metric
        with self._workspace.cache.in_use():
            verdict = verdict_on(document, self._page, [judgement])
        interval = f"95\u00a0% interval {interval_text(metric, judgement.interval)}" if judgement.interval else ""
        value = metric_text(metric, judgement.error)
        self._show(f"Test {metric.name}, {verdict.label}", value, points, interval, verdict.explanation)

    def _show(self, caption: str, value: str = "–", remark: str = "", detail: str = "", reason: str = "") -> None:
        self.figure.caption.setText(caption)
        self.figure.value.setText(value)
        self.remark.setText(remark)
        self.detail.setText(detail)
        if not self._workspace.history.in_gesture:  # Or the plane would change its size under the brush.
            self.reason.setText(reason)
            self.reason.setVisible(bool(reason))
