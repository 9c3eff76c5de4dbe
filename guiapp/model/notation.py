"""This module writes mathematical notation in plain text."""

import numpy as np

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(n: int) -> str:
    """Write a whole number as an exponent, so that −12 gives ⁻¹²."""
    return str(n).translate(_RAISED)


def power(letter: str, exponent: int) -> str:
    """Write a power of a variable, such as u or u²."""
    return letter if exponent == 1 else letter + raised(exponent)


def rounded(value: float, digits: int) -> float:
    """Round a value to that many significant digits."""
    return float(f"{value:.{min(digits, 17)}g}")


def written(value: float) -> str:
    """Return the shortest text that reads back as exactly this number."""
    plain = value == 0 or 1e-6 <= abs(value) < 1e16
    return (np.format_float_positional(value + 0.0, trim="-") if plain else repr(float(value))).replace("-", "−")
