"""The arrays of a grown tree are shared by every tree that is cut down from it."""

from copy import copy
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.learners.trees.scan import project
from guiapp.model.progress import checkpoint

Number = TypeVar("Number", bound=np.number)

_POINTS_AT_ONCE = 32_768

SLANTED = -1
"""This stands for the feature of a test that is not `feature ≤ t`."""


class Rules(NamedTuple):
    """The rules say how a tree is grown."""

    max_depth: int | None
    min_leaf: int
    max_accuracy: float
    criterion: str
    oblique: bool
    at_root: bool = True
    """This is False for the points of a node further down, where separability is not always tested."""


class Tests(NamedTuple):
    """Each test is `x[feature] ≤ threshold` or, where the feature is SLANTED, `slant·x ≤ threshold` on the plane.

    Points are compared with `limit`, which allows for rounding.
    """

    feature: Ints
    slant: Floats
    threshold: Floats
    limit: Floats

    @classmethod
    def blank(cls, count: int) -> "Tests":
        return cls(np.zeros(count, dtype=np.intp), np.zeros((count, 2)), np.zeros(count), np.zeros(count))

    @classmethod
    def of_lines(cls, weights: Floats, threshold: Floats, limit: Floats) -> "Tests":
        """Return the tests `weights·x ≤ threshold`. Only two features can have a slanted one."""
        alone = (np.count_nonzero(weights, axis=1) == 1) & (weights.max(axis=1) == 1)
        slant = weights if weights.shape[1] == 2 else np.zeros((len(weights), 2))
        return cls(np.where(alone, weights.argmax(axis=1), SLANTED), slant, threshold, limit)

    def put(self, ids: Ints, tests: "Tests") -> None:
        for mine, theirs in zip(self, tests, strict=True):
            mine[ids] = theirs


def frozen(array: NDArray) -> NDArray:
    array.setflags(write=False)
    return array


class Nodes:
    """This holds one tree, or several with their roots first. A right child's id is one more than its sibling's."""

    def __init__(self, left: Ints, tests: Tests, counts: Ints, X: Floats, rules: Rules, finished: bool = True) -> None:
        self.left: Ints = frozen(left)
        self.tests = Tests(*map(frozen, tests))
        self.counts: Ints = frozen(counts)
        self.X: Floats = frozen(X)
        self.rules = rules
        self.finished = finished
        self.is_inner: Bools = frozen(left >= 0)
        self.inner: Ints = self.is_inner.nonzero()[0]
        self.positive_above: float | None = None
        """A node says + if its share of + is above this. With None it says its majority."""
        self.trees = len(left) - 2 * len(self.inner)

    def __len__(self) -> int:
        return len(self.left)

    @property
    def feature_count(self) -> int:
        return self.X.shape[1]

    @cached_property
    def weights(self) -> Floats:
        """Return the (nodes, d) weights that write each test as `weights·x ≤ threshold`. A leaf's are zero."""
        feature, weights = self.tests.feature, np.zeros((len(self), self.feature_count))
        upright = self.inner[feature[self.inner] != SLANTED]
        weights[upright, feature[upright]] = 1
        if not self.is_axis_parallel:
            weights[feature == SLANTED] = self.tests.slant[feature == SLANTED]
        return frozen(weights)

    @cached_property
    def parent(self) -> Ints:
        parent = np.full(len(self), -1, dtype=np.intp)
        left = self.left[self.inner]
        parent[left] = parent[left + 1] = self.inner
        return frozen(parent)

    @cached_property
    def _leaps(self) -> list[Ints]:
        """Return each node's ancestor 1, 2, 4, … levels up, stopping at its root. The last leap always gets there."""
        leaps = [np.where(self.parent < 0, np.arange(len(self)), self.parent)]
        while leaps[-1].max() >= self.trees:
            leaps.append(leaps[-1].take(leaps[-1]))
        return [*leaps, leaps[-1].take(leaps[-1])]

    def down_paths(self, combine: np.ufunc, values: NDArray) -> NDArray:
        """Combine the values from the root down to each node. For a sum, the roots' values must be zero."""
        for leap in self._leaps:
            values = combine(values, values.take(leap, axis=0))
        return values

    @cached_property
    def level(self) -> Ints:
        return frozen(self.down_paths(np.add, (self.parent >= 0).astype(np.intp)))

    @cached_property
    def root(self) -> Ints:
        """Return each node's root, which is also the number of its tree."""
        return frozen(self._leaps[-1])

    def one_tree(self, root: int, X: Floats) -> "Nodes":
        """Return the nodes of one of several trees, given the points that it was grown on."""
        ids = (self.root == root).nonzero()[0]
        left = np.where(self.is_inner[ids], ids.searchsorted(self.left[ids]), -1)
        return Nodes(left, Tests._make(array[ids] for array in self.tests), self.counts[ids], X, self.rules)

    @cached_property
    def by_limit(self) -> Ints:
        """Return the places in `inner` that put the tests' limits in rising order."""
        return self.tests.limit[self.inner].argsort()

    @cached_property
    def label(self) -> Bools:
        """Return each node's training majority. A tie takes the parent's label, and − at the root."""
        negatives, positives = self.counts.T
        decided = (negatives != positives) | (self.parent < 0)
        # Ids grow down a path, so the largest decided id on it is the nearest.
        nearest = self.down_paths(np.maximum, np.where(decided, np.arange(len(self)), 0))
        return frozen((positives > negatives)[nearest])

    @cached_property
    def share(self) -> Floats:
        """Return the share of + among each node's training points. An empty node takes its parent's, or 0."""
        points = self.counts.sum(axis=1)
        nearest = self.down_paths(np.maximum, np.where(points > 0, np.arange(len(self)), self.root))
        return frozen((self.counts[:, 1] / np.maximum(points, 1))[nearest])

    def at_threshold(self, threshold: float) -> "Nodes":
        """Return the same nodes, each labelled + if its share of + is above the threshold."""
        relabelled = copy(self)
        relabelled.label, relabelled.positive_above = frozen(self.share > threshold), threshold
        return relabelled

    @cached_property
    def span(self) -> tuple[Ints, Ints]:
        """Return each node's first leaf and one past its last, numbering the leaves left to right, tree after tree."""
        leaves = (~self.is_inner).astype(np.intp)
        for power, leap in enumerate(self._leaps):
            # Each round doubles the number of levels below a node that its total covers.
            leaves += np.bincount(leap, np.where(self.level >= 1 << power, leaves, 0), len(self)).astype(np.intp)
        # A right child starts after its sibling's leaves.
        skipped = np.zeros_like(leaves)
        left = self.left[self.inner]
        skipped[left + 1] = leaves[left]
        first = self.down_paths(np.add, skipped) + (leaves[: self.trees].cumsum() - leaves[: self.trees])[self.root]
        return first, first + leaves

    @cached_property
    def leaves(self) -> Ints:
        """Return the ids of the leaves, from left to right."""
        leaves = (~self.is_inner).nonzero()[0]
        return leaves[self.span[0][leaves].argsort()]

    @cached_property
    def breadth_first(self) -> Ints:
        return (self.level * len(self) + self.span[0]).argsort()

    @cached_property
    def children_first(self) -> Ints:
        return (self.span[1] * len(self) - self.level).argsort()

    def totals(self, by_leaf: NDArray[Number]) -> NDArray[Number]:
        """Sum rows that are given for the leaves, from left to right, over each node's subtree."""
        upto = np.zeros((len(by_leaf) + 1, *by_leaf.shape[1:]), dtype=by_leaf.dtype)
        by_leaf.cumsum(axis=0, out=upto[1:])
        return upto[self.span[1]] - upto[self.span[0]]

    @cached_property
    def is_axis_parallel(self) -> bool:
        """Return whether every test is `feature ≤ t`."""
        return bool((self.tests.feature[self.inner] != SLANTED).all())

    def descend(self, X: Floats, split: Bools, start: Ints | int = 0, rows: Ints | None = None) -> Ints:
        """Return the node at which each point stops, when only the nodes marked in `split` pass points on.

        The points are these `rows` of X, which may repeat. By default they are all of its rows.
        This is `while split[node]: node = left[node] + (w·x > limit)`, for all the points a level at a time.
        `points` holds those that are still on their way, and `node` where each of them is.
        """
        X = np.ascontiguousarray(X)
        reached = np.full(len(X if rows is None else rows), start, dtype=np.intp)
        for begin in range(0, len(reached), _POINTS_AT_ONCE):
            points = np.arange(begin, min(begin + _POINTS_AT_ONCE, len(reached)))
            node = reached[points]
            while len(moving := split.take(node).nonzero()[0]):
                checkpoint()
                points, node = points.take(moving), node.take(moving)
                right = self._tested(node, X, points if rows is None else rows.take(points)) > self.tests.limit.take(
                    node
                )
                reached[points] = node = self.left.take(node) + right
        return reached

    def _tested(self, node: Ints, X: Floats, rows: Ints) -> Floats:
        """Return the value that each of these nodes tests in its own row of X."""
        if self.is_axis_parallel:
            return X.take(rows * self.feature_count + self.tests.feature.take(node))
        return project(self.weights.take(node, axis=0), X.take(rows, axis=0))

    def labels_by_stage(self, stage: Ints, stages: int) -> Bools:
        """Return the (nodes, stages) labels of a point that ends at a node, if each exists from its `stage` on."""
        present = np.where(stage[:, None] <= np.arange(stages), np.arange(len(self), dtype=np.int32)[:, None], -1)
        return np.append(self.label, False)[self.down_paths(np.maximum, present)]

    def count(self, X: Floats, y: Bools, root: Ints | int = 0) -> Ints:
        """Count the [−, +] examples that reach each node, as (nodes, 2). Each example starts at its `root`."""
        leaf = self.span[0][self.descend(X, self.is_inner, root)]
        return self.totals(np.bincount(2 * leaf + y, minlength=2 * len(self.leaves)).reshape(-1, 2))

    def wrong(self, amounts: NDArray[Number]) -> NDArray[Number]:
        """Return what each node would get wrong as a leaf, given (nodes, 2) amounts of [−, +]."""
        return np.where(self.label, amounts[:, 0], amounts[:, 1])

    @cached_property
    def training(self) -> "PointsByNode":
        return PointsByNode(self, self.X)


class PointsByNode:
    """This sorts points by their leaf from left to right, so that those of any node lie together."""

    def __init__(self, nodes: Nodes, X: Floats) -> None:
        leaf = nodes.span[0][nodes.descend(X, nodes.is_inner)]
        order = leaf.argsort()
        self._X, (self._start, self._stop) = X[order], leaf[order].searchsorted(nodes.span)

    def at(self, node: int) -> Floats:
        return self._X[self._start[node] : self._stop[node]]
