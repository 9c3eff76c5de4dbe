"""Each inner node of a decision tree tests `w·x ≤ t`, and the points that pass go left."""

import math
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, Ints, as_points
from guiapp.model.core.hypothesis import Axes, Hypothesis, Names, Score
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import wording
from guiapp.model.learners.trees.cells import PLANE, Cells, Partition
from guiapp.model.learners.trees.nodes import Nodes, frozen
from guiapp.model.learners.trees.slices import average_of_tree, sliced_nodes
from guiapp.model.worlds.world import World

Line = tuple[float, ...]
"""A line is a test's weight for each feature, and then its threshold. On the plane it is (w0, w1, t)."""


class Stop(StrEnum):
    """Each member is a reason why a node is a leaf."""

    PURE = "pure"
    MAX_DEPTH = "maximum depth"
    MIN_LEAF = "minimum leaf"
    ACCURACY = "accuracy reached"
    IDENTICAL = "identical points"
    PRUNED = "pruned"
    NOT_YET = "not split yet"
    EMPTY = "no training points"


_STOPS = list(Stop)


class Tree(Hypothesis):
    """A tree holds read-only arrays by node id, with the root at 0.

    A pruned or partly grown tree keeps the ids and arrays of the tree that it came from, and only loses links.
    """

    def __init__(self, grown: Nodes, source: "Tree | None" = None, split: Bools | None = None, why: Stop = Stop.PRUNED):
        if grown.trees != 1:
            raise ValueError(f"a Tree has one root, not {grown.trees}")
        self.grown = grown
        self.partition: Partition = source.partition if source else Partition(grown)
        self.split: Bools = grown.is_inner if split is None else frozen(split)
        """This marks the inner nodes that can be reached."""
        self.feature, _, self.threshold, self.limit = grown.tests
        self.counts = grown.counts
        """These are the (nodes, 2) counts of training [−, +]."""
        # For the nodes that have lost their children, an index into _STOPS.
        self._why: Ints = np.zeros(len(grown), dtype=np.uint8)
        if source:
            self._why = np.where(source.split, np.uint8(_STOPS.index(why)), source._why)

    def __repr__(self) -> str:
        return f"<Tree: {self.leaf_count} leaves, depth {self.depth}>"

    @property
    def feature_count(self) -> int:
        return self.grown.feature_count

    @property
    def weights(self) -> Floats:
        return self.grown.weights

    @cached_property
    def left(self) -> Ints:
        return frozen(np.where(self.split, self.grown.left, -1))

    @cached_property
    def right(self) -> Ints:
        return frozen(np.where(self.split, self.grown.left + 1, -1))

    @property
    def parent(self) -> Ints:
        return self.grown.parent

    @property
    def level(self) -> Ints:
        return self.grown.level

    @property
    def label(self) -> Bools:
        return self.grown.label

    @cached_property
    def reachable(self) -> Bools:
        return frozen(self.split[self.parent] | (self.parent < 0))

    @cached_property
    def nodes(self) -> Ints:
        """Return the reachable ids, breadth first and left to right."""
        return frozen(self.grown.breadth_first[self.reachable[self.grown.breadth_first]])

    @cached_property
    def inner_nodes(self) -> Ints:
        """Return the inner nodes in the order of growth, which is breadth first and left to right."""
        return frozen(self.nodes[self.split[self.nodes]])

    @cached_property
    def leaves(self) -> Ints:
        return frozen((self.reachable & ~self.split).nonzero()[0])

    @property
    def leaf_count(self) -> int:
        return int(np.count_nonzero(self.split)) + 1

    @cached_property
    def depth(self) -> int:
        return int(self.level[self.leaves].max())

    size_unit = "leaf"

    @property
    def size(self) -> tuple[str, int]:
        return "Leaves", self.leaf_count

    def tests_of(self, features: range) -> Bools:
        """Mark the nodes that test one of these features."""
        return self.split & (self.feature >= features.start) & (self.feature < features.stop)

    def is_leaf(self, node: int) -> bool:
        return not self.split[node]

    def collapsed(self, nodes: Iterable[int], why: Stop = Stop.PRUNED) -> "Tree":
        """Return this tree with each of these nodes made a leaf."""
        split = self.split.copy()
        split[np.fromiter(nodes, dtype=np.intp)] = False
        return Tree(self.grown, self, self.grown.down_paths(np.logical_and, split), why)

    def decide(self, X: Floats) -> Bools:
        return self.label[self.leaf_of(X)]

    def _shares(self, X: Floats) -> Floats:
        return self.grown.share[self.leaf_of(X)]

    @property
    def score(self) -> Score:
        return Score("share of + in the leaf", 0.0, 1.0, self._shares, is_probability=True)

    @property
    def positive_above(self) -> float | None:
        return self.grown.positive_above

    def at_threshold(self, threshold: float) -> "Tree":
        return Tree(self.grown.at_threshold(threshold), self, self.split)

    def sliced(self, row: Floats, axes: Axes) -> Hypothesis:
        if not self.grown.is_axis_parallel:
            return super().sliced(row, axes)
        return Tree(sliced_nodes(self.grown, self.split, row, axes))

    def average(self, rows: Floats, axes: Axes, across: Floats, up: Floats) -> Floats:
        if not self.grown.is_axis_parallel:
            return super().average(rows, axes, across, up)
        return average_of_tree(self.grown, self.split, rows, axes, across, up)

    def leaf_of(self, X: ArrayLike) -> Ints:
        return self.grown.descend(as_points(X, self.feature_count), self.split)

    def reaches(self, node: int, X: ArrayLike) -> Bools:
        """Mark the points that pass every test on the way to this node."""
        on_the_way = np.zeros_like(self.split)
        on_the_way[self.lineage(node)[:-1]] = True
        return self.grown.descend(as_points(X, self.feature_count), on_the_way) == node

    def lineage(self, node: int) -> list[int]:
        """Return the ids from the root to this node."""
        ids = [int(node)]
        while ids[-1]:
            ids.append(int(self.parent[ids[-1]]))
        return ids[::-1]

    def route(self, point: ArrayLike) -> list[int]:
        """Return the ids from the root to this point's leaf."""
        return self.lineage(self.leaf_of(np.reshape(point, (1, -1)))[0])

    def path(self, node: int) -> str:
        """Return the turns from the root, such as "LRL". Unlike an id, a path means the same after a refit."""
        return "".join("L" if self.grown.left[self.parent[child]] == child else "R" for child in self.lineage(node)[1:])

    def node_at(self, path: str) -> int | None:
        node = 0
        for turn in path:
            if not self.split[node] or turn not in "LR":
                return None
            node = int(self.left[node]) + (turn == "R")
        return node

    def tests(self) -> dict[str, Line]:
        """Return the tests by path, from which `TreeLearner.split_at` builds this tree again."""
        paths, tests = {0: ""}, {}
        for node in self.inner_nodes.tolist():
            path, left = paths[node], int(self.left[node])
            paths[left], paths[left + 1] = path + "L", path + "R"
            tests[path] = (*self.weights[node].tolist(), float(self.limit[node]))
        return tests

    def cell(self, node: int, view: Rect, axes: Axes = PLANE) -> Floats:
        """Return the node's (k, 2) polygon as seen along these axes, anticlockwise. Out of view, it is empty."""
        cells = self.partition.cells(view, axes)
        return cells.corners[cells.start[node] :][: cells.length[node]]

    def cut(self, node: int, view: Rect, axes: Axes = PLANE) -> Floats | None:
        """Return the (2, 2) segment of the node's test. It is None for a leaf, out of view, or on another feature."""
        segment = self.partition.cells(view, axes).cuts[node]
        return segment if self.split[node] and not np.isnan(segment).any() else None

    def regions(self, view: Rect) -> list[Floats]:
        return self._on_plane(view).polygons(self.leaves[self.label[self.leaves]])

    def cuts(self, view: Rect) -> Floats:
        segments = self._on_plane(view).cuts[self.split]
        return segments[~np.isnan(segments[:, 0, 0])]

    def _on_plane(self, view: Rect) -> Cells:
        if self.feature_count != 2:
            raise ValueError(f"a tree of {self.feature_count} features has no regions on the plane; take a slice")
        return self.partition.cells(view)

    def disagreement(self, world: World) -> float:
        wrong = self.grown.wrong(self.partition.masses(world))[self.leaves]
        return min(max(math.fsum(wrong.tolist()), 0.0), 1.0)  # summed exactly, so that the order of the ids cannot show

    def stop_reason(self, node: int) -> str:
        """Return the `Stop` that made this node a leaf, or "" for an inner node."""
        if self.split[node]:
            return ""
        if self.grown.is_inner[node]:
            return _STOPS[self._why[node]].value
        return self._natural_stop(node).value

    def _natural_stop(self, node: int) -> Stop:
        rules = self.grown.rules
        fewer, more = sorted(self.counts[node].tolist())
        if not fewer:
            return Stop.PURE if more else Stop.EMPTY
        X = self.grown.training.at(node)
        if (X[0] == X).all():
            return Stop.IDENTICAL
        if not self.grown.finished:
            return Stop.NOT_YET
        if more / len(X) >= rules.max_accuracy:
            return Stop.ACCURACY
        deepest = rules.max_depth is not None and self.level[node] >= rules.max_depth
        return Stop.MAX_DEPTH if deepest and len(X) >= 2 * rules.min_leaf else Stop.MIN_LEAF

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        return wording.describe_tree(self.grown, self.split, wording.Wording(self.grown, names, points))

    def source(self) -> str:
        return wording.python_source(self.grown, self.split, self.nodes)
