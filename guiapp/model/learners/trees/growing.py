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
from guiapp.model.learners.trees.scan import Scanner, midway
from guiapp.model.progress import checkpoint

BATCH = 80_000
"""Levels with more values than this are halved, to stay in the cache and be quick to cancel."""

LEFT_RIGHT = np.array([1, 2], dtype=np.uint8)


class Frontier(NamedTuple):
    """These nodes of one level wait to be split."""

    level: int
    ids: Ints
    mixes: Ints
    lengths: Ints
    """Each node has this many entries for each feature in `order`."""
    order: Ints
    """This lists each node's points sorted by the first feature, and then again by each of the others."""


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
    """These (nodes, 2) counts are the entries on each side."""
    members: Ints
    """This lists each node's points, the left child's first."""
    slanted: Ints
    tests: Tests
    """These slanted lines are the best splits of the nodes at the places `slanted`."""


def grow(samples: Floats, labels: Bools, rules: Rules) -> Nodes:
    """Grow one tree for each of the (trees, m, d) samples. Their roots are nodes 0, 1, and so on."""
    return Builder(samples, labels, rules).build()


def grow_on_bootstraps(X: Floats, y: Bools, samples: Ints, rules: Rules) -> Nodes:
    """Grow one tree on each of the (trees, m) samples of rows. The rules allow no slant and no min_leaf."""
    return BootstrapBuilder(X, y, samples, rules).build()


class Builder:
    merges_copies = False

    def __init__(self, samples: Floats, labels: Bools, rules: Rules) -> None:
        self.trees, self.m, self.d = samples.shape
        self.rules = rules
        self.X, self.y = np.array(samples, order="C").reshape(-1, self.d), labels.flatten()
        self.scanner = Scanner(rules.criterion, rules.min_leaf, self.m)
        # Where a feature is constant, every slanted cut is also a cut along the other one.
        slants = rules.oblique and len(self.X) > 0 and varying_features(self.X).all()
        self.oblique_search = ObliqueSearch(self.X, self.y, self.scanner) if slants else None
        # By point: its own mix, and where it goes next (1 left, 2 right, 0 into a leaf).
        self.singles = self.scanner.mix(1, self.y)
        self.goes = np.zeros(len(self.y), dtype=np.uint8)
        self.has_ties = False
        self.batch = BATCH
        self.node_count = self.trees
        self.splits: list[Splits] = []
        self.slanted: list[tuple[Ints, Tests]] = []

    def build(self) -> Nodes:
        mixes = self.singles.reshape(self.trees, self.m).sum(axis=1)
        roots = may_split(self.rules, self.scanner, mixes, 0).nonzero()[0]
        waiting = [Frontier(0, roots, mixes[roots], self.lengths(roots), self.presort(roots))] if len(roots) else []
        settled = 0
        while waiting:
            checkpoint(settled / self.X.size)
            frontier = waiting.pop()
            if len(frontier.order) > self.batch and len(frontier.ids) > 1:
                waiting += self.halves(frontier)
                continue
            settled += len(frontier.order)
            if children := self.split(frontier):
                settled -= len(children.order)
                waiting.append(children)
        left, tests, counts = assemble(self.X, self.scanner, mixes, self.splits)
        for ids, slanted in self.slanted:
            tests.put(ids, slanted)
        return Nodes(left, tests, counts, self.X, self.rules)

    def lengths(self, roots: Ints) -> Ints:
        return np.full(len(roots), self.m)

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
        level, ids, mixes, lengths, order = frontier
        upto = self.d * lengths.cumsum()
        k = max(1, int(upto.searchsorted(len(order) // 2)))
        return [
            Frontier(level, ids[:k], mixes[:k], lengths[:k], order[: upto[k - 1]]),
            Frontier(level, ids[k:], mixes[k:], lengths[k:], order[upto[k - 1] :]),
        ]

    def choose(self, frontier: Frontier) -> BestSplits:
        level, ids, mixes, lengths, order = frontier
        scanner, run_lengths = self.scanner, lengths.repeat(self.d)
        # Each node has one run for each feature.
        features, tied = np.arange(self.d * len(ids)) % self.d, None
        if self.has_ties:
            values = self.X.take(self.d * order + features.repeat(run_lengths))
            tied = values[1:] == values[:-1]
        cuts = scanner.scan(
            self.singles.take(order), tied, mixes.repeat(self.d), run_lengths if self.merges_copies else None
        )
        best = cuts.first_best(scanner.points(mixes), runs=self.d)
        at, sides, feature = cuts.at.take(best), cuts.sides.take(best, axis=0), features.take(cuts.run_of(best))
        splits = Splits(ids, sides, feature, order.take(at), order[1:].take(at, mode="clip"))

        # Each node's points along its best feature, so that the left child's come first.
        before = np.add.accumulate(lengths) - lengths
        starts = self.d * before + feature * lengths
        sizes = np.empty_like(sides)
        sizes[:, 0] = at + 1 - starts
        sizes[:, 1] = lengths - sizes[:, 0]
        places = (starts - before).repeat(lengths)
        members = order.take(places + np.arange(len(places)))
        slanted, tests = NO_SLANTS
        if self.oblique_search:
            exact = level == 0 and self.rules.at_root
            slanted, tests = self.oblique_search.improve(members, mixes, sides, cuts.cost.take(best), exact)
        return BestSplits(splits, scanner.points(sides) if len(slanted) else sizes, members, slanted, tests)

    def split(self, frontier: Frontier) -> Frontier | None:
        level, ids, _, _, order = frontier
        made, sizes, members, slanted, tests = self.choose(frontier)
        if len(slanted):
            self.slanted.append((ids[slanted], tests))
        # (nodes, 2): where each child's points go.
        codes = waiting = may_split(self.rules, self.scanner, made.sides, level + 1) * LEFT_RIGHT
        lengths = sizes
        # Ties, or the minimum leaf, can leave a node with no split at all.
        if self.has_ties or self.rules.min_leaf > 1:
            found = np.minimum(sizes[:, 0], sizes[:, 1]) >= self.rules.min_leaf
            codes[~found] = 0
            made, waiting = Splits._make(array.compress(found, axis=0) for array in made), codes.compress(found, axis=0)
            lengths = sizes.compress(found, axis=0)
        self.splits.append(made)
        children = left_then_right(waiting.ravel())
        first_id, self.node_count = self.node_count, self.node_count + waiting.size
        if not len(children):
            return None
        self.goes[members] = codes.repeat(sizes.ravel())
        order = order.take(left_then_right(self.goes.take(order)))
        return Frontier(level + 1, first_id + children, made.sides.take(children), lengths.take(children), order)


class BootstrapBuilder(Builder):
    """The copies of a row in a sample travel as one entry, and one sort of the rows serves every sample."""

    merges_copies = True

    def __init__(self, X: Floats, y: Bools, samples: Ints, rules: Rules) -> None:
        """Prepare one tree for each row of `samples`, which lists the rows of X that were drawn for that tree."""
        super().__init__(np.broadcast_to(X, (len(samples), *X.shape)), np.broadcast_to(y, samples.shape), rules)
        entries = samples + self.m * np.arange(self.trees)[:, None]
        self.copies = np.bincount(entries.ravel(), minlength=samples.size)
        self.singles *= self.copies  # A row that was drawn twice counts twice, and one that was not counts for nothing.
        self.batch = 3 * BATCH  # These trees are deep, so their lower levels are small.

    def lengths(self, roots: Ints) -> Ints:
        return np.count_nonzero(self.copies.reshape(self.trees, self.m), axis=1)[roots]

    def presort(self, roots: Ints) -> Ints:
        columns = self.X[: self.m].T
        rising = np.sort(columns)
        self.has_ties = bool((rising[:, 1:] == rising[:, :-1]).any())
        order = (columns.argsort() + self.m * roots[:, None, None]).ravel()
        return order.compress(self.copies.take(order) > 0)


def may_split(rules: Rules, scanner: Scanner, mixes: Ints, level: int) -> Bools:
    """Mark the nodes at which no stopping rule holds."""
    points, positives = scanner.points(mixes), scanner.positives(mixes)
    may = (positives > 0) & (positives < points)
    if rules.max_depth is not None:
        may &= level < rules.max_depth
    if rules.min_leaf > 1:
        may &= points // 2 >= rules.min_leaf
    if rules.max_accuracy < 1:
        may &= np.maximum(positives, points - positives) / np.maximum(points, 1) < rules.max_accuracy
    return may


def assemble(X: Floats, scanner: Scanner, root_mixes: Ints, splits: list[Splits]) -> tuple[Ints, Tests, Ints]:
    """Return each node's left child, test and counts. Children are numbered in the order of these splits."""
    trees = len(root_mixes)
    n = trees + sum(each.sides.size for each in splits)
    left, tests, mixes = np.full(n, -1, dtype=np.intp), Tests.blank(n), root_mixes
    if splits:
        ids, sides, feature, below, above = map(np.concatenate, zip(*splits, strict=True))
        left[ids] = np.arange(trees, n, 2)
        mixes = np.concatenate((root_mixes, sides.ravel()))
        tests.feature[ids] = feature
        tests.threshold[ids], tests.limit[ids] = midway(X[below, feature], X[above, feature])
    counts = np.empty((n, 2), dtype=np.intp)
    counts[:, 1] = scanner.positives(mixes)
    counts[:, 0] = scanner.points(mixes) - counts[:, 1]
    return left, tests, counts


def left_then_right(codes: NDArray[np.uint8]) -> Ints:
    """Return the places of the 1s, and then of the 2s. This keeps every run sorted."""
    return np.concatenate(((codes == 1).nonzero()[0], (codes == 2).nonzero()[0]))
