"""Places a tree's nodes so that none overlaps another.

Type never shrinks. Like a map, the diagram labels as many nodes as its size allows, the largest first, and draws the
rest as dots. Zooming in gives it more room, and so more labels.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.learners.trees import Tree

EMPHASIS = 1.4
"""The node under discussion is drawn this much larger than the others."""


class Detail(IntEnum):
    DOT = 0
    TEST = 1
    """A node shows its test and its class mix, and a leaf shows its label."""
    BESIDE = 2
    """The counts are added on the same line."""
    COUNTS = 3
    """The counts are added on a line of their own."""


@dataclass(frozen=True)
class Sizes:
    """The sizes are in pixels, include the gaps, and are indexed by Detail."""

    inner: tuple[float, ...]
    leaf: tuple[float, ...]
    row: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class TreeLayout:
    """The arrays are in the order of drawing: row by row, left to right."""

    nodes: Ints
    centres: Floats
    """These (n, 2) pixels are measured from the top left."""
    details: Ints
    room: Floats
    """This is the most that each node may measure across."""
    row_height: Floats
    emphasis: float = 1.0
    """This is the scale of the node under discussion, which is EMPHASIS, if there is room."""


def full_size(tree: Tree, sizes: Sizes) -> Floats:
    """Return the width and height at which every node shows everything."""
    nodes = tree.nodes
    widths = np.where(tree.split[nodes], sizes.inner[-1], sizes.leaf[-1])
    return np.array([np.bincount(tree.level[nodes], widths).max() * 1.15, (tree.depth + 1) * sizes.row[-1] * 1.15])


def lay_out(
    tree: Tree, width: float, height: float, sizes: Sizes, wide: Ints, first: int | None, swapped: Bools | None = None
) -> TreeLayout:
    """Place the nodes. `wide` leaves need as much room as a test, and `first` is drawn large, with all its details.

    The children of the `swapped` nodes change places, so that yes goes left there too.
    """
    nodes, (start, end) = tree.nodes, tree.grown.span
    if swapped is not None and swapped.any():
        start, end = _swapped_span(tree, swapped)
        nodes = nodes[np.lexsort([start[nodes], tree.level[nodes]])]
    level = tree.level[nodes]
    boxed = tree.split[nodes] | (len(wide) > 0 and np.isin(nodes, wide))
    # (4, n): each node's width at each detail
    needs = np.where(boxed, np.array(sizes.inner, dtype=np.float64)[:, None], np.array(sizes.leaf)[:, None])
    weight = np.where(nodes == first, np.inf, tree.counts[nodes].sum(axis=1))
    spotlit = nodes == first
    emphasis = float(np.clip(min(0.5 * width / sizes.inner[-1], 0.4 * height / sizes.row[-1]), 1, EMPHASIS))
    needs[:, spotlit] = np.minimum(needs[-1, spotlit] * emphasis, 0.8 * width)
    tall = min(sizes.row[-1] * emphasis, 0.6 * height)
    details, heights = _choose_details(level, needs, weight, boxed, width, height, sizes, tall)
    details[spotlit] = Detail.COUNTS
    room = needs[details, np.arange(len(nodes))]
    kept = np.bincount(level, np.where(spotlit, room, 0))
    rest = np.bincount(level, np.where(spotlit, 0, room))
    room[~spotlit] *= np.minimum(1, (width - kept) / np.maximum(rest, 1))[level[~spotlit]]  # only dots are squeezed
    across = _spread(
        _ideal_places(tree, start, end)[nodes], room, level, width, sizes.inner[-1] * 1.3 * tree.leaf_count
    )
    centres = np.column_stack([across, (heights.cumsum() - heights / 2)[level]])
    return TreeLayout(nodes, centres, details, room, heights[level], emphasis)


def _swapped_span(tree: Tree, swapped: Bools) -> tuple[Ints, Ints]:
    """Return each node's first leaf and one past its last, when the children of these nodes change places."""
    grown, (start, end) = tree.grown, tree.grown.span
    left, leaves, shift = grown.left[swapped], end - start, np.zeros_like(start)
    shift[left], shift[left + 1] = leaves[left + 1], -leaves[left]
    shift = grown.down_paths(np.add, shift)
    return start + shift, end + shift


def _ideal_places(tree: Tree, start: Ints, end: Ints) -> Floats:
    """Return the middle of each node's leaves, from 0 to 1, when the leaves are evenly spaced."""
    starts = np.sort(start[tree.leaves])
    return (starts.searchsorted(start) + starts.searchsorted(end)) / (2 * tree.leaf_count)


def _choose_details(
    level: Ints,
    needs: Floats,
    weight: Floats,
    boxed: np.ndarray,
    width: float,
    height: float,
    sizes: Sizes,
    tall: float,
) -> tuple[Ints, Floats]:
    """Return the detail of each node, and the height of each row. That of the first node is at least `tall`."""
    rows = int(level[-1]) + 1
    # Within a row, in order of importance, label nodes while there is room across.
    order = np.lexsort((-weight, ~boxed & np.isfinite(weight), level))
    extra = (needs[Detail.TEST] - needs[Detail.DOT])[order]
    spent = extra.cumsum() - (extra.cumsum() - extra)[level.searchsorted(level)]
    fits = np.empty(len(level), dtype=bool)
    fits[order] = spent <= (width - np.bincount(level, needs[Detail.DOT]))[level]
    # Below the top, a row is labelled only if all its tests fit, and those of the rows above: a few labels among many
    # dots would hide the tree's shape.
    complete = np.logical_and.accumulate(np.bincount(level, boxed & ~fits) == 0) | (np.arange(rows) < 2)
    spotlit = np.bincount(level, np.isinf(weight)) > 0
    fits &= complete[level] | np.isinf(weight)
    possible = np.bincount(level, fits) > 0, complete & (np.bincount(level, needs[Detail.COUNTS]) <= width)
    # From the top, give rows more height while there is room down. The row of the first node goes before all.
    turn = np.argsort(~spotlit, kind="stable")
    free_height = height - tall if spotlit.any() else height
    heights = np.where(spotlit, tall, min(sizes.row[Detail.DOT], free_height / rows * 0.6))
    row_details = np.zeros(rows, dtype=np.intp)
    for detail, able in zip((Detail.TEST, Detail.COUNTS), possible, strict=True):
        able &= (row_details > Detail.DOT) == (detail > Detail.TEST)
        cost = np.where(able, np.maximum(sizes.row[detail] - heights, 0), 0)[turn].cumsum()
        able[turn] &= cost <= height - heights.sum()
        heights[able], row_details[able] = np.maximum(heights[able], sizes.row[detail]), detail
    has_room_beside = np.bincount(level, needs[Detail.BESIDE]) <= 0.9 * width
    row_details[(row_details == Detail.TEST) & complete & has_room_beside] = Detail.BESIDE
    plain = (row_details == Detail.DOT) & ~spotlit
    if plain.any():
        heights[plain] += min((height - heights.sum()) / plain.sum(), sizes.row[Detail.TEST] - heights[plain][0])
    heights += min((height - heights.sum()) / rows, sizes.row[-1])
    return np.where(fits | (row_details[level] > Detail.TEST), row_details[level], Detail.DOT), heights


def _spread(ideal: Floats, room: Floats, level: Ints, width: float, widest: float) -> Floats:
    """Move nodes from their ideal places as little as it takes to part them, within each row."""
    ends = room.cumsum()
    before = ends - room - (ends - room)[level.searchsorted(level)]
    slack = (width - np.bincount(level, room))[level]
    # With the nodes' own widths taken out, parted means in order. Lifting each row above the last sorts all at once.
    wanted = width / 2 + (ideal - 0.5) * min(width, widest) - before - room / 2
    lift = level * 4.0 * width
    pushed_right = np.maximum.accumulate(wanted + lift)
    pushed_left = np.minimum.accumulate((wanted + lift)[::-1])[::-1]
    return np.clip((pushed_right + pushed_left) / 2 - lift, 0, np.maximum(slack, 0)) + before + room / 2
