"""This module defines what every fitted classifier can do. A subclass needs to write only `decide`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_examples, as_points
from guiapp.model.core.contours import rings_above_zero, traced_regions
from guiapp.model.geometry import Rect
from guiapp.model.worlds.black_box import LabelGrid, predicted, read_labels
from guiapp.model.worlds.world import World

Names = tuple[str, str]
"""These are the names of the two features."""


class Score(NamedTuple):
    """A score says how sure a hypothesis is. The boundary lies midway between `low`, which is surely −, and `high`."""

    name: str
    low: float
    high: float
    at: Callable[[Floats], Floats]
    """This maps (n, 2) points to their n scores."""


class Overlay(NamedTuple):
    """An overlay is something that a hypothesis marks on the plane, under this name in the legend."""

    name: str
    points: Floats | None = None
    """These (n, 2) places are lit up."""
    lines: Sequence[Floats] = ()
    """These (k, 2) polylines are drawn."""


class Hypothesis(ABC):
    """A hypothesis is an immutable rule that labels every point of the plane."""

    note: str = ""
    """This sentence tells the user when the fit is not what the learner's card promises."""

    size_unit: str = ""
    """This names one of the things that `size` counts, such as "leaf"."""

    def predict(self, X: ArrayLike) -> Bools:
        return self.decide(as_points(X))

    @abstractmethod
    def decide(self, X: Floats) -> Bools:
        """Return the label of each of the (n, 2) points, with True for +."""

    @property
    def size(self) -> tuple[str, int] | None:
        """Return what measures this hypothesis and how many it has, such as ("Leaves", 12)."""
        return None

    @property
    def score(self) -> Score | None:
        return None

    def regions(self, view: Rect) -> list[Floats]:
        """Return the + region within the view, as (k, 2) rings to fill by the even-odd rule."""
        return traced_regions(self.decide, view)

    def cuts(self, view: Rect) -> Floats | None:
        """Return (n, 2, 2) segments to draw as the boundary, or None to outline the regions."""
        return None

    def overlays(self, view: Rect) -> Sequence[Overlay]:
        return ()

    def deciders(self, place: Floats) -> Floats:
        """Return the (k, 2) training points that the label at a place rests on, if a few do."""
        return np.empty((0, 2))

    def disagreement(self, world: World) -> float:
        """Return P(h ≠ f) under the world's distribution."""
        return world.disagreement(self.decide)

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        """Return the hypothesis in plain words, or "" if it has no such form.

        Carried out to the letter, they label the training points, and any other `points`, as `predict` does.
        """
        return ""

    def source(self) -> str:
        """Return a standard-library Python module whose `predict(x, y) -> bool` agrees with this one, or ""."""
        return ""

    def mistakes(self, X: ArrayLike, y: ArrayLike) -> int:
        X, y = as_examples(X, y)
        return int(np.count_nonzero(self.decide(X) != y))

    def error(self, X: ArrayLike, y: ArrayLike) -> float | None:
        """Return the share of these examples that are labelled wrongly, or None if there are none."""
        X, y = as_examples(X, y)
        return self.mistakes(X, y) / len(y) if len(y) else None


class BlackBox(Hypothesis):
    """A black box can only be asked for labels, perhaps slowly. Its picture and true error share one reading."""

    landmarks: Floats | None = None
    """It may have small regions around these points, which are its training points."""

    @cached_property
    def _grids(self) -> dict[Rect, LabelGrid]:
        return {}

    def _grid(self, view: Rect) -> LabelGrid:
        if (grid := self._grids.get(view)) is None:
            grid = read_labels(self.decide, view, self.landmarks)
            if view == World.plane:
                self._grids[view] = grid
        return grid

    def regions(self, view: Rect) -> list[Floats]:
        grid = self._grid(view)
        if grid.quick:  # regions thinner than the coarse grid then show too
            return traced_regions(self.decide, view)
        return rings_above_zero(grid.across, grid.up, np.where(grid.labels, 1.0, -1.0))

    def disagreement(self, world: World) -> float:
        return world.estimated_disagreement(self.decide, self._grid(world.plane))


@dataclass(frozen=True, eq=False)
class Predictor(BlackBox):
    """This hypothesis wraps any object with `predict`."""

    model: Any

    def decide(self, X: Floats) -> Bools:
        return predicted(self.model.predict, as_points(X))
