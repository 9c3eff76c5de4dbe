"""What happens on an error that nothing expected: the work is kept, and the user is told."""

import platform
import sys
import traceback
from collections.abc import Callable
from types import TracebackType

from PySide6 import __version__ as qt_version
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from guiapp import __version__
from guiapp.ui.widgets.basic import STRETCH, Button, Label, column, describe, row


class ErrorDialog(QDialog):
    """The dialog shows unexpected errors. Its `report` method is the exception hook."""

    def __init__(self, window: QWidget, keep_work: Callable[[], object]) -> None:
        super().__init__(window, Qt.WindowType.Dialog)
        self._keep_work = keep_work
        self._reported: set[str] = set()
        self.setWindowTitle("Something went wrong")
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        describe(self.details, "Details of the error")
        text = (
            "Overfit Lab met an error that it did not expect. Your work is still open and can be saved. "
            "The numbers on screen may be out of date; Undo goes back to before the error."
        )
        copy = Button("Copy details", "Copy the details, for a bug report.", self._copy, name="copy_details")
        close = Button("Carry on", "Go back to your work.", self.accept, kind="primary")
        self.setLayout(column(Label(text, wrap=True), self.details, row(copy, STRETCH, close), spacing=10, margin=12))
        self.resize(560, 320)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        if details in self._reported:  # an error in painting would come back with every frame
            return
        self._reported.add(details)
        sys.__excepthook__(kind, error, trace)
        versions = f"Overfit Lab {__version__}, Python {platform.python_version()}, PySide6 {qt_version}"
        self.details.appendPlainText(f"{versions}, {platform.platform()}\n{details}")
        # Not from inside whatever failed, which may be half way through painting.
        QTimer.singleShot(0, self, self.show)
        QTimer.singleShot(0, self, self._keep_work)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
