"""Finds the marking file that belongs to a download of hand-ins.

A name proves nothing: Canvas calls every download submissions.zip, and a browser renames the second copy. So a marking
file remembers the hand-ins that it was made for. Where those do not settle it, the marker is asked.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from guiapp.files.problems import FileProblem, Unclear, quoted
from guiapp.files.storage.disk import need_file, reading
from guiapp.lessons.marking.marking_file import FILE_NAME, Marking, load_marking

NEW = "new"
"""The marker gives this answer, in place of a marking file, for another assignment."""


class WhichMarking(Unclear):
    """Earlier marking may or may not belong to these hand-ins."""

    def __init__(self, source: Path, markings: Mapping[Path, Marking]) -> None:
        name = quoted(source.resolve().name)
        super().__init__(f"Is {name} an assignment that you have already begun to mark?", topic="marking")
        self.source, self.markings = source, markings


def describe_marking(marking: Marking) -> str:
    lessons = ", ".join(marking.assigned) or "none named"
    return f"Lessons: {lessons}. Students with your comments or marks: {len(marking.students)}."


def _original_name(name: str) -> str:
    """Return an archive's name without the number that a browser gives to a second copy."""
    return re.sub(r"( ?\([0-9]+\))?\.zip.*", "", name.lower())


@dataclass(frozen=True)
class Download:
    source: Path
    hand_ins: Mapping[str, str]
    """For each student, this is a digest of their files."""
    modified: float
    """This is when the archive, or the newest hand-in in the folder, was written."""

    @property
    def folder(self) -> Path:
        """Return the folder of the marking files."""
        return self.source if self.source.is_dir() else self.source.parent

    def marking_files(self) -> list[Path]:
        return sorted(path for path in self.folder.glob(f"*{FILE_NAME}") if not path.name.startswith("."))

    def _path(self, number: int) -> Path:
        parts = [] if self.source.is_dir() else [self.source.name]
        if number > 1:
            parts.append(str(number))
        return self.folder / ".".join([*parts, FILE_NAME])

    def free_path(self) -> Path:
        """Return a name for a new marking file."""
        number = 1
        with reading(self.folder):
            while self._path(number).exists():
                number += 1
        return self._path(number)

    def _is_named_alike(self, path: Path) -> bool:
        if self.source.is_dir():
            return ".zip." not in path.name.lower()
        return _original_name(path.name) == _original_name(self.source.name)

    def _unchanged(self, marked: Mapping[str, str]) -> int:
        """Count the students whose files are the ones that were marked."""
        return sum(files == marked.get(student) for student, files in self.hand_ins.items())

    def surely_owns(self, path: Path, marking: Marking) -> bool:
        """Tell whether most of the hand-ins are the very ones that were marked. A few may be late or sent again."""
        if not marking.downloads:
            # The file names no hand-ins, but these were already here when it was written.
            with reading(path):
                return path == self._path(1) and self.modified <= path.stat().st_mtime
        for marked in marking.downloads:
            unchanged = self._unchanged(marked)
            if unchanged > len(marked) / 2 and unchanged >= len(self.hand_ins) / 2:
                return True
        return False

    def markings(self, paths: Sequence[Path]) -> dict[Path, Marking]:
        """Read marking files. A damaged one is passed over only if it is named for another archive."""
        markings = {}
        for path in paths:
            try:
                markings[path] = load_marking(path)
            except FileProblem:
                if self._is_named_alike(path):
                    raise
        return markings

    def find_marking(self, assigned: Sequence[str] = (), answer: Path | str = "") -> Path | None:
        """Return this assignment's marking file, or None if it has none. Raise WhichMarking if that needs an answer."""
        if answer == NEW:
            return None
        if answer:
            path = Path(answer) if Path(answer).exists() else self.folder / answer
            need_file(path)
            return path
        sure, possible = {}, {}
        for path, marking in self.markings(self.marking_files()).items():
            has_same_hand_ins = self.surely_owns(path, marking)
            has_other_lessons = bool(assigned and marking.assigned) and set(assigned).isdisjoint(marking.assigned)
            is_related = self._is_named_alike(path) or any(map(self._unchanged, marking.downloads))
            would_matter = marking.students or (marking.assigned and not assigned)
            if has_same_hand_ins and not has_other_lessons:
                sure[path] = marking
            elif would_matter and (has_same_hand_ins or (is_related and not has_other_lessons)):
                possible[path] = marking
        if len(sure) == 1:
            return next(iter(sure))
        if sure or possible:
            raise WhichMarking(self.source, sure or possible)
        return None
