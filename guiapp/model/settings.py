"""Each setting is declared once. Its control, its option and its validation all follow from that."""

import math
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from typing import Any, Self, get_type_hints

from msgspec import Struct, structs


@dataclass(frozen=True)
class Setting:
    """A setting annotates a field, as in `degree: Annotated[int, Setting("Degree", "…", 1, 12)] = 3`."""

    label: str
    tip: str
    low: float = 0
    high: float = 1
    step: float = 1
    """A whole step means that only whole numbers are allowed."""
    percent: bool = False
    log: bool = False
    """The slider's stops are spaced by ratio."""
    open_ended: bool = False
    """`high` is only where the slider ends; larger values are allowed."""
    none: str = ""
    """This is what None is called, if it is allowed. It is the slider's last stop."""
    choices: tuple[tuple[str, str], ...] = ()
    """These are the (value, label) pairs of a setting that is not a number."""
    rare: bool = False
    """The control is folded under "More"."""
    switch: bool = False
    """The value is True or False."""
    unbounded: bool = False
    """`low` and `high` are only where the slider ends; any finite number is allowed."""
    any_positive: bool = False
    """`low` and `high` are only where the slider ends; any number above 0 is allowed too."""
    counts_features: bool = False
    """The value is a number of features, and None is all of them. So the slider stops only at fewer than all."""

    @property
    def whole(self) -> bool:
        return isinstance(self.step, int)

    def stops(self, leads: tuple[float, ...] = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)) -> list[Any]:
        """Return the values that the slider stops at. On a log scale, `leads` are those of each decade."""
        if self.log:
            decades = range(math.floor(math.log10(max(self.low, self.step))), math.ceil(math.log10(self.high)) + 1)
            inner = (float(f"{lead}e{decade}") for decade in decades for lead in leads)
            values = [self.low, *(value for value in inner if self.low < value < self.high), self.high]
        else:
            count = round((self.high - self.low) / self.step)
            values = [round(self.low + index * self.step, 10) for index in range(count + 1)]
        stops: list[Any] = sorted({int(value) if self.whole else float(value) for value in values})
        return [*stops, None] if self.none else stops

    def spread(self, most: int = 25) -> list[Any]:
        """Return stops from end to end, few enough to fit a model at each. A log axis has no room for 0."""
        stops = [stop for stop in self.stops((1, 3)) if stop is not None and (stop > 0 or not self.log)]
        return sorted({*stops[:: math.ceil(len(stops) / most)], stops[-1]})

    def check(self, name: str, value: object) -> None:
        if self.choices:
            allowed = [choice for choice, _ in self.choices]
            if value not in allowed:
                raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
        elif self.switch:
            if not isinstance(value, bool):
                raise ValueError(f"{name} must be true or false, not {value!r}")
        elif not ((value is None and self.none) or self._admits(value)):
            raise ValueError(f"{name} must be {self._allowed_numbers()}, not {value!r}")

    def _allowed_numbers(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        if self.unbounded:
            return kind
        if self.any_positive and self.low > 0:
            return f"{kind} above 0"
        if self.open_ended:
            return f"{kind} of at least {self.low:g}"
        return f"{kind} from {self.low:g} to {self.high:g}"

    def _admits(self, value: object) -> bool:
        kinds = (int, Integral) if self.whole else (float, int, Real)  # the abstract ones are slow
        if isinstance(value, bool) or not isinstance(value, kinds):
            return False
        if self.any_positive and 0 < value <= 1e200:  # type: ignore[operator]
            return True
        if self.unbounded:
            return -(2**63) <= value < 2**63  # type: ignore[operator]
        return self.low <= value <= (2**63 if self.open_ended else self.high)  # type: ignore[operator]


def declared(owner: type, kind: type) -> dict[str, Any]:
    """Return the annotations of one kind on a class's fields, by field name and in order."""
    hints = get_type_hints(owner, include_extras=True)
    return {
        name: note
        for name, hint in hints.items()
        for note in getattr(hint, "__metadata__", ())
        if isinstance(note, kind)
    }


@cache
def settings_of(owner: type) -> dict[str, Setting]:
    return declared(owner, Setting)


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """This frozen record refuses values outside its declared settings."""

    def __post_init__(self) -> None:
        for name, setting in settings_of(self.__class__).items():
            setting.check(name, getattr(self, name))

    def but(self, **changes: object) -> Self:
        """Return a checked copy with some fields changed."""
        return type(self)(**(structs.asdict(self) | changes))
