"""So that it need not guess, marking asks which lessons were set and which earlier marking applies."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QLayout, QRadioButton, QScrollArea, QWidget

from guiapp.lessons.marking.download import NEW, WhichMarking, describe_marking
from guiapp.lessons.marking.grades import Grades
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, boxed, column, row


class _ListDialog(QDialog):
    """It asks a question above a list of answers. OK waits until one is chosen."""

    def __init__(self, parent: QWidget, title: str, question: str, answers: QLayout, name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(boxed(column(answers, STRETCH, margin=6)))
        self._ok = Button("OK", "Go on with this answer.", self.accept, kind="primary", name=name)
        self._ok.setDefault(True)
        self._ok.setEnabled(False)
        buttons = row(STRETCH, Button("Cancel", "Change nothing.", self.reject), self._ok)
        self.setLayout(column(Label(question, wrap=True), (scroller, 1), buttons, margin=12))
        self.resize(theme().scaled(520), min(theme().scaled(440), parent.height()))


class LessonsDialog(_ListDialog):
    """It asks which lessons were set, and offers first those that the class took."""

    def __init__(self, parent: QWidget, grades: Grades) -> None:
        self._known, started, grid = grades.known, grades.started(), QGridLayout()
        self._boxes: dict[str, QCheckBox] = {}
        for at, key in enumerate(sorted(grades.known, key=lambda key: -started[key])):
            self._boxes[key] = box = QCheckBox(grades.known[key].title.replace("&", "&&"))
            box.setObjectName(f"assigned={key}")
            grid.addWidget(box, at, 0)
            if started[key]:
                grid.addWidget(Label(f"started by {started[key]} of {len(grades.students)}", "muted"), at, 1)
        question = "Which lessons did you set? Only they count. Those that the class took come first."
        super().__init__(parent, "Lessons that count", question, grid, "assign")
        for key, box in self._boxes.items():
            box.toggled.connect(self._offer_ok)
            box.setChecked(key in grades.assigned)

    def ticked(self) -> list[str]:
        return [key for key in self._known if self._boxes[key].isChecked()]

    def _offer_ok(self) -> None:
        self._ok.setEnabled(bool(self.ticked()))


class WhichMarkingDialog(_ListDialog):
    """It asks whether earlier comments and marks belong to these hand-ins."""

    def __init__(self, parent: QWidget, doubt: WhichMarking) -> None:
        self._choices: dict[Path | str, QRadioButton] = {NEW: QRadioButton("No, it is a new assignment")}
        self._choices[NEW].setObjectName(f"marking={NEW}")
        answers = column(
            row(self._choices[NEW], STRETCH), Label("The earlier marking is kept, but does not apply.", "muted")
        )
        for path, marking in doubt.markings.items():
            self._choices[path] = choice = QRadioButton(f"Yes, carry on with {path.name}".replace("&", "&&"))
            choice.setObjectName(f"marking={path.name}")
            answers.addLayout(row(choice, STRETCH))
            answers.addWidget(Label(describe_marking(marking), "muted", wrap=True))
        super().__init__(parent, "Earlier marking", doubt.question, answers, "use_marking")
        for choice in self._choices.values():
            choice.toggled.connect(self._ok.setEnabled)

    def answer(self) -> Path | str:
        return next(answer for answer, choice in self._choices.items() if choice.isChecked())
