"""This module finds the part of the plane that each node covers, and how much of a world lies there."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.hypothesis import Axes
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees.nodes import Nodes, frozen
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.distribution import Distribution
from guiapp.model.worlds.world import World

PLANE: Axes = (0, 1)


class Cells(NamedTuple):
    """These are every node's polygon and cut within one view."""

    corners: Floats
    """These (all corners, 2) places run polygon after polygon, each anticlockwise."""
    start: Ints
    length: Ints
    """A node has this many corners, from its `start`. A node that is out of view has none."""
    cuts: Floats
    """These (nodes, 2, 2) segments are NaN where there is no cut in view."""

    def polygons(self, ids: Ints) -> list[Floats]:
        """Return the polygons of those of these nodes that are in view."""
        ids = ids[self.length[ids] > 0]
        start = self.start[ids]
        return [self.corners[a:b] for a, b in zip(start.tolist(), (start + self.length[ids]).tolist(), strict=True)]

    def edges(self, ids: Ints) -> tuple[Floats, Ints]:
        """Return these nodes' (e, 2, 2) edges, and for each edge its node's place in `ids`."""
        owner = np.arange(len(ids)).repeat(self.length[ids])
        start, length = self.start[ids][owner], self.length[ids][owner]
        around = np.arange(len(owner)) - (self.length[ids].cumsum() - self.length[ids])[owner]
        return self.corners[np.array([start + around, start + (around + 1) % length]).T], owner


class Partition:
    """This is the geometry of one grown tree. It remembers two views and a world, so that pruning is quick."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self._cells: dict[tuple[Rect, Axes], Cells] = {}
        self._masses: tuple[Distribution, Floats] | None = None

    def boxes(self, features: Sequence[int]) -> Floats:
        """Return each node's low and high edge along each of these features in turn, for an axis-parallel tree."""
        return boxes_between(self.nodes, self.nodes.tests.limit[self.nodes.inner], np.inf, features)

    @cached_property
    def _plane_boxes(self) -> Floats:
        return self.boxes(PLANE)

    def cells(self, view: Rect, axes: Axes = PLANE) -> Cells:
        """Return the cells as they are seen along these axes. With more than two features they may overlap."""
        known, key = self._cells, (view, axes)
        if key not in known:
            if self.nodes.is_axis_parallel:
                cells = self._clipped_boxes(view, axes)
            else:
                cells = _clipped_polygons(self.nodes, view, axes)
            known = self._cells = dict([*list(known.items())[-1:], (key, Cells(*map(frozen, cells)))])
        return known[key]

    def masses(self, world: World) -> Floats:
        """Return the (nodes, 2) probabilities of [truth −, truth +] in each node's cell."""
        world = world.seen_through(self.nodes.feature_count)
        known = self._masses
        if known is None or known[0] is not world.distribution:
            leaves = self.nodes.leaves
            if self.nodes.is_axis_parallel:
                by_leaf = world.box_masses(self._plane_boxes[leaves])
            else:
                by_leaf = world.polygon_masses(*self.cells(world.plane).edges(leaves), len(leaves))
            if world.useless:
                # Useless features are uniform from 0 to 1 and independent, so each interval counts by its length.
                edges = self.boxes(range(2, world.feature_count))[leaves].clip(0, 1)
                by_leaf = by_leaf * (edges[:, 1::2] - edges[:, ::2]).prod(axis=1, keepdims=True)
            known = self._masses = world.distribution, self.nodes.totals(np.asarray(by_leaf, dtype=np.float64))
        return known[1]

    def _clipped_boxes(self, view: Rect, axes: Axes) -> Cells:
        """Return the cells of a tree with no slanted test. Each is its node's box, cut down to the view."""
        nodes, ids = self.nodes, np.arange(len(self.nodes))
        whole_boxes = self._plane_boxes if axes == PLANE else self.boxes(axes)
        boxes = whole_boxes.clip(view.low.repeat(2), view.high.repeat(2))
        left, right, bottom, top = range(4)  # These are the columns of `boxes`.
        visible = (boxes[:, left] < boxes[:, right]) & (boxes[:, bottom] < boxes[:, top])
        corners = boxes[:, [left, bottom, right, bottom, right, top, left, top]].reshape(-1, 2)

        # A cut starts as its box's diagonal. Both of its ends then move onto the threshold, along the tested axis.
        cuts = boxes[:, [left, bottom, right, top]].reshape(-1, 2, 2)
        feature, threshold = nodes.tests.feature, nodes.tests.threshold
        tests_across, tests_up = feature == axes[0], feature == axes[1]
        axis = np.where(tests_up, 1, 0)
        crosses_box = (cuts[ids, 0, axis] <= threshold) & (threshold <= cuts[ids, 1, axis])
        cuts[ids, :, axis] = threshold[:, None]
        drawn = visible & crosses_box & nodes.is_inner & (tests_across | tests_up)
        cuts[~drawn] = np.nan
        return Cells(corners, start=4 * ids, length=np.where(visible, 4, 0), cuts=cuts)


def rings_around_cells(xs: Floats, ys: Floats, inside: Bools) -> list[Floats]:
    """Outline some (rows, columns) cells of the grid with these lines, as rings for the even-odd rule.

    The outline turns where an odd number of the four cells around a crossing are inside. Along any line of the grid,
    an edge joins the first such corner to the second, the third to the fourth, and so on.
    """
    padded = np.pad(inside, 1)
    changes = padded[1:] != padded[:-1]
    row, column = np.divmod(np.flatnonzero(changes[:, 1:] != changes[:, :-1]), len(xs))
    # Corner i is joined to i ^ 1 along its row, and to vertical[i] along its column.
    by_column, vertical = column.argsort(kind="stable"), np.empty_like(row)
    vertical[by_column] = by_column[np.arange(len(row)) ^ 1]
    corners, following, rings = np.column_stack([xs[column], ys[row]]), vertical.tolist(), []
    seen = [False] * (len(row) // 2)
    for corner in range(0, len(row), 2):
        ring = []
        while not seen[corner // 2]:
            seen[corner // 2] = True
            ring += [corner, corner ^ 1]
            corner = following[corner ^ 1]
        if ring:
            rings.append(corners[[*ring, ring[0]]])
    return rings


def masses_of_cells(world: World, xs: Floats, ys: Floats, inside: Bools) -> Floats:
    """Return P(truth −) and P(truth +) in the marked cells of the grid with these lines.

    This adds up what lies below and left of each corner of their outline, with alternating signs.
    """
    signs: NDArray = np.diff(np.diff(np.pad(inside, 1).view(np.int8), axis=0), axis=1).ravel()
    corners = np.flatnonzero(signs != 0)
    row, column = np.divmod(corners, len(xs))
    far = np.full(len(corners), -np.inf)
    return signs[corners] @ world.box_masses(np.column_stack([far, xs[column], far, ys[row]]))


def boxes_between(nodes: Nodes, cuts: NDArray, far: float, features: Sequence[int] = PLANE) -> NDArray:
    """Return each node's low and high edge along each of these features, given where each inner node cuts its own.

    An open side is at ±`far`.
    """
    column_of = np.full(nodes.feature_count, -1)
    column_of[list(features)] = 2 * np.arange(len(features))
    left, column = nodes.left[nodes.inner], column_of[nodes.tests.feature[nodes.inner]]
    if len(features) < nodes.feature_count:
        left, cuts, column = (array[column >= 0] for array in (left, cuts, column))
    # With the lower edges negated, every edge is the least along the path from the root.
    edges = np.full((len(nodes), 2 * len(features)), far, dtype=cuts.dtype)
    edges[left, column + 1], edges[left + 1, column] = cuts, -cuts
    boxes = nodes.down_paths(np.minimum, edges) * np.array([-1, 1] * len(features), dtype=cuts.dtype)
    # A hand-made test can lie outside its node's box, which leaves one side with no area.
    np.maximum(boxes[:, ::2], boxes[:, 1::2], out=boxes[:, 1::2])
    return boxes


@np.errstate(over="ignore", invalid="ignore")
def _clipped_polygons(nodes: Nodes, view: Rect, axes: Axes) -> Cells:
    """Clip the view down the tree by Sutherland and Hodgman's method, a whole level at once."""
    # As complex numbers, corners are single items. `owner` is each one's node, and a polygon's corners are adjacent.
    corners, owner = view.corners().view(np.complex128).ravel(), np.zeros(4, dtype=np.intp)
    levels, crossings, (across, up) = [(corners, owner)], [], nodes.weights.T[list(axes)]
    while len(keep := nodes.is_inner.take(owner).nonzero()[0]):
        checkpoint()
        corners, owner = corners.take(keep), owner.take(keep)
        # Each corner leads to the next, and a polygon's last to its first.
        fences = np.ones(len(owner) + 1, dtype=np.bool_)
        np.not_equal(owner[1:], owner[:-1], out=fences[1:-1])
        following = np.arange(1, len(fences))
        following[fences[1:]] = fences[:-1].nonzero()[0]

        past = across.take(owner) * corners.real + up.take(owner) * corners.imag - nodes.tests.limit.take(owner)
        right = past > 0
        crossed = right != right.take(following)
        edge = crossed.nonzero()[0]
        ahead, here, depth = following.take(edge), corners.take(edge), past.take(edge)
        meeting = here + depth / (depth - past.take(ahead)) * (corners.take(ahead) - here)
        crossings.append((meeting, owner.take(edge), right.take(edge)))

        # Each corner is followed by its edge's crossing, if it has one. Both children get the crossings.
        slots = corners.repeat(2)
        slots[2 * edge + 1] = meeting
        kept = np.empty((2, len(owner), 2), dtype=np.bool_)
        kept[0, :, 0], kept[1, :, 0], kept[:, :, 1] = ~right, right, crossed
        side, slot = kept.reshape(2, -1).nonzero()
        corners, owner = slots.take(slot), nodes.left.take(owner.take(slot >> 1)) + side
        levels.append((corners, owner))

    corners, owner = map(np.concatenate, zip(*levels, strict=True))
    start = np.zeros(len(nodes), dtype=np.intp)
    firsts = np.diff(owner, prepend=-1).nonzero()[0]
    start[owner[firsts]] = firsts
    cuts = np.full((len(nodes), 2), complex(np.nan, np.nan))
    if crossings:
        meeting, cut_node, leaving = map(np.concatenate, zip(*crossings, strict=True))
        cuts[cut_node, leaving.astype(np.intp)] = meeting
    length = np.bincount(owner, minlength=len(nodes))
    return Cells(corners.view(np.float64).reshape(-1, 2), start, length, cuts.view(np.float64).reshape(-1, 2, 2))
