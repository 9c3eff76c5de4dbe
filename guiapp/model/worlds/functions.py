"""In a world for regression, x is uniform from −1 to 1, and t is a true function of x plus Gaussian noise."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Floats, as_numbers
from guiapp.model.streams import Stream


class Function(NamedTuple):
    title: str
    at: Callable[[Floats], Floats]


FUNCTIONS = {
    "sine": Function("Sine", lambda x: np.sin(np.pi * x)),
    "wave": Function("Lopsided wave", lambda x: np.sin(3 * x + 0.8)),
    "line": Function("Straight line", lambda x: 0.8 * x + 0.1),
    "parabola": Function("Parabola", lambda x: 1.5 * x**2 + 0.3 * x - 0.8),
    "cubic": Function("Cubic", lambda x: 3 * x**3 - 2 * x),
    "ripples": Function("Ripples", lambda x: np.sin(7 * x + 0.5)),
    "peak": Function("Narrow peak", lambda x: 2 / (1 + 25 * x**2) - 1),
    "step": Function("Step", lambda x: np.where(x < 0, -0.8, 0.8)),
}


@cache
def quadrature() -> tuple[Floats, Floats]:
    """Return places and weights that average over x, by Gauss's rule on each half, as the step breaks at 0."""
    places, weights = np.polynomial.legendre.leggauss(24)
    return np.concatenate([places - 1, places + 1]) / 2, np.tile(weights, 2) / 4


@dataclass(frozen=True)
class CurveWorld:
    function: str
    noise: float = 0.0
    """This is the standard deviation σ."""
    even: bool = False
    """Samples have evenly spaced x, so only their noise is fresh."""

    def __post_init__(self) -> None:
        if self.function not in FUNCTIONS:
            raise ValueError(f"there is no function called {self.function!r}; choose from {', '.join(FUNCTIONS)}")

    def truth(self, x: ArrayLike) -> Floats:
        return FUNCTIONS[self.function].at(as_numbers(x, "x"))

    def sample(self, m: int, seed: int = 0, index: int = 0) -> tuple[Floats, Floats]:
        """Draw training set number `index` of a seed. A larger m adds to the same draws; more noise stretches them."""
        x = np.linspace(-1, 1, m) if self.even else Stream.CURVE_PLACES.generator(seed, index).uniform(-1, 1, m)
        return x, self.truth(x) + self.noise * Stream.CURVE_NOISE.generator(seed, index).standard_normal(m)

    def test_sample(self, m: int, seed: int = 0) -> tuple[Floats, Floats]:
        """Draw m examples that are independent of every `sample`. Their x is never evenly spaced."""
        places, noise = Stream.CURVE_TEST_POINTS.generator(seed).spawn(2)
        x = places.uniform(-1, 1, m)
        return x, self.truth(x) + self.noise * noise.standard_normal(m)

    def true_errors(self, curves: Callable[[Floats], Floats]) -> Floats:
        """Return the (..., degrees) mean squared errors of these curves over the whole world, noise included."""
        places, weights = quadrature()
        with np.errstate(over="ignore", invalid="ignore"):
            gaps = (curves(places) - self.truth(places)) ** 2 @ weights
        return self.noise**2 + np.where(gaps < ROUNDING, 0.0, np.where(np.isnan(gaps), np.inf, gaps))


ROUNDING = 1e-24
"""The functions are about 1 in size, so a mean square below this is only rounding."""
