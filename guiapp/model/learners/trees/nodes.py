"""The arrays of a grown tree are shared by every tree that is cut down from it."""

from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.learners.trees.scan import project
from guiapp.model.progress import checkpoint

Number = TypeVar("Number", bound=np.number)

_POINTS_AT_ONCE = 32_768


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
    """Each test is `weights·x ≤ threshold`. Points are compared with `limit`, which allows for rounding."""

    weights: Floats
    threshold: Floats
    limit: Floats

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
        self.trees = len(left) - 2 * len(self.inner)

    def __len__(self) -> int:
        return len(self.left)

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

    @cached_property
    def label(self) -> Bools:
        """Return each node's training majority. A tie takes the parent's label, and − at the root."""
        negatives, positives = self.counts.T
        decided = (negatives != positives) | (self.parent < 0)
        # Ids grow down a path, so the largest decided id on it is the nearest.
        nearest = self.down_paths(np.maximum, np.where(decided, np.arange(len(self)), 0))
        return frozen((positives > negatives)[nearest])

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
        first, second = self.tests.weights[self.inner].T
        return bool((((first == 1) & (second == 0)) | ((first == 0) & (second == 1))).all())

    def descend(self, X: Floats, split: Bools, start: Ints | int = 0) -> Ints:
        """Return the node at which each point stops, when only the nodes marked in `split` pass points on.

        This is `while split[node]: node = left[node] + (w·x > limit)`, for all the points a level at a time.
        `rows` holds the points that are still on their way, and `node` where each of them is.
        """
        weights, limit = self.tests.weights, self.tests.limit
        reached = np.full(len(X), start, dtype=np.intp)
        for begin in range(0, len(X), _POINTS_AT_ONCE):
            rows = np.arange(begin, min(begin + _POINTS_AT_ONCE, len(X)))
            node = reached[rows]
            while len(moving := split.take(node).nonzero()[0]):
                checkpoint()
                rows, node = rows.take(moving), node.take(moving)
                right = project(weights.take(node, axis=0), X.take(rows, axis=0)) > limit.take(node)
                reached[rows] = node = self.left.take(node) + right
        return reached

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
