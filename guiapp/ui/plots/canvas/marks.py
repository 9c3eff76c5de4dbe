"""Marks are drawn on a canvas. Places are in data units, sizes in pixels, and colours are the theme's roles."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPainterPath

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.ui.theme import theme

_FAR = 2e4
"""This is in pixels. Qt's rasteriser loses its way beyond about 32,000."""

_DENSE = 100
"""In a line with more corners than this, single ones cannot be seen."""


class Projection(NamedTuple):
    """A projection maps a view, in data units, onto an area of the screen."""

    view: Rect
    area: QRectF
    log: tuple[bool, bool] = (False, False)

    def _along(self, axis: int) -> tuple[float, float, float]:
        """Return the view's low end (its logarithm, on a log axis), the pixel there, and the pixels per unit."""
        low, high = self.view[2 * axis : 2 * axis + 2]
        if self.log[axis]:
            low, high = math.log10(low), math.log10(high)
        if axis:
            return low, self.area.bottom(), -max(self.area.height(), 1) / (high - low)
        return low, self.area.left(), max(self.area.width(), 1) / (high - low)

    @np.errstate(over="ignore", invalid="ignore")
    def pixels(self, places: Floats | Sequence[float], near: bool = True) -> Floats:
        """Return the pixels of (..., 2) places. With `near`, those far off screen are pulled in along each axis."""
        places = np.asarray(places, dtype=np.float64)
        found = np.empty(places.shape)
        for axis in (0, 1):
            low, origin, scale = self._along(axis)
            values = places[..., axis]
            if self.log[axis]:  # a zero has no place on a log axis; it goes to the low edge
                values = np.log10(np.where(values <= 0, self.view[2 * axis], values))
            found[..., axis] = (values - low) * scale + origin
        return np.minimum(np.maximum(found, -_FAR, out=found), _FAR, out=found) if near else found

    def place(self, pixel: QPointF) -> Floats:
        place = np.empty(2)
        for axis, at in enumerate((pixel.x(), pixel.y())):
            low, origin, scale = self._along(axis)
            value = (at - origin) / scale + low
            place[axis] = 10 ** min(value, 300) if self.log[axis] else value
        return place

    def reach(self, pixels: float) -> Floats:
        """Return how far that many pixels go along each (linear) axis."""
        return np.array([pixels / abs(self._along(axis)[2]) for axis in (0, 1)])


class Mark(Protocol):
    def paint(self, painter: QPainter, projection: Projection) -> None: ...


def on_screen(painter: QPainter) -> bool:
    """Tell whether this is the screen, and not an export, where pixmaps and shortcuts would show."""
    return painter.paintEngine().type() == QPaintEngine.Type.Raster and not isinstance(painter.device(), QImage)


def to_quarters(pixels: Floats) -> Floats:
    """Round to a quarter of a pixel. An export spends most of its time and size on the digits of its coordinates."""
    return np.rint(pixels * 4) / 4


@contextmanager
def unsmoothed(painter: QPainter, wanted: bool = True) -> Iterator[None]:
    """Turn antialiasing off, which is several times faster and leaves no seams between neighbouring cells."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not wanted)
    yield
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def path_of(
    lines: Sequence[Floats] | Floats, projection: Projection, grain: float = 0, closed: bool = False
) -> QPainterPath:
    """Return one path through many (k, 2) polylines. Corners that are closer than `grain` pixels are left out."""
    lengths = np.fromiter(map(len, lines), dtype=np.intp, count=len(lines))
    if not lengths.sum():
        return QPainterPath()
    pixels = projection.pixels(np.concatenate(list(lines)))
    if closed:  # each line gains a last corner, which is its first again
        lengths = lengths[lengths > 0]
        ends, corners = lengths.cumsum(), np.arange(len(pixels))
        pixels, lengths = pixels.take(np.insert(corners, ends, ends - lengths), axis=0), lengths + 1
    # A corner is joined to the next if both are finite and they belong to the same line.
    joined = np.isfinite(pixels[:, 0] + pixels[:, 1])
    all_finite = joined.all()
    joined[:-1] &= joined[1:]
    last_corners = lengths.cumsum() - 1
    joined[last_corners] = False
    if grain and len(pixels) > _DENSE:
        # Each (column, row) of a grid is read as one complex number, so that one comparison tests both.
        cells = np.rint(pixels / grain).view(np.complex128).ravel()
        enters_new_cell = cells[1:] != cells[:-1]
        starts_or_ends_line = ~joined[:-1] | ~joined[1:]
        keep = np.ones(len(pixels), dtype=np.bool_)
        keep[1:] = enters_new_cell | starts_or_ends_line
        pixels, joined = pixels.compress(keep, axis=0), joined[keep]
    return pg.arrayToQPath(pixels[:, 0], pixels[:, 1], connect=joined, finiteCheck=not all_finite)


def draw_segments(painter: QPainter, pixels: Floats) -> None:
    """Draw (n, 2, 2) segments. Upright ones are not smoothed, nor are any when there are very many."""
    pixels = pixels if on_screen(painter) else to_quarters(pixels)
    steps = abs(pixels[:, 1] - pixels[:, 0])
    plain = (np.minimum(steps[:, 0], steps[:, 1]) < 1e-6) | (len(pixels) > 1500)
    for chosen, sharp in ((plain, True), (~plain, False)):
        if count := np.count_nonzero(chosen):
            segments = PrimitiveArray(QLineF, 4)
            segments.resize(count)
            pixels.reshape(-1, 4).compress(chosen, axis=0, out=segments.ndarray())
            with unsmoothed(painter, sharp):
                painter.drawLines(*segments.drawargs())


@dataclass(frozen=True)
class Group:
    marks: Sequence[Mark]

    def paint(self, painter: QPainter, projection: Projection) -> None:
        for mark in self.marks:
            mark.paint(painter, projection)


@dataclass(frozen=True)
class Wash:
    """A wash fills the whole plot."""

    colour: str
    alpha: float = 1.0

    def paint(self, painter: QPainter, projection: Projection) -> None:
        painter.fillRect(projection.area, theme().colour(self.colour, self.alpha))


@dataclass(frozen=True)
class Circle:
    """A circle is an outline around a place. Its radius is in pixels."""

    place: Floats
    radius: float
    colour: str

    def paint(self, painter: QPainter, projection: Projection) -> None:
        painter.setPen(theme().pen(self.colour))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(*projection.pixels(self.place).tolist()), self.radius, self.radius)


@dataclass(frozen=True)
class Tiles:
    """Tiles are filled upright rectangles, given as (n, 2, 2) opposite corners."""

    corners: Floats
    colour: str

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if not len(self.corners):
            return
        pixels = projection.pixels(self.corners)
        pixels = np.rint(pixels) if on_screen(painter) else to_quarters(pixels)
        tiles = PrimitiveArray(QRectF, 4)
        tiles.resize(len(pixels))
        tiles.ndarray()[:] = np.hstack([np.minimum(pixels[:, 0], pixels[:, 1]), np.abs(pixels[:, 1] - pixels[:, 0])])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme().colour(self.colour))
        with unsmoothed(painter):
            painter.drawRects(*tiles.drawargs())


@dataclass(frozen=True)
class Area:
    """The rings are filled by the even-odd rule. With `outside`, everything else is filled."""

    rings: Sequence[Floats]
    colour: str
    alpha: float = 1.0
    outside: bool = False

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if not (len(self.rings) or self.outside):
            return
        path = path_of(self.rings, projection)
        if self.outside:
            path.addRect(projection.area)
        with unsmoothed(painter):
            painter.fillPath(path, theme().colour(self.colour, self.alpha))


@dataclass(frozen=True)
class Lines:
    """Lines are (k, 2) polylines, or one (n, 2, 2) array of segments. A NaN makes a gap."""

    lines: Sequence[Floats] | Floats
    colour: str = "text"
    width: float = 1.0
    style: str = "solid"
    alpha: float = 1.0
    closed: bool = False
    fill: str = ""
    """This colour fills closed lines, by the even-odd rule."""

    def paint(self, painter: QPainter, projection: Projection) -> None:
        lines, pen = self.lines, theme().pen(self.colour, self.width, self.style, self.alpha)
        are_segments = not self.closed and isinstance(lines, np.ndarray) and lines.shape[1] == 2
        grain = pen.widthF() if on_screen(painter) else 0
        path = QPainterPath() if are_segments else path_of(lines, projection, grain, self.closed)
        if self.fill:
            with unsmoothed(painter):
                painter.fillPath(path, theme().colour(self.fill))
        are_many = len(lines) > 600 if are_segments else path.elementCount() > 2500
        if are_many and self.style == "solid" and on_screen(painter):
            pen.setWidthF(0)  # Qt draws hairlines some twenty times faster
        if path.elementCount() > _DENSE:  # round joins would double the time, and on such short steps they do not show
            pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
        painter.setPen(pen)
        if are_segments:
            draw_segments(painter, projection.pixels(np.asarray(lines)))
        else:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPath(path)


@dataclass(frozen=True)
class Bars:
    """A histogram has n + 1 edges and n heights."""

    edges: Floats
    heights: Floats
    colour: str = "accent"
    alpha: float = 0.75

    def paint(self, painter: QPainter, projection: Projection) -> None:
        tops = projection.pixels(np.column_stack([self.edges[:-1], self.heights]))
        feet = projection.pixels(np.column_stack([self.edges[1:], np.zeros(len(self.heights))]))
        colour = theme().colour(self.colour, self.alpha)
        for (left, top), (right, foot), height in zip(tops.tolist(), feet.tolist(), self.heights, strict=True):
            if height:  # however rare, it stays visible
                gap = 1.0 if right - left > 4 else 0.0
                tall = max(foot - top, 1.5)
                painter.fillRect(QRectF(left, foot - tall, right - left - gap, tall), colour)


@dataclass(frozen=True)
class Rule:
    """A rule is a labelled line across the plot at a value of x or, if `level`, of y."""

    value: float
    text: str = ""
    colour: str = "text"
    style: str = "solid"
    level: bool = False
    width: float = 1.5

    def paint(self, painter: QPainter, projection: Projection) -> None:
        left, right, bottom, top = projection.view
        ends = [(left, self.value), (right, self.value)] if self.level else [(self.value, bottom), (self.value, top)]
        Lines(np.array([ends]), self.colour, self.width, self.style).paint(painter, projection)
        if self.text and (bottom <= self.value <= top if self.level else left <= self.value <= right):
            Text(ends[1], self.text, self.colour, side=(-1, -1) if self.level else (1, 1)).paint(painter, projection)


@dataclass(frozen=True)
class Text:
    """Plain text stands beside a place, on that `side` in screen directions, and always within the plot."""

    place: Floats | Sequence[float]
    text: str
    colour: str = "text"
    side: tuple[int, int] = (0, 0)
    bold: bool = False
    framed: bool = False

    def paint(self, painter: QPainter, projection: Projection) -> None:
        self.paint_in(painter, self.box(painter, projection))

    def box(self, painter: QPainter, projection: Projection) -> QRectF:
        painter.setFont(theme().font(0.92, self.bold))
        box = QRectF(painter.fontMetrics().boundingRect(0, 0, 2000, 2000, 0, self.text)).adjusted(-4, -1, 4, 1)
        area, corner = projection.area, []
        for at, side, size, low, high in zip(
            projection.pixels(self.place).tolist(),
            self.side,
            (box.width(), box.height()),
            (area.left(), area.top()),
            (area.right(), area.bottom()),
            strict=True,
        ):
            gap = 10 if self.framed else 2
            if (side > 0 and at + gap + size > high) or (side < 0 and at - gap - size < low):
                side = -side
            corner.append(max(low, min(at + side * gap + (side - 1) * size / 2, high - size)))
        box.moveTo(*corner)
        return box

    def paint_in(self, painter: QPainter, box: QRectF) -> None:
        painter.setFont(theme().font(0.92, self.bold))
        painter.setPen(theme().pen("faint") if self.framed else Qt.PenStyle.NoPen)
        painter.setBrush(theme().colour("panel", 0.96 if self.framed else 0.75))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(theme().colour(self.colour))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.text)


@dataclass(frozen=True)
class TextsApart:
    """These texts move down, or else up, until none lies on another. They keep their order from top to bottom."""

    texts: Sequence[Text]

    def boxes(self, painter: QPainter, projection: Projection) -> list[QRectF]:
        boxes = [text.box(painter, projection) for text in self.texts]
        downwards = sorted(boxes, key=QRectF.top)

        def in_line(one: QRectF, others: Sequence[QRectF]) -> list[QRectF]:
            return [other for other in others if other.left() < one.right() and one.left() < other.right()]

        for at, box in enumerate(downwards):
            box.moveTop(max([box.top(), *(above.bottom() for above in in_line(box, downwards[:at]))]))
        for at, box in reversed(list(enumerate(downwards))):
            tops = (below.top() for below in in_line(box, downwards[at + 1 :]))
            box.moveBottom(min(box.bottom(), projection.area.bottom(), *tops))
        return boxes

    def paint(self, painter: QPainter, projection: Projection) -> None:
        for text, box in zip(self.texts, self.boxes(painter, projection), strict=True):
            text.paint_in(painter, box)


@dataclass(frozen=True)
class Picture:
    """A picture stretches (rows, columns, 4) RGBA bytes over a rectangle, with row 0 at the bottom."""

    rgba: np.ndarray
    rect: Rect
    smooth: bool = False

    def paint(self, painter: QPainter, projection: Projection) -> None:
        rgba = np.ascontiguousarray(self.rgba[::-1], dtype=np.uint8)
        image = QImage(rgba.data, rgba.shape[1], rgba.shape[0], QImage.Format.Format_RGBA8888).copy()
        (left, bottom), (right, top) = projection.pixels(np.array([self.rect.low, self.rect.high]), near=False).tolist()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        painter.drawImage(QRectF(left, top, right - left, bottom - top), image)
