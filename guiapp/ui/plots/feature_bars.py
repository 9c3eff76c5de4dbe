"""This chart has one named bar for each of a few features."""

from collections.abc import Sequence

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.session.text.phrases import one_line, shortened
from guiapp.ui.plots.canvas.chart import Chart
from guiapp.ui.plots.canvas.marks import Mark, Rule, Text, Tiles

MOST_BARS = 10
_FEWEST_ROWS = 5
"""With fewer bars than this, they would be too thick."""


class FeatureBars(Chart):
    def __init__(self, name: str, colour: str) -> None:
        super().__init__(name)
        self.labels: list[str] = []
        self._colour = colour
        self.up.bare, self.grid, self.inset = True, (True, False), (14, 0)

    def show_bars(
        self, names: Sequence[str], values: Floats, texts: Sequence[str], scale: Floats, bold: int | None = None
    ) -> None:
        """Draw the bars from the top down. The axis has room for all the values in `scale`, and for the labels."""
        longest = float(abs(scale).max()) or 0.1
        left, right = min(float(scale.min()), 0) - 0.12 * longest, 2.8 * longest
        self.across.bare = False
        self.show_series([], Rect(left, right, -max(len(names), _FEWEST_ROWS), 0))
        self.labels = [f"{shortened(one_line(name), 20)}: {text}" for name, text in zip(names, texts, strict=True)]
        middles = -0.5 - np.arange(len(names))
        corners = np.column_stack([np.zeros(len(names)), middles - 0.36, values, middles + 0.36]).reshape(-1, 2, 2)
        marks: list[Mark] = [Rule(0, colour="faint", width=1), Tiles(corners, self._colour)]
        for index, label in enumerate(self.labels):
            marks.append(Text((max(values[index], 0), middles[index]), label, side=(1, 0), bold=index == bold))
        self.set_marks("bars", marks)
        self.setAccessibleDescription("; ".join(self.labels))
        self.lay_out()

    def blank(self, message: str) -> None:
        self.labels, self.across.bare = [], True
        self.set_marks("bars", [])
        self.setAccessibleDescription(message)
        self.show_series([], message=message)
        self.lay_out()
