"""The builder sorts once, and then splits a whole level of nodes at a time, for one sample or hundreds.

It equals the recursive algorithm: unless a stopping rule holds, take the split with the most gain, and do the same on
each side. Here the nodes that wait form a Frontier. Splitting it keeps each node's points in sorted order, so nothing
is sorted again. A node's class counts travel as one integer, its mix (see `Scanner`).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.scaling import varying_features
from guiapp.model.learners.trees.nodes import Nodes, Rules, Tests
from guiapp.model.learners.trees.oblique_splits import NO_SLANTS, ObliqueSearch
from guiapp.model.learners.trees.random_draws import RandomFeatures, Seeds, feature_keys, hashed
from guiapp.model.learners.trees.scan import Scanner, midway
from guiapp.model.progress import checkpoint

BATCH = 80_000
"""Levels with more values than this are halved, to stay in the cache and be quick to cancel."""

_LAST_KEY = np.uint64(2**64 - 1)
_LEFT_RIGHT = np.array([1, 2], dtype=np.uint8)


class Frontier(NamedTuple):
    """These nodes of one level wait to be split."""

    level: int
    ids: Ints
    mixes: Ints
    order: Ints
    """This lists each node's points sorted by the first feature, and then again by each of the others."""
    seeds: Seeds | None
    """Each node has a seed if it is to try features chosen at random."""


class Splits(NamedTuple):
    """These are the splits made at one frontier, a row each."""

    ids: Ints
    sides: Ints
    """These are the (splits, 2) mixes on the left and on the right."""
    feature: Ints
    """The best axis-parallel cut is along this feature."""
    below: Ints
    above: Ints
    """The points `below` and `above` lie on either side of the best axis-parallel cut."""


class BestSplits(NamedTuple):
    """This holds the best split of each node of a frontier."""

    splits: Splits
    sizes: Ints
    """These (nodes, 2) counts are the points on each side."""
    members: Ints
    """This lists each node's points, the left child's first."""
    slanted: Ints
    tests: Tests
    """These slanted lines are the best splits of the nodes at the places `slanted`."""


def grow(samples: Floats, labels: Bools, rules: Rules, random: RandomFeatures | None = None) -> Nodes:
    """Grow one tree for each of the (trees, m, d) samples. Their roots are nodes 0, 1, and so on."""
    return Builder(samples, labels, rules, random).build()


class Builder:
    def __init__(self, samples: Floats, labels: Bools, rules: Rules, random: RandomFeatures | None) -> None:
        self.trees, self.m, self.d = samples.shape
        self.rules, self.random = rules, random
        self.tries = self.d if random is None else random.tries
        self.X, self.y = np.array(samples, order="C").reshape(-1, self.d), labels.flatten()
        self.scanner = Scanner(rules.criterion, rules.min_leaf, self.m)
        # Where a feature is constant, every slanted cut is also a cut along the other one.
        slants = rules.oblique and len(self.X) > 0 and varying_features(self.X).all()
        self.oblique_search = ObliqueSearch(self.X, self.y, self.scanner) if slants else None
        # By point: its own mix, and where it goes next (1 left, 2 right, 0 into a leaf).
        self.singles = self.scanner.mix(1, self.y)
        self.goes = np.zeros(len(self.y), dtype=np.uint8)
        self.has_ties = False
        self.node_count = self.trees
        self.splits: list[Splits] = []
        self.slanted: list[tuple[Ints, Tests]] = []

    def build(self) -> Nodes:
        mixes = self.singles.reshape(self.trees, self.m).sum(axis=1)
        roots = self.may_split(mixes, self.scanner.points(mixes), 0).nonzero()[0]
        seeds = None if self.random is None else hashed(self.random.seeds[roots])
        waiting = [Frontier(0, roots, mixes[roots], self.presort(roots), seeds)] if len(roots) else []
        settled = 0
        while waiting:
            checkpoint(settled / self.X.size)
            frontier = waiting.pop()
            if len(frontier.order) > BATCH and len(frontier.ids) > 1:
                waiting += self.halves(frontier)
                continue
            settled += len(frontier.order)
            if children := self.split(frontier):
                settled -= len(children.order)
                waiting.append(children)
        return self.assemble(mixes)

    def presort(self, roots: Ints) -> Ints:
        # (roots, features, points).
        columns = np.ascontiguousarray(
            self.X.reshape(self.trees, self.m, self.d).take(roots, axis=0).transpose(0, 2, 1)
        )
        order = columns.argsort()
        checkpoint()
        columns.sort()
        self.has_ties = bool((columns[..., 1:] == columns[..., :-1]).any())
        order += self.m * roots[:, None, None]
        return order.ravel()

    def halves(self, frontier: Frontier) -> list[Frontier]:
        level, ids, mixes, order, seeds = frontier
        upto = self.d * self.scanner.points(mixes).cumsum()
        k = max(1, int(upto.searchsorted(len(order) // 2)))
        parts = (slice(k), slice(upto[k - 1])), (slice(k, None), slice(upto[k - 1], None))
        return [
            Frontier(level, ids[some], mixes[some], order[points], None if seeds is None else seeds[some])
            for some, points in parts
        ]

    def may_split(self, mixes: Ints, points: Ints, level: Ints | int) -> Bools:
        rules, positives = self.rules, self.scanner.positives(mixes)
        may = (positives > 0) & (positives < points)
        if rules.max_depth is not None:
            may &= level < rules.max_depth
        if rules.min_leaf > 1:
            may &= points // 2 >= rules.min_leaf
        if rules.max_accuracy < 1:
            may &= np.maximum(positives, points - positives) / np.maximum(points, 1) < rules.max_accuracy
        return may

    def draw_features(self, frontier: Frontier, seeds: Seeds) -> tuple[Ints, Ints]:
        """Return the features that each node tries, node after node, and the part of the order that belongs to them.

        A feature that has one value at a node cannot split it, so it is drawn last.
        """
        order, points = frontier.order, self.scanner.points(frontier.mixes)
        # (nodes, d): where each run starts in the order.
        every = np.arange(self.d)
        starts = (self.d * (points.cumsum() - points))[:, None] + points[:, None] * every
        keys = feature_keys(seeds, self.d)
        if self.has_ties:
            least, most = (
                self.X.take(self.d * order.take(at) + every) for at in (starts, starts + points[:, None] - 1)
            )
            keys[least == most] = _LAST_KEY
        features = keys.argsort(axis=1)[:, : self.tries]
        lengths = points.repeat(self.tries)
        shifts = (starts[:, :1] + points[:, None] * features).ravel() - (lengths.cumsum() - lengths)
        places = shifts.repeat(lengths)
        return features.ravel(), order.take(places + np.arange(len(places)))

    def choose(self, frontier: Frontier) -> BestSplits:
        level, ids, mixes, order, seeds = frontier
        scanner, points = self.scanner, self.scanner.points(mixes)
        # Each node has one run for each feature that it tries.
        if seeds is None:
            features = np.arange(self.d * len(ids)) % self.d
        else:
            features, order = self.draw_features(frontier, seeds)
        tied = None
        if self.has_ties:
            values = self.X.take(self.d * order + features.repeat(points.repeat(self.tries)))
            tied = values[1:] == values[:-1]
        cuts = scanner.scan(self.singles.take(order), tied, mixes.repeat(self.tries))
        best = cuts.first_best(points, runs=self.tries)
        at, sides = cuts.at.take(best), cuts.sides.take(best, axis=0)
        feature = features.take(cuts.bounds[1:].searchsorted(best, "right"))
        splits = Splits(ids, sides, feature, order.take(at), order[1:].take(at, mode="clip"))

        # Each node's points along its best feature, so that the left child's come first.
        sizes = scanner.points(sides)
        places = (at + sizes[:, 1] + 1 - np.add.accumulate(points)).repeat(points)
        members = order.take(places + np.arange(len(places)))
        slanted, tests = NO_SLANTS
        if self.oblique_search:
            exact = level == 0 and self.rules.at_root
            slanted, tests = self.oblique_search.improve(members, mixes, sides, cuts.cost.take(best), exact)
        return BestSplits(splits, scanner.points(sides) if len(slanted) else sizes, members, slanted, tests)

    def split(self, frontier: Frontier) -> Frontier | None:
        level, ids, _, order, seeds = frontier
        made, sizes, members, slanted, tests = self.choose(frontier)
        if len(slanted):
            self.slanted.append((ids[slanted], tests))
        # (nodes, 2): where each child's points go.
        codes = waiting = self.may_split(made.sides, sizes, level + 1) * _LEFT_RIGHT
        # Ties, or the minimum leaf, can leave a node with no split at all.
        if self.has_ties or self.rules.min_leaf > 1:
            found = np.minimum(sizes[:, 0], sizes[:, 1]) >= self.rules.min_leaf
            codes[~found] = 0
            made, waiting = Splits._make(array.compress(found, axis=0) for array in made), codes.compress(found, axis=0)
        self.splits.append(made)
        children = _left_then_right(waiting.ravel())
        first_id, self.node_count = self.node_count, self.node_count + waiting.size
        if not len(children):
            return None
        self.goes[members] = codes.repeat(sizes.ravel())
        order = order.take(_left_then_right(self.goes.take(order)))
        if seeds is not None:
            seeds = hashed(seeds[:, None] + _LEFT_RIGHT).take(_left_then_right(codes.ravel()))
        return Frontier(level + 1, first_id + children, made.sides.take(children), order, seeds)

    def assemble(self, root_mixes: Ints) -> Nodes:
        n = self.node_count
        tests = Tests.blank(n)
        left, mixes = np.full(n, -1, dtype=np.intp), root_mixes
        if self.splits:
            ids, sides, feature, below, above = map(np.concatenate, zip(*self.splits, strict=True))
            left[ids] = np.arange(self.trees, n, 2)
            mixes = np.concatenate((root_mixes, sides.ravel()))
            tests.feature[ids] = feature
            tests.threshold[ids], tests.limit[ids] = midway(self.X[below, feature], self.X[above, feature])
        for ids, slanted in self.slanted:
            tests.put(ids, slanted)
        counts = np.empty((n, 2), dtype=np.intp)
        counts[:, 1] = self.scanner.positives(mixes)
        counts[:, 0] = self.scanner.points(mixes) - counts[:, 1]
        return Nodes(left, tests, counts, self.X, self.rules)


def _left_then_right(codes: NDArray[np.uint8]) -> Ints:
    """Return the places of the 1s, and then of the 2s. This keeps every run sorted."""
    return np.concatenate(((codes == 1).nonzero()[0], (codes == 2).nonzero()[0]))
