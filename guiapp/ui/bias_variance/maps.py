"""A classifier: its latest fits, their mean vote, and where on the plane the bias and the variance lie."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from guiapp.model.arrays import Floats
from guiapp.model.bias_variance import BiasVariance
from guiapp.model.geometry import FRUIT_PLANE
from guiapp.model.worlds import World
from guiapp.session.bias_variance_runs import LatestFits
from guiapp.ui.canvas.canvas import Canvas
from guiapp.ui.canvas.legend import Key, Legend
from guiapp.ui.canvas.marks import Lines, Picture, Projection
from guiapp.ui.plane.cloud import TRUTH_KEY, Cloud, shading_marks
from guiapp.ui.theme import theme
from guiapp.ui.widgets import Label, Line, column, describe, row


@dataclass(frozen=True, eq=False)
class Heat:
    """A (k, k) map of values from 0 to 1 over the plane, shaded from one colour to another."""

    values: Floats
    low: str
    high: str
    strength: float = 1.0
    """How much of the high colour a value of 1 gets."""

    def paint(self, painter: QPainter, projection: Projection) -> None:
        low, high = (np.array(theme().colour(role).getRgb()) for role in (self.low, self.high))
        rgba = low + self.strength * self.values[..., None] * (high - low)
        Picture(rgba.round(), FRUIT_PLANE, smooth=True).paint(painter, projection)


class Map(QWidget):
    def __init__(self, title: str, scale: str, tip: str) -> None:
        super().__init__()
        self.canvas = Canvas(title, tip)
        self.canvas.across.bare = self.canvas.up.bare = True
        self.canvas.keys = [TRUTH_KEY]
        self.canvas.set_view(FRUIT_PLANE)
        self.canvas.set_marks("edge", [Lines([FRUIT_PLANE.corners()], "faint", 2, closed=True)], depth=3)
        self.setLayout(column(row(Label(title, "heading"), (Line(scale, "small"), 1)), (self.canvas, 1), spacing=2))
        describe(self, title, f"{tip} Colour runs across and weight up.")


class MapViews(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.last = Map("Last fit", "and its training set", "Faint outlines are the fits just before it.")
        self.mean = Map("Mean fit", "orange: all say +", "The share of all the fits that say + at each place.")
        self.bias2 = Map("Bias²", "from 0 (blank) to 1", "Where the mean fit misses the truth.")
        self.variance = Map("Variance", "from 0 (blank) to 0.25", "Where the fits disagree with one another.")
        self._maps = (self.last, self.mean, self.bias2, self.variance)
        grid = QGridLayout()
        grid.setSpacing(8)
        for index, each in enumerate(self._maps):
            grid.addWidget(each, *divmod(index, 2))
            grid.setColumnStretch(index % 2, 1)
        keys = [Key("sweet", "positive", "+"), Key("not sweet", "negative", "-"), Key("earlier fits", "faint")]
        self.last.canvas.keys = [*keys, TRUTH_KEY]
        self.setLayout(column((grid, 1), Legend(self.last.canvas.keys), spacing=3))

    def views(self) -> dict[str, QWidget]:
        return {each.accessibleName(): each.canvas for each in self._maps}

    def show_world(self, world: World) -> None:
        truth = [Lines(world.boundary(), "true", 2, "dotted")]
        for each in self._maps:
            each.canvas.set_marks("truth", truth, depth=2)

    def show_fits(self, fits: LatestFits | None) -> None:
        marks = []
        if fits:
            *earlier, last = fits.shadings
            marks = shading_marks(last)[:2]
            marks.append(Lines([ring for each in earlier for ring in each.rings], "muted", alpha=0.35, closed=True))
            marks += [Lines(last.rings, "text", 1.3, closed=True), Cloud(fits.X, fits.y, np.zeros_like(fits.y))]
        self.last.canvas.set_marks("fits", marks)
        self.last.canvas.set_message("" if fits else "Draw a training set to begin.")

    def show_result(self, result: BiasVariance | None) -> None:
        if result is None:
            for each in self._maps[1:]:
                each.canvas.set_marks("map", [])
            return
        self.mean.canvas.set_marks("map", [Heat(result.vote_map, "negative_fill", "positive", 0.7)])
        self.bias2.canvas.set_marks("map", [Heat(result.bias2_map, "panel", "text", 0.8)])
        self.variance.canvas.set_marks("map", [Heat(4 * result.variance_map, "panel", "text", 0.8)])
