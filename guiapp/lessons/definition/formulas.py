"""Arithmetic on facts, such as "(ln(size) + ln(1 / delta)) / epsilon". It is parsed, never executed."""

import ast
import math
import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any


def _entropy(*counts: float) -> float:
    """In bits, of a node with these counts of each class."""
    return sum(count / sum(counts) * math.log2(sum(counts) / count) for count in counts if count)


def _choose(n: float, k: float) -> float:
    if n > 1000:
        raise OverflowError
    return math.comb(round(n), round(k))


_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
}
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


@lru_cache(maxsize=512)
def _parsed(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip().replace("^", "**").replace("−", "-"), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"“{text}” is not a formula, such as “2 * ln(m) / epsilon^2”") from None


def evaluate(text: str, value_of: Callable[[str], Any]) -> float | None:
    """None if a fact does not apply, or the arithmetic has no answer. ValueError if it is not a formula."""

    def value(node: ast.expr) -> float:
        match node:
            case ast.Constant(int() | float() as number):
                return _applied(float, number)
            case ast.Name() | ast.Attribute():
                return _applied(float, value_of(ast.unparse(node)))
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _applied(_OPERATORS[type(sign)], value(left), value(right))
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return _applied(_OPERATORS[type(sign)], value(operand))
            case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS:
                return _applied(FUNCTIONS[name], *map(value, arguments))
        raise ValueError(f"“{ast.unparse(node)}” is not allowed; use + - * / ^ and {', '.join(FUNCTIONS)}")

    result = value(_parsed(text))
    return result if math.isfinite(result) else None


def _applied(function: Callable[..., float], *arguments: Any) -> float:
    try:
        return math.nan if any(each != each for each in arguments) else float(function(*arguments))
    except (ArithmeticError, ValueError, TypeError):
        return math.nan
