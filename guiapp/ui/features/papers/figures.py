"""Copies a question's panels into drawings, without the titles and errors that would give the answer away."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

from guiapp.files.problems import FileProblem, quoted
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.model.geometry import Rect
from guiapp.session.data.dataset import Dataset
from guiapp.ui.features.export.drawings import Captioned, Drawing, PlotDrawing
from guiapp.ui.features.export.figures import PASSING_LAYERS, body_of, plot_of
from guiapp.ui.features.export.offscreen import Script, hidden_page, needs_plots, settled
from guiapp.ui.pages.capacity.board import Board
from guiapp.ui.pages.page import Page
from guiapp.ui.plots.canvas.marks import Lines, Mark
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.cloud import WRONG_KEY, Mistakes, class_keys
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
    names = exercise.step.shows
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
    """Return the plane's points alone. With no colour, the + points need discs for a pattern to show among many."""
    plane = page.exportable()["plane"].view
    plot = _framed(plane, without=set(plane.layers) - {"points"})
    if page.workspace.document.page != "classify":
        return plot
    data = page.workspace.document.data.on_plane
    discs = Symbols(data.training.X[data.training.y], "*+", "positive", 9)
    plus, minus = class_keys(data.classes)
    return Captioned(replace(plot, marks=[*plot.marks, discs]), keys=[plus._replace(look="*+"), minus])


def _panel(page: Page, name: str) -> Drawing:
    panel = page.exportable()[name]
    view = panel.view
    if isinstance(view, Board):
        return _unlabelled(view)
    keys = tuple(getattr(view, "keys", ()))
    if not isinstance(view, Plane):
        return Captioned(body_of(panel), keys=keys)
    plot = _framed(view, PASSING_LAYERS)
    keys = tuple(key._replace(text="training mistake") if key == WRONG_KEY else key for key in keys)
    marks = _without_validation_mistakes(plot.marks, page.workspace.document.data)
    return Captioned(replace(plot, marks=marks), keys=keys)


def _without_validation_mistakes(marks: Sequence[Mark], data: Dataset) -> list[Mark]:
    """Return the marks with no square round a ringed point. It would hide the sign, and hint at the answer."""
    ringed = {tuple(place) for place in data.on_plane.validation.X}
    kept: list[Mark] = []
    for mark in marks:
        if isinstance(mark, Mistakes):
            in_training = np.array([tuple(place) not in ringed for place in mark.places], dtype=bool)
            mark = replace(mark, places=mark.places[in_training])
        kept.append(mark)
    return kept


def _framed(plane: Plane, without: set[str]) -> PlotDrawing:
    """Return a plane with a frame, and with no coloured strip or handles for the mouse."""
    plane.set_frame(plane.frame, (plane.across.title, plane.up.title), fruit=False)
    # The frame stands a little way off, or it would hide a − on the edge.
    (left, bottom), (right, top) = plane.view.low - 0.03 * plane.view.span, plane.view.high + 0.03 * plane.view.span
    plot = plot_of(plane, _PLANE, without, Rect(left, right, bottom, top))
    frame = Lines([np.array([[left, bottom], [right, bottom], [right, top], [left, top]])], "faint", 2, closed=True)
    marks = [mark for mark in plot.marks if not (isinstance(mark, Symbols) and mark.shape == "handle")]
    return replace(plot, marks=[*marks, frame])


def _unlabelled(board: Board) -> Drawing:
    """Return a board's points as dots. Their labels and the region are only one of the labellings in question."""
    plot = plot_of(board, _BOARD)
    dots = [Symbols(mark.places, "dot", "text", 8) for mark in plot.marks if isinstance(mark, Symbols)]
    return replace(plot, marks=dots)
