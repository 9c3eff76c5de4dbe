"""This module holds what the perceptron and logistic regression share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from guiapp.model.arrays import Bools, Floats, as_points
from guiapp.model.core.hypothesis import Names
from guiapp.model.core.learner import Card
from guiapp.model.core.printing import Draft, arguments_of
from guiapp.model.core.scaling import Scaling, card_with_units
from guiapp.model.core.smooth import SmoothHypothesis, scaled_names, signed
from guiapp.model.geometry import Rect
from guiapp.model.learners.stepwise import Stepwise, StepwiseLearner
from guiapp.model.notation import rounded
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.world import World


def terms_of(X: Floats, scaling: Scaling) -> Floats:
    """Return the (m, d + 1) scaled features of the points, with a last column of ones for the bias."""
    return np.column_stack([scaling(X), np.ones(len(X))])


def tie_width(scaling: Scaling) -> float:
    """Return how far the rounding of scaled features may move a sum from 0. Without it, units would decide ties."""
    return 0.0 if scaling.is_identity else min(1000 * scaling.blur, 1e-4)


@dataclass(frozen=True, eq=False)
class WeightedSum(SmoothHypothesis, Stepwise):
    """This hypothesis says + where w·x + b is above 0, and keeps the weights that it had after every epoch."""

    scaling: Scaling
    training: Floats
    labels: Bools
    history: Floats
    """Each of the (epochs + 1, d + 1) rows holds the weights, and then the bias. The last row is in use."""
    tie: float
    """A sum that is this close to 0 counts as 0."""

    title: ClassVar[str]
    size_unit = "weight"

    @property
    def weights(self) -> Floats:
        """Return the weight of each feature. If the features were standardised, they apply to those."""
        return self.history[-1, :-1].copy()

    @property
    def bias(self) -> float:
        return float(self.history[-1, -1])

    @property
    def has_both_classes(self) -> bool:
        return bool(self.labels.any() and not self.labels.all())

    @property
    def size(self) -> tuple[str, int]:
        return "Weights", self.history.shape[1]

    @property
    def last(self) -> int:
        return len(self.history) - 1

    def after(self, step: int) -> Self:
        return self if step >= self.last else replace(self, history=self.history[: step + 1])

    def value(self, *features: Floats) -> Floats:
        sums = _weighted_sums(self.history[-1], features)
        return np.where(abs(sums) > self.tie, sums, 0.0)

    def value_grid(self, u: Floats, v: Floats) -> Floats:
        return self.value(u, v[:, None])

    def landmarks(self, feature: int) -> Floats:
        return np.empty(0)

    def level_line(self, view: Rect, level: float = 0.0) -> Floats | None:
        """Return the two ends of the line in a view on which w·x + b has this value, or None if it is not in view."""
        ends = [place for place, is_corner in self._outline_above(view, level) if not is_corner]
        return np.array(ends) if len(ends) == 2 else None

    def regions(self, view: Rect) -> list[Floats]:
        ring = [place for place, _ in self._outline_above(view, 0.0)]
        return [np.array(ring)] if ring else []

    def _outline_above(self, view: Rect, level: float) -> Iterator[tuple[Floats, bool]]:
        """Walk round the part of a view that is above a level, and tell for each place if it is the view's corner."""
        corners = view.corners()
        heights = (self.values(corners) - level).tolist()
        for at in range(4):
            # This side of the view runs from the corner before to this one.
            start_height, end_height = heights[at - 1], heights[at]
            if (start_height > 0) != (end_height > 0):
                # The height changes linearly along the side, so it passes 0 at this share of the way.
                share = start_height / (start_height - end_height)
                crossing = corners[at - 1] * (1 - share) + corners[at] * share
                yield np.clip(crossing, view.low, view.high), False
            if end_height > 0:
                yield corners[at], True

    def disagreement(self, world: World) -> float:
        if world.useless:
            return super().disagreement(world)
        # Comparing the two features' parts spares a grid of sums.
        u, v = (self.weights[axis] * self.scaling.along(axis, lines) for axis, lines in enumerate(world.lattice))
        return world.lattice_disagreement(u + self.bias > self.tie - v[:, None])

    def labels_after(self, steps: Sequence[int], X: Floats) -> Iterator[Bools]:
        features = np.ascontiguousarray(self.scaling(as_points(X, self.feature_count)).T)
        for step in steps:
            checkpoint()
            yield _weighted_sums(self.history[min(step, self.last)], list(features)) > self.tie

    def _draft(self, names: Names, more: int) -> Draft:
        lines, scaling = self.printed_scaling(names, 4 + more)
        weights = [rounded(weight, 4 + more) for weight in self.history[-1]]
        letters = scaled_names(self.feature_count)
        terms = [f"{signed(weight)}·{letter}" for weight, letter in zip(weights, letters, strict=False)]
        total = " ".join([signed(weights[-1]), *terms]).removeprefix("+ ")
        lines += ["Say + where this sum is above 0:", f"    {total}"]
        return Draft("\n".join(lines), replace(self, scaling=scaling, history=np.array([weights]), tie=0.0).values)

    def source(self) -> str:
        arguments = arguments_of(self.feature_count)
        return f'''"""{self.title}: a weighted sum of the features."""

from math import inf

WEIGHTS = {self.weights.tolist()!r}
BIAS = {self.bias!r}
TIE = {self.tie!r}  # a sum this close to 0 is 0 but for rounding
{self.scaling.source()}

def predict({arguments}):
    total = BIAS
    for weight, value in zip(WEIGHTS, scale({arguments})):
        total += weight * value
    return total > TIE
'''


class LinearLearner(StepwiseLearner, frozen=True):
    """This learner finds a weighted sum of any number of features, epoch by epoch."""

    many_features = True
    size_setting = "epochs"
    size_name = "epoch"

    def card_for(self, features: int) -> Card:
        card = card_with_units(self.card, self.standardise)  # type: ignore[attr-defined]
        return card if features == 2 else card._replace(space=f"Flat boundaries in {features:,} features")

    @property
    def vc_dimension(self) -> str:
        return self.vc_dimension_for(2)

    def vc_dimension_for(self, features: int) -> str:
        return str(features + 1)


def _weighted_sums(weights: Floats, features: Sequence[Floats]) -> Floats:
    """Return b + w·x, added up in the order that the generated source uses."""
    sums = weights[-1]
    for weight, feature in zip(weights[:-1], features, strict=True):
        sums = sums + weight * feature
    return sums
