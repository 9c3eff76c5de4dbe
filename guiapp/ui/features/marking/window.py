"""In the Marks window, every change is saved beside the hand-ins as it is made."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QStackedWidget, QWidget

from guiapp.files.problems import FileProblem, quoted
from guiapp.lessons.marking import saving
from guiapp.lessons.marking.grades import Grades
from guiapp.session.text.phrases import counted
from guiapp.ui.features.marking.answers import AnswersPage
from guiapp.ui.features.marking.gradebook import CSV_TABLES, GradebookPage
from guiapp.ui.features.marking.questions import LessonsDialog
from guiapp.ui.features.marking.students import StudentsPage
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, Line, Segments, column, row, shortcut
from guiapp.ui.widgets.dialogs import Role, ask_role, ask_save, tell_problem


class MarksWindow(QDialog):
    opened = Signal(object, object)
    """It carries the Student whose hand-in the marker wants to see, and the Question or None."""

    def __init__(self, window: QWidget, grades: Grades) -> None:
        super().__init__(window)
        self.setWindowTitle(f"Marks of {quoted(grades.source.name)}")
        self.setObjectName("grades")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._grades, self._warned = grades, False
        self._folder = grades.corrections.path.parent.absolute()
        self.setProperty("folder", str(self._folder))
        self._gradebook = GradebookPage(grades)
        self._gradebook.changed.connect(self._refresh)
        self._gradebook.lessons_needed.connect(self._ask_lessons)
        self._pages: dict[str, StudentsPage | AnswersPage | GradebookPage] = {
            "students": StudentsPage(grades),
            "answers": AnswersPage(grades),
            "gradebook": self._gradebook,
        }
        self._page, self._stack = self._pages["students"], QStackedWidget()
        self._scope, self._status = Line(), Line(kind="muted")
        self._writing = JobRunner(self, self._status.setText, failed=partial(tell_problem, self), doing="Saving")
        tips = ("Each student's marks.", "All the answers to one question.", "Fill in a gradebook.")
        tabs = {}
        for number, ((key, page), tip) in enumerate(zip(self._pages.items(), tips, strict=True), 1):
            tabs[key] = Button(key.capitalize(), f"{tip} (Ctrl+{number})", name=f"marks={key}")
            shortcut(self, key.capitalize(), [f"Ctrl+{number}"], tabs[key].click)
            self._stack.addWidget(page)
            page.table.edited.connect(self._keep)
            page.table.refused.connect(self._status.setText)
            page.table.currentCellChanged.connect(self._offer_hand_in)
        self._pages["students"].table.doubleClicked.connect(lambda index: None if index.column() else self._open())
        self._tabs = Segments(tabs)
        self._tabs.chosen.connect(self._show_page)
        self._look = Button(
            "Open this hand-in",
            "See the student's scenes. The marks come back when you press Leave. (Ctrl+O)",
            self._open,
            name="open_hand_in",
        )
        shortcut(self, "Open this hand-in", ["Ctrl+O"], self._look.click)
        feedback = Button("Write feedback…", "Save a page for each student.", self._feedback, name="write_feedback")
        feedback.setEnabled(bool(grades.students))
        self._save = Button("Save the marks…", "Save a CSV file.", self._save_csv, kind="primary", name="save_marks")
        lessons = Button("Choose lessons…", "Name the lessons that were set.", self._ask_lessons, name="choose_lessons")
        title = f"{counted(len(grades.students), 'student')} marked"
        if grades.problems:
            title = f"{title}; {counted(len(grades.problems), 'problem')} with the files"
        close = Button("Close", "Close the marks. Your changes are kept.", self.reject, name="close_marks")
        self.setLayout(
            column(
                row(Label(title, "title"), STRETCH, self._tabs),
                row(lessons, (self._scope, 1)),
                (self._stack, 1),
                self._status,
                row(self._look, STRETCH, close, feedback, self._save),
                margin=12,
            )
        )
        self.resize(min(theme().scaled(1120), window.width() - 40), min(theme().scaled(640), window.height() - 40))
        self._tabs.choose("students")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:  # Esc cancels typing. One press too many must not close the marks.
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            is_typing = self._page.table.state() == self._page.table.State.EditingState
            if not is_typing and not self._writing.busy:
                self._reload()

    def _reload(self) -> None:
        """Show what other markers have saved."""
        known = self._grades.lesson_notes
        try:
            if self._grades.reload():
                self._refresh()
                news = [note for note in self._grades.lesson_notes if note not in known]
                self._status.setText(" ".join(["Another marker's changes have been added.", *news]))
        except FileProblem as problem:
            self._status.setText(f"Other markers' changes cannot be shown. {problem}")

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._may_close())

    def reject(self) -> None:
        self.close()

    def _may_close(self) -> bool:
        self._page.table.finish_editing()
        while self._writing.busy:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        try:
            self._grades.corrections.save()
        except FileProblem as problem:
            answers = {"Cancel": Role.RejectRole, "Close without saving": Role.DestructiveRole}
            heading = "Your comments and marks could not be saved."
            return ask_role(self, heading, str(problem), answers) == Role.DestructiveRole
        return True

    def _show_page(self, key: str) -> None:
        self._page.table.finish_editing()
        self._page = self._pages[key]
        self._stack.setCurrentWidget(self._page)
        self._refresh()
        self._reload()
        self._page.table.setFocus()

    def _refresh(self) -> None:
        self._page.refresh()
        for_gradebook = self._page is self._gradebook
        ready = self._gradebook.filling is not None if for_gradebook else bool(self._grades.students)
        self._scope.setText(self._grades.scope)
        self._status.setText(self._page.help if ready else "")
        self._offer_hand_in()
        self._save.set_text("Save the gradebook…" if for_gradebook else "Save the marks…")
        self._save.setEnabled(ready)

    def _offer_hand_in(self) -> None:
        self._look.setEnabled(self._page.chosen() is not None)

    def _keep(self) -> None:
        trouble = ""
        try:
            self._grades.corrections.save()
        except FileProblem as problem:
            trouble = f"Your changes are not being saved. {problem}"
        self._reload()
        self._refresh()
        if trouble:
            self._status.setText(trouble)
        if trouble and not self._warned:
            tell_problem(self, trouble)
        self._warned = bool(trouble)

    def _ask_lessons(self) -> None:
        def assign() -> None:
            self._grades.assign(dialog.ticked())
            self._keep()

        self._page.table.finish_editing()
        dialog = LessonsDialog(self, self._grades)
        dialog.accepted.connect(assign)
        dialog.open()

    def _open(self) -> None:
        self._page.table.finish_editing()
        if chosen := self._page.chosen():
            self.opened.emit(*chosen)

    def _save_csv(self) -> None:
        self._page.table.finish_editing()
        if self._page is self._gradebook and (filling := self._gradebook.filling):
            name = f"{Path(filling.book.name).stem} filled.csv"
            self._save_as("Save the gradebook", name, self._save_gradebook)
        else:
            self._save_as("Save the marks", "marks.csv", lambda path: saving.save_marks(path, self._grades))

    def _save_gradebook(self, path: Path) -> None:
        assert self._gradebook.filling
        saving.save_gradebook(path, self._gradebook.filling)

    def _save_as(self, title: str, name: str, save: Callable[[Path], None]) -> None:
        if path := ask_save(self, title, CSV_TABLES, self._folder / name):
            self._reload()
            try:
                save(path)
            except FileProblem as problem:
                tell_problem(self, problem)
            else:
                self._status.setText(f"Saved {quoted(path.name)}.")

    def _feedback(self) -> None:
        def write(folder: Path) -> str:
            saving.save_feedback(folder, self._grades)
            return f"Wrote {counted(len(self._grades.students), 'feedback page')} in {quoted(folder.name)}."

        self._page.table.finish_editing()
        dialog = QFileDialog(self, "Choose a folder for the feedback pages", str(self._folder))
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        if dialog.exec() == QDialog.DialogCode.Accepted:
            self._reload()
            self._status.setText("Writing the feedback pages…")
            self._writing.request(partial(write, Path(dialog.selectedFiles()[0])))
        dialog.deleteLater()
