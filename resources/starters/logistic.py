"""Logistic regression, on polynomial features.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
"""

from itertools import combinations_with_replacement

import numpy as np

CHECK_AGAINST = "logistic"


def fit(X, y, degree=1, ridge=1e-6):
    varies = np.ptp(X, axis=0) > 4e-15 * abs(X).max(axis=0)  # by more than rounding
    middle, reach = (X.max(axis=0) + X.min(axis=0)) / 2, np.ptp(X, axis=0) / 2
    # A term gives each of the d features an order. The orders add up to at most the degree.
    d = X.shape[1]
    terms = [np.bincount(chosen, minlength=d + 1)[:d] for chosen in combinations_with_replacement(range(d + 1), degree)]

    def features(points):
        """Chebyshev polynomials span the same curves as plain powers, and keep the sums accurate."""
        scaled = (points - middle) / np.where(varies, reach, np.inf)
        tables = np.polynomial.chebyshev.chebvander(scaled, degree)  # [point, feature, order]
        return np.column_stack([tables[:, range(d), orders].prod(axis=1) for orders in terms])

    F, sign = features(X), np.where(y, 1, -1)

    def loss(weights):
        """Return the log loss, plus a penalty on large weights."""
        return np.logaddexp(0, -sign * (F @ weights)).sum() + ridge / 2 * weights @ weights

    weights = np.zeros(F.shape[1])
    for _ in range(200):  # Newton's method
        p = (1 + np.tanh(F @ weights / 2)) / 2  # the sigmoid: P(+) at each training point
        gradient = F.T @ (p - y) + ridge * weights
        hessian = F.T * (p * (1 - p)) @ F + ridge * np.eye(len(weights))
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 1e-12:
            break
        while loss(weights - step) > loss(weights):  # it went too far
            step /= 2
        weights -= step
    print(f"Loss: {loss(weights):.4f}")

    def predict(points):
        return features(points) @ weights > 0

    return predict
