"""This module finds the margins of the nearest neighbours over a whole view, from few look-ups.

It stands for a look-up at every node of a fine grid. Far from the boundary, interpolation gives the same sign.
"""

from copy import copy
from typing import Self

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.core.contours import rings_above_zero, spaced
from guiapp.model.geometry import Rect
from guiapp.model.learners.neighbours.index import NeighbourIndex
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.distribution import Bilinear
from guiapp.model.worlds.world import World

_COARSEST, _FINEST = 17, 513
"""The coarsest and the finest grid have this many lines a side."""

_BATCH = 1 << 15


class MarginGrid:
    """This holds (ks, lines, lines) margins on a grid that starts coarse, and is refined near the boundary."""

    def __init__(self, index: NeighbourIndex, ks: Ints, view: Rect) -> None:
        """Look up the margins for each of the ks, which must rise."""
        self._index, self._ks = index, ks
        # (2, _FINEST): the lines of the finest grid, across and up, in the user's units and scaled.
        self._places = np.array([spaced(*view[:2], _FINEST), spaced(*view[2:], _FINEST)])
        self._scaled = index.scaling(self._places.T).T
        self._set_lines(_COARSEST)
        self.margins = index.margins(self._nodes(np.arange(_COARSEST**2)), ks).reshape(len(ks), _COARSEST, _COARSEST)
        self._refine(2.0)
        self._refine(1.0)

    def rings(self) -> list[Floats]:
        """Return the outlines of the regions where + wins at the first k, traced on a finer copy of this grid."""
        fine = copy(self)._refine(caution=0.7)._refine(caution=None)
        # Where neighbours are tied the margin is flat, and only a still finer grid can place the boundary.
        tied = abs(fine.margins) == self._index.scaling.blur
        if tied.mean() > 0.002:
            fine._refine(caution=None)
        return rings_above_zero(fine._across, fine._up, fine.margins[0])

    def disagreements(self, world: World) -> Floats:
        """Return the share of evenly spread probes that each k gets wrong. The view must be the world's plane."""
        # More examples make smaller islands, which take more probes to measure.
        count = 1 << min(max((8 * len(self._index.y)).bit_length(), 14), 17)
        mistakes = np.zeros(len(self._ks))
        lines, plane = len(self._up), world.plane
        for X in np.split(world.probes(count), range(_BATCH, count, _BATCH)):
            reading = Bilinear(lines, *((X[:, i] - plane.low[i]) * ((lines - 1) / plane.span[i]) for i in (0, 1)))
            says, doubtful = np.empty((2, len(self._ks), len(X)), dtype=np.bool_)
            for row, limit in enumerate(self._limits(1.0)):  # a k at a time, to stay in the cache
                checkpoint()
                margins = reading(self.margins[row])
                says[row], doubtful[row] = margins > 0, abs(margins) <= limit
            at = np.flatnonzero(doubtful.any(axis=0))
            Z = self._index.scaling(X.take(at, axis=0))
            self._index.revise(says, doubtful.take(at, axis=1), at, Z, self._ks)
            mistakes += world.mistakes(says, X)
        return mistakes / count

    def _set_lines(self, lines: int) -> None:
        stride = (_FINEST - 1) // (lines - 1)
        (self._across, self._up), (self._u, self._v) = self._places[:, ::stride], self._scaled[:, ::stride]
        self._diagonal = float(np.hypot(self._u[-1] - self._u[0], self._v[-1] - self._v[0])) / (lines - 1)

    def _nodes(self, flat: Ints) -> Floats:
        row, column = np.divmod(flat, len(self._u))
        return np.stack([self._u[column], self._v[row]], axis=1)

    def _limits(self, caution: float) -> Floats:
        """Return, for each k, the size below which the sign of a margin interpolated on this grid cannot be trusted.

        Interpolation is never out by more than a cell's diagonal. That matters for k = 1, where one example makes
        an island; more neighbours smooth the margin.
        """
        return caution * self._diagonal * np.maximum(((self._ks + 1) // 2) ** -0.75, 0.15)

    def _refine(self, caution: float | None) -> Self:
        """Halve the cells. Look up the new nodes with a small margin or, given None, between opposite answers."""
        finer = _halved(self.margins)
        if caution is None:
            pluses = _halved(np.where(self.margins > 0, 1.0, 0.0))
            doubtful = (pluses > 0) & (pluses < 1)
        else:
            doubtful = abs(finer) <= self._limits(caution)[:, None, None]
        doubtful[:, ::2, ::2] = False
        self._set_lines(finer.shape[-1])
        doubtful = doubtful.reshape(len(finer), -1)
        at = np.flatnonzero(doubtful.any(axis=0))
        self._index.revise(finer.reshape(len(finer), -1), doubtful.take(at, axis=1), at, self._nodes(at), self._ks)
        self.margins = finer
        return self


def _halved(grids: Floats) -> Floats:
    """Interpolate (grids, n, n) values to (grids, 2n − 1, 2n − 1)."""
    finer = np.empty((len(grids), 2 * grids.shape[1] - 1, 2 * grids.shape[2] - 1))
    finer[:, ::2, ::2] = grids
    finer[:, ::2, 1::2] = (grids[:, :, :-1] + grids[:, :, 1:]) / 2
    finer[:, 1::2] = (finer[:, :-1:2] + finer[:, 2::2]) / 2
    return finer
