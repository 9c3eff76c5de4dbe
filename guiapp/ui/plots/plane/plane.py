"""The plane zooms and pans, and hands mouse and keys to a tool."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QLinearGradient, QMouseEvent, QPainter

from guiapp.model.geometry import Rect
from guiapp.ui.plots.canvas.marks import Mark, Projection, Rule
from guiapp.ui.plots.plane.tool import Pan, Pointer, Tool
from guiapp.ui.plots.plane.zooming import ZoomingCanvas
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.controls import claims_moving_key

Key = Qt.Key
_ARROWS = {
    Key.Key_Left.value: (-1, 0),
    Key.Key_Right.value: (1, 0),
    Key.Key_Up.value: (0, -1),
    Key.Key_Down.value: (0, 1),
}
_RIPENING = ((0, "#4f9e45"), (0.5, "#f0c330"), (1, "#d63a2a"))


class Plane(ZoomingCanvas):
    hovered = Signal(object)
    """It carries the place under the pointer, or None."""

    def __init__(self, name: str = "Plane") -> None:
        super().__init__(name, "Arrow keys move the crosshair, Space clicks, Shift with the arrows drags.")
        self.tool: Tool = Pan()
        self._holding: tuple[Tool, Qt.MouseButton, bool] | None = None
        self._crosshair: QPointF | None = None
        self._fruit = False
        self.strips: Sequence[Mark] = ()
        self._strip_height = 1.0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        follow_theme(self._resize_strips)

    def set_frame(self, frame: Rect, titles: tuple[str, ...], fruit: bool = False) -> None:
        """Set the home view, and go there if it has changed. `fruit` adds the green-to-red strip."""
        if fruit != self._fruit:
            self._fruit, self.across.gap = fruit, 8 if fruit else 0
            self.lay_out()
        if frame != self.frame:
            self.frame = frame
            self.reset_view()
        self.set_titles(*titles)  # last, since new titles make the axes measure their labels afresh

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.viewport().setCursor(tool.cursor)
        self.set_marks("tool", [])

    def let_go(self) -> None:
        """Stop a drag whose gesture is gone."""
        if self._holding:
            tool, self._holding = self._holding[0], None
            tool.abandon()
            self.set_marks("tool", [])

    def set_strips(self, strips: Sequence[Mark], most: float = 1.0) -> None:
        """Show plots from 0 to `most` in the margins: one mark above the plane and one beside it."""
        self.strips, self._strip_height = strips, most
        inset = (theme().scaled(50), theme().scaled(56)) if strips else (0, 0)
        if inset != self.inset:
            self.inset = inset
            self.lay_out()
        elif strips:  # the axes are slow to paint, and stay as they are
            self.viewport().update(QRect(int(self.area.left()), 0, self.width(), int(self.area.bottom())))

    def _resize_strips(self) -> None:
        self.set_strips(self.strips, self._strip_height)

    def copy_margins(self, other: "Plane") -> None:
        self.set_frame(other.view, (other.across.title, other.up.title), other._fruit)
        self.set_strips(other.strips, other._strip_height)

    def paint_margins(self, painter: QPainter) -> None:
        strips, most, area, view = self.strips, self._strip_height, self.area, self.view
        above = QRectF(area.left(), 2, area.width(), area.top() - 7)
        beside = QRectF(area.right() + 5, area.top(), self.width() - area.right() - 7, area.height())
        projections = (
            Projection(view._replace(bottom=0, top=most), above),
            Projection(view._replace(left=0, right=most), beside),
        )
        for strip, projection in zip(strips, projections, strict=False):
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(projection.area, Qt.ClipOperation.IntersectClip)
            painter.fillRect(projection.area, theme().colour("inset"))
            strip.paint(painter, projection)
            painter.restore()
        if self._fruit and not self.across.bare:
            green, red = self.projection.pixels(np.array([[0.0, 0.0], [1.0, 0.0]]))[:, 0].tolist()
            gradient = QLinearGradient(green, 0, red, 0)
            gradient.setStops([(place, QColor(colour)) for place, colour in _RIPENING])
            painter.fillRect(QRectF(self.area.left(), self.area.bottom() + 3, self.area.width(), 6), gradient)

    def _pointer(self, pixel: QPointF, other: bool = False) -> Pointer:
        return Pointer(self, pixel, self.projection.place(pixel), other)

    def _press(self, pixel: QPointF, button: Qt.MouseButton, other: bool) -> None:
        if not self._holding and self.area.contains(pixel):
            tool = Pan() if button == Qt.MouseButton.MiddleButton else self.tool
            self._holding = tool, button, other
            self.hovered.emit(None)
            tool.press(self._pointer(pixel, other))

    def _move(self, pixel: QPointF) -> None:
        if self._holding:
            self._holding[0].drag(self._pointer(pixel, self._holding[2]))
        elif self.area.contains(pixel):
            pointer = self._pointer(pixel)
            self.tool.hover(pointer)
            self.hovered.emit(pointer.place)
        else:
            self._leave()

    def _release(self, pixel: QPointF, button: Qt.MouseButton) -> None:
        if self._holding and self._holding[1] == button:
            (tool, _, other), self._holding = self._holding, None
            tool.release(self._pointer(pixel, other))

    def _leave(self) -> None:
        self.set_marks("tool", [])
        self.hovered.emit(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._show_crosshair(None)
        self._press(event.position(), event.button(), event.button() == Qt.MouseButton.RightButton)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._release(event.position(), event.button())

    def leaveEvent(self, event: QEvent) -> None:
        self._leave()

    # The keyboard drives a crosshair that stands in for the mouse, so every tool works without one.

    def _show_crosshair(self, pixel: QPointF | None) -> None:
        self._crosshair = pixel
        place = [] if pixel is None else self.projection.place(pixel).tolist()
        rules = [Rule(value, style="dashed", level=bool(axis), width=1) for axis, value in enumerate(place)]
        self.set_marks("crosshair", rules, depth=9)

    def shows_focus(self) -> bool:
        return self._crosshair is not None

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._show_crosshair(self.area.center())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._crosshair is not None:
            self._release(self._crosshair, Qt.MouseButton.NoButton)
            self._show_crosshair(None)
            self._leave()

    def event(self, event: QEvent) -> bool:
        return (getattr(self, "_crosshair", None) is not None and claims_moving_key(event)) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        pixel, keyboard = self._crosshair or self.area.center(), Qt.MouseButton.NoButton
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.key() in _ARROWS:
            if shift:
                self._press(pixel, keyboard, False)
            stride = 2 if event.modifiers() & Qt.KeyboardModifier.AltModifier else 12
            pixel, room = pixel + QPointF(*_ARROWS[event.key()]) * stride, self.area.adjusted(1, 1, -1, -1)
            pixel = QPointF(
                min(max(pixel.x(), room.left()), room.right()), min(max(pixel.y(), room.top()), room.bottom())
            )
            self._move(pixel)
        elif event.key() in (Key.Key_Space, Key.Key_Return, Key.Key_Enter):
            self._press(pixel, keyboard, shift)
            self._release(pixel, keyboard)
        elif event.key() in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            self.zoom(0.8 if event.key() == Key.Key_Minus else 1.25, pixel)
        else:
            event.ignore()
            return
        self._show_crosshair(pixel)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Key.Key_Shift and self._crosshair is not None:
            self._release(self._crosshair, Qt.MouseButton.NoButton)
