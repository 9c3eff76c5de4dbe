"""Naive Bayes, with one bell curve for each class and feature.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
"""

import numpy as np

CHECK_AGAINST = "bayes"


def fit(X, y):
    varies = np.ptp(X, axis=0) > 4e-15 * abs(X).max(axis=0)  # by more than rounding, or it says nothing
    X = X[:, varies]

    def log_probability(points, label):
        """Return log P(label) + log P(point | label). Naive means that the features' terms are added."""
        examples = X[y == label]
        mean = examples.mean(axis=0)
        variance = examples.var(axis=0) + 1e-9 * X.var(axis=0)  # never quite 0
        log_density = -((points[:, varies] - mean) ** 2) / (2 * variance) - np.log(2 * np.pi * variance) / 2
        return np.log(len(examples) / len(X)) + log_density.sum(axis=1)

    def predict(points):
        return log_probability(points, True) > log_probability(points, False)

    return predict
