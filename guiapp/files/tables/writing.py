"""CSV that is safe to open in a spreadsheet and loses no digit."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from guiapp.files.tables.cells import guarded
from guiapp.model.arrays import Bools, Floats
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
    """Return rows as CSV, with exact numbers, empty cells for None and NaN, and an apostrophe before a formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    for index, row in enumerate(rows):
        if index % _BATCH == 0:
            checkpoint()
        writer.writerow(map(_cell, row))
    return text.getvalue()


def points_csv(
    X: Floats, y: Bools, validation: Bools, test: Bools, names: Sequence[str], class_names: Sequence[str]
) -> str:
    """Return points as CSV that reopens with the same names, labels and roles."""
    header = [*names, f"label (1 = {class_names[0]}, 0 = {class_names[1]})", "role"]
    endings = [f"{label},{role}\r\n" for role in ("training", "validation", "test") for label in "01"]
    roles = np.select([test, validation], [2, 1], 0)
    kinds = 2 * roles + np.where(y, 1, 0)  # (m,): each row's index into endings
    pieces = [csv_text(header, [])]
    for start in range(0, len(X), _BATCH):
        checkpoint(start / len(X))
        features = [map(repr, feature) for feature in X[start : start + _BATCH].T.tolist()]
        ends = [endings[kind] for kind in kinds[start : start + _BATCH].tolist()]
        pieces.append("".join(map(",".join, zip(*features, ends, strict=True))))
    return "".join(pieces)
