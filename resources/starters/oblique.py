"""A decision tree whose tests are slanted lines.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
This version tries a few fixed directions. The built-in learner searches further, so its trees differ.
"""

from itertools import pairwise

import numpy as np
from guiapp_resources.starters.tree import information_gain, majority


def grow(X, y, normals, depth, parent=False):
    """A leaf is its label. Any other node is (normal, threshold, left subtree, right subtree)."""
    label = majority(y, tie=parent)
    if depth == 0 or np.all(y == label):
        return label
    best, most = None, -1
    for normal in normals:
        along = X @ normal
        for below, above in pairwise(np.unique(along)):
            gain = information_gain(y, along <= below)
            if gain > most + 1e-12:
                best, most = (normal, (below + above) / 2, along <= below), gain
    if best is None:
        return label
    normal, threshold, left = best
    return normal, threshold, *(grow(X[side], y[side], normals, depth - 1, label) for side in (left, ~left))


def classify(node, points):
    labels = np.full(len(points), node is True)
    if isinstance(node, tuple):
        normal, threshold, left, right = node
        yes = points @ normal <= threshold
        labels[yes], labels[~yes] = classify(left, points[yes]), classify(right, points[~yes])
    return labels


def fit(X, y, max_depth=3, directions=8):
    angles = np.pi * np.arange(directions) / directions
    varies = np.ptp(X, axis=0) > 4e-15 * abs(X).max(axis=0)  # by more than rounding
    deviation = np.where(varies, X.std(axis=0), 1)
    tree = grow(X, y, np.column_stack([np.cos(angles), np.sin(angles)]) / deviation, max_depth)
    return lambda points: classify(tree, points)
