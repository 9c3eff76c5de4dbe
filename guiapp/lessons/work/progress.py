"""What this computer remembers: each student's progress, and where the instructor's own lessons are."""

import hashlib
import secrets
from contextlib import suppress
from pathlib import Path

from guiapp.files.formats.records import decode, encode
from guiapp.files.problems import FileProblem
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.storage.disk import reading
from guiapp.files.storage.places import make_private, own_path
from guiapp.lessons.exercises.student_seeds import student_key
from guiapp.lessons.work.hand_in import SUFFIX, HandIn, StepWork, digest, load_hand_in, save_hand_in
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
    """The progress and any bad news. A file that does not open is kept under another name, and never overwritten."""
    path = progress_path(student)
    with reading(path):
        if not path.exists():
            return HandIn(student=student), ""
        try:
            return load_hand_in(path).but(student=student), ""
        except FileProblem as problem:
            kept = path.rename(path.with_suffix(f".{secrets.token_hex(3)}.unread"))
            return HandIn(student=student), f"Your earlier progress did not open. {problem} It is kept as {kept}."


def save_progress(progress: HandIn) -> None:
    """Keeps what another window has saved meanwhile."""
    make_private(_folder())
    save_hand_in(progress_path(progress.student), merged(progress, load_progress(progress.student)[0]))


def _picture_path(work: StepWork) -> Path | None:
    """Named after the work, so that it is never shown beside any other."""
    return _folder() / f"{evidence.work}{digest(evidence.facts)}.jpg" if (evidence := work.valid_evidence) else None


def save_picture(work: StepWork, jpeg: bytes) -> None:
    if path := _picture_path(work):
        make_private(_folder())
        write_atomically(path, jpeg)


def picture_of(work: StepWork) -> bytes:
    """Empty if the step was not solved on this computer."""
    with suppress(OSError):
        return path.read_bytes() if (path := _picture_path(work)) else b""
    return b""


def own_lesson_paths() -> list[Path]:
    with suppress(OSError, FileProblem):
        return [Path(path) for path in decode((_folder() / "own.json").read_bytes(), list[str])]
    return []


def remember_lesson(path: Path) -> None:
    """The newest comes last, so that it wins over an older file with the same id."""
    paths = [*(old for old in own_lesson_paths() if old != path), path][-100:]
    with suppress(FileProblem, UnicodeError):  # the lesson still opens; it will only have to be opened again
        make_private(_folder())
        write_atomically(_folder() / "own.json", encode(list(map(str, paths))))
