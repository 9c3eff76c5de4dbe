"""The extra directions that an oblique tree tries.

Each node is searched in its own frame: its bounding box, stretched to a square and rounded to a fine lattice. The
search therefore sees the same numbers, and breaks ties the same way, whatever the units and offsets of the columns.
"""

from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.progress import checkpoint
from guiapp.model.trees.nodes import Tests
from guiapp.model.trees.scan import EQUAL, Cost, first_best, project, scan
from guiapp.model.trees.separable import separating_direction

SWEEP = np.pi * (np.arange(12) - 5.5) / 12
"""The angles of w tried at every node, besides the two axes."""

REFINEMENTS = (np.pi / 12 * np.array([-0.4, -0.2, 0.2, 0.4]), np.pi / 60 * np.array([-0.4, -0.2, 0.2, 0.4]))
"""Turns tried around the best angle so far, round by round."""

LATTICE = 2.0**24
BLUR = 4
"""Projections this many lattice steps apart, or fewer, may belong to points on one line, so they are not cut."""

_KEYS_AT_ONCE = 200_000


class Lines(NamedTuple):
    """For each node, the line cos(angle)·u + sin(angle)·v = offset in its frame."""

    cost: Floats
    angle: Floats
    offset: Floats
    gap: Floats


class Slanter:
    def __init__(self, X: Floats, y: Bools, cost: Cost, min_leaf: int) -> None:
        self.X, self.y, self.cost, self.min_leaf = X, y, cost, min_leaf
        self.half_extent = X.max(axis=0) / 2 - X.min(axis=0) / 2

    def improve(self, members: Ints, counts: Ints, sides: Ints, to_beat: Floats, exact: bool) -> tuple[Ints, Tests]:
        """Find the nodes at which a slanted line is cheaper than `to_beat`, and their tests.

        Rewrites their `sides`, and reorders their `members` (entries, node after node) to put the left child's first.
        """
        hopeful = to_beat > EQUAL * counts[0]
        nodes = hopeful.nonzero()[0]
        if not len(nodes):
            return nodes, Tests(np.empty((0, 2)), np.empty(0), np.empty(0))
        places = hopeful.repeat(counts[0]).nonzero()[0]
        entries, counts = members.take(places), counts.take(nodes, axis=1)
        X, y = self.X.take(entries >> 1, axis=0), self.y.take(entries >> 1)
        points = counts[0]
        starts = points.cumsum() - points

        low, half_span, unit = frames(X, starts, points)
        lines = self.search(np.rint(unit.T * LATTICE), y, counts)[0]
        if exact:
            self.separate(lines, unit, y, starts, counts)
        tests = self.in_user_units(lines, low, half_span)

        # Judge the tests as they will be applied, in case the user's units are too coarse to express one.
        right = project(tests.weights.repeat(points, axis=0), X) > tests.limit.repeat(points)
        new = np.empty((2, 2, len(nodes)), dtype=np.intp)
        new[:, 1] = np.add.reduceat([right, right & y], starts, axis=1, dtype=np.intp)
        new[:, 0] = counts - new[:, 1]
        better = self.cost(new[0], new[1]).sum(axis=0) + EQUAL * points < to_beat[nodes]
        better &= (new[0].min(axis=0) >= self.min_leaf) & np.isfinite(lines.cost + tests.limit)

        child = np.arange(0, 2 * len(nodes), 2).repeat(points) + (right & better.repeat(points))
        members[places] = entries.take(child.astype(np.min_scalar_type(2 * len(nodes))).argsort(kind="stable"))
        sides[:, :, nodes[better]] = new[:, :, better]
        return nodes[better], Tests(*(array[better] for array in tests))

    def search(self, lattice: Floats, y: Bools, counts: Ints) -> tuple[Lines, Lines]:
        """Sweep, then refine: each node's best line (of equals, that in the widest gap), and all that were tried."""
        each = np.arange(counts.shape[1])
        at_once = max(1, _KEYS_AT_ONCE // len(y))
        # (4, tries, nodes): the fields of Lines.
        tried = np.empty((4, 0, len(each)))
        around = np.zeros(len(each))
        for turns in (SWEEP, *REFINEMENTS):
            angles = turns[:, None] + around
            fresh = [self.along(angles[i : i + at_once], lattice, y, counts) for i in range(0, len(turns), at_once)]
            tried = np.concatenate([tried, *fresh], axis=1)
            equal_best = tried[0] <= tried[0].min(axis=0) + EQUAL * counts[0]
            best = Lines(*tried[:, (tried[3] * equal_best).argmax(axis=0), each])
            around = best.angle
        return best, Lines(*tried)

    def along(self, angles: Floats, lattice: Floats, y: Bools, counts: Ints) -> Floats:
        """(4, tries, nodes): the best line for each of the (tries, nodes) angles, from (2, points) lattice places."""
        checkpoint()
        points = counts[0]
        # One sort of keys that pack [node, projection, label] does the work of an argsort for each node.
        origin = (4 * np.arange(len(points)) + 2) * LATTICE
        projection = np.cos(angles).repeat(points, axis=1)
        projection *= lattice[0]
        projection += np.sin(angles).repeat(points, axis=1) * lattice[1]
        keys = projection.astype(np.int64)
        keys *= 2
        keys += 2 * origin.astype(np.int64).repeat(points) + y
        keys.sort(axis=1)
        keys = keys.ravel()

        runs = np.concatenate([counts] * len(angles), axis=1)
        cuts = scan((keys & 1).astype(np.bool_), keys[1:] - keys[:-1] <= 2 * BLUR, runs, self.cost, self.min_leaf)
        best = first_best(cuts.cost, cuts.bounds, runs[0]).reshape(angles.shape)
        at = cuts.at.take(best)
        below, above = keys.take(at) >> 1, keys.take(at + 1, mode="clip") >> 1
        offset = ((below + above) / 2 - origin) / LATTICE
        return np.array([cuts.cost.take(best), angles, offset, np.maximum(above - below, 1)])

    def separate(self, lines: Lines, unit: Floats, y: Bools, starts: Ints, counts: Ints) -> None:
        """A sweep can miss a thin gap, so put the exact answer in `lines` wherever the classes can be separated."""
        allowed = np.minimum(counts[1], counts[0] - counts[1]) >= self.min_leaf
        for node in (allowed & (lines.cost > EQUAL * counts[0])).nonzero()[0]:
            checkpoint()
            rows = slice(starts[node], starts[node] + counts[0, node])
            negatives, positives = unit[rows][~y[rows]], unit[rows][y[rows]]
            if (w := separating_direction(negatives, positives)) is not None:
                lines.cost[node] = 0
                lines.angle[node] = np.arctan2(w[1], w[0])
                lines.offset[node] = ((negatives @ w).max() + (positives @ w).min()) / 2

    def in_user_units(self, lines: Lines, low: Floats, half_span: Floats) -> Tests:
        """Scaled so that the first weight is positive and, across the whole sample, w has length 1."""
        direction = np.array([np.cos(lines.angle), np.sin(lines.angle)]).T
        with np.errstate(all="ignore"):
            stretched = direction * (self.half_extent / half_span)
            scale = np.copysign(1 / np.hypot(stretched[:, 0], stretched[:, 1]), direction[:, 0])
            weights = direction * scale[:, None] / 2 / half_span
            threshold = lines.offset * scale + project(weights, low)
            slack = project(np.abs(weights), np.abs(low)) * 2.0**-50 + np.abs(scale) * 2.0**-46
            return Tests(weights, threshold, threshold + slack)


def frames(X: Floats, starts: Ints, points: Ints) -> tuple[Floats, Floats, Floats]:
    """Each node's lowest corner and half its span (which cannot overflow), and each point's place in [0, 1]²."""
    low = np.minimum.reduceat(X, starts)
    half_span = np.maximum.reduceat(X, starts) / 2 - low / 2
    half_span[half_span == 0] = 1
    return low, half_span, (X / 2 - (low / 2).repeat(points, axis=0)) / half_span.repeat(points, axis=0)
