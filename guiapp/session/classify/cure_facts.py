"""Lessons may check and quote these facts about the cures for overfitting, on the Classify page."""

from itertools import takewhile
from typing import Any

import numpy as np

from guiapp.model.arrays import Bools
from guiapp.model.evaluation.metrics import ErrorRate
from guiapp.model.learners.support_vectors import COST, SupportVectors
from guiapp.session.cache import cached
from guiapp.session.data.points import Examples
from guiapp.session.facts import COUNT, NUMBER, SHARE, Fact


def _sizes_without_truth(reading: Any) -> Any:
    return reading.procedure._replace(world=None, metric=ErrorRate(reading.procedure.metric.threshold)).size_curve()


def _first_perfect_size(reading: Any) -> Any:
    curve = _sizes_without_truth(reading)
    return next(iter(curve.complexity[curve.training == 0]), None)


def _best_epoch(reading: Any) -> Any:
    return _sizes_without_truth(reading).best if "epochs" in reading.shown.detail.figures else None


def _best_epoch_error(reading: Any) -> Any:
    return _best_epoch(reading) and _sizes_without_truth(reading).validation.min()


def _stump_is_wrong(reading: Any, rounds_ago: int) -> Bools:
    stumps, at = reading.shown.hypothesis, -1 - rounds_ago
    below = reading.training.X[:, stumps.features[at]] <= stumps.limits[at]
    return (below == (stumps.signs[at] > 0)) != reading.training.y


def _first_point(reading: Any) -> tuple[Bools, Bools]:
    """Return whether each tree on show drew the first training point, and whether it labels that point right."""
    forest = reading.shown.hypothesis
    says_plus = np.diff(forest.votes(forest.X[:1], np.arange(1, forest.count + 1))[:, 0], prepend=0) > 0
    return (forest.samples[: forest.count] == 0).any(axis=1), says_plus == forest.y[0]


@cached(2)
def _least_perfect_c(learner: SupportVectors, training: Examples) -> float | None:
    """Mistakes can come and go as C falls, so this follows the slider down from its top, as a student would."""

    def is_perfect(c: float) -> bool:
        return not learner.but(c=c).fit(training.X, training.y).mistakes(training.X, training.y)

    return min(takewhile(is_perfect, reversed(COST.stops())), default=None)


def _least_c(reading: Any) -> float | None:
    learner = reading.document.classify.learner
    return _least_perfect_c(learner.but(c=COST.high), reading.training) if hasattr(learner, "c") else None


FACTS = {
    "link": Fact(NUMBER, lambda r: r.shown.detail.alpha),
    "link_leaves": Fact(COUNT, lambda r: r.shown.detail.links[0].leaves),
    "link_subtree_mistakes": Fact(COUNT, lambda r: r.shown.detail.links[0].subtree_mistakes),
    "link_leaf_mistakes": Fact(COUNT, lambda r: r.shown.detail.links[0].leaf_mistakes),
    "best_link_step": Fact(COUNT, lambda r: r.shown.detail.errors.best_step),
    "least_path_error": Fact(SHARE, lambda r: r.shown.detail.errors.by_alpha.validation.min()),
    "out_of_bag_error": Fact(SHARE, lambda r: r.shown.detail.out_of_bag_error),
    "point_drawn_by": Fact(COUNT, lambda r: _first_point(r)[0].sum()),
    "point_right_votes": Fact(COUNT, lambda r: _first_point(r)[1].sum()),
    "point_right_in_bag": Fact(COUNT, lambda r: np.logical_and(*_first_point(r)).sum()),
    "stump_mistakes": Fact(COUNT, lambda r: _stump_is_wrong(r, 0).sum()),
    "repeated_mistakes": Fact(COUNT, lambda r: (_stump_is_wrong(r, 0) & _stump_is_wrong(r, 1)).sum()),
    "rounds": Fact(COUNT, lambda r: r.shown.detail.figures.get("rounds")),
    "weighted_error": Fact(SHARE, lambda r: r.shown.detail.weighted_error),
    "stump_vote": Fact(NUMBER, lambda r: r.shown.detail.vote),
    "training_error_bound": Fact(SHARE, lambda r: r.shown.detail.bound),
    "least_margin": Fact(NUMBER, lambda r: r.shown.detail.least_margin),
    "first_perfect_size": Fact(COUNT, _first_perfect_size),
    "epochs": Fact(COUNT, lambda r: r.shown.detail.figures.get("epochs")),
    "best_epoch": Fact(COUNT, _best_epoch),
    "best_epoch_error": Fact(SHARE, _best_epoch_error),
    "support_vectors": Fact(COUNT, lambda r: len(r.shown.scorer.support)),
    "least_perfect_c": Fact(NUMBER, _least_c),
    "margin_width": Fact(NUMBER, lambda r: r.shown.scorer.margin_width),
}
