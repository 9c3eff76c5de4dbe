"""This module has the box learner and the box itself, which a student can also draw by hand."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_examples, as_points
from guiapp.model.core.hypothesis import Hypothesis, Names
from guiapp.model.core.learner import Card, Learner
from guiapp.model.core.printing import with_others
from guiapp.model.geometry import Rect
from guiapp.model.learners.box.search import best_box
from guiapp.model.notation import rounded, written
from guiapp.model.worlds.world import World


@dataclass(frozen=True)
class BoxHypothesis(Hypothesis):
    """This hypothesis says + inside a closed rectangle. None is the empty box."""

    rect: Rect | None
    training: Floats = field(default_factory=lambda: np.empty((0, 2)), compare=False, repr=False)

    def decide(self, X: Floats) -> Bools:
        X = as_points(X)
        return self.rect.contains(X) if self.rect else np.zeros(len(X), dtype=np.bool_)

    @property
    def size(self) -> tuple[str, int]:
        return "Parameters", 4

    def regions(self, view: Rect) -> list[Floats]:
        if self.rect is None or (self.rect.low > view.high).any() or (self.rect.high < view.low).any():
            return []
        return [np.clip(self.rect.corners(), view.low, view.high)]

    def disagreement(self, world: World) -> float:
        negative, positive = world.box_masses([self.rect])[0] if self.rect else (0.0, 0.0)
        # Rounded, so that the true box scores exactly zero.
        return max(round(float(negative + world.positive_share - positive), 10), 0.0)

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        if self.rect is None:
            return "The box is empty: always −."
        left, right, bottom, top = _shortened(self.rect, with_others(self.training, points))
        return (
            f"Say + if\n    {_between(left, names[0], right)}\n    and {_between(bottom, names[1], top)}\nOtherwise −."
        )

    def source(self) -> str:
        if self.rect is None:
            return '"""The empty box."""\n\n\ndef predict(x, y):\n    return False\n'
        left, right, bottom, top = map(float, self.rect)
        imports = "" if np.isfinite(self.rect).all() else "\nfrom math import inf\n"
        test = f"{left!r} <= x <= {right!r} and {bottom!r} <= y <= {top!r}"
        return f'"""A closed box."""\n{imports}\n\ndef predict(x, y):\n    return {test}\n'


def _shortened(rect: Rect, X: Floats) -> Rect:
    """Return the box with the fewest digits on each edge that leave the same points inside."""
    inside, short = rect.contains(X), rect
    for low, high in (("left", "right"), ("bottom", "top")):
        start, stop = getattr(rect, low), getattr(rect, high)
        if start == stop and ((place := rounded(start, 15)) == rounded(start, 6) or place % 1 == 0):
            thin = short._replace(**dict.fromkeys((low, high), place))
            if np.array_equal(thin.contains(X), inside):
                short = thin
                continue
        slack = (stop / 1000 - start / 1000) or abs(start) / 1000
        choices = [
            ({low: edge} for edge in _outwards(start, -slack)),
            ({high: edge} for edge in _outwards(stop, slack)),
        ]
        for edges in choices:
            boxes = [short._replace(**edge) for edge in edges]
            short = next((box for box in boxes if np.array_equal(box.contains(X), inside)), short)
    return short


def _outwards(edge: float, slack: float) -> Iterator[float]:
    """An edge lies on examples, so it is rounded outwards: in the direction of `slack`, and by no more."""
    from decimal import ROUND_CEILING, ROUND_FLOOR, Context

    for digits in range(4, 17):
        near = float(Context(digits, ROUND_FLOOR if slack < 0 else ROUND_CEILING).create_decimal(repr(float(edge))))
        if abs(near - edge) <= abs(slack):
            yield near


def _between(low: float, name: str, high: float) -> str:
    return f"{name} = {written(low)}" if low == high else f"{written(low)} ≤ {name} ≤ {written(high)}"


class Box(Learner, frozen=True, tag="box"):
    title = "Box"
    activities = ("fit", "build_box", "versions")
    vc_dimension = "4"

    @property
    def card(self) -> Card:
        return Card(
            "Axis-parallel rectangles, + inside", "Branch and bound over the edges", "Training mistakes, then area"
        )

    def learn(self, X: Floats, y: Bools) -> BoxHypothesis:
        X, y = as_examples(X, y)
        return BoxHypothesis(best_box(X, y), X.copy())
