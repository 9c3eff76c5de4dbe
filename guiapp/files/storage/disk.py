"""This module reads from the disk, and puts whatever goes wrong in the user's words."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from guiapp.files.problems import FileProblem, cause_of, quoted


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileProblem(f"{quoted(path.name or path)} cannot be read: {cause_of(error)}.") from None


def need_file(path: Path) -> None:
    if not path.is_file():
        reason = "is a folder" if path.is_dir() else "is not an ordinary file" if path.exists() else "does not exist"
        raise FileProblem(f"{quoted(path.name or path)} {reason}.")


def read_bytes(path: Path, most: int) -> bytes:
    with reading(path):
        need_file(path)
        if path.stat().st_size > most:
            raise FileProblem(f"{quoted(path.name)} is larger than the limit of {most // 1_000_000} MB.")
        return path.read_bytes()
