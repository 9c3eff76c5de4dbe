"""A small picture of each labelling. A click or the arrow keys choose one."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.session.capacity.shattering import PICTURE, Pictures
from guiapp.ui.pages.capacity.board import REGION_KEY
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Area, Lines, Mark, Projection, Tiles
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.theme import follow_theme
from guiapp.ui.widgets.basic import describe
from guiapp.ui.widgets.controls import claims_moving_key

_PITCH = 1.1 * PICTURE.span[0]


class LabellingGallery(QWidget):
    chosen = Signal(int)
    """It carries an index into the labellings that are listed."""

    keys = (REGION_KEY, Key("crossed out: impossible", "true", "square"))

    def __init__(self) -> None:
        super().__init__()
        self.pictures: Pictures | None = None
        describe(self, "Labellings")
        self.setAccessibleDescription("The arrow keys choose another labelling.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(110, 80)
        follow_theme(self.update)

    def show_pictures(self, pictures: Pictures) -> None:
        self.pictures = pictures
        self.update()

    def _grid(self) -> tuple[int, Floats, Projection]:
        """Return the best number of columns, the (pictures, 2) shift of each picture, and the projection to pixels."""
        count = len(self.pictures.shown) if self.pictures else 1
        # Try every number of columns, and take the one that gives the largest squares.
        column_counts = np.arange(1, count + 1)
        row_counts = np.ceil(count / column_counts)
        sides = np.minimum(self.width() / column_counts, self.height() / row_counts)
        best = sides.argmax()
        columns, rows, side = int(column_counts[best]), int(row_counts[best]), float(sides[best])

        # The pictures share one plane. Each is shifted right and down, and is centred in its own square.
        row, column = np.divmod(np.arange(count), columns)
        shifts = _PITCH * np.column_stack([column, -row])
        margin_x, margin_y = (_PITCH - PICTURE.span) / 2
        left, top = PICTURE.left - margin_x, PICTURE.top + margin_y
        area = QRectF(0, 0, columns * side, rows * side)
        area.moveCenter(QRectF(self.rect()).center())
        return columns, shifts, Projection(Rect(left, left + columns * _PITCH, top - rows * _PITCH, top), area)

    def pixel_of(self, index: int) -> QPointF:
        """Return the middle of one of the pictures on show."""
        _, shifts, projection = self._grid()
        return QPointF(*projection.pixels(shifts[index] + PICTURE.low + PICTURE.span / 2).tolist())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (pictures := self.pictures):
            return
        _, shifts, projection = self._grid()
        possible = np.array([region is not None for region in pictures.regions])
        frames, places = PICTURE.corners() + shifts[:, None], pictures.shattering.X + shifts[:, None]
        rings = [ring + shift for region, shift in zip(pictures.regions, shifts, strict=True) for ring in region or ()]
        size = int(np.clip(PICTURE.span[0] / projection.reach(8)[0], 6, 13))
        crosses = frames[~possible][:, [[0, 2], [1, 3], [0, 1], [1, 2], [2, 3], [3, 0]]].reshape(-1, 2, 2)
        chosen = frames[pictures.shown == pictures.shattering.labelling]
        marks: list[Mark] = [
            Tiles(frames[possible, ::2], "negative_fill"),
            Area(rings, "positive_fill"),
            Lines(crosses, "true", 0.9, alpha=0.5),
            Symbols(places[pictures.labels], "+", "positive", size),
            Symbols(places[~pictures.labels], "-", "negative", size),
            Lines(list(chosen), "text" if self.hasFocus() else "accent", 3, closed=True),
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for mark in marks:
                mark.paint(painter, projection)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.pictures and event.button() == Qt.MouseButton.LeftButton:
            _, shifts, projection = self._grid()
            away = np.abs(projection.place(event.position()) - shifts - PICTURE.low - PICTURE.span / 2).max(axis=1)
            if away.min() <= _PITCH / 2:
                self.chosen.emit(self.pictures.first + int(away.argmin()))

    def event(self, event: QEvent) -> bool:
        return claims_moving_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        columns, key = self._grid()[0], Qt.Key
        steps = {key.Key_Left: -1, key.Key_Right: 1, key.Key_Up: -columns, key.Key_Down: columns}
        if self.pictures and (step := steps.get(key(event.key()))):
            self.chosen.emit(int(self.pictures.listed.searchsorted(self.pictures.shattering.labelling)) + step)
        else:
            event.ignore()
