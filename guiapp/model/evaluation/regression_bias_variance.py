"""Bias and variance of polynomial regression at every size, over many training sets from one world.

The variance divides by the number of training sets, so error = bias² + variance + σ² holds exactly.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.sweep import Size
from guiapp.model.learners.regression import PolynomialRegression
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.functions import ROUNDING, CurveWorld, quadrature

PLACES = np.linspace(-1, 1, 161)
"""The fits and the parts of their error are traced at these values of x."""
KEPT = 30
"""This many of the latest fits are kept for drawing."""
UNSTABLE = 0.2
"""An estimate is unstable when its standard error is more than this share of it."""
_POINTS_IN_A_BATCH = 50_000


@dataclass(frozen=True, eq=False)
class CurveStudy:
    repeats: int
    noise: float
    """This is σ²."""
    bias2: Floats  # (sizes,), as are the next four
    variance: Floats
    error: Floats
    training_error: Floats
    unstable: Bools
    mean: Floats  # (sizes, PLACES), as are the next two
    bias2_along: Floats
    variance_along: Floats
    fits: Floats  # (at most KEPT, sizes, PLACES), the latest last
    latest: Floats  # (m, 2): the last training set


def _without_rounding(squares: Floats) -> Floats:
    """Replace with 0 the values that are so small that they come only from rounding."""
    return np.where(squares < ROUNDING, 0.0, squares)


def study_curves(
    world: CurveWorld,
    m: int,
    repeats: int,
    seed: int = 0,
    learner: PolynomialRegression | None = None,
    sizes: Sequence[Size] | None = None,
) -> Iterator[CurveStudy]:
    """Yield the result so far after each batch of training sets. The default is least squares at every degree."""
    learner = learner or PolynomialRegression()
    # Each fit is read at PLACES, for drawing, and then at the nodes of a quadrature, for means over x.
    nodes, shares = quadrature()
    places = np.concatenate([PLACES, nodes])
    at_places, at_nodes = slice(len(PLACES)), slice(len(PLACES), None)
    truth = world.truth(places)
    # (sizes, places): the mean fit, and the summed squares about it, merged batch by batch (Chan's update).
    mean, squares = np.zeros((2, 1, len(places)))
    errors: list[Floats] = []
    training: list[Floats] = []
    fits: list[Floats] = []
    at_once = max(1, min(250, _POINTS_IN_A_BATCH // m))
    for before in range(0, repeats, at_once):
        checkpoint(before / repeats)
        count = min(before + at_once, repeats)
        x, t = np.stack([world.sample(m, seed, index) for index in range(before, count)], axis=1)
        curves = learner.sweeps(x, t, sizes)
        values = curves.at(places)  # (sets, sizes, places)
        batch_mean = values.mean(axis=0)
        batch_squares = ((values - batch_mean) ** 2).sum(axis=0)
        shift, batch_share = batch_mean - mean, len(x) / count
        squares = squares + batch_squares + shift**2 * before * batch_share
        mean = mean + shift * batch_share
        errors.extend(world.true_errors(curves.at))
        training.extend(curves.training_error)
        fits = [*fits, *values[-KEPT:, :, at_places]][-KEPT:]

        bias2 = _without_rounding((mean - truth) ** 2)
        variance = _without_rounding(squares / count)
        error = np.mean(errors, axis=0)
        relative_deviation = np.std(errors / np.maximum(error, ROUNDING), axis=0)
        yield CurveStudy(
            repeats=count,
            noise=world.noise**2,
            bias2=bias2[:, at_nodes] @ shares,
            variance=variance[:, at_nodes] @ shares,
            error=error,
            training_error=np.mean(training, axis=0),
            unstable=relative_deviation / np.sqrt(count) > UNSTABLE,
            mean=mean[:, at_places],
            bias2_along=bias2[:, at_places],
            variance_along=variance[:, at_places],
            fits=np.array(fits),
            latest=np.column_stack([x[-1], t[-1]]),
        )
