"""Least squares on the first p Legendre polynomials, with the solution of least norm once p passes m."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from guiapp.model.arrays import Floats, Ints
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.functions import ROUNDING, CurveWorld, quadrature

_TRUE_TERMS = 24
"""The sine's later Legendre coefficients are below a float's rounding."""


class Descent(NamedTuple):
    """Each array has the shape (sizes, samples)."""

    training: Floats
    true: Floats
    norm: Floats


@dataclass(frozen=True)
class LegendreFits:
    """It fits Legendre polynomials to noisy samples of sin πx."""

    m: int = 20
    noise: float = 0.2
    ridge: float = 0.0
    """The fit minimises Σ(t − h)² + λ·Σw². The constant's coefficient is in the sum, as it is in the norm."""
    normalised: bool = False
    """Each polynomial is scaled to a mean square of 1."""
    seed: int = 0

    @property
    def world(self) -> CurveWorld:
        return CurveWorld("sine", self.noise)

    def sample(self, index: int = 0) -> tuple[Floats, Floats]:
        return self.world.sample(self.m, self.seed, index)

    def curve(self, terms: int, at: Floats, index: int = 0) -> Floats:
        x, t = self.sample(index)
        weights, _ = self._solve(self._design(x[None], terms), t[None])
        return legendre.legval(at, weights[0] * self._scales(terms))

    def descent(self, sizes: Ints, samples: int = 1) -> Descent:
        x, t = np.array([self.sample(index) for index in range(samples)]).swapaxes(0, 1)
        design, rows = self._design(x, int(sizes.max())), []
        for terms in sizes.tolist():
            checkpoint()
            weights, residuals = self._solve(design[..., :terms], t)
            training = (residuals**2).mean(axis=1)
            true = self._true_errors(weights * self._scales(terms))
            rows.append((np.where(training > ROUNDING, training, 0.0), true, np.linalg.norm(weights, axis=1)))
        return Descent(*np.array(rows).swapaxes(0, 1))

    def _scales(self, terms: int) -> Floats:
        return np.sqrt(2 * np.arange(terms) + 1.0) if self.normalised else np.ones(terms)

    def _design(self, x: Floats, terms: int) -> Floats:
        return legendre.legvander(x, terms - 1) * self._scales(terms)

    def _solve(self, design: Floats, t: Floats) -> tuple[Floats, Floats]:
        """Return the (samples, terms) weights and the (samples, m) residuals of the fits.

        No singular value is cut, as that would act as ridge.
        """
        right, singular, left = np.linalg.svd(design.swapaxes(1, 2), full_matrices=False)
        along = np.einsum("skm,sm->sk", left, t) * singular / (singular**2 + self.ridge)
        return np.einsum("spk,sk->sp", right, along), t - np.einsum("sk,skm->sm", along * singular, left)

    def _true_errors(self, coefficients: Floats) -> Floats:
        """Return the exact true errors. Under uniform x the polynomials are orthogonal, of mean square 1/(2j + 1)."""
        places, weights = quadrature()
        gaps = np.pad(coefficients, ((0, 0), (0, max(_TRUE_TERMS - coefficients.shape[1], 0))))
        odd = 2 * np.arange(gaps.shape[1]) + 1
        true = (weights * self.world.truth(places)) @ legendre.legvander(places, _TRUE_TERMS - 1)
        gaps[:, :_TRUE_TERMS] -= true * odd[:_TRUE_TERMS]
        return self.noise**2 + (gaps**2 / odd).sum(axis=1)
