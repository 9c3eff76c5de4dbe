"""These marks and keys show shades of agreement on the plane, and tell an average from a slice."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QPainter

from guiapp.session.many_features.picture import PlanePicture
from guiapp.session.shading import Confidence
from guiapp.session.text.phrases import counted
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Mark, Picture, Projection
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.theme import theme

_SLICE_KEY = Key("the slice goes through this point", "text", "star")

_STRONGEST = 0.36
"""The opacity of a class's colour where the hypothesis is sure. The points must still stand out."""


@dataclass(frozen=True, eq=False)
class ConfidenceMap:
    confidence: Confidence

    def paint(self, painter: QPainter, projection: Projection) -> None:
        view, levels = self.confidence
        inks = np.array([theme().colour(role).getRgb() for role in ("negative", "positive")], dtype=np.uint8)
        rgba = inks[(levels > 0).astype(np.intp)]
        rgba[..., 3] = abs(levels) * 255 * _STRONGEST
        Picture(rgba, view, smooth=True).paint(painter, projection)


def average_key(features: int) -> Key:
    """Return the key for the average of a model that has this many features."""
    return Key(f"average over {counted(features - 2, 'other feature')}", "positive_fill", "fill")


def picture_keys(picture: PlanePicture) -> list[Key]:
    if picture.row is not None:
        return [_SLICE_KEY]
    return [] if picture.drawn else [average_key(picture.features)]


def slice_marks(picture: PlanePicture) -> list[Mark]:
    if picture.row is None:
        return []
    place = picture.row.take(picture.axes)[None]
    return [Symbols(place, "glow", "highlight", 30), Symbols(place, "star", "text", 16)]
