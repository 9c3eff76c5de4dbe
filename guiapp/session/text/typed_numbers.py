"""This module reads numbers as people type them into the calculator: 0.05, 0,05, 5 %, 1e-6, 10,000 or 3^10."""

import math
import re
import unicodedata
from decimal import Decimal

from guiapp.model.settings import Setting
from guiapp.session.text.phrases import number


def typed_value(text: str, setting: Setting) -> float:
    """Return a value that the setting allows, or raise ValueError."""
    whole = isinstance(setting.step, int)
    base, power = _power(text, whole)
    try:
        value: float = math.pow(base, power)
    except (OverflowError, ValueError):
        value = math.inf
    if whole and value.is_integer():
        value = int(value)
    try:
        setting.check(setting.label, value)
    except ValueError:
        kind = "a whole number" if whole else "a number"
        raise ValueError(f"Type {kind} from {number(setting.low)} to {number(setting.high)}.") from None
    return value


def number_in(answer: str) -> str:
    """Strip the words round a number, as in “about 16”. An answer with two numbers, or none, is left as it is."""
    answer = re.sub(r"\s*per ?cent\b", "%", answer.strip(), flags=re.IGNORECASE)
    found = re.fullmatch(
        r"(?:[^\d=≈~]*[=≈~]|[^\W\d]+\b[^\d−+-]*?)?\s*([−+-]?[.,]?\d.*?)(\s*[^\W\d]{2,}\D*|\.)?", answer
    )
    return found[1] if found else answer


def typed_logarithm(text: str, setting: Setting) -> float:
    """Return the natural logarithm of a count, which may itself be too large for a float."""
    base, power = _power(text, whole=True)
    if base < 1 or power < 0:
        raise ValueError("Type a count of at least 1, such as 973 or 3^10.")
    logarithm = float(base.ln()) * float(power)
    if not logarithm <= setting.high:
        raise ValueError(f"That is too many: ln|H| can be at most {setting.high:g}.")
    return logarithm


def _power(text: str, whole: bool) -> tuple[Decimal, Decimal]:
    plain = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0>", "".join(text.split()))
    plain = unicodedata.normalize("NFKC", plain).replace("−", "-").replace("**", "^")
    plain = re.sub(r"[×x*]10\^", "e", plain)
    base, raised, power = plain.partition("^")
    return _decimal(base, whole), _decimal(power, whole) if raised else Decimal(1)


def _decimal(text: str, whole: bool) -> Decimal:
    digits = text.removesuffix("%")
    if grouped := re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*", digits):
        if grouped[2] or (whole and grouped[1] == ","):
            digits = digits.replace(grouped[1], "")
        elif whole or grouped[1] == ",":
            raise ValueError(
                f"{text} could be thousands or a decimal. Leave the mark out, or change the digits after it."
            )
    try:
        value = Decimal(digits.replace(",", ".")) / (100 if text.endswith("%") else 1)
        if value.is_finite():
            return value
    except ArithmeticError:
        pass
    raise ValueError("Type a number, such as 0.05, 5 %, 1e-6 or 3^10.")
