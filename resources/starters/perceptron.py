"""The perceptron: a straight line that moves after each mistake.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
"""

import numpy as np


def fit(X, y, epochs=20):
    varies = np.ptp(X, axis=0) > 4e-15 * abs(X).max(axis=0)  # by more than rounding
    mean, deviation = X.mean(axis=0), np.where(varies, X.std(axis=0), 1)

    def features(points):
        """Return a constant 1 for the bias, and then the standardised features."""
        return np.column_stack([np.ones(len(points)), (points - mean) / deviation])

    weights = np.zeros(3)
    for epoch in range(1, epochs + 1):
        mistakes = 0
        for x, sign in zip(features(X), np.where(y, 1, -1), strict=True):
            if sign * (weights @ x) <= 0:
                weights += sign * x
                mistakes += 1
        print(f"Epoch {epoch}: {mistakes} mistakes")
        if mistakes == 0:  # this happens in the end if a line can separate the classes
            break

    def predict(points):
        return features(points) @ weights > 0

    return predict
