"""Copies a page's views into drawings. This part must run on the interface thread, and is quick."""

from dataclasses import replace
from functools import singledispatch

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPicture, QRegion
from PySide6.QtWidgets import QLabel, QWidget

from guiapp.files.exports.numbers import curves_file
from guiapp.files.exports.summary import errors_text, hypothesis_text, one_line
from guiapp.files.problems import FileProblem
from guiapp.ui.bounds.histogram import HistogramView
from guiapp.ui.canvas.canvas import Canvas
from guiapp.ui.canvas.chart import Chart
from guiapp.ui.classify.page import ClassifyPage
from guiapp.ui.compare.panel import LearnerPanel
from guiapp.ui.compare.table import ScoreTable
from guiapp.ui.exporting.drawings import Captioned, Diagram, Drawing, Grid, Plot, Recording, Table, Words, titled
from guiapp.ui.page import Page
from guiapp.ui.plane.plane import Plane
from guiapp.ui.theme import using_theme
from guiapp.ui.tree.diagram import TreeDiagram
from guiapp.ui.tree.drawing import sizes_for
from guiapp.ui.tree.layout import full_size
from guiapp.ui.widgets import Figure, Line

# Fixed, so that a figure is the same from any window and from the command line.
PLANE, CHART, PANEL = QSize(560, 500), QSize(560, 360), QSize(380, 350)
SMALLEST_TREE, LARGEST_TREE = (560, 120), (2400, 1400)

PASSING_LAYERS = {"tool", "hover", "readout", "crosshair", "selection", "lit"}
"""These follow the pointer or the keys, and are no part of the figure."""


def axes_of(twin: Canvas, size: QSize) -> Plot:
    """An empty plot, from a canvas that was made for the purpose and is used up."""
    twin.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    twin.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    twin.set_titles(one_line(twin.across.title), one_line(twin.up.title))
    twin.resize(size)
    twin.show()
    picture = QPicture()
    with QPainter(picture) as painter:
        twin.render(painter, QRectF(QRect(QPoint(), size)), QRect(QPoint(), size))
    twin.hide()
    twin.deleteLater()
    return Plot(Recording(size, picture), twin.projection)


def _plot(view: Canvas, size: QSize) -> Plot:
    twin = Plane()
    twin.set_view(view.view)
    twin.set_titles(view.across.title, view.up.title)
    twin.grid = view.grid
    for axis, original in ((twin.across, view.across), (twin.up, view.up)):
        axis.log, axis.percent, axis.whole = original.log, original.percent, original.whole
    if isinstance(view, Plane):
        twin.copy_margins(view)
    marks = [mark for layer in view.layers if layer not in PASSING_LAYERS for mark in view.marks(layer)]
    return replace(axes_of(twin, size), marks=marks)


@singledispatch
def _body(view: QWidget) -> Drawing:
    if panels := _panels(view):
        cells = [Captioned(_plot(panel.plane, PANEL), _panel_lines(panel, 1.1)) for panel in panels]
        return Grid(cells, 2 if len(cells) in (2, 4) else 3)
    picture = QPicture()
    with QPainter(picture) as painter:
        view.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    return Recording(view.size(), picture)


@_body.register
def _canvas(view: Canvas) -> Drawing:
    return _plot(view, PLANE if isinstance(view, Plane) or view.across.bare else CHART)


@_body.register
def _diagram(view: TreeDiagram) -> Drawing:
    """The whole tree whatever the zoom, large enough to label every node if it can be. Folds stay folded."""
    if not (view.scene and view.drawing):
        raise FileProblem("There is no tree to export.")
    folded = view.drawing.folded
    wanted = full_size(view.scene.outline.collapsed(folded), sizes_for(view.scene)) * (1.25, 1) + 6
    return Diagram(
        QSize(*np.clip(wanted, SMALLEST_TREE, LARGEST_TREE).astype(int).tolist()), view.scene, folded.tolist()
    )


@_body.register
def _table(view: ScoreTable) -> Drawing:
    rows = [[line for line in lines.values() if not line.isHidden()] for lines in (view.headings, *view.cells)]
    return Table(
        [
            [Words(line.text(), line.property("tone") or "text", bold=line.font().bold()) for line in row]
            for row in rows
            if row
        ]
    )


def _panels(view: QWidget) -> list[LearnerPanel]:
    return [panel for panel in view.findChildren(LearnerPanel) if not panel.isHidden()]


def _panel_lines(panel: LearnerPanel, scale: float) -> list[Words]:
    errors = errors_text(panel.outcome.errors) if panel.outcome and len(panel.outcome.trial.training) else ""
    return titled(panel.name.replace("  ", ". "), errors, scale=scale)


def headline_numbers(holder: QWidget) -> list[tuple[str, str]]:
    """The large numbers on show within a widget, with their captions."""
    shown = [figure for figure in holder.findChildren(Figure) if figure.value.isVisible()]
    return [(each.caption.text(), each.value.text()) for each in shown if each.value.text() not in ("", "–")]


def _lines(page: Page, name: str, view: QWidget) -> list[Words]:
    """The title, then whatever stands beside the view in the window and is needed to read it."""
    holder = view.parentWidget()
    if isinstance(page, ClassifyPage) and page.result and view in (page.plane, page.diagram):
        analysis = page.result.analysis
        if not len(analysis.document.data.training):
            return titled(name)
        return titled(hypothesis_text(analysis), errors_text(analysis.errors, analysis))
    if isinstance(holder, LearnerPanel):
        return _panel_lines(holder, 1.25)
    if isinstance(view, ScoreTable):
        return titled(name, view.note.text())
    if not (holder and holder.findChildren(Canvas) == [view]):
        return titled(name)
    if name == "Plane" and (fit := getattr(holder, "fit", None)):
        name = f"Polynomial of degree {fit.degree}"
    labels = [label for label in holder.children() if isinstance(label, QLabel) and label.isVisible()]
    captions = [
        each.text() for each in labels if isinstance(each, Line) and each.property("kind") in ("muted", "small")
    ]
    return titled(name, *captions, " · ".join(map(" ".join, headline_numbers(holder))))


@using_theme("light")
def figure_of(page: Page, name: str) -> Captioned:
    """One of `page.views()`, with a title and a legend."""
    view = page.views()[name]
    keys = getattr(next((panel.plane for panel in _panels(view)), view), "keys", ())
    return Captioned(_body(view), _lines(page, name, view), tuple(keys))


def is_blank(view: QWidget) -> bool:
    """True of a plot that only says why it is empty."""
    return isinstance(view, Canvas) and bool(view.message)


def has_curves(view: QWidget) -> bool:
    return bool(view.series if isinstance(view, Chart) else isinstance(view, HistogramView) and view.histogram)


def curves_of(view: QWidget) -> bytes:
    """The numbers of a view that `has_curves`, as CSV."""
    if isinstance(view, Chart):
        return curves_file(view.x_name or view.across.title, [(key.text, x, y) for key, x, y in view.series])
    assert isinstance(view, HistogramView) and view.histogram
    edges, name = view.histogram.edges, view.across.title
    columns = [(f"{name}, to", edges[:-1], edges[1:]), (view.up.title, edges[:-1], view.histogram.shares)]
    return curves_file(f"{name}, from", columns)
