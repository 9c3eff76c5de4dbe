"""The card of a coding step, and its editor."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase, QKeyEvent, QShowEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from guiapp.lessons.exercises.coding import CODE, LONGEST_CODE
from guiapp.lessons.lesson_run import Opened
from guiapp.lessons.work.hand_in import StepWork
from guiapp.ui.features.lessons.cards import Card, Paragraph, section
from guiapp.ui.widgets.basic import STRETCH, Button, describe

_INDENT = "    "


def code_of(opened: Opened, work: StepWork) -> str:
    assert opened.exercise.step.code
    return str(work.changes.get(CODE, opened.exercise.step.code.gap))


class CodeEditor(QPlainTextEdit):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.setObjectName("code")
        self.setProperty("kind", "rules")
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)
        describe(self, "Your code", "Tab indents. Shift+Tab leaves the editor, and Ctrl+Enter runs the code.")
        self.textChanged.connect(self._fit)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight((min(max(self.blockCount(), 4), 16) + 2) * self.fontMetrics().lineSpacing() + 8)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor = self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        if event.key() == Qt.Key.Key_Tab:
            self.insertPlainText(_INDENT)
        elif event.key() == Qt.Key.Key_Backtab:
            self.focusPreviousChild()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            indent = before.removesuffix(before.lstrip(" ")) + _INDENT * before.rstrip().endswith(":")
            self.insertPlainText(f"\n{indent}")
        else:
            super().keyPressEvent(event)


class CodeCard(Card):
    typed = Signal(str)
    checked = Signal()

    def __init__(self, opened: Opened, work: StepWork) -> None:
        super().__init__()
        words, step = opened.words, opened.exercise.step
        self.first = self._editor = CodeEditor(code_of(opened, work))
        self._editor.textChanged.connect(self._keep)
        self._gap = code_of(opened, StepWork())
        tip = "Run this code on your computer, draw its plane and check its labels. (Ctrl+Enter)"
        self.primary = Button("Run my code", tip, self.checked.emit, kind="primary", name="run")
        again = Button("Start again", "Put the code back as this step began.", self._restart, name="reset_code")
        body = [Paragraph(words.text), *section("Try", Paragraph(words.task, "strong"), self._editor)]
        self.lay_out(step.title, body, again, STRETCH, self.primary)

    def _restart(self) -> None:
        """As an edit, so that Undo in the editor brings the student's text back."""
        self._editor.selectAll()
        self._editor.insertPlainText(self._gap)
        self._editor.setFocus()

    def _keep(self) -> None:
        text = self._editor.toPlainText()
        self.age_hint()
        if len(text) > LONGEST_CODE:
            self.say(f"Only the first {LONGEST_CODE:,} characters are kept.")
        self.typed.emit(text[:LONGEST_CODE])
