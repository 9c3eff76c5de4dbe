"""This module has the hypothesis that follows the majority of some axis-parallel trees."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, Ints, as_points
from guiapp.model.core.contours import spaced
from guiapp.model.core.hypothesis import Axes, Hypothesis, Score
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import wording
from guiapp.model.learners.trees.cells import masses_of_cells, rings_around_cells
from guiapp.model.learners.trees.nodes import Nodes
from guiapp.model.learners.trees.slices import average_of_vote, sliced_nodes
from guiapp.model.learners.trees.votes import leaves_in_parts, votes_by_grid, votes_on_grid
from guiapp.model.worlds.world import World

_MOST_LINES = 1_000
"""With more cuts than this along one side of a view, evenly spaced lines stand for them."""

_PROBES = 1 << 15
"""Among useless features the true error is an estimate from this many points. Its standard error is under 0.003."""


@dataclass(frozen=True, eq=False)
class Majority(Hypothesis):
    """This hypothesis follows the majority of the first `count` trees of a batch. A tie is −."""

    batch: Nodes
    count: int

    @property
    def feature_count(self) -> int:
        return self.batch.feature_count

    def sliced(self, row: Floats, axes: Axes) -> "Majority":
        return Majority(sliced_nodes(self.batch, self.batch.is_inner, row, axes), self.count)

    def average(self, rows: Floats, axes: Axes, across: Floats, up: Floats) -> Floats:
        return average_of_vote(self.batch, self.count, rows, axes, across, up)

    def votes(self, X: ArrayLike, counts: Ints) -> Ints:
        """Count the + votes at each point among the first trees, as (counts, points). The counts must rise."""
        X = as_points(X, self.feature_count)
        if (on_grid := votes_by_grid(self.batch, self._stage(counts), len(counts), X)) is not None:
            return on_grid
        votes = np.empty((len(counts), len(X)), dtype=np.intp)
        for some, leaves in leaves_in_parts(self.batch, X):
            votes[:, some] = self.batch.label.take(leaves).cumsum(axis=0, dtype=np.int16)[counts - 1]
        return votes

    def disagreements(self, world: World, counts: Ints) -> Floats:
        """Return P(h ≠ f) for the vote of each count of trees. The counts must rise."""
        world = world.seen_through(self.feature_count)
        if world.useless:
            probes = world.probes(_PROBES)
            return world.mistakes(self.votes(probes, counts) > counts[:, None] // 2, probes) / len(probes)
        xs, ys, grids = self._own_cells if counts.tolist() == [self.count] else self._cells(world.plane, counts)
        minus, plus = np.array([masses_of_cells(world, xs, ys, grid) for grid in grids]).T
        return (minus + world.positive_share - plus).clip(0, 1)

    def _cells(self, view: Rect, counts: Ints) -> tuple[Floats, Floats, Iterable[Bools]]:
        """Return the lines of the trees' cuts, and for each count the cells between them where + wins."""
        if self.feature_count != 2:
            raise ValueError(f"a forest of {self.feature_count} features has no regions on the plane; take a slice")
        batch, lines, probes = self.batch, [], []
        for feature, (low, high) in enumerate((view[:2], view[2:])):
            cuts = batch.tests.limit[batch.is_inner & (batch.tests.feature == feature)]
            cuts = np.unique(np.append(cuts[(cuts >= low) & (cuts < high)], high))
            even = spaced(low, high, 2 * _MOST_LINES + 1)
            # A point on a cut goes left, so a cell's upper edge can speak for it.
            lines.append(np.append(low, cuts) if len(cuts) <= _MOST_LINES else even[::2])
            probes.append(cuts if len(cuts) <= _MOST_LINES else even[1::2])
        grids = votes_on_grid(batch, self._stage(counts), len(counts), *probes)
        return lines[0], lines[1], (grid > count // 2 for grid, count in zip(grids, counts.tolist(), strict=True))

    @cached_property
    def _own_cells(self) -> tuple[Floats, Floats, Iterable[Bools]]:
        """Return the whole vote's cells on a world's plane, which the regions and the true error share."""
        xs, ys, grids = self._cells(World.plane, np.array([self.count]))
        return xs, ys, list(grids)

    def _stage(self, counts: Ints) -> Ints:
        """Return, for each node, the first of the counts that takes in its tree."""
        return counts.searchsorted(self.batch.root, "right")

    def _share(self, X: Floats) -> Floats:
        return self.votes(X, np.array([self.count]))[0] / self.count

    def decide(self, X: Floats) -> Bools:
        return self._share(X) > 0.5

    size_unit = "tree"

    @property
    def size(self) -> tuple[str, int]:
        return "Trees", self.count

    @property
    def score(self) -> Score:
        return Score("share of + votes", 0.0, 1.0, self._share, is_probability=True)

    def disagreement(self, world: World) -> float:
        return float(self.disagreements(world, np.array([self.count]))[0])

    def regions(self, view: Rect) -> list[Floats]:
        xs, ys, (positive,) = self._own_cells if view == World.plane else self._cells(view, np.array([self.count]))
        return rings_around_cells(xs, ys, positive)

    def source(self) -> str:
        return self.source_above(0.5)

    def source_above(self, threshold: float) -> str:
        ids = (self.batch.root < self.count).nonzero()[0]
        return wording.python_source(self.batch, self.batch.is_inner, ids, threshold)
