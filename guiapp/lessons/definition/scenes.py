"""Turns Changes into documents, and documents back into Changes."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Annotated, Any, Literal, get_args

import msgspec
import numpy as np
from msgspec import Meta, Struct

from guiapp.lessons.definition.lesson import Changes
from guiapp.model.arrays import Floats
from guiapp.model.core.learner import Learner
from guiapp.model.core.registry import learner_kind, saved_learner
from guiapp.model.geometry import Rect
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.plane import painted_points
from guiapp.session.data.points import ASKED, PINNED, Examples, Points
from guiapp.session.document import PAGES, Document
from guiapp.session.paths import get, put
from guiapp.session.regression.state import RegressionState

MOST_PLACED = 5000
"""One list of a scene or a hand-in may hold this many points."""
MOST_FEATURES = 100
NONE = "none"
"""TOML has no null."""
ASK = "data.ask"
SCATTER = "data.scatter"
COPIES = "data.copies"
TRUE_BOX = "data.true_box"
_LARGEST = 1e100
_EVEN_STEPS = np.array([0.7548776662466927, 0.5698402909980532])
"""The fractional parts of these numbers' multiples cover a square evenly. They are Roberts' R2 sequence."""
_TRAINING = 0.99
"""This split key is above every validation share."""
OPENING_TEST = {"classify.test_open", "compare.test_open", "regression.test_open"}
"""A step that lists one of these paths in its `uses` allows one look at the test set."""
VIEW_ONLY = {"page", "classify.shelved", "classify.node", "classify.second_plot", "bounds.trial"}
VIEW_ONLY |= {"capacity.trial", "capacity.labelling", "classify.measures.lit"}
VIEW_ONLY |= {"compare.selected", "compare.counted", "compare.lit", "regression.residuals"}
VIEW_ONLY |= OPENING_TEST
_FILE_ONLY = {"data.test", "data.columns", "data.test_columns", "data.used", "regression.test"}
_FILE_ONLY |= {"data.skipped", "regression.skipped"}
"""A table holds these beyond the points on show. A scene neither sets nor records them."""
_POINT_KEYS = {f"{owner}.{key}" for owner in ("data", "regression") for key in ("training", "validation", "add")}


def flattened(table: Changes, prefix: str = "") -> Changes:
    """Return a table's values by dotted path. TOML reads `data.noise = 0` as a table within a table."""
    flat: Changes = {}
    for key, value in table.items():
        flat |= flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


@lru_cache(maxsize=2)
def seeded(seed: int) -> Document:
    """Return the blank document that every scene starts from."""
    blank = _blank()
    return blank.but(
        data=blank.data.but(seed=seed, shuffles=seed),
        regression=blank.regression.but(seed=seed, shuffles=seed).sampled(),
        bias_variance=blank.bias_variance.but(seed=seed),
        bounds=blank.bounds.but(seed=seed),
        capacity=blank.capacity.but(seed=seed),
    )


@cache
def _blank() -> Document:
    # Marks are rebuilt from seeds, so a lesson's test points must always be drawn in the same way.
    return Document(data=Dataset(spaced_test=True), regression=RegressionState(spaced_test=True))


def applied(document: Document, changes: Changes) -> Document:
    """Return the document with the changes. A ValueError names the path that is at fault."""
    for path, value in changes.items():
        try:
            document = _applied(document, path, value)
        except (ValueError, LookupError, OverflowError) as error:
            cause = str(error).rstrip(".")
            raise ValueError(f"`{path[:80]}`: {cause[:1].lower()}{cause[1:200]}") from None
    return document


def _applied(document: Document, path: str, value: Any) -> Document:
    owner, _, name = path.rpartition(".")
    if path in _POINT_KEYS:
        return put(document, f"{owner}.points", _placed(get(document, owner), name, value))
    if path == ASK:
        data = document.data
        for place in _places(value):
            data = data.asking(place)
        return put(document, "data", data)
    if path == SCATTER:
        return _applied(document, "data.validation", _scattered(value))
    if path == COPIES:
        return put(document, "data.points", _with_copies(document.data, msgspec.convert(value, int)))
    if path == TRUE_BOX:
        box = Rect(*msgspec.convert(value, tuple[float, float, float, float]))
        return put(document, "data", document.data.with_true_box(box))
    if path == "data.example":
        return put(document, "data", _example(msgspec.convert(value, str), document.data))
    if path == "data.columns":
        return put(document, "data", _with_columns(document.data, value))
    if path == "data.features":
        return put(document, "data", _with_features(document.data, msgspec.convert(value, tuple[str, ...])))
    if ".".join(path.split(".")[:2]) in _FILE_ONLY:
        raise ValueError("a lesson cannot set this")
    record = get(document, owner)
    if name == "model" and isinstance(record, Learner):
        return document if value == record.key() else put(document, owner, learner_kind(value)())
    if not isinstance(record, Struct) or name not in (kinds := _kinds(record.__class__)):
        raise LookupError(f"there is no such path; `{owner}` has {', '.join(getattr(record, '__struct_fields__', ()))}")
    if isinstance(getattr(record, name), Struct | Points):
        is_learner = isinstance(getattr(record, name), Learner)
        raise ValueError("name one of its fields, such as `model`" if is_learner else "name one of its fields")
    if value == NONE and _admits_none(kinds[name]):
        value = None
    else:
        value = msgspec.convert(value, kinds[name], dec_hook=lambda kind, saved: saved_learner(saved))
    if isinstance(value, tuple):
        _need_sane(value)
    document = put(document, path, value)
    if path in ("data.examples", "regression.examples") and get(document, owner).world:
        document = put(document, owner, get(document, owner).sampled())  # so that the split is exactly the share
    return document


def _need_sane(values: tuple[Any, ...]) -> None:
    """Check the numbers within a tuple, such as a box, where the document's own checks do not reach."""
    if len(values) > MOST_PLACED:
        raise ValueError(f"there are {len(values):,} entries, and the limit in a lesson is {MOST_PLACED:,}")
    for value in values:
        if isinstance(value, tuple):
            _need_sane(value)
        elif isinstance(value, float) and not abs(value) < _LARGEST:
            raise ValueError(f"every number must be smaller than {_LARGEST:g}")


@cache
def _kinds(record: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(record)}


def _admits_none(kind: Any) -> bool:
    return kind is type(None) or any(map(_admits_none, get_args(kind)))


def _example(key: str, data: Dataset) -> Dataset:
    """Return an example table, split as the scene's data is, because hand-ins are marked on that split."""
    split = {name: getattr(data, name) for name in ("validation_share", "shuffles", "stratified", "spaced_test")}
    return _table(key).but(**split).reshuffled()


@lru_cache(maxsize=4)
def _table(key: str) -> Dataset:
    from guiapp.files.importing.examples import EXAMPLES  # the table reader is slow to import
    from guiapp.files.importing.opening import example_dataset

    if key not in EXAMPLES:
        raise ValueError(f"choose from {', '.join(EXAMPLES)}")
    return example_dataset(key)


def _with_columns(data: Dataset, names: Any) -> Dataset:
    """Let the model see the named columns of an example table, or all of them."""
    from guiapp.files.importing.opening import with_columns

    if not (columns := data.columns):
        raise ValueError("set `data.example` first")
    if names == "all":
        return with_columns(data, columns.mostly_filled)
    wanted = msgspec.convert(names, list[str])
    if not set(wanted) <= set(columns.names):
        raise ValueError(f"choose from {', '.join(columns.names)}")
    return with_columns(data, tuple(map(columns.names.index, dict.fromkeys(wanted))))


def _with_features(data: Dataset, names: tuple[str, ...]) -> Dataset:
    """Name the features. If their number changes, the points go, and the scene must place new ones."""
    if len(names) == len(data.features):
        return data.but(features=names)
    if data.world or not 2 <= len(names) <= MOST_FEATURES:
        raise ValueError(f"a world has features of its own, and other data has from 2 to {MOST_FEATURES}")
    return data.cleared().but(features=names, yes_no=(), axes=(0, 1), columns=None, used=(0, 1))


def _places(rows: Any, features: int = 2) -> Floats:
    rows = msgspec.convert(rows, list[list[float]])
    if any(len(row) != features for row in rows):
        raise ValueError(f"each point needs {features} numbers")
    X = np.array(rows, dtype=np.float64).reshape(-1, features)
    if len(X) > MOST_PLACED:
        raise ValueError(f"there are {len(X):,} points, and the limit in a lesson is {MOST_PLACED:,}")
    if not (np.abs(X) < _LARGEST).all():
        raise ValueError(f"every number must be smaller than {_LARGEST:g}")
    return X


def _scattered(groups: Any) -> list[tuple[float, float, str]]:
    """Return points that are spread evenly over boxes. A group is [count, left, right, bottom, top, label]."""
    rows: list[tuple[float, float, str]] = []
    for count, left, right, bottom, top, label in msgspec.convert(
        groups, list[tuple[int, float, float, float, float, str]]
    ):
        if not 0 <= count <= MOST_PLACED - len(rows):
            raise ValueError(f"the counts must not be negative, and may add up to {MOST_PLACED:,} at most")
        shares = (0.5 + np.outer(len(rows) + np.arange(count), _EVEN_STEPS)) % 1
        rows += [(left + x * (right - left), bottom + y * (top - bottom), label) for x, y in shares.tolist()]
    return rows


def _with_copies(data: Dataset, count: int) -> Points:
    """Return the points, with a copy of each of the first validation points among the training points."""
    validation = data.validation
    if not 0 <= count <= len(validation):
        raise ValueError(f"the number of copies must be from 0 to {len(validation)}, the number of validation points")
    return data.points.added(validation.X[:count], validation.y[:count], _TRAINING)


def _placed(owner: Any, key: str, rows: Any) -> Points:
    """Return the points with these rows as the training points, as the validation points, or added."""
    points: Points = owner.points
    if isinstance(owner, Dataset):
        rows = msgspec.convert(rows, list[Annotated[list[Any], Meta(min_length=3)]])
        signs = msgspec.convert([row[-1] for row in rows], list[Literal["+", "-", "−"]])
        y, numbers = np.array([sign == "+" for sign in signs], dtype=bool), [row[:-1] for row in rows]
        if all(len(row) == 2 for row in numbers) and owner.has_many_features:
            X = painted_points(owner, _places(numbers))
        else:
            X = _places(numbers, len(owner.features))
    else:
        X, y = _places(rows), np.zeros(len(rows), dtype=bool)
    if key != "add":
        points = points.without(points.held_out(owner.validation_share) == (key == "validation"))
    return points.added(X, y, PINNED if key == "validation" else _TRAINING)


def plain(value: Any) -> Any:
    """Return a value in a form that TOML and JSON can both hold."""

    def tidied(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: tidied(each) for key, each in value.items() if each is not None}
        return [tidied(each) for each in value] if isinstance(value, list | tuple) else value

    return NONE if value is None else tidied(msgspec.to_builtins(value, enc_hook=lambda number: number.item()))


def _leaves(record: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Yield each value at or below a path, with the key that sets it. Points come after what resamples them."""
    if path in _FILE_ONLY:
        return
    if not isinstance(record, Struct):
        yield path, record
        return
    if isinstance(record, Learner):
        yield f"{path}.model", record.key()
    for name in sorted(record.__struct_fields__, key=lambda name: name == "points"):
        yield from _leaves(getattr(record, name), f"{path}.{name}".lstrip("."))


def _split(document: Document, path: str) -> tuple[Examples, Examples]:
    owner = get(document, path.removesuffix(".points"))
    training, validation = owner.points.split(owner.validation_share)
    return training, validation


def _agrees(document: Document, target: Document, path: str, value: Any) -> bool:
    if isinstance(value, Points):
        pairs = zip(_split(document, path), _split(target, path), strict=True)
        return all(np.array_equal(ours.X, theirs.X) and np.array_equal(ours.y, theirs.y) for ours, theirs in pairs)
    try:
        ours = get(document, path.removesuffix(".model"))
    except LookupError:
        return False
    return bool((ours.key() if isinstance(ours, Learner) else ours) == value)


def _setting(target: Document, path: str, value: Any) -> Changes:
    if not isinstance(value, Points):
        return {path: plain(value)}
    owner, changes = path.removesuffix(".points"), {}
    for key, examples in zip(("training", "validation"), _split(target, path), strict=True):
        rows = examples.X.tolist()
        signed = [[*row, "+" if positive else "-"] for row, positive in zip(rows, examples.y.tolist(), strict=True)]
        changes[f"{owner}.{key}"] = signed if owner == "data" else rows
    return changes


def page_paths(page: str) -> tuple[str, ...]:
    """Return the parts of the document that a page shows."""
    return ("data", "truth_hidden", page) if PAGES[page].points == "data" else (page,)


def changes_between(start: Document, target: Document, paths: Sequence[str]) -> Changes:
    """Return what to set, at or below these paths, to get from one document to the other."""
    wanted: list[tuple[str, Any]] = []
    for path in sorted(paths, key=lambda path: not path.startswith("data")):
        if path == ASK:
            points = target.data.points
            if asked := target.data.places(points.X)[points.split_keys == ASKED][start.data.questions :].tolist():
                wanted.append((ASK, asked))
            continue
        if path in OPENING_TEST:
            wanted.append((path, get(target, path)))
            continue
        try:
            wanted += [leaf for leaf in _leaves(get(target, path), path) if leaf[0] not in VIEW_ONLY]
        except LookupError:  # the setting of a learner that is no longer chosen
            continue
    changes: Changes = {}
    document = start
    for _ in range(2):  # one change can undo another, as a new tree restarts the pruning
        for path, value in wanted:
            settled = ASK in changes if path == ASK else _agrees(document, target, path, value)
            if not settled:
                setting = {ASK: value} if path == ASK else _setting(target, path, value)
                try:
                    document = applied(document, setting)
                except ValueError:
                    if isinstance(value, Points):
                        raise
                    continue  # it belongs to something that may not change, which `first_difference` will find
                changes = {key: old for key, old in changes.items() if key not in setting} | setting
    return changes


def first_difference(document: Document, target: Document) -> str | None:
    """Return a path at which what the document's page would show of the two differs."""
    for part in page_paths(document.page):
        for path, value in _leaves(get(target, part), part):
            if path not in VIEW_ONLY and not _agrees(document, target, path, value):
                return path
    return None


def changes_only(free: Sequence[str], start: Document, target: Document) -> bool:
    """Return whether setting only these paths can lead from one document to what the other's page shows."""
    try:
        return first_difference(applied(start, changes_between(start, target, free)), target) is None
    except ValueError:  # There are more points than a lesson can keep.
        return False


def is_allowed(key: str, free: Sequence[str]) -> bool:
    """Return whether a key of some Changes sets only what these paths leave free."""
    path = f"{key.partition('.')[0]}.points" if key in _POINT_KEYS else key
    return any(path == each or path.startswith(f"{each}.") for each in free)
