"""Lessons may check and quote these facts about the perceptron and logistic regression, on the Classify page."""

from typing import Any

from guiapp.model.learners.linear.mistake_bound import MistakeBound, mistake_bound
from guiapp.model.learners.linear.perceptron import TrainedPerceptron
from guiapp.session.facts import COUNT, NUMBER, Fact


def _bound(reading: Any) -> MistakeBound | None:
    run = reading.shown.detail.run
    return mistake_bound(run) if isinstance(run, TrainedPerceptron) and run.has_both_classes else None


def _separable(reading: Any) -> int | None:
    bound = _bound(reading)
    return None if bound is None or bound.separable is None else int(bound.separable)


def _weight(reading: Any, feature: int) -> float | None:
    weights = reading.shown.detail.figures.get("weights", ())
    return weights[feature] if feature < len(weights) else None


FACTS = {
    "updates": Fact(COUNT, lambda r: r.shown.detail.shown.updates),
    "settled": Fact(COUNT, lambda r: int(r.shown.detail.shown.settled)),
    "separable": Fact(COUNT, _separable),
    "mistake_bound": Fact(NUMBER, lambda r: (bound := _bound(r)) and bound.most_updates),
    "first_weight": Fact(NUMBER, lambda r: _weight(r, 0)),
    "second_weight": Fact(NUMBER, lambda r: _weight(r, 1)),
    "bias_weight": Fact(NUMBER, lambda r: r.shown.detail.figures.get("bias")),
    "log_loss": Fact(NUMBER, lambda r: r.shown.detail.figures.get("log_loss")),
}
