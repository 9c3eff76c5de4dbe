"""Lays out text and figures on A4 sheets. Sizes are in pixels at 96 an inch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QAbstractTextDocumentLayout, QPainter, QPalette, QTextDocument

from guiapp.ui.features.export.drawings import Drawing, Words, paint_at
from guiapp.ui.features.papers.figures import PRINT_THEME
from guiapp.ui.theme import using_theme

A4 = QSize(794, 1123)
WIDTH = 670
_LEFT, _TOP, _HEIGHT, _FOOT = 48, 44, 970, 1034
_GAP, _MOST_EXTRA_ROOM = 8, 150
_FIGURE_SCALE = 1.15


@dataclass(frozen=True, eq=False)
class RichText:
    html: str
    scale: float = 1.15

    def _document(self) -> QTextDocument:
        document = QTextDocument()
        document.setDefaultFont(PRINT_THEME.font(self.scale))
        document.setDocumentMargin(0)
        document.setUseDesignMetrics(True)
        document.setHtml(self.html)
        document.setTextWidth(WIDTH)
        return document

    @cached_property
    def size(self) -> QSize:
        return self._document().size().toSize()

    def paint(self, painter: QPainter) -> None:
        context, palette = QAbstractTextDocumentLayout.PaintContext(), QPalette()
        palette.setColor(QPalette.ColorRole.Text, Qt.GlobalColor.black)  # The window's theme may be dark.
        context.palette = palette
        document = self._document()
        document.documentLayout().draw(painter, context)


@dataclass(frozen=True, eq=False)
class AnswerSpace:
    """This is room for the working, with a box for the answer at its lower right."""

    caption: str
    unit: str = ""
    height: int = 110

    @property
    def size(self) -> QSize:
        return QSize(WIDTH, self.height)

    def paint(self, painter: QPainter) -> None:
        Words(self.caption, "muted").write(painter, 0, 4)
        top = self.height - 42
        Words("Answer", bold=True).write(painter, WIDTH - 210, top + 8)
        Words(self.unit, bold=True).write(painter, WIDTH - 20, top + 8)
        painter.setPen(PRINT_THEME.pen("text"))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(WIDTH - 150, top, 150, 30))


@dataclass(frozen=True, eq=False)
class PrintedFigure:
    """This centres a figure, and enlarges its small type as far as the sheet allows."""

    body: Drawing

    @property
    def _scale(self) -> float:
        return min(_FIGURE_SCALE, WIDTH / self.body.size.width(), 0.6 * _HEIGHT / self.body.size.height())

    @property
    def size(self) -> QSize:
        return QSize(WIDTH, int(self._scale * self.body.size.height()))

    def paint(self, painter: QPainter) -> None:
        painter.translate((WIDTH - self._scale * self.body.size.width()) / 2, 0)
        painter.scale(self._scale, self._scale)
        self.body.paint(painter)


Block = Sequence[Drawing]
"""The parts of a block, such as one question, stay on one sheet if they can."""


@dataclass(frozen=True, eq=False)
class Sheet:
    drawings: Sequence[Drawing]
    footer: str
    size = A4

    def paint(self, painter: QPainter) -> None:
        with using_theme(PRINT_THEME):
            for index, drawing in enumerate(self.drawings):
                paint_at(painter, drawing, _LEFT, _TOP + _height(self.drawings[:index]))
            painter.setPen(PRINT_THEME.pen("faint", 0.6))
            painter.drawLine(QLineF(_LEFT, _FOOT, _LEFT + WIDTH, _FOOT))
            Words(self.footer, "muted").write(painter, _LEFT, _FOOT + 4, WIDTH)


@using_theme(PRINT_THEME)
def sheets_of(blocks: Sequence[Block], name: str, even: bool = False) -> list[Sheet]:
    """Fill sheets with the blocks. With `even`, a blank one is added if two-sided printing needs it."""
    pages: list[list[Drawing]] = [[]]
    for block in blocks:
        for index, drawing in enumerate(block):
            if pages[-1] and _height([*pages[-1], *(block if index == 0 else [drawing])]) > _HEIGHT:
                pages.append([])
            pages[-1].append(drawing)
    if even and len(pages) % 2:
        pages.append([RichText("This page has no questions. You may use it for working.")])
    return [Sheet(_filled(page), f"{name} · Page {at} of {len(pages)}") for at, page in enumerate(pages, 1)]


def _height(drawings: Sequence[Drawing]) -> int:
    return sum(drawing.size.height() + _GAP for drawing in drawings)


def _filled(drawings: Sequence[Drawing]) -> list[Drawing]:
    """Return a sheet's drawings, with its spare room shared among the spaces for working."""
    spaces = [drawing for drawing in drawings if isinstance(drawing, AnswerSpace)]
    extra = min((_HEIGHT - _height(drawings)) // max(len(spaces), 1), _MOST_EXTRA_ROOM)
    return [replace(each, height=each.height + extra) if isinstance(each, AnswerSpace) else each for each in drawings]
