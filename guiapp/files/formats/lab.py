"""A .lab file holds a Document as versioned JSON. docs/sessions.md describes it."""

from os import PathLike
from pathlib import Path
from typing import Any

from msgspec import Struct

from guiapp.files.formats.envelope import Envelope
from guiapp.files.formats.records import encode, rehearse
from guiapp.files.formats.upgrading import upgraded_document
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.session.document import Document

SUFFIX = ".lab"
FORMAT = "overfit-lab"
VERSION = 3
MOST_BYTES = 300_000_000


def _upgrade(saved: dict[str, Any], version: int, name: str) -> None:
    if "document" in saved:
        saved["document"] = upgraded_document(saved["document"], version, name)


_ENVELOPE = Envelope("session", SUFFIX, FORMAT, VERSION, _upgrade)


class _Lab(Struct, forbid_unknown_fields=True):
    format: str
    version: int
    document: Document


def save_lab(path: str | PathLike[str], document: Document) -> None:
    lab = _Lab(FORMAT, VERSION, document)
    try:
        rehearse(lab, "the work")  # a file that would not open must never replace one that does
        data = encode(lab) + b"\n"
    except (FileProblem, UnicodeError) as error:
        raise FileProblem(f"{quoted(Path(path).name)} cannot be saved: {str(error).rstrip('.')}.") from None
    write_atomically(path, data)


def is_lab(path: str | PathLike[str]) -> bool:
    return _ENVELOPE.matches(Path(path))


def load_lab(path: str | PathLike[str]) -> Document:
    return _ENVELOPE.load(Path(path), _Lab, MOST_BYTES).document
