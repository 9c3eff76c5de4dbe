"""Lessons may check and quote these facts about many features on the Classify page."""

from typing import Any

from guiapp.session.facts import COUNT, SHARE, Fact
from guiapp.session.many_features.importance import importances
from guiapp.session.many_features.picture import slice_row


def _useless_tests(reading: Any) -> int:
    return int(reading.shown.hypothesis.tests_of(reading.shown.document.data.useless_features).sum())


def _mean_importance(reading: Any, role: str, features: list[int]) -> float | None:
    """Return the mean importance of some features on one kind of points."""
    data = reading.shown.document.data
    if not features:
        return None
    found = getattr(importances(reading.shown.scorer, data.training, data.validation, reading.shown.metric), role)
    return None if found is None else float(found[features].mean())


def _useless_importance(reading: Any, role: str) -> float | None:
    return _mean_importance(reading, role, list(reading.shown.document.data.useless_features))


def _axis_importance(reading: Any, role: str, axis: int) -> float | None:
    return _mean_importance(reading, role, [reading.shown.document.data.axes[axis]])


def _slice_says_plus(reading: Any) -> int | None:
    row = slice_row(reading.shown.document)
    return None if row is None else int(reading.shown.hypothesis.predict([row])[0])


FEATURE_FACTS = {
    "useless_tests": Fact(COUNT, _useless_tests),
    "useless_training_importance": Fact(SHARE, lambda r: _useless_importance(r, "training")),
    "useless_validation_importance": Fact(SHARE, lambda r: _useless_importance(r, "validation")),
    "across_training_importance": Fact(SHARE, lambda r: _axis_importance(r, "training", 0)),
    "across_validation_importance": Fact(SHARE, lambda r: _axis_importance(r, "validation", 0)),
    "up_training_importance": Fact(SHARE, lambda r: _axis_importance(r, "training", 1)),
    "up_validation_importance": Fact(SHARE, lambda r: _axis_importance(r, "validation", 1)),
    "slice_says_plus": Fact(COUNT, _slice_says_plus),
}
