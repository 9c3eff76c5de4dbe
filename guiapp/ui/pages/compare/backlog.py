"""Slow answers for the panels are worked out one after another."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.model.core.learner import CannotFit
from guiapp.model.progress import part
from guiapp.ui.jobs.runner import JobRunner

REST = 150
"""A drag must pause this many milliseconds before slow work starts."""

REFUSED = object()
"""This stands in place of an answer that the learner would not work out."""

Arguments = tuple[Hashable, ...]


def _answers(function: Callable[..., Any], questions: Sequence[Arguments]) -> Iterator[tuple[Arguments, Any]]:
    for index, question in enumerate(questions):
        try:
            with part(index, len(questions)):
                answer = function(*question)
        except CannotFit:  # the other panels still get their answers
            answer = REFUSED
        yield question, answer


class Backlog(QObject):
    """It holds `function(*arguments)` only for the arguments that are wanted now, so no answer is stale."""

    answered = Signal()

    def __init__(self, parent: QObject, function: Callable[..., Any], doing: str) -> None:
        super().__init__(parent)
        self.known: dict[Arguments, Any] = {}
        self._function = function
        self._wanted: Sequence[Arguments] = ()
        self._missing: Sequence[Arguments] = ()
        self._runner = JobRunner(self, self._receive, background=True, doing=doing)
        self._timer = QTimer(self, singleShot=True, interval=REST)
        self._timer.timeout.connect(self._start)

    def want(self, questions: Sequence[Arguments], dragging: bool = False) -> None:
        if questions != self._wanted:
            self._wanted = questions
            self.known = {question: self.known[question] for question in questions if question in self.known}
            self._missing = [question for question in dict.fromkeys(questions) if question not in self.known]
            self._runner.forget()
        if dragging:
            self._timer.start()
        else:
            self._start()

    def answer(self, *arguments: Hashable) -> Any:
        """Return the answer, or None if it was refused or is not ready."""
        return None if self.refused(*arguments) else self.known.get(arguments)

    def refused(self, *arguments: Hashable) -> bool:
        return self.known.get(arguments) is REFUSED

    def _start(self) -> None:
        self._timer.stop()
        if any(question not in self.known for question in self._missing):
            self._runner.request(_answers, self._function, self._missing)

    def _receive(self, result: tuple[Arguments, Any]) -> None:
        question, answer = result
        self.known[question] = answer
        self.answered.emit()
