"""Lessons have one language for formulas and conditions, such as "leaves <= 2 * ln(m)". It is parsed, never run."""

import ast
import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from guiapp.session.facts import COUNT, NUMBER, SHARE

NAME = r"[A-Za-z_][A-Za-z0-9_.]*"
_TOKEN = re.compile(
    rf"\s*(?:(?P<number>(?:[0-9][0-9_]*\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)(?P<percent> ?%)?"
    rf"|'(?P<choice>[^']*)'|(?P<word>{NAME})|(?P<sign>[<>=!~]=|\*\*|\S))"
)
_PYTHON_SIGNS = {"^": "**", "−": "-", "~=": "is"}
_NEAR_SHARE, _NEAR_RATIO = 0.01, 0.05
"""The sides of `~=` may be this far apart if they are shares, and differ by this ratio otherwise."""


def _entropy(*counts: float) -> float:
    """Return the entropy in bits of a node with these counts of each class."""
    return sum(count / sum(counts) * math.log2(sum(counts) / count) for count in counts if count)


def _choose(n: float, k: float) -> float:
    if n > 1000:
        raise OverflowError
    return math.comb(round(n), round(k))


def _difference(left: float, right: float) -> float:
    """Return 0 for two numbers that differ only by the computer's rounding, so that no working prints 1.11e−16."""
    return 0 if math.isfinite(left) and math.isclose(left, right, rel_tol=1e-14) else left - right


FUNCTIONS: dict[str, Callable[..., float]] = {
    "ln": math.log,
    "log2": math.log2,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "abs": abs,
    "min": min,
    "max": max,
    "ceil": lambda value: math.ceil(round(value, 9)),
    "floor": lambda value: math.floor(round(value, 9)),
    "round": round,
    "choose": _choose,
    "entropy": _entropy,
}
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: _difference,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
}
_RELATIONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.LtE: operator.le,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.Gt: operator.gt,
}


class FactSource(Protocol):
    """A fact source gives meaning to the names in an expression."""

    def value(self, name: str) -> Any: ...
    def kind(self, name: str) -> str: ...
    def choice(self, path: str) -> object: ...


class Numeral(NamedTuple):
    value: float
    is_share: bool = False


class Call(NamedTuple):
    """A call applies an operator or a function."""

    function: Callable[..., float]
    arguments: tuple["Formula", ...]


Formula = Numeral | Call | str
"""A string is the name of a fact."""


class Comparison(NamedTuple):
    left: Formula
    relation: Callable[[Any, Any], bool] | None
    """None stands for `~=`."""
    right: Formula


class Chosen(NamedTuple):
    """This condition compares what is chosen at a path with a name, as in "data.world_name == 'box'"."""

    path: str
    relation: Callable[[Any, Any], bool]
    name: str


def _syntax_tree(text: str) -> tuple[ast.expr, dict[str, Numeral | str], dict[str, str]]:
    """Return Python's parse of the text, and what its placeholders stand for: numbers and facts, and quoted names.

    Placeholders are needed because "20%" and a path such as "compare.entries.0.name" are not Python.
    """
    terms: dict[str, Numeral | str] = {}
    choices: dict[str, str] = {}
    words: list[str] = []
    for token in _TOKEN.finditer(text):
        word = f"_{len(words)}"
        if token["percent"]:
            terms[word] = Numeral(float(token["number"]) / 100, is_share=True)
        elif token["number"]:
            terms[word] = Numeral(float(token["number"]))
        elif token["choice"] is not None:
            choices[word] = token["choice"]
        elif token["sign"]:
            word = _PYTHON_SIGNS.get(token["sign"], token["sign"])
        elif token["word"] == "and" or (token["word"] in FUNCTIONS and text[token.end() :].lstrip().startswith("(")):
            word = token["word"]
        else:
            terms[word] = token["word"]
        words.append(word)
    return ast.parse(" ".join(words), mode="eval").body, terms, choices


def _formula(node: ast.expr, terms: dict[str, Numeral | str]) -> Formula:
    match node:
        case ast.Name(name) if name in terms:
            return terms[name]
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return Call(_OPERATORS[type(sign)], (_formula(left, terms), _formula(right, terms)))
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return Call(_OPERATORS[type(sign)], (_formula(operand, terms),))
        case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS:
            return Call(FUNCTIONS[name], tuple(_formula(each, terms) for each in arguments))
    raise SyntaxError


def _clause(node: ast.expr, terms: dict[str, Numeral | str], choices: dict[str, str]) -> Comparison | Chosen:
    match node:
        case ast.Compare(ast.Name(left), [ast.Eq() | ast.NotEq() as sign], [ast.Name(right)]) if right in choices:
            if isinstance(path := terms.get(left), str):
                return Chosen(path, _RELATIONS[type(sign)], choices[right])
        case ast.Compare(left, [sign], [right]):
            return Comparison(_formula(left, terms), _RELATIONS.get(type(sign)), _formula(right, terms))
    raise SyntaxError


@lru_cache(maxsize=2048)
def formula(text: str | float) -> Formula:
    """Return the parsed formula, or raise a ValueError that says what a formula may hold."""
    if not isinstance(text, str):
        return Numeral(text)
    try:
        node, terms, _ = _syntax_tree(text)
        return _formula(node, terms)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        advice = f"use numbers, facts, + - * / ^ and {', '.join(FUNCTIONS)}"
        raise ValueError(f"“{text.strip()}” is not a formula, such as “2 * leaves + 1”; {advice}") from None


@lru_cache(maxsize=2048)
def condition(text: str) -> tuple[Comparison | Chosen, ...]:
    """Return the clauses that “and” joins, or raise a ValueError that says what a condition needs."""
    try:
        node, terms, choices = _syntax_tree(text)
        nodes = node.values if isinstance(node, ast.BoolOp) else [node]
        return tuple(_clause(each, terms, choices) for each in nodes)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        advice = "it needs exactly one of <=, >=, ==, !=, <, >, ~= between two formulas"
        raise ValueError(f"“{text}” is not a condition, such as “leaves <= 6”; {advice}") from None


def _parts(whole: Formula) -> list[Formula]:
    if isinstance(whole, Call):
        return [whole, *(part for argument in whole.arguments for part in _parts(argument))]
    return [whole]


def names_in(whole: Formula) -> list[str]:
    """Return the names of the facts that a formula uses."""
    return [part for part in _parts(whole) if isinstance(part, str)]


def value_of(whole: Formula, source: FactSource) -> float | None:
    """Return a formula's value, or None if a fact does not apply or the arithmetic has no answer."""
    if isinstance(whole, Numeral):
        return whole.value
    if isinstance(whole, str):
        value: float | None = source.value(whole)
        return value
    arguments = [value_of(argument, source) for argument in whole.arguments]
    if None in arguments:
        return None
    try:
        value = float(whole.function(*arguments))
    except (ArithmeticError, ValueError, TypeError):
        return None
    return None if math.isnan(value) else value


def kind_of(whole: Formula, source: FactSource) -> str:
    """Return whether a formula is a share, a count or a number. Only sums and products keep their facts' kind."""
    parts = _parts(whole)
    constants = [part for part in parts if isinstance(part, Numeral)]
    keeping = (operator.add, _difference, operator.mul, operator.neg)
    if any(isinstance(part, Call) and part.function not in keeping for part in parts):
        return NUMBER
    kinds = {source.kind(name) for name in names_in(whole)}
    if kinds == {SHARE} or (not kinds and any(constant.is_share for constant in constants)):
        return SHARE
    if kinds <= {COUNT} and all(constant.value % 1 == 0 for constant in constants):
        return COUNT
    return NUMBER


def holds(clause: Comparison | Chosen, source: FactSource) -> bool:
    """Return whether one clause is true. It is false if either side has no value."""
    if isinstance(clause, Chosen):
        return clause.relation(source.choice(clause.path), clause.name)
    left, right = value_of(clause.left, source), value_of(clause.right, source)
    if left is None or right is None:
        return False
    if clause.relation is None:
        if SHARE in (kind_of(clause.left, source), kind_of(clause.right, source)):
            return math.isclose(left, right, abs_tol=_NEAR_SHARE + 1e-12)
        return math.isclose(left, right, rel_tol=_NEAR_RATIO)
    if math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-12):  # 3 mistakes in 30 are 10 %, however they are rounded.
        left = right
    return clause.relation(left, right)
