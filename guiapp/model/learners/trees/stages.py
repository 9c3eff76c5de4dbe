"""This module cuts sequences of trees from one tree: split by split, size by size, and in either kind of pruning."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from guiapp.model.arrays import Bools, Floats, Ints, as_examples
from guiapp.model.core.sweep import Size, SizeSweep
from guiapp.model.learners.trees.nodes import Nodes
from guiapp.model.learners.trees.scan import cost_of
from guiapp.model.learners.trees.tree import Stop, Tree
from guiapp.model.worlds.world import World


def change_by_split(nodes: Nodes, amount: NDArray, inner: Ints) -> NDArray:
    """Return how much splitting each of these nodes adds to a total over the leaves."""
    left = nodes.left[inner]
    return amount[left] + amount[left + 1] - amount[inner]


class Stages:
    """These are trees 0 to `last`. Node `full.inner_nodes[i]` is split from `opens[i]` to just before `closes[i]`."""

    def __init__(self, full: Tree, last: int, why: Stop, opens: Ints | int = 0, closes: Ints | None = None) -> None:
        self.full, self.last, self._why = full, last, why
        self._opens = np.broadcast_to(opens, len(full.inner_nodes))
        self._closes = np.full(len(full.inner_nodes), last + 1) if closes is None else closes

    def tree_after(self, steps: int) -> Tree:
        if not 0 <= steps <= self.last:
            raise ValueError(f"steps must be from 0 to {self.last}, not {steps}")
        split = np.zeros_like(self.full.split)
        split[self.full.inner_nodes] = (self._opens <= steps) & (steps < self._closes)
        return Tree(self.full.grown, self.full, split, self._why)

    def errors(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Return the error of each tree on these examples, or NaN for each if there are none."""
        X, y = as_examples(X, y, self.full.feature_count)
        return self._wrong(self.full.grown.count(X, y)) / (len(y) or np.nan)

    def disagreements(self, world: World) -> Floats:
        """Return P(h ≠ f) for each tree."""
        return self._wrong(self.full.partition.masses(world)).clip(0, 1)

    def scores(self, X: Floats) -> Floats:
        """Return the (last + 1, points) scores of the trees."""
        steps = np.arange(self.last + 1)
        return SizeSweep(steps.tolist(), TreesAt(self, steps)).scores(X)

    def leaf_counts(self) -> Ints:
        """Return the number of leaves of each tree."""
        return self._over_leaves(np.ones(len(self.full.grown))).astype(np.intp)

    def _wrong(self, amounts: NDArray) -> Floats:
        return self._over_leaves(self.full.grown.wrong(amounts))

    def _over_leaves(self, amount: NDArray) -> Floats:
        change = change_by_split(self.full.grown, amount, self.full.inner_nodes)
        steps = np.bincount(self._opens, change, self.last + 2) - np.bincount(self._closes, change, self.last + 2)
        return amount[0] + steps[:-1].cumsum(dtype=np.float64)


class GrowthStep(NamedTuple):
    node: int
    gain: float


class Growth(Stages):
    """Growth leads from a single leaf to `full`, with one split in each step."""

    def __init__(self, tree: Tree) -> None:
        splits = len(tree.inner_nodes)
        super().__init__(tree, splits, Stop.NOT_YET, opens=np.arange(1, splits + 1))

    @cached_property
    def steps(self) -> tuple[GrowthStep, ...]:
        nodes, inner = self.full.grown, self.full.inner_nodes
        points = nodes.counts.sum(axis=1)
        cost = cost_of(nodes.rules.criterion, int(points[0]))(points, nodes.counts[:, 1])
        gains = np.maximum(-change_by_split(nodes, cost, inner), 0) / np.maximum(points[inner], 1)
        return tuple(map(GrowthStep, inner.tolist(), gains.tolist()))


class TreesAt(Sequence[Tree]):
    """This sequence makes each tree only when it is asked for."""

    def __init__(self, stages: Stages, at: Ints) -> None:
        self.stages, self.at = stages, at

    def __len__(self) -> int:
        return len(self.at)

    @overload
    def __getitem__(self, index: int) -> Tree: ...
    @overload
    def __getitem__(self, index: slice) -> "TreesAt": ...
    def __getitem__(self, index: int | slice) -> "Tree | TreesAt":
        if isinstance(index, slice):
            return TreesAt(self.stages, self.at[index])
        return self.stages.tree_after(int(self.at[index]))


class TreeSweep(SizeSweep):
    """One tree gives every size: a greedy tree that is stopped early, or pruned, is the top of the full one.

    Node i exists from `stage[i]` on, and size j is stage `at[j]`.
    """

    def __init__(self, tree: Tree, sizes: Sequence[Size], stage: Ints, at: Ints, why: Stop) -> None:
        self.tree, self._at = tree, at
        last = int(at.max(initial=0))
        self._stages = Stages(tree, last, why, opens=np.minimum(stage[tree.left[tree.inner_nodes]], last + 1))
        super().__init__(sizes, TreesAt(self._stages, at))

    def errors(self, X: Floats, y: Bools) -> Floats:
        return self._stages.errors(X, y)[self._at]

    def disagreements(self, world: World) -> Floats:
        return self._stages.disagreements(world)[self._at]
