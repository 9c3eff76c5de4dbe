"""Logistic regression, by gradient descent on the mean log loss.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
"""

import numpy as np

CHECK_AGAINST = "descent"


def fit(X, y, epochs=200, learning_rate=0.5, momentum=0.0, standardise=True):
    varies = np.ptp(X, axis=0) > 4e-15 * abs(X).max(axis=0)  # by more than rounding
    mean, deviation = (X.mean(axis=0), np.where(varies, X.std(axis=0), np.inf)) if standardise else (0, 1)

    def features(points):
        """Return the features, and then a constant 1 for the bias."""
        return np.column_stack([(points - mean) / deviation, np.ones(len(points))])

    F = features(X)
    weights, step = np.zeros(F.shape[1]), np.zeros(F.shape[1])
    for _ in range(epochs):
        p = (1 + np.tanh(F @ weights / 2)) / 2  # the sigmoid: P(+) at each training point
        gradient = F.T @ (p - y) / len(y)
        step = momentum * step - learning_rate * gradient
        weights += step
    print(f"Log loss: {np.logaddexp(0, -np.where(y, 1, -1) * (F @ weights)).mean():.4f}")

    def predict(points):
        return features(points) @ weights > 0

    return predict
