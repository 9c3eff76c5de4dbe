"""A coding step's card has an editor for one function."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase, QKeyEvent, QShowEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from guiapp.lessons.exercises.coding import LONGEST_CODE
from guiapp.lessons.lesson_run import Opened, code_of
from guiapp.lessons.work.hand_in import StepWork
from guiapp.ui.features.lessons.cards import LessonCard, Paragraph, replaced_section, section
from guiapp.ui.widgets.basic import STRETCH, Button, describe

_INDENT = "    "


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

    def put_back(self, text: str) -> None:
        """Replace the text by an edit, so that Undo in the editor brings the student's text back."""
        self.selectAll()
        self.insertPlainText(text)
        self.setFocus()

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
            indent = before.removesuffix(before.lstrip(" "))
            if before.rstrip().endswith(":"):
                indent += _INDENT
            self.insertPlainText(f"\n{indent}")
        else:
            super().keyPressEvent(event)


class CodeCard(LessonCard):
    checked = Signal()

    def __init__(self, opened: Opened, work: StepWork) -> None:
        super().__init__()
        words, step = opened.words, opened.exercise.step
        assert step.code
        self.first = editor = CodeEditor(code_of(step.code, work))
        editor.textChanged.connect(lambda: self._keep(editor.toPlainText()))
        restart = partial(editor.put_back, step.code.gap)
        tip = "Run this code on your computer, draw its plane and check its labels. (Ctrl+Enter)"
        self.primary = Button("Run my code", tip, self.checked.emit, kind="primary", name="run")
        again = Button("Start again", "Put the code back as this step began.", restart, name="reset_code")
        body = [
            Paragraph(words.text),
            *section("Try", Paragraph(words.task, "strong"), editor),
            *replaced_section(work),
        ]
        self.lay_out(step.title, body, again, STRETCH, self.primary)

    def _keep(self, text: str) -> None:
        self.age_hint()
        keep_code(self, text)


def keep_code(card: LessonCard, text: str) -> None:
    """Pass an editor's text on to be saved, and tell the student if it is too long."""
    if len(text) > LONGEST_CODE:
        card.say(f"Only the first {LONGEST_CODE:,} characters are kept.")
    card.typed.emit("code", text[:LONGEST_CODE])
