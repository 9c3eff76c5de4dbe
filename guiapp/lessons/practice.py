"""Practice asks closing questions on new data, and remembers on this computer how each lesson went. It has no marks."""

import random
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from guiapp.files.formats.records import decode, encode
from guiapp.files.problems import FileProblem
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.storage.places import make_private, own_path
from guiapp.lessons.definition.lesson import Lesson

REMEMBERED = 6
"""Only this many of a lesson's latest answers count, so that a weak topic can become a strong one."""


class Topic(NamedTuple):
    """A topic is one lesson in practice. It holds whether each of the latest answers was right, oldest first."""

    answers: tuple[bool, ...] = ()

    @property
    def is_weak(self) -> bool:
        """Return whether more than a third of the latest answers were misses."""
        return 3 * self.answers.count(False) > len(self.answers)

    @property
    def chance_of_a_miss(self) -> float:
        """Return Laplace's estimate. It is a half before any answer, and never 0."""
        return (self.answers.count(False) + 1) / (len(self.answers) + 2)

    def after(self, right: bool) -> "Topic":
        return Topic((*self.answers, right)[-REMEMBERED:])


def next_lesson(lessons: Sequence[Lesson], topics: dict[str, Topic], rng: random.Random) -> Lesson:
    """Pick a lesson of the mix, in proportion to the chance that its question will be missed."""
    weights = [topics.get(lesson.id, Topic()).chance_of_a_miss for lesson in lessons]
    return rng.choices(lessons, weights)[0]


def weak_lessons(lessons: Iterable[Lesson], topics: dict[str, Topic]) -> list[Lesson]:
    """Return the lessons that are weak topics, with the weakest first."""
    weak = [lesson for lesson in lessons if topics.get(lesson.id, Topic()).is_weak]
    return sorted(weak, key=lambda lesson: -topics[lesson.id].chance_of_a_miss)


def _path() -> Path:
    return own_path("lessons") / "practice.json"


def load_topics() -> dict[str, Topic]:
    """Return the topics that have been practised on this computer, by lesson id."""
    with suppress(OSError, FileProblem):
        return decode(_path().read_bytes(), dict[str, Topic])
    return {}


def save_topics(topics: dict[str, Topic]) -> None:
    make_private(_path().parent)
    write_atomically(_path(), encode(topics))
