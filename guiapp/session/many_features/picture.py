"""The plane on Classify shows a hypothesis whole, as an average, or as the slice that the user has chosen."""

from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.hypothesis import Axes, Hypothesis, completed
from guiapp.model.geometry import Rect
from guiapp.session.cache import cached
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.many_features.average import Average, shade_plane
from guiapp.session.shading import Confidence, Hover, Shading, confidence, hover, shade
from guiapp.session.text.phrases import counted

_STOPS = 101
"""A feature's slider has this many values."""


class PlanePicture(NamedTuple):
    shading: Shading
    confidence: Confidence | None
    drawn: Hypothesis | None
    """This hypothesis of two features is drawn exactly. An average has none."""
    axes: Axes
    features: int
    row: Floats | None = None
    """A slice goes through this row."""
    remark: str = ""
    """With many features, this says what the picture is."""

    def point_at(self, place: Floats) -> Floats | None:
        """Return the point, with every feature, that a place stands for. In an average it stands for many."""
        if self.row is not None:
            return completed(place[None], self.row, self.axes)[0]
        return place if self.drawn else None

    def hover(self, place: Floats) -> Hover:
        if self.drawn:
            return hover(self.drawn, place)
        assert isinstance(self.shading, Average)
        return Hover(self.shading.text_at(place), np.empty((0, 2)))


def slice_row(document: Document) -> Floats | None:
    """Return the row that the slice goes through, or None if the plane shows no slice."""
    row, data = document.classify.slice_row, document.data
    applies = data.has_many_features and not document.classify.keeps_to_plane and len(row) == len(data.features)
    return np.array(row) if applies else None


# A new validation point leaves the regions alone.
_shade_plane, _shade, _confidence = cached(1)(shade_plane), cached(1)(shade), cached(1)(confidence)


@cached(1)
def _sliced(hypothesis: Hypothesis, row: tuple[float, ...], axes: Axes) -> Hypothesis:
    return hypothesis.slice(row, axes)


def picture_of(hypothesis: Hypothesis, document: Document, view: Rect) -> PlanePicture:
    """Picture a hypothesis within a view. The document's data has the features that it was fitted to."""
    data, row = document.data, slice_row(document)
    if data.has_many_features and row is None:
        average = _shade_plane(hypothesis, data.training, data.axes, view)
        return PlanePicture(average, None, None, data.axes, len(data.features), remark=_average_remark(data))
    drawn = hypothesis if row is None else _sliced(hypothesis, document.classify.slice_row, data.axes)
    sureness = _confidence(drawn, view) if document.classify.confidence else None
    remark = "" if row is None else _slice_remark(hypothesis, data, row)
    return PlanePicture(_shade(drawn, view), sureness, drawn, data.axes, len(data.features), row, remark)


def _average_remark(data: Dataset) -> str:
    others = counted(len(data.features) - 2, "other feature")
    return (
        f"The shading is an average over {others}, pale where the answer varies. "
        "So a point can be right on the wrong colour."
    )


def _slice_remark(hypothesis: Hypothesis, data: Dataset, row: Floats) -> str:
    says_plus = bool(hypothesis.decide(row[None])[0])
    sign, labels = "+" if says_plus else "−", data.points.y[(row == data.points.X).all(axis=1)]
    if not len(labels):
        answer = f"The model says {sign} at the star, whose values are those of no point."
    elif (labels == says_plus).all():
        answer = f"The model says {sign} for the starred point, which is right."
    elif (labels != says_plus).all():
        answer = f"The model says {sign} for the starred point, which is wrong."
    else:
        answer = f"The model says {sign} for the starred points, which have both labels."
    return f"{answer} The other features are held at the star's values, so a point can be right on the wrong colour."


def central_row(data: Dataset) -> tuple[float, ...]:
    """Return the point that is nearest to the middle of the plane, as the row of a first slice."""
    offsets = (data.places(data.points.X) - data.frame.low) / data.frame.span - 0.5
    return tuple(data.points.X[np.linalg.norm(offsets, axis=1).argmin()].tolist())


def slider_values(data: Dataset, feature: int) -> Floats:
    """Return the values through which a feature can be dragged. They span those of the points."""
    if feature in data.yes_no or not len(data.points):
        return np.array([0.0, 1.0])
    values = data.points.X[:, feature]
    return np.linspace(values.min() / 2, values.max() / 2, _STOPS) * 2  # Halving keeps the span from overflowing.
