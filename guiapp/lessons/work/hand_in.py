"""A student's work on every lesson. Their progress and their hand-in are the same kind of file."""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Self

from msgspec import Meta, Struct, field, structs

from guiapp.files.formats.envelope import Contents, Envelope
from guiapp.files.formats.records import decode, encode
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.lessons.catalogue.library import earlier_editions, shipped
from guiapp.lessons.definition.lesson import EARLIER, Id, Lesson
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.student_seeds import student_key

SUFFIX = ".handin"
FORMAT = "overfit-lab-hand-in"
VERSION = 2
MOST_BYTES = 20_000_000
LONGEST_NAME, LONGEST_ANSWER, LONGEST_WORDS = 100, 100, 5000
_ENVELOPE = Envelope("hand-in", SUFFIX, FORMAT, VERSION)

Seed = Annotated[int, Meta(ge=0, lt=2**31)]
Draw = Annotated[int, Meta(ge=0, lt=2**53)]
Count = Annotated[int, Meta(ge=0, le=10**6)]
Time = Annotated[datetime, Meta(tz=True)]


class Record(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    def but(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)


class Evidence(Record, frozen=True, kw_only=True):
    """What a step was checked on when it was solved. The texts are digests. Version 1 gives only the first three."""

    seed: Seed
    edition: str
    work: str
    streams: str = ""
    points: str = ""
    facts: dict[str, float | None] = field(default_factory=dict)


class Attempt(Record, frozen=True, kw_only=True):
    """A right answer to a closing question. Its evidence has the seed."""

    draw: Draw
    changes: dict[str, Any]
    answer: Annotated[str, Meta(max_length=LONGEST_ANSWER)]
    evidence: Evidence

    @property
    def work(self) -> "StepWork":
        return StepWork(draw=self.draw, changes=self.changes, answer=self.answer, evidence=self.evidence, passed=True)


class StepWork(Record, frozen=True, kw_only=True):
    changes: dict[str, Any] = field(default_factory=dict)
    """To the step's scene, which follows from the lesson and the seed."""
    prediction: Annotated[int, Meta(ge=0, le=6)] = 0
    """The number of the choice from 1, or 0."""
    answer: Annotated[str, Meta(max_length=LONGEST_ANSWER)] = ""
    words: Annotated[str, Meta(max_length=LONGEST_WORDS)] = ""
    added: Annotated[str, Meta(max_length=LONGEST_WORDS)] = ""
    """What the student wrote after reading our explanation."""
    kept: Time | None = None
    """When our explanation was shown, after which `words` never change."""
    wrong_tries: Count = 0
    draw: Draw = 0
    """Which of the student's data the step is on. A closing question has 0 between two tries."""
    streak: Annotated[tuple[Attempt, ...], Meta(max_length=20)] = ()
    tries: Count = 0
    misses: Count = 0
    """These three are a closing question's: the right answers since the last miss, all its tries, and the misses."""
    passed: bool = False
    explained: bool = False
    """These two only say where to carry on. They give no mark."""
    evidence: Evidence | None = None
    changed: Time | None = None
    written: Time | None = None
    """When `words` or `added` last changed. `changed` is for all the rest."""

    def edited(self, **fields: Any) -> Self:
        """Dated after the work that it was made from, even if this computer's clock is behind."""
        name, now = "written" if fields.keys() & {"words", "added"} else "changed", datetime.now(UTC)
        with suppress(OverflowError):
            now = max(now, (getattr(self, name) or now) + timedelta(microseconds=1))
        return self.but(**fields, **{name: now})

    def digest(self, seed: int) -> str:
        return digest([seed, self.changes, self.answer, *[self.draw] * bool(self.draw)])

    @property
    def valid_evidence(self) -> Evidence | None:
        """None if the step has been edited or reopened since."""
        evidence = self.evidence
        return evidence if self.passed and evidence and evidence.work == self.digest(evidence.seed) else None


class LessonWork(Record, frozen=True, kw_only=True):
    seed: Seed
    edition: str = ""
    """A digest of the lesson as the student had it."""
    steps: dict[Id, StepWork] = field(default_factory=dict)

    def step(self, step_id: str) -> StepWork:
        return self.steps.get(step_id, StepWork())

    def seed_of(self, step_id: str) -> int:
        """A solved step stays with the data that it was solved on."""
        step = self.step(step_id)
        return step.evidence.seed if step.passed and step.evidence else self.seed

    def exercises(self, lesson: Lesson) -> list[Exercise]:
        return [Exercise(lesson, step, self.seed_of(step.id), self.step(step.id).draw) for step in lesson.steps]

    def done(self, lesson: Lesson) -> int:
        return sum(self.step(step.id).passed for step in lesson.steps)


class HandIn(Record, frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    student: Annotated[str, Meta(max_length=LONGEST_NAME)]
    saved: Time = field(default_factory=lambda: datetime.now(UTC))
    lessons: dict[Id, LessonWork] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not student_key(self.student):
            raise ValueError("it names no student")

    @property
    def explanations(self) -> dict[str, str]:
        """The student's words by their place, which is "lesson/step"."""
        return {f"{key}/{name}": step.words for key, work in self.lessons.items() for name, step in work.steps.items()}


def digest(value: object) -> str:
    return hashlib.sha256(encode(value)).hexdigest()[:12]


def edition(lesson: Lesson) -> str:
    """Changes with the scenes and the checks, but not with the wording."""
    parts: list[object] = [lesson.scene, lesson.vary]
    for step in lesson.steps:
        goals, question = [goal.need for goal in step.task.goals] if step.task else [], step.question
        asked = question and (question.answer, question.within, [choice.right for choice in question.choices])
        parts.append((step.id, step.scene, step.vary, step.what_if, step.free, goals, asked))
        accepted = [choice.accept for choice in question.choices if choice.accept] if question else []
        if any(newer := (step.numbers, step.cases, step.closing, step.in_a_row, accepted)):
            parts.append(newer)  # only then, so that older lessons keep their editions
        if step.code:
            parts.append((step.code.starter, step.code.function))
    return digest(parts)


def is_hand_in(path: Path | Contents) -> bool:
    return _ENVELOPE.matches(path)


def load_hand_in(path: Path | Contents) -> HandIn:
    hand_in = _ENVELOPE.load(path, HandIn, MOST_BYTES)
    if hand_in.version == 1:
        lessons = {key: _from_version_1(work, hand_in.saved) for key, work in hand_in.lessons.items()}
        hand_in = hand_in.but(version=VERSION, lessons=lessons)
    return hand_in.but(lessons={_id_of_edition(key, work): work for key, work in hand_in.lessons.items()})


def _id_of_edition(key: str, work: LessonWork) -> str:
    """Work on a lesson of 1.0.2 that has been rewritten stays with the lesson as it was."""
    if key in shipped() and work.edition != edition(shipped()[key]):
        earlier = earlier_editions().get(key + EARLIER)
        if earlier and work.edition == edition(earlier):
            return earlier.id
    return key


def _from_version_1(work: LessonWork, saved: datetime) -> LessonWork:
    steps = {}
    for key, step in work.steps.items():
        evidence = Evidence(seed=work.seed, edition=work.edition, work=step.digest(work.seed)) if step.passed else None
        steps[key] = step.but(evidence=evidence, changed=saved, written=saved if step.words else None)
    return work.but(steps=steps)


def save_hand_in(path: Path, hand_in: HandIn) -> None:
    data = encode(hand_in.but(saved=datetime.now(UTC))) + b"\n"
    # A file that would not open must never replace one that does.
    if len(data) > MOST_BYTES:
        raise FileProblem(f"{quoted(path.name)} cannot be saved: it would be over {MOST_BYTES // 1_000_000} MB.")
    decode(data, HandIn, "The work")
    write_atomically(path, data)
