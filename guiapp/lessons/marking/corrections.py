"""This holds one marker's changes to a marking file that other markers may be changing too.

An edit counts at once, and is applied again to the file as it is when it is saved. Two comments that were typed at the
same time are joined. Any other value that comes from another window is kept as Replaced when it is changed.
"""

import secrets
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from guiapp.files.formats.records import decode, encode
from guiapp.lessons.marking.download import Download
from guiapp.lessons.marking.marking_file import (
    LONGEST_COMMENT,
    Correction,
    Marking,
    ReplacedValue,
    StepCorrection,
    load_marking,
    locked,
    save_marking,
)

_SHOWN_FIELDS = ("assigned", "replaced_lessons", "students")


class _Change(NamedTuple):
    student: str
    place: str
    name: Any
    shown: Any
    """The marker saw this value while typing the new one."""
    typed: Any


class Corrections:
    def __init__(self, download: Download, path: Path | None) -> None:
        """With no path, a file is begun at the first save."""
        self._download, self._path = download, path
        self._earlier_files = download.marking_files()
        self._marking = load_marking(path) if path else Marking()
        self._edits: list[Callable[[Marking], Marking]] = []
        self._writer = secrets.token_hex(4)

    @property
    def path(self) -> Path:
        return self._path or self._download.free_path()

    @property
    def assigned(self) -> tuple[str, ...]:
        return self._marking.assigned

    @property
    def replaced_lessons(self) -> tuple[tuple[str, ...], ...]:
        return self._marking.replaced_lessons

    @property
    def students(self) -> dict[str, Correction]:
        return self._marking.students

    def of(self, student: str) -> Correction:
        return self.students.get(student, Correction())

    def assign(self, lesson_ids: Iterable[str]) -> None:
        self._edit(partial(_with_lessons, tuple(lesson_ids), self._writer))

    def correct(self, student: str, place: str = "", seen: str = "", **fields: Any) -> None:
        """Set fields of the student's Correction or, with a place, of that step's."""
        for name, typed in fields.items():
            shown = getattr(_part(self.of(student), place), name)
            self._edit(partial(_changed, _Change(student, place, name, shown, typed), seen, self._writer))

    def rename(self, old: str, new: str) -> None:
        """Move a correction to another key, unless that has its own."""

        def edit(marking: Marking) -> Marking:
            if new in marking.students:
                return marking
            return marking.but(students={new if key == old else key: each for key, each in marking.students.items()})

        self._edit(edit)

    def remember_hand_ins(self) -> None:
        """Make the next save tie the file to these hand-ins, even if nothing else has changed."""
        self._edit(self._with_hand_ins)

    def reload(self) -> bool:
        """Take in what other markers have saved, and tell whether there was anything."""
        if self._path is None:
            self._path = self._begun_by_another()
        marking = load_marking(self._path) if self._path else Marking()
        for edit in self._edits:
            marking = edit(marking)
        before, self._marking = self._marking, marking
        return any(getattr(before, name) != getattr(marking, name) for name in _SHOWN_FIELDS)

    def save(self) -> None:
        """Write the edits into the file. After a FileProblem they are still held, and the next call tries again."""
        if not self._edits:
            return
        with locked(self.path.parent):
            self.reload()
            path = self.path
            save_marking(path, self._with_hand_ins(self._marking))
        self._path, self._edits = path, []

    def _begun_by_another(self) -> Path | None:
        download = self._download
        begun = download.markings([path for path in download.marking_files() if path not in self._earlier_files])
        return next((path for path, marking in begun.items() if download.surely_owns(path, marking)), None)

    def _with_hand_ins(self, marking: Marking) -> Marking:
        hand_ins = dict(self._download.hand_ins)
        return marking if hand_ins in marking.downloads else marking.but(downloads=(*marking.downloads, hand_ins))

    def _edit(self, edit: Callable[[Marking], Marking]) -> None:
        # A value that would not read back must never reach the file.
        self._marking = decode(encode(edit(self._marking)), Marking, "The change")
        self._edits.append(edit)


def _with_lessons(assigned: tuple[str, ...], writer: str, marking: Marking) -> Marking:
    """Choose the lessons, and keep as replaced any other list that came from another window."""
    replaced = marking.replaced_lessons
    if marking.assigned and marking.assigned_by != writer:
        if set(marking.assigned) == set(assigned):
            writer = ""  # A list that two windows share belongs to neither.
        else:
            replaced = tuple(dict.fromkeys([*replaced, marking.assigned]))
    return marking.but(assigned=assigned, assigned_by=writer, replaced_lessons=replaced)


def _part(correction: Correction, place: str) -> Correction | StepCorrection:
    return correction.steps.get(place, StepCorrection()) if place else correction


def _joined(theirs: str, ours: str) -> str:
    """Return two comments as one, or ours alone if there is no room for both."""
    if ours in theirs:
        return theirs
    both = f"{theirs} / {ours}"
    return ours if theirs in ours or len(both) > LONGEST_COMMENT else both


def _changed(change: _Change, seen: str, writer: str, marking: Marking) -> Marking:
    """Apply a change to the marking, which may by now hold another value than the one that the marker saw."""
    student, place, name, shown, typed = change
    correction = marking.students.get(student, Correction())
    old, empty = getattr(_part(correction, place), name), getattr(_part(Correction(), place), name)
    new = _joined(old, typed) if name == "comment" and old != shown else typed

    key = f"{place} {name}".strip()
    writers, replaced = dict(correction.writers), correction.replaced
    is_anothers = old != empty and writers.pop(key, "") != writer
    survives = old in new if name == "comment" else old == new
    if is_anothers and not survives:
        replaced = tuple(dict.fromkeys([*replaced, ReplacedValue(place=place, name=name, value=old)]))
    if new != empty and not (is_anothers and survives):  # A value that two windows share belongs to neither.
        writers[key] = writer

    correction = correction.but(writers=writers, replaced=replaced)
    if place:
        steps = correction.steps | {place: correction.steps.get(place, StepCorrection()).but(seen=seen, **{name: new})}
        correction = correction.but(
            steps={at: step for at, step in steps.items() if step.comment or step.mark is not None}
        )
    else:
        correction = correction.but(**{name: new})
    students = marking.students | {student: correction}
    return marking.but(students={who: each for who, each in students.items() if each != Correction()})
