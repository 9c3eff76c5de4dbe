"""The boundary of a smooth hypothesis lies where a smooth function crosses zero."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_points
from guiapp.model.core.contours import LINES, rings_above_zero, spaced
from guiapp.model.core.hypothesis import Hypothesis, Names, Score
from guiapp.model.core.printing import Draft, faithful_rules, with_others
from guiapp.model.core.scaling import Scaling
from guiapp.model.geometry import Rect
from guiapp.model.notation import rounded, written
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.world import World

_BATCH = 1 << 15


def signed(value: float) -> str:
    """Write a number as a term of a printed sum, such as "+ 2" or "− 0.5"."""
    return f"{'−' if value < 0 else '+'} {written(abs(float(value)))}"


class SmoothHypothesis(Hypothesis):
    """This hypothesis says + where a smooth function of the scaled features is above zero."""

    scaling: Scaling
    training: Floats

    @abstractmethod
    def value(self, u: Floats, v: Floats) -> Floats:
        """Return the function's value at each point, given the points' two scaled features."""

    def value_grid(self, u: Floats, v: Floats) -> Floats:
        """Return the (len(v), len(u)) values at every pairing. The default suits a `value` that broadcasts."""
        return self.value(u, v[:, None])

    @abstractmethod
    def landmarks(self, feature: int) -> Floats:
        """Return the scaled values around which the boundary may have detail too small for an even grid."""

    @abstractmethod
    def _draft(self, names: Names, more: int) -> Draft:
        """Write the rules with `more` digits than usual."""

    def values(self, X: ArrayLike) -> Floats:
        """Return the function's value at (n, 2) points in the user's units."""
        X = as_points(X)
        values = np.empty(len(X))
        for start in range(0, len(X), _BATCH):
            checkpoint()
            x, y = X[start : start + _BATCH].T
            values[start : start + _BATCH] = self.value(self.scaling.along(0, x), self.scaling.along(1, y))
        return values

    def decide(self, X: Floats) -> Bools:
        return self.values(X) > 0

    @property
    def score(self) -> Score:
        """By default the value is the log odds of +. This form of the logistic function cannot overflow."""
        return Score("probability of +", 0.0, 1.0, lambda X: (1 + np.tanh(self.values(X) / 2)) / 2, is_probability=True)

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        X = with_others(self.training, points)
        return faithful_rules(lambda more: self._draft(names, more), X, self.decide(X), names)

    def regions(self, view: Rect) -> list[Floats]:
        across, up = self._lines(0, view.left, view.right), self._lines(1, view.bottom, view.top)
        return rings_above_zero(across, up, self._on(across, up))

    def level_lines(self, view: Rect, levels: Sequence[float]) -> list[Floats]:
        """Return (k, 2) polylines along which the value is one of these levels."""
        from contourpy import contour_generator

        across, up = self._lines(0, view.left, view.right), self._lines(1, view.bottom, view.top)
        generator = contour_generator(across, up, self._on(across, up), line_type="Separate")
        return [np.asarray(line) for level in levels for line in generator.lines(level)]

    def printed_scaling(self, names: Names, digits: int) -> tuple[list[str], Scaling]:
        """Return the lines that define u and v in the rules, and the scaling that their rounded numbers give."""
        lines, centres, spreads = [], np.zeros(2), self.scaling.spread.copy()
        for feature, (letter, name) in enumerate(zip("uv", names, strict=True)):
            if np.isfinite(spreads[feature]):
                centres[feature] = self.scaling.rounded(feature, self.scaling.centre[feature], digits)
                spreads[feature] = rounded(spreads[feature], digits)
                shift = f"{'+' if centres[feature] < 0 else '−'} {written(abs(centres[feature]))}"
                lines.append(f"{letter} = ({name} {shift}) / {written(spreads[feature])}")
            else:
                lines.append(f"{letter} = 0, as {name} never varied")
        return lines, Scaling(centres, spreads, self.scaling.blur)

    def disagreement(self, world: World) -> float:
        return world.lattice_disagreement(self._on(*world.lattice) > 0)

    def _on(self, across: Floats, up: Floats) -> Floats:
        return self.value_grid(self.scaling.along(0, across), self.scaling.along(1, up))

    def _lines(self, feature: int, low: float, high: float) -> Floats:
        marks = np.clip(self.scaling.restore(feature, self.landmarks(feature)), low, high)
        return np.sort(np.append(spaced(low, high, LINES), marks[(marks > low) & (marks < high)]))
