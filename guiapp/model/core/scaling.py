"""Scaling takes the user's units out of the features, so that a change of units changes no prediction."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.learner import CannotFit, Card
from guiapp.model.core.printing import arguments_of
from guiapp.model.notation import rounded
from guiapp.model.settings import Setting

FAR = 1e9
"""Scaled values stop here, where a twelfth power is still finite."""

ROUNDING = 16 * np.finfo(np.float64).eps
"""Values that differ by less than this share of their size, as 0.3 and 0.1 + 0.2 do, differ only by rounding."""

STANDARDISE = Setting(
    "Standardise the features",
    "Give each feature mean 0 and deviation 1, by the training points.",
    switch=True,
    rare=True,
)


def card_with_units(card: Card, standardise: bool) -> Card:
    """Return the card of a learner that can standardise. It says so when that is switched off."""
    return card if standardise else card._replace(search=f"{card.search}, in the features' own units")


def varying_features(X: Floats) -> Bools:
    """Mark the features that vary over at least one point.

    A feature that varies only by rounding counts as constant, unless nothing else tells the points apart.
    """
    low, high = np.array([[column.min(), column.max()] for column in X.T]).T
    clearly = _differ_beyond_rounding(low, high)
    return clearly if clearly.any() else high > low


def _differ_beyond_rounding(low: Floats, high: Floats) -> Bools:
    # Halving first keeps the difference of two huge values finite.
    return high / 2 - low / 2 > ROUNDING / 2 * np.maximum(abs(low), abs(high))


@dataclass(frozen=True, eq=False)
class Scaling:
    """A scaling maps x to (x − centre) / spread. A constant feature has an infinite spread, so it is ignored."""

    centre: Floats
    spread: Floats
    blur: float
    """Scaled values this close may differ only by rounding, and count as equal."""

    @classmethod
    def to_range(cls, X: Floats) -> Self:
        """Return the scaling that puts these points, of which there is at least one, within −1 to 1."""
        low, high = np.array([[column.min(), column.max()] for column in X.T]).T / 2
        spread = np.where(high / 2 > low / 2, high - low, np.inf)
        return cls._with_blur(low + high, spread)

    @classmethod
    def to_bulk(cls, X: Floats) -> Self:
        """Scale the points to −1 to 1, but do not let a few far-off values, such as typing slips, squash the rest."""
        return cls._to_varying_range(np.column_stack([_bulk(column) for column in X.T]))

    @classmethod
    def standard(cls, X: Floats) -> Self:
        """Return the scaling that gives these points, of which there is at least one, mean 0 and deviation 1."""
        ranged = cls._to_varying_range(X)
        mean, deviation = np.array([[column.mean(), column.std()] for column in ranged(X).T]).T
        varies = np.isfinite(ranged.spread)
        reach = np.where(varies, ranged.spread, 0.0)
        return cls._with_blur(ranged.centre + mean * reach, np.where(varies, deviation * reach, np.inf))

    @classmethod
    def identity(cls, features: int) -> Self:
        """Return the scaling that leaves every feature as it is."""
        return cls._with_blur(np.zeros(features), np.ones(features))

    @classmethod
    def for_training(cls, X: Floats, standardise: bool) -> Self:
        """Return the standard scaling of any number of points, or the identity if standardising is off."""
        if standardise:
            return cls.standard(X if len(X) else np.zeros((1, X.shape[1])))
        if abs(X).max(initial=0) > FAR:
            raise CannotFit(f"Without standardising, every value must lie within ±{FAR:,.0f}. Switch standardising on.")
        return cls.identity(X.shape[1])

    @classmethod
    def uniform(cls, X: Floats) -> Self:
        """Return a scaling that shrinks all features alike, so that distances keep their order in the user's units."""
        standard = cls.standard(X)
        varies = np.isfinite(standard.spread)
        return cls._with_blur(standard.centre, np.where(varies, standard.spread[varies].max(initial=0), np.inf))

    @classmethod
    def _to_varying_range(cls, X: Floats) -> Self:
        """Scale as `to_range` does, but ignore a feature in which that would only magnify rounding."""
        ranged = cls.to_range(X)
        return cls._with_blur(ranged.centre, np.where(varying_features(X), ranged.spread, np.inf))

    @classmethod
    def _with_blur(cls, centre: Floats, spread: Floats) -> Self:
        spread = np.maximum(spread, 1e-323)
        rounding = float((abs(centre) / spread).max()) * 8 * np.finfo(np.float64).eps
        return cls(centre, spread, min(1e-12 + float(rounding), 1e-3))

    def __call__(self, X: Floats) -> Floats:
        return np.stack([self.along(feature, column) for feature, column in enumerate(X.T)], axis=1)

    @property
    def is_identity(self) -> bool:
        return not self.centre.any() and bool((self.spread == 1).all())

    def of_features(self, features: tuple[int, ...]) -> Self:
        """Return the scaling of only these features."""
        return replace(self, centre=self.centre[list(features)], spread=self.spread[list(features)])

    def along(self, feature: int, values: Floats) -> Floats:
        # Halving first keeps the difference of two huge values finite.
        with np.errstate(over="ignore"):
            return np.clip((values / 2 - self.centre[feature] / 2) / (self.spread[feature] / 2), -FAR, FAR)

    def restore(self, feature: int, scaled: Floats) -> Floats:
        """Convert scaled values of one feature back to the user's units."""
        spread = self.spread[feature] if np.isfinite(self.spread[feature]) else 0.0
        with np.errstate(over="ignore"):
            return self.centre[feature] + scaled * spread

    def rounded(self, feature: int, value: float, digits: int) -> float:
        """Round a value of a feature that varies, keeping enough digits to place it to `digits` within the spread."""
        return rounded(value, digits + int(np.log10(max(abs(value) / self.spread[feature], 1.0))))

    def source(self) -> str:
        """Return Python source that defines `scale`, with the parameters of `predict`. It needs `inf` from `math`."""
        arguments = arguments_of(len(self.centre))
        return f"""CENTRE = {self.centre.tolist()!r}
SPREAD = {self.spread.tolist()!r}  # inf for a feature that never varied


def scale({arguments}):
    scaled = [(value / 2 - centre / 2) / (spread / 2) for value, centre, spread in zip([{arguments}], CENTRE, SPREAD)]
    return [max(-{FAR:g}, min({FAR:g}, value)) for value in scaled]
"""


def _bulk(column: Floats) -> Floats:
    """Return the least and greatest values within ten spans of the middle nine tenths of the distinct ones."""
    values = np.unique(column)
    outer = max(1, len(values) // 20)
    if len(values) > 3:
        low, high = float(values[outer]), float(values[-1 - outer])
        # A handful of values can lie close together by chance.
        reach = (high - low) * (10 if len(values) >= 10 else 1000)
        bulk = values[(values >= low - reach) & (values <= high + reach)]
        # If the bulk is one value and its roundings, the far-off values are all that the feature has to tell.
        if _differ_beyond_rounding(bulk[0], bulk[-1]):
            values = bulk
    return values[[0, -1]]
