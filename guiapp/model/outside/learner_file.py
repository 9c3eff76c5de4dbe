"""A student's Python file can be a learner. Its text is part of the document, but the permission to run it is not."""

import ast
import hashlib
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, NamedTuple, Self

import msgspec

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.constant import Constant
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.learner import Card, FitStopped, check_names
from guiapp.model.outside import not_run
from guiapp.model.outside.learner import UNREADABLE, OutsideLearner, Parameter, outside_kind, slider
from guiapp.model.outside.process import RemoteFit
from guiapp.model.outside.recipes import Script
from guiapp.model.settings import Setting

SECONDS = 10.0
"""One call may take this long. Each thousand training points add a second."""
MOST_CHARACTERS = 200_000
_MOST_CONTROLS = 20

_allowed: set[bytes] = set()
_suspended = ContextVar("suspended", default=False)
_kinds: dict[tuple[str, str], Any] = {}


class NotAllowed(FitStopped):
    """The text came in a saved file, and the user has not agreed to run it."""


def _digest(source: str) -> bytes:
    return hashlib.sha256(source.encode()).digest()


def allow(source: str) -> None:
    """Let this very text run, because the user has picked it as a learner. The permission ends with this process."""
    _allowed.add(_digest(source))


@contextmanager
def nothing_allowed() -> Iterator[None]:
    """Let no learner file run, not even one whose text the user has picked before. Grading uses this."""
    token = _suspended.set(True)
    try:
        yield
    finally:
        _suspended.reset(token)


class Outline(NamedTuple):
    """An outline holds what can be told of a learner file without running it."""

    readable: bool = False
    summary: str = ""
    keywords: tuple[str, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    check_against: str = ""


@lru_cache(maxsize=32)
def outline(source: str) -> Outline:
    """Read the summary, the keyword arguments of `fit` and CHECK_AGAINST from a learner file's syntax tree."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except UNREADABLE:
        return Outline()
    keywords: dict[str, Parameter | None] = {}
    check_against = ""
    for node in tree.body:
        match node:
            case ast.FunctionDef(name="fit", args=given):
                positional = [*given.posonlyargs, *given.args]
                required = [None] * (len(positional) - len(given.defaults))
                defaults = [*required, *given.defaults, *given.kw_defaults]
                pairs = list(zip([*positional, *given.kwonlyargs], defaults, strict=True))[2:]  # X and y come first.
                keywords = {
                    argument.arg: _parameter(argument, default) if default else None for argument, default in pairs
                }
            case ast.Assign(targets=[ast.Name(id="CHECK_AGAINST")], value=ast.Constant(value=str(name))):
                check_against = name
    parameters = {each.field: each for each in keywords.values() if each and not each.name.startswith("_")}
    summary = (ast.get_docstring(tree) or "").partition("\n")[0][:120]
    return Outline(True, summary, tuple(keywords), tuple(parameters.values())[:_MOST_CONTROLS], check_against)


def _parameter(argument: ast.arg, node: ast.expr) -> Parameter | None:
    """Choose a control by an argument's default, which is `node`, and its annotation. Return None if none suits."""
    name, tip = argument.arg, f"The keyword argument {argument.arg} of fit."
    with suppress(*UNREADABLE, OverflowError):
        default = ast.literal_eval(node)
        match default, argument.annotation:
            case bool(), _:
                setting = Setting(name, tip, switch=True)
            case int() | float(), ast.Subscript(slice=ast.Tuple(elts=[_, first, last])):  # Annotated[float, 0, 1]
                low, high = ast.literal_eval(first), ast.literal_eval(last)
                if not -1e15 < low < high < 1e15 or high - low < 1e-8:
                    return None
                step = max(1, int(high - low) // 200) if isinstance(default, int) else (high - low) / 100
                setting = Setting(name, tip, low, high, step, unbounded=True)
            case int() | float(), _:
                setting = slider(name, tip, default)
            case None, _:
                setting = slider(name, tip, 5, none="None")
            case str(), ast.Subscript(slice=ast.Tuple() as words):  # Literal["gini", "entropy"]
                setting = Setting(name, tip, choices=tuple((word, word) for word in map(str, ast.literal_eval(words))))
            case _:
                return None
        parameter = Parameter(name, default, setting)
        parameter.held(parameter.default)
        return parameter
    return None


class FileLearner(OutsideLearner, frozen=True):
    """This learner runs the text of a file. Its key is the file's name."""

    source: str = ""

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> Self:
        source = saved.get("source", "")
        kind = _kind_of(cls.key(), source) if isinstance(source, str) else cls
        return msgspec.convert(saved, kind)

    @property
    def code(self) -> str:
        return self.source

    @property
    def allowed(self) -> bool:
        return _digest(self.source) in _allowed and not _suspended.get()

    @property
    def card(self) -> Card:
        return Card(
            outline(self.source).summary.rstrip(".") or "Whatever your predict can express", "Your fit", "Yours"
        )

    def with_defaults(self) -> Self:
        return type(self)(source=self.source)

    def accepts(self, names: Sequence[str]) -> None:
        if (found := outline(self.source)).readable:
            check_names(names, found.keywords)

    def but(self, **changes: Any) -> Self:
        if (source := changes.pop("source", self.source)) == self.source:
            return super().but(**changes)
        return self._edited(source).but(**changes)

    def _edited(self, source: str) -> Self:
        """Return the learner of a new text. Settings that the user has moved are kept, unless their defaults change."""
        learner, found = _kind_of(self.key(), source)(source=source), outline(source)
        old = {each.name: each.default for each in self.parameters}
        new = {each.name: each.default for each in learner.parameters}
        moved = {name: value for name, value in self.arguments.items() if name in old and value != old[name]}
        kept = {
            name: value
            for name, value in (self.typed_values | moved).items()
            if not found.readable or (name in found.keywords and old.get(name, new.get(name)) == new.get(name))
        }
        if hasattr(learner, "size_by") and any(
            each.field == self.size_setting and each.may_be_size for each in learner.parameters
        ):
            learner = learner.but(size_by=self.size_setting)
        return learner.with_values(kept)

    def learn(self, X: Floats, y: Bools) -> Hypothesis:
        X, y = self.checked(X, y)
        if not self.allowed:
            if (wanted := not_run.get()) is not None and not _suspended.get():
                wanted.add(self)
            raise NotAllowed(f"{self.title} is code from a saved file, so it has not been run.")
        if y.all() or not y.any():
            return Constant(bool(y.any()))
        return RemoteFit(Script(self.source, self.arguments), X, y, SECONDS + len(y) // 1000, self.title)


def _kind_of(name: str, source: str) -> Any:
    """Return the learner class for a file. Texts that declare the same parameters share one."""
    if len(source) > MOST_CHARACTERS:
        raise ValueError(f"{name} has more than {MOST_CHARACTERS:,} characters, which is the limit for a learner file")
    parameters = outline(source).parameters
    if (key := (name, repr(parameters))) not in _kinds:  # They are compared as text, since 1 equals 1.0.
        _kinds.setdefault(key, outside_kind(FileLearner, name, name, parameters))
    return _kinds[key]


def file_kind(name: str) -> type[FileLearner]:
    """Return the learner class of an empty file. `but(source=…)` gives a learner its text and its settings."""
    return _kind_of(name, "")
