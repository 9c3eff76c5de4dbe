"""This module says which columns can be features, and turns a column of words into numbers."""

from collections.abc import Sequence

import numpy as np

from guiapp.files.problems import quoted
from guiapp.files.tables.cells import usual_pair
from guiapp.files.tables.column import Column
from guiapp.files.tables.limits import MAX_WORDS
from guiapp.files.tables.table import Table
from guiapp.model.arrays import Floats


def holds_names(column: Column) -> bool:
    """Return whether a column holds text that seldom repeats."""
    different, filled = len(column.classes), sum(count for _, count in column.classes)
    if column.numeric or usual_pair(set(column.class_by_key)):
        return False
    return different > 2 and (4 * different > 3 * filled or (different > MAX_WORDS and 3 * different > filled))


def unfit_reason(column: Column) -> str:
    """Return a sentence that says why a column cannot be a feature, or "" if it can."""
    name = quoted(column.name)
    if column.numeric:
        return ""
    if not column.present:
        return f"The column {name} is empty."
    if column.holds_dates:
        return f"The column {name} holds dates or times."
    if len(column.classes) == 1:
        return f"The column {name} holds only one word."
    if not 0 < len(column.classes) <= MAX_WORDS:
        return f"The column {name} holds more than {MAX_WORDS} different words, which is the limit."
    return ""


def offered_columns(table: Table, label: Column | None) -> list[Column]:
    """Return the columns that are offered as features. Row numbers, names and the table's own split are not."""
    free = [column for column in table.columns if column is not label and not column.aside]
    return [column for column in free if not unfit_reason(column) and not holds_names(column)]


def all_columns(table: Table, label: Column | None) -> list[Column]:
    """Return the columns that "all" stands for. A mostly empty one is left out, since it would cost most rows."""
    return [column for column in offered_columns(table, label) if not column.mostly_empty]


def left_out_notes(table: Table, label: Column, used: Sequence[Column]) -> list[str]:
    """Say of each column that "all" leaves out why it does. The table's own notes cover those that it set aside."""
    notes = []
    for column in table.columns:
        if column is not label and column not in used and not column.aside:
            cause = "is mostly empty" if column.mostly_empty else "holds names, which seldom repeat"
            reason = unfit_reason(column) or f"The column {quoted(column.name)} {cause}."
            notes.append(f"{reason} It is not a feature.")
    return notes


def words_of(column: Column) -> tuple[str, ...]:
    """Return a column's words in an order that its rows have no say in, or none for a column of numbers.

    Of a pair such as yes and no, the one that agrees comes first.
    """
    if column.numeric:
        return ()
    keys = set(column.class_by_key)
    return tuple(column.class_by_key[key].name for key in usual_pair(keys) or sorted(keys) if key in keys)


def word_codes(column: Column, words: Sequence[str]) -> Floats:
    """Return each row's index into `words`. It is len(words) for any other word, and NaN where there is none."""
    index = {column.key_of(word): code for code, word in enumerate(words)}
    codes = [index.get(key, len(words)) for key in column.class_by_key]
    return np.array([*codes, np.nan])[column.class_codes]
