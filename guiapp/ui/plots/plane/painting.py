"""These tools add and remove points, and paint a world's truth."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt

from guiapp.model.arrays import Bools, Floats
from guiapp.model.streams import Stream
from guiapp.session.data import brush
from guiapp.session.data.plane import moved_points, painted_points
from guiapp.session.data.points import MOST_POINTS, PINNED, Points
from guiapp.ui.plots.canvas.marks import Circle
from guiapp.ui.plots.plane.tool import Pointer, Tool
from guiapp.ui.workspace import Workspace

_DRAWN_AFRESH = "The world draws the other features of each painted point at random."
_COPIED = "Each painted point copies its other features from a random training row."


@dataclass
class PaintSettings:
    """This holds what the tools share: the points that they work on, and the brush's settings."""

    workspace: Workspace
    path: str
    """This is the path of the Points in the document."""
    labelled: bool = True
    positive: bool = True
    pinned: bool = False
    radius: int = 24
    """The radius is in pixels."""
    density: int = 5
    """The brush adds this many points for each of its widths that it travels."""

    @property
    def points(self) -> Points:
        return self.workspace.get(self.path)

    def places(self, points: Points) -> Floats:
        """Return where these points lie on the plane."""
        return self.workspace.document.data.places(points.X)

    def moved(self, points: Points, chosen: Bools, offset: Floats) -> Points:
        if not self.labelled:
            return points.moved(chosen, offset)
        return moved_points(self.workspace.document.data, points, chosen, offset)

    def set_points(self, points: Points, label: str) -> None:
        self.workspace.set(self.path, points, label)

    def label_for(self, pointer: Pointer) -> bool:
        return self.labelled and self.positive != pointer.other

    def add(self, X: Floats, pointer: Pointer) -> None:
        if len(self.points) >= MOST_POINTS:
            self.workspace.said.emit(f"The plane is full: the limit is {MOST_POINTS:,} points.")
        X = X[pointer.plane.view.contains(X)]
        if self.labelled:
            data = self.workspace.document.data
            X = painted_points(data, X)
            if data.has_many_features and len(X):
                self.workspace.said.emit(_DRAWN_AFRESH if data.world_name else _COPIED)
        self.set_points(self.points.added(X, self.label_for(pointer), PINNED if self.pinned else None), "Paint")


class Stroke(Tool):
    """This is a round brush. `sweep` does its work between each pair of places that it passes."""

    label: str

    def __init__(self, settings: PaintSettings) -> None:
        self.settings = settings

    def hover(self, pointer: Pointer) -> None:
        pointer.plane.set_marks("tool", [Circle(pointer.place, self.settings.radius, "muted")], depth=8)

    def press(self, pointer: Pointer) -> None:
        self.settings.workspace.begin(self.label)
        self._last = pointer.place
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        start, self._last = self._last, pointer.place
        self.sweep(start, pointer, pointer.reach(self.settings.radius))
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        self.settings.workspace.commit()

    def sweep(self, start: Floats, pointer: Pointer, radius: Floats) -> None:
        raise NotImplementedError


class Brush(Stroke):
    label = "Paint"

    def press(self, pointer: Pointer) -> None:
        points = self.settings.points
        self._rng = Stream.BRUSH.generator(len(points), int(points.last_key * 2**32))
        self._owed = 0.0
        super().press(pointer)
        # A click paints too: one point under the pointer, and the rest of a dab around it.
        centres = np.tile(pointer.place, (self.settings.density // 2, 1))
        around = brush.scatter(centres, pointer.reach(self.settings.radius), self._rng)
        self.settings.add(np.vstack([pointer.place, around]), pointer)

    def sweep(self, start: Floats, pointer: Pointer, radius: Floats) -> None:
        centres, self._owed = brush.dabs(start, pointer.place, radius, self.settings.density, self._owed)
        self.settings.add(brush.scatter(centres, radius, self._rng), pointer)


class Eraser(Stroke):
    label = "Erase"

    def sweep(self, start: Floats, pointer: Pointer, radius: Floats) -> None:
        points = self.settings.points
        touched = brush.touched(self.settings.places(points), start, pointer.place, radius)
        self.settings.set_points(points.without(touched), self.label)


class TruthBrush(Stroke):
    label = "Paint the truth"

    def sweep(self, start: Floats, pointer: Pointer, radius: Floats) -> None:
        workspace = self.settings.workspace
        data = workspace.document.data.painting_truth(start, pointer.place, radius, self.settings.label_for(pointer))
        workspace.set("data", data, self.label)


class Pen(Tool):
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, settings: PaintSettings) -> None:
        self.settings = settings

    def press(self, pointer: Pointer) -> None:
        self.settings.add(pointer.place[None], pointer)
