"""This module grows a forest's trees when each node tries only a few features, chosen at random.

It makes the same splits as `growing` would among those features. But keeping every feature sorted would be wasted, so
each level sorts just the ones that it tries. A point that a tree drew several times is held once, with that count.
"""

from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.learners.trees.growing import BATCH, LEFT_RIGHT, Splits, assemble, left_then_right, may_split
from guiapp.model.learners.trees.nodes import Nodes, Rules
from guiapp.model.learners.trees.random_draws import RandomFeatures, Seeds, hashed, shuffled_features
from guiapp.model.learners.trees.scan import Scanner, places_to_cut
from guiapp.model.progress import checkpoint


class Waiting(NamedTuple):
    """These nodes of one level wait to be split."""

    level: int
    tried: int
    """This many of each node's features have been tried, and could not split it."""
    ids: Ints
    mixes: Ints
    seeds: Seeds
    lengths: Ints
    """Each node has this many different points."""
    rows: Ints
    """These are the points' rows of X, node after node."""
    tags: Ints
    """A point's tag is twice the number of times that it was drawn, plus its label."""


def grow_with_random_features(X: Floats, y: Bools, samples: Ints, rules: Rules, random: RandomFeatures) -> Nodes:
    """Grow one tree on each of the (trees, m) samples of rows. The minimum leaf must be 1.

    If none of the features that a node tries can split it, it tries as many again, until none is left.
    """
    return RandomBuilder(X, y, samples, rules, random).build()


class RandomBuilder:
    def __init__(self, X: Floats, y: Bools, samples: Ints, rules: Rules, random: RandomFeatures) -> None:
        self.X, self.y, self.samples, self.rules, self.random = X, y, samples, rules, random
        self.m, self.d = X.shape
        self.scanner = Scanner(rules.criterion, 1, self.m)
        # (d, m): each value's rank within its feature, which equal values share, and a row that has each rank.
        self.row_of_rank = X.T.argsort(axis=1)
        ordered = np.take_along_axis(X.T, self.row_of_rank, axis=1)
        rises = np.ones(ordered.shape, dtype=np.bool_)
        rises[:, 1:] = ordered[:, 1:] > ordered[:, :-1]
        self.ranks = np.empty(ordered.shape, dtype=np.int32)
        first_equal = np.maximum.accumulate(np.where(rises, np.arange(self.m), 0), axis=1)
        np.put_along_axis(self.ranks, self.row_of_rank, first_equal, axis=1)
        self.node_count = len(samples)
        self.splits: list[Splits] = []

    def build(self) -> Nodes:
        mixes = self.scanner.mix(self.m, self.y.take(self.samples).sum(axis=1))
        roots = may_split(self.rules, self.scanner, mixes, 0).nonzero()[0]
        at_once = max(1, BATCH // max(self.m * self.random.tries, 1))
        for start in range(0, len(roots), at_once):
            waiting = [self.at_roots(roots[start : start + at_once], mixes)]
            while waiting:
                checkpoint(start / len(roots))
                waiting += self.split(waiting.pop())
        return Nodes(*assemble(self.X, self.scanner, mixes, self.splits), self.X.copy(), self.rules)

    def at_roots(self, roots: Ints, mixes: Ints) -> Waiting:
        drawn = self.samples[roots] + self.m * np.arange(len(roots))[:, None]
        times = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        tree, rows = times.nonzero()
        tags = 2 * times[tree, rows] + self.y[rows]
        return Waiting(0, 0, roots, mixes[roots], hashed(self.random.seeds[roots]), np.bincount(tree), rows, tags)

    def sorted_runs(self, nodes: Waiting, features: Ints) -> tuple[Ints, Ints]:
        """Return the ranks and tags of each node's points, sorted along each of its (nodes, tries) features in turn.

        [run, rank, tag] is packed into one integer, so that a single sort does it all. Short integers sort faster.
        """
        tag_bits, rank_bits = int(nodes.tags.max()).bit_length(), self.m.bit_length()
        kind = np.int32 if features.size.bit_length() + rank_bits + tag_bits < 32 else np.int64
        runs = np.arange(features.size, dtype=kind).reshape(features.shape) << rank_bits
        # (tries, points)
        keys = runs.T.repeat(nodes.lengths, axis=1)
        keys += self.ranks.take((self.m * features.T).repeat(nodes.lengths, axis=1) + nodes.rows)
        keys <<= tag_bits
        keys += nodes.tags.astype(kind)
        keys = np.sort(keys, axis=None)
        return (keys >> tag_bits) & ((1 << rank_bits) - 1), keys & ((1 << tag_bits) - 1)

    def best_splits(self, nodes: Waiting) -> tuple[Splits, Bools]:
        """Return each node's best split among the features that it tries next, and whether it has one."""
        features = shuffled_features(nodes.seeds, self.d, nodes.tried + self.random.tries)[:, nodes.tried :]
        tries, scanner = features.shape[1], self.scanner
        # A run is one node's points, sorted by one feature. `last` holds the place at which each run ends.
        ranks, tags = self.sorted_runs(nodes, features)
        labels, last = tags & 1, nodes.lengths.repeat(tries).cumsum() - 1
        label_changes = np.append(labels[1:] != labels[:-1], True)
        tied = ranks[1:] == ranks[:-1]
        candidates = places_to_cut(label_changes, tied, last)

        # A point counts as often as it was drawn. There are few different tags, so a table gives each one's mix.
        every_tag = np.arange(nodes.tags.max() + 1)
        copies, label = every_tag >> 1, every_tag & 1
        point_mixes = (copies * scanner.mix(1, label)).take(tags)
        cuts = scanner.score(point_mixes, candidates, nodes.mixes.repeat(tries), last)

        best = cuts.first_best(scanner.points(nodes.mixes), runs=tries)
        feature, at = features.take(cuts.run_of(best)), cuts.at.take(best)
        below, above = (self.row_of_rank[feature, ranks.take(place, mode="clip")] for place in (at, at + 1))
        found = cuts.cost.take(best) < np.inf
        return Splits(nodes.ids, cuts.sides.take(best, axis=0), feature, below, above), found

    def split(self, nodes: Waiting) -> list[Waiting]:
        """Split these nodes, and return what then waits: their children, and those that must try other features."""
        level, tried, ids, mixes, seeds, lengths, rows, tags = nodes
        splits, found = self.best_splits(nodes)
        waiting = []
        if not found.all():
            # The nodes with no split try their next features, if any are left. The others go on below.
            tried += self.random.tries
            if tried < self.d:
                failed = ~found
                in_failed = failed.repeat(lengths)
                by_node = ids[failed], mixes[failed], seeds[failed], lengths[failed]
                waiting.append(Waiting(level, tried, *by_node, rows[in_failed], tags[in_failed]))
            in_found = found.repeat(lengths)
            splits, seeds, lengths = Splits._make(array[found] for array in splits), seeds[found], lengths[found]
            rows, tags = rows[in_found], tags[in_found]
        self.splits.append(splits)
        first_id, self.node_count = self.node_count, self.node_count + splits.sides.size

        # (nodes, 2): where each child's points go. It is 1 for left, 2 for right and 0 into a leaf.
        codes = np.where(may_split(self.rules, self.scanner, splits.sides, level + 1), LEFT_RIGHT, 0)
        children = left_then_right(codes.ravel())
        if len(children):
            # A point goes right if its rank in the tested feature is above that of the last point on the left.
            highest_left = self.ranks[splits.feature, splits.below].repeat(lengths)
            point_ranks = self.ranks.take((self.m * splits.feature).repeat(lengths) + rows)
            goes_right = point_ranks > highest_left
            child = np.arange(0, codes.size, 2).repeat(lengths) + goes_right  # Node i has children 2i and 2i + 1.
            kept = left_then_right(codes.take(child))
            mixes = splits.sides.take(children)
            seeds = hashed(seeds[:, None] + LEFT_RIGHT).take(children)
            lengths = np.bincount(child, minlength=codes.size).take(children)
            waiting.append(Waiting(level + 1, 0, first_id + children, mixes, seeds, lengths, rows[kept], tags[kept]))
        return waiting
