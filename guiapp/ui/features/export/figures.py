"""Copies a page's views into drawings. This part must run on the interface thread, and is quick."""

from collections.abc import Sequence
from dataclasses import replace
from functools import singledispatch

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPicture, QRegion
from PySide6.QtWidgets import QWidget

from guiapp.files.exports.summary import hypothesis_text, size_and_errors_text
from guiapp.files.problems import FileProblem
from guiapp.model.geometry import FRUIT_PLANE, Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.narration import pruning_remark
from guiapp.session.classify.stepping import PruningStage
from guiapp.session.data.dataset import Dataset
from guiapp.session.text.phrases import one_line
from guiapp.ui.features.export.drawings import (
    Captioned,
    DiagramDrawing,
    Drawing,
    Grid,
    PlotDrawing,
    Recording,
    TableDrawing,
    Words,
    titled,
)
from guiapp.ui.pages.bounds.gallery import TreeGrid
from guiapp.ui.pages.compare.table import ScoreTable
from guiapp.ui.pages.page import Page
from guiapp.ui.pages.panels import AnyPanel
from guiapp.ui.pages.regression.loss_map import LossMap
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.chart import Chart
from guiapp.ui.plots.canvas.marks import Mark, Rule
from guiapp.ui.plots.plane.cloud import JUDGES_KEY
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.plots.tree.diagram import TreeDiagram
from guiapp.ui.plots.tree.drawing import TreeScene, sizes_for
from guiapp.ui.plots.tree.layout import full_size
from guiapp.ui.theme import theme, using_theme
from guiapp.ui.widgets.basic import Figure

# Fixed, so that a figure is the same from any window and from the command line.
PLANE, CHART, PANEL = QSize(560, 500), QSize(560, 360), QSize(380, 350)
SMALLEST_TREE, LARGEST_TREE = (560, 120), (2400, 1400)

PASSING_LAYERS = {"tool", "hover", "readout", "crosshair", "selection", "lit"}
"""These follow the pointer or the keys, and are no part of the figure."""


def _fitting(title: str, width: int) -> str:
    return QFontMetrics(theme().font()).elidedText(one_line(title), Qt.TextElideMode.ElideMiddle, width)


def axes_of(twin: Canvas, size: QSize) -> PlotDrawing:
    """Return an empty plot, from a canvas that was made for the purpose and is used up."""
    twin.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    twin.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    twin.set_titles(_fitting(twin.across.title, size.width() - 70), _fitting(twin.up.title, size.height() - 50))
    twin.resize(size)
    twin.show()
    picture = QPicture()
    with QPainter(picture) as painter:
        twin.render(painter, QRectF(QRect(QPoint(), size)), QRect(QPoint(), size))
    twin.hide()
    twin.deleteLater()
    return PlotDrawing(Recording(size, picture), twin.projection)


def _named(mark: Mark, view: Canvas) -> Mark:
    """Label a chart's cursor with its value, since a figure lacks the slider that explains it in the window."""
    if isinstance(view, Chart) and isinstance(mark, Rule) and replace(mark, width=1) == Rule(mark.value, width=1):
        return replace(mark, text=view.x_text(mark.value))
    return mark


def plot_of(view: Canvas, size: QSize, without: set[str] = PASSING_LAYERS, extent: Rect | None = None) -> PlotDrawing:
    twin = Plane()
    twin.set_titles(view.across.title, view.up.title)
    twin.grid = view.grid
    for axis, original in ((twin.across, view.across), (twin.up, view.up)):
        axis.log, axis.percent, axis.whole = original.log, original.percent, original.whole
    if isinstance(view, Plane):
        twin.copy_margins(view)
    elif view.view == FRUIT_PLANE:  # a map, which has no room for axes in the window
        twin.set_frame(FRUIT_PLANE, Dataset().axis_labels, fruit=True)
    else:
        twin.across.bare, twin.up.bare = view.across.bare, view.up.bare
    twin.set_view(extent or view.view)
    marks = [_named(mark, view) for layer in view.layers if layer not in without for mark in view.marks(layer)]
    return replace(axes_of(twin, size), marks=marks)


def recorded(widget: QWidget) -> Recording:
    picture = QPicture()
    with QPainter(picture) as painter:
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    return Recording(widget.size(), picture)


@singledispatch
def _body(view: QWidget) -> Drawing:
    return recorded(view)


@_body.register
def _gallery(view: TreeGrid) -> Drawing:
    """Draw the trees about as wide as a slide, where the window has a long scroll."""
    twin = TreeGrid()
    twin.trees, twin.levels = view.trees, view.levels
    width = 88 * min(max(round(1.3 * len(view.trees) ** 0.5), 4), 16)
    twin.resize(width, twin.heightForWidth(width))
    twin.deleteLater()
    return recorded(twin)


@_body.register
def _canvas(view: Canvas) -> Drawing:
    return plot_of(view, PLANE if isinstance(view, Plane) or view.across.bare else CHART)


@_body.register
def _loss_map(view: LossMap) -> Drawing:
    """Give the figure the shape of the map on show, so that its two axes keep one scale."""
    area = plot_of(view, PLANE).projection.area
    height = area.width() * view.view.span[1] / view.view.span[0]
    return plot_of(view, PLANE + QSize(0, round(height - area.height())))


def _whole_diagram(scene: TreeScene, folded: Sequence[int]) -> DiagramDrawing:
    """Return a diagram that is large enough to label every node, if that can be."""
    wanted = full_size(scene.outline.collapsed(folded), sizes_for(scene)) * (1.25, 1) + 6
    return DiagramDrawing(QSize(*np.clip(wanted, SMALLEST_TREE, LARGEST_TREE).astype(int).tolist()), scene, folded)


@_body.register
def _diagram(view: TreeDiagram) -> Drawing:
    """Draw the whole tree whatever the zoom. Folds stay folded."""
    if not (view.scene and view.drawing):
        raise FileProblem("There is no tree to export.")
    return _whole_diagram(view.scene, view.drawing.folded.tolist())


@_body.register
def _table(view: ScoreTable) -> Drawing:
    rows = [[line for line in lines.values() if not line.isHidden()] for lines in (view.headings, *view.cells)]
    return TableDrawing(
        [
            [Words(line.text(), line.property("tone") or "text", bold=line.font().bold()) for line in row]
            for row in rows
            if row
        ]
    )


def _grid(parts: Sequence[AnyPanel]) -> Drawing:
    cells = [Captioned(plot_of(part.view, PANEL), titled(part.title, part.caption, scale=1.1)) for part in parts]
    return Grid(cells, 2 if len(cells) in (2, 4) else 3)


def body_of(panel: AnyPanel) -> Drawing:
    """Return a panel as a drawing, with no title or legend."""
    return _grid(panel.parts) if panel.parts else _body(panel.view)


def _numbers_on_show(figures: Sequence[Figure]) -> list[tuple[str, str]]:
    shown = [figure for figure in figures if figure.value.isVisible()]
    return [(each.caption.text(), each.value.text()) for each in shown if each.value.text() not in ("", "–")]


def headline_numbers(page: Page) -> list[tuple[str, str]]:
    """Return the large numbers on show on a page, with their captions."""
    return _numbers_on_show(page.readouts().numbers)


def _of_hypothesis(figure: Captioned, analysis: Analysis, view: QWidget) -> Captioned:
    """Title a figure by what was learned. A pruning step's spotlight is explained, and goes when pruning is over."""
    body, stage, data = figure.body, analysis.detail, analysis.document.data
    if not len(data.training):
        return figure
    figure = replace(figure, lines=titled(hypothesis_text(analysis), size_and_errors_text(analysis)))
    if not (isinstance(stage, PruningStage) and stage.step and not stage.by_clicks):
        return figure
    if stage.done < stage.pruning.last:
        lines = [*figure.lines, Words(pruning_remark(stage, analysis.wording).body)]
        return replace(figure, lines=lines)
    if isinstance(body, DiagramDrawing):
        return replace(
            figure,
            body=_whole_diagram(TreeScene(stage.tree, analysis.wording, useless=data.useless_features), body.folded),
        )
    assert isinstance(view, Canvas)
    keys = tuple(key for key in figure.keys if key != JUDGES_KEY)
    return replace(figure, body=plot_of(view, PLANE, PASSING_LAYERS | {"activity"}), keys=keys)


@using_theme("light")
def figure_of(page: Page, panel_id: str) -> Captioned:
    """Return one of the page's exportable panels as a drawing, with its title, captions and legend."""
    panel = page.exportable()[panel_id]
    view, title = panel.view, panel.figure_title or panel.title
    body = body_of(panel)
    keys = tuple(getattr(panel.parts[0].view if panel.parts else view, "keys", ()))
    if analysis := page.analysis_in(view):
        return _of_hypothesis(Captioned(body, titled(title), keys), analysis, view)
    subjects = page.subject, view.subject if isinstance(view, Canvas) else ""
    numbers = " · ".join(f"{caption} {value}" for caption, value in _numbers_on_show(panel.numbers))
    return Captioned(body, titled(title, *subjects, panel.caption, numbers, page.caveat(view)), keys)


def is_blank(view: QWidget) -> bool:
    """Return whether a view is a plot that only says why it is empty, or a diagram with no tree."""
    if isinstance(view, TreeDiagram):
        return view.scene is None
    return isinstance(view, Canvas) and bool(view.message)
