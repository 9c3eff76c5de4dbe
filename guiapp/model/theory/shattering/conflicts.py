"""Why a labelling is impossible: the fewest points whose labels already rule out every hypothesis."""

from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.theory.shattering.spaces import Labellings, labels_of, quadratic_terms


@dataclass(frozen=True, eq=False)
class Conflict:
    plus: Ints
    minus: Ints
    """Both arrays hold the numbers of points."""

    @property
    def points(self) -> Ints:
        return np.union1d(self.plus, self.minus)


def smallest_conflict(found: Labellings, labelling: int) -> Conflict | None:
    """Return the fewest points whose labels are already impossible, or None if the labelling is possible.

    It tries every subset, so it is for about ten points.
    """
    m = len(found.X)
    subsets = np.arange(1 << m)
    subsets = subsets[(subsets[:, None] & (found.possible ^ labelling)).all(axis=1)]
    if not len(subsets):
        return None
    chosen = labels_of(subsets, m)
    # Of the smallest, one with few + points is the easiest to see.
    labels = labels_of(labelling, m)
    best = chosen[np.lexsort([(chosen & labels).sum(axis=1), chosen.sum(axis=1)])[0]]
    return Conflict(np.flatnonzero(best & labels), np.flatnonzero(best & ~labels))


def balancing_weights(X: Floats) -> Floats:
    """Return weights for a smallest conflict, with which any quadratic has the same mean over both classes."""
    centred = (X - X.mean(axis=0)) / np.ptp(X, axis=0).max()
    weights = np.abs(np.linalg.svd(np.array(quadratic_terms(*centred.T)))[2][-1])
    return 2 * weights / weights.sum()


def on_one_line(X: Floats) -> bool:
    return bool(np.linalg.matrix_rank(X - X[0]) < 2)


def circle_through(X: Floats) -> Floats:
    """Return (360, 2) points on the circle through three points that are not on one line."""
    centre = np.linalg.solve(2 * (X[1:] - X[0]), (X[1:] ** 2 - X[0] ** 2).sum(axis=1))
    angles = np.linspace(0, 2 * np.pi, 360, endpoint=False)
    return centre + np.linalg.norm(X[0] - centre) * np.column_stack([np.cos(angles), np.sin(angles)])
