"""This module words numbers and names in the same way for the window, the reports and the command line."""

import re
from collections.abc import Sequence


def percent(share: float | None, digits: int = 1) -> str:
    return "–" if share is None else f"{100 * share:.{digits}f}\u00a0%"


def number(value: float | None, digits: int = 3) -> str:
    """Write a number to that many significant digits, with a true minus sign and no exponent if it is short."""
    if value is None:
        return "–"
    text = f"{value:,.0f}" if 10**digits - 0.5 <= abs(value) < 1e10 else f"{value + 0.0:.{digits}g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str]) -> str:
    """Join names as a sentence does, such as "the depth, k and λ"."""
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def one_line(text: str) -> str:
    """Return a user's text without the line breaks and control codes that would make it more than text."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]", " ", text)
