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
from guiapp.model.model_scores import ModelScores, model_scores
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.black_box import LabelGrid, predicted, read_labels
from guiapp.model.worlds.world import World

Names = tuple[str, ...]
"""These are the names of the features, one for each column of X."""

Axes = tuple[int, int]
"""These are the columns of X that run across and up the plane."""


class YesNo(str):
    """This is the name of a feature that is 1 where the name is true and 0 elsewhere, such as "sex is female"."""


class Score(NamedTuple):
    """A score says how sure a hypothesis is. The boundary lies midway between `low`, which is surely −, and `high`."""

    name: str
    low: float
    high: float
    at: Callable[[Floats], Floats]
    """This maps (n, d) points to their n scores."""
    is_probability: bool = False
    """This is True if the score estimates P(+ | x)."""
    shaded: bool = True
    """This is False if the plane does not offer to show the score."""
    instant: bool = True
    """This is False if outside code gives the score. That may be slow or fail, so only a job may ask for it."""


def outside_score(scores: ModelScores | None) -> Score | None:
    """Return the score of a user's model, if it has one."""
    if scores is None:
        return None
    if scores.method == "predict_proba":
        return Score("probability of +", 0.0, 1.0, scores.at, is_probability=True, instant=False)
    return Score("Decision value", -1.5, 1.5, scores.at, instant=False)


class Overlay(NamedTuple):
    """An overlay is something that a hypothesis marks on the plane, under this name in the legend."""

    name: str
    points: Floats | None = None
    """These (n, 2) places are lit up."""
    lines: Sequence[Floats] = ()
    """These (k, 2) polylines are drawn."""


class Hypothesis(ABC):
    """A hypothesis is an immutable rule that labels every point.

    `regions`, `cuts` and `overlays` need a hypothesis of two features. `slice` makes one from any other.
    """

    note: str = ""
    """This sentence tells the user when the fit is not what the learner's card promises."""

    size_unit: str = ""
    """This names one of the things that `size` counts, such as "leaf"."""

    @property
    def feature_count(self) -> int | None:
        """Return how many features a point must have, or None if any number will do."""
        return 2

    def predict(self, X: ArrayLike) -> Bools:
        return self.decide(as_points(X, self.feature_count))

    @abstractmethod
    def decide(self, X: Floats) -> Bools:
        """Return the label of each of the (n, d) points, with True for +."""

    @property
    def size(self) -> tuple[str, int] | None:
        """Return what measures this hypothesis and how many it has, such as ("Leaves", 12)."""
        return None

    @property
    def score(self) -> Score | None:
        return None

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return each point's score, which is larger for more +. With no score, it is 1 for + and 0 for −."""
        X = as_points(X, self.feature_count)
        return score.at(X) if (score := self.score) else self.decide(X).astype(np.float64)

    @property
    def gives_probabilities(self) -> bool:
        """Return whether `decision_function` estimates P(+ | x)."""
        return bool((score := self.score) and score.is_probability)

    def slice(self, row: ArrayLike, axes: Axes = (0, 1)) -> "Hypothesis":
        """Return the hypothesis of the two features in `axes`, with the others held at their values in `row`."""
        (held,) = as_points(np.reshape(row, (1, -1)), self.feature_count)
        axes = as_axes(axes, len(held))
        return self if len(held) == 2 and axes == (0, 1) else self.sliced(held, axes)

    def sliced(self, row: Floats, axes: Axes) -> "Hypothesis":
        """Make the slice from checked arguments. A subclass may return one that draws itself exactly."""
        return Slice(self, row, axes)

    def average(self, rows: Floats, axes: Axes, across: Floats, up: Floats) -> Floats:
        """Return the share of the slices through these (n, d) rows that say +, on a (len(up), len(across)) grid.

        This is the partial dependence. There is at least one row, and `across` and `up` are in rising order.
        """
        places = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        votes = np.zeros(len(places))
        for row in rows:
            checkpoint()
            votes += self.decide(completed(places, row, axes))
        return votes.reshape(len(up), len(across)) / len(rows)

    def regions(self, view: Rect) -> list[Floats]:
        """Return the + region within the view, as (k, 2) rings to fill by the even-odd rule."""
        return traced_regions(self.decide, view)

    def cuts(self, view: Rect) -> Floats | None:
        """Return (n, 2, 2) segments to draw as the boundary, or None to outline the regions."""
        return None

    def overlays(self, view: Rect) -> Sequence[Overlay]:
        return ()

    def deciders(self, place: Floats) -> Floats:
        """Return the (k, d) training points that the label at a place rests on, if a few do."""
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
        X, y = as_examples(X, y, self.feature_count)
        return int(np.count_nonzero(self.decide(X) != y))

    def error(self, X: ArrayLike, y: ArrayLike) -> float | None:
        """Return the share of these examples that are labelled wrongly, or None if there are none."""
        X, y = as_examples(X, y, self.feature_count)
        return self.mistakes(X, y) / len(y) if len(y) else None


def as_axes(axes: Sequence[int], features: int) -> Axes:
    if len(axes) != 2 or axes[0] == axes[1] or not all(axis in range(features) for axis in axes):
        raise ValueError(f"axes must be two different columns from 0 to {features - 1}, not {axes!r}")
    return int(axes[0]), int(axes[1])


def completed(places: Floats, row: Floats, axes: Axes) -> Floats:
    """Turn (n, 2) places on the plane into (n, d) points, whose other features are those of the row."""
    points = np.tile(row, (len(places), 1))
    points[:, list(axes)] = places
    return points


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
        if world.useless:
            return world.disagreement(self.decide)
        return world.estimated_disagreement(self.decide, self._grid(world.plane))


@dataclass(frozen=True, eq=False)
class Slice(BlackBox):
    """A slice is what a hypothesis says on the plane of two features, with the others held at one row's values."""

    whole: Hypothesis
    row: Floats
    axes: Axes

    def decide(self, X: Floats) -> Bools:
        return self.whole.decide(completed(X, self.row, self.axes))

    @property
    def score(self) -> Score | None:
        if (score := self.whole.score) is None:
            return None
        return score._replace(at=lambda X: score.at(completed(X, self.row, self.axes)))

    def deciders(self, place: Floats) -> Floats:
        points = self.whole.deciders(completed(np.reshape(place, (1, 2)), self.row, self.axes)[0])
        return points[:, list(self.axes)] if len(points) else np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Predictor(BlackBox):
    """This hypothesis wraps any object with `predict`."""

    model: Any
    fitted_features: int = 2

    @property
    def feature_count(self) -> int:
        return self.fitted_features

    def decide(self, X: Floats) -> Bools:
        return predicted(self.model.predict, as_points(X, self.feature_count))

    @property
    def score(self) -> Score | None:
        scores = model_scores(self.model)
        return outside_score(scores and scores.after(lambda X: as_points(X, self.feature_count)))
