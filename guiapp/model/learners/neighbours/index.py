"""This module computes the vote of the k nearest examples as a continuous score.

It equals sorting the examples by distance and counting the + among the first k.
With a = k // 2 + 1 and b = k + 1 − a, + wins exactly when the a-th nearest + is nearer than the b-th nearest −.
The difference of those two distances is the *margin*. Unlike a count it changes smoothly, so a coarse grid
locates the boundary well, and a large margin shows that no boundary is near.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.scaling import Scaling
from guiapp.model.progress import checkpoint

_MANY = 25
"""From this k on, a margin changes slowly enough to settle the vote at the points around it."""

MOST_TREE_FEATURES = 8
"""With more features than this, a k-d tree is slower than measuring every distance."""

_SITES_PER_NEIGHBOUR = 8
"""With fewer sites than this for each neighbour that is wanted, a k-d tree is also slower."""


class ClassIndex(ABC):
    """This indexes the scaled examples of one class."""

    population: int
    _sites: Floats
    """These are the places of the examples. Duplicates may share one."""

    @abstractmethod
    def _nearest(self, Z: Floats, width: int) -> Iterator[tuple[slice, Floats, Ints | None]]:
        """Yield the rising (points, width) distances to the nearest sites, for a batch of points at a time.

        With them comes the number of examples at each of those sites, or None if each site has one.
        """

    def distances(self, Z: Floats, ranks: Ints) -> Floats:
        """Return the (ranks, points) distances to the rank-th nearest example. Ranks run from 1 to the population."""
        found = np.empty((len(ranks), len(Z)))
        for batch, distances, counts in self._nearest(Z, int(ranks.max())):
            if counts is None:
                found[:, batch] = distances.T[ranks - 1]
                continue
            passed = counts.cumsum(axis=1)
            for row, rank in enumerate(ranks):
                found[row, batch] = distances[np.arange(len(passed)), (passed >= rank).argmax(axis=1)]
        return found

    def count_within(self, Z: Floats, radius: Floats, blur: Floats, width: int) -> Ints:
        """Count the examples inside each radius and those on it, as (2, points). `width` guesses the total."""
        totals = np.empty((2, len(Z)), dtype=np.intp)
        unfinished = np.zeros(len(Z), dtype=np.bool_)
        for batch, distances, counts in self._nearest(Z, width):
            beyond, margin = distances - radius[batch, None], blur[batch, None]
            marks = np.array([beyond < -margin, abs(beyond) <= margin])
            totals[:, batch] = (marks if counts is None else marks * counts).sum(axis=2)
            unfinished[batch] = beyond[:, -1] <= blur[batch]
        if width < len(self._sites) and unfinished.any():
            totals[:, unfinished] = self.count_within(Z[unfinished], radius[unfinished], blur[unfinished], 4 * width)
        return totals


class TreeIndex(ClassIndex):
    """This index is a k-d tree. Duplicates share a site, to balance it."""

    def __init__(self, Z: Floats) -> None:
        from scipy.spatial import KDTree

        self.population = len(Z)
        self._counts: Ints | None = None
        if not np.diff(np.sort(Z[:, 0])).all():
            distinct, counts = _distinct_rows(Z)
            if len(distinct) < len(Z):
                Z, self._counts = distinct, counts
        checkpoint()
        # The tree's boxes are upright, so they fit a slanted line of points only once it is turned level.
        self._turn = None
        if Z.shape[1] == 2:
            sites = Z.view(np.complex128).ravel()
            self._turn = np.exp(-0.5j * np.angle(np.square(sites - sites.mean()).sum()))
        self._sites = self._turned(Z)
        self._tree = KDTree(self._sites, leafsize=16, balanced_tree=False)

    def _turned(self, Z: Floats) -> Floats:
        return Z if self._turn is None else (Z.view(np.complex128).ravel() * self._turn).view(np.float64).reshape(-1, 2)

    def _nearest(self, Z: Floats, width: int) -> Iterator[tuple[slice, Floats, Ints | None]]:
        width = min(width, len(self._sites))
        if self._counts is None and width >= 4 and _SITES_PER_NEIGHBOUR * width >= len(self._sites):
            yield from ExhaustiveIndex(self._sites)._nearest(self._turned(Z), width)
            return
        size = max(1, (1 << 15) // (width + 4))
        for start in range(0, len(Z), size):
            checkpoint()
            batch = slice(start, start + size)
            distances, sites = self._tree.query(self._turned(Z[batch]), width)
            counts = None if self._counts is None else self._counts[sites].reshape(-1, width)
            yield batch, distances.reshape(-1, width), counts


def _distinct_rows(Z: Floats) -> tuple[Floats, Ints]:
    """Return the different rows, and how often each occurs."""
    if Z.shape[1] != 2:
        return np.unique(Z, axis=0, return_counts=True)
    distinct, counts = np.unique(Z.view(np.complex128).ravel(), return_counts=True)  # far quicker than by rows
    return distinct.view(np.float64).reshape(-1, 2), counts


class ExhaustiveIndex(ClassIndex):
    """This index measures the distance to every example."""

    def __init__(self, Z: Floats) -> None:
        self.population, self._sites = len(Z), Z

    def _nearest(self, Z: Floats, width: int) -> Iterator[tuple[slice, Floats, None]]:
        from scipy.spatial.distance import cdist

        width, size = min(width, self.population), max(1, (1 << 17) // self.population)
        for start in range(0, len(Z), size):
            checkpoint()
            batch = slice(start, start + size)
            squares = cdist(Z[batch], self._sites, "sqeuclidean")
            squares.partition(width - 1, axis=1)
            yield batch, np.sqrt(np.sort(squares[:, :width], axis=1)), None


class NeighbourIndex:
    """This indexes the examples of both classes, ready to vote for any k."""

    def __init__(self, X: Floats, y: Bools, scaling: Scaling) -> None:
        self.X, self.y = X.copy(), y.copy()
        self.scaling = scaling
        Z = self.scaling(X)
        kind = TreeIndex if X.shape[1] <= MOST_TREE_FEATURES else ExhaustiveIndex
        self._minus, self._plus = kind(Z[~y]), kind(Z[y])

    def margins(self, Z: Floats, ks: Ints) -> Floats:
        """Return (ks, points) margins, above zero where + wins. At each k, each class must be large enough to win."""
        needed = ks // 2 + 1
        plus = self._plus.distances(Z, needed)
        margins = self._minus.distances(Z, ks + 1 - needed) - plus
        blur = self.scaling.blur * (1 + plus)
        tied = abs(margins) <= blur
        for row in np.flatnonzero(tied.any(axis=1)):
            at = tied[row]
            wins = self._shares_within(Z[at], int(ks[row]), plus[row, at], blur[row, at]) > 0.5
            margins[row, at] = np.where(wins, self.scaling.blur, -self.scaling.blur)
        return margins

    def wins(self, Z: Floats, ks: Ints) -> Bools:
        """Return `margins > 0`, with fewer look-ups where many points ask for many neighbours. The ks must rise."""
        if Z.shape[1] != 2 or ks[-1] < _MANY or len(Z) * ks[-1] < 24 * len(self.y):
            return self.margins(Z, ks) > 0
        # A move changes a margin by at most twice its length, so a large margin at a nearby anchor settles the vote.
        side, places = np.sqrt(ks[-1] / len(self.y)), Z.view(np.complex128).ravel()
        anchors, anchor = np.unique((places / side).round() * side, return_inverse=True)
        margins = self.margins(anchors.view(np.float64).reshape(-1, 2), ks).take(anchor, axis=1)
        rounding = 4 * self.scaling.blur * (abs(places) + np.sqrt(2 * len(self.y)))
        self.revise(margins, abs(margins) <= 2 * abs(places - anchors[anchor]) + rounding, np.arange(len(Z)), Z, ks)
        return margins > 0

    def revise(self, table: NDArray, doubtful: Bools, columns: Ints, Z: Floats, ks: Ints) -> None:
        """Replace the doubtful estimates in a table with exact values.

        The table has a row for each k, in rising order. It holds margins, or whether + wins. The points Z belong to
        its `columns`, and `doubtful` is (ks, points). Each point is looked up once, for the largest k that doubts it.
        """
        row_numbers = np.arange(1, len(ks) + 1, dtype=np.int16)[:, None]
        rows_needed = np.where(doubtful, row_numbers, 0).max(axis=0)
        for rows in range(1, len(ks) + 1):
            points = np.flatnonzero(rows_needed == rows)
            if not len(points):
                continue
            margins = self.margins(Z.take(points, axis=0), ks[:rows])
            exact = margins > 0 if table.dtype == np.bool_ else margins
            places = columns.take(points)
            estimates = table[:rows].take(places, axis=1)
            table[:rows, places] = np.where(doubtful[:rows].take(points, axis=1), exact, estimates)

    def shares(self, Z: Floats, k: int) -> Floats:
        """Return the share of the k votes that are + at each point."""
        shares, sides, at_once = np.empty(len(Z)), (self._plus, self._minus), max(1, (1 << 18) // k)
        for start in range(0, len(Z), at_once):
            some = Z[start : start + at_once]
            plus, minus = (side.distances(some, np.arange(1, min(k, side.population) + 1)) for side in sides)
            radius = np.partition(np.concatenate([plus, minus]), k - 1, axis=0)[k - 1]
            blur = self.scaling.blur * (1 + radius)
            inside = [np.count_nonzero(each <= radius + blur, axis=0) for each in (plus, minus)]
            # Where one class has all k, more of it may be tied, which changes nothing.
            found, tied = inside[0] / k, inside[0] + inside[1] > k
            found[tied] = self._shares_within(some[tied], k, radius[tied], blur[tied])
            shares[start : start + at_once] = found
        return shares

    def _shares_within(self, Z: Floats, k: int, radius: Floats, blur: Floats) -> Floats:
        """Examples as far away as the k-th share the remaining votes equally, so their order cannot matter."""
        (plus, plus_tied), (minus, minus_tied) = (
            side.count_within(Z, radius, blur, k // 2 + 3) for side in (self._plus, self._minus)
        )
        tied = plus_tied + minus_tied
        return (plus * tied + (k - plus - minus) * plus_tied) / np.maximum(k * tied, 1)
