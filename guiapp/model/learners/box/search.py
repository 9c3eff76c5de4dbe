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
    has_positive, has_negative = positives > 0, positives < np.bincount(rank)
    mixed = has_positive & has_negative
    starts_run = (has_positive[1:] != has_positive[:-1]) | mixed[1:] | mixed[:-1]
    run_of_rank = np.append(0, np.cumsum(starts_run))
    return run_of_rank[rank]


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
        # A block is `width` columns or `height` rows. Both are powers of two, so that halving ends at single ranks.
        width = _power_of_two_within(self._columns // 8)
        height = _power_of_two_within(max(min(width // 4, self._rows // 64), self._rows // 1024))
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
                branches = self._split_branches(branches, width)
            if height > 1:
                height //= 2
                halves = (rows[:, None] + np.array([0, height])).ravel()
                rows = halves[halves <= self._rows]
        return np.concatenate([[self._best_box], *self._winners(branches, rows)])

    def _split_branches(self, branches: Ints, half_width: int) -> Ints:
        """Split each branch in four: each of its two edges lies in the first or the second half of its block."""
        left_shifts, right_shifts = [0, 0, half_width, half_width], [0, half_width, 0, half_width]
        children = (branches[:, :, None] + np.array([[left_shifts], [right_shifts]])).reshape(2, -1)
        left, right = children
        return children[:, (left <= right) & (right <= self._columns)]

    def _scans(self, branches: Ints, width: int, rows: Ints, height: int) -> Iterator[tuple[slice, Ints, Ints]]:
        """Yield (rows, branches) sums whose difference tops[t] − bottoms[b] bounds the gain, a batch at a time.

        The examples are counted on a grid of only those lines that are the first or the last of some block.
        """
        row_ends = np.minimum([rows, rows + height - 1], self._rows)
        row_lines, (lowest, highest) = np.unique(row_ends, return_inverse=True)
        grid_row = row_lines.searchsorted(np.arange(self._rows), "right")[self.row]
        row_and_class = 2 * grid_row + self._y
        batch_size = max(1, _BATCH_CELLS // len(rows))
        for start in range(0, branches.shape[1], batch_size):
            checkpoint()
            batch = slice(start, start + batch_size)
            left, right = branches[:, batch]
            # These are the two edges of each branch's widest strip, and then those of its narrowest.
            edges = np.array([left, right + width - 1, np.minimum(left + width - 1, right), right])
            column_lines, line_of_edge = np.unique(np.minimum(edges, self._columns), return_inverse=True)
            widest, narrowest = line_of_edge[:2], line_of_edge[2:]

            # counts: (row lines, class, column lines), the examples below and to the left of each crossing.
            shape = (len(row_lines) + 1, 2, len(column_lines) + 1)
            grid_column = column_lines.searchsorted(np.arange(self._columns), "right")[self.column]
            counts = np.bincount(row_and_class * shape[2] + grid_column, minlength=np.prod(shape))
            counts = counts.reshape(shape).cumsum(axis=2, dtype=np.int32).cumsum(axis=0, dtype=np.int32)
            negatives, positives = counts[:, 0], counts[:, 1]

            # The bound takes the positives of the tallest box, and the negatives of the shortest.
            tops = _strips(positives[highest], widest) - _strips(negatives[lowest], narrowest)
            if height == 1:
                bottoms = tops
            else:
                bottoms = _strips(positives[lowest], widest) - _strips(negatives[highest], narrowest)
            yield batch, tops, bottoms

    def _prune(self, branches: Ints, width: int, rows: Ints, height: int) -> tuple[Ints, Ints]:
        """Return the branches and the blocks of rows whose bounds can still match the best box so far."""
        bounds, row_bounds = np.empty(branches.shape[1], dtype=np.intp), np.zeros(len(rows), dtype=np.intp)
        for batch, tops, bottoms in self._scans(branches, width, rows, height):
            as_top = best_ending_at(tops, bottoms)
            bounds[batch] = as_top.max(axis=0)
            if bounds[batch].max() > self.best:
                # A better box makes the pruning sharper, so look for one from the middle of the best branch.
                left, right = branches[:, batch][:, bounds[batch].argmax()] + width // 2
                self._climb(int(left), int(right))
            # A block of rows stays if it can hold the top or the bottom. The scan for bottoms runs downwards.
            alive = np.flatnonzero(bounds[batch] >= self.best)
            as_bottom = best_ending_at(-bottoms[::-1, alive], -tops[::-1, alive])[::-1]
            as_either = np.maximum(as_top[:, alive], as_bottom)
            row_bounds = np.maximum(row_bounds, as_either.max(axis=1, initial=0))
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
        """Return the gain, the start and the stop of the best run of ranks, among the examples that are `inside`."""
        gain_by_rank = np.bincount(ranks + 1, np.where(inside, self._signs, 0.0))
        return map(int, maximum_subarray(gain_by_rank.cumsum()))

    def _winners(self, branches: Ints, rows: Ints) -> Iterator[Ints]:
        """Yield the boxes that match the best, once the blocks are single ranks. Most loose ones are left out."""
        if not (self.best and branches.size and rows.size):
            return
        # A tight box has a positive in its first column and in its last.
        has_positive = np.bincount(self.column[self._y], minlength=self._columns + 1) > 0
        left, right = branches
        branches = branches[:, has_positive[left] & has_positive[right - 1]]
        for batch, sums, _ in self._scans(branches, 1, rows, 1):
            gains = best_ending_at(sums)
            # The best run that ends at a row starts where the gain was last 0.
            run_starts = np.maximum.accumulate(np.where(gains == 0, np.arange(len(rows))[:, None], 0))
            last_row_gains = sums[1:] > sums[:-1]
            last_row, branch = np.nonzero((gains[1:] == self.best) & last_row_gains)
            top = last_row + 1
            bottom = run_starts[top, branch]
            left, right = branches[:, batch][:, branch]
            yield _narrowest(np.column_stack([left, right, rows[bottom], rows[top]]))


def _power_of_two_within(limit: int) -> int:
    """Return the largest power of two that is at most the limit, or 1 if there is none."""
    return 1 << max(limit.bit_length() - 1, 0)


def _narrowest(boxes: Ints) -> Ints:
    """Keep only the narrowest of the boxes that differ just in their right side, and then just in their left."""
    left, right = 0, 1
    for side, outwards in ((right, 1), (left, -1)):
        other_sides = np.delete(boxes, side, axis=1)
        order = np.lexsort([outwards * boxes[:, side], *other_sides.T])
        first_of_group = np.diff(other_sides[order], axis=0, prepend=-1).any(axis=1)
        boxes = boxes[order[first_of_group]]
    return boxes


def _strips(counts: Ints, between: Ints) -> Ints:
    """Return the counts between each pair of column lines, from the counts to the left of each line."""
    left, right = between
    return counts.take(right, axis=1) - counts.take(left, axis=1)


def _smallest(positives: Floats, column: Ints, row: Ints, boxes: Ints) -> Rect:
    """Tighten the boxes on their positives. Take the least area, then the least outline, then the leftmost, lowest."""
    rects = []
    for left, right, bottom, top in boxes:
        checkpoint()
        inside = (column >= left) & (column < right) & (row >= bottom) & (row < top)
        rects.append(Rect.around(positives[inside]))
    # Sizes are measured on scaled features, so that the choice does not depend on their units.
    scaling, sides = Scaling.to_range(positives), np.array(rects)
    left, right = scaling.along(0, sides[:, :2]).T
    bottom, top = scaling.along(1, sides[:, 2:]).T
    width, height = right - left, top - bottom
    tolerance = 1 + 1000 * scaling.blur  # Sizes that differ only by rounding are tied.
    least = np.arange(len(rects))
    for measure in (width * height, width + height):
        least = least[measure[least] <= measure[least].min() * tolerance]
    return min((rects[index] for index in least), key=lambda rect: (rect.left, rect.bottom, rect.right, rect.top))
