"""This module measures the error of a finished model on test examples, with its 95 % interval."""

from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.sweep import SizeSweep, scores_of
from guiapp.model.evaluation.intervals import Interval, student_interval
from guiapp.model.evaluation.metrics import ERROR, ConfusionMetric, ErrorRate, Metric
from guiapp.model.geometry import Rect
from guiapp.model.learners.regression import Curve

_PROBES = 64
"""This many places along each axis tell one model from another."""


class Judgement(NamedTuple):
    error: float
    interval: Interval | None
    points: int
    model: str
    """This is a digest of what the model says, on and around the test examples. It tells one model from another."""
    losses: Floats
    """Each test example has one: 1 for a mistake and else 0, or its squared residual."""
    wrong: Floats | None = None
    """A classifier gets these test examples wrong."""


def _digest(said: bytes) -> str:
    return blake2b(said, digest_size=8).hexdigest()


def _probes_around(points: Floats) -> Floats:
    """Return a grid over the first two features. Any other features take their values from the points in turn."""
    probes = points[np.arange(_PROBES**2) % len(points)]
    probes[:, :2] = Rect.around(points[:, :2]).centres(_PROBES)
    return probes


def _beyond_labels(hypothesis: Hypothesis, X: Floats, metric: Metric) -> bytes:
    """Return what else the figure depends on. Another metric is another look, since the better one may be kept."""
    if isinstance(metric, ErrorRate):
        return b""
    name = repr(metric.at_usual_threshold).encode()
    if isinstance(metric, ConfusionMetric):
        return name
    _, ranks = np.unique(scores_of(hypothesis, X), return_inverse=True)
    return name + ranks.astype("<i8").tobytes()


def judge(hypothesis: Hypothesis, X: Floats, y: Bools, training: Floats, metric: Metric = ERROR) -> Judgement:
    """Return the metric of a classifier on at least one test example."""
    points = np.concatenate([X, training])
    said = metric.decide(hypothesis, np.concatenate([points, _probes_around(points)]))
    missed = said[: len(y)] != y
    value = float(metric.on_examples(SizeSweep.of_one(hypothesis), X, y)[0])
    digest = _digest(said.tobytes() + _beyond_labels(hypothesis, X, metric))
    return Judgement(value, metric.interval(value, len(y)), len(y), digest, missed.astype(float), X[missed])


def judge_curve(curve: Curve, x: Floats, t: Floats) -> Judgement:
    """Return the mean squared error of a regression on at least one test example."""
    said = curve.at(x)
    with np.errstate(over="ignore", invalid="ignore"):
        squares = np.nan_to_num((t - said) ** 2, nan=np.inf, posinf=np.inf)
        error = float(squares.mean())
    digest = _digest(f"{curve.degree} {error:.7g} {said[0]:.7g}".encode())
    return Judgement(error, student_interval(squares), len(x), digest, squares)
