"""The boundary of a smooth hypothesis lies where a smooth function crosses zero."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_points
from guiapp.model.core.constant import Constant
from guiapp.model.core.contours import LINES, rings_above_zero, spaced
from guiapp.model.core.hypothesis import Axes, Hypothesis, Names, Score, completed
from guiapp.model.core.printing import Draft, faithful_rules, with_others
from guiapp.model.core.scaling import Scaling
from guiapp.model.geometry import Rect
from guiapp.model.notation import rounded, written
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.world import World

_BATCH = 1 << 15
_LEAST_LOG_ODDS = -38.0
"""Below about this, a probability rounds to 0."""
_SUM_RULE = "Say + where this sum is above {}:"


def signed(value: float) -> str:
    """Write a number as a term of a printed sum, such as "+ 2" or "− 0.5"."""
    return f"{'−' if value < 0 else '+'} {written(abs(float(value)))}"


def scaled_names(features: int) -> tuple[str, ...]:
    """Return what the rules call the scaled features: u and v for two, and otherwise z1, z2 and so on."""
    return ("u", "v") if features == 2 else tuple(f"z{number}" for number in range(1, features + 1))


def _logistic(log_odds: Floats) -> Floats:
    """Return the probabilities. This form of the logistic function cannot overflow."""
    return (1 + np.tanh(log_odds / 2)) / 2


class SmoothBoundary(Hypothesis):
    """This hypothesis says + where a smooth function of the scaled features is above zero."""

    scaling: Scaling

    @property
    def feature_count(self) -> int:
        return len(self.scaling.centre)

    @abstractmethod
    def value(self, *features: Floats) -> Floats:
        """Return the function's value at n points, given n scaled values of each feature."""

    def value_grid(self, u: Floats, v: Floats) -> Floats:
        """Return the (len(v), len(u)) values at every pairing of two features. A subclass may know a quicker way."""
        return self.value(np.tile(u, len(v)), v.repeat(len(u))).reshape(len(v), len(u))

    @abstractmethod
    def landmarks(self, feature: int) -> Floats:
        """Return the scaled values around which the boundary may have detail too small for an even grid."""

    def values(self, X: ArrayLike) -> Floats:
        """Return the function's value at (n, d) points in the user's units."""
        X = as_points(X, self.feature_count)
        values = np.empty(len(X))
        for start in range(0, len(X), _BATCH):
            checkpoint()
            columns = X[start : start + _BATCH].T
            values[start : start + _BATCH] = self.value(*map(self.scaling.along, range(len(columns)), columns))
        return values

    def decide(self, X: Floats) -> Bools:
        return self.values(X) > 0

    @property
    def score(self) -> Score:
        """By default the value is the log odds of +. Any other score must be the value itself."""
        return Score("probability of +", 0.0, 1.0, lambda X: _logistic(self.values(X)), is_probability=True)

    def scores_on(self, across: Floats, up: Floats) -> Floats:
        values = self._on(across, up)
        return _logistic(values) if self.score.is_probability else values

    def sliced(self, row: Floats, axes: Axes) -> "SmoothBoundary":
        return SmoothSlice(self, row, axes)

    def average(self, rows: Floats, axes: Axes, across: Floats, up: Floats) -> Floats:
        votes = np.zeros((len(up), len(across)))
        for row in rows:
            checkpoint()
            votes += self.sliced(row, axes)._on(across, up) > 0
        return votes / len(rows)

    def regions(self, view: Rect) -> list[Floats]:
        return rings_above_zero(*self._grid_in(view))

    def level_lines(self, view: Rect, levels: Sequence[float]) -> list[Floats]:
        """Return (k, 2) polylines along which the value is one of these levels."""
        from contourpy import contour_generator

        generator = contour_generator(*self._grid_in(view), line_type="Separate")
        return [np.asarray(line) for level in levels for line in generator.lines(level)]

    def disagreement(self, world: World) -> float:
        if world.useless:
            return world.disagreement(self.decide)
        return world.lattice_disagreement(self._on(*world.lattice) > 0)

    @cached_property
    def _last_grid(self) -> dict[Rect, tuple[Floats, Floats, Floats]]:
        return {}

    def _grid_in(self, view: Rect) -> tuple[Floats, Floats, Floats]:
        """Return the lines of a grid over the view, and the values on it. The regions and the level lines share it."""
        if (grid := self._last_grid.get(view)) is None:
            across, up = self._lines(0, view.left, view.right), self._lines(1, view.bottom, view.top)
            self._last_grid.clear()
            grid = self._last_grid[view] = across, up, self._on(across, up)
        return grid

    def _on(self, across: Floats, up: Floats) -> Floats:
        return self.value_grid(self.scaling.along(0, across), self.scaling.along(1, up))

    def _lines(self, feature: int, low: float, high: float) -> Floats:
        marks = np.clip(self.scaling.restore(feature, self.landmarks(feature)), low, high)
        return np.sort(np.append(spaced(low, high, LINES), marks[(marks > low) & (marks < high)]))


@dataclass(frozen=True, eq=False)
class SmoothSlice(SmoothBoundary):
    """This is a smooth boundary on the plane of two features, with the others held at one row's values."""

    whole: SmoothBoundary
    row: Floats
    axes: Axes

    @cached_property
    def scaling(self) -> Scaling:  # type: ignore[override]
        return self.whole.scaling.of_features(self.axes)

    @cached_property
    def scaled_row(self) -> Floats:
        return self.whole.scaling(self.row[None])[0]

    def value(self, *features: Floats) -> Floats:
        columns = [np.broadcast_to(held, features[0].shape) for held in self.scaled_row]
        columns[self.axes[0]], columns[self.axes[1]] = features
        return self.whole.value(*columns)

    def landmarks(self, feature: int) -> Floats:
        return self.whole.landmarks(self.axes[feature])

    @property
    def score(self) -> Score:
        score = self.whole.score
        return score._replace(at=lambda X: score.at(completed(as_points(X), self.row, self.axes)))


class SmoothHypothesis(SmoothBoundary):
    """This smooth boundary was fitted to training points, and can be written as rules."""

    training: Floats

    @abstractmethod
    def _draft(self, names: Names, more: int) -> Draft:
        """Write the rules with `more` digits than usual."""

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        X = with_others(self.training, points)
        return faithful_rules(lambda more: self._draft(names, more), X, self.decide(X), names)

    def rules_above(self, threshold: float, names: Names, points: ArrayLike | None) -> str:
        if not math.isfinite(level := self._value_at(threshold)):
            return Constant(level < 0).rules(names)

        def draft(more: int) -> Draft:
            (text, value), printed = self._draft(names, more), rounded(level, 5 + more)
            lines = [self._restated(line, printed, more) for line in text.split("\n")]
            return Draft("\n".join(lines), lambda X: value(X) - printed)

        X = with_others(self.training, points)
        return faithful_rules(draft, X, self.score.at(X) > threshold, names)

    def _restated(self, line: str, level: float, more: int) -> str:
        """Return a line of the rules as it reads when + needs a value above this level, and not above 0."""
        return _SUM_RULE.format(written(level)) if line == _SUM_RULE.format(0) else line

    def source_above(self, threshold: float) -> str:
        """Raise the limit that ends the `source`. Its last line must be `return value > limit`."""
        if not math.isfinite(level := self._value_at(threshold)):
            return Constant(level < 0, fitted_features=self.feature_count).source()
        return f"{self.source().rstrip()} + LEVEL\n\n\nLEVEL = {level!r}  # where the score is {threshold!r}\n"

    def _value_at(self, threshold: float) -> float:
        """Return the value at which the score equals a threshold. It is infinite if that decides every point."""
        if not self.score.is_probability:
            return threshold
        if not 0 <= threshold < 1:
            return math.copysign(math.inf, threshold)
        return math.log(threshold / (1 - threshold)) if threshold else _LEAST_LOG_ODDS

    def printed_scaling(self, names: Names, digits: int) -> tuple[list[str], Scaling]:
        """Return the lines that define the scaled features, and the scaling that their rounded numbers give."""
        named = list(zip(scaled_names(self.feature_count), names, strict=True))
        if self.scaling.is_identity:
            return [f"{letter} = {name}" for letter, name in named], self.scaling
        lines, centres, spreads = [], np.zeros(self.feature_count), self.scaling.spread.copy()
        for feature, (letter, name) in enumerate(named):
            if np.isfinite(spreads[feature]):
                centres[feature] = self.scaling.rounded(feature, self.scaling.centre[feature], digits)
                spreads[feature] = rounded(spreads[feature], digits)
                shift = f"{'+' if centres[feature] < 0 else '−'} {written(abs(centres[feature]))}"
                lines.append(f"{letter} = ({name} {shift}) / {written(spreads[feature])}")
            else:
                lines.append(f"{letter} = 0, as {name} never varied")
        return lines, Scaling(centres, spreads, self.scaling.blur)
