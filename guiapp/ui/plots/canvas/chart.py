"""A line chart gives its values on hover and can have a draggable marker."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.session.text.phrases import number, percent
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Lines, Mark, Rule, Text
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.widgets.controls import claims_moving_key
from guiapp.ui.workspace import Workspace

_MOST_DOTS = 60


class Series(NamedTuple):
    key: Key
    x: Floats
    y: Floats


def _has_gaps(sizes: Floats) -> bool:
    """Return whether a curve skips sizes that could be fitted, and has few enough to mark each with a dot."""
    return 1 < len(sizes) <= _MOST_DOTS and bool((np.diff(sizes) != 1).any())


class Chart(Canvas):
    """Set `across.log`, `up.percent`, `across.whole` and so on before showing any series."""

    picked = Signal(float)
    """It carries the series' nearest x to a click or a drag, or the x of the readout on Enter."""

    def __init__(self, name: str, across: str = "", up: str = "") -> None:
        super().__init__(name, "The arrow keys read out the values.")
        self.grid = (False, True)
        self.series: Sequence[Series] = ()
        self.dots = False
        """Each fitted size has a dot, if the lines pass over sizes that were not fitted."""
        self.x_name = across
        """This names x in the readout."""
        self.x_text: Callable[[float], str] = lambda x: f"{self.x_name} {number(x, 4)}"
        self.readout = ""
        self._hovered: float | None = None
        self._gesture: tuple[Workspace, str] | None = None
        self._dragging = False
        self.set_titles(across, up)

    def allow_picking(self, workspace: Workspace, label: str) -> None:
        """Emit `picked` on clicks and drags. The edits made in response to one drag share an undo entry."""
        self._gesture = workspace, label
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        workspace.interrupted.connect(self._let_go)

    def show_series(self, series: Sequence[Series], view: Rect | None = None, message: str = "") -> None:
        self.series = series
        self.keys = [each.key for each in series]
        if view:
            self.set_view(view)
        self.set_message(message)
        marks: list[Mark] = []
        for key, x, y in series:
            places = np.column_stack([x, y])
            marks.append(Lines([places], key.colour, 2, key.look))
            if len(places) == 1:
                marks.append(Symbols(places, "dot", key.colour))
            elif self.dots and _has_gaps(x):
                marks.append(Symbols(places[np.isfinite(y)], "dot", key.colour, 5))
            if self.up.log and (zeros := places[y <= 0]).size:
                marks += [Symbols(zeros, "down", key.colour, 14), Text(zeros[0], "0", key.colour, (1, -1))]
        self.set_marks("series", marks, depth=1)
        self._read_out(self._hovered)

    def _xs(self) -> Floats:
        return np.unique(np.concatenate([np.empty(0), *(each.x for each in self.series)]))

    def _snap(self, x: float) -> float:
        xs = self._xs()
        if not len(xs):
            return x
        across = self.projection.pixels(np.column_stack([[x, *xs], np.full(len(xs) + 1, self.view.top)]))[:, 0]
        return float(xs[np.abs(across[1:] - across[0]).argmin()])

    def _read_out(self, x: float | None) -> None:
        self._hovered, self.readout = x, ""
        marks: list[Mark] = []
        if x is not None and self.series:
            x = self._snap(x)
            lines = [self.x_text(x)]
            marks.append(Rule(x, colour="faint", width=1))
            for key, xs, ys in self.series:
                for y in ys[(xs == x) & ~np.isnan(ys)][:1]:
                    marks.append(Symbols(np.array([[x, y]]), "dot", key.colour))
                    lines.append(f"{key.text} {self._y_text(y)}")
            self.readout = "\n".join(lines)
            marks.append(Text((x, self.view.top), self.readout, side=(1, 1), framed=True))
        self.set_marks("readout", marks, depth=9)

    def _y_text(self, y: float) -> str:
        if not self.up.percent:
            return number(y)
        return f"{number(100 * y, 2)}\u00a0%" if 0 < y < 0.001 else percent(y)

    def _let_go(self) -> None:
        self._dragging = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.button() == Qt.MouseButton.LeftButton:
            self._gesture[0].begin(self._gesture[1])
            self._dragging = True
            self.mouseMoveEvent(event)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = float(self.projection.place(event.position())[0])
        self._read_out(x if self.area.adjusted(-8, 0, 8, 0).contains(event.position()) else None)
        if self._dragging and len(self._xs()):
            self.picked.emit(self._snap(x))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging and self._gesture and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = False
            self._gesture[0].commit()

    def leaveEvent(self, event: QEvent) -> None:
        self._read_out(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._read_out(None)

    def event(self, event: QEvent) -> bool:
        return claims_moving_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        xs = self._xs()
        step = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if step and len(xs):
            index = 0 if self._hovered is None else int(np.searchsorted(xs, self._snap(self._hovered))) + step
            self._read_out(float(xs[min(max(index, 0), len(xs) - 1)]))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Space) and self._gesture and self.readout:
            assert self._hovered is not None
            self.picked.emit(self._snap(self._hovered))
        else:
            event.ignore()
