"""What the text of one cell means: a number, a missing value or a class."""

import math
import re
import unicodedata
from decimal import Decimal

MISSING = frozenset(
    {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "<null>"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)

# (+, −), as class keys.
USUAL_PAIRS = (
    ("+", "-"), ("1", "0"), ("1", "-1"), ("yes", "no"), ("true", "false"), ("pos", "neg"), ("positive", "negative"),
    ("y", "n"), ("t", "f"), ("是", "否"),
)  # fmt: skip

LABEL_NAMES = frozenset({"class", "classes", "label", "labels", "target", "outcome"})

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = _FULL_WIDTH | str.maketrans("−–—‐‑\u00a0\u202f\u2009’", "-----   '", "\u200b\ufeff")


def _number_pattern(mark: str, group: str) -> str:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{group} '\u00a0\u202f]\d{{3}})+|\d+)"
    return rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"


# Unsigned numbers, by their decimal mark.
NUMBER_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_NUMBERS = {mark: re.compile(f"[-+]?{pattern}") for mark, pattern in NUMBER_PATTERNS.items()}
_TO_FLOAT = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|(?:19|20)\d\d[-/年]\d\d?(?!\d)"
    rf"|\d\d?:\d\d|\d\d?[-. ]+{_MONTH}|{_MONTH}[- ]\d).*",
    re.IGNORECASE,
)
_ACCOUNTANTS_MINUS = re.compile(r"\((\d[^()]*)\)|(\d.*)-")


def number(cell: str, decimal: str = ".") -> float:
    """Return the finite number in a cell, or NaN. As in a spreadsheet, 46.5% is 0.465.

    `decimal` matters only for the likes of 1,234 and 1.234.
    """
    if decimal == "." and "_" not in cell:
        try:
            value = float(cell)
            return value if math.isfinite(value) else math.nan
        except ValueError:
            pass
    text = cell.translate(_PLAIN).strip()
    if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    is_per_cent = text.endswith("%")
    text = text.removesuffix("%").rstrip()
    for mark in (decimal, "," if decimal == "." else "."):
        if _NUMBERS[mark].fullmatch(text):
            value = float(text.translate(_TO_FLOAT[mark]))
            if is_per_cent:
                value = float(Decimal(repr(value)) / 100)  # Dividing the float would change the last digit.
            return value if math.isfinite(value) else math.nan
    return math.nan


def is_number(cell: str) -> bool:
    return not math.isnan(number(cell))


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING


def is_text(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def is_date(cell: str) -> bool:
    """Return whether a cell holds a date or a time of day."""
    return _DATE.fullmatch(cell.strip()) is not None


def folded(text: str) -> str:
    """Return one form for all spellings of a name that differ in case, spacing or the kind of dash."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_PLAIN).casefold().split())


def class_key(cell: str) -> str:
    """Return one form for all spellings of a class: Yes and yes, 1 and +1.0, − and -."""
    value = number(cell, "," if "," in cell and "." not in cell else ".")
    return folded(cell) if math.isnan(value) else repr(value + 0.0).removesuffix(".0")


def usual_pair(keys: set[str]) -> tuple[str, str] | None:
    """Return the usual (+, −) pair that holds all these classes, if one does."""
    return next((pair for pair in USUAL_PAIRS if keys and keys <= set(pair)), None)


# A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. A lone sign is harmless.
_FORMULA = re.compile(r"'*(?:\s*[=@]|\s*[-+].|[\t\r])", re.DOTALL)


def guarded(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    """Take off the apostrophe that `guarded` adds, and any spaces at the ends."""
    text = cell.strip()
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
