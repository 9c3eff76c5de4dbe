"""This module hears what the learner's controls ask for. It loads the rest when that is first needed."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from guiapp.model.core.learner import Learner
from guiapp.ui.jobs.runner import JobRunner, workers
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.learner_list import LearnerRequests

if TYPE_CHECKING:
    from guiapp.ui.features.learners.outside import OutsideLearners


class LearnerCommands(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        LearnerRequests.of(window.workspace).asked.connect(self._do)
        workers().permission_needed.connect(self._ask)
        window.menus["File"].addSeparator()
        window.command("File", "New &learner from a starter…", partial(self._on_classify, "starter"))
        window.command("File", "Open a learner &file…", partial(self._on_classify, "open"))

    @cached_property
    def outside(self) -> "OutsideLearners":
        from guiapp.ui.features.learners.outside import OutsideLearners

        return OutsideLearners(self._window)

    def _ask(self, runner: JobRunner, learner: Learner, retry: Callable[[], object]) -> None:
        if runner.workspace is self._window.workspace:
            self.outside.ask_to_run(learner, retry)

    def _on_classify(self, command: str) -> None:
        self._window.workspace.adjust("page", "classify")
        self._do(command, "classify.learner")

    def _do(self, command: str, path: str) -> None:
        self.outside.commands[command](path)
