"""This chart shows each coefficient against the strength of its penalty."""

import numpy as np

from guiapp.model.geometry import Rect
from guiapp.model.learners.penalties import CoefficientPaths
from guiapp.session.text.phrases import number
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Lines, Mark, Rule
from guiapp.ui.plots.canvas.symbols import Symbols

_PATH, _ZERO = Key("a coefficient", "accent"), Key("exactly 0 from here", "text", "o")
_MOST_READ_OUT = 4


class PathChart(Chart):
    def __init__(self) -> None:
        super().__init__("Coefficient paths", "λ", "coefficient")
        self.across.log = True
        self.x_text = lambda x: f"largest at λ = {number(x)}"
        self.paths: CoefficientPaths | None = None
        self.set_view(Rect(1e-8, 1e3, -1, 1))

    def show_paths(self, paths: CoefficientPaths | None, strength: float, rescale: bool, empty: str = "") -> None:
        """Show the paths. The y axis fits those at this λ, as a far smaller λ would flatten all the rest."""
        first, self.paths = self.paths is None, paths if paths and paths.names else None
        self.set_marks("now", [Rule(strength, width=2)] if self.paths else [], depth=2)
        if self.paths is None:
            self.show_series([], message=empty)
            self.set_marks("zeros", [])
            return
        strengths, names, values = self.paths
        if rescale or first:
            largest = abs(values).max(axis=1)
            calm = largest[largest > 0][-6:].max(initial=0)
            reach = 1.1 * min(largest.max(), 2.5 * max(abs(self.paths.at(strength)).max(), calm)) or 1.0
            self.set_view(Rect(float(strengths[0]), float(strengths[-1]), -float(reach), float(reach)))
        self.show_series(
            [Series(_PATH._replace(text=name), strengths, y) for name, y in zip(names, values.T, strict=True)]
        )
        # Thinner than the usual lines, as there can be ninety.
        lines = [np.column_stack([strengths, y]) for y in values.T]
        self.set_marks("series", [Lines(lines, _PATH.colour, 1.3, alpha=0.9 if len(lines) < 20 else 0.5)], depth=1)
        zeros = self.paths.zero_from()
        rings: list[Mark] = [Symbols(np.column_stack([zeros, np.zeros_like(zeros)]), _ZERO.look, _ZERO.colour, 8)]
        self.set_marks("zeros", rings, depth=3)
        self.keys = [_PATH, _ZERO] if len(zeros) else [_PATH]

    def _read_out(self, x: float | None) -> None:
        """Read out only the largest few coefficients, since there is no room for more."""
        every = self.series
        if x is not None and every and self.paths:
            largest = self.paths.largest_at(self._snap(x))[:_MOST_READ_OUT]
            self.series = [every[term] for term in largest] or every[:_MOST_READ_OUT]
        super()._read_out(x)
        self.series = every
