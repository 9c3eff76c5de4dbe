"""A plane tells the tool in hand what the pointer does."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt

from guiapp.model.arrays import Floats
from guiapp.ui.plots.plane.zooming import ZoomingCanvas


class Pointer(NamedTuple):
    plane: ZoomingCanvas
    pixel: QPointF
    place: Floats
    other: bool = False
    """This is true for the right button, or its key."""

    def reach(self, pixels: float) -> Floats:
        return self.plane.projection.reach(pixels)


class Tool:
    """A tool opens its gesture on `press` and commits it on `release`. After Esc or undo it gets `abandon` instead."""

    cursor = Qt.CursorShape.CrossCursor

    def hover(self, pointer: Pointer) -> None: ...

    def press(self, pointer: Pointer) -> None: ...

    def drag(self, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer) -> None: ...

    def abandon(self) -> None: ...


class Pan(Tool):
    cursor = Qt.CursorShape.OpenHandCursor

    def press(self, pointer: Pointer) -> None:
        self._held = pointer.place

    def drag(self, pointer: Pointer) -> None:
        shift, view = self._held - pointer.place, pointer.plane.view
        pointer.plane.look_at(view.low + shift, view.high + shift)
