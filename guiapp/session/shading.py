"""The picture of a hypothesis within one view of the plane."""

from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.model.hypothesis import Hypothesis
from guiapp.model.trees import Tree


@dataclass(frozen=True, eq=False)
class Shading:
    view: Rect
    rings: list[Floats]
    """The + region."""
    cuts: Floats | None
    tiles: Floats | None
    """(n, 2, 2): opposite corners of the rings, if they are a tree's upright cells. Those are far quicker to fill."""


def shade(hypothesis: Hypothesis, view: Rect) -> Shading:
    """Its view is a little wider than this one, so that outlines do not show along the edges."""
    (left, bottom), (right, top) = (view.low - view.span * 0.01).tolist(), (view.high + view.span * 0.01).tolist()
    wider = Rect(left, right, bottom, top)
    # A tree is drawn without outlines, and in the home view it shares its cells with its true error.
    covered = view if isinstance(hypothesis, Tree) else wider
    rings, cuts, tiles = hypothesis.regions(covered), hypothesis.cuts(covered), None
    if rings and isinstance(hypothesis, Tree) and hypothesis.grown.is_axis_parallel:
        tiles = np.concatenate(rings).reshape(-1, 4, 2)[:, ::2]
    return Shading(wider, rings, cuts, tiles)
