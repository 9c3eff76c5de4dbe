"""This module finds the box with the fewest mistakes, by branch and bound.

The result equals that of trying every pair of columns, with a maximum-subarray scan up the strip between them.
A box's *gain* is its positives less its negatives, so the most gain means the fewest mistakes. A branch lets the
left edge lie anywhere in one block of columns and the right edge in another. Its bound counts the positives of the
widest such box and the negatives of the narrowest, with the best bottom and top found by a maximum-subarray scan.
Each round drops the branches and the rows that cannot match the best box so far, and halves the blocks.
"""

from collections.abc import Iterator

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.learner import CannotFit
from guiapp.model.core.scaling import Scaling
from guiapp.model.geometry import Rect
from guiapp.model.learners.box.subarray import best_ending_at, maximum_subarray
from guiapp.model.progress import checkpoint

_MOST_CELLS = 400_000_000
"""This limit on branches × rows in one round is about ten seconds of work."""
_BATCH_CELLS = 1 << 20


def best_box(X: Floats, y: Bools) -> Rect | None:
    """Return the smallest box with the fewest mistakes, or None if no box beats saying − everywhere."""
    if not y.any():
        return None
    search = _Search(X, y)
    boxes = search.run()
    return _smallest(X[y], search.column[y], search.row[y], boxes) if search.best else None


def _runs(values: Floats, y: Bools) -> Ints:
    """Rank the examples. Neighbouring values of a single class share a rank, as no edge need pass between them."""
    checkpoint()
    rank = np.unique(values, return_inverse=True)[1]
    positives = np.bincount(rank, y)
    kind = (positives > 0).astype(np.int8) - (positives < np.bincount(rank))
    return np.append(0, np.cumsum((kind[1:] != kind[:-1]) | (kind[1:] == 0)))[rank]


class _Search:
    """A box is (left, right, bottom, top) in ranks, and holds left ≤ column < right, bottom ≤ row < top."""

    def __init__(self, X: Floats, y: Bools) -> None:
        self.column, self.row, self._y = _runs(X[:, 0], y), _runs(X[:, 1], y), y
        # The work grows with the square of the columns, so the feature with fewer ranks gives them.
        if self.column.max() > self.row.max():
            self.column, self.row = self.row, self.column
        self._columns, self._rows = int(self.column.max()) + 1, int(self.row.max()) + 1
        self._signs = np.where(y, 1.0, -1.0)
        self.best, self._best_box = 0, (0, 0, 0, 0)

    def run(self) -> Ints:
        """Return the (boxes, 4) boxes with the most gain."""
        width = 1 << max(self._columns.bit_length() - 4, 0)
        height = max(1, min(width // 4, self._rows // 64), self._rows // 1024)
        height = 1 << (height.bit_length() - 1)
        # branches: (2, n), the first column of the left and of the right edge's block. rows: each block's first row.
        branches = np.array(np.triu_indices(self._columns // width + 1)) * width
        rows: Ints = np.arange(0, self._rows + 1, height)
        while branches.size and rows.size:
            if branches.shape[1] * len(rows) > _MOST_CELLS:
                raise CannotFit(
                    f"Among these {len(self._y):,} points, too many boxes are nearly as good as the best to try "
                    "them all. Use fewer points, or another learner."
                )
            branches, rows = self._prune(branches, width, rows, height)
            if width == height == 1:
                break
            if width > 1:
                width //= 2
                branches = (branches[:, :, None] + width * np.array([[[0, 0, 1, 1]], [[0, 1, 0, 1]]])).reshape(2, -1)
                branches = branches[:, (branches[0] <= branches[1]) & (branches[1] <= self._columns)]
            if height > 1:
                height //= 2
                rows = (rows[:, None] + np.array([0, height])).ravel()
                rows = rows[rows <= self._rows]
        return np.concatenate([[self._best_box], *self._winners(branches, rows)])

    def _scans(self, branches: Ints, width: int, rows: Ints, height: int) -> Iterator[tuple[slice, Ints, Ints]]:
        """Yield (rows, branches) sums whose difference tops[t] − bottoms[b] bounds the gain, a batch at a time."""
        row_lines, row_at = np.unique(np.minimum([rows, rows + height - 1], self._rows), return_inverse=True)
        cell = 2 * row_lines.searchsorted(np.arange(self._rows), "right")[self.row] + self._y
        size = max(1, _BATCH_CELLS // len(rows))
        for start in range(0, branches.shape[1], size):
            checkpoint()
            left, right = branches[:, start : start + size]
            edges = np.array([left, right + width - 1, np.minimum(left + width - 1, right), right])
            lines, at = np.unique(np.minimum(edges, self._columns), return_inverse=True)
            # counts: (row lines, class, column lines), the examples below and to the left of each crossing.
            shape = (len(row_lines) + 1, 2, len(lines) + 1)
            column = lines.searchsorted(np.arange(self._columns), "right")[self.column]
            counts = np.bincount(cell * shape[2] + column, minlength=np.prod(shape))
            counts = counts.reshape(shape).cumsum(axis=2, dtype=np.int32).cumsum(axis=0, dtype=np.int32)
            minus, plus = counts[:, 0], counts[:, 1]
            low, high = row_at
            tops = _strips(plus[high], at[:2]) - _strips(minus[low], at[2:])
            bottoms = tops if height == 1 else _strips(plus[low], at[:2]) - _strips(minus[high], at[2:])
            yield slice(start, start + size), tops, bottoms

    def _prune(self, branches: Ints, width: int, rows: Ints, height: int) -> tuple[Ints, Ints]:
        bounds, row_bounds = np.empty(branches.shape[1], dtype=np.intp), np.zeros(len(rows), dtype=np.intp)
        for batch, tops, bottoms in self._scans(branches, width, rows, height):
            as_top = best_ending_at(tops, bottoms)
            bounds[batch] = as_top.max(axis=0)
            if bounds[batch].max() > self.best:
                left, right = branches[:, batch][:, bounds[batch].argmax()] + width // 2
                self._climb(int(left), int(right))
            alive = np.flatnonzero(bounds[batch] >= self.best)
            as_bottom = best_ending_at(-bottoms[::-1, alive], -tops[::-1, alive])[::-1]
            row_bounds = np.maximum(row_bounds, np.maximum(as_top[:, alive], as_bottom).max(axis=1, initial=0))
        enough = max(self.best, 1)
        return branches[:, bounds >= enough], rows[row_bounds >= enough]

    def _climb(self, left: int, right: int) -> None:
        """Improve the best box so far: fit the rows to the columns and the columns to the rows, in turn."""
        reached = -1
        for _ in range(4):
            checkpoint()
            inside = (self.column >= left) & (self.column < right)
            _, bottom, top = self._best_run(self.row, inside)
            inside = (self.row >= bottom) & (self.row < top)
            gain, left, right = self._best_run(self.column, inside)
            if gain > self.best:
                self.best, self._best_box = gain, (left, right, bottom, top)
            if gain <= reached:
                return
            reached = gain

    def _best_run(self, ranks: Ints, inside: Bools) -> Iterator[int]:
        return map(int, maximum_subarray(np.bincount(ranks + 1, self._signs * inside).cumsum()))

    def _winners(self, branches: Ints, rows: Ints) -> Iterator[Ints]:
        """Yield the boxes that match the best, once the blocks are single ranks. Most loose ones are left out."""
        if not (self.best and branches.size and rows.size):
            return
        has_positive = np.bincount(self.column[self._y], minlength=self._columns + 1) > 0
        branches = branches[:, has_positive[branches[0]] & has_positive[branches[1] - 1]]
        for batch, sums, _ in self._scans(branches, 1, rows, 1):
            gains = best_ending_at(sums)
            bottoms = np.maximum.accumulate(np.where(gains == 0, np.arange(len(rows))[:, None], 0))
            below, branch = np.nonzero((gains == self.best)[1:] & (sums[1:] > sums[:-1]))
            boxes = np.column_stack([*branches[:, batch][:, branch], rows[bottoms[below + 1, branch]], rows[below + 1]])
            # Of boxes that differ only in one side, the narrowest will do.
            for side, sign in ((1, 1), (0, -1)):
                others = np.delete(boxes, side, axis=1)
                order = np.lexsort([sign * boxes[:, side], *others.T])
                boxes = boxes[order[np.diff(others[order], axis=0, prepend=-1).any(axis=1)]]
            yield boxes


def _strips(counts: Ints, between: Ints) -> Ints:
    return counts.take(between[1], axis=1) - counts.take(between[0], axis=1)


def _smallest(positives: Floats, column: Ints, row: Ints, boxes: Ints) -> Rect:
    """Tighten the boxes on their positives. Take the least area, then the least outline, then the leftmost, lowest."""
    rects = []
    for left, right, bottom, top in boxes:
        checkpoint()
        rects.append(Rect.around(positives[(column >= left) & (column < right) & (row >= bottom) & (row < top)]))
    scaling, sides = Scaling.to_range(positives), np.array(rects)
    width, height = (np.diff(scaling.along(i, sides[:, 2 * i : 2 * i + 2]))[:, 0] for i in (0, 1))
    least = np.arange(len(rects))
    for measure in (width * height, width + height):
        least = least[measure[least] <= measure[least].min() * (1 + 1000 * scaling.blur)]
    return min((rects[index] for index in least), key=lambda rect: (rect.left, rect.bottom, rect.right, rect.top))
