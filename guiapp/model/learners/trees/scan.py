"""This module measures impurity, and scores the cuts through many sorted runs of labels at once.

It equals the textbook's loop: sort a node's points along a direction, move them to the left side one at a time, and
keep the cut whose sides have the least points × impurity. A *run* is one node's points in one such order. The runs lie
end to end in one array, so one cumulative sum gives the class counts on the left of every cut.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints

Cost = Callable[[Ints, Ints], Floats]
"""A cost function maps (points, positives) to points × impurity."""

EQUAL = 1e-13
"""Gains closer than this differ only by rounding."""

_TABLE_BITS = 9
"""For samples of fewer than 2⁹ points, the cost of every possible mix is looked up."""

CRITERIA = (("entropy", "Entropy"), ("gini", "Gini"))


def cost_of(criterion: str, most: int) -> Cost:
    """Return the cost function for nodes of at most this many points. Entropy is in bits."""
    if criterion == "gini":
        return lambda points, positives: 2.0 * positives * (points - positives) / np.maximum(points, 1)
    if criterion != "entropy":
        raise ValueError(f"criterion must be entropy or gini, not {criterion!r}")
    whole = np.arange(max(most, 2) + 1.0)
    n_log_n = (whole * np.log2(np.maximum(whole, 1))).take
    return lambda points, positives: n_log_n(points) - n_log_n(positives) - n_log_n(points - positives)


class Cuts(NamedTuple):
    """These are the candidate cuts, run after run. Each run ends with a stand-in of infinite cost."""

    at: Ints
    """This is the position of the last point on the left of each cut."""
    sides: Ints
    """These are the (cuts, 2) mixes on the left and on the right."""
    cost: Floats
    """This is the cost of each cut's two sides together."""
    bounds: Ints
    """Each run's cuts begin at one of these (runs + 1) positions."""

    def first_best(self, points: Ints, runs: int = 1) -> Ints:
        """Return the first cheapest cut of each node, given the nodes' sizes and how many runs each has."""
        starts, stops = self.bounds[:-1:runs], self.bounds[runs::runs]
        enough = np.minimum.reduceat(self.cost, starts)
        enough += EQUAL * points
        best = (self.cost <= enough.repeat(stops - starts)).nonzero()[0]
        return best.take(best.searchsorted(starts))

    def run_of(self, cuts: Ints) -> Ints:
        return self.bounds[1:].searchsorted(cuts, "right")


class Scanner:
    """A scanner scores cuts by their mixes. A mix packs two counts into one integer, so one sum tracks both."""

    def __init__(self, criterion: str, min_leaf: int, most: int) -> None:
        self.min_leaf = min_leaf
        bits = max(most, 2).bit_length()
        self._shift, self._one, self._low_bits = np.array(bits), np.array(1 << bits), np.array((1 << bits) - 1)
        self._cost = cost_of(criterion, most)
        self._table = _cost_by_mix(criterion, bits) if bits <= _TABLE_BITS else None

    def mix(self, points: Ints | int, positives: Ints | Bools | int) -> Ints:
        return points * self._one + positives

    def points(self, mix: Ints) -> Ints:
        return mix >> self._shift

    def positives(self, mix: Ints) -> Ints:
        return mix & self._low_bits

    def cost(self, mix: Ints) -> Floats:
        return self._cost(self.points(mix), self.positives(mix)) if self._table is None else self._table.take(mix)

    def scan(self, singles: Ints, tied: Bools | None, runs: Ints, lengths: Ints | None = None) -> Cuts:
        """Score every cut that could be the best of its run.

        `singles` holds the mix of each point, run after run. A run is sorted along some direction and is at least two
        leaves long; `runs` holds their mixes. `tied` (one shorter than `singles`) marks values equal to the next.
        Give the runs' `lengths` if one entry of `singles` can be several copies of a point. Then min_leaf must be 1.
        """
        points = self.points(runs) if lengths is None else lengths
        labels = singles if lengths is None else self.positives(singles) > 0
        last = np.add.accumulate(points) - 1

        worth = np.empty(len(singles), dtype=np.bool_)
        np.not_equal(labels[1:], labels[:-1], out=worth[:-1])
        if self.min_leaf > 1:
            worth[last - self.min_leaf] = worth[last - points + self.min_leaf] = True
        return self.score(singles, places_to_cut(worth, tied, last), runs, last)

    def score(self, singles: Ints, at: Ints, runs: Ints, last: Ints) -> Cuts:
        """Score the cuts after these positions, which rise and include the `last` of every run."""
        bounds = np.zeros(len(runs) + 1, dtype=np.intp)
        bounds[1:] = at.searchsorted(last, "right")
        each = bounds[1:] - bounds[:-1]
        seen = np.add.accumulate(singles)
        sides = np.empty((len(at), 2), dtype=np.intp)
        right = np.subtract(seen.take(last).repeat(each), seen.take(at), out=sides[:, 1])
        left = np.subtract(runs.repeat(each), right, out=sides[:, 0])

        costs = self.cost(sides)
        total = costs[:, 0] + costs[:, 1]
        if self.min_leaf > 1:
            total[self.points(np.minimum(left, right)) < self.min_leaf] = np.inf
        else:
            total[bounds[1:] - 1] = np.inf
        return Cuts(at, sides, total, bounds)


def places_to_cut(worth: Bools, tied: Bools | None, last: Ints) -> Ints:
    """Return the positions after which a cut is worth scoring. `worth` marks where the label changes, and is rewritten.

    Impurity is concave, so the best cut never lies inside a stretch of one class unless min_leaf forces it to.
    Equal values cannot be parted, so the cuts on either side of them are tried instead.
    """
    if tied is not None and tied.any():
        worth[1:] |= tied
        worth[:-2] |= tied[1:]
        worth[:-1] &= ~tied
    worth[last] = True
    return worth.nonzero()[0]


@cache
def _cost_by_mix(criterion: str, bits: int) -> Floats:
    points, positives = np.divmod(np.arange(4**bits), 2**bits)
    return cost_of(criterion, 2**bits)(points, np.minimum(points, positives))


def midway(below: Floats, above: Floats) -> tuple[Floats, Floats]:
    """Return thresholds between neighbouring values, and the limits that points are compared with.

    A limit is a few roundings above its threshold, so that 0.4 counts as on the midpoint of 0.1 and 0.7 in any units.
    """
    low, high = below / 2, above / 2
    threshold = low + high
    threshold = np.where((below <= threshold) & (threshold < above), threshold, below)
    half_gap = high - low
    slack = np.minimum(np.abs(threshold) * 2.0**-50 + half_gap * 2.0**-39, half_gap / 4)
    return threshold, threshold + slack


def project(w: Floats, X: Floats) -> Floats:
    """Return w·x along the last axis, rounded the same way wherever a test is applied."""
    with np.errstate(over="ignore", invalid="ignore"):
        if X.shape[-1] != 2:
            return (w * X).sum(axis=-1)
        return w[..., 0] * X[..., 0] + w[..., 1] * X[..., 1]
