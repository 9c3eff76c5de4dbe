"""This module reads one file at a time off the interface thread."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from guiapp.files.problems import quoted
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.dialogs import tell_problem

Result = TypeVar("Result")


class Reader(JobRunner):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, lambda follow_up: follow_up(), failed=self._tell, doing="Reading")
        self._window, self._name = window, ""
        self.stopped.connect(lambda: window.workspace.said.emit("Opening was cancelled."))

    def read(self, job: Callable[[], Result], then: Callable[[Result], object], name: str) -> None:
        """Start a read in place of any earlier one. If the job fails, the user is told and `then` is not called."""
        self.forget()
        self._name = name
        self.request(lambda: partial(then, job()))

    def _tell(self, problem: BaseException) -> None:
        name = quoted(self._name)
        tell_problem(self._window, problem, "" if name in str(problem) else f"{name} cannot be opened.")
