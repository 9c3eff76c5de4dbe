"""This chart shows bias², variance, noise, their total and the training error, against the model's size."""

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.geometry import Rect
from guiapp.session.bias_variance.runs import NO_LIMIT, Decomposition
from guiapp.session.ranges import log_range
from guiapp.session.text.phrases import percent
from guiapp.ui.pages.bias_variance.keys import PART_KEYS
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Bars, Mark, Rule, Text
from guiapp.ui.plots.canvas.symbols import Symbols

_BEST, _UNSTABLE = Key("least total", "true", "star"), Key("unstable", "true", "o")


def _on_axis(sizes: Floats, log: bool) -> Bools:
    """Mark the sizes that have a place on the axis. A log axis has none for 0."""
    return (sizes != NO_LIMIT) & ((sizes > 0) | (not log))


class SizeChart(Chart):
    def __init__(self) -> None:
        super().__init__("Error by model size", "degree", "mean squared error")
        self.across.whole = True
        self._axes: tuple[object, ...] = ()

    def show_nothing(self, hint: str) -> None:
        self.show_series([], message=hint)
        self.across.bare = self.up.bare = True
        self._axes = ()
        self.lay_out()
        self.set_marks("notes", [])

    def show_result(self, result: Decomposition, size: float | None, rescale: bool) -> None:
        learner, curves, every = result.plan.learner, result.curves, np.array(result.sizes, dtype=float)
        # The axis spans every size, also while some are still being fitted.
        planned = np.array(result.plan.all_sizes, dtype=float)
        log = bool(learner.size_range and learner.size_range.log) and int((planned > 0).sum()) > 1
        sizes, shown = planned[_on_axis(planned, log)], _on_axis(every, log)
        axes = (type(learner), learner.size_setting, sizes[0], sizes[-1])
        if rescale or axes != self._axes:
            self._axes = axes
            self._set_axes(result, sizes, log)
        if len(sizes) == 1:
            self._show_bars({part: float(values[0]) for part, values in curves.items()})
            return
        series = [Series(PART_KEYS[part], every[shown], values[shown]) for part, values in curves.items()]
        self.show_series(series)
        is_best = (every == result.best_size) & result.has_every_size
        totals = np.column_stack([every, np.minimum(curves["true"], self.view.top)])
        if size is None:
            present = Rule(sizes[-1], "no limit →", width=0.1)
        elif log and size == 0:
            present = Rule(sizes[0], "← 0", width=0.1)
        else:
            present = Rule(size)
        marks: list[Mark] = [
            present,
            Symbols(totals[shown & result.unstable], _UNSTABLE.look, _UNSTABLE.colour, 9),
            Symbols(totals[shown & is_best], _BEST.look, _BEST.colour, 16),
        ]
        self.set_marks("notes", marks, depth=2)
        self.keys = [*self.keys, _BEST, _UNSTABLE] if result.unstable.any() else [*self.keys, _BEST]

    def _set_axes(self, result: Decomposition, sizes: Floats, log: bool) -> None:
        learner, curves, classifies = result.plan.learner, result.curves, result.plan.classifies
        backwards, setting, single = learner.larger_is_simpler, learner.size_range, len(sizes) == 1
        if classifies:
            # Bars have labels, which need room above them and above a bare axis.
            bottom, headroom = (-0.012, 0.5) if single else (0.0, 0.2)
            top = np.ceil(max(values.max() for values in curves.values()) * 10 + headroom) / 10
        else:
            total = curves["true"]
            lowest, simplest = max(total.min() / 15, 1e-5), total[-1 if backwards else 0]
            bottom, top = log_range(lowest, max(lowest, min(total.max(), 100 * max(simplest, 1))))
        left, right = (0, 5) if single else (sizes[0], sizes[-1])
        self.x_name = learner.size_name
        self.across.whole, self.across.log, self.across.bare = not setting or setting.whole, log and not single, single
        self.up.log, self.up.percent, self.up.bare = not classifies, classifies, False
        self.set_view(Rect(float(left), float(right), bottom, float(top)))
        if single:
            title = ""
        elif not learner.size_sets_flexibility:
            title = self.x_name
        elif backwards:
            title = f"{self.x_name} (a smaller one is more flexible)"
        else:
            title = f"{self.x_name} (a larger one is more flexible)"
        self.set_titles(title, "error" if classifies else "mean squared error")
        self.lay_out()

    def _show_bars(self, parts: dict[str, float]) -> None:
        """Show the parts as bars, for a learner that has a single size."""
        self.show_series([])
        marks: list[Mark] = []
        for index, (part, value) in enumerate(parts.items()):
            key = PART_KEYS[part]
            marks.append(Bars(index + np.array([0.15, 0.85]), np.array([value]), key.colour))
            marks.append(
                Text((index + 0.5, value), f"{key.text.split()[0].rstrip(':')}\n{percent(value)}", side=(0, -1))
            )
        self.set_marks("notes", marks, depth=2)
