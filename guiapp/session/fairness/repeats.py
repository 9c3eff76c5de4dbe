"""This module finds the test rows that equal a training or validation row in every column."""

import zlib

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.session.cache import cached
from guiapp.session.data.columns import Columns
from guiapp.session.data.points import Points


@cached(2)
def repeated_rows(points: Points, test: Points, columns: Columns | None, test_columns: Columns | None) -> Bools:
    """Tell for each test row whether it repeats one of the points.

    `columns` and `test_columns` are the tables that the two come from. Two rows of those tables must also agree in the
    columns that are not in use. Of any other row, only the features and the class are known.
    """
    ours, theirs = np.column_stack([points.X, points.y]), np.column_stack([test.X, test.y])
    repeated = _is_among(theirs, ours)
    if not (columns and test_columns and repeated.any()):
        return repeated
    names = [name for name in columns.names if name in test_columns.names]
    in_table, more = _table_values(points, columns, names)
    test_in_table, test_more = _table_values(test, test_columns, names)
    in_every_column = _is_among(np.hstack([theirs, test_more]), np.hstack([ours, more])[in_table])
    return np.where(test_in_table, in_every_column | _is_among(theirs, ours[~in_table]), repeated)


def _table_values(points: Points, columns: Columns, names: list[str]) -> tuple[Bools, Floats]:
    """Return which points are rows of the table, and for those their values in the named columns."""
    rows = points.ids - columns.ids[0]
    in_table = (rows >= 0) & (rows < len(columns.positive))
    values = np.empty((len(points), len(names)))
    for place, name in enumerate(names):
        values[:, place] = _comparable(columns, columns.names.index(name)).take(rows, mode="clip")
    # Two empty cells are equal, and two NaN would not be.
    return in_table, np.nan_to_num(values, nan=np.inf)


def _comparable(columns: Columns, index: int) -> Floats:
    """Return a column's values. Each word is given a number of its own, since two files may order them differently."""
    values, (words,) = columns.column(index), columns.words_in([index])
    if not words:
        return values
    numbers = np.array([*(zlib.crc32(word.casefold().encode(errors="replace")) for word in words), np.nan])
    return numbers.take(np.nan_to_num(values, nan=len(words)).astype(np.intp), mode="clip")


def _is_among(rows: Floats, others: Floats) -> Bools:
    # Most rows are told apart by their first value alone, which is quick.
    found = np.isin(rows[:, 0], others[:, 0])
    rivals = set(map(tuple, others[np.isin(others[:, 0], rows[found, 0])].tolist()))
    found[found] = [row in rivals for row in map(tuple, rows[found].tolist())]
    return found
