"""This module reads the Python file that a user picks as a learner."""

import io
import tokenize
from pathlib import Path

from guiapp.files.importing.opening import storable
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.disk import reading
from guiapp.model.core.learner import Learner
from guiapp.model.core.registry import learner_kind
from guiapp.model.outside.learner_file import MOST_CHARACTERS, allow


def read_source(path: Path) -> str:
    """Return a file's text, with plain line ends, in whichever encoding the editor used."""
    with reading(path):
        if path.exists() and not path.is_file():
            raise FileProblem(f"{quoted(path.name)} is not a file.")
        with path.open("rb") as file:
            data = file.read(MOST_CHARACTERS + 1)
    if len(data) > MOST_CHARACTERS:
        raise FileProblem(f"{quoted(path.name)} has more than {MOST_CHARACTERS:,} bytes, the limit for a learner file.")
    try:
        utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        text = data.decode("utf-16" if utf16 else tokenize.detect_encoding(io.BytesIO(data).readline)[0])
    except (SyntaxError, UnicodeError, LookupError):
        text = data.decode("windows-1252", errors="replace")
    return storable(text).replace("\r\n", "\n").replace("\r", "\n")


def picked_learner(path: Path, *earlier: Learner) -> Learner:
    """Make a learner of a file that the user picked, so it may run. An earlier namesake lends its settings."""
    if path.suffix.lower() != ".py":
        raise FileProblem(f"A learner file's name must end in .py, unlike {quoted(path.name)}.")
    source, key = read_source(path), learner_key(path)
    allow(source)
    return (next((each for each in earlier if each.key() == key), None) or learner_kind(key)()).but(source=source)


def learner_key(path: Path) -> str:
    return "".join(each if each.isprintable() and each != "\\" else "_" for each in storable(path.stem)[:200]) + ".py"
