"""Many points of one shape are drawn fast on screen and as vectors in an export."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pyqtgraph import arrayToQPath
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPixmap

from guiapp.model.arrays import Floats
from guiapp.ui.plots.canvas.marks import Projection, on_screen, to_quarters, unsmoothed
from guiapp.ui.theme import Theme, theme

MOST_SYMBOLS = 6000
"""Past this many in view, shapes would only hide one another, so each point is a speck."""

LARGEST_SPECK = 2

_STROKES = {
    "-": [[(-1, 0), (1, 0)]],
    "+": [[(-1, 0), (1, 0)], [(0, -1), (0, 1)]],
    "dot": [[(0.0, 0.0), (0.1, 0.0)]],
}


def draw_symbol(painter: QPainter, x: float, y: float, shape: str, colour: str, size: float) -> None:
    """Draw one symbol with its centre at a pixel.

    The shapes are "+", "-", "o+" and "o-" (ringed), "*+" and "*-" (on a disc), "o", "◇", "◇+" and "◇-" (in a diamond),
    "dot", "halo", "glow", "square", "handle", "star" and "down".
    """
    look = theme()
    half = size * (1 + look.weight) / 4
    centre, box = QPointF(x, y), QRectF(x - half, y - half, 2 * half, 2 * half)
    if shape not in ("dot", "halo", "+", "-"):  # each needless change of pen would be written to an export
        painter.setPen(look.pen(colour, 1.1))
        painter.setBrush(look.colour("panel"))
    if shape in ("dot", "halo"):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.colour(colour, 0.75 if shape == "halo" else 1.0))
        painter.drawEllipse(box)
    elif shape == "glow":
        painter.setPen(look.pen(colour, 3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(box.adjusted(1, 1, -1, -1))
    elif shape == "square":
        painter.setPen(look.pen(colour, 0.8))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)
    elif shape == "handle":
        painter.setPen(look.pen(colour, 1.8))
        painter.drawRect(box)
    elif shape == "down":
        painter.drawPolygon([box.topLeft(), box.topRight(), QPointF(x, y + half)])
    elif shape == "star":
        painter.setPen(look.pen("panel"))
        painter.setBrush(look.colour(colour))
        # The ten corners go clockwise from the top, and are tips and notches in turn.
        angles, radii = np.arange(10) * np.pi / 5, np.resize([half, half * 0.45], 10)
        spokes = zip(radii * np.sin(angles), -radii * np.cos(angles), strict=True)
        painter.drawPolygon([centre + QPointF(*spoke) for spoke in spokes])
    else:
        # The other shapes are a frame, a sign, or a sign that shrinks to fit inside a frame.
        if shape.startswith("o"):
            painter.drawEllipse(box)
            half *= 0.6
        elif shape.startswith("◇"):
            painter.setPen(look.pen("test", 1.3))
            painter.drawPolygon([centre + QPointF(*step) * half for step in ((-1, 0), (0, -1), (1, 0), (0, 1))])
            half *= 0.45
        elif shape.startswith("*"):
            painter.setBrush(look.colour(colour))
            painter.drawEllipse(box)
            half, colour = half * 0.62, "panel"
        is_framed_sign = len(shape) > 1
        stroke_width = size / 7 if is_framed_sign else size / 4
        painter.setPen(look.pen(colour, min(2.0, stroke_width)))
        if shape.endswith(("+", "-")):
            painter.drawLine(QLineF(x - half, y, x + half, y))
        if shape.endswith("+"):
            painter.drawLine(QLineF(x, y - half, x, y + half))


def _draw_vectors(painter: QPainter, pixels: Floats, shape: str, colour: str, size: float) -> None:
    """Draw symbols as vectors. Shapes that come in hundreds are one path, which a file stores far more briefly."""
    look, path = theme(), QPainterPath()
    half = size * (1 + look.weight) / 4
    if shape in _STROKES:
        strokes = np.array(_STROKES[shape], dtype=np.float64)
        corners = (to_quarters(pixels)[:, None, None] + to_quarters(half * strokes)).reshape(-1, 2)
        joined = np.arange(1, len(corners) + 1) % strokes.shape[1] > 0
        if len(corners):
            path = arrayToQPath(corners[:, 0], corners[:, 1], connect=joined, finiteCheck=False)
        pen = look.pen(colour, min(2.0, size / 4))
        if shape == "dot":
            pen.setWidthF(2 * half)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPath(path)
    elif shape == "square":
        painter.setPen(look.pen(colour, 0.8))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRects([QRectF(x, y, 2 * half, 2 * half) for x, y in to_quarters(pixels - half).tolist()])
    else:
        for x, y in pixels.tolist():
            draw_symbol(painter, x, y, shape, colour, size)


@lru_cache(maxsize=256)
def _sprite(shape: str, colour: str, size: float, look: Theme, ratio: float) -> QPixmap:
    side = 2 * int((size * look.weight / 2 + 2) * ratio)
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        draw_symbol(painter, side / 2 / ratio, side / 2 / ratio, shape, colour, size)
    return sprite


def _within(pixels: Floats, area: QRectF, margin: float) -> Floats:
    x, y = pixels.T
    inside = (x > area.left() - margin) & (x < area.right() + margin) & (y > area.top() - margin)
    return pixels.compress(inside & (y < area.bottom() + margin), axis=0)


def speck_size(count: int) -> int:
    return 1 if count > 40_000 else LARGEST_SPECK


def draw_specks(painter: QPainter, area: QRectF, pixels: Floats, inks: np.ndarray | int, grain: int) -> None:
    """Draw one small square for each point within the area, in its ARGB ink. Later points cover earlier ones."""
    columns, rows = int(area.width() / grain) + 3, int(area.height() / grain) + 3
    # Points out of view land on a one-cell border, which is not drawn.
    across = np.clip((pixels[:, 0] - area.left()) / grain + 1, 0, columns - 1).astype(np.intp)
    down = np.clip((pixels[:, 1] - area.top()) / grain + 1, 0, rows - 1).astype(np.intp)
    grid = np.zeros(rows * columns, dtype=np.uint32)
    grid[down * columns + across] = inks
    image = QImage(grid.data, columns, rows, QImage.Format.Format_ARGB32_Premultiplied).copy(
        1, 1, columns - 2, rows - 2
    )
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(QRectF(area.left(), area.top(), image.width() * grain, image.height() * grain), image)


@dataclass(frozen=True)
class Symbols:
    """This mark draws one of `draw_symbol`'s shapes at each of (n, 2) places."""

    places: Floats
    shape: str = "dot"
    colour: str = "text"
    size: float = 7

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if not len(self.places):
            return
        pixels = _within(projection.pixels(self.places), projection.area, self.size)
        if len(pixels) > MOST_SYMBOLS:
            draw_specks(painter, projection.area, pixels, theme().colour(self.colour).rgba(), speck_size(len(pixels)))
        elif not on_screen(painter):
            _draw_vectors(painter, pixels, self.shape, self.colour, self.size)
        elif len(pixels):
            ratio = round(painter.deviceTransform().m11(), 3)
            sprite = _sprite(self.shape, self.colour, self.size, theme(), ratio)
            fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
            fragments.resize(len(pixels))
            # (n, 10): centre, source rectangle, scale, rotation, opacity
            table = fragments.ndarray()
            table[:, :2] = np.rint(pixels * ratio) / ratio
            table[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1
            with unsmoothed(painter):
                painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]
