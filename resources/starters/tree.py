"""A decision tree, grown greedily by information gain.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
A leaf is its label. Any other node is (feature, threshold, left subtree, right subtree).
"""

from itertools import pairwise
from math import log2

import numpy as np

CHECK_AGAINST = "tree"


def entropy(y):
    share = np.count_nonzero(y) / max(len(y), 1)
    return -sum(p * log2(p) for p in (share, 1 - share) if p > 0)


def information_gain(y, left, impurity=entropy):
    """How much the impurity falls when y is split into y[left] and the rest."""
    return impurity(y) - sum(len(side) / len(y) * impurity(side) for side in (y[left], y[~left]))


def majority(y, tie=False):
    return tie if 2 * y.sum() == len(y) else bool(2 * y.sum() > len(y))


def grow(X, y, max_depth=None, min_leaf=1, max_accuracy=1.0, impurity=entropy, parent=False, depth=0):
    label = majority(y, tie=parent)
    if len(y) == 0 or depth == max_depth or np.mean(y == label) >= max_accuracy:
        return label
    best, most = None, -1
    for feature in range(X.shape[1]):
        for below, above in pairwise(np.unique(X[:, feature])):
            left = X[:, feature] <= below
            gain = information_gain(y, left, impurity)
            if gain > most + 1e-12 and min(left.sum(), (~left).sum()) >= min_leaf:
                best, most = (feature, (below + above) / 2, left), gain
    if best is None:
        return label
    feature, threshold, left = best
    rules = max_depth, min_leaf, max_accuracy, impurity
    return feature, threshold, *(grow(X[side], y[side], *rules, label, depth + 1) for side in (left, ~left))


def classify(node, points):
    labels = np.full(len(points), node is True)
    if isinstance(node, tuple):
        feature, threshold, left, right = node
        yes = points[:, feature] <= threshold
        labels[yes], labels[~yes] = classify(left, points[yes]), classify(right, points[~yes])
    return labels


def fit(X, y, max_depth=4, min_leaf=1):
    tree = grow(X, y, max_depth, min_leaf)
    return lambda points: classify(tree, points)
