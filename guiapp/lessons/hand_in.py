"""A student's work on every lesson. Their progress and their hand-in are the same kind of file."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Self

from msgspec import Meta, Struct, field, structs

from guiapp.files.atomic import write_atomically
from guiapp.files.envelope import Envelope
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.records import decode, encode
from guiapp.lessons.dealing import student_key
from guiapp.lessons.lesson import Id, Lesson

SUFFIX = ".handin"
FORMAT = "overfit-lab-hand-in"
VERSION = 1
MOST_BYTES = 20_000_000
LONGEST_NAME, LONGEST_ANSWER, LONGEST_WORDS = 100, 100, 5000
_ENVELOPE = Envelope("hand-in", SUFFIX, FORMAT, VERSION)


class Record(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    def but(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)


class StepWork(Record, frozen=True, kw_only=True):
    changes: dict[str, Any] = field(default_factory=dict)
    """To the step's scene, which follows from the lesson and the seed."""
    prediction: Annotated[int, Meta(ge=0, le=6)] = 0
    """The number of the choice from 1, or 0."""
    answer: Annotated[str, Meta(max_length=LONGEST_ANSWER)] = ""
    words: Annotated[str, Meta(max_length=LONGEST_WORDS)] = ""
    wrong_tries: Annotated[int, Meta(ge=0, le=10**6)] = 0
    passed: bool = False
    explained: bool = False
    """These two only say where to carry on. Grading ignores them."""


class LessonWork(Record, frozen=True, kw_only=True):
    seed: Annotated[int, Meta(ge=0, lt=2**31)]
    edition: str = ""
    """A digest of the lesson as the student had it."""
    steps: dict[Id, StepWork] = field(default_factory=dict)

    def done(self, lesson: Lesson) -> int:
        return sum(self.steps[step.id].passed for step in lesson.steps if step.id in self.steps)


class HandIn(Record, frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    student: Annotated[str, Meta(max_length=LONGEST_NAME)]
    saved: Annotated[datetime, Meta(tz=True)] = field(default_factory=lambda: datetime.now(UTC))
    lessons: dict[Id, LessonWork] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not student_key(self.student):
            raise ValueError("it names no student")

    def merged(self, other: "HandIn") -> Self:
        """With whatever the other has that this lacks. A step that is passed in either stays passed."""
        lessons = dict(self.lessons)
        for key, theirs in other.lessons.items():
            ours = lessons.setdefault(key, theirs)
            if (ours.seed, ours.edition) == (theirs.seed, theirs.edition):
                steps = theirs.steps | ours.steps
                ahead = {name: work for name, work in theirs.steps.items() if _stage(work) > _stage(steps[name])}
                lessons[key] = ours.but(steps=steps | ahead)
        return self.but(lessons=lessons)


def _stage(work: StepWork) -> tuple[bool, bool, bool]:
    return work.passed, work.explained, work.prediction > 0


def edition(lesson: Lesson) -> str:
    """Changes with the scenes and the checks, but not with the wording."""
    parts: list[object] = [lesson.scene, lesson.vary]
    for step in lesson.steps:
        goals, question = [goal.need for goal in step.task.goals] if step.task else [], step.question
        asked = question and (question.answer, question.within, [choice.right for choice in question.choices])
        parts.append((step.id, step.scene, step.vary, step.what_if, step.free, goals, asked))
    return hashlib.sha256(encode(parts)).hexdigest()[:12]


def is_hand_in(path: Path) -> bool:
    return _ENVELOPE.matches(path)


def load_hand_in(path: Path) -> HandIn:
    return _ENVELOPE.load(path, HandIn, MOST_BYTES)


def save_hand_in(path: Path, hand_in: HandIn) -> None:
    data = encode(hand_in.but(saved=datetime.now(UTC))) + b"\n"
    # A file that would not open must never replace one that does.
    if len(data) > MOST_BYTES:
        raise FileProblem(f"{quoted(path.name)} cannot be saved: it would be over {MOST_BYTES // 1_000_000} MB.")
    decode(data, HandIn, "The work")
    write_atomically(path, data)
