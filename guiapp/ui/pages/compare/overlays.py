"""These marks and line styles suit panels that are small and many."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from guiapp.ui.plots.canvas.marks import Mark, Projection
from guiapp.ui.theme import theme

LINE_LOOKS = tuple((colour, style) for style in ("solid", "dashed") for colour in ("text", "cross", "test"))
"""Each panel has one colour and line style in every plot. Blue, green and red already have meanings."""


@dataclass(frozen=True)
class Shrinking:
    """The symbols of this mark shrink on a small plane, where they would bury the regions."""

    mark: Mark

    def paint(self, painter: QPainter, projection: Projection) -> None:
        area = projection.area
        scale = 1.0 if min(area.width(), area.height()) > theme().scaled(200) else 0.7 / theme().weight ** 0.5
        painter.save()
        painter.scale(scale, scale)
        self.mark.paint(painter, projection._replace(area=QRectF(area.topLeft() / scale, area.size() / scale)))
        painter.restore()
