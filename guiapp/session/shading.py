"""The picture of a hypothesis within one view of the plane."""

from dataclasses import dataclass

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.model.hypothesis import Hypothesis


@dataclass(frozen=True, eq=False)
class Shading:
    view: Rect
    rings: list[Floats]
    """The + region."""
    cuts: Floats | None


def shade(hypothesis: Hypothesis, view: Rect) -> Shading:
    """A little more than the view is covered, so that outlines do not show along its edges."""
    (left, bottom), (right, top) = (view.low - view.span * 0.01).tolist(), (view.high + view.span * 0.01).tolist()
    wider = Rect(left, right, bottom, top)
    return Shading(wider, hypothesis.regions(wider), hypothesis.cuts(wider))
