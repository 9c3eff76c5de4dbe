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

SWEEP = np.radians([15, 30, 45, 60, 75, -15, -30, -45, -60, -75])
"""The angles of w tried at every node, besides the two axes."""

REFINEMENTS = (np.radians([-3, 3, -6, 6]), np.radians([-0.6, 0.6, -1.2, 1.2]))
"""Turns tried around the best angle so far, round by round.

They stop short of the axes. A line a few degrees off a level boundary wins only by chance, and leaves slivers.
"""

PROMISING = 12
"""Refine where the sweep saves as much as sorting this many evenly mixed points would. Noise rarely does."""

NEARLY_PURE = 0.25
"""Below the root, test exactly where the best line leaves no more than this share of the impurity."""

LATTICE = 2.0**24
BLUR = 4
"""Projections this many lattice steps apart, or fewer, may belong to points on one line, so they are not cut."""

_KEYS_AT_ONCE = 40_000


class Lines(NamedTuple):
    """For each node, the line cos(angle)·u + sin(angle)·v = offset in its frame."""

    cost: Floats
    angle: Floats
    offset: Floats
    gap: Floats


class Slanter:
    def __init__(self, X: Floats, y: Bools, cost: Cost, min_leaf: int) -> None:
        self.X, self.y, self.cost, self.min_leaf = X, y, cost, min_leaf
        self.worth_refining = (PROMISING + 1e-6) * float(cost(np.array(2), np.array(1))) / 2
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
        lines = best_of(self.search(unit, y, counts), points)
        # How far, in its frame, rounding in the user's units may have moved a node's points.
        blur = (np.abs(low) / half_span).sum(axis=1) * 2.0**-51 + 2.0**-49
        likely = exact | ((lines.cost <= NEARLY_PURE * self.cost(points, counts[1])) & (points > PROMISING))
        for node in (likely & (np.minimum(counts[1], points - counts[1]) >= self.min_leaf)).nonzero()[0]:
            # A sweep can miss a thin gap.
            rows = slice(starts[node], starts[node] + points[node])
            _separate(lines, node, unit[:, rows].T, y[rows], blur[node])
        tests = self.in_user_units(lines, low, half_span, blur)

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

    def search(self, unit: Floats, y: Bools, counts: Ints) -> Lines:
        """(tries, nodes): the best line at each angle of the sweep, and then of the refinements."""
        lattice = np.rint(unit * LATTICE)
        tried = self.turning(SWEEP[:, None], lattice, y, counts)
        promising = self.cost(counts[0], counts[1]) - tried[0].min(axis=0) > self.worth_refining
        if promising.any():
            rows = promising.repeat(counts[0])
            lattice, y, counts = lattice.compress(rows, axis=1), y[rows], counts[:, promising]
            for turns in REFINEMENTS:
                around = best_of(Lines(*tried[:, :, promising]), counts[0]).angle
                more = np.full((4, len(turns), len(promising)), np.inf)
                more[:, :, promising] = self.turning(turns[:, None] + around, lattice, y, counts)
                tried = np.concatenate([tried, more], axis=1)
        return Lines(*tried)

    def turning(self, angles: Floats, lattice: Floats, y: Bools, counts: Ints) -> Floats:
        """`along`, a few angles at a time so as to stay in the cache."""
        step = max(1, _KEYS_AT_ONCE // len(y))
        parts = [self.along(angles[i : i + step], lattice, y, counts) for i in range(0, len(angles), step)]
        return np.concatenate(parts, axis=1)

    def along(self, angles: Floats, lattice: Floats, y: Bools, counts: Ints) -> Floats:
        """(4, tries, nodes): the best line for each of the (tries, nodes) angles, from (2, points) lattice places."""
        checkpoint()
        points = counts[0]
        # One sort of keys that pack [node, projection, label] does the work of an argsort for each node.
        origin = (4 * np.arange(len(points)) + 2) * LATTICE
        cos, sin = np.cos(angles), np.sin(angles)
        if angles.shape[1] > 1:
            cos, sin = cos.repeat(points, axis=1), sin.repeat(points, axis=1)
        projection = cos * lattice[0]
        projection += sin * lattice[1]
        keys = projection.astype(np.int64)
        keys *= 2
        keys += 2 * origin.astype(np.int64).repeat(points) + y
        keys.sort(axis=1)
        keys = keys.ravel()

        runs = np.concatenate([counts] * len(angles), axis=1)
        cuts = scan((keys & 1).astype(np.bool_), keys[1:] - keys[:-1] <= 2 * BLUR, runs, self.cost, self.min_leaf)
        best = first_best(cuts.cost, cuts.bounds, runs[0]).reshape(len(angles), -1)
        at = cuts.at.take(best)
        below, above = keys.take(at) >> 1, keys.take(at + 1, mode="clip") >> 1
        lines = np.empty((4, *best.shape))
        lines[0], lines[1], lines[2], lines[3] = (
            cuts.cost.take(best),
            angles,
            (below + above) / 2 - origin,
            above - below,
        )
        lines[2:] /= LATTICE
        return lines

    def in_user_units(self, lines: Lines, low: Floats, half_span: Floats, blur: Floats) -> Tests:
        """Scaled so that the first weight is positive and, across the whole sample, w has length 1."""
        direction = np.array([np.cos(lines.angle), np.sin(lines.angle)]).T
        with np.errstate(all="ignore"):
            stretched = direction * (self.half_extent / half_span)
            scale = np.copysign(1 / np.hypot(stretched[:, 0], stretched[:, 1]), direction[:, 0])
            weights = direction * scale[:, None] / 2 / half_span
            threshold = lines.offset * scale + project(weights, low)
            slack = np.abs(scale) * np.minimum(blur + 2.0**-32, lines.gap / 4)
            return Tests(weights, threshold, threshold + slack)


def best_of(tried: Lines, points: Ints) -> Lines:
    """Each node's cheapest line; of equals, the one in the widest gap."""
    cheapest = tried.cost <= tried.cost.min(axis=0) + EQUAL * points
    best = np.where(cheapest, tried.gap, -np.inf).argmax(axis=0) * len(points) + np.arange(len(points))
    return Lines(*(field.take(best) for field in tried))


def _separate(lines: Lines, node: int, unit: Floats, y: Bools, blur: float) -> None:
    """If a line can separate the node's classes, put it in `lines`, centred in its gap."""
    checkpoint()
    negatives, positives = unit[~y], unit[y]
    if (w := separating_direction(negatives, positives)) is not None:
        below, above = (negatives @ w).max(), (positives @ w).min()
        if above - below > blur:
            for field, value in zip(
                lines, (0, np.arctan2(w[1], w[0]), (below + above) / 2, above - below), strict=True
            ):
                field[node] = value


def frames(X: Floats, starts: Ints, points: Ints) -> tuple[Floats, Floats, Floats]:
    """Each node's lowest corner and half its span (which cannot overflow), and the (2, points) places in [0, 1]²."""
    low = np.minimum.reduceat(X, starts)
    half_span = np.maximum.reduceat(X, starts) / 2 - low / 2
    half_span[half_span == 0] = 1
    unit = (X / 2 - (low / 2).repeat(points, axis=0)) / half_span.repeat(points, axis=0)
    return low, half_span, np.ascontiguousarray(unit.T)
