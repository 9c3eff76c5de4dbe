"""A histogram of trials, with the bound as a line. Clicking a bar, or the arrow keys, choose a trial."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from guiapp.model.geometry import Rect
from guiapp.model.theory.experiments.histogram import Histogram
from guiapp.session.text.phrases import counted, percent
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.marks import Bars, Mark, Rule, Text
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.widgets.controls import claims_moving_key


class HistogramView(Canvas):
    chosen = Signal(int)
    """It carries the number of a trial."""

    def __init__(self, name: str, across: str, noun: str = "trial", plural: str = "") -> None:
        super().__init__(name)
        self.histogram: Histogram | None = None
        self.readout = ""
        self._nouns = noun, plural or noun + "s"
        self._trial: int | None = None
        self.grid = (False, True)
        self.across.percent = self.up.percent = True
        self.set_titles(across, f"share of {self._nouns[1]}")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_sides(self, two_sided: bool) -> None:
        """Title the x axis for a gap in one direction, or in both."""
        gap = "true error − training error"
        self.set_titles(f"gap: |{gap}|" if two_sided else f"gap: {gap}", self.up.title)

    def allow_choosing(self) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleDescription("The arrow keys choose a trial from the next bar; Space, another from this one.")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_histogram(self, histogram: Histogram, *marks: Mark, past: str = "true") -> None:
        self.histogram = histogram
        edges = histogram.edges
        span = edges[-1] - edges[0]
        self.set_view(Rect(edges[0], edges[-1] + 0.04 * span, 0, min(1.3 * histogram.shares.max(), 1.19)))
        bars = [
            Bars(edges, np.where(histogram.past, 0, histogram.shares), "faint", 1),
            Bars(edges, np.where(histogram.past, histogram.shares, 0), past, 1),
        ]
        shown = [*bars, *marks]
        if histogram.limit > self.view.right:
            text = f"the bound is off the scale, at {percent(histogram.limit)} →"
            shown.append(Text((self.view.right, self.view.top), text, side=(-1, 1)))
        self.set_marks("bars", shown)
        self._read_out(None)
        self.show_trial(self._trial)

    def show_trial(self, trial: int | None) -> None:
        self._trial = trial
        marks: list[Mark] = []
        if (histogram := self.histogram) and trial is not None and trial < len(histogram.values):
            bar = histogram.bar_of(histogram.values[trial])
            middle = histogram.edges[bar : bar + 2].mean()
            marks.append(
                Symbols(np.array([[middle, histogram.shares[bar] + self.projection.reach(9)[1]]]), "star", "text", 15)
            )
        self.set_marks("trial", marks, depth=2)

    def _read_out(self, x: float | None) -> None:
        self.readout = ""
        if (histogram := self.histogram) and x is not None and histogram.edges[0] <= x < histogram.edges[-1]:
            values = histogram.values[histogram.trials_in(histogram.bar_of(x))]
            if len(values):
                reach = " to ".join(dict.fromkeys(percent(value) for value in (values.min(), values.max())))
                self.readout = f"{reach}\n{counted(len(values), *self._nouns)}"
        place = (x or 0.0, 0.8 * self.view.top)
        marks: list[Mark] = [
            Rule(place[0], colour="faint", width=1),
            Text(place, self.readout, side=(1, 1), framed=True),
        ]
        self.set_marks("readout", marks if self.readout else [], depth=9)

    def _choose_near(self, x: float) -> None:
        if self.histogram and self._trial is not None:
            self.chosen.emit(self.histogram.trial_near(x, self._trial))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._choose_near(self.projection.place(event.position())[0])

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._read_out(self.projection.place(event.position())[0] if self.area.contains(event.position()) else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._read_out(None)

    def event(self, event: QEvent) -> bool:
        return claims_moving_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1, Qt.Key.Key_Space.value: 0}.get(event.key())
        if step is None or not self.histogram or self._trial is None or self._trial >= len(self.histogram.values):
            event.ignore()
        else:
            self.chosen.emit(self.histogram.trial_beside(self._trial, step))
