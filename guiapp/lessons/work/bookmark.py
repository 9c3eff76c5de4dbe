"""Remembers the lesson that was last open. The first window reads it, so this module imports little."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from guiapp.files.formats.records import decode, encode
from guiapp.files.problems import FileProblem
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.storage.places import make_private, own_path


class Bookmark(NamedTuple):
    student: str
    lesson_id: str
    title: str


def _path() -> Path:
    return own_path("lessons") / "continue.json"


def bookmark() -> Bookmark | None:
    with suppress(OSError, FileProblem):
        return decode(_path().read_bytes(), Bookmark)
    return None


def set_bookmark(place: Bookmark | None) -> None:
    with suppress(OSError, FileProblem, UnicodeError):  # The lesson can still be chosen from the list.
        if place:
            make_private(_path().parent)
            write_atomically(_path(), encode(place))
        else:
            _path().unlink()
