"""These marks suit planes that are small and many."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from guiapp.ui.plots.canvas.marks import Mark, Projection
from guiapp.ui.theme import theme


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
