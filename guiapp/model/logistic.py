"""Logistic regression on products of Chebyshev polynomials, by Newton's method."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.progress import checkpoint

RIDGE = 1e-6
"""The loss is the summed log loss plus RIDGE / 2 times the summed squares of the coefficients."""

_BATCH = 1 << 13
_KEPT_BATCHES = 16
_BOLD_STEPS = 70
_MOST_STEPS = 400


def chebyshev(z: Floats, degree: int) -> Floats:
    """(degree + 1, points): T₀(z) to T_degree(z)."""
    table = np.empty((degree + 1, len(z)))
    table[0], table[1:2] = 1.0, z
    twice = 2 * z
    for n in range(2, degree + 1):
        np.multiply(twice, table[n - 1], out=table[n])
        table[n] -= table[n - 2]
    return table


def evaluate(coefficients: Floats, across: Floats, up: Floats) -> Floats:
    """(points,): Σ coefficients[i, j]·Tᵢ(u)·Tⱼ(v), from the Chebyshev tables of u and v."""
    count = len(coefficients)
    return np.einsum("ip,ip->p", coefficients @ up[:count], across[:count])


@cache
def terms(degree: int) -> tuple[Ints, Ints]:
    """The orders (i, j) of every term with i + j ≤ degree, lowest total first."""
    i, j = np.array([(total - j, j) for total in range(degree + 1) for j in range(total + 1)]).T
    return i, j


@cache
def _products(degree: int) -> Ints:
    """(4, terms, terms): the four moments whose mean is the product of two terms, as flat positions.

    Tₐ·T_b = (Tₐ₊b + T|ₐ₋b|) / 2, so the Hessian needs only a small table of moments.
    """
    across, up = ((order + order[:, None], abs(order - order[:, None])) for order in terms(degree))
    return np.array([i * (2 * degree + 1) + j for i in across for j in up])


class Logistic:
    """Examples scaled to −1..1, ready to be fitted at any degree up to the highest.

    An outlier beyond that has its margin divided by the size of its largest term. It still wants the right side of
    the boundary, but cannot outweigh all the others.
    """

    def __init__(self, Z: Floats, y: Bools, highest: int) -> None:
        self._Z, self._y, self._highest = Z, y, highest
        self._beyond = np.arccosh(np.maximum(np.maximum(abs(Z[:, 0]), abs(Z[:, 1])), 1.0))
        self._kept: dict[int, tuple[Floats, Floats]] = {}

    def fit(self, degree: int, start: Floats | None = None) -> Floats:
        """The (degree + 1, degree + 1) coefficients with the least loss. A lower degree's make a good start.

        At the minimum, each example's *doubt* is the probability that its margin gives to the wrong label. Plain
        Newton steps keep that true throughout and crawl on separable examples, where a small move changes a doubt
        a thousandfold. Here the doubts are unknowns of their own (a primal–dual method), which needs a third of
        the steps. Should that not settle, plain steps that always lower the loss take over.
        """
        if len(self._y) > 4 * _BATCH:
            start = Logistic(self._Z[::7], self._y[::7], degree).fit(degree, start)
        # Outside −1..1, |Tₙ(z)| = cosh(n·arccosh |z|).
        self._signs = np.where(self._y, 1.0, -1.0) / np.cosh(degree * self._beyond)
        coefficients = np.zeros((degree + 1, degree + 1))
        if start is not None:
            coefficients[: len(start), : len(start)] = start
        # margins, doubts, lag, weights, pulls, change: (points,)
        margins = self._margins(coefficients)
        doubts = _doubts(margins)
        for count in range(_MOST_STEPS):
            lag = margins - np.log(1 / doubts - 1)
            weights = doubts * (1 - doubts)
            pulls = doubts - weights * lag if count < _BOLD_STEPS else doubts
            step, promised = self._newton_step(coefficients, pulls, weights)
            negligible = 1e-9 * (doubts.sum() + RIDGE * np.vdot(coefficients, coefficients))
            if promised < negligible and np.vdot(doubts - _doubts(margins), lag) < negligible:
                return coefficients + step
            change = self._margins(step)
            length = 1.0 if count < _BOLD_STEPS else _downhill(margins, coefficients, change, step)
            if not length:
                break
            coefficients, margins = coefficients + length * step, margins + length * change
            if count + 1 < _BOLD_STEPS:
                doubts = np.clip(pulls - weights * change, 0.03 * doubts, 0.97 + 0.03 * doubts).clip(1e-26, 1 - 1e-13)
            else:
                doubts = _doubts(margins)
        return coefficients

    def _margins(self, coefficients: Floats) -> Floats:
        """(points,): the score, positive where it is right."""
        batches = self._batches(len(coefficients) - 1)
        return self._signs * np.concatenate([evaluate(coefficients, across, up) for _, across, up in batches])

    def _batches(self, degree: int) -> Iterator[tuple[slice, Floats, Floats]]:
        """The Chebyshev tables up to this degree, a batch of points at a time. Only the first batches are kept."""
        for index, first in enumerate(range(0, len(self._y), _BATCH)):
            checkpoint()
            batch = slice(first, first + _BATCH)
            tables = self._kept.get(index)
            if tables is None:
                keep = index < _KEPT_BATCHES
                reach = 2 * self._highest if keep else degree
                tables = chebyshev(self._Z[batch, 0], reach), chebyshev(self._Z[batch, 1], reach)
                if keep:
                    self._kept[index] = tables
            yield batch, tables[0][: degree + 1], tables[1][: degree + 1]

    def _newton_step(self, coefficients: Floats, pulls: Floats, weights: Floats) -> tuple[Floats, float]:
        """The step, and twice the fall in loss that it promises. Pulls make the slope and weights the curvature."""
        degree = len(coefficients) - 1
        count = degree + 1
        slope, moments = RIDGE * coefficients, np.zeros((2 * degree + 1, 2 * degree + 1))
        pulls, weights = pulls * self._signs, weights * self._signs**2
        for batch, across, up in self._batches(2 * degree):
            slope -= (across[:count] * pulls[batch]) @ up[:count].T
            moments += (across * weights[batch]) @ up.T
        hessian = (moments / 4).take(_products(degree)).sum(axis=0)
        hessian.flat[:: len(hessian) + 1] += RIDGE
        step = np.zeros_like(coefficients)
        step[terms(degree)] = -np.linalg.solve(hessian, slope[terms(degree)])
        return step, -float(np.vdot(step, slope))


def _doubts(margins: Floats) -> Floats:
    # Clipped to keep every doubt strictly between 0 and 1.
    return 1 / (1 + np.exp(np.clip(margins, -30.0, 60.0)))


def _downhill(margins: Floats, coefficients: Floats, change: Floats, step: Floats) -> float:
    """The longest of a step's halvings that lowers the loss, or 0."""

    def loss(length: float) -> float:
        checkpoint()
        moved = coefficients + length * step
        return float(np.logaddexp(0, -(margins + length * change)).sum() + RIDGE / 2 * np.vdot(moved, moved))

    before = loss(0.0)
    return next((0.5**halvings for halvings in range(60) if loss(0.5**halvings) < before), 0.0)
