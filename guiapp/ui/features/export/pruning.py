"""A pruning run as slides, one a step: the plane, the diagram and the verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter

from guiapp.files.exports.summary import size_and_errors_text
from guiapp.files.problems import FileProblem
from guiapp.model.learners.trees.wording import Wording
from guiapp.session.classify.analysis import Analysis, analyse
from guiapp.session.classify.narration import pruning_remark
from guiapp.session.classify.stepping import PruningStage, fully_pruned
from guiapp.session.document import Document
from guiapp.session.many_features.picture import picture_of
from guiapp.session.paths import put
from guiapp.ui.features.export.drawings import Captioned, DiagramDrawing, Drawing, Grid, PlotDrawing, Words, paint_at
from guiapp.ui.features.export.figures import axes_of
from guiapp.ui.features.export.formats import MARGIN, SharedImage, pdf_of_pages
from guiapp.ui.pages.classify.activity import spotlight
from guiapp.ui.pages.classify.page import tree_scene
from guiapp.ui.plots.canvas.marks import Mark
from guiapp.ui.plots.canvas.symbols import MOST_SYMBOLS, Symbols
from guiapp.ui.plots.plane.cloud import (
    JUDGES_KEY,
    TRUTH_KEY,
    VALIDATION_KEY,
    WRONG_KEY,
    Cloud,
    class_keys,
    shading_marks,
    true_boundary,
)
from guiapp.ui.plots.plane.pictures import picture_keys, slice_marks
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.theme import using_theme

MOST_PAGES = 1000
MOST_VECTOR_POINTS = 400
"""Past this many, the points are one image that all the pages share."""
SLIDE, PLANE, DIAGRAM = QSize(1280, 720), QSize(580, 535), QSize(656, 535)


@dataclass(frozen=True, eq=False)
class PruningSlide:
    """A slide shows one step of pruning. Its parts keep their places however long the words are."""

    title: str
    verdict: str
    errors: str
    body: Drawing
    size = SLIDE - QSize(2 * MARGIN, 2 * MARGIN)

    def paint(self, painter: QPainter) -> None:
        width = self.size.width() - 20
        Words(self.title, scale=2, bold=True).write(painter, 10, 2, width)
        sizes = [Words(self.verdict, scale=scale) for scale in (1.4, 1.2, 1.0, 0.8)]
        next((words for words in sizes if words.extent(width).height() <= 46), sizes[-1]).write(painter, 10, 38, width)
        Words(self.errors, "muted", 1.2).write(painter, 10, 84, width)
        paint_at(painter, self.body, 0, 114)


def _points(analysis: Analysis, image: SharedImage | None) -> list[Mark]:
    data = analysis.document.data.on_plane
    if image is None:
        return [Cloud(data.points.X, data.points.y, data.held_out, analysis.wrong)]
    # Specks are too small to box.
    return [image, Symbols(analysis.wrong, "square", "muted", 11)] if len(data.points) <= MOST_SYMBOLS else [image]


def _slide(analysis: Analysis, axes: PlotDrawing, image: SharedImage | None, wording: Wording) -> PruningSlide:
    """Return the slide for one step. All the slides share one wording, so that each test is put into words once."""
    stage, scene, view = analysis.detail, tree_scene(analysis), axes.projection.view
    assert isinstance(stage, PruningStage) and stage.step and scene
    data, world = analysis.document.data, analysis.document.on_plane.known_world
    picture = picture_of(stage.tree, analysis.document, view)
    shading = picture.shading
    marks = [
        *shading_marks(shading),
        *([true_boundary(world)] if world else []),
        *_points(analysis, image),
        *slice_marks(picture),
        *spotlight(stage.before, stage.step.node, shading.view, data.axes, points=stage.places),
    ]
    keys = [*class_keys(data.classes), VALIDATION_KEY, WRONG_KEY, JUDGES_KEY, *picture_keys(picture)]
    if world:
        keys.append(TRUTH_KEY)
    plane = Captioned(replace(axes, marks=marks), keys=keys)
    diagram = Captioned(DiagramDrawing(DIAGRAM, replace(scene, wording=wording)), keys=scene.keys)
    errors = f"The tree after this step. {size_and_errors_text(analysis)}"
    return PruningSlide(*pruning_remark(stage, wording), errors, Grid([plane, diagram], 2))


@using_theme("light")
def _pdf(document: Document, axes: PlotDrawing) -> bytes:
    document = fully_pruned(document.resealed())  # or each page would be a look at the test set
    pruned = analyse(document)
    stage = pruned.detail
    if not isinstance(stage, PruningStage):
        raise FileProblem("Pruning needs validation points, and there are none.")
    if not (last := stage.pruning.last):
        raise FileProblem("There is nothing to prune: the tree is a single leaf.")
    if last > MOST_PAGES:
        raise FileProblem(f"Pruning takes {last:,} steps, and the limit is {MOST_PAGES:,} pages. Grow a smaller tree.")
    points, held_out = document.data.on_plane.points, document.data.held_out
    many = len(points) > MOST_VECTOR_POINTS
    image = SharedImage(Cloud(points.X, points.y, held_out), axes.projection) if many else None

    def slide(index: int) -> PruningSlide:
        return _slide(analyse(put(document, "classify.prune_step", index + 1)), axes, image, pruned.wording)

    return pdf_of_pages(slide, last, "Reduced-error pruning", SLIDE)


@using_theme("light")
def pruning_job(document: Document) -> Callable[[], bytes]:
    """Prepare the pruning on the interface thread, and return a job that writes its PDF on any thread."""
    twin, data = Plane(), document.data
    twin.set_frame(data.frame, data.axis_labels, data.has_colour_axis)
    return partial(_pdf, document, axes_of(twin, PLANE))
