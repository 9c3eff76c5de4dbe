"""A ranking orders the points by one fit's score. Every threshold, curve and area is read from it.

The definitions are scikit-learn's, and the tests compare the two. Its functions are not called here, because importing
them takes seconds, and each call would sort the points again while a threshold is dragged.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from guiapp.model.arrays import Floats

_CALIBRATION_BINS = 10
_FAR = 1e12


class Calibration(NamedTuple):
    """Each bin of probabilities that is not empty has one entry."""

    predicted: Floats
    """This is the mean probability that the fit gives the bin's points."""
    observed: Floats
    """This is the share of + among them."""
    shares: Floats
    """This share of all the points is in the bin."""

    @property
    def gap(self) -> float:
        """Return how far a point's bin is from the diagonal, on average. This is the expected calibration error."""
        return float(self.shares @ abs(self.observed - self.predicted))


@dataclass(frozen=True, eq=False)
class Ranking:
    """A ranking holds how much of each class has each score: a count of examples, or a probability in a world.

    Its k distinct scores can be cut in k + 1 places. Cut 0 calls every point +, and cut k calls none +.
    """

    scores: Floats
    """These are distinct, and in rising order."""
    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, scores: Floats, positives: Any, negatives: Any) -> "Ranking":
        """Gather the points of equal score. Each point has an amount of + and an amount of −."""
        held = (positives + negatives) > 0
        distinct, place = np.unique(scores[held], return_inverse=True)
        totals: list[Any] = [np.bincount(place, each[held], len(distinct)) for each in (positives, negatives)]
        return cls(distinct, *totals)

    @cached_property
    def cells(self) -> Floats:
        """Return the (4, cuts) true positives, false negatives, false positives and true negatives."""
        return np.array(
            [_above(self.positives), _below(self.positives), _above(self.negatives), _below(self.negatives)]
        )

    def cut_at(self, threshold: Any) -> Any:
        """Return the cut that calls a point + if its score is above the threshold."""
        return self.scores.searchsorted(threshold, "right")

    def cells_at(self, threshold: float) -> list[float]:
        """Return one column of `cells`, without the memory that they all take."""
        cut, positives, negatives = self.cut_at(threshold), self.positives, self.negatives
        return [positives[cut:].sum(), positives[:cut].sum(), negatives[cut:].sum(), negatives[:cut].sum()]

    def threshold_at(self, cut: int) -> float:
        """Return a short number that makes this cut, from near the middle of the gap between two scores."""
        # A user's own model may give infinite scores, and a threshold must be an ordinary number.
        around = self.scores[max(cut - 1, 0) : cut + 1].clip(-_FAR, _FAR).tolist()
        low = around[0] if cut else around[0] - 0.02
        high = around[-1] if cut < len(self.scores) else low + 0.02
        middle = low / 2 + high / 2
        if cut == len(self.scores) and low == round(low, 2):  # A probability of 1 then needs no threshold above 1.
            return low
        for digits in range(1, 18):
            if abs((short := round(middle, digits)) - middle) <= (high - low) / 4 and low <= short < high:
                return short + 0.0
        return middle if middle < high else low

    @property
    def has_both_classes(self) -> bool:
        return bool(self.positives.any() and self.negatives.any())

    @cached_property
    def roc(self) -> Floats:
        """Return the (cuts, 2) false-alarm rates and recalls. They are NaN where a class is missing."""
        hits, _, false_alarms, _ = self.cells
        with np.errstate(invalid="ignore"):
            return np.column_stack([false_alarms / false_alarms[0], hits / hits[0]])

    @cached_property
    def precision_recall(self) -> Floats:
        """Return the (cuts, 2) recalls and precisions. The last cut calls nothing +, so its precision is NaN."""
        hits, _, false_alarms, _ = self.cells
        with np.errstate(invalid="ignore"):
            return np.column_stack([hits / hits[0], hits / (hits + false_alarms)])

    @cached_property
    def auc(self) -> float:
        """Return the chance that a + scores above a −, where a tie counts half. It is NaN without both classes."""
        if not self.has_both_classes:
            return math.nan
        beaten = _below(self.negatives)[:-1] + self.negatives / 2
        return min(float(self.positives @ beaten / (self.positives.sum() * self.negatives.sum())), 1.0)

    @cached_property
    def average_precision(self) -> float:
        """Return the mean, over the + points, of the precision at each one's score. It is NaN if there are none."""
        if not self.positives.any():
            return math.nan
        return min(float(self.positives @ self.precision_recall[:-1, 1] / self.positives.sum()), 1.0)

    def histograms(self, edges: Floats) -> tuple[Floats, Floats]:
        """Return the share of all + in each bin, and the share of all −.

        A bin holds its upper edge, so the points that a threshold on an edge calls + lie wholly to its right.
        """
        bins = edges[1:-1].searchsorted(self.scores)
        plus, minus = (np.bincount(bins, each, len(edges) - 1) for each in (self.positives, self.negatives))
        return plus / (plus.sum() or 1), minus / (minus.sum() or 1)

    def calibration(self) -> Calibration:
        """Compare the scores, which must be probabilities, with the share of + in ten bins of equal width."""
        bins = np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1].searchsorted(self.scores)
        amounts = self.positives + self.negatives
        totals, positives, predicted = (
            np.bincount(bins, each) for each in (amounts, self.positives, amounts * self.scores)
        )
        used = totals > 0
        return Calibration(predicted[used] / totals[used], positives[used] / totals[used], totals[used] / totals.sum())


def _below(amounts: Floats) -> Floats:
    return np.append(0.0, amounts.cumsum())


def _above(amounts: Floats) -> Floats:
    return _below(amounts[::-1])[::-1]
