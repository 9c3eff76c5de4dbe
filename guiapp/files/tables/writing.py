"""CSV that is safe to open in a spreadsheet and loses no digit."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from guiapp.files.tables.cells import guarded
from guiapp.model.arrays import as_examples
from guiapp.model.progress import checkpoint

CSV_ENCODING = "utf-8-sig"  # without the byte-order mark, Excel garbles all but ASCII

# The heading names both classes, so they survive when one has no points or is called NA.
LABEL_HEADER = re.compile(r"label \(1 = (.*?), 0 = (.*)\)", re.DOTALL | re.IGNORECASE)
_BATCH = 5_000


def _cell(value: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and math.isinf(value):
        return guarded(str(value))
    return value if isinstance(value, int | float) else guarded(str(value))


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Numbers are written exactly, None and NaN as empty cells, and text like a formula after an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    for index, row in enumerate(rows):
        if index % _BATCH == 0:
            checkpoint()
        writer.writerow(map(_cell, row))
    return text.getvalue()


def points_csv(
    X: ArrayLike,
    y: ArrayLike,
    validation_mask: ArrayLike | None,
    names: Sequence[str] = ("colour", "weight"),
    class_names: Sequence[str] = ("+", "−"),
) -> str:
    """Points that reopen with the same names, labels and roles. With no mask, there is no role column."""
    points, labels = as_examples(X, y)
    header = [names[0], names[1], f"label (1 = {class_names[0]}, 0 = {class_names[1]})"]
    endings = ["0\r\n", "1\r\n"]
    kinds = labels.astype(np.intp)  # (m,): each row's index into endings
    if validation_mask is not None:
        mask = np.asarray(validation_mask, dtype=bool)
        if mask.shape != labels.shape:
            raise ValueError(f"validation_mask must have shape {labels.shape}, not {mask.shape}")
        header.append("role")
        endings = [f"{label},{role}\r\n" for role in ("training", "validation") for label in "01"]
        kinds += 2 * mask
    pieces = [csv_text(header, [])]
    for start in range(0, len(points), _BATCH):
        checkpoint(start / len(points))
        across, up = points[start : start + _BATCH].T.tolist()
        rows = zip(across, up, kinds[start : start + _BATCH].tolist(), strict=True)
        pieces.append("".join([f"{a!r},{b!r},{endings[kind]}" for a, b, kind in rows]))
    return "".join(pieces)
