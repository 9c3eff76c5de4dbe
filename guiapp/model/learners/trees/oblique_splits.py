"""This module searches the extra directions that an oblique tree tries.

For every node and every angle, it projects the node's points on that direction and scans the cuts along it. All the
nodes of a level are done at once: the arrays of points hold them node after node.

Each node is searched in its own frame: its bounding box, stretched to a square and rounded to a fine lattice. The
search therefore sees the same numbers, and breaks ties the same way, whatever the units and offsets of the columns.
"""

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.learners.trees.nodes import SLANTED, Tests
from guiapp.model.learners.trees.scan import EQUAL, Scanner, project
from guiapp.model.learners.trees.separable import separating_direction
from guiapp.model.progress import checkpoint

SWEEP = np.radians([15, 30, 45, 60, 75, -15, -30, -45, -60, -75])
"""These angles of w are tried at every node, besides the two axes."""

REFINEMENTS = (np.radians([-3, 3, -6, 6]), np.radians([-0.6, 0.6, -1.2, 1.2]))
"""These turns are tried around the best angle so far, round by round.

They stop short of the axes. A line a few degrees off a level boundary wins only by chance, and leaves slivers.
"""

PROMISING = 12
"""Refine where the sweep saves as much as sorting this many evenly mixed points would. Noise rarely does."""

NEARLY_PURE = 0.25
"""Below the root, test exactly where the best line leaves no more than this share of the impurity."""

LATTICE = 2**24
BLUR = 4
"""Projections this many lattice steps apart, or fewer, may belong to points on one line, so they are not cut."""

_KEYS_AT_ONCE = 40_000

NO_SLANTS = np.empty(0, dtype=np.intp), Tests.blank(0)


COST, ANGLE, OFFSET, GAP = range(4)
"""These name the rows of an array of lines. In its node's frame, a line is cos(angle)·u + sin(angle)·v = offset."""


class ObliqueSearch:
    def __init__(self, X: Floats, y: Bools, scanner: Scanner) -> None:
        self.columns, self.y, self.scanner = np.ascontiguousarray(X.T), y, scanner
        self.half_extent = np.ptp(self.columns / 2, axis=1, keepdims=True)
        even_pair = float(scanner.cost(scanner.mix(2, 1)))
        self.worth_refining = (PROMISING + 1e-6) * even_pair / 2

    def improve(self, members: Ints, mixes: Ints, sides: Ints, to_beat: Floats, exact: bool) -> tuple[Ints, Tests]:
        """Find the nodes at which a slanted line is cheaper than `to_beat`, and their tests.

        Rewrites their `sides`, and reorders their `members` (points, node after node) to put the left child's first.
        A mix packs a node's two counts, as in `Scanner`, and `sides` holds the mixes of each node's two children.
        With `exact`, every node is tested for a separating line.
        """
        scanner = self.scanner
        can_improve = to_beat > 0
        nodes = can_improve.nonzero()[0]
        if not len(nodes):
            return NO_SLANTS
        places = can_improve.repeat(scanner.points(mixes)).nonzero()[0]
        rows, mixes = members.take(places), mixes.take(nodes)
        columns, y, points = self.columns.take(rows, axis=1), self.y.take(rows), scanner.points(mixes)
        starts = np.add.accumulate(points) - points
        costs, weights, threshold, limit = self.best_tests(columns, y, mixes, starts, exact)

        # Judge the tests as they will be applied, in case the user's units are too coarse to express one.
        goes_right = project(weights.repeat(points, axis=1).T, columns.T) > limit.repeat(points)
        right_mixes = np.add.reduceat(np.where(goes_right, scanner.mix(1, y), 0), starts)
        left_mixes = mixes - right_mixes
        cheaper = scanner.cost(left_mixes) + scanner.cost(right_mixes) + EQUAL * points < to_beat.take(nodes)
        large_enough = scanner.points(np.minimum(left_mixes, right_mixes)) >= scanner.min_leaf
        better = cheaper & large_enough & np.isfinite(costs + limit)

        # Node i has children 2i and 2i + 1. A node that keeps its old test has all its points in 2i, so none moves.
        child = np.arange(0, 2 * len(nodes), 2, dtype=np.min_scalar_type(2 * len(nodes))).repeat(points)
        child += goes_right & better.repeat(points)
        members[places] = rows.take(child.argsort(kind="stable"))

        won = better.nonzero()[0]
        slanted = nodes[won]
        sides[slanted, 0], sides[slanted, 1] = left_mixes[won], right_mixes[won]
        return slanted, Tests(np.full(len(won), SLANTED), weights.take(won, axis=1).T, threshold[won], limit[won])

    def best_tests(
        self, columns: Floats, y: Bools, mixes: Ints, starts: Ints, exact: bool
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """Return the cost of each node's best line, and its weights, threshold and limit in the user's units."""
        scanner, points = self.scanner, self.scanner.points(mixes)
        low, half_span, unit = frames(columns, starts, points)
        lines = _best(self.search(unit, y, mixes), points)
        # This is how far, in its frame, rounding in the user's units may have moved a node's points.
        blur = np.add.reduce(np.abs(low) / half_span) * 2.0**-51 + 2.0**-49
        # A sweep can miss a thin gap between the classes, so look for one exactly where it is likely.
        likely_separable = (lines[COST] <= NEARLY_PURE * scanner.cost(mixes)) & (points > PROMISING)
        for node in (likely_separable | exact).nonzero()[0]:
            in_node = slice(starts[node], starts[node] + points[node])
            if line := _separating_line(unit[:, in_node].T, y[in_node], blur[node], scanner.min_leaf):
                lines[:, node] = line
        return lines[COST], *self.in_user_units(lines, low, half_span, blur)

    def search(self, unit: Floats, y: Bools, mixes: Ints) -> Floats:
        """Return the best line at each angle of the sweep and then of the refinements, as (4, tries, nodes)."""
        lattice, points = np.rint(unit * LATTICE), self.scanner.points(mixes)
        tried = self.turning(SWEEP[:, None], lattice, y, mixes)
        promising = self.scanner.cost(mixes) - np.minimum.reduce(tried[COST]) > self.worth_refining
        if len(nodes := promising.nonzero()[0]):
            rows = promising.repeat(points).nonzero()[0]
            lattice, y = lattice.take(rows, axis=1), y.take(rows)
            for turns in REFINEMENTS:
                around = _best(tried, points)[ANGLE, nodes]
                more = np.zeros((4, len(turns), len(mixes)))
                more[COST] = np.inf
                more[:, :, nodes] = self.turning(turns[:, None] + around, lattice, y, mixes[nodes])
                tried = np.concatenate([tried, more], axis=1)
        return tried

    def turning(self, angles: Floats, lattice: Floats, y: Bools, mixes: Ints) -> Floats:
        """Call `along` for a few angles at a time, so as to stay in the cache."""
        step = max(1, _KEYS_AT_ONCE // len(y))
        parts = [self.along(angles[i : i + step], lattice, y, mixes) for i in range(0, len(angles), step)]
        return np.concatenate(parts, axis=1)

    def along(self, angles: Floats, lattice: Floats, y: Bools, mixes: Ints) -> Floats:
        """Return the best line at each of the (tries, nodes or 1) angles, as (4, tries, nodes)."""
        checkpoint()
        scanner, points = self.scanner, self.scanner.points(mixes)
        cos, sin = np.cos(angles), np.sin(angles)
        if angles.shape[1] > 1:
            cos, sin = cos.repeat(points, axis=1), sin.repeat(points, axis=1)
        projection = cos * lattice[0]
        projection += sin * lattice[1]
        # One sort of keys that pack [node, projection, label] does the work of an argsort for each node.
        # A key is its node's origin + 2 × projection + label. The origins are too far apart for nodes to overlap.
        origins = np.arange(4 * LATTICE, 8 * LATTICE * len(points), 8 * LATTICE)
        keys = projection.astype(np.int64)
        keys += keys
        keys += origins.repeat(points) + y
        keys.sort(axis=1)
        keys = keys.ravel()

        # A run is the sorted points of one node at one angle.
        runs = mixes[None].repeat(len(angles), axis=0).ravel()
        # The keys drop from one angle to the next. Read as unsigned, that step is huge, and so it is no tie.
        tied = (keys[1:] - keys[:-1]).view(np.uint64) <= 2 * BLUR
        cuts = scanner.scan(scanner.mix(1, keys & 1), tied, runs)
        best = cuts.first_best(scanner.points(runs)).reshape(len(angles), -1)

        # The line lies midway between the points on the two sides of the cut. The shift drops their labels.
        last_below = cuts.at.take(best)
        below = keys.take(last_below) >> 1
        above = keys[1:].take(last_below, mode="clip") >> 1
        lines = np.empty((4, *best.shape))
        lines[COST], lines[ANGLE] = cuts.cost.take(best), angles
        lines[OFFSET] = (below + above - origins) / (2 * LATTICE)
        lines[GAP] = (above - below) / LATTICE
        return lines

    def in_user_units(
        self, lines: Floats, low: Floats, half_span: Floats, blur: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Return weights, thresholds and limits. The first weight is positive; across the sample, |w| is 1."""
        direction = np.array([np.cos(lines[ANGLE]), np.sin(lines[ANGLE])])
        with np.errstate(all="ignore"):
            stretched = direction * (self.half_extent / half_span)
            scale = np.copysign(1 / np.hypot(stretched[0], stretched[1]), direction[0])
            weights = direction * (scale / 2) / half_span
            threshold = lines[OFFSET] * scale + np.add.reduce(weights * low)
            return weights, threshold, threshold + np.abs(scale) * np.minimum(blur + 2.0**-32, lines[GAP] / 4)


def _best(tried: Floats, points: Ints) -> Floats:
    """Return each node's cheapest line, as (4, nodes). Of equals, take the one in the widest gap."""
    cheapest = tried[COST] <= np.minimum.reduce(tried[COST]) + EQUAL * points
    return tried[:, np.where(cheapest, tried[GAP], -np.inf).argmax(axis=0), np.arange(len(points))]


def _separating_line(unit: Floats, y: Bools, blur: float, min_leaf: int) -> tuple[float, ...] | None:
    """Return the line centred in the gap between the classes, if they have one."""
    checkpoint()
    negatives, positives = unit[~y], unit[y]
    if min(len(negatives), len(positives)) < min_leaf or (w := separating_direction(negatives, positives)) is None:
        return None
    below, above = (negatives @ w).max(), (positives @ w).min()
    return (0.0, np.arctan2(w[1], w[0]), (below + above) / 2, above - below) if above - below > blur else None


def frames(columns: Floats, starts: Ints, points: Ints) -> tuple[Floats, Floats, Floats]:
    """Return the nodes' (2, nodes) lowest corners and half spans, and the (2, points) places in [0, 1]²."""
    halves = columns / 2
    half_low = np.minimum.reduceat(halves, starts, axis=1)
    half_span = np.maximum.reduceat(halves, starts, axis=1) - half_low
    half_span[half_span == 0] = 1
    halves -= half_low.repeat(points, axis=1)
    halves /= half_span.repeat(points, axis=1)
    return 2 * half_low, half_span, halves
