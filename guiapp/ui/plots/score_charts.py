"""On these charts each place stands for a threshold: the histograms of the scores, and the curves that they give."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from guiapp.model.arrays import Floats
from guiapp.model.evaluation.ranking import Ranking
from guiapp.model.geometry import Rect
from guiapp.model.notation import written
from guiapp.session.text.phrases import percent
from guiapp.session.threshold.curves import BEST, Curve, CurveKind, ScoreCurves, by_threshold
from guiapp.session.threshold.summary import ThresholdSummary
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import ERROR_KEYS, Key
from guiapp.ui.plots.canvas.marks import Lines, Mark, Rule, Text, Tiles
from guiapp.ui.plots.canvas.pixmap_cache import CachedPixmap
from guiapp.ui.plots.canvas.symbols import Symbols

NO_SCORE = "This model gives only labels, so it has no threshold.\nChoose another learner to see this plot."
UNIT_SQUARE = Rect(-0.02, 1.02, -0.03, 1.03)
DIAGONAL = Lines(np.array([[(0.0, 0.0), (1.0, 1.0)]]), "faint")

BEST_POSSIBLE_KEY = Key("best possible", "muted", "dash-dot")

_KEYS = ERROR_KEYS | {BEST: BEST_POSSIBLE_KEY}
_NO_PROBABILITY = "Calibration is for probabilities, and this model's score is not one."
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}


class ScoreChart(Chart):
    """A drag emits `picked` with a threshold. Its curves are drawn once, and only the threshold's marks move."""

    stepped = Signal(int)
    """An arrow key asks for the next threshold down (−1) or up (1)."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setAccessibleDescription("Drag, or press the arrow keys, to move the threshold.")
        self._drawn: object = None
        self._along: list[tuple[Ranking, Curve]] = []
        """A drag follows one of these curves. With none, the x axis is the threshold."""
        self._followed: tuple[Ranking, Curve] | None = None
        self._can_pick = False

    @property
    def is_dragged(self) -> bool:
        return self._dragging

    def blank(self, message: str) -> None:
        self._start(None, "", "")
        self.across.bare = self.up.bare = True
        self.show_series([], message=message)
        self.lay_out()

    def _start(self, drawn: object, across: str, up: str) -> None:
        for layer in self.layers:
            self.set_marks(layer, [])
        self._drawn, self._along, self._can_pick, self.x_name = drawn, [], False, across
        self.across.bare = self.up.bare = False
        self.set_titles(across, up)

    def _keep(self, series: Sequence[Series], view: Rect, beneath: Sequence[Mark] = ()) -> None:
        """Show the series, and keep their picture."""
        self.show_series(series, view)
        self.set_marks("series", [CachedPixmap([*beneath, *reversed(self.marks("series"))])], depth=1)
        self.lay_out()

    def _mark_threshold(self, threshold: float) -> None:
        at = min(max(threshold, self.view.left), self.view.right)
        middle = np.array([[at, (self.view.bottom + self.view.top) / 2]])
        self.set_marks("now", [Rule(at, width=2), Symbols(middle, "handle", "text", 12)], depth=3)

    def _threshold_at(self, pixel: QPointF) -> tuple[float, Mark]:
        """Return the threshold that a pixel stands for, and a mark that shows it."""
        if not self._along:
            x = min(max(float(self.projection.place(pixel)[0]), self.view.left), self.view.right)
            threshold = round(x, 2 - math.floor(math.log10(self.view.span[0] / 2))) + 0.0
            return threshold, Rule(threshold, written(threshold), "muted", width=1)

        def distances(curve: Curve) -> Floats:
            return np.hypot(*(self.projection.pixels(curve.places) - (pixel.x(), pixel.y())).T)

        if not (self._dragging and self._followed):
            self._followed = min(self._along, key=lambda each: distances(each[1]).min())
        ranking, curve = self._followed
        nearest = int(distances(curve).argmin())
        threshold = ranking.threshold_at(int(curve.cuts[nearest]))
        return threshold, Text(curve.places[nearest], f"threshold {written(threshold)}", side=(1, 1), framed=True)

    def _read_out(self, x: float | None) -> None:
        self.set_marks("readout", [])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._followed = None
        if self._can_pick:
            super().mousePressEvent(event)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._can_pick:
            return
        threshold, mark = self._threshold_at(event.position())
        is_pointing = not self._dragging and self.area.contains(event.position())
        self.set_marks("readout", [mark] if is_pointing else [], depth=9)
        if self._dragging:
            self.picked.emit(threshold)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._can_pick and (step := _STEPS.get(Qt.Key(event.key()))):
            self.stepped.emit(-step if self._along else step)  # A lower threshold lies further along a curve.
        else:
            event.ignore()


class ScoreHistograms(ScoreChart):
    """The + points rise above the middle line and the − points hang below it, each as shares of their own class."""

    def show_summary(self, summary: ThresholdSummary) -> None:
        curves, threshold = summary.curves, summary.threshold
        if curves.score is None or threshold is None:
            self.blank(NO_SCORE)
            return
        if self._drawn != (curves, summary.counted):
            self._start((curves, summary.counted), curves.score.name[:1].lower() + curves.score.name[1:], "")
            self._draw(curves, curves.rankings[summary.counted])
        says_positive = np.array([[(threshold, self.view.bottom), (self.view.right, self.view.top)]])
        self.set_marks("says", [Tiles(says_positive, "positive_fill")] if threshold < self.view.right else [])
        self._mark_threshold(threshold)
        self._name_classes(curves.rankings[summary.counted], threshold)

    def _name_classes(self, ranking: Ranking, threshold: float) -> None:
        """Write from the middle away from the threshold, so that its line never crosses the words."""
        middle = (self.view.left + self.view.right) / 2
        away = -1 if threshold > middle else 1
        classes = (ranking.positives, 1, "+", "positive"), (ranking.negatives, -1, "−", "negative")
        names = [
            Text((middle, side * 1.1), f"the {sign} points, {round(amounts.sum()):,} in all", colour, (away, side))
            for amounts, side, sign, colour in classes
        ]
        self.set_marks("names", names, depth=2)

    def _draw(self, curves: ScoreCurves, ranking: Ranking) -> None:
        edges, (plus, minus) = curves.edges, ranking.histograms(curves.edges)
        self._can_pick, self.up.bare, self.grid = True, True, (False, False)
        marks: list[Mark] = [Rule(0, colour="faint", level=True, width=1)]
        gap = np.ptp(edges) / 400
        for shares, side, colour in ((plus, 1, "positive"), (minus, -1, "negative")):
            heights = side * np.maximum(shares / max(plus.max(), minus.max()), 0.06)  # However rare, it stays visible.
            bars = np.column_stack([edges[:-1] + gap, np.zeros(len(shares)), edges[1:] - gap, heights])
            marks.append(Tiles(bars[shares > 0].reshape(-1, 2, 2), colour))
        self._keep([], Rect(*curves.ends, -1.1, 1.1), marks)
        centres = (edges[:-1] + edges[1:]) / 2
        self.series = [
            Series(Key("share of the + points", "positive", "fill"), centres, plus),
            Series(Key("share of the − points", "negative", "fill"), centres, minus),
        ]
        self.keys = [each.key for each in self.series]


class ThresholdCurves(ScoreChart):
    def show_rates(self, summary: ThresholdSummary, kind: CurveKind) -> None:
        """Show the ROC curves or the precision–recall curves."""
        curves = summary.curves
        rankings = {role: each for role, each in curves.rankings.items() if kind.area(each) is not None}
        if curves.score is None or not rankings:
            self.blank(NO_SCORE if rankings else "This curve needs points of both classes.")
            return
        if self._drawn != (curves, kind):
            self._start((curves, kind), kind.across, kind.up)
            self._can_pick = self.across.percent = self.up.percent = True
            lines = {role: kind.curve(ranking) for role, ranking in rankings.items()}
            self._along = [(rankings[role], curve) for role, curve in lines.items() if role != BEST]
            keys = {role: _KEYS[role]._replace(text=kind.caption(_KEYS[role].text, rankings[role])) for role in lines}
            series = [Series(keys[role], *curve.line.T) for role, curve in lines.items()]
            self._keep(series, UNIT_SQUARE, [DIAGONAL] if kind.has_diagonal else [])
        places = {role: kind.place(summary.measures[role]) for role in rankings if role != BEST}
        marks = [Symbols(np.array([place]), "handle", role, 11) for role, place in places.items() if place]
        self.set_marks("now", marks, depth=3)

    def show_by_threshold(self, summary: ThresholdSummary) -> None:
        curves, metric, threshold = summary.curves, summary.metric, summary.threshold
        if curves.score is None or threshold is None:
            self.blank(NO_SCORE)
            return
        if self._drawn != (curves, metric.at_usual_threshold):
            self._start((curves, metric.at_usual_threshold), "threshold", "")
            self._draw_by_threshold(summary)
        self._mark_threshold(threshold)

    def _draw_by_threshold(self, summary: ThresholdSummary) -> None:
        curves = summary.curves
        self._can_pick, self.across.percent, self.up.percent = True, False, summary.metric.is_share
        roles = [role for role in curves.rankings if role != BEST]
        lines = {role: by_threshold(curves.rankings[role], summary.metric, *curves.ends) for role in roles}
        top = max(float(np.fmax.reduce(line[:, 1], initial=0.01)) for line in lines.values())
        series = [Series(_KEYS[role], *line.T) for role, line in lines.items()]
        self._keep(series, Rect(*curves.ends, -0.03 * top, 1.05 * top))
        if (best := summary.best_place) is not None:
            self.set_marks("best", [Symbols(np.array([best]), "star", summary.chooser, 15)], depth=4)
            self.keys = [*self.keys, Key(f"best by {summary.chooser}", summary.chooser, "star")]

    def show_calibration(self, summary: ThresholdSummary) -> None:
        curves = summary.curves
        if not (curves.score and curves.score.is_probability):
            self.blank(_NO_PROBABILITY if curves.score else NO_SCORE)
            return
        if self._drawn == (curves, "calibration"):
            return
        self._start((curves, "calibration"), "predicted probability of +", "share that is +")
        self.across.percent = self.up.percent = True
        bins = {role: ranking.calibration() for role, ranking in curves.rankings.items() if role != BEST}
        marks: list[Mark] = [DIAGONAL]
        for role, each in bins.items():  # A dot's area grows with its share of the points.
            for predicted, observed, share in zip(*each, strict=True):
                marks.append(Symbols(np.array([[predicted, observed]]), "dot", role, round(4 + 9 * share**0.5)))
        keys = {role: _KEYS[role]._replace(text=f"{role}: gap {percent(each.gap)}") for role, each in bins.items()}
        series = [Series(keys[role], each.predicted, each.observed) for role, each in bins.items()]
        self._keep(series, UNIT_SQUARE, marks)
        self.keys = [*self.keys, Key("calibrated", "faint")]
