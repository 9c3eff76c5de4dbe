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
    trials = np.arange(len(x))
    cell = ((y * grid).astype(np.intp) * grid + (x * grid).astype(np.intp)) * len(x) + trials[:, None]
    # (row, column, trial): positives less negatives. A box's mistakes are all the positives less its sum.
    net = np.bincount(cell.ravel(), np.where(positive, 1.0, -1.0).ravel(), grid * grid * len(x)).reshape(grid, grid, -1)
    # Each cell costs 1 and each example outweighs all the cells, so area only breaks ties.
    weight = grid * grid + 1
    # (row line, column line, trial): the score of everything below and to the left.
    total = np.zeros((grid + 1, grid + 1, len(x)), np.int32 if weight * (x.shape[1] + 1) < 2**31 else np.int64)
    total[1:, 1:] = net * weight - 1
    for line in range(grid):
        total[line + 1] += total[line]
    for line in range(grid):
        total[:, line + 1] += total[:, line]

    # (pair of column lines, trial): a maximum-subarray scan up every strip.
    lefts, rights = np.triu_indices(grid + 1, 1)
    pair = largest_sums((row[rights] - row[lefts] for row in total[1:]), total[0, lefts]).argmax(0)
    left, right = lefts[pair], rights[pair]
    score, bottom, top = maximum_subarray(total[:, right, trials] - total[:, left, trials])
    lines = np.where(score[:, None] > 0, np.column_stack([left, right, bottom, top]), 0)
    return lines / grid, positive.sum(1) - (score + weight - 1) // weight
