"""This module turns a table's examples into the document's data, for the window and the command line alike."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from guiapp.files.importing.examples import EXAMPLES
from guiapp.files.problems import FileProblem, listed, quoted
from guiapp.files.tables import Labelled, Pair, Skipped, check_shape
from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.learners.regression import as_pairs
from guiapp.model.progress import checkpoint
from guiapp.session.data.columns import Columns, axes_among, yes_no_among
from guiapp.session.data.dataset import ClassNames, Dataset, set_aside
from guiapp.session.data.drawing import random_test_rows
from guiapp.session.data.frames import frame_around, widened
from guiapp.session.data.identity import row_ids
from guiapp.session.data.points import MOST_POINTS, PINNED, Points
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.phrases import counted

MOST_REASONS = 1000
"""Skipped rows past this many are listed by line number alone."""
_SOURCE = "Source: "
_LONG_RUN = 10

Read = TypeVar("Read", Labelled, Pair)


def storable(text: str) -> str:
    """Replace whatever is not text, since a file's name may hold bytes that JSON cannot keep."""
    return text.encode(errors="replace").decode()


def _skipped_heading(count: int) -> str:
    return f"Skipped {counted(count, 'row')}:"


def remarks_on(notes: Sequence[str], skipped: Sequence[Skipped]) -> tuple[str, ...]:
    """List the reader's notes, then the count of the skipped rows and a line for each."""
    remarks = [*notes, _skipped_heading(len(skipped))] if skipped else [*notes]
    remarks += [f"Line {line}: {reason}." for line, reason in skipped[:MOST_REASONS]]
    for start in range(MOST_REASONS, len(skipped), 100):
        checkpoint()
        remarks.append(f"Also lines {', '.join(str(line) for line, _ in skipped[start : start + 100])}.")
    return tuple(map(storable, remarks))


def table_source(read: Labelled | Pair) -> str:
    """Name a table by what it holds, whatever its name and whichever of its columns are in use."""
    if read.digest:
        return read.digest
    values = read.X if isinstance(read, Labelled) else read.x
    return blake2b(values.tobytes() + read.y.tobytes(), digest_size=12).hexdigest()


def ids_of(read: Labelled | Pair) -> Ints:
    """Return the ids of a table's usable rows. Each is numbered among all the rows that have a class."""
    if isinstance(read, Labelled) and (table := read.columns):
        usable = np.isfinite(table.values[:, list(table.used)]).all(axis=1)
        return row_ids(table_source(read), len(table.y))[usable]
    return row_ids(table_source(read), len(read.y))


def all_rows(read: Labelled | Pair) -> tuple[Ints, Bools]:
    """Return the ids and the classes of the rows that a test share draws from, whichever columns are in use."""
    if isinstance(read, Pair):
        return ids_of(read), np.zeros(len(read.y), dtype=bool)
    y = read.columns.y if read.columns else read.y
    return row_ids(table_source(read), len(y)), y


def marking_test_rows(read: Read, share: float, seed: int) -> Read:
    """Mark the rows that a test share will take, so that no plot or suggestion reads them.

    A table that marks test rows of its own is left as it is.
    """
    if not share or has_test_rows(read):
        return read
    ids, y = all_rows(read)
    test = random_test_rows(ids, y, share, seed)
    marked = replace(read, test=test.holds(ids_of(read)))
    if isinstance(marked, Labelled) and marked.columns:
        return replace(marked, columns=replace(marked.columns, test=test.holds(ids)))
    return marked


def has_test_rows(read: Labelled | Pair) -> bool:
    return read.test is not None and bool(read.test.any())


def _columns_of(labelled: Labelled) -> Columns | None:
    if not (table := labelled.columns):
        return None
    unlabelled = len(labelled.y) + len(labelled.skipped) - len(table.y)
    notes, source = remarks_on(labelled.notes, ()), table_source(labelled)
    return Columns.of(
        table.names, table.values, table.y, table.roles, table.test, unlabelled, notes, source, table.words
    )


def _set_aside(labelled: Labelled, ids: Ints) -> tuple[Labelled, Ints, Points]:
    """Return the rows that may train or validate, their ids, and the rows that the table marks as test."""
    X, y, roles, test = labelled.X, labelled.y, labelled.roles, labelled.test
    if test is None or not test.any():
        return labelled, ids, Points.none()
    if test.all():
        raise FileProblem("The table marks every row as test, and test rows never train or validate.")
    rest = replace(
        labelled,
        X=X[~test],
        y=y[~test],
        roles=None if roles is None else roles[~test],
        test=None,
        notes=(*labelled.notes, f"{set_aside(int(test.sum()))}. No fit and no choice uses a test row."),
    )
    return rest, ids[~test], Points.none().added(X[test], y[test], 0.0, ids[test])


def dataset_of(labelled: Labelled, title: str, share: float = 0.3, seed: int = 0) -> Dataset:
    """Make a table the data. A table that gives its rows' roles keeps them, whatever the share."""
    data = _dataset_of_rows(labelled, ids_of(labelled), title, share, seed)
    return data.but(columns=_columns_of(labelled), used=labelled.columns.used) if labelled.columns else data


def _dataset_of_rows(labelled: Labelled, ids: Ints, title: str, share: float = 0.3, seed: int = 0) -> Dataset:
    rest, ids, test = _set_aside(labelled, ids)
    return Dataset.of_table(
        rest.X,
        rest.y,
        share if rest.roles is None else 0.0,
        seed,
        rest.roles,
        ids,
        test=test,
        title=storable(title) or "Table",
        remarks=remarks_on(rest.notes, rest.skipped),
        skipped=len(rest.skipped),
        features=rest.names,
        yes_no=rest.yes_no,
        axes=rest.axes,
        classes=ClassNames(*rest.class_names),
    )


def with_columns(dataset: Dataset, used: tuple[int, ...]) -> Dataset:
    """Return the table as if opened with these of its `columns`, and split by the same shares and seeds.

    Two features go on the axes in this order. Of more, those that were on the axes stay there.
    """
    columns = dataset.columns
    assert columns
    if len(columns.features(used)) != 2:
        used = tuple(sorted(used))
    features = columns.features(used)
    check_shape(len(columns.positive), features)
    X, y, roles, test = columns.rows(used)
    in_use = listed([columns.names[index] for index in used])
    if not len(y):
        raise FileProblem(f"No row has a value in each of {in_use}.")
    names = tuple(feature.name for feature in features)
    if len(names) > 2 and set(dataset.axis_names) <= set(names):
        axes = names.index(dataset.axis_names[0]), names.index(dataset.axis_names[1])
    else:
        drawn = (dataset.used[columns.features(dataset.used)[axis].column] for axis in dataset.axes)
        axes = axes_among(features, *(used.index(column) if column in used else None for column in drawn))
    rows = Labelled(
        X, y, names, dataset.classes, roles, notes=columns.notes, test=test, axes=axes, yes_no=yes_no_among(features)
    )
    data = _dataset_of_rows(rows, columns.ids[columns.usable(used)], dataset.title, seed=dataset.shuffles)
    # A validation file, which is left behind, had put the share at zero.
    if roles is not None or not dataset.points.pinned.any():
        data = data.but(validation_share=dataset.validation_share)
    remarks = [*(remark for remark in dataset.remarks[:1] if remark.startswith(_SOURCE)), *data.remarks]
    gappy = [columns.names[index] for index in used if np.isnan(columns.column(index)).any()]
    reasons = {
        f"a missing value in {listed(gappy)}": len(columns.positive) - len(y),
        "no usable class or role": columns.unlabelled,
    }
    if skipped := sum(reasons.values()):
        remarks.append(_skipped_heading(skipped))
        remarks += [f"{counted(count, 'row')} with {reason}." for reason, count in reasons.items() if count]
    data = data.but(columns=columns, used=used, remarks=tuple(remarks), skipped=skipped)
    return with_same_test_rows(data, dataset)


def with_same_test_rows(dataset: Dataset, earlier: Dataset) -> Dataset:
    """Give a table the test rows that it had under other columns."""
    if dataset.test_is_given:
        return dataset
    return dataset.but(test_seed=earlier.test_seed).drawing_test(earlier.test_share, earlier.test.rows)


def is_as_read(dataset: Dataset) -> bool:
    """Tell whether the points are just the rows of its `columns`, so that choosing others loses nothing."""
    assert dataset.columns
    X, y, _, test = dataset.columns.rows(dataset.used)
    whole, test = dataset.without_test_share(), np.zeros(len(y), dtype=bool) if test is None else test
    same = np.array_equal(X[~test], whole.points.X) and np.array_equal(y[~test], whole.points.y)
    return same and np.array_equal(X[test], whole.test.X)


def with_validation(dataset: Dataset, labelled: Labelled, title: str = "") -> Dataset:
    """Make a second file's rows the only validation points. Read them with `tables.matching`."""
    name = quoted(storable(title)) if title else "a second file"
    if not len(labelled.y):
        raise FileProblem("The validation file has no rows.")
    _need_same_features(dataset, labelled)
    if has_test_rows(labelled):
        dataset = dataset.with_test_share(0.0)
    earlier = dataset.points.pinned
    kept = dataset.points.without(earlier)
    # Its test rows are pinned too, so that the next validation file replaces them.
    kept_test = dataset.test.without(dataset.test.pinned)
    if len(kept) + len(kept_test) + len(labelled.y) > MOST_POINTS:
        raise FileProblem(f"Together the files have more than {MOST_POINTS:,} rows, which is the limit.")
    labelled, ids, test = _set_aside(labelled, ids_of(labelled))
    _check_validation_rows(labelled.X, kept_test)
    points = kept.added(labelled.X, labelled.y, PINNED, ids)
    remarks = [f"Validation: {counted(len(labelled.y), 'point')} from {name}."]
    if earlier.any():
        remarks.append(f"They replace the {counted(int(earlier.sum()), 'validation point')} given before.")
    is_in_view = dataset.frame.contains(dataset.places(labelled.X)).all()
    return dataset.but(
        points=points,
        test=kept_test.added(test.X, test.y, PINNED, test.ids),
        validation_share=0.0,
        skipped=dataset.skipped + len(labelled.skipped),
        frame=dataset.frame if is_in_view else frame_around(dataset.places(points.X)),
        remarks=(*dataset.remarks, *remarks, *remarks_on(labelled.notes, labelled.skipped)),
    )


def _need_same_features(dataset: Dataset, labelled: Labelled) -> None:
    if len(labelled.names) != len(dataset.features):
        raise FileProblem(f"The model sees {listed(dataset.features)}, but this file gives {listed(labelled.names)}.")


def _row_keys(X: Floats) -> NDArray[Any]:
    """Return one value for each row, which is equal for equal rows."""
    if X.shape[1] == 2:
        return X @ [1, 1j]
    # Adding zero turns −0 into 0, which has other bytes.
    return np.ascontiguousarray(X + 0.0).view(f"V{X.itemsize * X.shape[1]}").ravel()


def _are_copies(X: Floats, known: Floats) -> bool:
    """Tell whether these rows were copied from the known ones.

    Where features have few values, fresh rows repeat old ones by chance. Mostly distinct rows do not, and nor does
    a long run of rows in the same order."""
    if len(X) >= _LONG_RUN and any(np.array_equal(X, run) for run in (known[: len(X)], known[-len(X) :])):
        return True
    old, new = np.unique(_row_keys(known)), _row_keys(X)
    return len(X) > 0 and len(old) > 0.9 * len(known) and bool(np.isin(new, old).all())


def _check_validation_rows(X: Floats, test: Points) -> None:
    if _are_copies(test.X, X) or _are_copies(X, test.X):
        raise FileProblem("The validation file repeats the test rows, so the test could not be fair.")


def _test_file_fields(
    earlier: Dataset | RegressionState, X: Floats, y: Bools, read: Labelled | Pair, title: str
) -> dict[str, Any]:
    """Return the fields that a test file changes. All its rows are test rows, whatever role it gives them."""
    if not len(y):
        raise FileProblem("The test file has no rows.")
    if len(earlier.points) + len(y) > MOST_POINTS:
        raise FileProblem(f"Together the files have more than {MOST_POINTS:,} rows, which is the limit.")
    # A file with a split of its own has given some test rows already.
    others = X[~np.isin(_row_keys(X), _row_keys(earlier.test.X))]
    if _are_copies(X, earlier.points.X) or (
        len(X) > len(others) >= _LONG_RUN and _are_copies(others, earlier.points.X)
    ):
        where = "the open table or the validation file" if earlier.points.pinned.any() else "the open table"
        raise FileProblem(f"Every row of the test file is also in {where}, so it cannot give a fair test.")
    remarks = [f"Test: {counted(len(y), 'point')} from {quoted(storable(title))}."]
    if len(earlier.test):
        remarks.append(f"They replace the {counted(len(earlier.test), 'test point')} given before.")
    return {
        "test": Points.none().added(X, y, 0.0, ids_of(read)),
        "skipped": earlier.skipped + len(read.skipped),
        "remarks": (*earlier.remarks, *remarks, *remarks_on(read.notes, read.skipped)),
    }


def with_test(dataset: Dataset, labelled: Labelled, title: str) -> Dataset:
    """Make a second file's rows the only test points. Read them with `tables.matching`."""
    _need_same_features(dataset, labelled)
    dataset = dataset.with_test_share(0.0)
    fields = _test_file_fields(dataset, labelled.X, labelled.y, labelled, title)
    return dataset.but(**fields, test_columns=_columns_of(labelled))


def regression_of(state: RegressionState, pair: Pair, title: str) -> RegressionState:
    """Make two columns of a table the points, or raise ValueError."""
    remarks = remarks_on(pair.notes, pair.skipped)
    source = table_source(pair)
    state = state.with_columns(pair.x, pair.y, pair.names, storable(title), remarks, pair.roles, pair.test, source)
    return state.but(skipped=len(pair.skipped))


def regression_with_validation(state: RegressionState, pair: Pair, title: str) -> RegressionState:
    """Make a second file's rows the only validation points, or raise ValueError."""
    if has_test_rows(pair):
        raise FileProblem("The validation file marks some rows as test. Give them in a test file.")
    kept, X = state.points.without(state.points.pinned), np.column_stack(as_pairs(pair.x, pair.y))
    if len(kept) + len(X) > MOST_POINTS:
        raise FileProblem(f"Together the files have more than {MOST_POINTS:,} rows, which is the limit.")
    _check_validation_rows(X, state.test)
    remark = f"Validation: {counted(len(X), 'point')} from {quoted(storable(title))}."
    return state.but(
        points=kept.added(X, False, PINNED, ids_of(pair)),
        validation_share=0.0,
        frame=widened(state.frame, X),
        skipped=state.skipped + len(pair.skipped),
        remarks=(*state.remarks, remark, *remarks_on(pair.notes, pair.skipped)),
    )


def regression_with_test(state: RegressionState, pair: Pair, title: str) -> RegressionState:
    """Make a second file's rows the only test points, or raise ValueError."""
    state, X = state.with_test_share(0.0), np.column_stack(as_pairs(pair.x, pair.y))
    return state.but(**_test_file_fields(state, X, np.zeros(len(X), dtype=bool), pair, title))


def names_of(dataset: Dataset) -> Labelled:
    """Return what `tables.matching` needs of a first file, for data whose file is no longer at hand."""
    X, y = np.empty((0, len(dataset.features))), np.empty(0, bool)
    first = Labelled(X, y, dataset.features, dataset.classes, classes=dataset.classes)
    first = replace(first, axes=dataset.axes, yes_no=dataset.yes_no)
    if not (columns := dataset.columns):
        return first
    names = tuple(columns.names[index] for index in dataset.used)
    return replace(first, column_names=names, words=columns.words_in(dataset.used))


def credited(dataset: Dataset, credit: str) -> Dataset:
    return dataset.but(remarks=(_SOURCE + credit, *dataset.remarks)) if credit else dataset


def example_dataset(key: str, share: float = 0.3, seed: int = 0) -> Dataset:
    example = EXAMPLES[key]
    return credited(dataset_of(example.load(), example.title, share, seed), example.credit)
