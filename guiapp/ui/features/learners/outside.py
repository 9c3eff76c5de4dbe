"""These commands pick outside learners, open their files for editing, and ask before saved code runs."""

from collections.abc import Callable
from functools import partial
from itertools import chain, count
from pathlib import Path

from PySide6.QtCore import QObject

from guiapp.files.importing.learner_files import picked_learner
from guiapp.files.problems import FileProblem
from guiapp.files.storage.atomic import write_atomically
from guiapp.lessons.lesson_run import starter_for_student
from guiapp.lessons.work.progress import last_student, load_progress
from guiapp.model.core.learner import Learner
from guiapp.model.outside.learner_file import allow
from guiapp.model.outside.starters import starter_of, starter_source
from guiapp.session.learners import learners_in
from guiapp.ui.features.learners import editor
from guiapp.ui.features.learners.dialogs import ClassifierDialog, PermissionDialog, StarterDialog
from guiapp.ui.features.learners.watching import LearnerFileWatcher
from guiapp.ui.features.lessons.classroom import known_lessons
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.dialogs import ask_open, ask_save, tell_problem
from guiapp.ui.widgets.learner_list import choose_learner

_PYTHON = {"Python file": [".py"]}


def _starter_text(name: str) -> str:
    """Return a starter's text. It gives away nothing of a coding lesson that the last student has begun."""
    if student := last_student():
        return starter_for_student(name, known_lessons().values(), load_progress(student)[0])
    return starter_source(name)


class OutsideLearners(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self._watcher = LearnerFileWatcher(window)
        self.commands: dict[str, Callable[[str], object]] = {
            "sklearn": lambda path: ClassifierDialog(window, partial(choose_learner, self._workspace, path)).open(),
            "starter": self._show_starters,
            "open": self._open,
            "edit": self._edit,
            "review": lambda path: self.ask_to_run(self._workspace.get(path)),
        }
        """Each command takes the path of a learner in the document."""

    def _show_starters(self, path: str) -> None:
        first = starter_of(self._workspace.get(path).key()) or "tree"
        StarterDialog(self._window, first, _starter_text, partial(self._copy_starter, path)).open()

    def _copy_starter(self, path: str, name: str) -> None:
        self._write_and_edit(path, f"my_{name}", _starter_text(name))

    def _write_and_edit(self, path: str, stem: str, source: str) -> None:
        folder = Path(self._window.property("folder") or Path.cwd())
        names = chain([f"{stem}.py"], (f"{stem}_{number}.py" for number in count(2)))
        unused = next(name for name in names if not (folder / name).exists())
        if not (file := ask_save(self._window, "Save your learner", _PYTHON, unused)):
            return
        try:
            write_atomically(file, source.encode())
        except FileProblem as problem:
            tell_problem(self._window, problem)
            return
        if self.use_file(path, file):
            self._open_editor(file)

    def _open_editor(self, file: Path) -> None:
        if editor.open_in_editor(file):
            self._workspace.said.emit(f"Edit {file}. Each time you save it, the plane refits.")
        else:
            tell_problem(self._window, f"Open {file} in any editor. Each time you save it, the plane refits.")

    def _open(self, path: str) -> None:
        if file := ask_open(self._window, "Open a learner file", _PYTHON):
            self.use_file(path, file)

    def use_file(self, path: str, file: Path) -> bool:
        """Run a file as the learner at a path, now and whenever it is saved. Return whether it could be read."""
        try:
            learner = picked_learner(file, self._workspace.get(path), *learners_in(self._workspace.document).values())
        except FileProblem as problem:
            tell_problem(self._window, problem)
            return False
        self._watcher.watch(file, path, learner.code or "")
        self._workspace.set(path, learner, "Learner")
        self._refit()
        return True

    def _edit(self, path: str) -> None:
        learner = self._workspace.get(path)
        file = self._watcher.file_of(path, learner)
        if file and file.exists():
            self._open_editor(file)
        else:
            self._write_and_edit(path, learner.key().removesuffix(".py"), learner.code)

    def ask_to_run(self, learner: Learner, then: Callable[[], object] = lambda: None) -> None:
        source = learner.code or ""

        def run() -> None:
            allow(source)
            self._refit()
            then()

        PermissionDialog(self._window, learner.title, source, run).open()

    def _refit(self) -> None:
        """Have the pages ask for their results again, since a permission is no part of the document."""
        for page in self._window.pages.values():
            for runner in page.findChildren(JobRunner):
                if runner.resumable:
                    runner.forget()
        self._workspace.changed.emit(self._workspace.document)
