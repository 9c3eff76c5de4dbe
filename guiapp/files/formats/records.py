"""This module turns records and their points into JSON and back. Every value is checked as it is read."""

import base64
import zlib
from codecs import BOM_UTF8
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct
from numpy.typing import NDArray

from guiapp.files.problems import FileProblem
from guiapp.model.core.registry import AnyLearner, saved_learner
from guiapp.model.progress import checkpoint, part
from guiapp.session.data.identity import RowSet, row_ids
from guiapp.session.data.points import ASKED, MOST_POINTS, PAINTED, PINNED, Points

_BATCH = 20_000
"""This many numbers are converted at a time. The window has to wait for each batch."""
_MOST_ID_BYTES = 400_000_000

Value = TypeVar("Value")


class _SavedPoints(Struct, forbid_unknown_fields=True):
    x: list[Any]
    y: list[Any]
    positive: list[Any]
    ticket: list[Any]
    origin: list[Any]
    last_ticket: Annotated[float, Meta(ge=0, le=1)]
    id: list[Any] | None = None
    more: list[list[Any]] = []
    """These are the features after x and y."""
    erased: tuple[Annotated[int, Meta(ge=0, le=MOST_POINTS)], ...] = ()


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


def _packed(rows: RowSet) -> str:
    """Write the steps from one id to the next, which are mostly small and so compress well."""
    steps = np.diff(rows.ids, prepend=0).astype("<i8")
    return base64.b64encode(zlib.compress(steps.tobytes(), 1)).decode()


def _unpacked(text: Any) -> RowSet:
    try:
        steps = zlib.decompressobj().decompress(msgspec.convert(text, bytes), _MOST_ID_BYTES)
    except zlib.error:
        raise ValueError("a set of rows cannot be read") from None
    return RowSet(np.frombuffer(steps, "<i8").cumsum())


def _written(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, RowSet):
        return _packed(value)
    if not isinstance(value, Points):
        raise NotImplementedError(f"{type(value).__name__} cannot be saved")
    if not np.isfinite(value.X).all():
        raise FileProblem("a point lies at infinity")
    x, y, *more = value.X.T
    columns = {
        "x": x,
        "y": y,
        "positive": value.y,
        "ticket": value.split_keys,
        "origin": value.origins,
        "id": value.ids,
    }
    written: dict[str, Any] = {}
    for index, (name, values) in enumerate(columns.items()):
        with part(index, len(columns)):
            written[name] = _list_of(values)
    if more:
        written["more"] = list(map(_list_of, more))
    return written | {"last_ticket": value.last_key, "erased": value.erased}


def _read(kind: type, value: Any) -> Any:
    if kind is AnyLearner:
        return saved_learner(value)
    if kind is RowSet:
        return _unpacked(value)
    if kind is not Points:
        raise NotImplementedError(f"{kind.__name__} cannot be read")
    found = msgspec.convert(value, _SavedPoints)
    kinds = {"x": float, "y": float, "positive": bool, "ticket": float, "origin": int}
    if len(found.x) > MOST_POINTS:
        raise ValueError(f"there are more than {MOST_POINTS:,} points, which is the limit")
    if any(len(getattr(found, name)) != len(found.x) for name in kinds):
        raise ValueError("the points' columns differ in length")
    x, y, positive, split_keys, origins = (_array_of(getattr(found, name), kind, name) for name, kind in kinds.items())
    if not ((split_keys == PINNED) | ((split_keys >= 0) & (split_keys <= ASKED))).all():
        raise ValueError("a point's ticket is neither −1 nor from 0 to 1")
    if (origins < PAINTED).any():
        raise ValueError("a point's origin is below −1")
    if any(len(feature) != len(x) for feature in found.more):
        raise ValueError("the points' columns differ in length")
    X = np.column_stack([x, y, *(_array_of(feature, float, "more") for feature in found.more)])
    ids = row_ids(X.tobytes(), len(X)) if found.id is None else _array_of(found.id, int, "id")
    if len(ids) != len(X):
        raise ValueError("the points' columns differ in length")
    return Points(X, positive, split_keys, origins, ids, found.last_ticket, found.erased)


def encode(value: object) -> bytes:
    """Return the JSON of a Document or of any other msgspec record. Fields at their defaults are written too."""
    return msgspec.json.encode(value, enc_hook=_written)


def decode(data: bytes, type: type[Value], name: str = "The file") -> Value:
    """Return the checked value, or raise a FileProblem that says what is wrong with `name` and where."""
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


def rehearse(value: object, name: str) -> None:
    """Raise a FileProblem if the value would not read back. Its points are left out: `encode` checks those."""
    outline = msgspec.json.encode(
        value, enc_hook=lambda each: _written(Points.none() if isinstance(each, Points) else each)
    )
    decode(outline, type(value), name)
