"""What lessons may check and quote of the confusion matrix and the scores, on the Classify and Compare pages."""

from functools import partial
from typing import Any

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.session.compare.state import CELLS
from guiapp.session.facts import COUNT, NUMBER, SHARE, WORDS, Fact
from guiapp.session.text.phrases import number
from guiapp.session.threshold.measures import rankings_by_role

_KINDS = {
    **dict.fromkeys(("recall", "precision", "false_alarm_rate", "balanced_error"), SHARE),
    **dict.fromkeys(("cost", "auc", "average_precision"), NUMBER),
}


def _measure(role: str, name: str, reading: Any) -> float | None:
    return getattr(reading.measures.get(role), name, None)


def _count(role: str, cell: str, reading: Any) -> int | None:
    count = _measure(role, cell, reading)
    return None if count is None else round(count)


def _calibration_gap(role: str, reading: Any) -> float | None:
    hypothesis = reading.shown.hypothesis
    if not hypothesis.score.is_probability:
        return None
    return rankings_by_role(hypothesis, reading.shown.evaluation)[role].calibration().gap


def _scores(reading: Any, positive: bool) -> Floats:
    """Return the scores of the validation points of one class, from the highest down."""
    validation = reading.shown.evaluation.validation
    return np.sort(reading.shown.hypothesis.decision_function(validation.X)[validation.y == positive])[::-1]


def _scores_text(positive: bool, reading: Any) -> str:
    return ", ".join(map(number, _scores(reading, positive)))


def _pairs_won_sum(reading: Any) -> str:
    negatives = _scores(reading, positive=False)
    won = ((negatives < score).sum() + (negatives == score).sum() / 2 for score in _scores(reading, positive=True))
    return " + ".join(f"{pairs:g}" for pairs in won)


def _tied_pairs(reading: Any) -> int:
    return int(np.equal.outer(_scores(reading, positive=True), _scores(reading, positive=False)).sum())


MEASURES = {
    f"{role}_{name}": Fact(kind, partial(_measure, role, name))
    for role in ("training", "validation", "true")
    for name, kind in _KINDS.items()
} | {
    f"{role}_{cell}s": Fact(COUNT, partial(_count, role, cell)) for role in ("training", "validation") for cell in CELLS
}
MEASURES |= {
    f"{role}_calibration_gap": Fact(SHARE, partial(_calibration_gap, role))
    for role in ("training", "validation", "true")
}
MEASURES |= {
    "positive_scores": Fact(WORDS, partial(_scores_text, True)),
    "negative_scores": Fact(WORDS, partial(_scores_text, False)),
    "pairs_won_sum": Fact(WORDS, _pairs_won_sum),
    "tied_pairs": Fact(COUNT, _tied_pairs),
}
