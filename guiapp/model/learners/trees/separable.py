"""This module tests exactly whether a line can separate two sets of points."""

import numpy as np

from guiapp.model.arrays import Floats


def separating_direction(low: Floats, high: Floats) -> Floats | None:
    """Return a unit w, in the middle of all that will do, with w·p < w·q for each p in `low` and q in `high`.

    Each pair (p, q) rules out half of all directions. Starting from one such half, turn each end inwards past the
    pair that it orders worst, until it orders none wrongly. If the ends cross, there is no such w and this gives None.
    """
    apart = high.mean(axis=0) - low.mean(axis=0)
    if not apart.any():
        return None
    # An end is kept as the difference q − p that it is square to: turned clockwise for one, anticlockwise the other.
    ends = [apart, apart]
    for end, turn in enumerate((np.array([1.0, -1.0]), np.array([-1.0, 1.0]))):
        seen = set()
        while True:
            w = ends[end][::-1] * turn
            pair = int((low @ w).argmax()), int((high @ w).argmin())
            worst = high[pair[1]] - low[pair[0]]
            if pair in seen or worst @ w >= 0:
                break
            if _cross(apart, worst) * turn[0] <= 0:
                return None
            seen.add(pair)
            ends[end] = worst
    first, second = (end / np.hypot(*end) for end in ends)
    # The middle is along first + second and square to first − second. Use whichever is the longer.
    w = first + second if first @ second > 0 else (first - second)[::-1] * [1, -1]
    if not w.any() or (low @ w).max() >= (high @ w).min():
        return None
    return w / np.hypot(*w)


def _cross(a: Floats, b: Floats) -> float:
    return float(a[0] * b[1] - a[1] * b[0])
