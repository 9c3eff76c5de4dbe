"""Double descent: one fit, and the errors at every number of terms."""

from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.settings import settings_of
from guiapp.model.theory.experiments.double_descent import Descent, LegendreFits
from guiapp.session.cache import cached
from guiapp.session.capacity.state import CapacityState

SAMPLES = 40
"""The curves are medians over this many, since near p = m one sample's error can be any size."""
LARGEST_NORM = 1e12
"""Past this, a fit is so ill-conditioned that rounding changes the leading digits of its norm and its true error."""


@dataclass(frozen=True, eq=False)
class DescentCurves:
    fits: LegendreFits
    terms: Ints
    training: Floats
    true: Floats
    norm: Floats

    @property
    def first_best(self) -> int:
        """The index of the least true error before p reaches m."""
        return int(self.true[self.terms < self.fits.m].argmin())

    @property
    def second_best(self) -> int:
        return int(np.where(self.terms > self.fits.m, self.true, np.inf).argmin())

    @property
    def peak(self) -> float:
        """The true error at p = m."""
        return float(self.true[self.terms == self.fits.m][0])


@dataclass(frozen=True, eq=False)
class DescentFit:
    """It holds the fit to the first of the samples."""

    terms: int
    points: Floats
    curve: Floats
    """(n, 2): points along the fitted curve."""
    training: float
    true: float
    norm: float
    curves: DescentCurves


def fits_of(state: CapacityState) -> LegendreFits:
    return LegendreFits(state.descent_m, state.sigma, state.ridge, state.basis == "normalised", state.seed)


@cached(8)
def descent_curves(fits: LegendreFits) -> DescentCurves:
    terms = np.union1d(settings_of(CapacityState)["terms"].stops(), np.arange(1, fits.m + 6))
    return DescentCurves(fits, terms, *np.median(fits.descent(terms, SAMPLES), axis=2))


def sample_errors(fits: LegendreFits, terms: int) -> tuple[float, float, float]:
    """Return the training error, the true error and the norm of the fit to the first sample."""
    found: Descent = fits.descent(np.array([terms]))
    training, true, norm = (float(each[0, 0]) for each in found)
    return training, true, norm


def descent_fit(fits: LegendreFits, terms: int) -> DescentFit:
    x, t = fits.sample()
    # Closer together near the ends, where polynomials turn fastest; and through the examples, where they spike.
    at = np.union1d(-np.cos(np.linspace(0, np.pi, 400 + 2 * terms)), x)
    training, true, norm = sample_errors(fits, terms)
    curve = np.column_stack([at, fits.curve(terms, at)])
    return DescentFit(terms, np.column_stack([x, t]), curve, training, true, norm, descent_curves(fits))


def peak_error(fits: LegendreFits) -> float:
    """Return the median true error at p = m, without fitting the other sizes."""
    return float(np.median(fits.descent(np.array([fits.m]), SAMPLES).true))
