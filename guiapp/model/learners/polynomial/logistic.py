"""This module fits logistic regression on products of Chebyshev polynomials, by Newton's method."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache, reduce

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.progress import checkpoint

RIDGE = 1e-6
"""This is the usual λ. The loss is the summed log loss plus λ / 2 times the summed squares of the coefficients.

The constant's own λ never rises above this one. It stays finite but all but free, so that a large λ leads to the
commoner class.
"""

TIE = 1e-4
"""Log odds this small can come from rounding or the ridge alone. They count as a tie, and a tie gives −."""

_BATCH = 1 << 13
_PRIMAL_DUAL_STEPS = 70
_MOST_STEPS = 400


def chebyshev(z: Floats, degree: int) -> Floats:
    """Return T₀(z) to T_degree(z) for (..., points) values, with shape (..., degree + 1, points)."""
    table = np.empty((degree + 1, *z.shape))
    table[0], table[1:2] = 1.0, z
    twice = np.multiply(2, z, order="C")
    for n in range(2, degree + 1):
        np.multiply(twice, table[n - 1], out=table[n])
        table[n] -= table[n - 2]
    return table.transpose(*range(1, z.ndim), 0, z.ndim)


def evaluate(coefficients: Floats, across: Floats, up: Floats) -> Floats:
    """Return Σ coefficients[i, j]·Tᵢ(u)·Tⱼ(v) at each point, from the Chebyshev tables of u and v."""
    count = coefficients.shape[-1]
    return np.einsum("...ip,...ip->...p", coefficients @ up[..., :count, :], across[..., :count, :])


def term_count(features: int, degree: int) -> int:
    """Return how many terms a polynomial has, with the constant."""
    return math.comb(features + degree, degree)


@cache
def terms(degree: int) -> tuple[Ints, Ints]:
    """Return the orders (i, j) of every term with i + j ≤ degree, lowest total first."""
    i, j = np.array([(total - j, j) for total in range(degree + 1) for j in range(total + 1)]).T
    return i, j


@cache
def _products(degree: int) -> Ints:
    """Return the flat positions of the four moments whose mean is the product of two terms, as (4, terms, terms).

    Tₐ·T_b = (Tₐ₊b + T|ₐ₋b|) / 2, so the Hessian needs only a small table of moments.
    """
    across, up = ((order + order[:, None], abs(order - order[:, None])) for order in terms(degree))
    return np.array([i * (2 * degree + 1) + j for i in across for j in up])


class PolynomialLoss(ABC):
    """This holds (sets, m, d) examples scaled to −1..1, ready to be fitted at any degree up to the highest.

    The sets are fitted side by side, which saves numpy calls when they are small. An outlier beyond −1..1 has its
    margin divided by its largest term: it still wants its side of the boundary, but cannot outweigh all the others.
    """

    def __init__(self, Z: Floats, y: Bools, highest: int) -> None:
        self._Z, self._y = Z, y
        self._beyond = np.arccosh(np.maximum(reduce(np.maximum, abs(Z).transpose(2, 0, 1)), 1.0))

    def fit(self, degree: int, start: Floats | None = None, ridge: float = RIDGE) -> Floats:
        """Return the (sets, terms) coefficients with the least loss. A similar fit is a good start.

        An example's *residual* is the probability that its margin gives to the wrong label. Plain Newton steps
        compute it from the margin, and crawl on separable examples, where a small move changes it a thousandfold.
        The primal–dual form takes the residuals as unknowns of their own, and needs a third of the steps. Should
        that not settle, plain Newton steps with a line search take over.
        """
        if self._y.shape[1] > 4 * _BATCH:  # a fit to some of many examples is a cheap and close start
            start = type(self)(self._Z[:, ::7], self._y[:, ::7], degree).fit(degree, start, ridge)
        fitted = np.zeros((len(self._y), term_count(self._Z.shape[2], degree)))
        if start is not None:
            fitted[:, : start.shape[1]] = start
        # `sets` are those still being fitted. coefficients, gradient, step: (sets, terms). The rest: (sets, points).
        sets, coefficients = np.arange(len(fitted)), fitted.copy()
        penalties = np.full(fitted.shape[1], float(ridge))
        penalties[0] = min(ridge, RIDGE)
        # Outside −1..1, |Tₙ(z)| = cosh(n·arccosh |z|).
        signs = np.where(self._y, 1.0, -1.0) / np.cosh(degree * self._beyond)
        margins = signs * self._scores(sets, degree, coefficients)
        residuals = _starting_residuals(margins)
        for count in range(_MOST_STEPS):
            plain = count >= _PRIMAL_DUAL_STEPS
            if plain:
                residuals = _residuals(margins)
            weights = residuals * (1 - residuals)
            # How far each margin is from the one that its residual stands for, and the residual corrected for that.
            mismatch = margins - np.log(1 / residuals - 1)
            corrected = residuals if plain else residuals - weights * mismatch

            gradient, hessian = self._derivatives(sets, degree, -corrected * signs, weights * signs**2)
            gradient += penalties * coefficients
            # A λ that is lost in rounding would leave the Hessian singular. More changes the step, not the minimum.
            diagonal = np.einsum("sii->si", hessian)
            diagonal += np.maximum(penalties, 1e-14 * diagonal[:, :1])
            step = np.linalg.solve(hessian, -gradient[..., None])[..., 0].astype(np.float64)

            tolerance = 1e-9 * (residuals.sum(axis=1) + coefficients**2 @ penalties)
            done = -np.vecdot(step, gradient) < tolerance  # Newton's decrement
            if done.any():
                done &= np.vecdot(residuals - _residuals(margins), mismatch) < tolerance
                if done.all():
                    fitted[sets] = coefficients + step
                    break
            change = signs * self._scores(sets, degree, step)
            if plain:
                length = np.where(done, 1.0, _line_search(margins, coefficients, change, step, penalties))
                step, change, done = length[:, None] * step, length[:, None] * change, done | (length == 0)
            coefficients += step
            margins += change
            # A residual moves at most 97 % of the way to 0 or to 1.
            residuals = (corrected - weights * change).clip(0.03 * residuals, 0.97 + 0.03 * residuals)
            residuals = residuals.clip(1e-26, 1 - 1e-13)

            fitted[sets] = coefficients
            if done.any():
                sets, coefficients, signs, margins, residuals = (
                    array[~done] for array in (sets, coefficients, signs, margins, residuals)
                )
                if not len(sets):
                    break
        return fitted

    @abstractmethod
    def _scores(self, sets: Ints, degree: int, coefficients: Floats) -> Floats:
        """Return the (sets, points) log odds that these coefficients give."""

    @abstractmethod
    def _derivatives(self, sets: Ints, degree: int, slopes: Floats, curvatures: Floats) -> tuple[Floats, Floats]:
        """Return the log loss's gradient and Hessian, from its first and second derivatives in each score."""


class TwoFeatureLoss(PolynomialLoss):
    """With two features, the terms are in the order of `terms`, and small tables give the Hessian."""

    def __init__(self, Z: Floats, y: Bools, highest: int) -> None:
        super().__init__(Z, y, highest)
        # (sets, terms, points). While the design matrix is small, it is quicker than its two factors.
        self._design = None
        if y.shape[1] <= _BATCH:
            across, up = self._tables = np.ascontiguousarray(chebyshev(Z.transpose(2, 0, 1), 2 * highest))
            self._design = np.concatenate([across[:, n::-1] * up[:, : n + 1] for n in range(highest + 1)], axis=1)

    def _scores(self, sets: Ints, degree: int, coefficients: Floats) -> Floats:
        if self._design is not None:
            return (coefficients[:, None] @ self._design[self._rows(sets), : coefficients.shape[1]])[:, 0]
        square = by_orders(coefficients, degree)
        return np.concatenate([evaluate(square, across, up) for _, across, up in self._batches(sets, degree)], axis=1)

    def _derivatives(self, sets: Ints, degree: int, slopes: Floats, curvatures: Floats) -> tuple[Floats, Floats]:
        i, j = terms(degree)  # Each term is Tᵢ(across)·Tⱼ(up).
        gradient = np.zeros((len(sets), len(i)))
        # moments[set, a, b] sums curvature·T_a(across)·T_b(up) over the points, up to twice the degree.
        moments = np.zeros((len(sets), 2 * degree + 1, 2 * degree + 1))
        for batch, across, up in self._batches(sets, 2 * degree):
            moments += (across * curvatures[:, None, batch]) @ up.mT
            if self._design is None:
                sloped = across[:, : degree + 1] * slopes[:, None, batch]
                by_order = sloped @ up[:, : degree + 1].mT
                gradient += by_order[:, i, j]
            else:
                design = self._design[self._rows(sets), : len(i)]
                gradient += (design @ slopes[..., None])[..., 0]
        # Each entry of the Hessian is the mean of four moments.
        quarters = (moments / 4).reshape(len(sets), -1)
        hessian = quarters.take(_products(degree), axis=1).sum(axis=1)
        return gradient, hessian

    def _rows(self, sets: Ints) -> Ints | slice:
        """Return an index for these sets. It is a slice where it can be, since a slice copies nothing."""
        return sets if len(sets) < len(self._y) else slice(None)

    def _batches(self, sets: Ints, degree: int) -> Iterator[tuple[slice, Floats, Floats]]:
        """Yield the (sets, degree + 1, points) Chebyshev tables, a batch of points at a time."""
        for first in range(0, self._y.shape[1], _BATCH):
            checkpoint()
            batch = slice(first, first + _BATCH)
            tables = chebyshev(self._Z[:, batch].transpose(2, 0, 1), degree) if self._design is None else self._tables
            across, up = tables[:, self._rows(sets), : degree + 1]
            yield batch, across, up


def by_orders(coefficients: Floats, degree: int) -> Floats:
    """Arrange (sets, terms) coefficients by their orders i and j."""
    square = np.zeros((len(coefficients), degree + 1, degree + 1))
    square[:, *terms(degree)] = coefficients
    return square


def _residuals(margins: Floats) -> Floats:
    # Clipped to keep every residual strictly between 0 and 1.
    return 1 / (1 + np.exp(margins.clip(-30.0, 60.0)))


def _starting_residuals(margins: Floats) -> Floats:
    """A residual that an earlier fit left near 0 would take many steps to grow back, so it starts higher."""
    residuals = _residuals(margins)
    usual = np.minimum(residuals.mean(axis=1, keepdims=True), 1e-3)
    return np.maximum(residuals, 0.3 * usual / np.square(np.square(1 + abs(margins) / 12)))


def _line_search(margins: Floats, coefficients: Floats, change: Floats, step: Floats, penalties: Floats) -> Floats:
    """Return, for each set, the longest of its step's halvings that lowers the loss, or 0."""

    def loss(length: float) -> Floats:
        checkpoint()
        moved = coefficients + length * step
        return np.logaddexp(0, -(margins + length * change)).sum(axis=1) + moved**2 @ penalties / 2

    before, lengths = loss(0.0), np.zeros(len(step))
    for halvings in range(60):
        lengths[(lengths == 0) & (loss(0.5**halvings) < before)] = 0.5**halvings
        if lengths.all():
            break
    return lengths
