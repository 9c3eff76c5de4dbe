"""Each round of AdaBoost adds the stump of least weighted error, and then gives its mistakes more weight."""

import math
from typing import Annotated

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.learner import CannotFit, Card
from guiapp.model.learners.boosting.stumps import BoostedStumps
from guiapp.model.learners.stepwise import StepwiseLearner
from guiapp.model.progress import checkpoint
from guiapp.model.settings import Setting

MOST_WORK = 2 * 10**9
"""This limit on examples × features × rounds is about half a minute of work."""

_TIE = 1e-11
"""Weighted errors this close differ only by rounding."""

ROUNDS = Setting("Rounds", "Each round adds one stump to the vote.", 1, 5000, log=True)


class Boosting(StepwiseLearner, frozen=True, tag="boosting"):
    title = "Boosting"
    activities = ("fit_boosting",)
    many_features = True
    size_setting = "rounds"
    size_name = "round"

    rounds: Annotated[int, ROUNDS] = 100

    @property
    def card(self) -> Card:
        space = "Single stumps" if self.rounds == 1 else f"Weighted votes of up to {self.rounds:,} stumps"
        return Card(space, "AdaBoost: add the best stump, then weight its mistakes more", "Exponential loss")

    @property
    def vc_dimension(self) -> str:
        return "3" if self.rounds == 1 else ""

    def sweep_seconds(self, m: int) -> float:
        return 2e-8 * m * self.rounds

    def learn(self, X: Floats, y: Bools) -> BoostedStumps:
        X, y = self.checked(X, y)
        if X.size * self.rounds > MOST_WORK:
            raise CannotFit(
                f"{self.rounds:,} rounds of boosting on {len(y):,} points would take minutes. "
                f"Use at most {MOST_WORK // X.size:,} rounds, or fewer points."
            )
        features, limits, signs, errors, votes = np.reshape(_boost(X, y, self.rounds) if len(y) else [], (-1, 5)).T
        return BoostedStumps(features.astype(np.intp), limits, signs, errors, votes, X.copy())


def _boost(X: Floats, y: Bools, rounds: int) -> list[tuple[int, float, float, float, float]]:
    """Run AdaBoost, and return each round's feature, limit, sign, ε and α.

    This equals trying every stump in every round. The points are sorted once by each feature. A running sum of
    weight × label along that order then gives the weighted error of every threshold at once.
    """
    m, labels, columns = len(y), np.where(y, 1.0, -1.0), np.ascontiguousarray(X.T)
    order = columns.argsort(axis=1, kind="stable")
    ordered = np.take_along_axis(columns, order, axis=1)
    # A threshold lies between two neighbours that differ. The last lies past all the points: one label everywhere.
    features, ranks = (ordered[:, :-1] < ordered[:, 1:]).nonzero()
    limits = np.append(_between(ordered[features, ranks], ordered[features, ranks + 1]), np.inf)
    places, features = np.append(features * m + ranks, m - 1), np.append(features, 0)
    weights, found = np.full(m, 1 / m), []
    for done in range(rounds):
        checkpoint(done / rounds)
        sums = (weights * labels).take(order).cumsum(axis=1)
        edges = sums.take(places) - sums[0, -1] / 2  # ½ − ε, for the stump that says + below the threshold
        sizes = abs(edges)
        best = (sizes >= sizes[sizes.argmax()] - _TIE).argmax()
        feature, limit, sign = features[best], limits[best], math.copysign(1.0, edges[best])
        below = columns[feature] <= limit
        wrong = below != y if sign > 0 else below == y
        error = float(weights @ wrong)
        if error >= 0.5 - _TIE:
            break
        # A stump with no mistakes would get an infinite vote. It decides alone, so any vote does as well.
        found.append((feature, limit, sign, error, math.log((1 - error) / error) / 2 if error else 1.0))
        if not error:
            break
        weights *= np.where(wrong, 0.5 / error, 0.5 / (weights.sum() - error))  # e^α and e^−α, normalised
    return found


def _between(low: Floats, high: Floats) -> Floats:
    """Return thresholds a trace past the middle, so that a point at the middle is below them in any units."""
    middle = low / 2 + high / 2 + (high / 2 - low / 2) * 2e-8
    return np.clip(middle, low, np.nextafter(high, -np.inf))
