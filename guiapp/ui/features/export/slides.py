"""Several of a page's figures on one slide, and a deck as a PDF with a slide for each stop."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QAbstractTextDocumentLayout, QPainter, QPalette, QTextDocument

from guiapp.files.formats.deck import Deck, Scene, usual_stops
from guiapp.files.problems import FileProblem
from guiapp.lessons.definition.markup import MarkedText
from guiapp.session.decks.data_changes import data_change
from guiapp.session.document import Document
from guiapp.session.paths import put
from guiapp.ui.features.export.drawings import Captioned, DiagramDrawing, Drawing, Grid, Words, paint_at, titled
from guiapp.ui.features.export.figures import PLANE, figure_of, headline_numbers, is_blank, recorded
from guiapp.ui.features.export.formats import MARGIN, pdf_of_pages
from guiapp.ui.features.export.offscreen import Script, hidden_page, laid_out
from guiapp.ui.features.export.pruning import SLIDE
from guiapp.ui.pages.advice import without_advice
from guiapp.ui.pages.layouts import message_of, stepper_of, stops_of, varied_text
from guiapp.ui.pages.page import Page
from guiapp.ui.plots.tree.diagram import TreeDiagram
from guiapp.ui.theme import theme, using_theme
from guiapp.ui.widgets.collapsing import is_collapsed
from guiapp.ui.widgets.formula import Formula

_DIAGRAM = QSize(620, PLANE.height())


def ids_on_show(page: Page, panels: Sequence[str] = ()) -> list[str]:
    """Return the ids of the figures among these panels or, if there are none, of all that are part of no other."""
    figures = {panel.id: panel for panel in page.exportable().values() if not is_blank(panel.view)}
    parts = {part.id for panel in figures.values() for part in panel.parts}
    return [each for each in panels if each in figures] or [each for each in figures if each not in parts]


def figure_on_slide(page: Page, panel_id: str) -> Captioned:
    """Return a figure without the page's narration, which the slide has already."""
    panel, figure = page.exportable()[panel_id], figure_of(page, panel_id)
    view = panel.view
    if isinstance(view, TreeDiagram) and isinstance(figure.body, DiagramDrawing):
        return replace(figure, body=replace(figure.body, size=_DIAGRAM), lines=titled(panel.title))
    return replace(figure, lines=figure.lines[:2]) if page.analysis_in(view) else figure


def narration(page: Page) -> str:
    message = message_of(page)
    return f"{message.title.text().rstrip('.')}. {without_advice(message.body.text())}" if message else ""


class Caption(NamedTuple):
    """A caption is written like Words, but with its formulas, its emphasis and its line breaks."""

    text: str
    scale: float

    def _document(self, width: float) -> QTextDocument:
        document = QTextDocument(documentMargin=0, defaultFont=theme().font(self.scale))
        document.setHtml(caption_of(self.text).html)
        document.setTextWidth(width)
        return document

    def extent(self, width: float) -> QRectF:
        return QRectF(0, 0, width, self._document(width).size().height())

    def write(self, painter: QPainter, x: float, y: float, width: float) -> None:
        document, context = self._document(width), QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, theme().colour("text"))
        painter.save()
        painter.translate(x, y)
        document.documentLayout().draw(painter, context)
        painter.restore()


def caption_of(source: str) -> MarkedText:
    """Return a scene's caption with its marks rendered. Its spaces stay as they were typed."""
    caption = MarkedText.of(source)
    caption.html = f'<span style="white-space: pre-wrap">{caption.html}</span>'
    return caption


@dataclass(frozen=True, eq=False)
class Slide:
    """One page of a deck. The figures are scaled to fill the room between the title and the words below."""

    title: str
    figures: Sequence[Drawing]
    below: Sequence[Words | Caption]
    formulas: Sequence[Drawing] = ()
    above: Sequence[Words] = ()
    middle: Caption | None = None
    """A scene of text alone has this in place of figures."""
    size = SLIDE - QSize(2 * MARGIN, 2 * MARGIN)

    def paint(self, painter: QPainter) -> None:
        # `top` and `bottom` bound the room that is still free. Each part takes its share from one end.
        width, bottom = self.size.width() - 20, float(self.size.height())
        title = Words(self.title, scale=2.2, bold=True)
        title.write(painter, 10, 0, width)
        for words in reversed(self.below):
            bottom -= words.extent(width).height() + 6
            words.write(painter, 10, bottom + 6, width)
        top = title.extent(width).height() + 10
        for words in self.above:
            words.write(painter, 10, top - 4, width)
            top += words.extent(width).height() + 4
        if self.middle:
            self._paint_middle(painter, self.middle, width, top, bottom)
        for formula in self.formulas:
            paint_at(painter, formula, 10, top)
            top += formula.size.height()
        if self.figures:
            self._paint_figures(painter, width, top, bottom)

    @staticmethod
    def _paint_middle(painter: QPainter, text: Caption, width: float, top: float, bottom: float) -> None:
        """Centre the text in the free room. Its type shrinks until it fits, or until it is too small to read."""
        text_width = 0.8 * width
        while (spare := bottom - top - text.extent(text_width).height()) < 0 and text.scale > 0.5:
            text = text._replace(scale=0.9 * text.scale)
        text.write(painter, 10 + 0.1 * width, top + max(spare, 0) / 2, text_width)

    def _paint_figures(self, painter: QPainter, width: float, top: float, bottom: float) -> None:
        """Centre the figures in the free room, in the grid that lets them be largest."""

        def scale_of(grid: Grid) -> float:
            return min(width / grid.size.width(), (bottom - top - 6) / grid.size.height())

        count = len(self.figures)
        grids = (Grid(self.figures, math.ceil(count / rows)) for rows in range(1, count + 1))
        grid = max(grids, key=scale_of)
        scale = scale_of(grid)
        grid_width, grid_height = scale * grid.size.width(), scale * grid.size.height()
        painter.translate(10 + (width - grid_width) / 2, (top + bottom - 6 - grid_height) / 2)
        painter.scale(scale, scale)
        paint_at(painter, grid, 0, 0)


@using_theme("light")
def _formulas(page: Page) -> Sequence[Drawing]:
    return [recorded(each) for each in page.findChildren(Formula) if each.isVisible() and not is_collapsed(each)][:2]


def text_slide(title: str, caption: str) -> Slide:
    return Slide(title, [], [], middle=Caption(caption, 2.2))


def _printed_stops(scene: Scene, page: Page) -> tuple[str, Sequence[Any]]:
    """Return the path that Page Down changes, and its value at each later stop that gets a page."""
    if scene.values:
        return scene.vary, usual_stops(scene.values)
    if not scene.still and (stepper := stepper_of(page)) and (later := stops_of(stepper, scene.document)[1:]):
        return stepper.objectName(), later
    return "", ()


def _slide(scene: Scene, page: Page, varied: str, notice: str) -> Slide:
    figures = [figure_on_slide(page, name) for name in ids_on_show(page, scene.layout.panels)]
    numbers = "" if figures else " · ".join(map(" ".join, headline_numbers(page)))
    above = [Words(notice, "accent", 1.2, bold=True), Words(varied_text(page, varied), "training", 1.4)]
    below: list[Words | Caption] = [Words(numbers, scale=1.6), Words(narration(page), "muted", 1.2)]
    below = [words for words in (*below, Caption(scene.caption, 1.6)) if words.text]
    return Slide(scene.title, figures, below, _formulas(page), [words for words in above if words.text])


def _add_scene(slides: list[Slide], scene: Scene, notice: str) -> Script[None]:
    with hidden_page(scene.document) as page:
        for _ in laid_out(page, scene.layout):
            yield 0.0
        varied, values = _printed_stops(scene, page)
        slides.append(_slide(scene, page, varied, notice))
        for index, value in enumerate(values):
            document = put(page.workspace.document, "classify.ask_first", False)  # Nobody is there to answer.
            # A stop is an edit, as it is in the lecture, so that each model counts as a look at an open test set.
            page.workspace.edit(put(document, varied, value), "Step")
            for done in laid_out(page, scene.layout):
                yield (index + done) / len(values)
            slides.append(_slide(scene, page, varied, ""))


def deck_slides(deck: Deck) -> Script[list[Slide]]:
    """Draw each stop of each scene."""
    slides: list[Slide] = []
    seen: Document | None = None
    for index, scene in enumerate(deck):
        if scene.text_only:
            slides.append(text_slide(scene.title, scene.caption))
            continue
        for done in _add_scene(slides, scene, data_change(seen, scene.document) if seen else ""):
            yield (index + done) / len(deck)
        seen = scene.after(len(scene.values))
    return slides


def deck_script(deck: Deck, title: str) -> Script[Callable[[], bytes]]:
    """Draw the slides, and return a job that writes the PDF on any thread."""
    if not deck:
        raise FileProblem("The deck has no scenes.")
    slides = yield from deck_slides(deck)
    return partial(pdf_of_pages, slides.__getitem__, len(slides), title, SLIDE)
