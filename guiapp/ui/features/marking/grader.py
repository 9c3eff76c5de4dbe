"""Grades a class off the interface thread, and asks when earlier marking may belong to it."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.marking.download import WhichMarking
from guiapp.lessons.marking.download_grading import grade
from guiapp.lessons.marking.grades import Grades
from guiapp.ui.features.marking.questions import WhichMarkingDialog
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.widgets.dialogs import tell_problem


class Grader(QObject):
    graded = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._lessons: Mapping[str, Lesson] = {}
        self._runner = JobRunner(self, self.graded.emit, background=True, failed=self._failed, doing="Grading")

    def grade(self, source: Path, lessons: Mapping[str, Lesson], answer: Path | str = "") -> None:
        def work() -> Grades:
            grades = grade(source, lessons, summarise=True, marking=answer)
            if answer:
                grades.corrections.remember_hand_ins()  # The question is then not asked again.
            return grades

        self._lessons = lessons
        self._runner.request(work)

    def _failed(self, problem: BaseException) -> None:
        if isinstance(problem, WhichMarking):
            dialog = WhichMarkingDialog(self._window, problem)
            dialog.accepted.connect(lambda: self.grade(problem.source, self._lessons, dialog.answer()))
            dialog.open()
        else:
            tell_problem(self._window, problem)
