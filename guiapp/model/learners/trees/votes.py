"""This module counts how many trees of a batch say + at each point.

The trees may come in stages, such as depths: node i exists from `stage[i]` on, and never before its parent. The result
equals asking every tree, as it is at every stage, about every point.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Floats, Ints
from guiapp.model.core.hypothesis import Axes
from guiapp.model.learners.trees.cells import PLANE, boxes_between
from guiapp.model.learners.trees.nodes import Nodes
from guiapp.model.progress import checkpoint

_PAIRS_AT_ONCE = 1 << 17
_CELLS_PER_DESCENT = 30
"""Summing this many cells of a grid takes as long as sending one point down one tree."""
_MOST_CELLS = 1 << 23
_LONG_ROW = 250
"""From this length on, adding a grid's rows one by one is quicker than numpy's cumulative sum down the columns."""

CORNER_SIGNS = np.array([[1], [-1], [-1], [1]], dtype=np.int32)


def votes_at(batch: Nodes, stage: Ints, stages: int, X: Floats) -> Ints:
    """Count the trees that say + at each stage and point, as (stages, points)."""
    if (on_grid := votes_by_grid(batch, stage, stages, X)) is not None:
        return on_grid
    labels, votes = batch.labels_by_stage(stage, stages), np.empty((len(X), stages), dtype=np.intp)
    for some, leaves in leaves_in_parts(batch, X):
        votes[some] = labels.take(leaves, axis=0).sum(axis=0, dtype=np.int32)
    return votes.T


def leaves_in_parts(batch: Nodes, X: Floats) -> Iterator[tuple[slice, Ints]]:
    """Yield, for a few points at a time, the (trees, points) leaves that they reach."""
    at_once = max(1, _PAIRS_AT_ONCE // batch.trees)
    for start in range(0, len(X), at_once):
        some = X[start : start + at_once]
        roots, rows = np.arange(batch.trees).repeat(len(some)), np.tile(np.arange(len(some)), batch.trees)
        leaves = batch.descend(some, batch.is_inner, roots, rows)
        yield slice(start, start + at_once), leaves.reshape(batch.trees, -1)


def votes_by_grid(batch: Nodes, stage: Ints, stages: int, X: Floats) -> Ints | None:
    """Compute `votes_at` from the grid of lines through the points. Return None if descending is quicker."""
    if batch.feature_count != 2:
        return None
    (xs, column), (ys, row) = (np.unique(values, return_inverse=True) for values in X.T)
    most = min(_CELLS_PER_DESCENT * batch.trees * len(X) / stages, _MOST_CELLS)
    if not batch.is_axis_parallel or len(xs) * len(ys) >= most:
        return None
    # Each row of marks sums to 0, so the running sum along a row may start at the top of the grid. That lets it go from
    # one point to the next in a single stride.
    ends, place = np.unique(row * (len(xs) + 1) + column + 1, return_inverse=True)
    votes = np.empty((stages, len(X)), dtype=np.intp)
    for index, marks in enumerate(_marks_by_stage(batch, stage, stages, xs, ys)):
        strides = np.add.reduceat(_summed_down(marks.copy()).ravel(), np.append(0, ends), dtype=marks.dtype)
        votes[index] = strides.cumsum(dtype=marks.dtype)[place]
    return votes


def votes_on_grid(batch: Nodes, stage: Ints, stages: int, xs: Floats, ys: Floats) -> Iterator[NDArray]:
    """Yield the (ys, xs) votes of axis-parallel trees at each stage. The xs and ys must rise."""
    return map(spread, _marks_by_stage(batch, stage, stages, xs, ys))


def _marks_by_stage(batch: Nodes, stage: Ints, stages: int, xs: Floats, ys: Floats) -> Iterator[NDArray]:
    """Yield one (ys + 1, xs + 1) array again and again, as each stage adds its marks.

    Within its box, a node changes its parent's vote by −1, 0 or +1. That change is marked at the box's four corners,
    with alternating signs, and sums along both axes then spread it over the box.
    """
    change = batch.label.astype(np.int32) - (batch.label[batch.parent] & (batch.parent >= 0))
    ids = change.nonzero()[0]
    corners = box_corners(batch, ids, PLANE, xs, ys)
    # The sums may wrap around on the way, but each ends as a count of trees, which fits.
    kind = np.min_scalar_type(batch.trees)
    signs = (change[ids] * CORNER_SIGNS).astype(kind)
    marks, stage = np.zeros((len(ys) + 1, len(xs) + 1), dtype=kind), stage[ids]
    for index in range(stages):
        checkpoint()
        now = (stage == index).nonzero()[0]
        np.add.at(marks.ravel(), corners[:, now].ravel(), signs[:, now].ravel())
        yield marks


def box_corners(nodes: Nodes, ids: Ints, axes: Axes, xs: Floats, ys: Floats) -> Ints:
    """Return the (4, ids) places of these nodes' corners in a flattened (ys + 1, xs + 1) grid of marks."""
    limits, feature = nodes.tests.limit[nodes.inner], nodes.tests.feature[nodes.inner]
    cuts = np.zeros(len(limits), dtype=np.int32)
    for lines, axis in zip((xs, ys), axes, strict=True):
        among = nodes.by_limit[feature[nodes.by_limit] == axis]  # Rising values are found several times as fast.
        cuts[among] = lines.searchsorted(limits[among], side="right")
    boxes = boxes_between(nodes, cuts, len(xs) + len(ys), axes).take(ids, axis=0).T.astype(np.intp, order="C")
    columns, rows = boxes[:2].clip(0, len(xs)), boxes[2:].clip(0, len(ys))
    return (rows[:, None] * (len(xs) + 1) + columns).reshape(4, -1)


def spread(marks: NDArray) -> NDArray:
    """Spread the marks at the corners of boxes over those boxes."""
    return _summed_down(marks.cumsum(axis=1, dtype=marks.dtype))[:-1, :-1]


def _summed_down(grid: NDArray) -> NDArray:
    """Replace each column by its running sum."""
    if grid.shape[1] < _LONG_ROW:
        return grid.cumsum(axis=0, dtype=grid.dtype, out=grid)
    for above, row in pairwise(grid):
        row += above
    return grid
