"""A stump: the one test that gains the most information.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
"""

from itertools import pairwise

import numpy as np

CHECK_AGAINST = "stump"


def entropy(y):
    return -sum(p * np.log2(p) for p in (y.mean(), 1 - y.mean()) if p > 0)


def majority(y, tie=False):
    return tie if y.mean() == 0.5 else y.mean() > 0.5


def fit(X, y):
    best, most = None, -1
    for feature in range(X.shape[1]):
        for below, above in pairwise(np.unique(X[:, feature])):
            left = X[:, feature] <= below
            gain = entropy(y) - left.mean() * entropy(y[left]) - (~left).mean() * entropy(y[~left])
            if gain > most + 1e-12:
                best, most = (feature, (below + above) / 2, y[left], y[~left]), gain
    if best is None:  # all the points are in one place
        return lambda points: np.full(len(points), majority(y))
    feature, threshold, y_left, y_right = best
    print(f"Test feature {feature} <= {threshold:.4g}. It gains {most:.3f} bits.")

    def predict(points):
        return np.where(points[:, feature] <= threshold, majority(y_left, majority(y)), majority(y_right, majority(y)))

    return predict
