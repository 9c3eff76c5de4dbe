"""This module chooses the ends of an axis."""

import math


def log_range(low: float, high: float) -> tuple[float, float]:
    """Widen a range to 1, 2 or 5 times a power of ten, so that small changes leave an axis alone."""
    decades = range(math.floor(math.log10(low)) - 1, math.floor(math.log10(high)) + 2)
    ends = [lead * 10.0**decade for decade in decades for lead in (1, 2, 5)]
    return max(end for end in ends if end * 1.02 < low), min(end for end in ends if end > high * 1.02)
