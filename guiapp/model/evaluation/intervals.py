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
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (mistakes + z * z / 2) / (count + z * z)
    reach = z * (mistakes * (count - mistakes) / count + z * z / 4) ** 0.5 / (count + z * z)
    return Interval(centre - reach if mistakes else 0.0, centre + reach if mistakes < count else 1.0)


def student_interval(squares: Floats) -> Interval | None:
    """Return Student's 95 % interval for the mean of these squared residuals, or None if they are too few or wild."""
    from scipy.special import stdtrit

    count = len(squares)
    if count < 2:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        mean, reach = float(squares.mean()), float(stdtrit(count - 1, 0.975) * squares.std(ddof=1) / count**0.5)
    return Interval(max(mean - reach, 0.0), mean + reach) if np.isfinite(reach) else None
