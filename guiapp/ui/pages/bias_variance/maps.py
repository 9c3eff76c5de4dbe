"""These maps show a classifier's latest fits, their mean vote, and where the bias and the variance lie."""

from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from guiapp.model.arrays import Floats
from guiapp.model.evaluation.bias_variance import BiasVariance
from guiapp.model.geometry import FRUIT_PLANE
from guiapp.model.worlds.world import World
from guiapp.session.bias_variance.runs import FITS_SHOWN, LatestFits
from guiapp.session.data.dataset import Dataset
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.legend import Legend
from guiapp.ui.plots.canvas.marks import Lines, Mark, Picture, Projection
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.cloud import TRUTH_KEY, Cloud, class_keys, fill_marks, shading_marks, true_boundary
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import Label, Line, boxed, column, describe, row


@dataclass(frozen=True, eq=False)
class Heat:
    """This (k, k) map over the plane is blank at 0, and tinted ever more strongly towards 1 and −1."""

    values: Floats
    positive: str
    negative: str = "panel"
    strength: float = 0.8

    def paint(self, painter: QPainter, projection: Projection) -> None:
        low, blank, high = (np.array(theme().colour(role).getRgb()) for role in (self.negative, "panel", self.positive))
        values = self.values[..., None]
        rgba = blank + self.strength * np.abs(values) * (np.where(values < 0, low, high) - blank)
        Picture(rgba.round(), FRUIT_PLANE, smooth=True).paint(painter, projection)


def _signs(votes: Floats) -> list[Mark]:
    """Mark the majority's label on a coarse grid, so that the map reads without its colours."""
    cells = np.arange(3, len(votes), 6)
    rows, columns = np.meshgrid(cells, cells, indexing="ij")
    places = FRUIT_PLANE.low + (np.stack([columns, rows], axis=-1) + 0.5) / len(votes) * FRUIT_PLANE.span
    share = votes[rows, columns]
    return [Symbols(places[share > 0.5], "+", "text", 5), Symbols(places[share < 0.5], "-", "text", 5)]


def _bare_plane(name: str, tip: str) -> Canvas:
    canvas = Canvas(name, tip)
    canvas.across.bare = canvas.up.bare = True
    canvas.keys = [TRUTH_KEY]
    canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    canvas.set_view(FRUIT_PLANE)
    canvas.set_marks("edge", [Lines([FRUIT_PLANE.corners()], "faint", 2, closed=True)], depth=3)
    return canvas


class Map(QWidget):
    def __init__(self, panel_id: str, title: str, scale: str, tip: str) -> None:
        super().__init__()
        self.canvas = _bare_plane(title, tip)
        self.panel = Panel(panel_id, self.canvas, caption=scale, box=self)
        self.setLayout(column(row(Label(title, "heading"), (Line(scale, "small"), 1)), (self.canvas, 1), spacing=2))
        describe(self, title, f"{tip} Colour is on the x axis and weight on the y axis.")


class MapViews(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.last = Map(
            "last_fit",
            "Last fit",
            "and its training set",
            "The fit to the newest training set, averaged over any useless features.",
        )
        self.mean = Map(
            "mean_fit",
            "Mean fit",
            "blank: the fits split evenly",
            "The share of all the fits that say + at each place.",
        )
        self.bias2 = Map("bias_map", "Bias²", "from 0 (blank) to 1", "Where the mean fit misses the truth.")
        self.variance = Map(
            "variance_map",
            "Variance",
            "from 0 (blank) to 0.25",
            "Where the fits disagree with one another.",
        )
        self._maps = (self.last, self.mean, self.bias2, self.variance)
        self.earlier = [_bare_plane("Earlier fit", "The fit to another training set.") for _ in range(FITS_SHOWN - 1)]
        for canvas in self.earlier:
            canvas.setMinimumSize(30, 30)
        planes: list[QWidget] = [*self.earlier, *self._maps]
        for widget in planes:  # so that only the stretch factors share out the room
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.last.canvas.keys = [*class_keys(Dataset().classes), TRUTH_KEY]
        thumbnails = boxed(row(*((canvas, 1) for canvas in self.earlier), spacing=4))
        earlier = Panel("earlier_fits", thumbnails, "Earlier fits", is_figure=False)
        self.panels: list[AnyPanel] = [*(each.panel for each in self._maps), earlier]
        self.setLayout(
            column(
                (earlier.under_heading((Legend(self.last.canvas.keys), 4)), 4),
                (row((self.last, 1), (self.mean, 1), spacing=8), 9),
                (row((self.bias2, 1), (self.variance, 1), spacing=8), 9),
                spacing=4,
            )
        )

    def show_world(self, world: World) -> None:
        for each in self._maps:
            each.canvas.set_marks("truth", [true_boundary(world)], depth=2)

    def show_fits(self, fits: LatestFits | None) -> None:
        newest_first = fits.shadings[::-1] if fits else []
        for canvas, shading in zip_longest([self.last.canvas, *self.earlier], newest_first):
            marks_of = shading_marks if canvas is self.last.canvas else fill_marks  # edges would fill a thumbnail
            canvas.set_marks("fit", marks_of(shading) if shading else [])
        self.last.canvas.set_marks("points", [Cloud(fits.X, fits.y, np.zeros_like(fits.y))] if fits else [], depth=1)

    def show_result(self, result: BiasVariance | None) -> None:
        if result is None:
            for each in self._maps[1:]:
                each.canvas.set_marks("map", [])
            return
        self.mean.canvas.set_marks(
            "map", [Heat(2 * result.vote_map - 1, "positive", "negative", 0.45), *_signs(result.vote_map)]
        )
        self.bias2.canvas.set_marks("map", [Heat(result.bias2_map, "text")])
        self.variance.canvas.set_marks("map", [Heat(4 * result.variance_map, "text")])
