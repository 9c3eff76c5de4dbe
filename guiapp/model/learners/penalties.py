"""This module solves least squares with a ridge or a lasso penalty, and follows the coefficients as λ grows."""

from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats, Ints


class CoefficientPaths(NamedTuple):
    strengths: Floats
    """These are the k values of λ, in rising order."""
    names: tuple[str, ...]
    """These name the penalised terms."""
    values: Floats
    """These are the (k, terms) coefficients."""

    def zero_from(self) -> Floats:
        """Return the λ from which a coefficient stays at exactly 0, for each one that does."""
        stays = np.logical_and.accumulate(self.values[::-1] == 0).sum(axis=0)
        return self.strengths[-stays[stays > 0]]

    def largest_at(self, strength: float) -> Ints:
        """Return the terms that are not 0 at the nearest λ, largest first."""
        sizes = abs(self.at(strength))
        return np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]

    def at(self, strength: float) -> Floats:
        """Return the coefficients at the nearest λ."""
        return self.values[abs(np.log(self.strengths / strength)).argmin()]


def ridge(A: Floats, b: Floats, strength: float) -> Floats:
    """Return the w with the least |b − A·w|² + λ·Σw²."""
    left, singular, right = np.linalg.svd(A, full_matrices=False)
    return (singular / (singular**2 + strength) * (b @ left)) @ right


def lasso(A: Floats, b: Floats, strength: float) -> Floats:
    """Return the w with the least |b − A·w|² + λ·Σ|w|, with exact zeros.

    Coordinate descent does not converge on columns as nearly parallel as powers are. But the fit z = A·w is the
    shortest vector with |Aᵀ(b − z)| ≤ λ/2, and w holds the multipliers of those limits. That is a least-distance
    problem, which non-negative least squares solves in a finite number of steps (Lawson and Hanson).
    """
    if 2 * abs(b @ A).max() <= strength:
        return np.zeros(A.shape[1])
    from scipy.optimize import nnls

    size = np.linalg.norm(b)
    both_signs = np.hstack([A, -A])
    limits = (b @ both_signs - strength / 2) / size
    solution, _ = nnls(np.vstack([both_signs, limits]), np.append(np.zeros(len(b)), 1), maxiter=5000)
    positive, negative = np.split(solution * size / (1 - limits @ solution), 2)
    return positive - negative
