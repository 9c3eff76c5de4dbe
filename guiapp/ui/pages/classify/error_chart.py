"""A chart of the three errors."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal

from guiapp.model.arrays import Floats
from guiapp.model.evaluation.curves import ErrorCurve
from guiapp.model.geometry import Rect
from guiapp.model.settings import Setting
from guiapp.session.text.phrases import number
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import BEST_KEY, ERROR_KEYS, Key
from guiapp.ui.plots.canvas.marks import Mark, Rule, Text, Wash
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.workspace import Workspace

_NO_POINTS = "Paint some points to see this plot."
_BEST_TRUE_KEY = Key("best by true error", "true", "star")


class ErrorChart(Chart):
    shown = Signal()
    """It has a new curve, and perhaps new keys."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(name)
        self._workspace = workspace
        self.up.percent = True
        self.curve: ErrorCurve | None = None
        self.stars_truth = False
        """With no validation points, the star goes to the best size by true error, which is written beside it."""

    def show_curve(
        self,
        curve: ErrorCurve | None,
        name: str,
        empty: str = _NO_POINTS,
        upto: int | None = None,
        setting: Setting | None = None,
        more: Sequence[Series] = (),
    ) -> None:
        """Draw a curve, or only `upto` of its points on axes with room for all. `setting` declares the x axis.

        `more` are other shares to draw beside the errors.
        """
        log, self.across.whole = bool(setting and setting.log), not setting or setting.whole
        steady = self._workspace.history.in_gesture and name == self.x_name and self.curve is not None
        self.set_marks("faded", [])
        self.curve, self.x_name, self.across.log = curve, name, log
        if curve is None or not len(curve.complexity):
            self.across.log = False
            self.set_titles(name, "")
            self.set_marks("best", [])
            self.mark(None)
            self.show_series([], Rect(0, 10, 0, 0.5), empty)
            self.shown.emit()
            return
        x, self.up.percent = curve.complexity.astype(float), curve.metric.is_share
        lines = {key: errors for role, key in ERROR_KEYS.items() if (errors := getattr(curve, role)) is not None}
        highest = max(float(np.fmax.reduce(errors, initial=0)) for errors in lines.values())
        left, right = _log_range(x, self.across.whole) if log else _linear_range(x, setting)
        top = max([0.5, math.ceil(highest * 10) / 10, *(min(each.y.max(), 1.0) for each in more)])
        view = Rect(left, right, -0.01, math.ceil(top * 10) / 10)
        if steady:  # ranges may grow during a drag, but never jump back
            view = view._replace(right=max(view.right, self.view.right), top=max(view.top, self.view.top))
        self.dots = setting is not None
        series = [Series(key, x[:upto], errors[:upto]) for key, errors in lines.items()]
        self.show_series([*map(self._drawn, series), *more], view)
        self.set_titles(name, "")
        marks: list[Mark] = []
        if curve.best is not None and curve.validation is not None:
            marks.append(
                Symbols(np.array([[curve.best, curve.validation[x == curve.best][0]]]), "star", "validation", 15)
            )
            self.keys = [*self.keys, BEST_KEY]
        elif self.stars_truth and curve.true is not None and not np.isnan(curve.true).any():
            best = curve.best_by("true")
            place = np.array([best, curve.true[x == best][0]])
            marks += [Symbols(place[None], "star", "true", 13), Text(place, number(best), "true", (1, 1), bold=True)]
            self.keys = [*self.keys, _BEST_TRUE_KEY]
        self.set_marks("best", marks, depth=3)
        self.shown.emit()

    def _drawn(self, series: Series) -> Series:
        return series

    def fade(self) -> None:
        """Fade the curves, which are out of date, while their successors are being fitted."""
        self.set_message("")
        notice = Text(self.view.low + self.view.span / 2, "Fitting…", "muted")
        self.set_marks("faded", [Wash("panel", 0.8), notice], depth=5)

    def mark(self, x: float | None) -> None:
        marks = [] if x is None or self.curve is None else [Rule(x, width=2)]
        if marks != list(self.marks("now")):
            self.set_marks("now", marks, depth=2)


def _log_range(x: Floats, whole: bool) -> tuple[float, float]:
    """Return the ends of a log axis, with a little room at both. A size of 0 is drawn at the left edge."""
    sizes = np.append(x[x > 0], [1, 4] if whole else [] if x.any() else [1])
    low, high = float(sizes.min()), float(sizes.max())
    room = max(high / low, 10) ** (0.015 if x.all() else 0.08)
    return low / room, high * room


def _linear_range(x: Floats, setting: Setting | None) -> tuple[float, float]:
    whole = not setting or setting.whole
    return min(setting.low, x[0]) if setting else 0, (_roomy(x[-1]) if whole else x[-1] or 1) * 1.03


def _roomy(largest: float) -> float:
    """Return a round end for an axis, so that it seldom has to move."""
    step = 4 if largest <= 40 else 10 ** math.floor(math.log10(largest)) / 2
    return float(max(4, math.ceil(largest / step) * step))
