"""This module holds all but two features of axis-parallel trees at a row's values, and averages over many rows.

Each function takes the nodes of one or more trees, and a mask of those that are split.
"""

from collections.abc import Iterator

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.hypothesis import Axes
from guiapp.model.learners.trees.nodes import Nodes, Tests, frozen
from guiapp.model.learners.trees.votes import CORNER_SIGNS, box_corners, spread
from guiapp.model.progress import checkpoint

_PAIRS_AT_ONCE = 1 << 21


def _held_tests(nodes: Nodes, split: Bools, axes: Axes) -> Ints:
    """Return the nodes that test a feature other than the axes."""
    return (split & (nodes.tests.feature != axes[0]) & (nodes.tests.feature != axes[1])).nonzero()[0]


def _within_reach(nodes: Nodes, split: Bools, axes: Axes, rows: Floats) -> Bools:
    """Mark, as (nodes, rows), the nodes that some point of each row's slice reaches."""
    held = _held_tests(nodes, split, axes)
    right = rows.T[nodes.tests.feature[held]] > nodes.tests.limit[held, None]
    passes = np.repeat((split[nodes.parent] | (nodes.parent < 0))[:, None], len(rows), axis=1)
    passes[nodes.left[held]], passes[nodes.left[held] + 1] = ~right, right
    return nodes.down_paths(np.logical_and, passes)


def sliced_nodes(nodes: Nodes, split: Bools, row: Floats, axes: Axes) -> Nodes:
    """Return trees of two features, in which each test of another feature gives way to the side that the row takes.

    A node keeps the counts, the label and the share of + that it had.
    """
    feature, _, threshold, limit = nodes.tests
    held = _held_tests(nodes, split, axes)
    # Each node leads to the first one, at or below it, that is a leaf or tests an axis.
    leads_to = np.arange(len(nodes))
    leads_to[held] = nodes.left[held] + (row[feature[held]] > limit[held])
    while (leads_to[leads_to] != leads_to).any():
        leads_to = leads_to[leads_to]
    inner = (
        split & _within_reach(nodes, split, axes, row[None])[:, 0] & (leads_to == np.arange(len(nodes)))
    ).nonzero()[0]

    # The old id of each new node: the roots, and then two children for each inner node.
    old = leads_to[np.concatenate([np.arange(nodes.trees), (nodes.left[inner, None] + [0, 1]).ravel()])]
    left = np.where(split[old], nodes.trees + 2 * inner.searchsorted(old), -1)
    tests = Tests((feature[old] == axes[1]).astype(np.intp), np.zeros((len(old), 2)), threshold[old], limit[old])
    sliced = Nodes(left, tests, nodes.counts[old], nodes.X[:, list(axes)], nodes.rules, nodes.finished)
    sliced.label, sliced.share = frozen(nodes.label[old]), frozen(nodes.share[old])
    sliced.positive_above = nodes.positive_above
    return sliced


def average_of_tree(nodes: Nodes, split: Bools, rows: Floats, axes: Axes, xs: Floats, ys: Floats) -> Floats:
    """Return the (ys, xs) share of one tree's slices that say +. Each + leaf counts once for each row that it suits."""
    leaves = (nodes.label & ~split).nonzero()[0]
    suited = sum(reach.sum(axis=1) for reach in _reach_in_parts(nodes, split, leaves, axes, rows))
    return _sum_of_boxes(box_corners(nodes, leaves, axes, xs, ys), suited, xs, ys) / len(rows)


def average_of_vote(nodes: Nodes, count: int, rows: Floats, axes: Axes, xs: Floats, ys: Floats) -> Floats:
    """Return the (ys, xs) share of the slices in which most of the first `count` trees say +."""
    leaves = (nodes.label & ~nodes.is_inner & (nodes.root < count)).nonzero()[0]
    corners, wins = box_corners(nodes, leaves, axes, xs, ys), np.zeros((len(ys), len(xs)))
    for reach in _reach_in_parts(nodes, nodes.is_inner, leaves, axes, rows):
        for suits in reach.T:
            checkpoint()
            wins += _sum_of_boxes(corners[:, suits], 1, xs, ys) > count // 2
    return wins / len(rows)


def _reach_in_parts(nodes: Nodes, split: Bools, leaves: Ints, axes: Axes, rows: Floats) -> Iterator[Bools]:
    """Yield, for a few rows at a time, the (leaves, rows) marks of the leaves that are in each row's slice."""
    at_once = max(1, _PAIRS_AT_ONCE // len(nodes))
    for start in range(0, len(rows), at_once):
        checkpoint()
        yield _within_reach(nodes, split, axes, rows[start : start + at_once])[leaves]


def _sum_of_boxes(corners: Ints, amounts: Ints | int, xs: Floats, ys: Floats) -> Floats:
    """Return the (ys, xs) total of the amounts of the boxes that cover each place."""
    signs = np.broadcast_to(CORNER_SIGNS * amounts, corners.shape)
    marks = np.bincount(corners.ravel(), signs.ravel(), (len(ys) + 1) * (len(xs) + 1))
    return spread(marks.reshape(len(ys) + 1, -1))
