"""A heat map of a grid search, in which every cell also has its number."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.model.learners.support_vectors import SupportVectors
from guiapp.session.inside.grid_search import COSTS, Cell, Grid, GridErrors
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Projection
from guiapp.ui.plots.canvas.symbols import draw_symbol
from guiapp.ui.theme import theme
from guiapp.ui.widgets.controls import claims_moving_key

KEYS = (Key("best cell (stronger colour is better)", "text", "star"), Key("your settings", "text", "square"))
_ARROWS = {
    Qt.Key.Key_Left.value: (0, -1),
    Qt.Key.Key_Right.value: (0, 1),
    Qt.Key.Key_Up.value: (1, 0),
    Qt.Key.Key_Down.value: (-1, 0),
}


def _cell_box(area: QRectF, columns: int, row: float, column: float) -> QRectF:
    width, height = area.width() / columns, area.height() / len(COSTS)
    return QRectF(area.left() + column * width, area.bottom() - (row + 1) * height, width, height)


def _position(value: float, values: tuple[float, ...]) -> float:
    """Return where a value lies among a grid's values, counted from 0. One that lies beyond them is −1 or the count."""
    return float(np.interp(np.log(value), np.log(values), range(len(values)), left=-1, right=len(values)))


@dataclass(frozen=True, eq=False)
class Cells:
    errors: GridErrors
    role: str

    def paint(self, painter: QPainter, projection: Projection) -> None:
        look, errors, values = theme(), self.errors, self.errors.values[self.role]
        colours = pg.ColorMap([0, 1], [look.colour(self.role, 0.0), look.colour(self.role, 0.55)])
        merits, best = errors.merits(self.role) ** 2, errors.best(self.role)  # Squaring sets the good cells apart.
        painter.setFont(look.font(0.92))
        for row, column in np.ndindex(values.shape):
            box = _cell_box(projection.area, values.shape[1], row, column)
            painter.fillRect(box.adjusted(0.5, 0.5, -0.5, -0.5), colours.mapToQColor(merits[row, column]))
            is_slow = errors.too_slow[row, column]
            text = "slow" if is_slow else errors.text(self.role, (row, column)).removesuffix("\u00a0%")
            painter.setPen(look.colour("muted" if is_slow else "text"))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        if best and errors.finished:
            box = _cell_box(projection.area, values.shape[1], *best)
            draw_symbol(painter, box.left() + 5, box.top() + 6, "star", "text", 12)


@dataclass(frozen=True, eq=False)
class Outline:
    """It frames the cell of the user's settings. Settings that are no cell's have a small square at their place."""

    position: Floats
    columns: int

    def paint(self, painter: QPainter, projection: Projection) -> None:
        box = _cell_box(projection.area, self.columns, *self.position)
        if (self.position % 1).any():
            is_between_rows = self.position[0] % 1
            y = box.center().y() if is_between_rows else box.bottom() - 1  # It must not cover the cell's number.
            draw_symbol(painter, box.center().x(), y, "handle", "text", 6)
            return
        painter.setPen(theme().pen("text", 1.6))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box.adjusted(1, 1, -1, -1))


class ErrorMap(Canvas):
    picked = Signal(object)
    """It carries the cell that the user has chosen."""

    def __init__(self, role: str) -> None:
        super().__init__(role, "Click a cell, or press the arrow keys, to use its settings.")
        self._role, self._position = role, np.zeros(2)
        self.errors: GridErrors | None = None
        self.keys = KEYS
        self.up.log = True
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def mark(self, grid: Grid, learner: SupportVectors) -> None:
        """Set the axes for a grid, and mark the user's settings on them."""
        columns, is_gamma = grid.columns, grid.setting == "gamma"
        self.across.log, self.across.whole, self.across.bare = is_gamma, not is_gamma, grid.setting is None
        left, right = (columns[0] / 10**0.25, columns[-1] * 10**0.25) if is_gamma else (0.5, len(columns) + 0.5)
        self.set_titles(grid.learner.size_name if grid.setting else "", "C")
        self.set_view(Rect(left, right, COSTS[0] / 10**0.5, COSTS[-1] * 10**0.5))
        column = _position(getattr(learner, grid.setting), columns) if grid.setting else 0
        self._position = np.array([_position(learner.c, COSTS), column])
        self.set_marks("now", [Outline(self._position, len(columns))], depth=2)

    def show_errors(self, errors: GridErrors | None, message: str = "") -> None:
        self.errors = errors
        self.set_message(message)
        self.set_marks("cells", [Cells(errors, self._role)] if errors else [])

    def _pick(self, cell: Cell) -> None:
        if self.errors and 0 <= cell[0] < len(COSTS) and 0 <= cell[1] < len(self.errors.grid.columns):
            self.picked.emit(cell)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.errors and event.button() == Qt.MouseButton.LeftButton:
            first = _cell_box(self.area, len(self.errors.grid.columns), 0, 0)
            offset: QPointF = event.position() - first.bottomLeft()
            self._pick((int(-offset.y() // first.height()), int(offset.x() // first.width())))

    mouseDoubleClickEvent = mousePressEvent

    def event(self, event: QEvent) -> bool:
        return claims_moving_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.errors and (step := _ARROWS.get(event.key())):
            last = len(COSTS) - 1, len(self.errors.grid.columns) - 1
            row, column = np.rint(self._position + np.array(step) * 0.51).clip(0, last).astype(int).tolist()
            self._pick((row, column))
        else:
            event.ignore()
