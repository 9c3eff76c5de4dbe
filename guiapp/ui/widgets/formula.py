"""This module typesets a formula whose symbols explain themselves on hover."""

import html
import math
import threading
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFocusEvent, QMouseEvent, QPainter, QPaintEvent, QShowEvent, QTransform
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.theme import follow_theme, theme

EM = 18
"""Pieces are typeset at this size. They are vectors, and are scaled from there."""
_GAP = 0.1 * EM
_INK = "#010203"
"""This stands in the SVG for the theme's text colour."""
_font_lock = threading.Lock()
"""ziamath reads its glyphs through one shared file position."""


def latex_number(value: float, digits: int = 3) -> str:
    """Write a number to some significant digits, with a power of ten where that is shorter. Integers stay whole."""
    if isinstance(value, int) or 10**digits - 0.5 <= abs(value) < 1e7:
        return f"{round(value):,}".replace(",", "{,}")
    if math.isnan(value):
        return r"\text{undefined}"
    if math.isinf(value):
        return r"-\infty" if value < 0 else r"\infty"
    leading, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    return rf"{leading}\times 10^{{{int(exponent)}}}" if exponent else leading


class Piece(NamedTuple):
    svg: str
    box: QRectF
    """This box lies around the origin, which is on the baseline."""
    parts: tuple[tuple[str, QRectF], ...]
    """These are each sub-expression's characters and box, outermost first."""


@lru_cache(maxsize=512)
def _typeset(latex: str) -> Piece:
    import ziamath

    ziamath.config.svg2 = False  # Qt draws only fragments of SVG 2's symbols.
    with _font_lock:
        formula = ziamath.Latex(latex, size=EM, color=_INK)
        svg = formula.svg()
    parts = tuple(_parts(formula.node, 0, 0))
    return Piece(svg, parts[0][1].adjusted(-1, -1, 1, 1), parts)


def _parts(node: Any, x: float, y: float) -> Iterator[tuple[str, QRectF]]:
    left, right, bottom, top = node.bbox
    yield "".join(node.element.itertext()), QRectF(x + left, y - top, right - left, top - bottom)
    for child, (across, down) in zip(node.nodes, node.nodexy, strict=True):
        if hasattr(child, "element"):
            yield from _parts(child, x + across, y + down)


@cache
def _characters(symbol: str) -> str:
    return _typeset(symbol).parts[0][0]


def _prepare(sources: tuple[str, ...], symbols: dict[str, str]) -> list[Piece]:
    """Typeset the pieces, and replace their parts by a (meaning, box) pair for each known symbol."""
    meanings = {_characters(symbol): meaning for symbol, meaning in symbols.items()}
    pieces = []
    for source in sources:
        piece = _typeset(source)
        known: list[tuple[str, QRectF]] = []
        for text, box in piece.parts:
            # Part of a known symbol, like the ε of ε_g, does not mean what it would alone.
            if text in meanings and not any(outer.contains(box) for _, outer in known):
                known.append((meanings[text], box.adjusted(-1, -2, 1, 2)))
        pieces.append(piece._replace(parts=tuple(known)))
    return pieces


@lru_cache(maxsize=64)
def _renderer(svg: str, ink: str) -> QSvgRenderer:
    return QSvgRenderer(svg.replace(_INK, ink).encode())


def _flow(pieces: list[Piece], width: float) -> tuple[list[QPointF], QRectF]:
    """Set the pieces in rows no wider than `width`, if possible. Return their origins and the box around them."""
    rows: list[list[QRectF]] = [[]]
    for piece in pieces:
        if rows[-1] and sum(box.width() + _GAP for box in rows[-1]) + piece.box.width() > width:
            rows.append([])
        rows[-1].append(piece.box)
    origins: list[QPointF] = []
    whole = QRectF()
    for boxes in filter(None, rows):
        top = whole.bottom() + _GAP if origins else 0.0
        x, baseline = 0.0, top - min(box.top() for box in boxes)
        for box in boxes:
            origins.append(QPointF(x - box.left(), baseline))
            whole |= box.translated(origins[-1])
            x += box.width() + _GAP
    return origins, whole


class Formula(QWidget):
    """A formula is typeset off the interface thread, so it can follow a slider. It wraps, and shrinks to fit.

    `symbols` maps a symbol's LaTeX to a sentence that names it: {r"\\delta": "δ: the chance of failure."}.
    `lines` is its height in lines of text; a fraction needs about 3. The LaTeX must never hold users' text.
    """

    def __init__(self, name: str, symbols: Mapping[str, str] | None = None, lines: float = 3.4) -> None:
        super().__init__()
        self.symbols = dict(symbols or {})
        self.sources: tuple[str, ...] = ()
        self._lines = lines
        self._pieces: list[Piece] = []
        self._hovered: QRectF | None = None
        self._runner = JobRunner(self, self._show, background=True, doing="Typesetting")
        self._runner.stopped.connect(self._request)  # Cancelling other work must not leave old numbers here.
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        follow_theme(self._restyle)

    def show_latex(self, *pieces: str) -> None:
        """Show these pieces. Each is cached, so keep the symbols and the changing numbers in separate ones."""
        self.sources = pieces
        self._request()

    def explained(self) -> list[tuple[str, QRectF]]:
        """Return the meaning and the pixels of every symbol on show."""
        return [(meaning, to.mapRect(box)) for piece, to in self._placed() for meaning, box in piece.parts]

    def sizeHint(self) -> QSize:
        return QSize(120, theme().scaled(15 * self._lines))

    def _request(self) -> None:
        if self.isVisible():
            self._runner.request(_prepare, self.sources, dict(self.symbols))

    def _show(self, pieces: list[Piece]) -> None:
        self._pieces, self._hovered = pieces, None
        self.setAccessibleDescription("\n".join(dict.fromkeys(text for piece in pieces for text, _ in piece.parts)))
        self.update()

    def _restyle(self) -> None:
        self.updateGeometry()
        self.update()

    def _placed(self) -> list[tuple[Piece, QTransform]]:
        """Return each piece with its transform to pixels, at the largest scale at which they all fit."""
        room = QRectF(self.rect()).adjusted(3, 2, -3, -2)
        for step in range(40):
            scale = theme().scaled(17) / EM * 0.96**step
            origins, whole = _flow(self._pieces, room.width() / scale)
            if whole.width() * scale <= room.width() and whole.height() * scale <= room.height():
                break
        corner = QPointF(room.left(), room.center().y() - whole.height() * scale / 2)
        return [
            (piece, QTransform(scale, 0, 0, scale, corner.x() + origin.x() * scale, corner.y() + origin.y() * scale))
            for piece, origin in zip(self._pieces, origins, strict=True)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._hovered:
                painter.fillRect(self._hovered, theme().colour("highlight", 0.6))
            for piece, to in self._placed():
                _renderer(piece.svg, theme().colours["text"]).render(painter, to.mapRect(piece.box))
            if self.hasFocus():
                painter.setPen(theme().pen("text", 2))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 4, 4)

    def showEvent(self, event: QShowEvent) -> None:
        self._request()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = (found for found in self.explained() if found[1].contains(event.position()))
        meaning, box = next(under, ("", None))
        if box != self._hovered:
            self._explain(meaning, box)

    def leaveEvent(self, event: QEvent) -> None:
        self._explain("", None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Explain all the symbols at once, since the keyboard cannot point at one."""
        self._explain(self.accessibleDescription(), None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._explain("", None)

    def _explain(self, meaning: str, box: QRectF | None) -> None:
        self._hovered = box
        text = meaning and "<qt>" + html.escape(meaning).replace("\n", "<br>") + "</qt>"
        QToolTip.showText(self.mapToGlobal((box.toRect() if box else self.rect()).bottomLeft()), text, self)
        self.update()
