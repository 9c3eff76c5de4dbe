"""A canvas has two axes and layers of marks. It is the base of the plane and of every chart."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetricsF, QPainter, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsView, QWidget

from guiapp.model.geometry import Rect
from guiapp.ui.plots.canvas.axis import Axis
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Mark, Projection, draw_segments
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.basic import describe
from guiapp.ui.widgets.repaints import Repaints


class Canvas(pg.GraphicsView):
    view_changed = Signal(object)
    """It carries the new Rect."""

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__()
        self.view = Rect(0, 1, 0, 1)
        self.area = QRectF(0, 0, 1, 1)
        """These are the pixels between the axes."""
        self.inset = (0, 0)
        """These pixels are kept free to the right of the area and above it."""
        self.keys: Sequence[Key] = ()
        """The keys tell a legend what the marks mean."""
        self.subject = ""
        """An export says what the plot is about. In the window, the panels beside it say so."""
        self.grid = (False, False)
        self._layers: dict[str, tuple[int, Sequence[Mark]]] = {}
        self._message = ""
        self.repaints = Repaints(self, self._repaint_area)
        self.across, self.up = Axis(self, "bottom"), Axis(self, "left")
        describe(self, name)
        self.setAccessibleDescription(tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setInteractive(False)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setMinimumSize(110, 80)
        follow_theme(self._restyle)

    def sizeHint(self) -> QSize:
        return QSize(200, 150)

    @property
    def projection(self) -> Projection:
        log = self.across.log and self.view.left > 0, self.up.log and self.view.bottom > 0
        return Projection(self.view, self.area, log)

    def set_titles(self, across: str, up: str) -> None:
        if (across, up) != (self.across.title, self.up.title):
            self.across.title, self.up.title = across, up
            self.lay_out()

    def set_view(self, view: Rect) -> None:
        if view != self.view:
            self.view = view
            self.lay_out()
            self.view_changed.emit(view)

    def set_marks(self, layer: str, marks: Sequence[Mark], depth: int = 0) -> None:
        """Replace one named layer. Layers of greater depth are painted later."""
        if marks or layer in self._layers:
            self._layers[layer] = depth, marks
            if not marks:
                del self._layers[layer]
            self.repaints.ask()

    def _repaint_area(self) -> None:
        self.viewport().update(self.area.toAlignedRect())

    def marks(self, layer: str) -> Sequence[Mark]:
        return self._layers.get(layer, (0, ()))[1]

    @property
    def layers(self) -> list[str]:
        """Return the layers' names, in the order of painting."""
        return sorted(self._layers, key=lambda layer: self._layers[layer][0])

    @property
    def message(self) -> str:
        return self._message

    def set_message(self, message: str) -> None:
        """Set what an empty plot says about what to do next."""
        if message != self._message:
            self._message = message
            self.viewport().update()

    def lay_out(self) -> None:
        """Place the axes. Call it after changing an axis's options."""
        if not self.isVisible():  # it is laid out when it is shown
            return
        left, right, bottom, top = self.view
        above, beside = (1, 1) if self.up.bare else (theme().scaled(7), theme().scaled(14))
        above, beside = above + self.inset[1], beside + self.inset[0]
        self.up.show_range(bottom, top, self.height() - above - theme().scaled(40))
        self.across.show_range(left, right, self.width() - beside - self.up.thickness)
        beside = beside if self.across.bare and self.up.bare else max(beside, math.ceil(self.across.overhang) + 1)
        wide, tall = max(self.up.thickness, math.ceil(self.across.underhang) + 1), self.across.thickness
        self.area = area = QRectF(
            wide, above, max(self.width() - wide - beside, 1), max(self.height() - above - tall, 1)
        )
        # The first labels of the two axes could meet at the corner.
        overlap = self.up.underhang - self.across.gap - 4 if self.across.underhang > theme().scaled(6) else 0
        self.up.shift_first_label(max(overlap, 0) / area.height())
        self.up.place(QRectF(0, area.top(), wide, area.height()))
        self.across.place(QRectF(wide, area.bottom(), area.width(), tall))
        self.viewport().update()

    def _restyle(self) -> None:
        self.setBackground(theme().colour("panel"))
        self.lay_out()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.lay_out()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def drawForeground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        projection, look = self.projection, theme()
        painter.save()
        if not self.area.adjusted(-3, -3, 3, 3).contains(QRectF(exposed)):
            self.paint_margins(painter)
        painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
        self._paint_grid(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for _, marks in sorted(self._layers.values(), key=lambda layer: layer[0]):
            for mark in marks:
                mark.paint(painter, projection)
        if self._message:
            self._paint_message(painter)
        painter.restore()
        if self.shows_focus():
            painter.setPen(look.pen("text", 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.area.adjusted(1, 1, -1, -1))

    def _paint_message(self, painter: QPainter) -> None:
        """Paint the message on a card, since there may be points behind it."""
        look, flags = theme(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.setFont(look.font())
        room = self.area.adjusted(8, 0, -8, 0)
        card = QFontMetricsF(look.font()).boundingRect(room, flags, self._message).adjusted(-8, -6, 8, 6)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.colour("panel"))
        painter.drawRoundedRect(card, 5, 5)
        painter.setPen(look.colour("muted"))
        painter.drawText(room, flags, self._message)

    def shows_focus(self) -> bool:
        return bool(QWidget.hasFocus(self))

    def paint_margins(self, painter: QPainter) -> None:
        """Draw outside the area."""

    def _paint_grid(self, painter: QPainter) -> None:
        left, right, bottom, top = self.view
        lines = [[(x, bottom), (x, top)] for x in self.across.ticks if self.grid[0]]
        lines += [[(left, y), (right, y)] for y in self.up.ticks if self.grid[1]]
        if lines and not self._message:
            painter.setPen(theme().colour("grid"))
            draw_segments(painter, self.projection.pixels(np.array(lines)))
