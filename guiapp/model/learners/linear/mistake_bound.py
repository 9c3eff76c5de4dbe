"""This module finds the bound (R/γ)² on a perceptron's updates, or shows that no line separates its points.

Take each point's signed terms y·(x, 1). The best margin γ is the distance from the origin to their convex hull. If
the hull holds the origin, then no weights have a positive dot product with them all, so no line separates the points.
"""

from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.scaling import Scaling
from guiapp.model.learners.linear.perceptron import TrainedPerceptron, signed_terms

_ROUNDING = 1e-13
"""A hull of unit vectors that comes this close to the origin holds it."""


class MistakeBound(NamedTuple):
    separable: bool | None
    """This is None if rounding leaves it in doubt."""
    radius: float
    """R is the length of the longest (x, 1)."""
    margin: float | None = None
    """γ is None if there is no margin, or if it is too small to measure."""

    @property
    def most_updates(self) -> float | None:
        return None if self.margin is None else (self.radius / self.margin) ** 2


def mistake_bound(run: TrainedPerceptron) -> MistakeBound:
    """Return the bound for a run on at least one point, in the features that it used."""
    signed = signed_terms(run.training, run.labels, run.scaling)
    radius = float(np.linalg.norm(signed, axis=1).max())
    if margin := _margin_of(signed, _nearest_mixture(signed / radius) @ signed):
        return MistakeBound(True, radius, margin)
    return MistakeBound(run.settled or is_separable(run.training, run.labels), radius)


def is_separable(X: Floats, y: Bools) -> bool | None:
    """Tell whether a line separates the points, or return None if rounding leaves it in doubt."""
    # Neither scaling the features nor stretching a point changes the answer, and both help the arithmetic.
    signed = signed_terms(X, y, Scaling.to_bulk(X))
    signed /= np.linalg.norm(signed, axis=1, keepdims=True)
    shares = _nearest_mixture(signed)
    if np.linalg.norm(nearest := shares @ signed) > _ROUNDING:
        return True if _margin_of(signed, nearest) else None
    if (needed := shares > 1e-9).all():
        return False
    # A few points seem to be inseparable. They must be so on their own scale too, where no far point squashes them.
    return False if is_separable(X[needed], y[needed]) is False else None


def _nearest_mixture(points: Floats) -> Floats:
    """Return each point's share in the place of their hull that is nearest to 0, by Lawson and Hanson's method."""
    from scipy.optimize import nnls

    wanted = np.append(np.zeros(points.shape[1]), 1)
    try:
        shares = nnls(np.vstack([points.T, np.ones(len(points))]), wanted, maxiter=100 * points.shape[1] + 1000)[0]
    except RuntimeError:  # It did not converge. Any place in the hull gives answers that are true, if less sharp.
        shares = np.ones(len(points))
    return shares / shares.sum()


def _margin_of(signed: Floats, direction: Floats) -> float | None:
    """Return the margin that weights in this direction really have, or None if it is not clearly above 0."""
    if not (length := float(np.linalg.norm(direction))):
        return None
    margin = float((signed @ direction).min()) / length
    return margin if margin > _ROUNDING * abs(signed).max() else None
