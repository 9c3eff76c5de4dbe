"""Marks for planes that are small and many."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from guiapp.ui.canvas.marks import Mark, Projection, on_screen
from guiapp.ui.theme import theme


@dataclass(frozen=True)
class Shrinking:
    """A mark whose symbols shrink on a small plane, where they would bury the regions."""

    mark: Mark

    def paint(self, painter: QPainter, projection: Projection) -> None:
        area = projection.area
        scale = 1.0 if min(area.width(), area.height()) > theme().scaled(200) else 0.7 / theme().weight ** 0.5
        painter.save()
        painter.scale(scale, scale)
        self.mark.paint(painter, projection._replace(area=QRectF(area.topLeft() / scale, area.size() / scale)))
        painter.restore()


class Stamp:
    """Marks that are painted once, then copied at each repaint of any plane of that size. Exports still get vectors."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self._pixmaps: dict[object, QPixmap] = {}

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if not on_screen(painter):
            self._draw(painter, projection)
            return
        area, ratio = projection.area, painter.deviceTransform().m11()
        key = projection.view, area.width(), area.height(), ratio, theme()
        if key not in self._pixmaps:
            if len(self._pixmaps) >= 4:  # a grid's planes come in at most four sizes, a pixel apart
                self._pixmaps.clear()
            pixmap = self._pixmaps[key] = QPixmap(math.ceil(area.width() * ratio), math.ceil(area.height() * ratio))
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw(own, projection._replace(area=QRectF(QPointF(), area.size())))
        painter.drawPixmap(area.topLeft(), self._pixmaps[key])

    def _draw(self, painter: QPainter, projection: Projection) -> None:
        for mark in self.marks:
            mark.paint(painter, projection)
