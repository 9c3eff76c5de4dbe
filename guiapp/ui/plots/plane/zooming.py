"""The view of this canvas can be moved and zoomed."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QWheelEvent

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.widgets.gestures import pinch, wheel_turn


class ZoomingCanvas(Canvas):
    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__(name, tip)
        self.frame = self.view
        """This is the home view."""

    def reset_view(self) -> None:
        self.set_view(self.frame)

    def look_at(self, low: Floats, high: Floats) -> None:
        """Move the view, within the zoom at which floats can still tell pixels apart."""
        span, home = high - low, self.frame.span
        if ((span > np.maximum(home * 1e-9, np.abs(low) * 1e-14)) & (span <= home * 50)).all():
            self.set_view(Rect(float(low[0]), float(high[0]), float(low[1]), float(high[1])))

    def zoom(self, factor: float, pixel: QPointF | None = None) -> None:
        centre = self.projection.place(pixel or self.area.center())
        self.look_at(centre + (self.view.low - centre) / factor, centre + (self.view.high - centre) / factor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if turn := wheel_turn(event):
            self.zoom(1.0015**turn, event.position())

    def event(self, event: QEvent) -> bool:
        if pinched := pinch(event, self):
            self.zoom(*pinched)
        return bool(pinched) or super().event(event)
