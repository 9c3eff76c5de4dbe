"""Finds a box for every trial at once. Inputs are (trials, m); boxes are (trials, 4): left, right, bottom, top."""

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.learners.box.subarray import largest_sums, maximum_subarray


def tightest_boxes(x: Floats, y: Floats, positive: Bools, grid: int | None) -> Floats:
    """Return the smallest box around the positives: of whole cells if there is a grid."""
    # Negatives are pushed out of the way by arithmetic, which is several times faster than a masked minimum.
    away = np.where(positive, 0.0, 2.0)
    boxes = np.column_stack([(x + away).min(1), (x - away).max(1), (y + away).min(1), (y - away).max(1)])
    if grid:
        boxes = (np.floor(boxes * grid) + np.array([0, 1, 0, 1])) / grid
    return np.where(positive.any(1, keepdims=True), boxes, 0.0)


def best_grid_boxes(x: Floats, y: Floats, positive: Bools, grid: int) -> tuple[Floats, Ints]:
    """Return each trial's smallest box of whole cells with the fewest mistakes, and the number of those mistakes."""
    # A box's gain is its positives less its negatives, and its mistakes are all the positives less its gain.
    # Its score is weight × gain − cells. One example outweighs all the cells, so area only breaks ties.
    weight = grid * grid + 1
    total = _scores_below_and_left(x, y, positive, grid, weight)

    # A maximum-subarray scan up the strip between each pair of column lines finds the best strip.
    lefts, rights = np.triu_indices(grid + 1, 1)
    strip_scores = (row[rights] - row[lefts] for row in total[1:])
    best_pair = largest_sums(strip_scores, zeros=total[0, lefts]).argmax(0)
    left, right = lefts[best_pair], rights[best_pair]

    # A second scan, of that strip alone, finds the bottom and the top.
    trials = np.arange(len(x))
    score, bottom, top = maximum_subarray(total[:, right, trials] - total[:, left, trials])
    beats_empty_box = score > 0
    lines = np.where(beats_empty_box[:, None], np.column_stack([left, right, bottom, top]), 0)
    gain = (score + weight - 1) // weight  # Rounding up takes away the cost of the cells.
    return lines / grid, positive.sum(1) - gain


def _scores_below_and_left(x: Floats, y: Floats, positive: Bools, grid: int, weight: int) -> Ints:
    """Return the (row lines, column lines, trials) score of all the cells below and to the left of each crossing."""
    trials, m = x.shape
    cell = (y * grid).astype(np.intp) * grid + (x * grid).astype(np.intp)
    cell_and_trial = cell * trials + np.arange(trials)[:, None]
    signs = np.where(positive, 1.0, -1.0)
    gains = np.bincount(cell_and_trial.ravel(), signs.ravel(), grid * grid * trials).reshape(grid, grid, -1)

    fits_32_bits = weight * (m + 1) < 2**31
    total = np.zeros((grid + 1, grid + 1, trials), np.int32 if fits_32_bits else np.int64)
    total[1:, 1:] = gains * weight - 1
    # These are running sums up the rows, and then across the columns.
    for line in range(grid):
        total[line + 1] += total[line]
    for line in range(grid):
        total[:, line + 1] += total[:, line]
    return total
