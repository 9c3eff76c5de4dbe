"""Pictures that hold values and no widgets, so that any thread can paint them. Sizes are in pixels at 96 an inch."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Protocol

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPicture

from guiapp.model.progress import checkpoint, part
from guiapp.session.text.phrases import one_line
from guiapp.ui.plots.canvas.legend import Key, legend_height, paint_legend
from guiapp.ui.plots.canvas.marks import Mark, Projection
from guiapp.ui.plots.tree.drawing import TreeDrawing, TreeScene, sizes_for
from guiapp.ui.plots.tree.layout import lay_out
from guiapp.ui.theme import theme

_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
_GAP = 8


class Drawing(Protocol):
    @property
    def size(self) -> QSize: ...

    def paint(self, painter: QPainter) -> None:
        """Paint the drawing with its top left corner at the origin."""


def paint_at(painter: QPainter, drawing: Drawing, x: float, y: float) -> None:
    painter.save()
    try:
        painter.translate(x, y)
        drawing.paint(painter)
    finally:
        painter.restore()


@dataclass(frozen=True, eq=False)
class Recording:
    """A recording replays what a widget painted."""

    size: QSize
    picture: QPicture

    def paint(self, painter: QPainter) -> None:
        painter.save()
        # Qt would keep the picture's size in inches, where its size in pixels is wanted.
        scale = self.picture.logicalDpiX() / painter.device().logicalDpiX()
        painter.scale(scale, scale)
        painter.drawPicture(0, 0, self.picture)
        painter.restore()


@dataclass(frozen=True, eq=False)
class PlotDrawing:
    axes: Recording
    projection: Projection
    marks: Sequence[Mark] = ()

    @property
    def size(self) -> QSize:
        return self.axes.size

    def paint(self, painter: QPainter) -> None:
        self.axes.paint(painter)
        painter.setClipRect(self.projection.area)
        for index, mark in enumerate(self.marks):
            checkpoint(index / len(self.marks))
            mark.paint(painter, self.projection)


@dataclass(frozen=True, eq=False)
class DiagramDrawing:
    size: QSize
    scene: TreeScene
    folded: Sequence[int] = ()

    def paint(self, painter: QPainter) -> None:
        scene, folded = self.scene, np.array(self.folded, dtype=np.intp)
        width, height = self.size.width(), self.size.height()
        shown = scene.outline.collapsed(folded)
        layout = lay_out(
            shown, width - 6, height - 6, sizes_for(scene), folded, scene.spotlight, scene.wording.questions
        )
        TreeDrawing(scene, layout, folded).paint(painter, QRectF(-3, -3, width, height), [])


class Words(NamedTuple):
    text: str
    colour: str = "text"
    scale: float = 1.0
    bold: bool = False

    @property
    def font(self) -> QFont:
        return theme().font(self.scale, self.bold)

    def extent(self, width: float = 1e4) -> QRectF:
        return QFontMetricsF(self.font).boundingRect(QRectF(0, 0, width, 1e4), _WRAPPED, one_line(self.text))

    def write(self, painter: QPainter, x: float, y: float, width: float = 1e4) -> None:
        painter.setFont(self.font)
        painter.setPen(theme().colour(self.colour))
        painter.drawText(QRectF(x, y, width, 1e4), _WRAPPED | Qt.TextFlag.TextDontClip, one_line(self.text))


@dataclass(frozen=True, eq=False)
class TableDrawing:
    """It draws a table whose first row is the heading."""

    rows: Sequence[Sequence[Words]]
    row_height = 22

    @property
    def _edges(self) -> list[float]:
        widths = [max(cell.extent().width() for cell in cells) + 24 for cells in zip(*self.rows, strict=True)]
        return [0.0, *np.cumsum(widths).tolist()]

    @property
    def size(self) -> QSize:
        return QSize(round(self._edges[-1]) - 20, self.row_height * len(self.rows))

    def paint(self, painter: QPainter) -> None:
        edges = self._edges
        for index, cells in enumerate(self.rows):
            for x, cell in zip(edges, cells, strict=False):
                cell.write(painter, x, index * self.row_height + 4)
        painter.setPen(theme().pen("faint"))
        painter.drawLine(QLineF(QPointF(0, self.row_height - 0.5), QPointF(self.size.width(), self.row_height - 0.5)))


@dataclass(frozen=True, eq=False)
class Grid:
    cells: Sequence[Drawing]
    columns: int

    def _edges(self) -> tuple[list[int], list[int]]:
        """Return where the columns start and where the rows do, with one more for the end."""
        sizes = [cell.size for cell in self.cells]
        widths = [max(size.width() for size in sizes[at :: self.columns]) for at in range(self.columns)]
        starts = range(0, len(sizes), self.columns)
        heights = [max(size.height() for size in sizes[at : at + self.columns]) for at in starts]
        across, down = ([0, *np.cumsum(np.add(each, 2 * _GAP)).tolist()] for each in (widths, heights))
        return across, down

    @property
    def size(self) -> QSize:
        across, down = self._edges()
        return QSize(across[-1] - 2 * _GAP, down[-1] - 2 * _GAP)

    def paint(self, painter: QPainter) -> None:
        across, down = self._edges()
        for index, cell in enumerate(self.cells):
            with part(index, len(self.cells)):
                paint_at(painter, cell, across[index % self.columns], down[index // self.columns])


@dataclass(frozen=True, eq=False)
class Captioned:
    """It puts a drawing under a few lines of text, with its legend below."""

    body: Drawing
    lines: Sequence[Words] = ()
    keys: Sequence[Key] = ()
    least_head: int = 0

    @property
    def head(self) -> int:
        """Return the height of the text above the body."""
        return self._tops(self.body.size.width())[-1]

    def _tops(self, width: int) -> list[int]:
        """Return the top of each line, and then the top of the body."""
        heights = [round(line.extent(width).height()) + 3 for line in self.lines]
        *tops, end = accumulate(heights, initial=0)
        return [*tops, max(end + 5, self.least_head)]

    @property
    def size(self) -> QSize:
        body = self.body.size
        legend = legend_height(self.keys, body.width()) + 4 if self.keys else 0
        return QSize(body.width(), self._tops(body.width())[-1] + body.height() + legend)

    def paint(self, painter: QPainter) -> None:
        body = self.body.size
        tops = self._tops(body.width())
        for top, line in zip(tops, self.lines, strict=False):
            line.write(painter, 0, top, body.width())
        paint_at(painter, self.body, 0, tops[-1])
        keys = [key._replace(text=one_line(key.text)) for key in self.keys]
        paint_legend(painter, keys, QRectF(0, tops[-1] + body.height() + 4, body.width(), 1))


def titled(title: str, *captions: str, scale: float = 1.25) -> list[Words]:
    return [Words(title, scale=scale, bold=True), *(Words(caption, "muted") for caption in captions if caption)]
