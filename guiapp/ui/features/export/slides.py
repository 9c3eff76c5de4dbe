"""Several of a page's figures on one slide, and a deck as a PDF of such slides."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter

from guiapp.files.formats.deck import Deck
from guiapp.files.problems import FileProblem
from guiapp.ui.features.export.drawings import Captioned, DiagramDrawing, Drawing, Grid, Words, paint_at, titled
from guiapp.ui.features.export.figures import PLANE, figure_of, headline_numbers, is_blank, recorded
from guiapp.ui.features.export.formats import MARGIN, pdf_of_pages
from guiapp.ui.features.export.offscreen import Script, hidden_page, laid_out
from guiapp.ui.features.export.pruning import SLIDE
from guiapp.ui.pages.layouts import message_of
from guiapp.ui.pages.page import Page
from guiapp.ui.plots.tree.diagram import TreeDiagram
from guiapp.ui.theme import using_theme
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
    return f"{message.title.text().rstrip('.')}. {message.body.text()}" if message else ""


@dataclass(frozen=True, eq=False)
class Slide:
    """One page of a deck. The figures are scaled to fill the room between the title and the words below."""

    title: str
    figures: Sequence[Drawing]
    below: Sequence[Words]
    formulas: Sequence[Drawing] = ()
    size = SLIDE - QSize(2 * MARGIN, 2 * MARGIN)

    def paint(self, painter: QPainter) -> None:
        width, bottom = self.size.width() - 20, float(self.size.height())
        title = Words(self.title, scale=2.2, bold=True)
        title.write(painter, 10, 0, width)
        for words in reversed(self.below):
            bottom -= words.extent(width).height() + 6
            words.write(painter, 10, bottom + 6, width)
        top = title.extent(width).height() + 10
        for formula in self.formulas:
            paint_at(painter, formula, 10, top)
            top += formula.size.height()
        if not self.figures:
            return

        def scale_of(grid: Grid) -> float:
            return min(width / grid.size.width(), (bottom - top - 6) / grid.size.height())

        count = len(self.figures)
        grid = max((Grid(self.figures, math.ceil(count / rows)) for rows in range(1, count + 1)), key=scale_of)
        scale = scale_of(grid)
        painter.translate(
            10 + (width - scale * grid.size.width()) / 2, (top + bottom - 6 - scale * grid.size.height()) / 2
        )
        painter.scale(scale, scale)
        paint_at(painter, grid, 0, 0)


@using_theme("light")
def _formulas(page: Page) -> Sequence[Drawing]:
    return [recorded(each) for each in page.findChildren(Formula) if each.isVisible() and not is_collapsed(each)][:2]


def deck_script(deck: Deck, title: str) -> Script[Callable[[], bytes]]:
    """Draw each scene, and return a job that writes the PDF on any thread."""
    if not deck:
        raise FileProblem("The deck has no scenes.")
    slides = []
    for index, scene in enumerate(deck):
        with hidden_page(scene.document) as page:
            for done in laid_out(page, scene.layout):
                yield (index + done) / len(deck)
            figures = [figure_on_slide(page, name) for name in ids_on_show(page, scene.layout.panels)]
            numbers = "" if figures else " · ".join(map(" ".join, headline_numbers(page)))
            below = [Words(numbers, scale=1.6), Words(narration(page), "muted", 1.2), Words(scene.caption, scale=1.6)]
            slides.append(Slide(scene.title, figures, [words for words in below if words.text], _formulas(page)))
    return partial(pdf_of_pages, slides.__getitem__, len(slides), title, SLIDE)
