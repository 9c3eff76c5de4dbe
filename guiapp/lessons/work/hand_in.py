"""A hand-in holds a student's work on every lesson. Their progress is the same kind of file."""

import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, field

from guiapp.files.formats.envelope import Contents, Envelope
from guiapp.files.formats.records import decode, encode
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.lessons.definition.lesson import Id, Lesson
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.student_seeds import student_key
from guiapp.lessons.work.conversion import converted
from guiapp.lessons.work.outlines import Outline, Record, StepOutline, digest, solution_digest

SUFFIX = ".handin"
FORMAT = "overfit-lab-hand-in"
VERSION = 3
MOST_BYTES = 20_000_000
LONGEST_NAME, LONGEST_ANSWER, LONGEST_WORDS = 100, 100, 5000
NEVER = datetime.min.replace(tzinfo=UTC)
TYPED_FIELDS = {"words": "explanation", "added": "note", "code": "code"}
"""These fields of a step hold the student's own text. Each has the name that the student knows it by."""
_ENVELOPE = Envelope("hand-in", SUFFIX, FORMAT, VERSION)

Seed = Annotated[int, Meta(ge=0, lt=2**31)]
Draw = Annotated[int, Meta(ge=0, lt=2**53)]
Count = Annotated[int, Meta(ge=0, le=10**6)]
Time = Annotated[datetime, Meta(tz=True)]


class Evidence(Record, frozen=True, kw_only=True):
    """This is what a step was checked on when it was solved. The texts are digests, and empty if not recorded."""

    seed: Seed
    edition: str
    work: str
    streams: str = ""
    points: str = ""
    facts: dict[str, float | None] = field(default_factory=dict)


class Attempt(Record, frozen=True, kw_only=True):
    """An attempt is a right answer to a closing question. Its evidence has the seed."""

    draw: Draw
    changes: dict[str, Any]
    answer: Annotated[str, Meta(max_length=LONGEST_ANSWER)]
    evidence: Evidence

    @property
    def work(self) -> "StepWork":
        return StepWork(draw=self.draw, changes=self.changes, answer=self.answer, evidence=self.evidence, passed=True)


class Stamp(Record, frozen=True, kw_only=True):
    """A stamp says who typed a text and when. A typist is one opening of a lesson in one window."""

    typist: str
    time: Time
    seen: dict[str, Time]
    """This version vector holds the time of each typist's last text that this copy has met."""

    def has_seen(self, other: "Stamp") -> bool:
        return other.typist in self.seen and self.seen[other.typist] >= other.time

    def joined(self, other: "Stamp") -> "Stamp":
        """Return this stamp, having seen all that the other has seen."""
        later = {typist: time for typist, time in other.seen.items() if time >= self.seen.get(typist, NEVER)}
        return self.but(seen=self.seen | later)


class ReplacedText(Record, frozen=True, kw_only=True):
    """This text gave way to one from another window or computer. It is kept, and shown to the student."""

    field: Annotated[str, Meta(pattern=rf"\A({'|'.join(TYPED_FIELDS)})\Z")]
    text: str
    typist: str
    time: Time


def new_typist() -> str:
    return secrets.token_hex(4)


def _now_but_after(earlier: datetime | None) -> datetime:
    """Return the time, or just after the earlier one if this computer's clock is behind it."""
    now = datetime.now(UTC)
    with suppress(OverflowError):
        return max(now, (earlier or NEVER) + timedelta(microseconds=1))
    return now


class StepWork(Record, frozen=True, kw_only=True):
    changes: dict[str, Any] = field(default_factory=dict)
    """These are set after the step's scene, which follows from the lesson and the seed."""
    prediction: Annotated[int, Meta(ge=0, le=6)] = 0
    """This is the number of the choice from 1, or 0 before it is made."""
    answer: Annotated[str, Meta(max_length=LONGEST_ANSWER)] = ""
    words: Annotated[str, Meta(max_length=LONGEST_WORDS)] = ""
    added: Annotated[str, Meta(max_length=LONGEST_WORDS)] = ""
    """The student wrote this after reading our explanation."""
    code: str | None = None
    """This is the editor's text, once the student has typed in it. The code that passed is among the changes."""
    stamps: dict[str, Stamp] = field(default_factory=dict)
    replaced: tuple[ReplacedText, ...] = ()
    kept: Time | None = None
    """Our explanation was shown at this time, after which `words` never change."""
    wrong_tries: Count = 0
    draw: Draw = 0
    """This says which of the student's data the step is on. A closing question has 0 between two tries."""
    streak: Annotated[tuple[Attempt, ...], Meta(max_length=20)] = ()
    """These are a closing question's right answers that still count."""
    run_length: Count = 0
    """A closing question was solved by this many right answers. A later rule may ask for more."""
    tries: Count = 0
    misses: Count = 0
    passed: bool = False
    explained: bool = False
    """This and `passed` say where to carry on. Alone, they give no mark."""
    evidence: Evidence | None = None
    changed: Time | None = None
    written: Time | None = None
    """The student last typed text at this time. `changed` is for all the rest."""

    def edited(self, **fields: Any) -> Self:
        """Return the work with these fields changed, dated after the work that it was made from."""
        return self.but(**fields, changed=_now_but_after(self.changed))

    def typed(self, field: str, text: str, typist: str) -> Self:
        """Return the work with new text in one of the `TYPED_FIELDS`."""
        time = _now_but_after(self.written)
        stamp = Stamp(typist=typist, time=time, seen=self.stamp(field).seen | {typist: time})
        return self.but(**{field: text}, written=time, stamps=self.stamps | {field: stamp})

    def text(self, field: str) -> str | None:
        """Return the text in one of the `TYPED_FIELDS`."""
        return {"words": self.words, "added": self.added, "code": self.code}[field]

    def stamp(self, field: str) -> Stamp:
        """Return the stamp of a text. One that was saved with no stamp counts as its own typist."""
        if field in self.stamps:
            return self.stamps[field]
        typist = digest(self.text(field))
        time = (self.changed if field == "code" else self.written) or NEVER
        return Stamp(typist=typist, time=time, seen={typist: time})

    def digest(self, seed: int) -> str:
        return solution_digest(seed, self.changes, self.answer, self.draw)

    @property
    def valid_evidence(self) -> Evidence | None:
        """Return the evidence, unless the step has been edited or reopened since."""
        evidence = self.evidence
        return evidence if self.passed and evidence and evidence.work == self.digest(evidence.seed) else None


class LessonWork(Record, frozen=True, kw_only=True):
    seed: Seed
    edition: str = ""
    """This is a digest of the lesson as the student last had it."""
    steps: dict[Id, StepWork] = field(default_factory=dict)
    outlines: dict[str, Outline] = field(default_factory=dict)
    """Each edition that the student has worked on has its outline here."""

    def step(self, step_id: str) -> StepWork:
        return self.steps.get(step_id, StepWork())

    def seed_of(self, step_id: str) -> int:
        """Return a step's seed. A solved step stays with the data that it was solved on."""
        step = self.step(step_id)
        return step.evidence.seed if step.passed and step.evidence else self.seed

    def asked(self, step_id: str) -> StepOutline | None:
        """Return what a step asked when it was solved or, if it is not solved, when it was last open."""
        evidence = self.step(step_id).valid_evidence
        editions = [evidence.edition] if evidence else [self.edition, *self.outlines]
        return next((step for key in editions for step in self.outlines.get(key, ()) if step.id == step_id), None)

    def exercises(self, lesson: Lesson) -> list[Exercise]:
        return [Exercise(lesson, step, self.seed_of(step.id), self.step(step.id).draw) for step in lesson.steps]

    def done(self, lesson: Lesson) -> int:
        """Return how many of the lesson's present steps are saved as solved."""
        return sum(self.step(step.id).passed for step in lesson.steps)


class HandIn(Record, frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    student: Annotated[str, Meta(max_length=LONGEST_NAME)]
    saved: Time = field(default_factory=lambda: datetime.now(UTC))
    lessons: dict[Id, LessonWork] = field(default_factory=dict)
    course: dict[Id, Annotated[int, Meta(ge=1, le=50)]] = field(default_factory=dict)
    """This holds the number of steps of each lesson that was shipped when the student last worked."""

    def __post_init__(self) -> None:
        if not student_key(self.student):
            raise ValueError("it names no student")


def is_hand_in(path: Path | Contents) -> bool:
    return _ENVELOPE.matches(path)


def load_hand_in(path: Path | Contents) -> HandIn:
    hand_in = _ENVELOPE.load(path, HandIn, MOST_BYTES)
    if hand_in.version == VERSION:
        return hand_in
    saved = converted(msgspec.to_builtins(hand_in)) | {"version": VERSION}
    return decode(encode(saved), HandIn, quoted(path.name))


def save_hand_in(path: Path, hand_in: HandIn) -> None:
    data = encode(hand_in.but(saved=datetime.now(UTC))) + b"\n"
    # A file that would not open must never replace one that does.
    if len(data) > MOST_BYTES:
        raise FileProblem(f"{quoted(path.name)} cannot be saved: it would be over {MOST_BYTES // 1_000_000} MB.")
    decode(data, HandIn, "The work")
    write_atomically(path, data)
