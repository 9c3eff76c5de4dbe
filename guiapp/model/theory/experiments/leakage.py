"""This experiment cross-validates 1 nearest neighbour on pure noise, after keeping the features that match the labels.

It follows section 7.10.2 of The Elements of Statistical Learning.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.evaluation.folds import fold_numbers
from guiapp.model.progress import checkpoint
from guiapp.model.streams import Stream

FOLDS = 5
TRUE_ERROR = 0.5
"""No feature says anything about the label, and the classes are equally common."""


class FoldErrors(NamedTuple):
    """Each array has the share of held-out rows that are labelled wrongly, for each number of features kept."""

    before: Floats
    """The features were selected once, on all the rows."""
    inside: Floats
    """The features were selected again in each fold, on its training rows."""


@dataclass(frozen=True)
class NoiseTables:
    """These are tables of uniform random features, in which a random half of the rows is +."""

    m: int = 50
    features: int = 5000
    seed: int = 0

    def sample(self, index: int) -> tuple[Floats, Bools]:
        rng = Stream.LEAKAGE.generator(self.seed, index)
        y = rng.permutation(self.m) % 2 == 0
        return rng.random((self.features, self.m)).T, y

    def fold_errors(self, index: int, kept: Ints) -> FoldErrors:
        """Cross-validate on one sample in both ways, with the same folds. `kept` is in rising order."""
        X, y = self.sample(index)
        folds, chosen_on_all = fold_numbers(y, FOLDS, self.seed), ranked_features(X, y)
        before, inside = np.zeros((2, len(kept)))
        for fold in range(FOLDS):
            checkpoint()
            held = folds == fold
            before += _neighbour_mistakes(X, y, held, chosen_on_all, kept)
            inside += _neighbour_mistakes(X, y, held, ranked_features(X[~held], y[~held]), kept)
        return FoldErrors(before / self.m, inside / self.m)


def ranked_features(X: Floats, y: Bools) -> Ints:
    """Return the columns in falling order of the size of their correlation with the label."""
    centred = X - X.mean(axis=0)
    return np.argsort(-abs((y - y.mean()) @ centred) / np.linalg.norm(centred, axis=0))


def _neighbour_mistakes(X: Floats, y: Bools, held: Bools, ranking: Ints, kept: Ints) -> Ints:
    """Count the held-out rows whose nearest training row has the other label, for each number of features kept."""
    columns = X.T[ranking[: kept[-1]]]
    # (features, held-out rows, training rows): each feature's part of each squared distance.
    squares = (columns[:, held, None] - columns[:, None, ~held]) ** 2
    distances = np.add.reduceat(squares, np.append(0, kept[:-1])).cumsum(axis=0)
    return np.count_nonzero(y[~held][distances.argmin(axis=2)] != y[held], axis=1)
