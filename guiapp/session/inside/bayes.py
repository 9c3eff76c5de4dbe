"""This module gives naive Bayes's bell curves along the plane's edges, and its product for one point."""

import math
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.learners.naive_bayes import NormalCurves
from guiapp.session.classify.analysis import Analysis
from guiapp.session.many_features.picture import slice_row
from guiapp.session.text.phrases import counted, number, percent

_LARGEST_LOG = 700
"""A number whose logarithm is further from 0 than this does not fit in a float."""


class EdgeCurves(NamedTuple):
    """One feature has a bell curve for each class. The taller of the two peaks has height 1."""

    values: Floats
    heights: Floats
    """These are (2, values) heights, with − first."""


class Product(NamedTuple):
    rows: list[tuple[str, str, str]]
    """Each row has a name, a number for + and a number for −."""
    verdict: str


def edge_curves(model: NormalCurves, feature: int, values: Floats) -> EdgeCurves | None:
    """Return the heights at these values of a feature, or None if it never varied."""
    if not (bells := model.bell_curves(feature)):
        return None
    tallest = model.log_densities(feature, bells[0]).max()
    return EdgeCurves(values, np.exp(model.log_densities(feature, values) - tallest))


def curves_between(model: NormalCurves, feature: int, low: float, high: float) -> EdgeCurves | None:
    """Return the curves over a range, with enough values near each mean to show even a narrow peak."""
    if not (bells := model.bell_curves(feature)):
        return None
    means, deviations = bells
    near = means[:, None] + deviations[:, None] * np.linspace(-4, 4, 33)
    return edge_curves(model, feature, np.union1d(np.linspace(low, high, 40), near.clip(low, high)))


def point_for(analysis: Analysis, place: Floats | None) -> Floats | None:
    """Return the point, with all its features, whose product is worked out while the pointer is at this place.

    A place on an average has no other features, so the nearest example stands for it.
    """
    data, row = analysis.document.data, slice_row(analysis.document)
    if place is None:
        return row
    if not data.has_many_features:
        return place
    if row is not None:
        row[list(data.axes)] = place
        return row
    offsets = (data.places(data.points.X) - place) / data.frame.span
    return data.points.X[np.linalg.norm(offsets, axis=1).argmin()]


def product_at(analysis: Analysis, point: Floats | None) -> Product:
    """Multiply each class's share by its bell curves. With no point, only the shares are known."""
    model, data = analysis.scorer, analysis.document.data
    assert isinstance(model, NormalCurves)
    shares, others = np.log([1 - model.prior, model.prior]), len(data.features) - 2
    # With three digits, a share such as 0.9075 could be rounded one way here and the other way in the written rule.
    rows = [("Share of the class", number(model.prior, 4), number(1 - model.prior, 4))]
    names = [data.features[feature] for feature in data.axes]
    other_names = [f"× {counted(others, 'other feature')}"] if others else []
    if point is None:
        blanks = [*(f"× curve of {name}" for name in names), *other_names, "= product"]
        return Product([*rows, *((name, "–", "–") for name in blanks)], "Point at the plane to work out the product")
    logs = np.array([model.log_densities(feature, point[[feature]])[:, 0] for feature in range(len(point))])
    for name, feature in zip(names, data.axes, strict=True):
        rows.append(_row(f"× curve at {name} = {number(point[feature])}", logs[feature]))
    rows += [_row(name, np.delete(logs, data.axes, axis=0).sum(axis=0)) for name in other_names]
    rows.append(_row("= product", shares + logs.sum(axis=0)))
    probability = percent(float(model.decision_function(point[None])[0]))
    sign = "+" if analysis.hypothesis.decide(point[None])[0] else "−"
    return Product(rows, f"+ has {probability} of the two products, so the model says {sign}")


def _row(name: str, logs: Floats) -> tuple[str, str, str]:
    return name, _from_logarithm(logs[1]), _from_logarithm(logs[0])


def _from_logarithm(log: float) -> str:
    if abs(log) < _LARGEST_LOG:
        return number(math.exp(log))
    return f"exp({number(log, 4)})"
