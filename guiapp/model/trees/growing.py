"""The builder: sort once, then split a whole level of nodes at a time, for one sample or hundreds."""

from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.progress import checkpoint
from guiapp.model.trees.nodes import Nodes, Rules, Tests
from guiapp.model.trees.scan import cost_of, first_best, midway, scan
from guiapp.model.trees.slants import Slanter

BATCH = 40_000
"""Levels with more points than this are halved, to stay in the cache and be quick to cancel."""

_AXES = np.eye(2)
_LEFT_RIGHT = np.array([[1], [2]], dtype=np.uint8)


class Frontier(NamedTuple):
    """Nodes of one level that wait to be split."""

    level: int
    ids: Ints
    counts: Ints
    """(2, nodes): points and positives."""
    order: Ints
    """For each node its entries sorted by the first feature, then by the second. An entry is 2·point + feature."""

    def halves(self) -> list["Frontier"]:
        upto = self.counts[0].cumsum()
        k = max(1, int(upto.searchsorted(upto[-1] // 2)))
        return [
            Frontier(self.level, self.ids[:k], self.counts[:, :k], self.order[: 2 * upto[k - 1]]),
            Frontier(self.level, self.ids[k:], self.counts[:, k:], self.order[2 * upto[k - 1] :]),
        ]


class Splits(NamedTuple):
    """The splits made at one frontier. The last axis of each array runs over them."""

    ids: Ints
    sides: Ints
    """(2, 2, splits): [points, positives] by [left, right]."""
    below: Ints
    above: Ints
    """The entries on either side of the best axis-parallel cut."""


def grow(samples: Floats, labels: Bools, rules: Rules) -> Nodes:
    """One tree for each of the (trees, m, 2) samples. Their roots are nodes 0, 1, …"""
    return _Builder(samples, labels, rules).build()


class _Builder:
    def __init__(self, samples: Floats, labels: Bools, rules: Rules) -> None:
        self.trees, self.m = labels.shape
        self.rules = rules
        self.X, self.y = np.array(samples, order="C").reshape(-1, 2), labels.flatten()
        self.cost = cost_of(rules.criterion, self.m)
        self.slanter = Slanter(self.X, self.y, self.cost, rules.min_leaf) if rules.oblique and self.m else None
        # By entry: its value, its label, and where it goes next (1 left, 2 right, 0 into a leaf).
        self.values, self.labels = self.X.ravel(), self.y.repeat(2)
        self.goes = np.zeros(len(self.values), dtype=np.uint8)
        self.has_ties = False
        self.node_count = self.trees
        self.splits: list[Splits] = []
        self.slanted: list[tuple[Ints, Tests]] = []

    def build(self) -> Nodes:
        counts = np.array([np.full(self.trees, self.m), self.y.reshape(self.trees, self.m).sum(axis=1)])
        roots = self.may_split(counts, 0).nonzero()[0]
        waiting = [Frontier(0, roots, counts[:, roots], self.presort(roots))] if len(roots) else []
        while waiting:
            checkpoint()
            frontier = waiting.pop()
            if len(frontier.order) > 2 * BATCH and len(frontier.ids) > 1:
                waiting += frontier.halves()
            elif children := self.split(frontier):
                waiting.append(children)
        return self.assemble(counts)

    def presort(self, roots: Ints) -> Ints:
        order = self.X.reshape(self.trees, self.m, 2)[roots].transpose(0, 2, 1).argsort()
        order *= 2
        order += 2 * self.m * roots[:, None, None] + np.array([[0], [1]])
        values = self.values.take(order)
        self.has_ties = bool((values[..., 1:] == values[..., :-1]).any())
        return order.ravel()

    def may_split(self, counts: Ints, level: int) -> Bools:
        points, positives = counts[0], counts[1]
        rules = self.rules
        if rules.max_depth is not None and level >= rules.max_depth:
            return np.zeros(points.shape, dtype=np.bool_)
        may = (positives > 0) & (positives < points)
        if rules.min_leaf > 1:
            may &= points >= 2 * rules.min_leaf
        if rules.max_accuracy < 1:
            may &= np.maximum(positives, points - positives) / np.maximum(points, 1) < rules.max_accuracy
        return may

    def split(self, frontier: Frontier) -> Frontier | None:
        level, ids, counts, order = frontier
        points = counts[0]
        tied = None
        if self.has_ties:
            values = self.values.take(order)
            tied = values[1:] == values[:-1]
        cuts = scan(self.labels.take(order), tied, counts.repeat(2, axis=1), self.cost, self.rules.min_leaf)
        best = first_best(cuts.cost, cuts.bounds[::2], points)
        at, sides = cuts.at.take(best), cuts.sides.take(best, axis=2)
        # Each node's entries along its best feature, so that the left child's come first.
        shift = (at + 1 + sides[0, 1] - points.cumsum()).repeat(points)
        members = order.take(shift + np.arange(len(shift)))

        if self.slanter:
            slanted, tests = self.slanter.improve(members, counts, sides, cuts.cost.take(best), exact=level == 0)
            self.slanted.append((ids[slanted], tests))

        made = Splits(ids, sides, order.take(at), order.take(at + 1, mode="clip"))
        open_ = self.may_split(sides, level + 1)
        if self.has_ties or self.rules.min_leaf > 1:
            found = np.minimum(sides[0, 0], sides[0, 1]) >= self.rules.min_leaf
            open_ &= found
            made = Splits(*(array.compress(found, axis=-1) for array in made))
            side, parent = open_.compress(found, axis=1).nonzero()
        else:
            side, parent = open_.nonzero()
        self.splits.append(made)
        children = 2 * parent + side + self.node_count
        self.node_count += 2 * len(made.ids)
        if not len(children):
            return None

        # A stable partition keeps every run sorted. All the left children come first, then all the right.
        self.goes[members] = self.goes[members ^ 1] = (open_ * _LEFT_RIGHT).T.repeat(sides[0].T.ravel())
        goes = self.goes.take(order)
        order = np.concatenate((order[goes == 1], order[goes == 2]))
        return Frontier(level + 1, children, made.sides[:, side, parent], order)

    def assemble(self, root_counts: Ints) -> Nodes:
        n = self.node_count
        tests = Tests(np.zeros((n, 2)), np.zeros(n), np.zeros(n))
        counts = np.empty((n, 2), dtype=np.intp)
        counts[: self.trees] = root_counts.T
        left = np.full(n, -1, dtype=np.intp)
        if self.splits:
            ids, sides, below, above = (np.concatenate(arrays, axis=-1) for arrays in zip(*self.splits, strict=True))
            left[ids] = np.arange(self.trees, n, 2)
            counts[self.trees :] = sides.T.reshape(-1, 2)
            tests.put(ids, Tests(_AXES[below & 1], *midway(self.values[below], self.values[above])))
        for ids, slanted in self.slanted:
            tests.put(ids, slanted)
        counts[:, 0] -= counts[:, 1]
        return Nodes(left, tests, counts, self.X, self.rules)
