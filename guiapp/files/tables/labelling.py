"""Turns a table and a choice of columns into examples, accounting for every row left out."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from guiapp.files.problems import FileProblem, Unclear, listed, quoted
from guiapp.files.tables.cells import class_key, is_missing, usual_pair
from guiapp.files.tables.column import Column
from guiapp.files.tables.column_choice import Choice, choose_columns, choose_decimal, choose_features, choose_positive
from guiapp.files.tables.limits import MAX_KEPT_CELLS
from guiapp.files.tables.split import Role, row_roles
from guiapp.files.tables.table import Table
from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.progress import checkpoint, part
from guiapp.session.data.dataset import set_aside
from guiapp.session.text.phrases import counted


class Skipped(NamedTuple):
    line: int
    reason: str  # follows "line 5: "


@dataclass(frozen=True, eq=False)
class NumericColumns:
    """It holds every row with a usable class and role. Two columns give a point wherever neither is NaN."""

    names: tuple[str, ...]  # all different, in the table's order
    values: Floats  # (rows, columns): NaN where a cell is not a number
    y: Bools  # (rows,)
    roles: Bools | None  # (rows,), as in Labelled
    test: Bools | None  # (rows,), as in Labelled
    axes: tuple[int, int]  # the indices of the chosen x and y
    positions: tuple[int, ...] = ()  # of each column in the table, from 1


@dataclass(frozen=True, eq=False)
class Labelled:
    X: Floats  # (m, 2)
    y: Bools  # (m,): True for +
    names: tuple[str, str]  # of the x and y columns
    class_names: tuple[str, str]  # of + and −
    roles: Bools | None = None  # (m,): True for validation; None when the table leaves that to the share
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    choice: Choice = field(default_factory=Choice)  # in full: it gives these examples again
    label_name: str = "label"
    classes: tuple[str, ...] = ()  # the names of all classes in the column
    positions: tuple[int, ...] = ()  # of x, y and the class, then the number of columns
    has_header: bool = True
    test: Bools | None = None  # (m,): True for the rows that the table marks as test; None when it marks none
    columns: NumericColumns | None = None  # None when there is no other column to switch to
    digest: str = ""  # of the whole table, if there is one


@dataclass(frozen=True, eq=False)
class Pair:
    x: Floats  # (m,)
    y: Floats  # (m,)
    names: tuple[str, str]
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]
    roles: Bools | None = None
    """(m,): the validation rows, or None if the share decides."""
    test: Bools | None = None
    digest: str = ""
    """The digest of the whole table, if there is one."""


def skipped_summary(skipped: Sequence[Skipped], most: int = 5) -> str:
    """Return one sentence that counts the skipped rows and explains the first few. Empty if there are none."""
    if not skipped:
        return ""
    shown = "; ".join(f"line {line}: {reason}" for line, reason in skipped[:most])
    more = f"; and {len(skipped) - most:,} more" if len(skipped) > most else ""
    return f"Skipped {counted(len(skipped), 'row')} ({shown}{more})."


def _need_clear_reading(table: Table, label: Column | None = None) -> None:
    if doubts := table.doubts(label=label):
        raise doubts[0]


def _refuse_mixed_per_cents(table: Table, column: Column) -> None:
    """Raise Unclear if a column has both 46% and 52, since the second could mean 0.52 or 52."""
    if found := column.first_without_per_cent():
        row, text = found
        raise Unclear(
            f"On line {table.lines[row]:,}, {quoted(text)} has no per cent sign, but other numbers in "
            f"{quoted(column.name)} have one. Write them all in the same way."
        )


class _Rows:
    """It keeps track of which rows are usable, and why the others are not."""

    def __init__(self, table: Table) -> None:
        _need_clear_reading(table)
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

    def numbers(self, columns: tuple[Column, Column], decimal: str | None) -> Floats:
        """Return two columns as a (rows, 2) array, and drop the rows in which either has no number."""
        values = []
        for index, column in enumerate(columns):
            with part(index, 2):
                _refuse_mixed_per_cents(self.table, column)
                mark, note = choose_decimal(self.table, column, decimal)
                values.append(column.numbers(mark))
                self.drop(np.isnan(values[-1]), column, "not a finite number")
            if note:
                self.notes.append(note)
        return np.column_stack(values)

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


def labelled(table: Table, choice: Choice = Choice()) -> Labelled:  # noqa: B008
    """Return the examples in a table, with one class as + and the rest as −. Raises Unclear rather than guess."""
    return _labelled(table, choice, lambda label, present: choose_positive(label, present, choice.positive))


def _labelled(table: Table, choice: Choice, find_positive: Callable[[Column, list[str]], str]) -> Labelled:
    rows = _Rows(table)
    x, y, label = choose_columns(table, choice)
    _need_clear_reading(table, label)
    points = rows.numbers((x, y), choice.decimal)
    rows.drop(label.class_codes < 0, label)
    roles = rows.roles((x, y, label))
    validation, test = _masks(table, roles)
    skipped = rows.skipped()

    keys = list(label.class_by_key)
    codes = label.class_codes[rows.usable]  # (m,): indices into keys
    present = [keys[code] for code in np.flatnonzero(np.bincount(codes))]
    positive = find_positive(label, present)
    class_names = _class_names(label, positive, present)
    rest = [label.class_by_key[key].name for key in present if key != positive]
    if len(rest) > 1:
        rows.notes.append(f"{quoted(class_names[0])} is +; {listed(rest)} are −.")
    is_positive = label.class_codes == (keys.index(positive) if positive in keys else len(keys))
    columns = None
    if numbers := _switchable(table, (x, y), label, choice.decimal):
        kept = label.class_codes >= 0
        if roles is not None:
            kept &= roles != Role.UNKNOWN
        kept[list(table.faults)] = False
        order = list(numbers)
        columns = NumericColumns(
            _distinct_names(order),
            np.column_stack([values[kept] for values in numbers.values()]),
            is_positive[kept],
            _among(validation, kept),
            _among(test, kept),
            (order.index(x), order.index(y)),
            tuple(column.position for column in order),
        )
    return Labelled(
        X=points[rows.usable],
        y=is_positive[rows.usable],
        names=(x.name, y.name),
        class_names=class_names,
        roles=_among(validation, rows.usable),
        skipped=skipped,
        notes=tuple(rows.notes),
        choice=Choice(table.reference(x), table.reference(y), table.reference(label), class_names[0], choice.decimal),
        label_name=label.name,
        classes=tuple(value.name for value in label.classes),
        positions=(x.position, y.position, label.position, len(table.columns)),
        has_header=table.has_header,
        test=_among(test, rows.usable),
        columns=columns,
        digest=table.digest,
    )


def _masks(table: Table, roles: Ints | None) -> tuple[Bools | None, Bools | None]:
    """Return the validation and test rows. A split into training and test alone leaves validation to the share."""
    if roles is None:
        return None, None
    validation, test = roles == Role.VALIDATION, roles == Role.TEST
    if not test.any():
        return validation, None
    return validation if validation.any() or table.exported else None, test


def _among(mask: Bools | None, rows: Bools) -> Bools | None:
    return None if mask is None else mask[rows]


def _switchable(table: Table, axes: tuple[Column, Column], label: Column, decimal: str | None) -> dict[Column, Floats]:
    """Return the numbers of the axes and of as many other features as fit the limit, or nothing if there are none."""
    others = [each for each in table.columns if each.numeric and not each.aside and each not in (*axes, label)]
    others = others[: max(MAX_KEPT_CELLS // max(table.row_count, 1) - 2, 0)]
    numbers = {}
    for index, column in enumerate(sorted({*axes, *others}, key=lambda column: column.position)):
        with part(index, len(others) + 2), suppress(Unclear):  # Doubtful numbers cannot be switched to.
            _refuse_mixed_per_cents(table, column)
            numbers[column] = column.numbers(choose_decimal(table, column, decimal)[0])
    return numbers if len(numbers) > 2 else {}


def _distinct_names(columns: Sequence[Column]) -> tuple[str, ...]:
    counts = Counter(column.name for column in columns)
    return tuple(each.name if counts[each.name] == 1 else f"{each.name} (column {each.position})" for each in columns)


def _class_names(label: Column, positive: str, present: list[str]) -> tuple[str, str]:
    def name(key: str) -> str:
        return label.class_by_key[key].name if key in label.class_by_key else key.replace("-", "−")

    pair = usual_pair({positive, *present, *label.class_names})
    rest = [key for key in pair or present if key != positive]
    return name(positive), name(rest[0]) if len(rest) == 1 else f"not {name(positive)}"


def matching(table: Table, first: Labelled) -> Labelled:
    """Return a second file's examples, with the columns and the + class of the first, but with its own roles."""
    names = (*first.names, first.label_name)
    choice = Choice(decimal=first.choice.decimal)
    if first.has_header and table.has_header and len(set(names)) == 3:
        # Exported points call their class column "label", whatever it was called before.
        by_name = table.named(first.label_name) or not (table.label or first.label_name == "label")
        choice = replace(choice, x=names[0], y=names[1], label=names[2] if by_name else None)
    elif first.positions[3:] == (len(table.columns),):
        choice = replace(choice, x=first.positions[0], y=first.positions[1], label=first.positions[2])
    else:
        raise FileProblem("The columns cannot be matched: the files differ in their number, and one has no names.")

    def find_positive(label: Column, present: list[str]) -> str:
        key = label.key_of(first.class_names[0])
        known = {label.key_of(name) for name in (*first.classes, *first.class_names)}
        if key in label.class_by_key or known.issuperset(present):
            return key
        theirs, ours = usual_pair({class_key(name) for name in first.class_names}), usual_pair(set(present))
        if theirs and ours:
            return ours[theirs.index(class_key(first.class_names[0]))]
        found = listed([label.class_by_key[key].name for key in present])
        raise FileProblem(f"The classes are {found}, but those of the first file are {listed(first.classes)}.")

    # The names and classes must match those of the first file, which is a better test of the encoding.
    second = _labelled(replace(table, encoding_unsure=False), choice, find_positive)
    return replace(second, names=first.names, class_names=first.class_names)


def numeric_pair(
    table: Table, x: str | int | None = None, y: str | int | None = None, decimal: str | None = None
) -> Pair:
    """Return two columns of numbers, for regression. With only two in the table, neither need be named."""
    rows = _Rows(table)
    taken = {topic: table.column(name, topic) for topic, name in (("x", x), ("y", y)) if name is not None}
    columns = choose_features(table, taken)
    points = rows.numbers(columns, decimal)
    validation, test = (_among(mask, rows.usable) for mask in _masks(table, rows.roles(columns)))
    if test is not None and test.any():
        rows.notes.append(f"{set_aside(int(test.sum()))}. No fit and no choice uses a test row.")
    points, names = points[rows.usable], (columns[0].name, columns[1].name)
    across, up = points.T.copy()
    return Pair(across, up, names, rows.skipped(), tuple(rows.notes), validation, test, table.digest)
