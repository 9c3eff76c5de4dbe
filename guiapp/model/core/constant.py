"""This module has the hypothesis that gives one answer everywhere."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_points
from guiapp.model.core.hypothesis import Axes, Hypothesis, Names
from guiapp.model.geometry import Rect
from guiapp.model.worlds.world import World


@dataclass(frozen=True)
class Constant(Hypothesis):
    """A learner gives this hypothesis when it has seen one class or none."""

    label: bool
    measure: tuple[str, int] | None = None
    size_unit: str = ""
    fitted_features: int | None = field(default=None, compare=False)

    @property
    def feature_count(self) -> int | None:
        return self.fitted_features

    def decide(self, X: Floats) -> Bools:
        return np.full(len(as_points(X, self.feature_count)), self.label)

    @property
    def size(self) -> tuple[str, int] | None:
        return self.measure

    def sliced(self, row: Floats, axes: Axes) -> Hypothesis:
        return replace(self, fitted_features=2)

    def regions(self, view: Rect) -> list[Floats]:
        return [view.corners()] if self.label else []

    def disagreement(self, world: World) -> float:
        return 1 - world.positive_share if self.label else world.positive_share

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        return "Always +." if self.label else "Always −."

    def source(self) -> str:
        arguments = "x, y" if self.feature_count in (None, 2) else "*features"
        return f'"""The same answer everywhere."""\n\n\ndef predict({arguments}):\n    return {self.label}\n'
