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
_MOST_STEPS = 200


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
    """Examples scaled to −1..1, ready to be fitted at any degree up to the highest."""

    def __init__(self, Z: Floats, y: Bools, highest: int) -> None:
        self._Z, self._y, self._highest = Z, y, highest
        self._signs = np.where(y, 1.0, -1.0)
        self._kept: dict[int, tuple[Floats, Floats]] = {}

    def fit(self, degree: int, start: Floats | None = None) -> Floats:
        """The (degree + 1, degree + 1) coefficients with the least loss. A lower degree's make a good start."""
        if len(self._y) > 4 * _BATCH:
            start = Logistic(self._Z[::7], self._y[::7], degree).fit(degree, start)
        coefficients = np.zeros((degree + 1, degree + 1))
        margins = np.zeros(len(self._y))
        loss = _loss(margins, coefficients)
        if start is not None:
            guess = np.zeros_like(coefficients)
            guess[: len(start), : len(start)] = start
            coefficients, margins, loss = self._advance(coefficients, margins, loss, guess, 0.0)
        for _ in range(_MOST_STEPS):
            step, promised = self._newton_step(coefficients, margins)
            if promised < 1e-9 * loss:
                return coefficients + step
            before = loss
            coefficients, margins, loss = self._advance(coefficients, margins, loss, step, promised)
            if loss >= before:
                break
        return coefficients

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

    def _newton_step(self, coefficients: Floats, margins: Floats) -> tuple[Floats, float]:
        """The step, and twice the fall in loss that it promises."""
        degree = len(coefficients) - 1
        count = degree + 1
        slope, moments = RIDGE * coefficients, np.zeros((2 * degree + 1, 2 * degree + 1))
        for batch, across, up in self._batches(2 * degree):
            # doubt: (points,), the probability given to the wrong label.
            doubt = 1 / (1 + np.exp(np.minimum(margins[batch], 60.0)))
            slope -= (across[:count] * (doubt * self._signs[batch])) @ up[:count].T
            moments += (across * (doubt * (1 - doubt) / 4)) @ up.T
        hessian = moments.take(_products(degree)).sum(axis=0)
        hessian.flat[:: len(hessian) + 1] += RIDGE
        step = np.zeros_like(coefficients)
        step[terms(degree)] = -np.linalg.solve(hessian, slope[terms(degree)])
        return step, -float(np.vdot(step, slope))

    def _advance(
        self, coefficients: Floats, margins: Floats, loss: float, step: Floats, promised: float
    ) -> tuple[Floats, Floats, float]:
        """Move along a step, halving or doubling it for as long as that lowers the loss."""
        change = self._signs * np.concatenate([evaluate(step, *tables) for _, *tables in self._batches(len(step) - 1)])

        def loss_at(length: float) -> float:
            checkpoint()
            return _loss(margins + length * change, coefficients + length * step)

        length, reached = 1.0, loss_at(1.0)
        # A true parabola falls by half of what was promised, and then the whole step is right.
        fall = loss - reached
        if not 0.45 * promised <= fall <= 0.55 * promised:
            factor = 2.0 if fall > 0.55 * promised else 0.5
            while length > 1e-12 and ((further := loss_at(length * factor)) < reached or reached >= loss):
                length, reached = length * factor, further
        if reached >= loss:
            return coefficients, margins, loss
        return coefficients + length * step, margins + length * change, reached


def _loss(margins: Floats, coefficients: Floats) -> float:
    # Capped where a point's loss is negligible, because exp is slow when it underflows.
    log_loss = np.log1p(np.exp(-np.minimum(abs(margins), 60.0))).sum() - np.minimum(margins, 0.0).sum()
    return float(log_loss + RIDGE / 2 * np.vdot(coefficients, coefficients))
