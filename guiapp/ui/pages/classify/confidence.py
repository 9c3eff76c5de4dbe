"""Marks for how sure a hypothesis is: over the whole plane, and under the pointer."""

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.session.shading import Confidence, Hover, Shading
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Lines, Mark, Text, Wash
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.pictures import ConfidenceMap

CONFIDENCE_KEY = Key("stronger colour is surer", "positive_fill", "fill")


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
