"""Impurity, and the scan that scores the cuts through many sorted runs of labels at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints

Cost = Callable[[Ints, Ints], Floats]
"""From (points, positives) to points × impurity."""

EQUAL = 1e-13
"""Gains closer than this differ only by rounding."""

CRITERIA = (("entropy", "Entropy"), ("gini", "Gini"))


def cost_of(criterion: str, most: int) -> Cost:
    """The cost function for nodes of at most this many points. Entropy is in bits."""
    if criterion == "gini":
        return lambda points, positives: 2.0 * positives * (points - positives) / np.maximum(points, 1)
    if criterion != "entropy":
        raise ValueError(f"criterion must be entropy or gini, not {criterion!r}")
    whole = np.arange(max(most, 2) + 1.0)
    n_log_n = (whole * np.log2(np.maximum(whole, 1))).take
    return lambda points, positives: n_log_n(points) - n_log_n(positives) - n_log_n(points - positives)


class Cuts(NamedTuple):
    """Candidate cuts, run after run. Each run ends with a stand-in of infinite cost."""

    at: Ints
    """(cuts,): the position of the last point on the left."""
    sides: Ints
    """(2, 2, cuts): [points, positives] by [left, right]."""
    cost: Floats
    """(cuts,): of the two sides together."""
    bounds: Ints
    """(runs + 1,): where each run's cuts begin."""


def scan(labels: Bools, tied: Bools | None, counts: Ints, cost: Cost, min_leaf: int) -> Cuts:
    """Score every cut that could be the best of its run.

    `labels` holds the runs end to end, each sorted along some direction and at least two leaves long. `tied` (one
    shorter) marks values equal to the next. `counts` is (2, runs): points and positives.
    """
    upto = counts.cumsum(axis=1)
    last = upto[0] - 1

    # Impurity is concave, so the best cut never lies inside a stretch of one class unless min_leaf forces it to.
    worth = np.empty(len(labels), dtype=np.bool_)
    np.not_equal(labels[1:], labels[:-1], out=worth[:-1])
    if min_leaf > 1:
        worth[last - min_leaf] = worth[last - counts[0] + min_leaf] = True
    if tied is not None:
        worth[1:] |= tied
        worth[:-2] |= tied[1:]
        worth[:-1] &= ~tied
    worth[last] = True
    at = worth.nonzero()[0]

    ends = at.searchsorted(last)
    bounds = np.zeros(len(ends) + 1, dtype=np.intp)
    np.add(ends, 1, out=bounds[1:])
    each = bounds[1:] - bounds[:-1]

    sides = np.empty((2, 2, len(at)), dtype=np.intp)
    left, right = sides[:, 0], sides[:, 1]
    np.add(at, 1, out=left[0])
    left[1] = labels.cumsum(dtype=np.int32).take(at)
    np.subtract(upto.repeat(each, axis=1), left, out=right)
    np.subtract(counts.repeat(each, axis=1), right, out=left)

    costs = cost(sides[0], sides[1])
    total = costs[0] + costs[1]
    total[ends] = np.inf
    if min_leaf > 1:
        total[np.minimum(left[0], right[0]) < min_leaf] = np.inf
    return Cuts(at, sides, total, bounds)


def first_best(cost: Floats, bounds: Ints, points: Ints) -> Ints:
    """The first cheapest cut between each pair of bounds, for nodes of these sizes."""
    starts = bounds[:-1]
    enough = np.minimum.reduceat(cost, starts) + EQUAL * points
    best = (cost <= enough.repeat(bounds[1:] - starts)).nonzero()[0]
    return best.take(best.searchsorted(starts))


def midway(below: Floats, above: Floats) -> tuple[Floats, Floats]:
    """Thresholds between neighbouring values, and the limits that points are compared with.

    A limit is a few roundings above its threshold, so that 0.4 counts as on the midpoint of 0.1 and 0.7 in any units.
    """
    low, high = below / 2, above / 2
    threshold = low + high
    threshold = np.where((below <= threshold) & (threshold < above), threshold, below)
    half_gap = high - low
    slack = np.minimum(np.abs(threshold) * 2.0**-50 + half_gap * 2.0**-39, half_gap / 4)
    return threshold, threshold + slack


def project(w: Floats, X: Floats) -> Floats:
    """w·x along the last axis, rounded the same way wherever a test is applied."""
    with np.errstate(over="ignore", invalid="ignore"):
        return w[..., 0] * X[..., 0] + w[..., 1] * X[..., 1]
