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


@dataclass(frozen=True, eq=False)
class _Nodes:
    """This describes the nodes to place, in the order of drawing."""

    row: Ints
    widths: Floats
    """These are the (details, nodes) widths that they need."""
    examples: Ints
    boxed: Bools
    """These nodes show a test, or need as much room as one."""
    emphasised: Bools

    def sum_by_row(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.row, values).astype(np.float64)

    def any_by_row(self, flags: Bools) -> Bools:
        return self.sum_by_row(flags) > 0


def lay_out(
    tree: Tree, width: float, height: float, sizes: Sizes, wide: Ints, first: int | None, swapped: Bools | None = None
) -> TreeLayout:
    """Place the nodes. `wide` leaves need as much room as a test, and `first` is drawn large, with all its details.

    The children of the `swapped` nodes change places, so that yes goes left there too.
    """
    order, (start, end) = tree.nodes, tree.grown.span
    if swapped is not None and swapped.any():
        start, end = _swapped_span(tree, swapped)
        order = order[np.lexsort([start[order], tree.level[order]])]

    boxed = tree.split[order] | (len(wide) > 0 and np.isin(order, wide))
    widths = np.where(boxed, np.array(sizes.inner, dtype=np.float64)[:, None], np.array(sizes.leaf)[:, None])
    emphasised = order == first
    emphasis = float(np.clip(min(0.5 * width / sizes.inner[-1], 0.4 * height / sizes.row[-1]), 1, EMPHASIS))
    widths[:, emphasised] = np.minimum(widths[-1, emphasised] * emphasis, 0.8 * width)
    nodes = _Nodes(tree.level[order], widths, tree.counts[order].sum(axis=1), boxed, emphasised)

    emphasised_height = min(sizes.row[-1] * emphasis, 0.6 * height)
    details, heights = _choose_details(nodes, width, height, sizes, emphasised_height)
    room = _squeezed(nodes, widths[details, np.arange(len(order))], width)
    widest = sizes.inner[-1] * 1.3 * tree.leaf_count
    across = _spread(_ideal_places(tree, start, end)[order], room, nodes.row, width, widest)
    row_middles = heights.cumsum() - heights / 2
    centres = np.column_stack([across, row_middles[nodes.row]])
    return TreeLayout(order, centres, details, room, heights[nodes.row], emphasis)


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
    nodes: _Nodes, width: float, height: float, sizes: Sizes, emphasised_height: float
) -> tuple[Ints, Floats]:
    """Return the detail of each node, and the height of each row."""
    labelled = _labels_that_fit(nodes, width)
    # Below the top two rows, a row is labelled only if all its tests fit, and those of the rows above.
    # A few labels among many dots would hide the tree's shape.
    complete = np.logical_and.accumulate(~nodes.any_by_row(nodes.boxed & ~labelled))
    complete[:2] = True
    labelled &= complete[nodes.row] | nodes.emphasised

    wide_enough = {
        Detail.TEST: nodes.any_by_row(labelled),
        Detail.COUNTS: complete & (nodes.sum_by_row(nodes.widths[Detail.COUNTS]) <= width),
    }
    emphasised_rows = nodes.any_by_row(nodes.emphasised)
    row_details, heights = _share_height(wide_enough, emphasised_rows, height, sizes, emphasised_height)
    has_room_beside = nodes.sum_by_row(nodes.widths[Detail.BESIDE]) <= 0.9 * width
    row_details[(row_details == Detail.TEST) & complete & has_room_beside] = Detail.BESIDE

    details = row_details[nodes.row]
    details[~labelled & (details == Detail.TEST)] = Detail.DOT
    details[nodes.emphasised] = Detail.COUNTS
    return details, heights


def _labels_that_fit(nodes: _Nodes, width: float) -> Bools:
    """Label the nodes of each row while there is room: the emphasised one, then tests, then leaves, largest first."""
    order = np.lexsort((-nodes.examples, ~nodes.boxed, ~nodes.emphasised, nodes.row))
    extra = (nodes.widths[Detail.TEST] - nodes.widths[Detail.DOT])[order]
    running_total = extra.cumsum()
    row_starts = nodes.row.searchsorted(nodes.row)
    spent_in_row = running_total - (running_total - extra)[row_starts]
    spare = width - nodes.sum_by_row(nodes.widths[Detail.DOT])
    fits = np.empty(len(order), dtype=bool)
    fits[order] = spent_in_row <= spare[nodes.row]
    return fits


def _share_height(
    wide_enough: dict[Detail, Bools], emphasised: Bools, height: float, sizes: Sizes, emphasised_height: float
) -> tuple[Ints, Floats]:
    """Return each row's detail and height. Rows start as dots, and gain detail from the top while there is room."""
    rows = len(emphasised)
    free_height = height - emphasised_height if emphasised.any() else height
    heights = np.where(emphasised, emphasised_height, min(sizes.row[Detail.DOT], free_height / rows * 0.6))
    details = np.full(rows, Detail.DOT, dtype=np.intp)
    turn = np.argsort(~emphasised, kind="stable")  # The emphasised row goes before the top one.
    for lower, higher in ((Detail.DOT, Detail.TEST), (Detail.TEST, Detail.COUNTS)):
        raised = wide_enough[higher] & (details == lower)
        cost = np.where(raised, np.maximum(sizes.row[higher] - heights, 0), 0)
        raised[turn] &= cost[turn].cumsum() <= height - heights.sum()
        heights[raised] = np.maximum(heights[raised], sizes.row[higher])
        details[raised] = higher

    # What is left goes first to the rows of dots, and then to all rows alike.
    dots = (details == Detail.DOT) & ~emphasised
    if dots.any():
        heights[dots] += min((height - heights.sum()) / dots.sum(), sizes.row[Detail.TEST] - heights[dots][0])
    heights += min((height - heights.sum()) / rows, sizes.row[-1])
    return details, heights


def _squeezed(nodes: _Nodes, room: Floats, width: float) -> Floats:
    """Narrow the nodes of each row that is too wide, except the emphasised one. Only a row of dots can be too wide."""
    kept = nodes.sum_by_row(np.where(nodes.emphasised, room, 0))
    others = nodes.sum_by_row(np.where(nodes.emphasised, 0, room))
    factor = np.minimum(1, (width - kept) / np.maximum(others, 1))
    return np.where(nodes.emphasised, room, room * factor[nodes.row])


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
