"""The box with the fewest training mistakes.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
"""

from itertools import combinations_with_replacement

import numpy as np

CHECK_AGAINST = "box"


def best_box(X, y):
    """Return (left, right, bottom, top), or None for the empty box. Of equal boxes, the smallest wins."""
    # Shrinking a box until each side touches a + point adds no mistake, so only those sides are tried.
    columns, rows = np.unique(X[y, 0]), np.unique(X[y, 1])
    heights = rows - rows[:, None]  # [bottom, top]
    worth = np.where(y, 1, -1)  # a + inside saves a mistake, and a − inside makes one
    below, up_to = X[:, 1] < rows[:, None], X[:, 1] <= rows[:, None]
    best, best_score = None, (0, 0)
    for left, right in combinations_with_replacement(columns, 2):
        strip = np.where((left <= X[:, 0]) & (X[:, 0] <= right), worth, 0)
        saved = np.where(heights >= 0, up_to @ strip - (below @ strip)[:, None], -1)  # [bottom, top]
        shortest = np.where(saved == saved.max(), heights, np.inf).argmin()
        bottom, top = np.unravel_index(shortest, saved.shape)
        score = (saved.max(), -(right - left) * heights[bottom, top])
        if score > best_score:
            best, best_score = (left, right, rows[bottom], rows[top]), score
    return best


def fit(X, y):
    box = best_box(X, y)

    def predict(points):
        if box is None:
            return np.zeros(len(points), dtype=bool)
        left, right, bottom, top = box
        return (left <= points[:, 0]) & (points[:, 0] <= right) & (bottom <= points[:, 1]) & (points[:, 1] <= top)

    return predict
