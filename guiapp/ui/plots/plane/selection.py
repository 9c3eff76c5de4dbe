"""The Move tool selects points and moves, flips or deletes them."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from guiapp.model.arrays import Bools, Floats
from guiapp.model.geometry import Rect
from guiapp.session.data import brush
from guiapp.session.data.points import Points
from guiapp.ui.plots.canvas.marks import Lines
from guiapp.ui.plots.plane.painting import PaintSettings
from guiapp.ui.plots.plane.tool import Pointer, Tool


class Mover(Tool):
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, settings: PaintSettings, show: Callable[[Floats], None]) -> None:
        """Make the tool. `show` is given the selected places whenever they change."""
        self.settings, self._show = settings, show
        self._selection: tuple[Points, Bools] | None = None
        self._grabbed: tuple[Points, Bools] | None = None

    def select(self, points: Points, chosen: Bools | None) -> None:
        self._selection = (points, chosen) if chosen is not None and chosen.any() else None
        places = self.settings.places(points)
        self._show(places[chosen] if self._selection else places[:0])

    def drop_if_stale(self) -> None:
        """End the selection if another edit has changed the points."""
        if self._selection and self._selection[0] is not self.settings.points:
            self.select(self.settings.points, None)

    def _change(self, points: Points, chosen: Bools, label: str) -> None:
        self.settings.set_points(points, label)
        self.select(self.settings.points, chosen)

    def flip(self) -> None:
        if self._selection and self.settings.labelled:
            points, chosen = self._selection
            self._change(points.flipped(chosen), chosen, "Flip labels")

    def delete(self) -> None:
        if self._selection:
            points, chosen = self._selection
            self.settings.set_points(points.without(chosen), "Delete points")

    def press(self, pointer: Pointer) -> None:
        points, self._start, self._grabbed = self.settings.points, pointer.place, None
        places = self.settings.places(points)
        hit = brush.nearest(places, pointer.place, pointer.reach(9))
        if self._selection and (
            self._selection[1][hit] if hit is not None else _inside(places[self._selection[1]], pointer.place)
        ):
            self._grabbed = self._selection
        elif hit is not None:
            self._grabbed = points, np.arange(len(points)) == hit
        self.select(points, self._grabbed[1] if self._grabbed else None)
        self.settings.workspace.begin("Move points")

    def drag(self, pointer: Pointer) -> None:
        if self._grabbed:
            points, chosen = self._grabbed
            view = pointer.plane.view
            offset = pointer.place.clip(view.low, view.high) - self._start
            self._change(self.settings.moved(points, chosen, offset), chosen, "Move")
        else:
            band, points = Rect.around(np.array([self._start, pointer.place])), self.settings.points
            pointer.plane.set_marks("tool", [Lines([band.corners()], style="dashed", closed=True)], depth=8)
            self.select(points, band.contains(self.settings.places(points)))

    def release(self, pointer: Pointer) -> None:
        pointer.plane.set_marks("tool", [])
        self.settings.workspace.commit()


def _inside(X: Floats, place: Floats) -> bool:
    return bool(Rect.around(X).contains(place[None])[0])
