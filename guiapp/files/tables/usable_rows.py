"""This module keeps track of which rows of a table are usable, and why the others are not."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from guiapp.files.problems import FileProblem, Unclear, listed, quoted
from guiapp.files.tables.cells import is_missing
from guiapp.files.tables.column import Column
from guiapp.files.tables.column_choice import choose_decimal
from guiapp.files.tables.features import word_codes
from guiapp.files.tables.split import Role, row_roles
from guiapp.files.tables.table import Table
from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.progress import checkpoint, part
from guiapp.session.data.columns import Words
from guiapp.session.text.phrases import counted


class Skipped(NamedTuple):
    line: int
    reason: str  # follows "line 5: "


def skipped_summary(skipped: Sequence[Skipped], most: int = 5) -> str:
    """Return one sentence that counts the skipped rows and explains the first few. Empty if there are none."""
    if not skipped:
        return ""
    shown = "; ".join(f"line {line}: {reason}" for line, reason in skipped[:most])
    more = f"; and {len(skipped) - most:,} more" if len(skipped) > most else ""
    return f"Skipped {counted(len(skipped), 'row')} ({shown}{more})."


def need_clear_reading(table: Table, label: Column | None = None) -> None:
    if doubts := table.doubts(label=label):
        raise doubts[0]


def refuse_mixed_per_cents(table: Table, column: Column) -> None:
    """Raise Unclear if a column has both 46% and 52, since the second could mean 0.52 or 52."""
    if found := column.first_without_per_cent():
        row, text = found
        raise Unclear(
            f"On line {table.lines[row]:,}, {quoted(text)} has no per cent sign, but other numbers in "
            f"{quoted(column.name)} have one. Write them all in the same way."
        )


class UsableRows:
    def __init__(self, table: Table) -> None:
        need_clear_reading(table)
        self.table, self.notes, self.reasons = table, list(table.notes), dict(table.faults)
        self.usable = np.ones(table.row_count, dtype=bool)
        self.usable[list(table.faults)] = False

    def drop(self, bad: Bools, column: Column, complaint: str = "") -> None:
        """Mark some rows as unusable, and keep for each what is wrong with its cell in this column."""
        wanted = set(np.flatnonzero(bad & self.usable).tolist())
        self.usable &= ~bad
        if not wanted:
            return
        name, known = quoted(column.name), {}
        for row, cell in enumerate(chain.from_iterable(column.cells())):
            if row in wanted:
                if cell not in known:
                    if is_missing(cell):
                        known[cell] = f"{name} is missing"
                    else:
                        known[cell] = f"{name} is {quoted(cell.strip())}, {complaint}"
                self.reasons[row] = known[cell]

    def values(self, columns: Sequence[Column], words: Words, decimal: str | None) -> Floats:
        """Return the columns as a (rows, columns) array, and drop the rows that lack a value in any of them."""
        values = []
        for index, (column, own) in enumerate(zip(columns, words, strict=True)):
            with part(index, len(columns)):
                values.append(self._word_codes(column, own) if own else self._numbers(column, decimal))
                self.drop(np.isnan(values[-1]), column, "not a finite number")
        return np.column_stack(values)

    def _numbers(self, column: Column, decimal: str | None) -> Floats:
        refuse_mixed_per_cents(self.table, column)
        mark, note = choose_decimal(self.table, column, decimal)
        if note:
            self.notes.append(note)
        return column.numbers(mark)

    def _word_codes(self, column: Column, words: tuple[str, ...]) -> Floats:
        need_clear_reading(self.table, column)
        known = {column.key_of(word) for word in words}
        if new := [value.name for key, value in column.class_by_key.items() if key not in known]:
            if len(new) == len(column.classes):
                raise FileProblem(
                    f"The column {quoted(column.name)} holds {listed(new)}, but in the first file it holds "
                    f"{listed(words)}."
                )
            self.notes.append(
                f"The first file never has {listed(new)} in {quoted(column.name)}, so there the answer to each of "
                "that column's questions is no."
            )
        return word_codes(column, words)

    def roles(self, chosen: Sequence[Column]) -> Ints | None:
        """Return each row's role in the table's own split. A column that is chosen for something else gives none."""
        split = [part for part in self.table.split if part.column not in chosen]
        if not split:
            return None
        roles = row_roles(split)
        self.drop(roles == Role.UNKNOWN, split[0].column, "not training, validation or test")
        if count := int(((roles == Role.BLANK) & self.usable).sum()):
            self.notes.append(f"Rows with no role are training examples: {count:,}.")
        if not self.table.exported:
            kinds = (Role.VALIDATION, Role.TEST)
            counts = {kind.name.lower(): int(((roles == kind) & self.usable).sum()) for kind in kinds}
            marked = " and ".join(counted(count, f"{kind} row") for kind, count in counts.items() if count)
            names = listed([part.column.name for part in split])
            self.notes.append(f"The table's own split, in {names}, marks {marked or 'every row for training'}.")
        return roles

    def skipped(self) -> tuple[Skipped, ...]:
        rows = np.flatnonzero(~self.usable)
        found: list[Skipped] = []
        for start in range(0, len(rows), 10_000):
            checkpoint()
            some = rows[start : start + 10_000]
            found += map(Skipped, self.table.lines[some].tolist(), map(self.reasons.__getitem__, some.tolist()))
        if found and not self.usable.any():
            raise FileProblem(f"No row can be used. {skipped_summary(found, 2)}")
        return tuple(found)
