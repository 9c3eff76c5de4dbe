"""What the marker decided: the lessons that count, comments and changed marks. They are kept beside the hand-ins."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, field

from guiapp.files.formats.envelope import Envelope
from guiapp.files.formats.records import decode, encode
from guiapp.files.problems import FileProblem
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.storage.disk import reading
from guiapp.lessons.work.hand_in import MOST_BYTES, Record

FILE_NAME = "marking.json"
LONGEST_COMMENT = 5000
MOST_ADJUSTMENT = 1000
_ENVELOPE = Envelope("marking file", ".json", "overfit-lab-marking", 1)

Comment = Annotated[str, Meta(max_length=LONGEST_COMMENT)]


class StepCorrection(Record, frozen=True, kw_only=True, omit_defaults=True):
    mark: Annotated[float, Meta(ge=0, le=1)] | None = None
    """None leaves the mark to the checks."""
    comment: Comment = ""
    seen: str = ""
    """A digest of the work that the marker had in front of them."""


class Correction(Record, frozen=True, kw_only=True, omit_defaults=True):
    adjustment: Annotated[float, Meta(ge=-MOST_ADJUSTMENT, le=MOST_ADJUSTMENT)] = 0.0
    """Added to the total."""
    comment: Comment = ""
    identity: Comment = ""
    """The student's id, email or name in the gradebook, where the hand-in does not settle it."""
    steps: dict[str, StepCorrection] = field(default_factory=dict)
    """By "lesson/step"."""


class _Saved(Record, frozen=True, kw_only=True):
    format: str = _ENVELOPE.format
    version: int = _ENVELOPE.version
    assigned: tuple[str, ...] = ()
    students: dict[str, Correction] = field(default_factory=dict)


class Corrections:
    """Edits count at once. `save` applies them to the file as it is then, so two markers keep each other's work."""

    def __init__(self, source: Path) -> None:
        self.path = source / FILE_NAME if source.is_dir() else source.parent / f"{source.name}.{FILE_NAME}"
        self._saved = self._load()
        self._edits: list[Callable[[_Saved], _Saved]] = []

    @property
    def assigned(self) -> tuple[str, ...]:
        return self._saved.assigned

    @property
    def students(self) -> dict[str, Correction]:
        return self._saved.students

    def of(self, student: str) -> Correction:
        return self.students.get(student, Correction())

    def assign(self, lesson_ids: Iterable[str]) -> None:
        assigned = tuple(lesson_ids)
        self._edit(lambda saved: saved.but(assigned=assigned))

    def correct(self, student: str, place: str = "", **fields: Any) -> None:
        """Set fields of the student's Correction or, with a place, of that step's."""

        def edit(saved: _Saved) -> _Saved:
            old = saved.students.get(student, Correction())
            if place:
                steps = old.steps | {place: old.steps.get(place, StepCorrection()).but(**fields)}
                new = old.but(steps={key: step for key, step in steps.items() if step.comment or step.mark is not None})
            else:
                new = old.but(**fields)
            students = saved.students | {student: new}
            return saved.but(students={key: each for key, each in students.items() if each != Correction()})

        self._edit(edit)

    def save(self) -> None:
        """After a FileProblem the edits are still held, and the next call tries them again."""
        if self._edits:
            saved = self._load()
            for edit in self._edits:
                saved = edit(saved)
            write_atomically(self.path, msgspec.json.format(encode(saved)) + b"\n")
            self._saved, self._edits = saved, []

    def _edit(self, edit: Callable[[_Saved], _Saved]) -> None:
        # A value that would not read back must never reach the file.
        self._saved = decode(encode(edit(self._saved)), _Saved, "The change")
        self._edits.append(edit)

    def _load(self) -> _Saved:
        try:
            with reading(self.path):
                return _ENVELOPE.load(self.path, _Saved, MOST_BYTES) if self.path.exists() else _Saved()
        except FileProblem as problem:
            raise FileProblem(f"{problem} It is where your comments and changed marks are kept.") from None
