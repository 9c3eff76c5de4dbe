"""This module makes the picture of a hypothesis within one view of the plane."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, cast

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.contours import LINES, spaced
from guiapp.model.core.hypothesis import Hypothesis, Overlay
from guiapp.model.core.threshold import Thresholded, boundary_of, scores_on_grid
from guiapp.model.geometry import Rect
from guiapp.model.worlds.world import World

_NO_TILES = np.empty((0, 2, 2))
_CELLS = LINES // 2
"""The picture of confidence has this many cells along each side."""


@dataclass(frozen=True, eq=False)
class Shading:
    view: Rect
    rings: list[Floats]
    """These outline the + region."""
    cuts: Floats | None
    tiles: Floats
    """These (n, 2, 2) opposite corners give a tree's upright cells, which are far quicker to fill than rings."""
    others: list[Floats]
    """These are the rest of the rings."""
    overlays: Sequence[Overlay]


def shade(hypothesis: Hypothesis, view: Rect) -> Shading:
    """Shade a slightly wider view than this one, so that outlines do not show along the edges."""
    (left, bottom), (right, top) = (view.low - view.span * 0.01).tolist(), (view.high + view.span * 0.01).tolist()
    wider, rings, cuts = Rect(left, right, bottom, top), hypothesis.regions(view), hypothesis.cuts(view)
    if cuts is not None:
        return Shading(wider, rings, cuts, *_tiled(rings), hypothesis.overlays(view))
    rings = _pushed_out(rings, view, wider)
    return Shading(wider, rings, None, _NO_TILES, rings, hypothesis.overlays(view))


class Confidence(NamedTuple):
    """A Confidence says how sure a hypothesis is at the centres of a grid of cells."""

    view: Rect
    levels: Floats
    """These (rows, columns) go from −1 for surely − to 1 for surely +. Row 0 is at the bottom."""


def confidence(hypothesis: Hypothesis, view: Rect) -> Confidence | None:
    """Return how sure the hypothesis is across the view, or None if it has no score."""
    if not (score := hypothesis.score):
        return None
    across, up = (spaced(low, high, 2 * _CELLS + 1)[1::2] for low, high in zip(view.low, view.high, strict=True))
    if isinstance(hypothesis, Thresholded):  # Its regions have read these very places.
        scores = hypothesis.thresholds.grid(view).scores[1::2, 1::2]
    else:
        scores = scores_on_grid(hypothesis, across, up)
    boundary = cast(float, boundary_of(hypothesis))
    beyond = scores - boundary
    # A threshold may lie at an end of the scale or past it. That side then keeps a little room.
    room = np.where(beyond > 0, score.high - boundary, boundary - score.low)
    levels = beyond / np.maximum(room, (score.high - score.low) / 100)
    return Confidence(view, np.nan_to_num(levels).clip(-1, 1).reshape(_CELLS, _CELLS))


def true_probability(world: World) -> Confidence:
    """Return P(+ | x) over the world's plane, on the scale of a confidence."""
    chances = world.probability(world.plane.centres(_CELLS))
    return Confidence(world.plane, (2 * chances - 1).reshape(_CELLS, _CELLS))


class Hover(NamedTuple):
    """This is what a hypothesis has to say about the place under the pointer."""

    text: str
    """This is its score there, or "" if it has none."""
    deciders: Floats


def hover(hypothesis: Hypothesis, place: Floats) -> Hover:
    text = ""
    if (score := hypothesis.score) and score.instant:
        value = f"{float(score.at(place[None])[0]):z,.3f}".replace("-", "−")
        text = f"{score.name[:1].upper()}{score.name[1:]}: {value}"
    return Hover(text, hypothesis.deciders(place))


def _pushed_out(rings: list[Floats], view: Rect, wider: Rect) -> list[Floats]:
    """Return the rings with their corners on the view's edge moved to the wider one's."""
    if not rings:
        return rings
    corners = np.concatenate(rings)
    corners = np.where(corners <= view.low, wider.low, np.where(corners >= view.high, wider.high, corners))
    return [corners[start:stop] for start, stop in pairwise(accumulate(map(len, rings), initial=0))]


def _tiled(cells: list[Floats]) -> tuple[Floats, list[Floats]]:
    """Part the upright rectangles from the other cells."""
    if not (fours := [cell for cell in cells if len(cell) == 4]):
        return _NO_TILES, cells
    corners = np.concatenate(fours).reshape(-1, 4, 2)
    # (cells, 4, 2): whether each edge keeps its x, and its y. A clipped corner may be out by a rounding.
    steps = abs(corners - corners[:, [1, 2, 3, 0]])
    keeps = steps <= 1e-9 * (steps[:, :1] + steps[:, 1:2])
    upright = (keeps[..., 0] | keeps[..., 1]).all(axis=1)
    return corners[upright, ::2], [*corners[~upright], *(cell for cell in cells if len(cell) != 4)]
