"""Conditions such as "leaves <= 6" and texts such as "It has {leaves} leaves". They are parsed, never executed."""

import difflib
import math
import operator
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from guiapp.lessons.definition.facts import FACTS, reading_of
from guiapp.lessons.definition.formulas import evaluate
from guiapp.lessons.definition.lesson import Changes, Number
from guiapp.lessons.definition.markup import Text
from guiapp.lessons.definition.scenes import applied, flattened
from guiapp.model.core.learner import Learner
from guiapp.model.settings import Setting
from guiapp.session.compare.state import LETTERS
from guiapp.session.document import Document
from guiapp.session.facts import COUNT, NUMBER, SHAPE, SHARE, Fact, Reading
from guiapp.session.paths import get, setting_at
from guiapp.session.text.phrases import number, percent
from guiapp.session.text.typed_numbers import typed_value

START = "start"
ANY_NUMBER = Setting("Number", "", -1e300, 1e300, 0.1)
_NAME, _NUMBER = r"[A-Za-z_][A-Za-z0-9_.]*", r"[0-9]+(?:\.[0-9]+)?(?: ?%)?"
_AMOUNT = re.compile(rf"(?:({_NUMBER}) *\* *)?({_NAME})(?: *([+-]) *({_NUMBER}))?|(-?{_NUMBER})")
QUOTE = re.compile(rf"\{{({_NAME})\}}")
CHOSEN = re.compile(rf" *({_NAME}) *(==|!=) *'([^']*)' *")
_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "~=": operator.eq,
}
_NEAR_SHARE, _NEAR_RATIO = 0.01, 0.05
"""How far apart the sides of `~=` may be: two shares, and any other two numbers."""


def clauses(text: str) -> list[str]:
    """The conditions that “and” joins."""
    return text.split(" and ")


class Amount(NamedTuple):
    """factor × the fact + offset. With no name it is the offset alone."""

    name: str = ""
    factor: float = 1.0
    offset: float = 0.0
    is_share: bool = False


def _number(text: str) -> float:
    return typed_value(text, ANY_NUMBER)


@lru_cache(maxsize=2048)
def amount(text: str | float) -> Amount:
    if not isinstance(text, str):
        return Amount(offset=text)
    if not (found := _AMOUNT.fullmatch(text.strip())):
        raise ValueError(f"“{text.strip()}” is not a number, a fact, or such as “2 * leaves + 1”")
    factor, name, sign, offset, alone = found.groups()
    if alone:
        return Amount(offset=_number(alone), is_share=alone.endswith("%"))
    return Amount(name, _number(factor or "1"), _number(sign + offset) if sign else 0.0)


@lru_cache(maxsize=2048)
def condition(text: str) -> tuple[Amount, str, Amount]:
    parts = re.split(f"({'|'.join(_RELATIONS)})", text)
    if len(parts) != 3:
        raise ValueError(f"“{text}” needs exactly one of {', '.join(_RELATIONS)}, as in “leaves <= 6”")
    return amount(parts[0]), parts[1], amount(parts[2])


class Facts:
    """The facts of one state of a step. `start.` asks about the scene instead, and so does the name of a what-if."""

    def __init__(
        self,
        document: Document,
        start: Document,
        what_if: Mapping[str, Changes],
        numbers: Mapping[str, Number] | None = None,
        marked_up: bool = False,
    ) -> None:
        self.document, self._start, self._what_if = document, start, what_if
        self._numbers, self._marked_up = numbers or {}, marked_up
        self._readings: dict[tuple[str, int], Reading] = {}
        self.values: dict[str, Any] = {}
        """The facts that have been read so far."""

    def _find(self, name: str) -> tuple[Fact, Reading]:
        """ValueError if nothing has that name. Nothing is fitted yet."""
        state, _, rest = name.partition(".")
        if state != START and state not in self._what_if:
            state, rest = "", name
        panel = 0
        if rest[1:2] == "." and rest[0] in LETTERS:
            panel, rest = LETTERS.index(rest[0]), rest[2:]
        if (state, panel) not in self._readings:
            document = applied(self._start, flattened(self._what_if.get(state, {}))) if state else self.document
            self._readings[state, panel] = reading_of(document, self._start, panel)
        reading = self._readings[state, panel]
        known = FACTS[reading.document.page]
        if fact := known.get(rest) or _path_fact(reading.document, rest):
            return fact, reading
        like = difflib.get_close_matches(rest, known, 1)
        advice = f"did you mean `{like[0]}`?" if like else f"it has {', '.join(known)}"
        raise ValueError(f"the {reading.document.page} page has no fact `{rest}`; {advice}")

    def kind(self, name: str) -> str:
        return str(self._numbers[name].kind) if name in self._numbers else self._find(name)[0].kind

    def value(self, name: str) -> Any:
        """None where the fact does not apply, such as the validation error of no points."""
        if name not in self.values:
            self.values[name] = self._read(name)
        return self.values[name]

    def _read(self, name: str) -> Any:
        if own := self._numbers.get(name):
            found = evaluate(own.formula, self.value) if own.formula else own.values[0]
            return round(found) if own.kind == COUNT and found is not None and math.isfinite(found) else found
        fact, reading = self._find(name)
        try:
            value = fact.read(reading)
        except (AttributeError, LookupError):
            return None
        if fact.kind == SHAPE or value is None:
            return value
        if math.isnan(value):
            return None
        return int(value) if fact.kind == COUNT and math.isfinite(value) else float(value)

    def measure(self, what: Amount) -> float | None:
        value = self.value(what.name) if what.name else 0
        return None if value is None else what.factor * value + what.offset

    def choice(self, path: str) -> object:
        """What is chosen at a path: a name, such as that of a world or a learner."""
        try:
            value = get(self.document, path.removesuffix(".model"))
        except LookupError:
            return None
        return value.key() if isinstance(value, Learner) else value

    def holds(self, text: str) -> bool:
        """False if either side does not apply."""
        return all(map(self._holds, clauses(text)))

    def _holds(self, text: str) -> bool:
        if chosen := CHOSEN.fullmatch(text):
            return (self.choice(chosen[1]) == chosen[3]) == (chosen[2] == "==")
        left, relation, right = condition(text)
        a, b = self.measure(left), self.measure(right)
        if a is None or b is None:
            return False
        if relation == "~=":
            shares = any(side.is_share or (side.name and self.kind(side.name) == SHARE) for side in (left, right))
            return (
                math.isclose(a, b, abs_tol=_NEAR_SHARE + 1e-12) if shares else math.isclose(a, b, rel_tol=_NEAR_RATIO)
            )
        # 3 mistakes in 30 are 10 %, whichever way the two were rounded.
        return _RELATIONS[relation](b if math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12) else a, b)

    def fill(self, text: str) -> str:
        filled = QUOTE.sub(lambda quote: shown(self.value(quote[1]), self.kind(quote[1])), text)
        filled = re.sub(r"(?<=\d) %", "\u00a0%", filled.strip())
        return Text.of(filled) if self._marked_up else filled


def shown(value: float | None, kind: str) -> str:
    if value == math.inf:
        return "no limit"
    if kind == SHARE:
        return percent(value).replace(".0\u00a0", "\u00a0")
    return f"{value:,.0f}" if kind == COUNT and value is not None else number(value)


def _path_fact(document: Document, path: str) -> Fact | None:
    """Any number or tick box in the document. A setting that has no limit counts as infinite."""
    try:
        if isinstance(get(document, path), bool):
            return Fact(COUNT, lambda reading: get(reading.document, path))
        setting = setting_at(document, path)
    except LookupError:
        return None
    if setting.choices:
        return None
    kind = SHARE if setting.percent else COUNT if isinstance(setting.step, int) else NUMBER
    return Fact(kind, lambda reading: math.inf if (value := get(reading.document, path)) is None else value)
