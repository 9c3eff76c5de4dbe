"""Squaring both features turns a disc around the middle of the plane into a half-plane."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Axes, Hypothesis
from guiapp.model.core.learner import CannotFit
from guiapp.model.core.scaling import Scaling
from guiapp.model.geometry import Rect
from guiapp.model.learners.linear.mistake_bound import is_separable
from guiapp.model.learners.support_vectors import MarginBoundary, SupportVectors
from guiapp.session.data.points import Examples
from guiapp.session.document import Document
from guiapp.session.text.phrases import counted

SQUARES_VIEW = Rect(-0.02, 1.02, -0.02, 1.02)
_HARD_COST = 1e6
"""This C allows practically no mistake."""


class SquaresQuestion(NamedTuple):
    training: Examples
    axes: Axes
    frame: Rect

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(document.data.training, document.data.axes, document.data.frame)

    def squared(self, places: Floats) -> Floats:
        """Return (x², y²), where x and y run from −1 to 1 across the frame."""
        half = self.frame.span / 2
        return np.square(Scaling(self.frame.low + half, half, 0.0)(places))

    def unsquared(self, line: Floats) -> list[Floats]:
        """Return the four curves on the plane that squaring sends to one line."""
        roots = np.sqrt(np.where(line < 0, np.nan, line))
        quarters = [roots * signs for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1))]
        return [self.frame.low + (quarter + 1) / 2 * self.frame.span for quarter in quarters]


@dataclass(frozen=True, eq=False)
class Squares:
    question: SquaresQuestion
    points: Floats
    """These are the training points, squared."""
    model: MarginBoundary
    """This is a straight line that was fitted to them."""
    lines: list[Floats]
    """These are the pieces of that line that are in view."""
    flat_model: Hypothesis
    """This is a straight line that was fitted to the points as they are."""

    @property
    def curves(self) -> list[Floats]:
        """Return the line as it is seen on the plane."""
        return [curve for line in self.lines for curve in self.question.unsquared(line)]

    def remark(self) -> tuple[str, str]:
        training, axes, _ = self.question
        before = self.flat_model.mistakes(training.X[:, list(axes)], training.y)
        after = self.model.mistakes(self.points, training.y)
        if not before:
            title = "A straight line separates these points without squaring"
        elif not after:
            title = "After squaring, a straight line separates the points"
        elif after < before:
            title = "After squaring, a straight line makes fewer mistakes"
        else:
            title = "Squaring alone does not help these points"
        body = (
            f"The linear kernel makes {counted(before, 'training mistake')} on (x, y), and {after:,} on (x², y²). "
            "A polynomial kernel of degree 2 has these squares among its terms."
        )
        return title, f"{body} Only the plane's two features are used here." if training.X.shape[1] > 2 else body


def _line_for(points: Floats, y: Bools) -> MarginBoundary:
    """Fit the linear kernel, with a hard margin if a line can separate the points."""
    hard = SupportVectors("linear", _HARD_COST)
    if hard.is_quick(*points.shape) and is_separable(points, y):
        with suppress(CannotFit):  # The margin may be too narrow for the solver.
            return hard.learn(points, y)
    return SupportVectors("linear").learn(points, y)


def squares_of(question: SquaresQuestion) -> Squares | None:
    """Fit a straight line before and after squaring, or return None unless there are points of both classes."""
    places, y = question.training.X[:, list(question.axes)], question.training.y
    if y.all() or not y.any():
        return None
    points = question.squared(places)
    model = _line_for(points, y)
    return Squares(question, points, model, model.level_lines(Rect(0, 1, 0, 1), [0.0]), _line_for(places, y))
