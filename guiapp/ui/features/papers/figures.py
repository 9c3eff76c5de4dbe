"""Copies a question's panels into drawings, without the titles and errors that would give the answer away."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

from guiapp.files.formats.panel_titles import panel_id
from guiapp.files.problems import FileProblem, quoted
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.ui.features.export.drawings import Captioned, Drawing
from guiapp.ui.features.export.figures import PASSING_LAYERS, body_of, plot_of
from guiapp.ui.features.export.offscreen import Script, hidden_page, needs_plots, settled
from guiapp.ui.pages.capacity.board import Board
from guiapp.ui.pages.page import Page
from guiapp.ui.plots.canvas.marks import Lines
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.cloud import class_keys
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.theme import THEMES, Theme, using_theme

POINTS = "points"
"""Among the panels that a paper shows, this is the plane with nothing but its points."""
_PLANE, _BOARD = QSize(440, 330), QSize(280, 280)


def _grey(colour: str) -> str:
    level = round(255 * QColor(colour).lightnessF())
    return QColor(level, level, level).name()


PRINT_THEME = Theme(
    "print",
    {role: _grey(colour) for role, colour in THEMES["light"].colours.items()}
    | dict.fromkeys(("text", "positive", "negative", "training", "validation", "true", "cross", "test"), "#000000")
    | {"muted": "#222222", "faint": "#777777", "border": "#777777", "grid": "#cccccc", "highlight": "#aaaaaa"}
    | {"positive_fill": "#d9d9d9", "negative_fill": "#ffffff", "undecided_fill": "#b3b3b3"},
)


def figures_of(exercise: Exercise) -> Script[list[Drawing]]:
    """Draw the panels that a question shows, on a page of their own."""
    names = [name if name == POINTS else panel_id(name, exercise.scene) for name in exercise.step.shows]
    if not names:
        return []
    with hidden_page(exercise.scene) as page:
        yield from settled(page, needs_plots(exercise.scene.page, [name for name in names if name != POINTS]))
        panels = page.exportable()
        for name in names:
            if ("plane" if name == POINTS else name) not in panels:
                raise FileProblem(
                    f"{quoted(exercise.lesson.title)} shows {quoted(name)}, which is no panel that can be printed. "
                    "Give the lesson a [paper] table with its own `shows`."
                )
        with using_theme(PRINT_THEME):
            return [_points(page) if name == POINTS else _panel(page, name) for name in names]


def _points(page: Page) -> Drawing:
    plane, document = page.exportable()["plane"].view, page.workspace.document
    plot = _framed(plane, without=set(plane.layers) - {"points"})
    return Captioned(plot, keys=class_keys(document.data.classes) if document.page == "classify" else ())


def _panel(page: Page, name: str) -> Drawing:
    panel = page.exportable()[name]
    view = panel.view
    if isinstance(view, Board):
        return _unlabelled(view)
    body = _framed(view, PASSING_LAYERS) if isinstance(view, Plane) else body_of(panel)
    return Captioned(body, keys=tuple(getattr(view, "keys", ())))


def _framed(plane: Plane, without: set[str]) -> Drawing:
    """Return a plane with a frame to measure by, and with no coloured strip or handles for the mouse."""
    plane.set_frame(plane.frame, (plane.across.title, plane.up.title), fruit=False)
    plot = plot_of(plane, _PLANE, without)
    left, right, bottom, top = plane.view
    frame = Lines([np.array([[left, bottom], [right, bottom], [right, top], [left, top]])], "faint", 2, closed=True)
    marks = [mark for mark in plot.marks if not (isinstance(mark, Symbols) and mark.shape == "handle")]
    return replace(plot, marks=[*marks, frame])


def _unlabelled(board: Board) -> Drawing:
    """Return a board's points as dots. Their labels and the region are only one of the labellings in question."""
    plot = plot_of(board, _BOARD)
    dots = [Symbols(mark.places, "dot", "text", 8) for mark in plot.marks if isinstance(mark, Symbols)]
    return replace(plot, marks=dots)
