"""The k nearest neighbours vote.

X holds one point in each row, and y is True for + and False for −. Save this file to fit again.
"""

import numpy as np

CHECK_AGAINST = "neighbours"


def fit(X, y, k=5, standardise=True):
    k = min(k, len(y))
    # Without standardising, the feature with the largest numbers decides alone. A constant feature is ignored.
    varies = np.ptp(X, axis=0) > 4e-15 * abs(X).max(axis=0)  # by more than rounding
    deviation = np.where(varies, X.std(axis=0) if standardise else 1, np.inf)

    def predict(points):
        # One row for each point to label, and one column for each training point.
        distance = np.sqrt(sum(((points[:, [i]] - X[:, i]) / deviation[i]) ** 2 for i in range(X.shape[1])))
        kth = np.sort(distance, axis=1)[:, [k - 1]]
        nearer, tied = distance < kth - 1e-9, abs(distance - kth) <= 1e-9
        # The points that tie for the last places share the votes that are left.
        votes = (nearer & y).sum(axis=1) + (k - nearer.sum(axis=1)) * (tied & y).sum(axis=1) / tied.sum(axis=1)
        return votes > k / 2

    return predict
