"""A drawing as PNG, SVG or PDF: always in the light theme, on white."""

import re
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPoint, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QFontInfo, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from guiapp import __version__
from guiapp.model.progress import part
from guiapp.session.text.phrases import one_line
from guiapp.ui.features.export.drawings import Drawing, paint_at
from guiapp.ui.plots.canvas.marks import Mark, Projection
from guiapp.ui.theme import theme, using_theme

MARGIN = 14
SCALE = 3
"""This scale gives a PNG 288 pixels an inch."""
_DPI = 96


def _page_size(drawing: Drawing) -> QSize:
    return drawing.size + QSize(2 * MARGIN, 2 * MARGIN)


def _paint(painter: QPainter, drawing: Drawing, size: QSize) -> None:
    painter.fillRect(QRect(QPoint(), size), Qt.GlobalColor.white)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    paint_at(painter, drawing, MARGIN, MARGIN)


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _raster(paint: Callable[[QPainter], None], size: QSize, scale: int, form: QImage.Format) -> QImage:
    image = QImage(size * scale, form)
    np.frombuffer(image.bits(), np.uint32)[:] = 0  # unlike Qt's fill, this lets the window run meanwhile
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(painter)
    return image


class SharedImage:
    """It holds a mark as an image, for one projection. A PDF stores it once, however many pages show it."""

    def __init__(self, mark: Mark, projection: Projection) -> None:
        self._area = projection.area.toAlignedRect()
        at_origin = projection._replace(area=projection.area.translated(-self._area.topLeft()))
        form = QImage.Format.Format_ARGB32_Premultiplied
        self._image = _raster(lambda painter: mark.paint(painter, at_origin), self._area.size(), SCALE, form)

    def paint(self, painter: QPainter, projection: Projection) -> None:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.drawImage(self._area, self._image)


@using_theme("light")
def image_of(drawing: Drawing, scale: int = SCALE) -> QImage:
    size = _page_size(drawing)
    image = _raster(lambda painter: _paint(painter, drawing, size), size, scale, QImage.Format.Format_RGB32)
    image.setDotsPerMeterX(round(_DPI * scale / 0.0254))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def png_of(drawing: Drawing, title: str) -> bytes:
    image, buffer = image_of(drawing), _buffer()
    image.setText("Title", one_line(title))
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


@using_theme("light")
def svg_of(drawing: Drawing, title: str) -> bytes:
    size, buffer = _page_size(drawing), _buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(_DPI)
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    generator.setTitle(one_line(title))
    generator.setDescription(f"Made with Overfit Lab {__version__}")
    with QPainter(generator) as painter:
        _paint(painter, drawing, size)
    text = bytes(buffer.data().data()).decode()
    # Qt opens a group at each change of pen, names a font that only it knows, and passes on codes that XML forbids.
    text = re.sub(r"<g [^<>]*>\s*</g>\s*", "", text)
    text = re.sub(r'font-family="[^"]*"', f"font-family=\"'{QFontInfo(theme().font()).family()}', sans-serif\"", text)
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text).encode()


@using_theme("light")
def pdf_of_pages(page: Callable[[int], Drawing], count: int, title: str, size: QSize) -> bytes:
    buffer = _buffer()
    writer = QPdfWriter(buffer)
    writer.setTitle(one_line(title))
    writer.setCreator(f"Overfit Lab {__version__}")
    writer.setResolution(_DPI)
    points = QSizeF(size) * 72 / _DPI
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for index in range(count):
            if index:
                writer.newPage()
            with part(index, count):
                _paint(painter, page(index), size)
    return bytes(buffer.data().data())


@using_theme("light")
def pdf_of(drawing: Drawing, title: str) -> bytes:
    return pdf_of_pages(lambda _: drawing, 1, title, _page_size(drawing))


FORMATS = {".png": png_of, ".svg": svg_of, ".pdf": pdf_of}
