"""This module holds a distribution and a ground truth on the unit square, and the tables that integrate them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.model.arrays import Floats, Ints

Field = Callable[[Floats, Floats], Floats]
"""A field is a function of the coordinates u and v, which broadcast."""

CELLS = 400
"""A side has this many cells of constant density. It is a multiple of 20, so the box world's edges split none."""


@dataclass(frozen=True)
class Distribution:
    """A distribution is a world without its units and its noise. Its tables are built when first needed."""

    title: str
    field: Field
    """The field is continuous, and is at least zero exactly where the truth is +."""
    density: Field | None = None
    """The density may be in any scale. None is uniform."""
    lines: tuple[tuple[tuple[float, float], ...], ...] = ()
    """These lines give the boundary, where it has corners that tracing the field would round."""
    overlaps: bool = False
    """If the classes overlap, the field is the log odds of +, and the truth is only the likelier label."""

    def chance(self, u: Floats, v: Floats) -> Floats:
        """Return P(+) at these places, before label noise. It is 0 or 1 unless the classes overlap."""
        field = self.field(u, v)
        return 1 / (1 + np.exp(-field.clip(-700, 700))) if self.overlaps else (field >= 0).astype(np.float64)

    def density_at(self, u: Floats, v: Floats) -> Floats:
        return self.density(u, v) if self.density else np.ones_like(u + v)

    @cached_property
    def positive_share(self) -> float:
        return float(self.below(np.ones(1), np.ones(1))[1, 0])

    @cached_property
    def _weights(self) -> Floats:
        """Return the (CELLS, CELLS) probabilities of the cells, with row 0 at the bottom."""
        weights = _on_centres(self.density) if self.density else np.ones((CELLS, CELLS))
        return weights / weights.sum()

    @cached_property
    def masses(self) -> Floats:
        """Return the (2, CELLS, CELLS) probabilities of − and of + in each cell, before label noise."""
        share = _on_centres(self.chance) if self.overlaps else _positive_share(_on_centres(self.field))
        masses = np.array([1 - share, share])
        return np.multiply(masses, self._weights, out=masses)

    @cached_property
    def _summed(self) -> Floats:
        """Return the (2, CELLS + 1, CELLS + 1) masses below and to the left of each grid node."""
        return np.pad(self.masses, ((0, 0), (1, 0), (1, 0))).cumsum(axis=2).cumsum(axis=1)

    def below(self, u: Floats, v: Floats) -> Floats:
        """Return the (2, ...) masses below and to the left of any points of the square."""
        return np.array(list(map(Bilinear(CELLS + 1, u * CELLS, v * CELLS), self._summed)))

    def blocks(self, k: int) -> Floats:
        """Return the (2, k, k) masses of a k × k grid."""
        lines = np.linspace(0.0, 1.0, k + 1)
        return np.maximum(np.diff(np.diff(self.below(lines, lines[:, None]), axis=1), axis=2), 0.0)

    def enclosed(self, edges: Floats, owner: Ints, count: int) -> Floats:
        """Return the (count, 2) masses in anticlockwise polygons within the square, by Green's theorem.

        Each edge becomes a fine staircase, and each riser adds the mass to its left.
        """
        edges = np.clip(edges, 0.0, 1.0)
        # du, dv: (edges,). A level edge adds nothing and an upright one is a single riser.
        (u, v), (du, dv) = edges[:, 0].T, (edges[:, 1] - edges[:, 0]).T
        steps = np.where(du * dv == 0, dv != 0, np.ceil(np.hypot(du, dv) * CELLS / 2)).astype(np.intp)
        # edge, step, run, rise: (risers,)
        edge = np.repeat(np.arange(len(edges)), steps)
        step = np.arange(len(edge)) - (steps.cumsum() - steps)[edge]
        run, rise = du[edge] / steps[edge], dv[edge] / steps[edge]
        across, foot = u[edge] + (step + 0.5) * run, v[edge] + step * rise
        ends = self.below(across, np.array([foot, foot + rise]))
        gains = ends[:, 1] - ends[:, 0]
        return np.maximum(np.stack([np.bincount(owner[edge], gain, count) for gain in gains], axis=1), 0.0)

    @cached_property
    def _quantiles(self) -> tuple[Floats, Floats]:
        """Return the distribution function of the row, and those of the column within each row.

        The latter lie end to end, each raised by its row's number.
        """
        running = self._weights.cumsum(axis=1)
        totals = running[:, -1:]
        columns = running / totals + np.arange(CELLS)[:, None]
        return np.append(0.0, totals.cumsum() / totals.sum()), np.append(0.0, columns)

    def place(self, even: Floats) -> Floats:
        """Turn (..., 2) uniform points into points that follow the density."""
        if self.density is None:
            return even
        rows, columns = self._quantiles
        across, up = even.reshape(-1, 2).T
        v = _place_in(rows, up)
        row = np.minimum(np.floor(v), CELLS - 1)
        u = _place_in(columns, across + row) - row * CELLS
        return np.stack([u / CELLS, v / CELLS], axis=1).reshape(even.shape)

    @cached_property
    def boundary(self) -> list[Floats]:
        if self.lines:
            return [np.array(line, dtype=np.float64) for line in self.lines]
        from contourpy import contour_generator

        nodes = np.linspace(0.0, 1.0, 256)
        traced = contour_generator(nodes, nodes, self.field(nodes, nodes[:, None]), line_type="Separate").lines(0.0)
        return [np.asarray(line, dtype=np.float64) for line in traced]


class Bilinear:
    """This reads (lines, lines) tables at fractional positions inside them."""

    def __init__(self, lines: int, column: Floats, row: Floats) -> None:
        i, j = np.minimum(row.astype(np.intp), lines - 2), np.minimum(column.astype(np.intp), lines - 2)
        self._up, self._across, corner = row - i, column - j, i * lines + j
        self._corners = [corner + offset for offset in (0, 1, lines, lines + 1)]

    def __call__(self, table: Floats) -> Floats:
        a, b, c, d = map(table.take, self._corners)
        lower = a + (b - a) * self._across
        return lower + (c + (d - c) * self._across - lower) * self._up


def _place_in(rising: Floats, values: Floats) -> Floats:
    """Return where each value falls in a rising array: 2.5 is halfway between its items 2 and 3."""
    # np.interp is much quicker on sorted values, because each search starts where the last one ended.
    order, places = values.argsort(), np.empty(len(values))
    places[order] = np.interp(values[order], rising, np.arange(float(len(rising))))
    return places


def _positive_share(field: Floats) -> Floats:
    """Return the share of each cell that is +. Field over slope is the distance to the boundary, in cells."""
    slope = np.maximum(abs(np.gradient(field, axis=0)), abs(np.gradient(field, axis=1)))
    return np.clip(0.5 + field / (slope + 1e-300), 0.0, 1.0)


def _on_centres(field: Field) -> Floats:
    centres = (np.arange(CELLS) + 0.5) / CELLS
    return np.broadcast_to(field(centres, centres[:, None]), (CELLS, CELLS))
