"""Takes over the subtrees of an earlier tree whose points are as they were.

A subtree depends only on the points that reach it, so a brush stroke need regrow little but its own path. Sets of
points are matched by their *prints*: the sums of a 64-bit hash of each point.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.trees.nodes import Nodes, Rules, Tests

Prints = NDArray[np.uint64]


class Stock(NamedTuple):
    """A grown tree that later ones may take subtrees from."""

    nodes: Nodes
    prints: Prints
    """By node id."""
    setting: object
    """Everything but its points that a subtree depends on."""


class Grafter:
    def __init__(self, X: Floats, y: Bools, rules: Rules, stock: Stock | None) -> None:
        bits = np.ascontiguousarray(X).view(np.uint64)
        self.hashes = _stirred(_stirred(_stirred(y + np.uint64(1)) + bits[:, 0]) + bits[:, 1])
        # A slanted test is scaled to the extent of the whole sample.
        extent = [np.ptp(column / 2) for column in X.T] if rules.oblique and len(y) else None
        self._setting, self._by_level = (rules, extent), rules.max_depth is not None
        # With one split there is nothing to take, as the root is searched more thoroughly than other nodes.
        self.stock = stock if stock and stock.setting == self._setting and len(stock.nodes.inner) > 1 else None
        self._made = [np.zeros(1, dtype=np.uint64)]
        if self.stock:
            inner = self.stock.nodes.inner[1:]
            self._ids = inner[self.stock.prints[inner].argsort()]
            self._known = self.stock.prints[self._ids]

    def prints(self, members: Ints, sizes: Ints, level: Ints | int) -> Prints:
        """Of nodes of these sizes and levels, whose points follow one another in `members`."""
        upto = np.add.accumulate(self.hashes.take(members)).take(np.add.accumulate(sizes.ravel()) - 1)
        upto[1:] -= upto[:-1].copy()
        return self.at_level(upto.reshape(sizes.shape), level)

    def at_level(self, sums: Prints, level: Ints | int) -> Prints:
        """Under a maximum depth, the same points grow another subtree at another level."""
        return sums + np.asarray(level, dtype=np.uint64) if self._by_level else sums

    def is_new(self, prints: Prints) -> Bools | bool:
        """Marks the nodes that have to be grown."""
        return not self.stock or self._known.take(self._known.searchsorted(prints), mode="clip") != prints

    def note(self, prints: Prints) -> None:
        """The prints of the nodes that have just been made, in the order of their ids."""
        self._made.append(prints.ravel())

    def finish(self, top: Nodes) -> Stock:
        """Hang the known subtrees from the leaves of the newly grown top."""
        prints = np.concatenate(self._made)
        if not self.stock:
            return Stock(top, prints, self._setting)
        old, buds = self.stock.nodes, np.flatnonzero(np.logical_not(self.is_new(prints)))
        twins = self._ids[self._known.searchsorted(prints[buds])]
        taken = np.zeros(len(old), dtype=np.bool_)
        taken[twins] = True
        taken = old.down_paths(np.logical_or, taken)
        taken[twins] = False
        # By old id: the new one. Keeping their order keeps siblings together, and children after their parents.
        below, place = taken.nonzero()[0], taken.cumsum() + (len(top) - 1)

        def grafted(mine: NDArray, theirs: NDArray) -> NDArray:
            joined = np.concatenate([mine, theirs.take(below, axis=0)])
            joined[buds] = theirs.take(twins, axis=0)
            return joined

        left = grafted(top.left, np.where(old.is_inner, place[old.left], -1))
        tests = Tests(*map(grafted, top.tests, old.tests))
        nodes = Nodes(left, tests, grafted(top.counts, old.counts), top.X, top.rules)
        return Stock(nodes, grafted(prints, self.stock.prints), self._setting)


def _stirred(bits: Prints) -> Prints:
    """The finaliser of the SplitMix64 generator: each bit of the input flips about half of the output's."""
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    bits ^= bits >> 31
    return bits
