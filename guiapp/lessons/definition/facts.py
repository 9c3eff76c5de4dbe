"""Reads the facts that a lesson's conditions and texts name, such as the `leaves` in "It has {leaves} leaves"."""

import difflib
import math
import re
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from guiapp.lessons.definition.expressions import NAME, condition, formula, holds, kind_of, value_of
from guiapp.lessons.definition.lesson import Changes, Number
from guiapp.lessons.definition.markup import MarkedText
from guiapp.lessons.definition.scenes import applied, flattened
from guiapp.model.core.learner import Learner
from guiapp.session.compare.state import LETTERS
from guiapp.session.document import PAGES, Document
from guiapp.session.facts import COUNT, NUMBER, SHAPE, SHARE, WORDS, Fact, Reading
from guiapp.session.paths import get, setting_at
from guiapp.session.text.phrases import number, percent

START = "start"
QUOTE = re.compile(rf"\{{({NAME})\}}")
CALCULATION = re.compile(r"\{=([^{}]+)\}")
"""In a closing question's working, {= 2 * leaves} stands for the formula's value."""
_MODULES = {key: import_module(f"guiapp.session.{key}.facts") for key in PAGES}

FACTS: dict[str, dict[str, Fact]] = {key: module.FACTS for key, module in _MODULES.items()}
"""These are the facts of every page, by the page's key."""


def reading_of(document: Document, start: Document, panel: int = 0) -> Reading:
    return _MODULES[document.page].PageReading(document, start, panel)


class Facts:
    """These are the facts of one state of a step. `start.` asks about the scene, and a what-if about its variant."""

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
        """These are the facts that have been read so far."""

    def _find(self, name: str) -> tuple[Fact, Reading]:
        """Return a fact and what to read it from, without fitting anything. An unknown name is a ValueError."""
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
        """Return a fact's value, or None where it does not apply, such as the validation error of no points."""
        if name not in self.values:
            self.values[name] = self._read(name)
        return self.values[name]

    def _read(self, name: str) -> Any:
        if own := self._numbers.get(name):
            return self._read_own(own)
        fact, reading = self._find(name)
        try:
            value = fact.read(reading)
        except (AttributeError, LookupError):
            return None
        if fact.kind in (SHAPE, WORDS) or value is None:
            return value
        if math.isnan(value):
            return None
        return int(value) if fact.kind == COUNT and math.isfinite(value) else float(value)

    def _read_own(self, own: Number) -> float | None:
        value = self.measure(own.formula) if own.formula else own.values[0]
        if value is None or not math.isfinite(value):
            return None if own.formula else value
        return round(value) if own.kind == COUNT else value

    def measure(self, text: str | float) -> float | None:
        """Return a formula's value, or None if it has none."""
        return value_of(formula(text), self)

    def kind_of_formula(self, text: str | float) -> str:
        return kind_of(formula(text), self)

    def choice(self, path: str) -> object:
        """Return the name that is chosen at a path, such as that of a world or a learner."""
        try:
            value = get(self.document, path.removesuffix(".model"))
        except LookupError:
            return None
        return value.key() if isinstance(value, Learner) else value

    def holds(self, text: str) -> bool:
        """Return whether a condition is true. It is false if it names a fact that does not apply."""
        return all(holds(clause, self) for clause in condition(text))

    def fill(self, text: str) -> str:
        """Return the text with the value of each {fact} in its place."""
        filled = QUOTE.sub(lambda quote: shown(self.value(quote[1]), self.kind(quote[1])), text)
        filled = re.sub(r"(?<=\d) %", "\u00a0%", filled.strip())
        return MarkedText.of(filled) if self._marked_up else filled

    def fill_working(self, text: str) -> str:
        """Return a line of working with the value of each {fact} and each {= formula} in its place."""
        return self.fill(CALCULATION.sub(lambda found: self._shown_formula(found[1]), text))

    def _shown_formula(self, text: str) -> str:
        return shown(self.measure(text), self.kind_of_formula(text))


def shown(value: float | str | None, kind: str) -> str:
    if isinstance(value, str):
        return value
    if value == math.inf:
        return "no limit"
    if kind == SHARE:
        return percent(value).replace(".0\u00a0", "\u00a0")
    if kind == COUNT and value is not None:
        return f"{value:z,.0f}".replace("-", "−")
    return number(value)


def _path_fact(document: Document, path: str) -> Fact | None:
    """Return the number or tick box at a path as a fact. A setting that has no limit counts as infinite."""
    try:
        if isinstance(get(document, path), bool):
            return Fact(COUNT, lambda reading: get(reading.document, path))
        setting = setting_at(document, path)
    except LookupError:
        return None
    if setting.choices:
        return None
    kind = COUNT if isinstance(setting.step, int) else NUMBER
    if setting.percent:
        kind = SHARE
    return Fact(kind, lambda reading: math.inf if (value := get(reading.document, path)) is None else value)
