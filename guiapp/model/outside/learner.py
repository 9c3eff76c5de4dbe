"""This module makes a Learner class from a list of parameters, for scikit-learn's classifiers and learner files."""

import ast
import json
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from numbers import Integral
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import msgspec
from numpy.typing import ArrayLike

from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.learner import SIMPLIFYING, CannotFit, FitStopped, Learner
from guiapp.model.core.sweep import Size, SizeSweep
from guiapp.model.outside.process import RemoteSweep
from guiapp.model.processes.parallel import Sharing, in_parallel
from guiapp.model.settings import Setting

_MOST_SIZES = 21
UNREADABLE = SyntaxError, ValueError, TypeError, RecursionError, MemoryError
"""`ast` raises these on text that it cannot read."""


class Parameter(NamedTuple):
    """This is a parameter of outside code that has a control, and so a field in the learner."""

    name: str
    default: Any
    setting: Setting
    unset: Any = None
    """The outside code gets this value when a slider is at its last stop, where the field holds None."""
    literals: tuple[str, ...] = ()
    """The field of a list holds text. These choices stand for values that are not strings, such as "None"."""
    whole_is_count: bool = False
    """The outside code reads 1 as a count and 1.0 as a share, so neither may be turned into the other."""

    @property
    def field(self) -> str:
        """Return the name of the learner's field, which must not clash with one that the learner already has."""
        if hasattr(OutsideLearner, self.name) or self.name in ("model", "source", "size_by", "title"):
            return f"{self.name}_"
        return self.name

    @property
    def numeric(self) -> bool:
        return not (self.setting.choices or self.setting.switch)

    @property
    def may_be_size(self) -> bool:
        return self.numeric and self.name not in ("random_state", "seed")

    def held(self, value: Any) -> Any:
        """Turn the outside code's value into the field's. Raise ValueError if the control cannot show it."""
        if self.setting.choices:
            value = str(value)
        elif self.setting.none and (value is None or isinstance(value, str)):
            if value != self.unset:
                raise ValueError(f"{self.name} has no control for {value!r}")
            value = None
        self.setting.check(self.name, value)
        if value is None or self.setting.whole or not self.numeric:
            return value
        if self.whole_is_count and isinstance(value, Integral):
            raise ValueError(f"the control of {self.name} shows a share, and {value!r} is a count")
        return float(value)

    def value(self, held: Any) -> Any:
        """Turn the field's value into the outside code's."""
        if self.setting.choices:
            return ast.literal_eval(held) if held in self.literals else held
        return self.unset if held is None else held


def slider(name: str, tip: str, default: float, **more: Any) -> Setting:
    """Guess a slider's range for a number of which only the default is known."""
    make: Callable[..., Setting] = partial(Setting, name, tip, unbounded=True, **more)
    if isinstance(default, int):
        high = max(20, 4 * abs(default))
        if default < 0:
            return make(-high, high, max(1, high // 50))
        return make(min(default, 1), high, 1, log=high > 100)
    if 1e-200 < default < 1e15:
        least = 10.0 ** (round(math.log10(default)) - 2)
        return make(least, float(f"{least * 1e4:.0e}"), least, log=True)
    reach = max(1.0, 2 * abs(default))
    return make(-reach if default < 0 else 0.0, reach, reach / 100)


def plain_value(text: str) -> Any:
    """Return the value that a user means by 10, 1e-3, true, none, (16, 16) or rbf. Nothing is run."""
    words = {"true": True, "yes": True, "false": False, "no": False, "none": None}
    if text.strip().lower() in words:
        return words[text.strip().lower()]
    try:
        value = ast.literal_eval(text.strip())
        json.dumps(value, allow_nan=False)  # This refuses sets, bytes and infinity, which could not be saved.
    except UNREADABLE:
        return text.strip()
    return value


def named_values(text: str) -> dict[str, Any]:
    """Read text such as `gamma="auto", sizes=(16, 16)`, or raise ValueError. Nothing is run."""
    with suppress(*UNREADABLE):
        call = ast.parse(f"f({text})", mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.args:
            values = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
            json.dumps(values, allow_nan=False)
            if None not in values:
                return values  # type: ignore[return-value]
    raise ValueError('write plain values with their names, such as weights="distance", sizes=(16, 16)')


class OutsideLearner(Learner, frozen=True):
    activities = ("fit_outside",)
    can_be_written = False
    many_features = True
    fits_sizes_apart = True
    sharing = Sharing.IN_THREAD
    parameters: ClassVar[tuple[Parameter, ...]] = ()

    others: str = ""
    """This holds the values that no control can show, as text that `named_values` reads."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.others:
            named_values(self.others)

    @property
    def typed_values(self) -> dict[str, Any]:
        return named_values(self.others)

    @property
    def arguments(self) -> dict[str, Any]:
        """Return the keyword arguments that the outside code is given."""
        shown = {each.name: each.value(getattr(self, each.field)) for each in self.parameters}
        return shown | self.typed_values

    @property
    def settings(self) -> dict[str, Any]:
        return self.arguments

    def accepts(self, names: Sequence[str]) -> None:
        """Raise ValueError unless the outside code has parameters of these names."""

    def with_values(self, values: Mapping[str, Any]) -> Self:
        self.accepts(list(values))
        return self.with_unchecked_values(values)

    def with_unchecked_values(self, values: Mapping[str, Any]) -> Self:
        """Put each value in its control or, if no control can show it, among the typed values."""
        fields, others = {}, self.typed_values | dict(values)
        for each in self.parameters:
            if each.name in values:
                try:
                    fields[each.field] = each.held(values[each.name])
                    del others[each.name]
                except ValueError:
                    fields[each.field] = each.held(each.default)
        return super().but(others=written_values(others), **fields)

    def with_typed(self, text: str) -> Self:
        """Replace the typed values by those in the text. A value that a control can show goes to that control."""
        return self.but(others="").with_values(named_values(text))

    def but(self, **changes: object) -> Self:
        """Return a changed copy. A control that is moved takes over from a typed value."""
        moved = {each.name for each in self.parameters if each.field in changes}
        others = {name: value for name, value in self.typed_values.items() if name not in moved}
        return super().but(**{"others": written_values(others)} | changes)

    @property
    def size_setting(self) -> str | None:
        return getattr(self, "size_by", None) or next(
            (each.field for each in self.parameters if each.may_be_size), None
        )

    @property
    def larger_is_simpler(self) -> bool:
        return bool(SIMPLIFYING.fullmatch(self.size_name))

    @property
    def size_sets_flexibility(self) -> bool:
        return self.size_name in ("k", "n_neighbors", "C", "gamma", "degree", "max_depth", "ccp_alpha")

    def with_size_axis(self, name: str) -> Self:
        """Make the parameter of this name the size, or raise ValueError."""
        fields = {each.name: each.field for each in self.parameters if each.may_be_size}
        if not fields:
            raise ValueError(f"{self.title} has no numeric setting called {name!r} to be its size; it has none")
        if name not in fields:
            raise ValueError(
                f"{self.title} has no numeric setting called {name!r} to be its size; choose from {', '.join(fields)}"
            )
        return self.but(size_by=fields[name]) if len(fields) > 1 else self

    def sizes(self, m: int) -> Sequence[Size]:
        if not (setting := self.size_range):
            return (0,)
        sizes = setting.spread(_MOST_SIZES)
        return [size for size in sizes if size <= m or self.size_name not in ("k", "n_neighbors")] or sizes[:1]

    def sweep_seconds(self, m: int) -> float:
        return (0.003 + 3e-6 * m) * len(self.sizes(m))  # Its speed is not known, so it is taken to be quick.

    def sweep(self, X: ArrayLike, y: ArrayLike, sizes: Sequence[Size] | None = None) -> SizeSweep:
        """Fit at each size. Unless `sizes` names them, those that the outside code refuses are left out."""
        if sizes is not None:
            return RemoteSweep(sizes, super().sweep(X, y, sizes).hypotheses)
        X, y = self.checked(X, y)
        sizes = self.sizes(len(y))

        def fit_or_refusal(size: Size) -> Hypothesis | CannotFit:
            try:
                return self.with_size(size).learn(X, y)
            except FitStopped:
                raise
            except CannotFit as refusal:
                return refusal

        found = dict(zip(sizes, in_parallel(fit_or_refusal, sizes, self.sharing), strict=True))
        fits = {size: fit for size, fit in found.items() if not isinstance(fit, CannotFit)}
        if not fits and isinstance(last := found[sizes[-1]], CannotFit):
            raise last
        return RemoteSweep(list(fits), list(fits.values()))


def written_values(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def _field_type(setting: Setting) -> Any:
    if setting.choices:
        return str
    if setting.switch:
        return bool
    number = int if setting.whole else float
    return number | None if setting.none else number


def outside_kind(base: type, key: str, title: str, parameters: Sequence[Parameter]) -> Any:
    """Make a subclass with a declared setting for each parameter. The first numeric one is its usual size."""
    fields: list[Any] = []
    for each in parameters:
        fields.append((each.field, Annotated[_field_type(each.setting), each.setting], each.held(each.default)))
    sizes = tuple((each.field, each.name) for each in parameters if each.may_be_size)
    if len(sizes) > 1:
        size_by = Setting("Size axis", "The setting that the errors are plotted against.", choices=sizes)
        fields.append(("size_by", Annotated[str, size_by], sizes[0][0]))
    namespace = {"title": title, "parameters": tuple(parameters)}
    return msgspec.defstruct(base.__name__, fields, bases=(base,), namespace=namespace, tag=key, frozen=True)
