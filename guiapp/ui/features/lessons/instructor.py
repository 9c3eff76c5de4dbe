"""The instructor's commands grade hand-ins, make exam papers, and save a scene as a step."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog
from shiboken6 import isValid

from guiapp.files.problems import quoted
from guiapp.lessons.catalogue.authoring import save_step
from guiapp.lessons.catalogue.library import SUFFIX
from guiapp.lessons.definition.lesson import Lesson
from guiapp.lessons.marking.grades import ClassQuestion, Grades, Student
from guiapp.lessons.marking.submissions import ARCHIVE
from guiapp.lessons.papers import draw_paper
from guiapp.ui.features.lessons.classroom import LESSON_FILES, Classroom
from guiapp.ui.features.lessons.paper_dialog import PaperDialog
from guiapp.ui.features.marking.grader import Grader
from guiapp.ui.features.marking.window import MarksWindow
from guiapp.ui.features.papers.exporting import export_paper
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.dialogs import Role, ask_open, ask_role, ask_save, tell_problem
from guiapp.ui.widgets.stepper import Stepper


class Instructor(QObject):
    def __init__(self, window: MainWindow, classroom: Classroom) -> None:
        super().__init__(window)
        self._window, self._classroom = window, classroom
        self._marks: MarksWindow | None = None
        self._looking = False
        failed = partial(tell_problem, window)
        self._grader = Grader(window)
        self._grader.graded.connect(self._show_grades)
        self._saving = JobRunner(self, window.workspace.said.emit, failed=failed, doing="Saving")
        # Later, because the main window may be on its way to closing.
        classroom.review_over.connect(lambda: QTimer.singleShot(0, self, self._back_to_marks))
        window.close_guards.append(self._close_marks)

    def grade_folder(self) -> None:
        dialog = QFileDialog(self._window, "Grade a folder of hand-ins", self._window.property("folder") or "")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        if dialog.exec() == QDialog.DialogCode.Accepted:
            self._grade(Path(dialog.selectedFiles()[0]))
        dialog.deleteLater()

    def grade_archive(self) -> None:
        if path := ask_open(self._window, "Grade a download from Canvas or Moodle", {"ZIP archives": [ARCHIVE]}):
            self._grade(path)

    def _grade(self, source: Path) -> None:
        if self._close_marks():
            self._grader.grade(source, self._classroom.lessons)

    def _show_grades(self, grades: Grades) -> None:
        self._marks = MarksWindow(self._window, grades)
        self._marks.opened.connect(self._look_at)
        self._marks.show()

    def _close_marks(self) -> bool:
        return not (self._marks and isValid(self._marks)) or self._marks.close()

    def _look_at(self, student: Student, question: ClassQuestion | None) -> None:
        """The marks make way for the hand-in until the marker leaves it."""
        assert self._marks
        self._looking = True
        self._marks.hide()
        self._window.activateWindow()
        if question:
            self._classroom.review_step(student.marks, question.lesson.id, question.step.id)
        else:
            self._classroom.review(student.marks)

    def _back_to_marks(self) -> None:
        looking, self._looking = self._looking, False
        if looking and self._marks and isValid(self._marks) and self._window.isVisible():
            self._marks.show()
            self._marks.activateWindow()

    def make_paper(self) -> None:
        dialog = PaperDialog(self._window, self._classroom.lessons.values())
        dialog.chosen.connect(self._save_paper)
        dialog.open()

    def _save_paper(self, lessons: list[Lesson], versions: int, seed: int) -> None:
        if path := ask_save(self._window, "Save the paper", {"PDF document": [".pdf"]}, "exam.pdf"):
            export_paper(self._window, path, partial(draw_paper, lessons, versions, seed))

    def save_scene(self) -> None:
        answers = {"New lesson…": Role.AcceptRole, "Add to a lesson…": Role.ActionRole, "Cancel": Role.RejectRole}
        advice = "You then write its text and its checks in any text editor."
        answer = ask_role(self._window, "Save this scene as a lesson step.", advice, answers)
        path, new = None, answer == Role.AcceptRole
        if new:
            path = ask_save(self._window, "Start a lesson", LESSON_FILES, f"my-lesson{SUFFIX}")
        elif answer == Role.ActionRole:
            path = ask_open(self._window, "Add a step to a lesson", LESSON_FILES)
        if path:
            document = self._window.workspace.document
            uses = [each.objectName() for each in self._window.page.findChildren(Stepper) if each.isVisible()]
            if "classify.prune_step" in uses and document.classify.ask_first:
                uses.append("classify.answers")
            self._saving.request(
                lambda: f"Saved the scene as step {save_step(path, document, new, uses)} of {quoted(path.name)}."
            )
