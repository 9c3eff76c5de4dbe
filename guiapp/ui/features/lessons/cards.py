"""These cards show a step that is not yet solved. Only a lesson's own markup is ever shown as rich text."""

import re
from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton, QScrollArea, QSizePolicy, QWidget

from guiapp.lessons.definition.markup import MarkedText, joined
from guiapp.lessons.lesson_run import Opened
from guiapp.lessons.work.hand_in import LONGEST_ANSWER, TYPED_FIELDS, StepWork
from guiapp.ui.features.lessons.controls import lesson_control
from guiapp.ui.widgets.basic import STRETCH, Button, Label, Part, boxed, column, row
from guiapp.ui.workspace import Workspace


class Paragraph(Label):
    def __init__(self, text: str = "", kind: str = "", tone: str = "") -> None:
        super().__init__(text, kind, tone, wrap=True)

    def text(self) -> str:
        return str(self._text)

    def setText(self, text: str) -> None:
        self._text = text
        self.setTextFormat(Qt.TextFormat.RichText if isinstance(text, MarkedText) else Qt.TextFormat.PlainText)
        shown = text.html if isinstance(text, MarkedText) else text
        # Without word joiners, a line could break inside a term such as ln|H| or 1 − ε.
        super().setText(
            re.sub(r"ln\|H\||1/δ|1 − ε|δ = ", lambda term: "\u2060".join(term[0].replace(" ", "\u00a0")), shown)
        )


def section(heading: str, *parts: Part) -> list[Part]:
    return [4, Label(heading, "heading"), *parts]


def replaced_section(work: StepWork) -> list[Part]:
    """Return the student's texts that gave way to others, in a form that can be copied."""
    parts: list[Part] = []
    for replaced in work.replaced:
        heading = f"This {TYPED_FIELDS[replaced.field]} was replaced from another window or computer."
        text = Paragraph(replaced.text)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        parts += [Paragraph(heading, "small"), boxed(column(text, margin=6), "inset")]
    return section("Replaced", *parts) if parts else []


def controls_of(workspace: Workspace, opened: Opened) -> list[Part]:
    return [part for path in opened.exercise.step.controls for part in (3, lesson_control(workspace, path))]


class _Choice(QRadioButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        # Until one is chosen, Qt's arrow keys move only the focus.
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and isinstance(now := self.window().focusWidget(), _Choice):
            now.click()


class _ChoiceText(Paragraph):
    """This stands beside a radio button, whose own text cannot wrap."""

    def __init__(self, text: str, button: QRadioButton) -> None:
        super().__init__(text)
        self._button = button

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._button.setFocus()
        self._button.click()


class Choices(QWidget):
    def __init__(self, texts: Sequence[str], name: str, chosen: str = "") -> None:
        super().__init__()
        self.group, rows = QButtonGroup(self), []
        for number, text in enumerate(texts, 1):
            button = _Choice()
            button.setObjectName(f"{name}={number}")
            button.setAccessibleName(text)
            button.setChecked(str(number) == chosen)
            self.group.addButton(button, number)
            rows.append(row(button, (_ChoiceText(text, button), 1), spacing=4))
        self.setLayout(column(*rows, spacing=5))


class LessonCard(QWidget):
    """A card has text, controls and a hint, which scroll, above buttons that do not."""

    typed = Signal(str, str)
    """This carries the field of the StepWork that the student typed in, and its text."""
    primary: Button
    first: QWidget | None = None
    """The keyboard starts on this widget."""
    _said = ""

    def lay_out(self, title: str, body: Sequence[Part], *buttons: Part) -> None:
        self._hint = Paragraph()
        self._hint.setObjectName("hint")
        self._notice = boxed(column(self._hint, margin=7), "notice")
        contents = boxed(column(Paragraph(title, "title"), *body, self._notice, STRETCH, spacing=6, margin=8))
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        contents.setSizePolicy(policy)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setWidget(contents)
        foot = row(*buttons)
        foot.setContentsMargins(8, 0, 8, 6)
        self.setLayout(column((self.scroller, 1), foot, spacing=4))
        self._notice.hide()

    def say(self, hint: str) -> None:
        self._said = hint
        self._hint.setText(hint)
        self._notice.setVisible(bool(hint))
        if hint:
            self.scroll_to_end()

    def age_hint(self) -> None:
        """Mark the hint as old. Its numbers are out of date, but the student may still need its advice."""
        if self._said:
            self._hint.setText(joined("Last check:", self._said))

    def scroll_to_end(self, keeping: QWidget | None = None) -> None:
        """Scroll down as far as leaves the start of `keeping` in sight."""
        bar = self.scroller.verticalScrollBar()
        # The text has to be laid out first.
        QTimer.singleShot(30, self, lambda: bar.setValue(keeping.y() - 26 if keeping else bar.maximum()))

    def take_focus(self) -> None:
        (self.first or self.primary).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            (focused if isinstance(focused := self.focusWidget(), Button) else self.primary).click()
        else:
            super().keyPressEvent(event)


class PredictCard(LessonCard):
    predicted = Signal(int)

    def __init__(self, opened: Opened) -> None:
        super().__init__()
        words = opened.words
        self._choices = Choices(words.predictions, "predict")
        self._choices.group.idClicked.connect(lambda: self.say(""))
        self.first = self._choices.group.button(1)
        self.primary = Button(
            "Now try it", "Keep this prediction. (Enter)", self._commit, kind="primary", name="commit"
        )
        body = [Paragraph(words.text), *section("Predict", Paragraph(words.predict, "strong"), self._choices)]
        self.lay_out(
            opened.exercise.step.title, body, Label("Predictions are not marked.", "small"), STRETCH, self.primary
        )

    def _commit(self) -> None:
        if (number := self._choices.group.checkedId()) > 0:
            self.predicted.emit(number)
        else:
            self.say("Choose a prediction first. A guess is fine.")


class TryCard(LessonCard):
    answered = Signal(str)
    checked = Signal()
    reset = Signal()

    def __init__(self, workspace: Workspace, opened: Opened, work: StepWork, note: str, *more_buttons: Button) -> None:
        """Make the card. The note stands above the step's text."""
        super().__init__()
        words, step = opened.words, opened.exercise.step
        controls = [lesson_control(workspace, path) for path in step.controls]
        body: list[Part] = [Paragraph(note, "muted")] if note else []
        body.append(Paragraph(words.text))
        body += section("Try", Paragraph(words.task, "strong")) if words.task else []
        body += [part for control in controls for part in (3, control)]
        heading = "Then answer" if words.task else "Answer"
        body += section(heading, Paragraph(words.question, "strong")) if words.question else []
        answer: QWidget | None = None
        if words.choices:
            choices = Choices(words.choices, "choice", work.answer)
            choices.group.idClicked.connect(lambda number: self.answered.emit(str(number)))
            answer = choices.group.button(1)
            body.append(choices)
        elif words.question:
            answer = box = QLineEdit(work.answer, maxLength=LONGEST_ANSWER)
            box.setObjectName("answer")
            box.setAccessibleName(words.question)
            box.textEdited.connect(self.answered)
            body.append(row((box, 1), Label("%" if words.in_percent else ""), STRETCH))
        self.answered.connect(self.age_hint)
        self.primary = Button("Check", "Check your work. (Ctrl+Enter)", self.checked.emit, kind="primary", name="check")
        again = Button("Reset scene", "Put the scene back as this step began.", self.reset.emit, name="reset_scene")
        buttons = [again] if step.free or not step.closing else []
        self.lay_out(step.title, [*body, *replaced_section(work)], *buttons, *more_buttons, STRETCH, self.primary)
        stops = (each for control in controls for each in (control, *control.findChildren(QWidget)))
        self.first = next((each for each in stops if each.focusPolicy() & Qt.FocusPolicy.TabFocus), None)
        self.first = self.first or (None if words.task else answer)
