"""Marks for how sure a hypothesis is: over the whole plane, and under the pointer."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QPainter

from guiapp.model.arrays import Floats
from guiapp.session.shading import Confidence, Hover, Shading
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Lines, Mark, Picture, Projection, Text, Wash
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.theme import theme

CONFIDENCE_KEY = Key("stronger colour is surer", "positive_fill", "fill")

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


def confidence_marks(confidence: Confidence, shading: Shading) -> list[Mark]:
    edges = Lines(shading.rings, "muted", closed=True) if shading.cuts is None else Lines(shading.cuts, "faint")
    return [Wash("panel"), ConfidenceMap(confidence), edges]


def hover_marks(hover: Hover, place: Floats, with_value: bool) -> list[Mark]:
    marks: list[Mark] = []
    if len(hover.deciders):
        spokes = np.stack(np.broadcast_arrays(place, hover.deciders), axis=1)
        marks += [Lines(spokes, "text", 1, alpha=0.6), Symbols(hover.deciders, "glow", "highlight", 20)]
        above = place[0], max(place[1], hover.deciders[:, 1].max())  # clear of the points that it speaks of
        if hover.text:
            marks.append(Text(above, hover.text, side=(0, -1), framed=True))
    elif hover.text and with_value:
        marks.append(Text(place, hover.text, side=(1, -1), framed=True))
    return marks
