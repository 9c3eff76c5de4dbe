"""The loss of every line is drawn as a contour map over its intercept and slope, with the descent's path on it."""

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QShowEvent

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.session.regression.descent import DescentRun, contours, starting_at
from guiapp.session.text.phrases import number
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Area, Lines, Mark, Text
from guiapp.ui.plots.canvas.pixmap_cache import CachedPixmap
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.widgets.controls import claims_moving_key
from guiapp.ui.workspace import Workspace

_TITLES = "intercept", "slope"
_START = "Start of the descent"
_KEYS = (Key("start", "text", "handle"), Key("path", "training"), Key("least squares", "text", "star"))
_ARROWS = {
    Qt.Key.Key_Left.value: (-1, 0),
    Qt.Key.Key_Right.value: (1, 0),
    Qt.Key.Key_Up.value: (0, 1),
    Qt.Key.Key_Down.value: (0, -1),
}
_MOST_DOTS = 200


class LossMap(Canvas):
    """Its two axes have one scale, so that a round valley looks round and each step leaves a contour squarely."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Loss of every line", "Click, or press the arrow keys, to move the start of the descent.")
        self._workspace, self._dragging, self._step = workspace, False, 0
        self.run: DescentRun | None = None
        self._frame = Rect(-1, 1, -1, 1)
        self._contoured: object = None
        self.set_titles(*_TITLES)
        self.setToolTip(self.accessibleDescription())
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        workspace.interrupted.connect(self._let_go)

    def show_run(self, run: DescentRun | None, step: int, standardised: bool) -> None:
        if run and not self.run:
            self._frame = run.frame()
        self.run, self._step, self.keys = run, step, _KEYS if run else ()
        self.set_message("" if run else "Paint some training points.")
        self.set_titles(*(("height at the mean of x", "slope, x standardised") if standardised else _TITLES))
        self._draw()

    def set_frame(self, frame: Rect) -> None:
        if frame != self._frame:
            self._frame = frame
            self._draw()

    def _view_for(self, area: QRectF) -> Rect:
        """Return the least view that holds the frame and has one scale in this area."""
        pixels = np.array([area.width(), area.height()])
        middle, half = self._frame.low + self._frame.span / 2, (self._frame.span / pixels).max() * pixels / 2
        (left, bottom), (right, top) = (middle - half).tolist(), (middle + half).tolist()
        return Rect(left, right, bottom, top)

    def _draw(self) -> None:
        for _ in range(2):  # New labels on an axis may change the area.
            self.set_view(self._view_for(self.area))
        if (run := self.run) is None:
            self._contoured = None
            self.set_marks("contours", [])
            self.set_marks("path", [])
            return
        if self._contoured != (run.valley, self.view):
            self._contoured = run.valley, self.view
            self.set_marks("contours", [CachedPixmap(self._contour_marks(run))])
        self.set_marks("path", self._path_marks(run), depth=1)

    def _contour_marks(self, run: DescentRun) -> list[Mark]:
        rings = contours(run.valley, self.view)
        marks: list[Mark] = [Area([ring], "accent", 0.03) for _, ring in rings]
        marks += [Lines([ring], "faint", 1, closed=True) for _, ring in rings]
        for loss, ring in rings[::2]:
            corner = ring[np.hypot(*(ring - self.view.high).T).argmin()]
            if self.view.contains(corner[None])[0]:
                marks.append(Text(corner, number(loss, 2), "muted"))
        return marks

    def _path_marks(self, run: DescentRun) -> list[Mark]:
        done = run.path[: self._step + 1]
        marks: list[Mark] = [
            Lines(self._segments(run.path[self._step :]), "training", 1, alpha=0.3),
            Lines(self._segments(done), "training", 1.5 if len(done) <= _MOST_DOTS else 1),
            Symbols(run.valley.bottom[None], "star", "text", 15),
            Symbols(run.path[:1], "handle", "text", 9),
            Symbols(done[-1:], "glow", "highlight", 18),
        ]
        if len(done) <= _MOST_DOTS:
            marks.append(Symbols(done, "dot", "training", 4))
        return marks

    def _segments(self, path: Floats) -> Floats:
        """Return a path's steps. Those of a divergence are cut short or left out, since they cannot be painted."""
        reach = 10 * float(self.view.span.max())
        near = abs(path[:-1] - self.view.low).max(axis=1) < reach
        starts, steps = path[:-1][near], np.diff(path, axis=0)[near]
        shares = 2 * reach / np.maximum(abs(steps).max(axis=1, keepdims=True), 2 * reach)
        return np.stack([starts, starts + steps * shares], axis=1)

    def _start_at(self, place: Floats) -> None:
        if self.run:
            inside = np.clip(place, self.view.low, self.view.high)
            settings = starting_at(self._workspace.document.regression.descent, self.run.valley, inside)
            self._workspace.set("regression.descent", settings, _START, merge=not self._dragging)

    def _let_go(self) -> None:
        self._dragging = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.run and event.button() == Qt.MouseButton.LeftButton and self.area.contains(event.position()):
            self._workspace.begin(_START)
            self._dragging = True
            self.mouseMoveEvent(event)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._start_at(self.projection.place(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = False
            self._workspace.commit()

    def event(self, event: QEvent) -> bool:
        return claims_moving_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.run and (direction := _ARROWS.get(event.key())):
            settings = self._workspace.document.regression.descent
            start = self.run.valley.place(np.array([settings.intercept, settings.slope]))
            self._start_at(start + np.array(direction) * self.view.span.min() / 20)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.isVisible():
            self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._draw()
