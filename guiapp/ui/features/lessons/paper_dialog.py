"""Asks which lessons an exam paper covers, how many versions it has, and for a seed if there is one."""

from collections.abc import Iterable

from PySide6.QtCore import QRegularExpression, Qt, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QDialog, QLineEdit, QSpinBox, QWidget

from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.exercises.drawing import paper_step
from guiapp.lessons.papers import MOST_VERSIONS, new_seed, seed_problem
from guiapp.ui.features.lessons.lesson_ticks import LessonTicks
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, column, describe, row

_ABOUT = "Tick the lessons that you set. Each gives one question, with other data in each version."
_SEED_ADVICE = "Leave the seed empty for a new paper. To make a paper again, type the seed that is on its key."


class PaperDialog(QDialog):
    chosen = Signal(list, int, object)
    """This carries the lessons, the number of versions and the seed."""

    def __init__(self, parent: QWidget, lessons: Iterable[Lesson]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Exam paper")
        self.setObjectName("paper_dialog")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list = LessonTicks(lessons, "Lessons to examine", ["Lesson", ""])
        for lesson in self.list.lessons:
            if paper_step(lesson) is None:
                item = self.list.rows[lesson.id]
                item.setData(0, Qt.ItemDataRole.CheckStateRole, None)
                item.setDisabled(True)
                item.setText(1, "It has no question for paper")
                item.setToolTip(1, "Give the lesson's file a [paper] table with a question.")
        self.versions = QSpinBox(minimum=1, maximum=MOST_VERSIONS, value=2)
        self.versions.setObjectName("paper_versions")
        describe(self.versions, "Versions", f"A paper has at most {MOST_VERSIONS} versions.")
        self._seed = QLineEdit(placeholderText="A new secret seed")
        self._seed.setObjectName("paper_seed")
        self._seed.setValidator(QRegularExpressionValidator(QRegularExpression(r" *(-?[0-9]{1,40})? *"), self))
        describe(self._seed, "Seed", "The seed decides the data. It is printed only on the key.")
        self._advice = Label("", "muted", wrap=True)
        self._save = Button(
            "Save…", "Save the paper, and its key beside it.", self._choose, kind="primary", name="save_paper"
        )
        self._save.setDefault(True)
        cancel = Button("Cancel", "Make no paper.", self.reject, name="cancel_paper")
        settings = row(Label("Versions"), self.versions, Label("Seed"), self._seed)
        about, foot = Label(_ABOUT, "muted", wrap=True), row(STRETCH, cancel, self._save)
        self.setLayout(column(about, self.list, settings, self._advice, foot, margin=12))
        self.resize(theme().scaled(540), min(theme().scaled(560), parent.height() - 30))
        self.list.itemChanged.connect(self._follow)
        self._seed.textChanged.connect(self._follow)
        self._follow()

    @property
    def seed(self) -> int | None:
        return int(self._seed.text()) if self._seed.text().strip(" -") else None

    def _follow(self) -> None:
        problem = "" if self.seed is None else seed_problem(self.seed)
        self._save.setEnabled(bool(self.list.ticked()) and not problem)
        self._advice.setText(problem or _SEED_ADVICE)

    def _choose(self) -> None:
        choices = self.list.ticked(), self.versions.value(), new_seed() if self.seed is None else self.seed
        self.accept()
        self.chosen.emit(*choices)
