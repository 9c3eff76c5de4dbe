"""A support vector machine, fitted two points at a time.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
"""

from typing import Literal

import numpy as np

CHECK_AGAINST = "svm"


def fit(X, y, c=1.0, gamma=0.5, kernel: Literal["rbf", "linear", "polynomial"] = "rbf", degree=2, standardise=True):
    varies = np.ptp(X, axis=0) > 4e-15 * abs(X).max(axis=0)  # by more than rounding
    mean, deviation = X.mean(axis=0), np.where(varies, X.std(axis=0), np.inf)
    if not standardise:
        mean, deviation = 0, 1

    def similarity(A, B):
        A, B = (A - mean) / deviation, (B - mean) / deviation
        if kernel == "rbf":
            return np.exp(-gamma * ((A[:, None] - B) ** 2).sum(axis=2))
        return A @ B.T if kernel == "linear" else (1 + A @ B.T) ** degree

    K, sign = similarity(X, X), np.where(y, 1.0, -1.0)
    # A point's weight is its sign times its α, which lies from 0 to c. The weights always add up to 0.
    weights, low, high = np.zeros(len(y)), np.where(y, 0, -c), np.where(y, c, 0)
    for _ in range(100_000):
        residual = sign - K @ weights
        # Move weight to the point that wants it most, from the point that wants it least.
        i = np.where(weights < high - 1e-12, residual, -np.inf).argmax()
        j = np.where(weights > low + 1e-12, residual, np.inf).argmin()
        if residual[i] - residual[j] < 1e-3:
            break
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        step = min((residual[i] - residual[j]) / curvature, high[i] - weights[i], weights[j] - low[j])
        weights[i] += step
        weights[j] -= step
    bias, support = (residual[i] + residual[j]) / 2, abs(weights) > 1e-12
    print(f"{support.sum()} support vectors")

    def predict(points):
        return similarity(points, X[support]) @ weights[support] + bias > 0

    return predict
