"""Labellings by the sign of a weighted sum of terms: lines, discs and quadratics.

With r terms, any r − 1 independent points fix one curve through them. The weights that give a labelling form a cone
whose edges are such curves. So a labelling is possible exactly when every point lies strictly on its own side of some
curve that has no point on the wrong side, and the sum of those curves then gives it. This equals solving one linear
program for each labelling. Sides are found in whole numbers, so they are exact.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.progress import checkpoint

Terms = Callable[[Any, Any], list[Any]]
"""It maps x and y to the value of each term."""

_ROUNDING_BITS = 49
"""A point is on a curve if it misses by 2⁻⁴⁹ of the largest coordinate or less: floats cannot do much better."""
_SPARE = ((-2, -1), (2, -2), (1, 2), (-1, 2), (0, 0), (2, 1))
"""These points lie on no one conic. They are added, with no label, while all the points lie on one curve."""


@dataclass(frozen=True, eq=False)
class SeparatingCurves:
    """It holds every curve through enough of the points to fix it, once with each side +."""

    plus: Ints
    minus: Ints
    """(curves,): a bit for each point strictly on that side."""
    weights: Floats
    """(curves, terms), of length 1, for coordinates (X − centre) / scale."""
    centre: Floats
    scale: float
    count: int

    def labellings(self) -> Ints:
        """Return the possible labellings, in rising order.

        A labelling is possible only if its first points' labels are, so they grow from those.
        """
        done = min(self.count, 7) - 1
        found = np.arange(1 << max(done, 0))
        for point in range(done, self.count):
            checkpoint()
            tried, every = np.append(found, found | 1 << point), (2 << point) - 1
            pieces = np.array_split(tried, 1 + len(tried) * len(self.plus) // 500_000)
            found = np.concatenate([piece[self._is_possible(piece, every)] for piece in pieces])
        return found

    def giving(self, labellings: Ints) -> Floats:
        """Return (labellings, terms) weights that give each of these possible labellings."""
        return self._agree(labellings, (1 << self.count) - 1) @ self.weights

    def _agree(self, labellings: Ints, every: int) -> np.ndarray:
        """Return for each labelling and curve whether the curve has none of these points on the wrong side."""
        return ((self.plus & every & ~labellings[:, None]) | (self.minus & labellings[:, None])) == 0

    def _is_possible(self, labellings: Ints, every: int) -> np.ndarray:
        # The bit above the points' is the far point's, if there is one.
        needed = every | int(np.bitwise_or.reduce(self.minus)) & 1 << self.count
        decided = np.bitwise_or.reduce(np.where(self._agree(labellings, every), self.plus | self.minus, 0), axis=1)
        return decided & needed == needed


def curves_through(X: Floats, terms: Terms, bounded: bool = False) -> SeparatingCurves:
    """Return every curve through enough of the points to fix it. There must be at least one point.

    With `bounded`, the last term's weight is negative, as if a far point were −.
    """
    whole, blur, centre, unit = _as_whole_numbers(X)
    reach = max(np.abs(whole).max(), max(blur) << 20, 1)
    rank, m = len(terms(0, 0)), len(X)
    labelled = m + 1 if bounded else m  # The far point comes after the others.
    # Add spare points until some point lies off some curve.
    for spares in range(max(0, rank - labelled), len(_SPARE) + 1):
        spare_points = np.array(_SPARE[:spares], dtype=object).reshape(-1, 2) * reach
        vectors = _terms_and_rounding(np.vstack([whole, spare_points]), terms, blur)
        if bounded:
            # Far away, only the last term counts.
            vectors = np.insert(vectors, m, 0, axis=1)
            vectors[0, m, -1] = 1
        normals, sides = _sides(vectors)
        if sides.any():
            break
    # Points that are not independent fix no curve, and leave every side at 0.
    is_curve = sides.any(axis=1)
    normals, sides = normals[is_curve], sides[is_curve, :labelled]

    # Convert the weights to coordinates that are divided by the reach. They must be small before they become floats.
    normals = normals * (np.array(terms(reach, reach), dtype=object) // terms(1, 1))
    weights = (normals / np.abs(normals).max(axis=1, keepdims=True)).astype(float)
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)

    # Each curve is listed twice, once with each side +.
    bits = 1 << np.arange(labelled)
    above, below = (sides > 0) @ bits, (sides < 0) @ bits
    plus, minus = np.append(above, below), np.append(below, above)
    weights = np.vstack([weights, -weights])
    kept = plus >> m == 0  # Bit m is the far point's, which must not be +.
    return SeparatingCurves(plus[kept], minus[kept], weights[kept], centre, reach / unit, m)


def _terms_and_rounding(points: np.ndarray, terms: Terms, blur: list[int]) -> np.ndarray:
    """Return (3, points, terms) whole numbers: the terms, and how far they move with the rounding of x and of y."""
    x, y = points.T
    exact = np.column_stack(terms(x, y))
    with_x_moved = np.column_stack(terms(x + blur[0], y))
    with_y_moved = np.column_stack(terms(x, y + blur[1]))
    return np.array([exact, with_x_moved - exact, with_y_moved - exact])


def _as_whole_numbers(X: Floats) -> tuple[np.ndarray, list[int], Floats, int]:
    """Return the points as exact whole numbers about their centre, each axis's rounding, the centre and the unit."""
    ratios = [value.as_integer_ratio() for value in X.ravel().tolist()]
    unit = max(below for _, below in ratios)
    whole = np.array([above * (unit // below) for above, below in ratios], dtype=object).reshape(-1, 2)
    rounded = (np.floor(X) != X).any(axis=0).tolist()
    blur = [size >> _ROUNDING_BITS if rounded[axis] else 0 for axis, size in enumerate(np.abs(whole).max(axis=0))]
    middle = (whole.min(axis=0) + whole.max(axis=0)) // 2
    return whole - middle, blur, np.array(middle / unit, dtype=float), unit


def _sides(vectors: np.ndarray) -> tuple[np.ndarray, Ints]:
    """Return the weights of the curve through each subset of r − 1 points, and each point's side of each curve."""
    _, count, rank = vectors.shape
    subsets = np.array(list(combinations(range(count), rank - 1)))
    normals = _normals(vectors[0][subsets])
    values = normals @ vectors[0].T
    sides = np.sign(values).astype(np.intp)
    if vectors[1:].any():
        near = np.abs(values) <= np.abs(normals @ vectors[1].T) + np.abs(normals @ vectors[2].T)
        # If one of r points is on the curve through the others, then each is.
        bits = np.left_shift(np.uint64(1), np.arange(count, dtype=np.uint64))
        together = bits[subsets].sum(axis=1)[:, None] | bits
        sides[np.isin(together, together[near])] = 0
    return normals, sides


def _normals(rows: np.ndarray) -> np.ndarray:
    """Return (n, r) vectors at right angles to (n, r − 1, r) rows: their signed minors, by Laplace expansion."""
    rank = rows.shape[2]
    minors: dict[tuple[int, ...], Any] = {(): 1}
    for size in range(1, rank):
        checkpoint()
        minors = {
            columns: sum(
                (-1) ** at * rows[:, size - 1, column] * minors[columns[:at] + columns[at + 1 :]]
                for at, column in enumerate(columns)
            )
            for columns in combinations(range(rank), size)
        }
    return np.column_stack([(-1) ** at * minor for at, minor in enumerate(reversed(minors.values()))])
