"""This module reads a classifier that offers only `predict`: on a coarse grid, and finely only near its boundary."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats, as_labels
from guiapp.model.geometry import Rect

_LINES = 257
_COARSE = 4
"""The first reading takes every fourth line."""
_MOST_LANDMARKS = 1500
_MOST_AT_LAST = 3000
"""A boundary so long that its last halving needs more points than this is left at half the resolution."""
_QUICK = 0.025
"""A classifier is quick if it can label the whole grid in this many seconds."""
_UNREAD, _NEGATIVE, _POSITIVE, _BOTH = range(4)
"""These say what has been seen at a node or in a cell. Each label is one bit, so a bitwise or gathers them."""


class LabelGrid(NamedTuple):
    across: Floats
    up: Floats
    labels: Bools
    """The labels have shape (up, across)."""
    quick: bool
    """The classifier is so fast that reading every node would take no noticeable time."""


def predicted(predict: Callable[[Floats], Any], X: Floats) -> Bools:
    """Return one checked label for each point, or raise a ValueError that says what `predict` gave instead."""
    if not len(X):
        return np.zeros(0, dtype=np.bool_)
    answer = predict(X.copy())
    wanted = f"predict must return one label for each of the {len(X):,} points that it is given"
    if answer is None:
        raise ValueError(f"{wanted}, but it returned nothing. Is a return missing?")
    labels = np.asarray(answer)
    if labels.ndim == 0:
        raise ValueError(f"{wanted}, but it returned one {type(answer).__name__}.")
    if labels.shape != (len(X),):
        raise ValueError(f"{wanted}: shape ({len(X)},). It returned shape {labels.shape}.")
    try:
        return as_labels(labels)
    except ValueError:
        seen = ", ".join(list(dict.fromkeys(repr(label)[:20] for label in labels.tolist()))[:3])
        raise ValueError(
            f"predict must return True and False, 1 and 0, or +1 and −1, but it returned values such as {seen}."
        ) from None


def read_labels(decide: Callable[[Floats], Bools], view: Rect, landmarks: Floats | None = None) -> LabelGrid:
    """Label a coarse grid. Twice over, cut each cell with both labels in four, and fill in the other cells.

    The node nearest to each landmark is read too, so that a small island around it is not missed.
    """
    # Halved first, so that the width of a huge view stays finite.
    low, high = view.low / 2, view.high / 2
    across, up = (np.linspace(low[axis], high[axis], _LINES) * 2 for axis in (0, 1))
    seen = np.full((_LINES, _LINES), _UNREAD, dtype=np.uint8)

    def read(wanted: Bools, step: int) -> None:
        rows, columns = (step * index for index in np.nonzero(wanted))
        if len(rows):
            labels = decide(np.column_stack([across[columns], up[rows]]))
            seen[rows, columns] = np.where(labels, _POSITIVE, _NEGATIVE)

    first = np.zeros(seen.shape, dtype=np.bool_)
    first[::_COARSE, ::_COARSE] = True
    if landmarks is not None and len(landmarks) <= _MOST_LANDMARKS and (high > low).all():
        places = (landmarks[view.contains(landmarks)] / 2 - low) / (high - low)
        column, row = np.rint(places * (_LINES - 1)).astype(np.intp).T
        first[row, column] = True
    started = time.perf_counter()
    read(first, 1)
    seconds_for_whole_grid = (time.perf_counter() - started) * _COARSE**2
    quick = seconds_for_whole_grid < _QUICK

    for step in (_COARSE, _COARSE // 2):
        half = step // 2
        nodes = seen[::half, ::half]  # This is a view, so it shares its values with `seen`.
        around = _seen_around_nodes(_seen_in_cells(seen, step))
        near_boundary = (around == _BOTH) & (nodes == _UNREAD)
        if half == 1 and near_boundary.sum() > _MOST_AT_LAST:
            return LabelGrid(across[::2], up[::2], seen[::2, ::2] == _POSITIVE, quick)
        read(near_boundary, half)
        # Each node that is still unread has only one label around it, and takes that label.
        np.copyto(nodes, around, where=nodes == _UNREAD)
    return LabelGrid(across, up, seen == _POSITIVE, quick)


def _seen_in_cells(seen: np.ndarray, step: int) -> np.ndarray:
    """Return the bitwise or of the nodes in each cell of this width, its edges included."""
    for _ in range(2):
        seen = np.bitwise_or.reduce([seen[start:][: _LINES - 1 : step] for start in range(step + 1)]).T
    return seen


def _seen_around_nodes(cells: np.ndarray) -> np.ndarray:
    """Return, for each node of a grid twice as fine, the bitwise or of the cells that it touches."""
    for _ in range(2):
        doubled = np.pad(cells.repeat(2, axis=0), ((1, 1), (0, 0)))
        cells = (doubled[1:] | doubled[:-1]).T
    return cells
