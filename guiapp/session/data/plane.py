"""This module goes from places on the plane to points that have every feature."""

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.streams import Stream
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.points import Examples, Points


def painted_points(data: Dataset, places: Floats) -> Floats:
    """Turn (n, 2) places into (n, d) points, whose other features say nothing about the class that is painted.

    A world draws the other features afresh. In a table, each point copies them from a random training row.
    """
    X = np.zeros((len(places), len(data.features)))
    if data.has_many_features:
        rng = Stream.PAINTED_FEATURES.generator(len(data.points), int(data.points.last_key * 2**32))
        if world := data.world:
            X = world.sample(len(places), int(rng.integers(2**62)))[0]
        elif len(data.training):
            X = data.training.X[rng.integers(len(data.training), size=len(places))]
    X[:, list(data.axes)] = places
    return _rounded(data, X)


def moved_points(data: Dataset, points: Points, chosen: Bools, offset: Floats) -> Points:
    """Move the chosen points across the plane. Their other features stay as they are."""
    shift = np.zeros(len(data.features))
    shift[list(data.axes)] = offset
    moved = points.moved(chosen, shift)
    return moved.but(X=_rounded(data, moved.X))


def _rounded(data: Dataset, X: Floats) -> Floats:
    """Give each yes/no feature the nearer of its two values."""
    if not data.yes_no:
        return X
    rounded = X.copy()
    rounded[:, list(data.yes_no)] = X[:, list(data.yes_no)] > 0.5
    return rounded


def median_row(examples: Examples) -> Floats:
    """Return a middle value of each feature. It is a value that some example has, so a yes/no feature is 0 or 1."""
    if not len(examples):
        return np.zeros(examples.X.shape[1])
    return np.quantile(examples.X, 0.5, axis=0, method="lower")
