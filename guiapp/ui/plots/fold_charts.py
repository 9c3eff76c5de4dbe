"""The Choose activity plots the curve, the row of folds, and the ways of choosing side by side."""

import math
from collections.abc import Sequence

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.evaluation.inputs import AnyModel
from guiapp.model.evaluation.metrics import SQUARED_ERROR, ErrorRate, Metric
from guiapp.model.geometry import Rect
from guiapp.session.choosing.folds import Folds
from guiapp.session.choosing.wording import Way, mean_so_far, short_size_text
from guiapp.session.ranges import log_range
from guiapp.session.text.metrics import best_word, metric_text
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import CROSS_KEY, Key
from guiapp.ui.plots.canvas.marks import Lines, Mark, Rule, Text
from guiapp.ui.plots.canvas.symbols import Symbols

_BAR_KEY = Key("standard error", "cross", "solid")
_SIMPLEST_KEY = Key("simplest", "cross", "handle")
_TRUE_KEY, _REPORTED_KEY = Key("true", "true", "dot"), Key("reported", "muted", "o")
_MOST_BARS = 40


def _upright(x: Floats, low: Floats | float, high: Floats | float) -> Floats:
    """Return (n, 2, 2) upright segments, one at each x."""
    return np.stack([np.column_stack(np.broadcast_arrays(x, end)) for end in (low, high)], axis=1).astype(float)


def _axis_title(metric: Metric) -> str:
    if metric == SQUARED_ERROR:
        return "mean squared error"
    return "" if isinstance(metric, ErrorRate) else metric.name


class ChoosingChart(Chart):
    def blank(self, message: str) -> None:
        for layer in self.layers:
            self.set_marks(layer, [])
        self.x_name, self.keys = "", []
        self.across.bare = self.up.bare = True
        self.set_titles("", "")
        self.show_series([], message=message)

    def size_axis(self, learner: AnyModel, sizes: Floats) -> tuple[float, float]:
        """Set the x axis up for these sizes, and give its ends."""
        setting = learner.size_range
        self.across.log, self.across.whole = bool(setting and setting.log), bool(setting and setting.whole)
        self.x_name = learner.size_name
        if not self.across.log:
            room = max(float(np.ptp(sizes)) * 0.03, 0.5 if self.across.whole else 1e-3)
            return float(sizes.min()) - room, float(sizes.max()) + room
        low, high = float(sizes[sizes > 0].min(initial=sizes.max() or 1)), float(sizes.max() or 1)
        room = max(high / low, 10) ** 0.04
        return low / room, high * room


def _squared_range(errors: Floats, ceiling: float) -> tuple[float, float]:
    """Return the ends of a log axis that leaves off what is near 0 and what is far above the ceiling."""
    ceiling = float(np.clip(ceiling or 1.0, 1e-200, 1e250))
    return log_range(
        errors[errors > ceiling * 1e-7].min(initial=ceiling), min(max(errors.max(), ceiling), ceiling * 10)
    )


class CurveChart(ChoosingChart):
    def show_folds(self, folds: Folds) -> None:
        curve, metric = folds.curve, folds.question.metric
        squared = metric == SQUARED_ERROR
        x, mean, bars = curve.complexity.astype(float), curve.mean, curve.standard_error
        best, simplest = curve.index(curve.best), curve.index(curve.within_one_error)
        self.up.percent, self.up.log = metric.is_share, squared
        self.across.bare, self.up.bare, self.dots = False, False, True
        with np.errstate(invalid="ignore"):
            low, high = np.nan_to_num(mean - bars).clip(0), np.nan_to_num(mean + bars)
        if not squared:
            bottom, top = math.floor(low.min() * 20) / 20, max(math.ceil(high.max() * 20) / 20, 0.05)
            # The margin is less than a tick's step, so no tick is negative.
            heights = bottom - 0.03 * max(top - bottom, 0.05), top
        else:
            heights = _squared_range(np.append(mean, low[best]), high[-1 if curve.larger_is_simpler else 0])
        view = Rect(*self.size_axis(folds.question.learner, x), *heights)
        self.show_series([Series(CROSS_KEY, x, mean)], view)
        self.set_titles(self.x_name, _axis_title(metric))
        # If bars at every size would crowd, only the best size and some evenly spaced ones have them.
        if len(x) <= _MOST_BARS:
            with_bars = np.arange(len(x))
        else:
            spacing = np.geomspace if self.across.log and self.across.whole else np.linspace
            spaced = spacing(1, len(x), _MOST_BARS).round().astype(int) - 1
            with_bars = np.union1d(spaced, [best])
        with_bars = with_bars[mean[with_bars] <= view.top]
        limit = Rule(min(curve.limit, 1e300), colour="muted", style="dotted", level=True, width=1)
        segments = _upright(x, np.maximum(low, view.bottom), high)
        self.set_marks("bars", [limit, Lines(segments[with_bars], "cross", 2)])
        places = np.column_stack([x, mean])
        stars = [Symbols(places[[simplest]], "handle", "cross", 13), Symbols(places[[best]], "star", "cross", 15)]
        self.set_marks("best", stars, depth=3)
        now, beyond = folds.size, ""
        if folds.size is None:
            now, beyond = x.max(), f"{short_size_text(folds.question.learner, None)}, off the axis"
        self.set_marks("now", [Rule(now, beyond, width=2)], depth=2)
        self.keys = [CROSS_KEY, _BAR_KEY, Key(best_word(metric), "cross", "star"), _SIMPLEST_KEY]


class FoldRow(ChoosingChart):
    """Each fold's error drops into it, and the mean follows."""

    def show_folds(self, folds: Folds, done: int, current: bool) -> None:
        share, errors = folds.question.metric.is_share, np.minimum(folds.errors, 1e300)
        self.across.percent, self.across.bare, self.up.bare, self.grid = share, False, True, (True, False)
        # The axis runs a little past the largest error. For a share, it goes on to the next tenth.
        largest = float(errors.max())
        right = max(math.ceil(largest * 10.5) / 10, 0.1) if share else largest * 1.1 or 1.0
        self.show_series([], Rect(-0.02 * right, 1.04 * right, 0, 1))
        self.set_titles("", "")
        # Equal errors are stacked. A fold's level is its place in sorted order, less that of the first equal one.
        order = errors.argsort(kind="stable")
        rising = errors[order]
        levels = np.empty(len(errors))
        levels[order] = np.arange(len(errors)) - rising.searchsorted(rising)
        level_height = min(0.14, 0.5 / max(levels.max(), 1))
        places = np.column_stack([errors, 0.14 + levels * level_height])[:done]
        marks: list[Mark] = [Symbols(places[-1:], "halo", "highlight", 20)] if current else []
        marks.append(Symbols(places, "dot", "cross", 9))
        if done:
            mean = min(mean_so_far(folds, done), 1e300)
            value = metric_text(folds.question.metric, mean)
            text = f"mean so far {value}" if done < len(errors) else f"mean {value}"
            marks.append(Rule(mean, text, "cross", CROSS_KEY.look))
        self.set_marks("folds", marks)
        self.keys = [Key(f"fold's {folds.question.metric.name}", "cross", "dot")]


class WaysChart(ChoosingChart):
    """Each way has a band, with the first on top."""

    def _show_bands(self, ends: tuple[float, float], title: str, labels: Sequence[str], marks: list[Mark]) -> None:
        self.across.bare, self.up.bare, self.grid = False, True, (True, False)
        self.show_series([], Rect(*ends, -len(labels), 0))
        self.set_titles(title, "")
        marks += [Rule(-at, colour="border", level=True, width=1) for at in range(1, len(labels))]
        marks += [Text((ends[0], -at), label, side=(1, 1)) for at, label in enumerate(labels)]
        self.set_marks("ways", marks)

    def show_sizes(self, learner: AnyModel, ways: Sequence[Way]) -> None:
        most, marks = max(way.counts.max() for way in ways), list[Mark]()
        for at, way in enumerate(ways):
            bars = _upright(way.sizes, -at - 1, -at - 0.97 + 0.55 * way.counts / most)
            marks.append(Lines(bars, "cross" if at else "validation", 7 if len(way.sizes) < 25 else 2))
        ends = self.size_axis(learner, np.concatenate([way.sizes for way in ways]))
        self._show_bands(ends, learner.size_name, [way.sizes_text for way in ways], marks)

    def show_errors(self, ways: Sequence[Way], metric: Metric) -> None:
        squared = metric == SQUARED_ERROR
        self.across.percent, self.across.log = metric.is_share, squared
        every, marks = np.concatenate([np.append(way.true, way.reported) for way in ways]), list[Mark]()
        if not squared:
            # The ends are round multiples of 0.05, with a little room beyond them.
            low, high = math.floor(every.min() * 20) / 20, math.floor(every.max() * 20 + 1) / 20
            ends = low - 0.005, high * 1.03
        else:
            low, high = _squared_range(every, float(np.median(every)))
            ends = low / 1.2, high * 1.2
        for at, way in enumerate(ways):
            rows = (
                (_TRUE_KEY, way.true, way.typical_true, -0.56),
                (_REPORTED_KEY, way.reported, way.typical_reported, -0.84),
            )
            for key, errors, typical, level_in_band in rows:
                # Each way has a band, one unit below the last. Its dots take seven heights, so that equal errors show.
                level = level_in_band - at
                jitter = 0.12 * (np.arange(len(errors)) % 7 / 6 - 0.5)
                marks.append(Symbols(np.column_stack([errors, level + jitter]), key.look, key.colour, 4))
                marks.append(Lines(_upright(np.array([typical]), level - 0.14, level + 0.14), "text", 2.5))
        self._show_bands(ends, _axis_title(metric), [way.errors_text for way in ways], marks)
        self.keys = [
            *(key._replace(text=f"{key.text} {metric.name}") for key in (_TRUE_KEY, _REPORTED_KEY)),
            Key("median" if squared else "mean", "text"),
        ]
