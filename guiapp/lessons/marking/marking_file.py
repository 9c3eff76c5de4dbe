"""A marking file keeps the markers' decisions for one assignment: its lessons, their comments and their marks."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, field

from guiapp.files.formats.envelope import Envelope
from guiapp.files.formats.records import encode
from guiapp.files.problems import FileProblem, cause_of, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.storage.disk import reading
from guiapp.lessons.work.conversion import converted_place
from guiapp.lessons.work.hand_in import MOST_BYTES
from guiapp.lessons.work.outlines import Record

FILE_NAME = "marking.json"
LONGEST_COMMENT = 5000
MOST_ADJUSTMENT = 1000
_ENVELOPE = Envelope("marking file", ".json", "overfit-lab-marking", 2)
_LOCK_SECONDS = 3

Comment = Annotated[str, Meta(max_length=LONGEST_COMMENT)]
FieldName = Literal["mark", "comment", "adjustment", "identity"]


class StepCorrection(Record, frozen=True, kw_only=True, omit_defaults=True):
    mark: Annotated[float, Meta(ge=0, le=1)] | None = None
    """None leaves the mark to the checks."""
    comment: Comment = ""
    seen: str = ""
    """This is a digest of the work that the marker had in front of them."""


class ReplacedValue(Record, frozen=True, kw_only=True):
    """This value was typed in one window, and then changed in another."""

    place: str
    name: FieldName
    value: str | float


class Correction(Record, frozen=True, kw_only=True, omit_defaults=True):
    adjustment: Annotated[float, Meta(ge=-MOST_ADJUSTMENT, le=MOST_ADJUSTMENT)] = 0.0
    """It is added to the total."""
    comment: Comment = ""
    identity: Comment = ""
    """It names the student in the gradebook by id, email or name. Semicolons part the members of a group."""
    steps: dict[str, StepCorrection] = field(default_factory=dict)
    """The key is the step's place, which is "lesson/step"."""
    replaced: tuple[ReplacedValue, ...] = ()
    writers: dict[str, str] = field(default_factory=dict)
    """For each value, this is a random name for the window in which it was typed."""


class Marking(Record, frozen=True, kw_only=True):
    format: str = _ENVELOPE.format
    version: int = _ENVELOPE.version
    assigned: tuple[str, ...] = ()
    assigned_by: str = ""
    """This is a random name for the window in which the lessons were chosen."""
    replaced_lessons: tuple[tuple[str, ...], ...] = ()
    """Each of these lists was chosen in one window, and then changed in another."""
    students: dict[str, Correction] = field(default_factory=dict)
    downloads: tuple[dict[str, str], ...] = ()
    """Each download that was marked has a digest of each student's files. These identify the assignment."""


def load_marking(path: Path) -> Marking:
    """Read a marking file. One that does not exist is empty."""
    try:
        with reading(path):
            if not path.exists():
                return Marking()
            return _converted(_ENVELOPE.load(path, Marking, MOST_BYTES))
    except FileProblem as problem:
        raise FileProblem(f"{problem} It is where your comments and changed marks are kept.") from None


def _converted(marking: Marking) -> Marking:
    if marking.version == _ENVELOPE.version:
        return marking
    students = {
        key: correction.but(steps={converted_place(place): step for place, step in correction.steps.items()})
        for key, correction in marking.students.items()
    }
    return marking.but(version=_ENVELOPE.version, students=students)


def save_marking(path: Path, marking: Marking) -> None:
    write_atomically(path, msgspec.json.format(encode(marking)) + b"\n")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other markers from saving in this folder, so that none writes between our reading and our writing."""
    lock, deadline = folder / f".{FILE_NAME}.lock", time.monotonic() + _LOCK_SECONDS
    try:
        while True:
            try:
                lock.touch(exist_ok=False)
                break
            except FileExistsError:
                time.sleep(0.02)
            if time.monotonic() > deadline:  # No save takes this long, so a crash left the lock behind.
                lock.unlink(missing_ok=True)
                deadline = time.monotonic() + _LOCK_SECONDS
    except OSError as error:
        raise FileProblem(f"Nothing can be saved in {quoted(folder.resolve().name)}: {cause_of(error)}.") from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock.unlink()
