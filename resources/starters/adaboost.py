"""AdaBoost on stumps.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
"""

import numpy as np

CHECK_AGAINST = "adaboost"


def says(stump, points):
    """Return +1 or −1 for each point. `side` is the answer up to the threshold."""
    feature, threshold, side = stump
    return np.where(points[:, feature] <= threshold, side, -side)


def fit(X, y, rounds=20):
    sign = np.where(y, 1, -1)
    stumps = []
    for feature in range(X.shape[1]):
        values = np.unique(X[:, feature])
        stumps += [(feature, threshold, side) for threshold in (values[:-1] + values[1:]) / 2 for side in (1, -1)]
    stumps += [(0, np.inf, 1), (0, np.inf, -1)]  # these give one label everywhere
    wrong = np.array([says(stump, X) != sign for stump in stumps])  # one row for each stump

    weights, chosen = np.full(len(y), 1 / len(y)), []
    for _ in range(rounds):
        errors = wrong @ weights
        best = np.argmax(errors <= errors.min() + 1e-12)  # the first of the best
        error = errors[best]
        if error >= 0.5 - 1e-12:  # no stump is better than a coin
            break
        if error == 0:  # this stump needs no help
            chosen = [(1.0, stumps[best])]
            break
        vote = np.log((1 - error) / error) / 2
        chosen.append((vote, stumps[best]))
        print(f"Round {len(chosen)}: weighted error {error:.4f}, vote {vote:.4f}")
        weights *= np.exp(np.where(wrong[best], vote, -vote))
        weights /= weights.sum()

    def predict(points):
        return sum((vote * says(stump, points) for vote, stump in chosen), np.zeros(len(points))) > 0

    return predict
