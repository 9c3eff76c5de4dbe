"""Keeps each student's progress and pictures on this computer, and the paths of the instructor's own lessons."""

import hashlib
import secrets
from contextlib import suppress
from itertools import chain
from pathlib import Path

from guiapp.files.formats.records import decode, encode
from guiapp.files.problems import FileProblem
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.storage.disk import reading
from guiapp.files.storage.places import make_private, own_path
from guiapp.lessons.exercises.student_seeds import student_key
from guiapp.lessons.work.conversion import old_picture_names
from guiapp.lessons.work.hand_in import SUFFIX, Evidence, HandIn, StepWork, load_hand_in, save_hand_in
from guiapp.lessons.work.merging import merged


def _folder() -> Path:
    return own_path("lessons")


def progress_path(student: str) -> Path:
    return _folder() / (hashlib.sha256(student_key(student).encode()).hexdigest()[:20] + SUFFIX)


def last_student() -> str:
    with suppress(OSError, ValueError):
        return load_hand_in(max(_folder().glob(f"*{SUFFIX}"), key=lambda path: path.stat().st_mtime_ns)).student
    return ""


def load_progress(student: str) -> tuple[HandIn, str]:
    """Return the progress and any bad news. A file that does not open is kept under another name."""
    path = progress_path(student)
    with reading(path):
        if not path.exists():
            return HandIn(student=student), ""
        try:
            return load_hand_in(path).but(student=student), ""
        except FileProblem as problem:
            kept = path.rename(path.with_suffix(f".{secrets.token_hex(3)}.unread"))
            return HandIn(student=student), f"Your earlier progress did not open. {problem} It is kept as {kept}."


def save_progress(progress: HandIn) -> HandIn:
    """Save the progress with whatever another window has saved meanwhile, and return the two together."""
    make_private(_folder())
    joined = merged(progress, load_progress(progress.student)[0])
    save_hand_in(progress_path(progress.student), joined)
    return joined


def _picture_path(step_id: str, evidence: Evidence) -> Path:
    """Return a path that is named after the solution, so that its picture is never shown beside another."""
    return _folder() / f"{step_id}.{evidence.work}.jpg"


def save_picture(step_id: str, work: StepWork, jpeg: bytes) -> None:
    if work.valid_evidence:
        make_private(_folder())
        write_atomically(_picture_path(step_id, work.valid_evidence), jpeg)


def picture_of(step_id: str, work: StepWork) -> bytes:
    """Return the picture of a solved step, or no bytes if it was not solved on this computer."""
    if evidence := work.valid_evidence:
        old_paths = (_folder() / name for name in old_picture_names(evidence.work, evidence.facts))
        for path in chain([_picture_path(step_id, evidence)], old_paths):
            with suppress(OSError):
                return path.read_bytes()
    return b""


def own_lesson_paths() -> list[Path]:
    with suppress(OSError, FileProblem):
        return [Path(path) for path in decode((_folder() / "own.json").read_bytes(), list[str])]
    return []


def remember_lesson(path: Path) -> None:
    """Add a lesson file to the end of the list, so that it wins over an older file with the same id."""
    paths = [*(old for old in own_lesson_paths() if old != path), path][-100:]
    with suppress(FileProblem, UnicodeError):  # The lesson still opens. It will only have to be opened again.
        make_private(_folder())
        write_atomically(_folder() / "own.json", encode(list(map(str, paths))))
