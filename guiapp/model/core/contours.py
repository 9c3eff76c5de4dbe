"""This module turns values on a grid into the rings that enclose the + region."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.geometry import Rect

LINES = 257
"""The grid has this many lines each way."""


def spaced(low: float, high: float, count: int) -> Floats:
    """Return evenly spaced values from low to high, even when their difference would overflow."""
    return np.linspace(low / 2, high / 2, count) * 2


def rings_above_zero(across: Floats, up: Floats, scores: Floats) -> list[Floats]:
    """Return rings around where the (up, across) scores are above zero. They close along the grid's border."""
    from contourpy import contour_generator

    if across[0] == across[-1] or up[0] == up[-1]:
        return []
    # Traced by column and row, so that the size of the user's units cannot matter.
    generator = contour_generator(z=scores, fill_type="ChunkCombinedOffset", corner_mask=False)
    (places,), (offsets,) = generator.filled(0.0, np.inf)  # type: ignore[misc]
    if places is None or offsets is None:
        return []
    points = np.column_stack([np.interp(places[:, i], np.arange(len(at)), at) for i, at in enumerate((across, up))])
    return [points[start:stop] for start, stop in pairwise(offsets.tolist())]


def traced_regions(decide: Callable[[Floats], Bools], view: Rect) -> list[Floats]:
    """Trace the + region of any classifier from its labels on a grid."""
    across, up = spaced(view.left, view.right, LINES), spaced(view.bottom, view.top, LINES)
    labels = decide(np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2))
    return rings_above_zero(across, up, np.where(labels, 1.0, -1.0).reshape(LINES, LINES))
