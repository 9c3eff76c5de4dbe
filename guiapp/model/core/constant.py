"""This module has the hypothesis that gives one answer everywhere."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_points
from guiapp.model.core.hypothesis import Hypothesis, Names
from guiapp.model.geometry import Rect
from guiapp.model.worlds.world import World


@dataclass(frozen=True)
class Constant(Hypothesis):
    """A learner gives this hypothesis when it has seen one class or none."""

    label: bool
    measure: tuple[str, int] | None = None
    size_unit: str = ""

    def decide(self, X: Floats) -> Bools:
        return np.full(len(as_points(X)), self.label)

    @property
    def size(self) -> tuple[str, int] | None:
        return self.measure

    def regions(self, view: Rect) -> list[Floats]:
        return [view.corners()] if self.label else []

    def disagreement(self, world: World) -> float:
        return 1 - world.positive_share if self.label else world.positive_share

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        return "Always +." if self.label else "Always −."

    def source(self) -> str:
        return f'"""The same answer everywhere."""\n\n\ndef predict(x, y):\n    return {self.label}\n'
