"""These functions read a mouse wheel and a trackpad as zoom."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QWidget


def wheel_turn(event: QWheelEvent) -> int:
    """Return the turn in eighths of a degree. A trackpad's scrolling after the fingers lift counts for nothing."""
    return 0 if event.phase() == Qt.ScrollPhase.ScrollMomentum else event.angleDelta().y()


def pinch(event: QEvent, widget: QWidget) -> tuple[float, QPointF] | None:
    """Return the zoom factor and the widget's pixel between the fingers, if the event is a pinch."""
    if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
        event.accept()
        return max(1 + event.value(), 0.1), widget.mapFromGlobal(event.globalPosition())
    return None
