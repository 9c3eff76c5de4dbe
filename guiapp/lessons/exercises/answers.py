"""Judges the answer to a step's question, which is a choice or a typed number."""

import math
import re
from typing import NamedTuple

from guiapp.lessons.definition.facts import Facts
from guiapp.lessons.definition.lesson import Question
from guiapp.lessons.definition.markup import joined
from guiapp.model.settings import Setting
from guiapp.session.facts import COUNT, NUMBER, SHARE
from guiapp.session.text.typed_numbers import number_in, typed_value

_ANY_COUNT = Setting("Answer", "", -1e18, 1e18)
_ANY_NUMBER = Setting("Number", "", -1e300, 1e300, 0.1)
_COULD_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}\s*%?")
_ADVICE = {
    SHARE: "Type a percentage, such as 12.5, or a fraction, such as 1/8.",
    COUNT: "Type a whole number.",
    NUMBER: "Type a number, such as 0.25 or 1/4.",
}


class CheckResult(NamedTuple):
    passed: bool
    hint: str = ""
    is_try: bool = True
    """This is False if there was nothing to judge, as with a box left empty."""


def is_right(question: Question, number: int, facts: Facts) -> bool:
    """Return whether a choice, numbered from 1, is the right one."""
    right = question.choices[number - 1].right
    return facts.holds(right) if isinstance(right, str) else right


def judge_choice(question: Question, facts: Facts, answer: str) -> CheckResult:
    if answer not in map(str, range(1, len(question.choices) + 1)):
        return CheckResult(False, "Now choose an answer.", is_try=False)
    choice = question.choices[int(answer) - 1]
    if is_right(question, int(answer), facts) or (choice.accept and facts.holds(choice.accept)):
        return CheckResult(True)
    return CheckResult(False, facts.fill(choice.hint or question.hint or "Not that one."))


def answer_formula(question: Question) -> str | float:
    assert question.answer is not None
    return question.answer


def answer_kind(question: Question, facts: Facts) -> str:
    """Return whether the number that a question asks for is a share, a count or any number."""
    return facts.kind_of_formula(answer_formula(question))


def tolerance(question: Question, kind: str, value: float) -> float:
    """Return how far from this value an answer may be. For a share, that is in percentage points."""
    if question.within is not None:
        return question.within
    return {SHARE: 0.55, COUNT: 0, NUMBER: 0.03 * abs(value)}[kind]


def judge_number(question: Question, facts: Facts, answer: str) -> CheckResult:
    """Judge a typed number. A share is typed and compared in per cent."""
    kind, text = answer_kind(question, facts), number_in(answer)
    if not text:
        return CheckResult(False, "Now type your answer in the box.", is_try=False)
    scale = 100 if kind == SHARE else 1
    wanted = (facts.measure(answer_formula(question)) or 0) * scale
    try:
        typed = _typed_fraction(text, kind) if "/" in text else _typed_number(text, kind, wanted)
    except ValueError as error:
        return CheckResult(False, str(error) if _COULD_BE_THOUSANDS.fullmatch(text) else _ADVICE[kind], is_try=False)
    if kind == COUNT and typed % 1 and not question.within:  # With a tolerance, it asks about how many.
        return CheckResult(False, _ADVICE[kind], is_try=False)

    def matches(given: float, formula: str | float) -> bool:
        value = facts.measure(formula)
        if value is None or not math.isfinite(value):
            return False
        return abs(given - value * scale) <= tolerance(question, kind, value) + 1e-9

    if matches(typed, answer_formula(question)):
        return CheckResult(True)
    is_plain_decimal = 0 < typed < 1 and "%" not in text and "/" not in text
    if kind == SHARE and is_plain_decimal and matches(100 * typed, answer_formula(question)):
        return CheckResult(True)  # A share may be typed as a decimal, so 0.25 is 25 %.
    for slip in question.slips:
        if matches(typed, slip.answer):
            return CheckResult(False, facts.fill(slip.hint))
    direction = "That is too high." if typed > wanted else "That is too low."
    return CheckResult(False, joined(direction, facts.fill(question.hint)))


def _typed_number(text: str, kind: str, wanted: float) -> float:
    # Where thousands are wanted, "1,250" is no decimal, since no decimal of that form comes near.
    if abs(wanted) >= 1000 and re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        text = text.replace(",", "")
    if kind == SHARE:
        text = text.removesuffix("%")
    is_whole = kind == COUNT and _COULD_BE_THOUSANDS.fullmatch(text)
    return typed_value(text, _ANY_COUNT if is_whole else _ANY_NUMBER)


def _typed_fraction(text: str, kind: str) -> float:
    """Return the value of a text such as 7/4. As a share, 6/62 is 9.7 per cent, and 25/2 % is 12.5."""
    above, _, below = text.removesuffix("%").partition("/")
    numerator, denominator = typed_value(above, _ANY_NUMBER), typed_value(below, _ANY_NUMBER)
    if denominator == 0:
        raise ValueError("A fraction cannot have 0 below the line.")
    if kind == SHARE and not text.endswith("%"):
        return 100 * numerator / denominator
    return numerator / denominator
