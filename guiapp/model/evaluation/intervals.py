"""Confidence intervals for an error that was measured on fresh examples."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats


class Interval(NamedTuple):
    low: float
    high: float


def wilson_interval(mistakes: int, count: int, confidence: float = 0.95) -> Interval:
    """Return where the true error may lie, given this many mistakes. With no examples, it may lie anywhere."""
    if not 0 <= mistakes <= count:
        raise ValueError(f"mistakes must be from 0 to {count}, not {mistakes}")
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must be between 0 and 1, not {confidence}")
    if not count:
        return Interval(0.0, 1.0)
    # Wilson's interval holds every error from which the measured one is at most z standard deviations away.
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    z_squared = z * z
    variance_of_mistakes = mistakes * (count - mistakes) / count
    centre = (mistakes + z_squared / 2) / (count + z_squared)
    half_width = z * (variance_of_mistakes + z_squared / 4) ** 0.5 / (count + z_squared)
    # At the extremes, rounding must not move an end off 0 or 1.
    low = 0.0 if mistakes == 0 else centre - half_width
    high = 1.0 if mistakes == count else centre + half_width
    return Interval(low, high)


def student_interval(squares: Floats) -> Interval | None:
    """Return Student's 95 % interval for the mean of these squared residuals, or None if they are too few or wild."""
    from scipy.special import stdtrit

    count = len(squares)
    if count < 2:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        mean, reach = float(squares.mean()), float(stdtrit(count - 1, 0.975) * squares.std(ddof=1) / count**0.5)
    return Interval(max(mean - reach, 0.0), mean + reach) if np.isfinite(reach) else None
