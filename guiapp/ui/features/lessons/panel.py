"""The lesson's column has its title, a button for each step, and the card that the student is on."""

from collections.abc import Sequence
from itertools import pairwise
from string import Template

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from guiapp.lessons.definition.lesson import Lesson
from guiapp.ui.features.lessons.cards import LessonCard
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.basic import STRETCH, Button, Line, Segments, column, row, shortcut

_LOOK = Template("""
QLabel[kind=""], QLabel[kind="strong"] { font-size: ${reading}px; }
QRadioButton { border: 2px solid transparent; border-radius: 6px; spacing: 0; outline: none; }
QRadioButton:focus { border-color: $text; }
QRadioButton::indicator { width: ${side}px; height: ${side}px; border: 1px solid $muted; border-radius: ${radius}px; }
QRadioButton::indicator:checked { background: $accent; border-color: $accent; }
QLineEdit, QPlainTextEdit { background: $panel; border: 1px solid $muted; border-radius: 4px; padding: 3px; }
QLineEdit:focus, QPlainTextEdit:focus { border: 2px solid $text; padding: 2px; }
""")


class CardPanel(QFrame):
    """This column has a title, a row under it, and one card."""

    left = Signal()

    def __init__(self, title: str, second_row: QLayout) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.setProperty("kind", "panel")
        self.card: LessonCard | None = None
        self._wide = False
        tip = "Go back to your own work. Your progress is kept."
        leave = Button("Leave", tip, self.left.emit, kind="link", name="leave_lesson")
        head = column(row((Line(title, "heading"), 1), leave), second_row, spacing=3)
        head.setContentsMargins(8, 4, 8, 0)
        self._column = column(head, STRETCH, spacing=2, margin=2)
        self._column.setStretch(1, 0)
        self.setLayout(self._column)
        self._head_buttons = self.findChildren(Button)
        shortcut(self, "Check, or go on, in a lesson", ["Ctrl+Return", "Ctrl+Enter"], self._press)
        follow_theme(self._restyle)

    def widen(self, wide: bool) -> None:
        """Set the column's width. Code needs longer lines."""
        self._wide = wide
        self.setFixedWidth(theme().scaled(200) + (300 if wide else 110))

    def _restyle(self) -> None:
        self.widen(self._wide)
        self.setStyleSheet(
            _LOOK.substitute(
                theme().colours,
                reading=max(13, theme().type_size),
                side=theme().scaled(12),
                radius=theme().scaled(12) // 2 + 1,
            )
        )

    def _press(self) -> None:
        if self.card:
            self.card.primary.click()

    def clear(self) -> None:
        if self.card:
            self.card.hide()
            self._column.removeWidget(self.card)
            self.card.deleteLater()
            self.card = None

    def show_card(self, card: LessonCard) -> None:
        self.clear()
        self.card = card
        self._column.addWidget(card, 1)
        card.show()
        stops = [each for each in card.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        stops = [each for each in stops if each.window() is self.window()]  # A list that drops down is left out.
        for first, second in pairwise([*self._head_buttons, *stops]):
            QWidget.setTabOrder(first, second)
        card.take_focus()


class LessonPanel(CardPanel):
    step_chosen = Signal(int)

    def __init__(self, lesson: Lesson, student: str) -> None:
        buttons = {
            str(at): Button(str(at), f"Step {at}: {step.title}", name=f"step={at}")
            for at, step in enumerate(lesson.steps, 1)
        }
        steps = Segments(buttons, columns=min(len(buttons), 6))
        super().__init__(lesson.title, column(Line(student, "small"), row(steps, STRETCH), spacing=3))
        self._steps = steps
        steps.chosen.connect(lambda number: self.step_chosen.emit(int(number) - 1))

    def show_step(self, card: LessonCard, index: int, passed: Sequence[bool]) -> None:
        for (number, button), done in zip(self._steps.buttons.items(), passed, strict=True):
            button.set_text(f"{number} ✓" if done else number)
        self._steps.show_value(str(index + 1))
        self.show_card(card)
