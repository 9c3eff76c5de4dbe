"""A stepper's run or a slider's sweep as a GIF. Axes, titles and legends keep their places from frame to frame."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter

from guiapp.files.formats.deck import Layout
from guiapp.files.problems import FileProblem
from guiapp.model.geometry import Rect
from guiapp.model.learners.regression import DEGREE
from guiapp.model.progress import part
from guiapp.session.choosing.curves import by_usual_sizes
from guiapp.session.classify.analysis import analyse
from guiapp.session.classify.curves import curve_question
from guiapp.session.classify.stepping import PruningStage, fully_pruned
from guiapp.session.document import Document
from guiapp.session.paths import put
from guiapp.ui.features.export.drawings import Captioned, Drawing, PlotDrawing, Words, paint_at
from guiapp.ui.features.export.figures import is_blank, plot_of
from guiapp.ui.features.export.formats import image_of
from guiapp.ui.features.export.offscreen import Script, hidden_page, laid_out, needs_plots, settled
from guiapp.ui.features.export.palette import Palette
from guiapp.ui.features.export.slides import figure_on_slide, ids_on_show, narration
from guiapp.ui.pages.layouts import layout_of, sliders_of, stepper_of
from guiapp.ui.pages.page import Page
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.chart import Chart
from guiapp.ui.theme import theme, using_theme
from guiapp.ui.widgets.controls import value_text

MOST_STEPS, MOST_STOPS = 120, 40
"""The most frames of a run and of a sweep. A longer run is shown at even intervals, with both its ends."""
_GAP = 16


class Animation(NamedTuple):
    title: str
    values: Sequence[Any]
    frame: Callable[[Any], tuple[str, Document]]
    """The heading and the document at one of the values."""
    views: Sequence[str]
    """The ids of the panels to draw. Those that the page lacks are left out."""
    layout: Layout = Layout()


def _thinned(values: Sequence[Any], most: int) -> list[Any]:
    return [values[at] for at in np.unique(np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(int))]


def _run(document: Document, path: str, label: str, last: int, views: Sequence[str]) -> Animation:
    document = put(document, "classify.ask_first", False)  # nobody is there to answer

    def frame(step: int) -> tuple[str, Document]:
        return f"{label}: {step:,} of {last:,}", put(document, path, step)

    return Animation(label, _thinned(range(last + 1), MOST_STEPS), frame, views)


def animations_of(page: Page) -> list[Animation]:
    """Return the animations of the enlarged panels or, with none, of the first figure and its best companion."""
    document, layout, views = page.workspace.document, layout_of(page), page.views()
    names = ids_on_show(page, layout.panels)
    if not layout.panels:  # a chart with no axes holds only small pictures, so the others go first
        names = sorted(names, key=lambda name: isinstance(view := views[name], Chart) and view.up.bare)
    charts = [name for name in names[1:] if isinstance(views[name], Chart)]
    found = []
    if (stepper := stepper_of(page)) and (last := stepper.track.maximum()):
        found.append(_run(document, stepper.objectName(), stepper.track.accessibleName(), last, names[:2]))
    for slider in sliders_of(page):

        def frame(value: Any, path: str = slider.objectName(), setting: Any = slider.setting) -> tuple[str, Document]:
            return f"{setting.label}: {value_text(setting, value)}", put(document, path, value)

        shown = [names[0], charts[0]] if charts and len(names) > 2 else names[:3]
        found.append(Animation(slider.setting.label, _thinned(slider.stops, MOST_STOPS), frame, shown))
    return [each._replace(layout=layout) for each in found if each.views]


def pruning_animation(document: Document) -> Animation:
    document = fully_pruned(document).but(page="classify")
    stage = analyse(document).detail
    if not (isinstance(stage, PruningStage) and stage.pruning.last):
        raise FileProblem("There is nothing to prune: that needs a tree with a split, and validation points.")
    return _run(document, "classify.prune_step", "Pruning step", stage.pruning.last, ["plane", "diagram"])


def degree_animation(document: Document) -> Animation:
    state = document.regression.but(activity="fit", size_by="degree", side_by_side=False)

    def frame(degree: int) -> tuple[str, Document]:
        return f"{DEGREE.label}: {degree}", document.but(page="regression", regression=state.with_size(degree))

    degrees = state.learner.sizes(len(state.training))
    return Animation(DEGREE.label, _thinned(degrees, MOST_STOPS), frame, ["plane", "size_plot"])


def size_animation(document: Document) -> Animation:
    learner = document.classify.learner
    if not (setting := learner.size_range):
        raise FileProblem(f"{learner.title} has no model size to sweep, so there is nothing to animate.")
    document = put(put(document.but(page="classify"), "classify.activity", "fit"), "classify.second_plot", "edits")

    def frame(size: float) -> tuple[str, Document]:
        return f"{setting.label}: {value_text(setting, size)}", put(
            document, "classify.learner", learner.with_size(size)
        )

    curve = by_usual_sizes(*curve_question(document))  # it ends where a larger size would change nothing
    low, high = (setting.low, setting.high) if curve is None else (curve.complexity.min(), curve.complexity.max())
    sizes = [size for size in setting.stops() if size is not None and low <= size <= high] or setting.spread()
    return Animation(setting.label, _thinned(sizes, MOST_STOPS), frame, ["plane", "run_plot", "size_plot"])


class _Shot(NamedTuple):
    heading: str
    words: str
    figures: list[Captioned | None]
    """A view that has nothing to show at this value is None."""


@dataclass(frozen=True, eq=False)
class _Placed:
    size: QSize
    lines: Sequence[tuple[Words, float]]
    figures: Sequence[tuple[Drawing, float, float]]

    def paint(self, painter: QPainter) -> None:
        for words, y in self.lines:
            words.write(painter, 0, y, self.size.width())
        for figure, x, y in self.figures:
            paint_at(painter, figure, x, y)


def _around(views: list[Rect]) -> Rect:
    left, right, bottom, top = zip(*views, strict=True)
    return Rect(min(left), max(right), min(bottom), max(top))


@using_theme("light")
def _steadied(figures: list[Captioned | None], view: object) -> list[Captioned | None]:
    """Return one view's frames, on axes that hold them all."""
    plots = [each.body for each in figures if each and isinstance(each.body, PlotDrawing)]
    if not (plots and isinstance(view, Canvas)):
        return figures
    axes = plot_of(view, plots[0].size, extent=_around([plot.projection.view for plot in plots]))
    return [each and replace(each, body=replace(axes, marks=getattr(each.body, "marks", ()))) for each in figures]


def animation_script(animation: Animation) -> Script[Callable[[], bytes]]:
    """Draw each frame, and return a job that writes the GIF. The test set stays sealed, or each would be a look."""
    # The last frame is the one least likely to have an empty view.
    document, shots = animation.frame(animation.values[-1])[1].resealed(), []
    plots = needs_plots(document.page, list(animation.views))
    with hidden_page(document) as page:
        for _ in laid_out(page, animation.layout, plots):
            yield 0.0
        views = [view for name in animation.views if (view := page.views().get(name))]
        for index, value in enumerate(animation.values):
            heading, document = animation.frame(value)
            page.workspace.show(document.resealed())
            for done in settled(page, plots):
                yield (index + done) / len(animation.values)
            names = {view: name for name, view in page.views().items() if not is_blank(view)}
            figures = [figure_on_slide(page, names[view]) if view in names else None for view in views]
            shots.append(_Shot(heading, narration(page), figures))
        columns = [_steadied([shot.figures[at] for shot in shots], view) for at, view in enumerate(views)]
    if not (columns := [column for column in columns if any(column)]):
        raise FileProblem("There is nothing to animate: the figures are empty.")
    return partial(_gif, [shot._replace(figures=list(row)) for shot, *row in zip(shots, *columns, strict=True)])


def _placed(shots: list[_Shot]) -> Iterator[_Placed]:
    """Yield the frames, in which every part has the room of its largest frame."""
    columns = [[each for each in column if each] for column in zip(*(shot.figures for shot in shots), strict=True)]
    lefts = np.cumsum([0, *(max(each.size.width() for each in column) + _GAP for column in columns)]).tolist()
    width, head = lefts[-1] - _GAP, max(each.head for column in columns for each in column)
    words = [Words(shot.words, scale=1.25) for shot in shots]
    top = 36 + max(each.extent(width).height() + 10 if each.text else 0 for each in words)
    height = max(replace(each, least_head=head).size.height() for column in columns for each in column)
    for shot, said in zip(shots, words, strict=True):
        figures = [
            (replace(each, least_head=head), x, top) for each, x in zip(shot.figures, lefts, strict=False) if each
        ]
        lines = [(Words(shot.heading, scale=1.9, bold=True), 0), (said, 34)]
        yield _Placed(QSize(width, round(top + height)), lines, figures)


def _picture(drawing: Drawing) -> Image.Image:
    image = image_of(drawing, scale=1)
    return Image.frombytes("RGB", (image.width(), image.height()), bytes(image.constBits()), "raw", "BGRX")


@using_theme("light")
def _gif(shots: list[_Shot]) -> bytes:
    frames = list(_placed(shots))
    palette = Palette([_picture(frame) for frame in _thinned(frames, 5)], theme().colours.values())
    pictures = []
    for index, frame in enumerate(frames):
        with part(index, len(frames) + 1):
            pictures.append(palette.indexed(_picture(frame)))
    pause = max(100, min(900, 30_000 // len(frames)))  # as the stepper plays
    file, pauses = BytesIO(), [pause] * (len(frames) - 1) + [2500]
    pictures[0].save(file, "GIF", save_all=True, append_images=pictures[1:], duration=pauses, loop=0, optimize=False)
    return file.getvalue()
