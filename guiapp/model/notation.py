"""Mathematical notation in plain text."""

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(n: int) -> str:
    """A whole number as an exponent: −12 gives ⁻¹²."""
    return str(n).translate(_RAISED)
