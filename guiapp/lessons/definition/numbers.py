"""Picks a step's own numbers, and everything else that a seed picks from a list."""

import random
from collections.abc import Sequence
from typing import TypeVar

from guiapp.lessons.definition.lesson import Number, Step

T = TypeVar("T")
_MOST_VALUES = 10**9


def picked(values: Sequence[T], seed: int, name: str) -> T:
    # Of all that `random` offers, only random() is promised to stay the same in later Pythons.
    return values[int(random.Random(f"{seed} {name}").random() * len(values))]


def numbers_of(step: Step, seed: int) -> dict[str, Number]:
    """Return the step's numbers, each with its kind and either a formula or the one value that the seed picks."""
    return {name: _settled(name, number, seed) for name, number in step.numbers.items()}


def _settled(name: str, number: tuple[float, ...] | str | Number, seed: int) -> Number:
    if not isinstance(number, Number):
        number = Number(formula=number) if isinstance(number, str) else Number(values=number)
    low, high = number.low, number.high
    has_range = low is not None or high is not None
    if [bool(number.formula), bool(number.values), has_range].count(True) != 1:
        raise ValueError(f"`{name}` needs one of `values`, `from` with `to`, and `formula`")
    if number.formula:
        return Number(formula=number.formula, kind=number.kind or "number")
    if number.values:
        value, parts = picked(number.values, seed, name), number.values
    elif low is not None and high is not None and 0 <= (steps := (high - low) / number.step) < _MOST_VALUES:
        value = round(low + number.step * picked(range(int(steps + 1e-9) + 1), seed, name), 12)
        parts = (low, number.step)
    else:
        raise ValueError(f"`{name}` needs a `from` that is not above its `to`")
    kind = number.kind or ("number" if any(each % 1 for each in parts) else "count")
    return Number(values=(value,), kind=kind)
