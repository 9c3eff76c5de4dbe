"""The .lab file: a Document as versioned JSON. docs/sessions.md describes it."""

from codecs import BOM_UTF8
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct
from numpy.typing import NDArray

from guiapp.files.atomic import write_atomically
from guiapp.files.problems import FileProblem, quoted
from guiapp.model.progress import checkpoint, part
from guiapp.session.document import Document
from guiapp.session.points import ASKED, MOST_POINTS, PAINTED, PINNED, Points

SUFFIX = ".lab"
FORMAT = "overfit-lab"
VERSION = 1
MOST_BYTES = 200_000_000
_BATCH = 20_000
"""Numbers converted at a time. Other threads, and so the window, wait while a batch is converted."""

Value = TypeVar("Value")


class _Header(Struct):
    format: str = ""
    version: Annotated[int, Meta(ge=1)] = 1


class _Lab(Struct, forbid_unknown_fields=True):
    format: str
    version: int
    document: Document


class _Columns(Struct, forbid_unknown_fields=True):
    x: list[Any]
    y: list[Any]
    positive: list[Any]
    ticket: list[Any]
    origin: list[Any]
    last_ticket: Annotated[float, Meta(ge=0, le=1)]


def _list_of(values: NDArray[Any]) -> Raw:
    batches = []
    for start in range(0, len(values), _BATCH):
        checkpoint(start / len(values))
        batches.append(msgspec.json.encode(values[start : start + _BATCH].tolist())[1:-1])
    return Raw(b"[%b]" % b",".join(batches))


def _array_of(values: list[Any], kind: Any, name: str) -> NDArray[Any]:
    array = np.empty(len(values), dtype=kind)
    for start in range(0, len(values), _BATCH):
        checkpoint()
        try:
            array[start : start + _BATCH] = msgspec.convert(values[start : start + _BATCH], list[kind])
        except (msgspec.ValidationError, OverflowError):
            raise ValueError(f"the points' column `{name}` holds a value of the wrong kind") from None
    return array


def _written(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, Points):
        raise NotImplementedError(f"{type(value).__name__} cannot be saved")
    if not np.isfinite(value.X).all():
        raise FileProblem("a point lies at infinity")
    x, y = value.X.T
    columns = {"x": x, "y": y, "positive": value.y, "ticket": value.tickets, "origin": value.origins}
    written: dict[str, Any] = {}
    for index, (name, values) in enumerate(columns.items()):
        with part(index, len(columns)):
            written[name] = _list_of(values)
    return written | {"last_ticket": value.last_ticket}


def _read(kind: type, value: Any) -> Points:
    if kind is not Points:
        raise NotImplementedError(f"{kind.__name__} cannot be read")
    found = msgspec.convert(value, _Columns)
    kinds = {"x": float, "y": float, "positive": bool, "ticket": float, "origin": int}
    if len(found.x) > MOST_POINTS:
        raise ValueError(f"there are more than {MOST_POINTS:,} points, which is the limit")
    if any(len(getattr(found, name)) != len(found.x) for name in kinds):
        raise ValueError("the points' columns differ in length")
    x, y, positive, tickets, origins = (_array_of(getattr(found, name), kind, name) for name, kind in kinds.items())
    if not ((tickets == PINNED) | ((tickets >= 0) & (tickets <= ASKED))).all():
        raise ValueError("a point's ticket is neither −1 nor from 0 to 1")
    if (origins < PAINTED).any():
        raise ValueError("a point's origin is below −1")
    return Points(np.column_stack([x, y]), positive, tickets, origins, found.last_ticket)


def encode(value: object) -> bytes:
    """JSON for a Document, or for any msgspec record that holds some. Fields at their defaults are written too."""
    return msgspec.json.encode(value, enc_hook=_written)


def decode(data: bytes, type: type[Value], name: str = "The file") -> Value:
    """The checked value, or a FileProblem that says what is wrong with `name` and where."""
    try:
        return msgspec.json.decode(data.removeprefix(BOM_UTF8), type=type, dec_hook=_read)
    except RecursionError:
        cause = "its lists are nested too deeply"
    except UnicodeError:
        cause = "it holds bytes that are not UTF-8 text"
    except (msgspec.DecodeError, OverflowError) as error:
        cause = "it stops before its end" if str(error) == "Input data was truncated" else str(error)
    cause = " ".join((cause if len(cause) < 300 else f"{cause[:150]}…{cause[-150:]}").split())
    raise FileProblem(f"{name} is damaged: {cause[:1].lower()}{cause[1:]}.")


def save_lab(path: str | PathLike[str], document: Document) -> None:
    lab = _Lab(FORMAT, VERSION, document)
    try:
        # A file that would not open must never replace one that does. The points are checked as they are written.
        outline = msgspec.json.encode(
            lab, enc_hook=lambda value: _written(Points.none() if isinstance(value, Points) else value)
        )
        decode(outline, _Lab, "the work")
        data = encode(lab) + b"\n"
    except (FileProblem, UnicodeError) as error:
        raise FileProblem(f"{quoted(Path(path).name)} cannot be saved: {str(error).rstrip('.')}.") from None
    write_atomically(path, data)


def is_lab(path: str | PathLike[str]) -> bool:
    """By its name or, since mail programs rename files, by how it starts."""
    path = Path(path)
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(64).startswith(b'{"format":"%b",' % FORMAT.encode())
    except OSError:
        return False


def load_lab(path: str | PathLike[str]) -> Document:
    path = Path(path)
    name = quoted(path.name or path)
    try:
        if not path.is_file():
            raise FileProblem(f"{name} {'is not an ordinary file' if path.exists() else 'does not exist'}.")
        if path.stat().st_size > MOST_BYTES:
            raise FileProblem(f"{name} is larger than the limit of {MOST_BYTES // 1_000_000} MB.")
        data = path.read_bytes().removeprefix(BOM_UTF8).lstrip()
    except OSError as error:
        raise FileProblem(f"{name} cannot be read: {(error.strerror or str(error)).lower()}.") from None
    if not data:
        raise FileProblem(f"{name} is empty.")
    header = decode(data, _Header, name) if data.startswith(b"{") else _Header()
    if header.format != FORMAT:
        raise FileProblem(f"{name} is not an Overfit Lab session.")
    if header.version > VERSION:
        raise FileProblem(
            f"{name} was saved by a newer Overfit Lab (format {header.version}; this one reads format {VERSION}). "
            "Update Overfit Lab to open it."
        )
    checkpoint()
    return decode(data, _Lab, name).document
