"""Turns a table and a choice of columns into examples, accounting for every row left out."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from guiapp.files.problems import FileProblem, Unclear, listed, quoted
from guiapp.files.tables.cells import class_key, usual_pair
from guiapp.files.tables.column import Column
from guiapp.files.tables.column_choice import (
    ALL,
    Choice,
    ChosenColumns,
    choose_columns,
    choose_decimal,
    choose_features,
    choose_positive,
    matched_columns,
)
from guiapp.files.tables.features import left_out_notes, offered_columns, word_codes, words_of
from guiapp.files.tables.limits import MAX_KEPT_CELLS
from guiapp.files.tables.split import Role
from guiapp.files.tables.table import Table
from guiapp.files.tables.usable_rows import Skipped, UsableRows, need_clear_reading, refuse_mixed_per_cents
from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.hypothesis import Axes, Names
from guiapp.model.core.learner import MOST_VALUES
from guiapp.model.progress import part
from guiapp.session.data.columns import Feature, Words, axes_among, encoded, features_of, yes_no_among
from guiapp.session.data.dataset import set_aside


@dataclass(frozen=True, eq=False)
class KeptColumns:
    """These hold every row with a usable class and role. Some columns give a point wherever none of them is NaN."""

    names: tuple[str, ...]  # all different, in the table's order
    values: Floats  # (rows, columns): a number or a word's index, and NaN where a cell has neither
    y: Bools  # (rows,)
    roles: Bools | None  # (rows,), as in Labelled
    test: Bools | None  # (rows,), as in Labelled
    used: tuple[int, ...]  # the indices of the columns that give the features
    positions: tuple[int, ...]  # of each column in the table, from 1
    words: Words


@dataclass(frozen=True, eq=False)
class Labelled:
    X: Floats  # (m, d)
    y: Bools  # (m,): True for +
    names: Names  # of the features
    class_names: tuple[str, str]  # of + and −
    roles: Bools | None = None  # (m,): True for validation; None when the table leaves that to the share
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    choice: Choice = field(default_factory=Choice)  # in full: it gives these examples again
    label_name: str = "label"
    classes: tuple[str, ...] = ()  # the names of all classes in the column
    positions: tuple[int, ...] = ()  # of the columns in use and of the class, then the number of columns
    has_header: bool = True
    test: Bools | None = None  # (m,): True for the rows that the table marks as test; None when it marks none
    columns: KeptColumns | None = None  # None when there is no other column to switch to
    digest: str = ""  # of the whole table, if there is one
    axes: Axes = (0, 1)  # the two features that are drawn
    yes_no: tuple[int, ...] = ()  # the features that come from words
    column_names: tuple[str, ...] = ()  # of the columns in use; empty if each is a feature of the same name
    words: Words = ()  # of those columns

    @property
    def is_plain_pair(self) -> bool:
        """Tell whether the features are just two columns of numbers."""
        return len(self.names) == 2 and not self.yes_no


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


def labelled(table: Table, choice: Choice = Choice()) -> Labelled:  # noqa: B008
    """Return the examples in a table, with one class as + and the rest as −. Raises Unclear rather than guess."""
    need_clear_reading(table)
    if choice.columns is None and choice.x is choice.y is None and table.exported and table.label:
        written = tuple(range(1, table.label.position))
        choice = replace(choice, columns=written if len(written) > 2 else None)
    chosen = _in_order(choose_columns(table, choice))
    words = tuple(map(words_of, chosen.used))
    return _labelled(table, choice, chosen, words, partial(choose_positive, positive=choice.positive))


def _in_order(chosen: ChosenColumns) -> ChosenColumns:
    """Put the columns in the table's order, so that what is drawn has no say in the fit."""
    used = sorted(chosen.used, key=lambda column: column.position)
    if len(used) == 2 and all(len(words_of(column)) <= 2 for column in used):
        # With only two features, the first is the one on the x axis.
        used = sorted(chosen.used, key=lambda column: (column is not chosen.x, column is chosen.y))
    return chosen._replace(used=tuple(used))


def check_shape(rows: int, features: Sequence[Feature]) -> None:
    """Refuse too few features for the plane, or more than the learners take."""
    if len(features) < 2:
        raise FileProblem("The plane needs at least two features. Choose more columns.")
    if len(features) > 2 and rows * len(features) > MOST_VALUES:
        raise FileProblem(
            f"{len(features):,} features × {rows:,} rows is more than the limit of {MOST_VALUES:,} values. "
            "Choose fewer columns, or use fewer rows."
        )


def _labelled(
    table: Table, choice: Choice, chosen: ChosenColumns, words: Words, find_positive: Callable[[Column, list[str]], str]
) -> Labelled:
    rows, used, label = UsableRows(table), chosen.used, chosen.label
    need_clear_reading(table, label)
    column_names = tuple(column.name for column in used) if choice.columns is None else _distinct_names(used)
    features = features_of(column_names, words)
    check_shape(table.row_count, features)
    values = rows.values(used, words, choice.decimal)
    if choice.columns == ALL:
        rows.notes += left_out_notes(table, label, used)
    rows.drop(label.class_codes < 0, label)
    roles = rows.roles((*used, label))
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
    axes = axes_among(features, *(used.index(column) if column else None for column in (chosen.x, chosen.y)))
    x, y = (table.reference(used[features[axis].column]) for axis in axes)
    in_use = None if len(features) == 2 and not any(words) else tuple(map(table.reference, used))
    return Labelled(
        X=encoded(values[rows.usable], features),
        y=is_positive[rows.usable],
        names=tuple(feature.name for feature in features),
        class_names=class_names,
        roles=_among(validation, rows.usable),
        skipped=skipped,
        notes=tuple(rows.notes),
        choice=Choice(x, y, table.reference(label), class_names[0], choice.decimal, in_use),
        label_name=label.name,
        classes=tuple(value.name for value in label.classes),
        positions=(*(column.position for column in used), label.position, len(table.columns)),
        has_header=table.has_header,
        test=_among(test, rows.usable),
        columns=_kept_columns(table, chosen, choice.decimal, is_positive, roles),
        digest=table.digest,
        axes=axes,
        yes_no=yes_no_among(features),
        column_names=column_names,
        words=words,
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


def _kept_columns(
    table: Table, chosen: ChosenColumns, decimal: str | None, is_positive: Bools, roles: Ints | None
) -> KeptColumns | None:
    """Keep the columns in use and as many others as fit the limit, unless there are just two columns of numbers."""
    others = [column for column in offered_columns(table, chosen.label) if column not in chosen.used]
    others = others[: max(MAX_KEPT_CELLS // max(table.row_count, 1) - len(chosen.used), 0)]
    wanted, values = sorted([*chosen.used, *others], key=lambda column: column.position), {}
    for index, column in enumerate(wanted):
        with part(index, len(wanted)), suppress(Unclear):  # A doubtful column cannot be switched to.
            if column.numeric or (column in chosen.used and not column.present):
                refuse_mixed_per_cents(table, column)
                values[column] = column.numbers(choose_decimal(table, column, decimal)[0])
            else:
                need_clear_reading(table, column)
                values[column] = word_codes(column, words_of(column))
    order = list(values)
    words = tuple(map(words_of, order))
    if len(order) <= 2 and not any(words):
        return None
    kept = chosen.label.class_codes >= 0
    if roles is not None:
        kept &= roles != Role.UNKNOWN
    kept[list(table.faults)] = False
    validation, test = _masks(table, roles)
    return KeptColumns(
        _distinct_names(order),
        np.column_stack([each[kept] for each in values.values()]),
        is_positive[kept],
        _among(validation, kept),
        _among(test, kept),
        tuple(map(order.index, chosen.used)),
        tuple(column.position for column in order),
        words,
    )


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
    names, words = first.column_names or first.names, first.words or ((),) * len(first.names)
    used: tuple[str | int, ...]
    label: str | int | None
    if first.has_header and table.has_header and len({*names, first.label_name}) == len(names) + 1:
        # Exported points call their class column "label", whatever it was called before.
        by_name = table.named(first.label_name) or not (table.label or first.label_name == "label")
        used, label = names, first.label_name if by_name else None
        if table.exported and first.yes_no:  # They hold the yes/no features, and not the words.
            used, words = first.names, ((),) * len(first.names)
    elif first.positions[-1:] == (len(table.columns),):
        used, label = first.positions[:-2], first.positions[-2]
    else:
        raise FileProblem("The columns cannot be matched: the files differ in their number, and one has no names.")
    choice = Choice(label=label, decimal=first.choice.decimal)
    choice = replace(choice, x=used[0], y=used[1]) if first.is_plain_pair else replace(choice, columns=used)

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
    table = replace(table, encoding_unsure=False)
    need_clear_reading(table)
    chosen = choose_columns(table, choice) if first.is_plain_pair else matched_columns(table, choice)
    second = _labelled(table, choice, chosen, words, find_positive)
    return replace(second, names=first.names, class_names=first.class_names, axes=first.axes, yes_no=first.yes_no)


def numeric_pair(
    table: Table, x: str | int | None = None, y: str | int | None = None, decimal: str | None = None
) -> Pair:
    """Return two columns of numbers, for regression. With only two in the table, neither need be named."""
    rows = UsableRows(table)
    taken = {topic: table.column(name, topic) for topic, name in (("x", x), ("y", y)) if name is not None}
    columns = choose_features(table, taken)
    points = rows.values(columns, ((), ()), decimal)
    validation, test = (_among(mask, rows.usable) for mask in _masks(table, rows.roles(columns)))
    if test is not None and test.any():
        rows.notes.append(f"{set_aside(int(test.sum()))}. No fit and no choice uses a test row.")
    points, names = points[rows.usable], (columns[0].name, columns[1].name)
    across, up = points.T.copy()
    return Pair(across, up, names, rows.skipped(), tuple(rows.notes), validation, test, table.digest)
