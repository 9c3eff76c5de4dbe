"""Keeps the picture of marks that are slow to paint."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from guiapp.ui.plots.canvas.marks import Group, Mark, Projection, on_screen
from guiapp.ui.theme import theme


class CachedPixmap:
    """These marks are painted once, then copied at each repaint of a plane of that size. Exports still get vectors."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self._pictures: dict[tuple[object, ...], QPixmap] = {}

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if not on_screen(painter):
            Group(self.marks).paint(painter, projection)
            return
        area, ratio = projection.area, painter.deviceTransform().m11()
        key = projection.view, area.width(), area.height(), ratio, theme()
        if key not in self._pictures:
            # A grid's planes come in up to four sizes, a pixel apart, but all have one view.
            self._pictures = {old: made for old, made in list(self._pictures.items())[-3:] if old[0] == key[0]}
            pixmap = self._pictures[key] = QPixmap(math.ceil(area.width() * ratio), math.ceil(area.height() * ratio))
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                Group(self.marks).paint(own, projection._replace(area=QRectF(QPointF(), area.size())))
        painter.drawPixmap(area.topLeft(), self._pictures[key])
