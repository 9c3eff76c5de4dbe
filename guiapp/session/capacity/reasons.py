"""Why a labelling is impossible, in a sentence and a few shapes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.geometry import Rect
from guiapp.model.theory.shattering.conflicts import Conflict, balancing_weights, circle_through, on_one_line
from guiapp.session.text.phrases import number

NAMES = "ABCDEFGHIJ"


class Reason(NamedTuple):
    text: str
    points: Ints
    """The fewest points whose labels are already impossible."""
    plus: list[Floats]
    minus: list[Floats]
    """Closed outlines that belong to each class."""
    guides: list[Floats]
    """Further lines that help to see the reason."""


def named(points: Iterable[int]) -> str:
    *others, last = (NAMES[point] for point in points)
    return f"{', '.join(others)} and {last}" if others else last


def reason_for(space: str, X: Floats, conflict: Conflict) -> Reason:
    if space == "box":
        text = f"Any box around {named(conflict.plus)} also holds {named(conflict.minus)}, which is −."
        return Reason(text, conflict.points, [Rect.around(X[conflict.plus]).corners()], [], [])
    if space == "stump":
        return _stump(X, conflict)
    return _quadratic(X, conflict) if space == "quadratic" else _convex(space, X, conflict)


def _stump(X: Floats, conflict: Conflict) -> Reason:
    def along(axis: int) -> str:
        for one in conflict.plus.tolist():
            for other in conflict.minus[X[conflict.minus, axis] == X[one, axis]].tolist():
                return f"{named([one, other])} differ in label but have the same {'xy'[axis]}"
        order = conflict.points[X[conflict.points, axis].argsort()]
        signs = ", ".join(NAMES[point] + ("+" if point in conflict.plus else "−") for point in order)
        return f"from {('left to right', 'bottom to top')[axis]} the order is {signs}"

    text = f"No vertical cut works: {along(0)}. No horizontal cut works: {along(1)}."
    guides = [np.array([(x, -9), (x, y), (-9, y)]) for x, y in X[conflict.points].tolist()]
    return Reason(text, conflict.points, [], [], guides)


def _convex(space: str, X: Floats, conflict: Conflict) -> Reason:
    """Explain a conflict for lines or discs, in which the convex hulls of the two classes meet."""
    plus, minus, circles = conflict.plus, conflict.minus, []
    if len(plus) == len(minus):
        a, b, c, d = (NAMES[point] for point in (*plus, *minus))
        crossing = f"The segment from {a} to {b} crosses the one from {c} to {d}."
        if space == "line":
            text = f"{crossing} The crossing would have to be on both sides of the line."
        else:
            text = f"{crossing} So every disc around {a} and {b} also holds {c} or {d}."
            circles = [circle_through(X[[*plus, each]]) for each in minus]
    else:
        inner, outer = sorted((plus, minus), key=len)
        place = f"between {named(outer)}" if len(outer) == 2 else f"inside the triangle of {named(outer)}"
        if space == "line":
            text = f"{named(inner)} lies {place}, so every line puts it on the side of at least one of them."
        else:
            text = f"{named(inner)} lies {place}, so any disc around them holds it too."
    return Reason(text, conflict.points, [X[plus]], [X[minus]], circles)


def _quadratic(X: Floats, conflict: Conflict) -> Reason:
    points = conflict.points
    if on_one_line(X[points]):
        text = f"{named(points)} lie on one line, and their labels change three times along it. "
        return Reason(text + "Along a line, a quadratic changes sign at most twice.", points, [], [], [X[points]])
    weights = dict(zip(points.tolist(), balancing_weights(X[points]).tolist(), strict=True))
    plus, minus = (
        " + ".join(f"{number(weights[point], 2)}·q({NAMES[point]})" for point in side.tolist())
        for side in (conflict.plus, conflict.minus)
    )
    text = f"Every quadratic q has {plus} = {minus}, with the weights rounded. "
    return Reason(text + "These labels need the left side above 0 and the right side below 0.", points, [], [], [])
