"""This module makes a hypothesis say + where its score is above a threshold of the user's. Nothing is fitted again."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.contours import LINES, rings_above_zero, spaced
from guiapp.model.core.hypothesis import Axes, Hypothesis, Names, Overlay, Score
from guiapp.model.geometry import Rect
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.world import World

SCORE_PROBES = 1 << 14
"""Scores in a world are read at this many evenly spread points."""


@runtime_checkable
class Relabelled(Protocol):
    """This hypothesis has an exact form of its own at any threshold, as a tree has."""

    @property
    def positive_above(self) -> float | None:
        """Return the threshold that it was given, or None if it has its usual one."""

    def at_threshold(self, threshold: float) -> Hypothesis: ...


@runtime_checkable
class Written(Protocol):
    """This hypothesis can write its `rules` and its `source` for any threshold."""

    def rules_above(self, threshold: float, names: Names, points: ArrayLike | None) -> str: ...
    def source_above(self, threshold: float) -> str: ...


@runtime_checkable
class Gridded(Protocol):
    """This hypothesis has a quick way to score every pairing of two features."""

    def scores_on(self, across: Floats, up: Floats) -> Floats: ...


def boundary_of(hypothesis: Hypothesis) -> float | None:
    """Return the score above which a hypothesis says +, or None if it has no score."""
    if isinstance(hypothesis, Relabelled) and hypothesis.positive_above is not None:
        return hypothesis.positive_above
    score = hypothesis.score
    return None if score is None else (score.low + score.high) / 2


def scores_on_grid(hypothesis: Hypothesis, across: Floats, up: Floats) -> Floats:
    """Return the (len(up), len(across)) scores that a hypothesis of two features gives at every pairing."""
    if isinstance(hypothesis, Gridded):
        return hypothesis.scores_on(across, up)
    places = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    return hypothesis.decision_function(places).reshape(len(up), len(across))


class ScoreGrid(NamedTuple):
    across: Floats
    up: Floats
    scores: Floats
    """(len(up), len(across))."""


class Thresholds:
    """This gives one hypothesis at any threshold. It keeps the scores that their pictures share, so a drag is quick."""

    def __init__(self, hypothesis: Hypothesis) -> None:
        self.hypothesis = hypothesis
        self._latest: dict[str, tuple[Hashable, Any]] = {}

    def at(self, threshold: float | None) -> Hypothesis:
        """Return the hypothesis at a threshold. With None, or with no score, it stays as it is."""
        if threshold is None or (score := self.hypothesis.score) is None:
            return self.hypothesis
        if isinstance(self.hypothesis, Relabelled):
            return self.hypothesis.at_threshold(threshold)
        return Thresholded(self, score, threshold)

    def grid(self, view: Rect) -> ScoreGrid:
        def read() -> ScoreGrid:
            across, up = spaced(view.left, view.right, LINES), spaced(view.bottom, view.top, LINES)
            return ScoreGrid(across, up, scores_on_grid(self.hypothesis, across, up))

        return self._kept("grid", view, read)

    def overlays(self, view: Rect) -> Sequence[Overlay]:
        return self._kept("overlays", view, lambda: self.hypothesis.overlays(view))

    def sliced(self, row: Floats, axes: Axes) -> "Thresholds":
        return self._kept("slice", (row.tobytes(), axes), lambda: Thresholds(self.hypothesis.sliced(row, axes)))

    def slices(self, rows: Floats, axes: Axes, across: Floats, up: Floats) -> Floats:
        """Return the (rows, len(up), len(across)) scores of the slices through these rows."""

        def read() -> Floats:
            grids = []
            for row in rows:
                checkpoint()
                grids.append(scores_on_grid(self.hypothesis.sliced(row, axes), across, up))
            return np.array(grids)

        return self._kept("slices", (rows.tobytes(), axes, across.tobytes(), up.tobytes()), read)

    def _kept(self, kind: str, question: Hashable, read: Callable[[], Any]) -> Any:
        """Return the answer to a question, which is read only if it is not the latest of its kind."""
        latest = self._latest.get(kind)
        if latest is None or latest[0] != question:
            latest = self._latest[kind] = question, read()
        return latest[1]


@dataclass(frozen=True, eq=False)
class Thresholded(Hypothesis):
    """This hypothesis says + where another one's score is above the threshold."""

    thresholds: Thresholds
    own_score: Score
    threshold: float

    @property
    def scorer(self) -> Hypothesis:
        return self.thresholds.hypothesis

    @property
    def feature_count(self) -> int | None:
        return self.scorer.feature_count

    @property
    def note(self) -> str:  # type: ignore[override]
        return self.scorer.note

    @property
    def size_unit(self) -> str:  # type: ignore[override]
        return self.scorer.size_unit

    @property
    def size(self) -> tuple[str, int] | None:
        return self.scorer.size

    @property
    def score(self) -> Score:
        return self.own_score

    @property
    def positive_above(self) -> float:
        return self.threshold

    def decide(self, X: Floats) -> Bools:
        return self.own_score.at(X) > self.threshold

    def disagreement(self, world: World) -> float:
        """Take the route of `ThresholdScores`, so that a script and the window give one number."""
        probes = world.probes(SCORE_PROBES)
        said = self.decide(probes)
        if np.array_equal(said, self.scorer.decide(probes)):
            return self.scorer.disagreement(world)
        return float(world.mistakes(said, probes) / len(probes))

    def at_threshold(self, threshold: float) -> Hypothesis:
        return self.thresholds.at(threshold)

    def sliced(self, row: Floats, axes: Axes) -> Hypothesis:
        return self.thresholds.sliced(row, axes).at(self.threshold)

    def average(self, rows: Floats, axes: Axes, across: Floats, up: Floats) -> Floats:
        return (self.thresholds.slices(rows, axes, across, up) > self.threshold).mean(axis=0)

    def regions(self, view: Rect) -> list[Floats]:
        across, up, scores = self.thresholds.grid(view)
        # A score that moves in steps may cross the threshold anywhere between two lines, so the middle is taken.
        beyond = scores - self.threshold
        return rings_above_zero(
            across, up, beyond if isinstance(self.scorer, Gridded) else np.where(beyond > 0, 1.0, -1.0)
        )

    def overlays(self, view: Rect) -> Sequence[Overlay]:
        return self.thresholds.overlays(view)

    def deciders(self, place: Floats) -> Floats:
        return self.scorer.deciders(place)

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        return self.scorer.rules_above(self.threshold, names, points) if isinstance(self.scorer, Written) else ""

    def source(self) -> str:
        return self.scorer.source_above(self.threshold) if isinstance(self.scorer, Written) else ""


def at_threshold(hypothesis: Hypothesis, threshold: float) -> Hypothesis:
    """Return a hypothesis that says + where this one's `decision_function` is above the threshold."""
    if not (isinstance(threshold, Real) and math.isfinite(threshold)):
        raise ValueError(f"threshold must be a number, not {threshold!r}")
    if hypothesis.score is None:
        raise ValueError("this hypothesis has no score, so it has no threshold")
    return Thresholds(hypothesis).at(float(threshold))
