"""The .lab file: a Document as versioned JSON. docs/sessions.md describes it."""

import re
from os import PathLike
from pathlib import Path

from msgspec import Struct

from guiapp.files.formats.envelope import Envelope
from guiapp.files.formats.records import encode, rehearse
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.session.document import Document

SUFFIX = ".lab"
FORMAT = "overfit-lab"
VERSION = 2
MOST_BYTES = 300_000_000
_ENVELOPE = Envelope("session", SUFFIX, FORMAT, VERSION)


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
    lab = _ENVELOPE.load(Path(path), _Lab, MOST_BYTES)
    return _from_format_1(lab.document) if lab.version == 1 else lab.document


def _from_format_1(document: Document) -> Document:
    data, regression = document.data, document.regression
    # A table keeps its split until the next Reshuffle.
    data = data.but(stratified=not data.is_fruit, skipped=_skipped_in(data.remarks))
    return document.but(data=data, regression=regression.but(skipped=_skipped_in(regression.remarks)))


def _skipped_in(remarks: tuple[str, ...]) -> int:
    """Format 1 kept the count only in words."""
    headings = filter(None, map(re.compile(r"Skipped ([0-9][0-9,]{0,12}) rows?:").fullmatch, remarks))
    return sum(int(heading[1].replace(",", "")) for heading in headings)
