"""The average, or partial dependence, is the share of the slices through the training rows that say +."""

from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.contours import rings_above_zero, spaced
from guiapp.model.core.hypothesis import Axes, BlackBox, Hypothesis
from guiapp.model.geometry import Rect
from guiapp.model.learners.neighbours.learner import NeighbourVote
from guiapp.model.learners.trees import Tree
from guiapp.session.data.points import Examples
from guiapp.session.shading import Confidence, Shading, shade
from guiapp.session.text.phrases import percent

# Each pair is how many rows are averaged at most, and how many cells the grid has along each side.
_FOR_A_TREE = 1000, 160
_USUAL = 32, 60
_ASKED_POINT_BY_POINT = 32, 32


@dataclass(frozen=True, eq=False)
class Average(Shading):
    """Its rings outline where more than half of the slices say +."""

    shares: Floats
    """These (rows, columns) are the shares that say +, in a grid of cells over the view. Row 0 is at the bottom."""

    @property
    def agreement(self) -> Confidence:
        return Confidence(self.view, 2 * self.shares - 1)

    def text_at(self, place: Floats) -> str:
        cells = len(self.shares)
        across, up = ((place - self.view.low) / self.view.span * cells).clip(0, cells - 1).astype(int)
        return f"{percent(float(self.shares[up, across]), 0)} of the slices say + here"


def shade_plane(hypothesis: Hypothesis, training: Examples, axes: Axes, view: Rect) -> Shading:
    """Shade the regions of a hypothesis of two features, or else its average over the features off the plane."""
    if training.X.shape[1] == 2:
        return shade(hypothesis, view)
    most, cells = _rows_and_cells(hypothesis)
    # The outermost cells lie beyond the view, so that the outline does not show along its edges.
    margin = view.span / (cells - 2)
    wider = Rect.around(np.array([view.low - margin, view.high + margin]))
    across, up = (spaced(low, high, 2 * cells + 1)[1::2] for low, high in zip(wider.low, wider.high, strict=True))
    rows = evenly_spaced(training, most).X
    shares = hypothesis.average(rows, axes, across, up) if len(rows) else np.zeros((cells, cells))
    rings = rings_above_zero(across, up, shares - 0.5)
    return Average(wider, rings, None, np.empty((0, 2, 2)), rings, (), shares)


def _rows_and_cells(hypothesis: Hypothesis) -> tuple[int, int]:
    """Return how fine an average to draw. One that has no shortcut gets fewer cells, so that it can follow a drag."""
    if isinstance(hypothesis, Tree):
        return _FOR_A_TREE
    return _ASKED_POINT_BY_POINT if isinstance(hypothesis, NeighbourVote | BlackBox) else _USUAL


def evenly_spaced(examples: Examples, most: int) -> Examples:
    """Return at most this many of the examples, from all through them, since a table may be sorted."""
    if len(examples) <= most:
        return examples
    rows = np.linspace(0, len(examples) - 1, most).round().astype(int)
    return Examples(examples.X[rows], examples.y[rows])
