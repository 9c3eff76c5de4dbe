"""A neural network with one hidden layer, trained by backpropagation.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
This version takes plain gradient steps. The built-in learner uses Adam, so its boundaries differ.
"""

import numpy as np


def fit(X, y, epochs=1000, units=16, learning_rate=1.0):
    varies = np.ptp(X, axis=0) > 4e-15 * abs(X).max(axis=0)  # by more than rounding
    mean, deviation = X.mean(axis=0), np.where(varies, X.std(axis=0), np.inf)
    random = np.random.default_rng(0)
    W, b = random.normal(size=(X.shape[1], units)), random.normal(size=units)  # from the features to the hidden layer
    v, c = random.normal(size=units) / units, 0.0  # from the hidden layer to the output

    def forward(points):
        features = (points - mean) / deviation
        hidden = np.tanh(features @ W + b)
        return features, hidden, hidden @ v + c

    for _ in range(epochs):
        features, hidden, score = forward(X)
        p = (1 + np.tanh(score / 2)) / 2  # the sigmoid: P(+)
        # The gradient of the mean log loss, from the output back to the input.
        d_score = (p - y) / len(y)
        d_hidden = np.outer(d_score, v) * (1 - hidden**2)
        v -= learning_rate * hidden.T @ d_score
        c -= learning_rate * d_score.sum()
        W -= learning_rate * features.T @ d_hidden
        b -= learning_rate * d_hidden.sum(axis=0)

    def predict(points):
        return forward(points)[2] > 0

    return predict
