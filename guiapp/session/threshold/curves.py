"""The curves that the rankings of one fit give. None of them depends on the threshold, so a drag keeps them all."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.core.hypothesis import Hypothesis, Score
from guiapp.model.evaluation.metrics import ConfusionMetric
from guiapp.model.evaluation.ranking import Ranking
from guiapp.model.evaluation.results import best_ranking
from guiapp.model.worlds.world import World
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import Evaluation
from guiapp.session.threshold.measures import Measures, rankings_by_role

BEST = "best"
"""This stands among the roles for the best possible ranking of a world."""

_BINS = 20
_STEPS_DRAWN = 200
"""A curve is drawn to within one part in this many, across and up."""

_best_ranking = cached(1)(best_ranking)


class Curve(NamedTuple):
    """A curve is a line to draw, with the places on it that a threshold can reach."""

    line: Floats
    places: Floats
    cuts: Ints
    """Each place belongs to this cut of the ranking."""


def _cuts_drawn(ranking: Ranking) -> Ints:
    """Return the cuts on both sides of every move along the ROC curve that is large enough to see."""
    levels = np.floor(np.nan_to_num(ranking.roc) * _STEPS_DRAWN)
    moves = np.flatnonzero(np.diff(levels, axis=0).any(axis=1))
    last = len(ranking.scores)
    return np.unique(np.concatenate([[0, last - 1, last], moves, moves + 1]))


def roc_curve(ranking: Ranking) -> Curve:
    """Return the recall against the false-alarm rate. Equal scores move together, which makes a slanted piece."""
    cuts = _cuts_drawn(ranking)[::-1]
    return Curve(ranking.roc[cuts], ranking.roc[cuts], cuts)


def precision_recall_curve(ranking: Ranking) -> Curve:
    """Return the precision against the recall, as the steps whose area is the average precision."""
    cuts = _cuts_drawn(ranking)[:-1][::-1]
    recall, precision = ranking.precision_recall[cuts].T
    line = np.column_stack([np.append(0.0, recall.repeat(2)[:-1]), precision.repeat(2)])
    return Curve(line, ranking.precision_recall[cuts], cuts)


class CurveKind(NamedTuple):
    """A kind of curve plots one measure against another, over every threshold."""

    title: str
    across: str
    up: str
    measures: tuple[str, str]
    """These fields of `Measures` run across and up."""
    curve: Callable[[Ranking], Curve]
    area_name: str
    area_of: Callable[[Ranking], float]
    has_diagonal: bool
    """Scores that are only guesses lie on its diagonal."""

    def area(self, ranking: Ranking) -> float | None:
        """Return the area under the curve, or None if a class that it needs is missing."""
        return None if math.isnan(area := self.area_of(ranking)) else area

    def caption(self, name: str, ranking: Ranking) -> str:
        return f"{name}: {self.area_name} {self.area_of(ranking):.3f}"

    def place(self, measures: Measures) -> tuple[float, float] | None:
        """Return where these measures lie on the curve, or None if one of the two is undefined."""
        across, up = (getattr(measures, name) for name in self.measures)
        return None if across is None or up is None else (across, up)


CURVE_KINDS = {
    "roc": CurveKind(
        "ROC curve",
        "false-alarm rate",
        "recall",
        ("false_alarm_rate", "recall"),
        roc_curve,
        "AUC",
        attrgetter("auc"),
        has_diagonal=True,
    ),
    "precision_recall": CurveKind(
        "Precision–recall curve",
        "recall",
        "precision",
        ("recall", "precision"),
        precision_recall_curve,
        "AP",
        attrgetter("average_precision"),
        has_diagonal=False,
    ),
}


def by_threshold(ranking: Ranking, metric: ConfusionMetric, low: float, high: float) -> Floats:
    """Return a line of steps that gives the metric at each threshold from low to high."""
    steps = ranking.scores[(ranking.scores > low) & (ranking.scores < high)]
    if len(steps) > 2 * _STEPS_DRAWN:
        steps = np.linspace(low, high, 2 * _STEPS_DRAWN)[1:-1]
    starts = np.append(low, steps)
    values = metric.by_cut(ranking)[ranking.cut_at(starts)]
    return np.column_stack([np.append(starts.repeat(2)[1:], high), values.repeat(2)])


@dataclass(frozen=True, eq=False)
class ScoreCurves:
    score: Score | None
    rankings: dict[str, Ranking]
    """There is one for each role that can be measured and, in a world, one for BEST."""
    edges: Floats
    """These divide the scores of the points into the bins of the histograms."""

    @property
    def ends(self) -> tuple[float, float]:
        """Return the ends of an axis of scores. It has room for a threshold that is below them all."""
        low, high = self.edges[[0, -1]].tolist()
        return low - 0.03 * (high - low), high + 0.03 * (high - low)


def score_curves(scorer: Hypothesis, evaluation: Evaluation) -> ScoreCurves:
    return _score_curves(scorer, evaluation.without_metric)


@cached(8)
def _score_curves(scorer: Hypothesis, evaluation: Evaluation) -> ScoreCurves:
    score, rankings = scorer.score, rankings_by_role(scorer, evaluation)
    low, high = 0.0, 1.0
    if score and not score.is_probability:
        of_points = [ranking.scores[[0, -1]] for role, ranking in rankings.items() if role != "true"]
        every = np.concatenate([[score.low, score.high], *of_points])
        low, high = float(every[np.isfinite(every)].min()), float(every[np.isfinite(every)].max())
    if isinstance(evaluation.world, World):
        rankings[BEST] = _best_ranking(evaluation.world)
    return ScoreCurves(score, rankings, np.linspace(low, high, _BINS + 1))
