"""The perceptron: a straight line that moves after each mistake.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
"""

import numpy as np

CHECK_AGAINST = "perceptron"


def fit(X, y, epochs=100, standardise=True):
    varies = np.ptp(X, axis=0) > 4e-15 * abs(X).max(axis=0)  # by more than rounding
    mean, deviation = (X.mean(axis=0), np.where(varies, X.std(axis=0), np.inf)) if standardise else (0, 1)

    def features(points):
        """Return the features, and then a constant 1 for the bias."""
        return np.column_stack([(points - mean) / deviation, np.ones(len(points))])

    weights = np.zeros(X.shape[1] + 1)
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
