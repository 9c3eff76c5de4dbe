"""The middle of the Classify page: the tools, the three errors and the plane."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu

from guiapp.model.evaluation.metrics import ERROR, ErrorRate, Metric
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.judging import frame_on_show
from guiapp.session.classify.stepping import PruningStage
from guiapp.session.classify.versions import VersionStage
from guiapp.session.classify.warnings import warnings_on
from guiapp.session.data.points import Examples, Points
from guiapp.session.document import Document
from guiapp.session.fairness.looks import seen_test
from guiapp.session.fairness.optimism import OPTIMISTIC, SHORTER_CAPTIONS
from guiapp.session.many_features.picture import PlanePicture
from guiapp.session.text.metrics import figure_caption, metric_text, metric_title
from guiapp.ui.pages.classify.confidence import CONFIDENCE_KEY, confidence_marks
from guiapp.ui.pages.classify.picture_bar import PictureBar
from guiapp.ui.pages.classify.threshold_notice import threshold_notice
from guiapp.ui.pages.classify.true_probability import TRUE_PROBABILITY_KEY, true_probability_mark
from guiapp.ui.pages.classify.versions import TONE_KEYS
from guiapp.ui.pages.classify.warning_line import WarningLine
from guiapp.ui.pages.classify.world_notice import world_notice
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.legend import FOLD_KEY, TEST_KEY, Key, Legend
from guiapp.ui.plots.canvas.pixmap_cache import CachedPixmap
from guiapp.ui.plots.plane.cloud import (
    JUDGES_KEY,
    VALIDATION_KEY,
    WRONG_KEY,
    Cloud,
    Mistakes,
    class_keys,
    overlay_key,
    overlay_marks,
    shading_marks,
    true_boundary,
    truth_keys,
    unsealed,
    with_diamonds,
)
from guiapp.ui.plots.plane.paint_bar import PaintBar
from guiapp.ui.plots.plane.pictures import picture_keys, slice_marks
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.widgets.basic import Button, Figure, boxed, column, describe, row
from guiapp.ui.widgets.glossary import meaning_of
from guiapp.ui.widgets.judging import JudgingLine
from guiapp.ui.workspace import Workspace

_SIZE_TIP = "How large the hypothesis is."
_TIPS = {
    "training": ("The share of the training points that are labelled wrongly.", "on the training points"),
    "validation": ("The same share of the ringed, held-out points.", "on the ringed, held-out points"),
    "true": ("The chance of a mistake on a new example from the world.", "over the whole world"),
}
"""Each figure has a tip for the error, and words that say where any other metric is measured."""
_LAYERS = {
    "regions": "Regions",
    "wrong": "Misclassified points",
    "validation": "Validation points",
    "truth": "True boundary",
}
_FEW_RINGS = 5
"""A version space is drawn with up to this many validation points. More would hide the examples that shape it."""


class PlanePanel(QFrame):
    slice_tool_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("kind", "panel")
        self._workspace = workspace
        self._analysis: Analysis | None = None
        self._picture: PlanePicture | None = None
        self.picture_bar: PictureBar | None = None
        """It is built when there are first many features."""
        self._above_plane = column()
        self._is_crowded = False
        self._activity_keys: Sequence[Key] = ()
        self._regions, self._cloud = CachedPixmap([]), CachedPixmap([])
        self._clouded: tuple[Points | Examples, float] | None = None
        self.plane, self.paint_bar, self.legend = Plane(), PaintBar(workspace), Legend()
        self.panel = Panel("plane", self.plane, legend=self.legend)
        self.paint_bar.attach(self.plane)
        menu = QMenu(self)
        self.layers = {name: menu.addAction(text) for name, text in _LAYERS.items()}
        for action in self.layers.values():
            action.setCheckable(True)
            action.setChecked(True)
            action.toggled.connect(self._draw)
        self.confidence = menu.addAction("Shade by confidence")
        self.confidence.setCheckable(True)
        self.confidence.triggered.connect(lambda on: workspace.set("classify.confidence", on, "Shade by confidence"))
        self.true_probability = menu.addAction("Shade by true probability")
        self.true_probability.setCheckable(True)
        self.true_probability.triggered.connect(
            lambda on: workspace.set("classify.true_probability", on, "Shade by true probability")
        )
        layers = Button("Layers ▾", "Choose what the plane shows.", kind="link", name="layers")
        layers.setMenu(menu)
        self.paint_bar.options.addWidget(layers)
        self.figures = {role: Figure(f"{role.capitalize()} error", tips[0], role) for role, tips in _TIPS.items()}
        self.figures["size"], self._metric_name = Figure("Size", _SIZE_TIP), ERROR.name
        self.figures["validation"].caption.shorter = SHORTER_CAPTIONS
        for name, figure in self.figures.items():
            figure.setObjectName(f"figure={name}")
        tip = "Show the true error and the true boundary."
        self._reveal = Button("Reveal", tip, lambda: workspace.set("truth_hidden", False, "Reveal"), name="reveal")
        self.figures["true"].layout().addLayout(row(self._reveal, None))  # type: ignore[union-attr]
        figures = row(36, *zip(self.figures.values(), (10, 13, 10, 9), strict=True))
        self.judging = JudgingLine(workspace, "classify")
        self._warnings = WarningLine(workspace)
        warnings = boxed(column(self._warnings))  # It sets its own size limits, so it needs a box.
        warnings.setObjectName("warnings_box")
        parts = self.paint_bar, figures, row(36, self.judging, spacing=0), warnings
        self.setLayout(
            column(
                *parts,
                world_notice(workspace),
                threshold_notice(workspace),
                self._above_plane,
                (self.plane, 1),
                self.legend,
                spacing=2,
                margin=8,
            )
        )

    def follow(self, document: Document) -> None:
        data = document.data
        self.judging.follow(Procedure.of(document).fold)
        self.plane.set_frame(frame_on_show(document), data.axis_labels, data.has_colour_axis)
        self.plane.set_message("" if len(data.points) else "Drag to paint + points.\nRight-drag to paint − points.")
        hidden = document.truth_hidden and data.world_name is not None
        self.figures["true"].value.setVisible(not hidden)
        self._reveal.setVisible(hidden)
        self.confidence.setChecked(document.classify.confidence)
        self.true_probability.setChecked(document.classify.true_probability)
        self.true_probability.setVisible(document.on_plane.known_world is not None)
        self._offer_pictures(document)
        self._draw()

    def _offer_pictures(self, document: Document) -> None:
        offered = document.data.has_many_features and not document.classify.keeps_to_plane
        if offered and not self.picture_bar:
            self.picture_bar = PictureBar(self._workspace)
            self.picture_bar.tool_changed.connect(self.slice_tool_changed)
            self._above_plane.addWidget(self.picture_bar)
        if self.picture_bar:
            self.picture_bar.setVisible(offered)
            self.picture_bar.follow(document)

    def present(self, analysis: Analysis, picture: PlanePicture, keys: Sequence[Key]) -> None:
        """Show a fit. `keys` are the legend's keys for the activity's own marks."""
        self._analysis, self._activity_keys = analysis, keys
        shading, confidence, old = picture.shading, picture.confidence, self._picture
        self._picture = picture
        if not old or shading is not old.shading or confidence is not old.confidence:
            self._regions = CachedPixmap(
                confidence_marks(confidence, shading) if confidence else shading_marks(shading)
            )
        self.confidence.setVisible(picture.drawn is not None and picture.drawn.score is not None)
        data, detail, metric = analysis.document.data, analysis.detail, analysis.metric
        learned = len(data.training) and not (isinstance(detail, VersionStage) and detail.space.is_empty)
        for role, error in analysis.errors._asdict().items():
            self.figures[role].value.setText(metric_text(metric, error) if learned else "–")
        caption = OPTIMISTIC if analysis.validation_uses else figure_caption("validation", metric)
        self._describe_figures(metric)
        self.figures["training"].caption.setText(figure_caption("training", metric))
        fold = Procedure.of(analysis.document).fold
        self.figures["validation"].caption.setText(f"{metric_title(metric)} on fold {fold:,}" if fold else caption)
        self.judging.show_judgement(analysis.test, data.test)
        # A model that is still being built is not expected to be any good yet.
        is_by_hand = analysis.document.classify.activity == "build"
        is_finished = not (detail.unfinished or is_by_hand or isinstance(detail, VersionStage))
        warnings = warnings_on(analysis) if learned and is_finished else []
        self._warnings.warn(warnings)
        # The legend also says that the shading is an average, so that remark can make way for several warnings.
        self._is_crowded = len(warnings) > 1 and picture.row is None and not analysis.document.classify.true_probability
        self.figures["true"].caption.setText(figure_caption("true", metric) if data.world_name else "True: no world")
        name, size = analysis.hypothesis.size or ("", 0)
        if name != self.figures["size"].caption.text():
            self.figures["size"].caption.setText(name)
            describe(self.figures["size"], name or "Size", f"{_SIZE_TIP} {meaning_of(name)}".strip())
        shown_size = f"{size:,}" if learned else "–"
        self.figures["size"].value.setText(shown_size if name else "")
        self._draw()

    def _describe_figures(self, metric: Metric) -> None:
        if metric.name == self._metric_name:
            return
        self._metric_name = metric.name
        for role, (error_tip, place) in _TIPS.items():
            tip = error_tip if isinstance(metric, ErrorRate) else f"The {metric.name} {place}."
            describe(self.figures[role], f"{role.capitalize()} {metric.name}", tip)

    def blank(self, sign: str = "–") -> None:
        """Show no fit at all, rather than one that is out of date."""
        self._analysis = None
        self.judging.show_judgement(None)
        self._warnings.warn(())
        for figure in self.figures.values():
            figure.value.setText(sign)
        if sign == "–":  # no fit is coming, so the last one's words go too
            self.figures["size"].caption.setText("Size")
            self.figures["training"].caption.setText("Training error")
            self.figures["validation"].caption.setText("Validation error")
            self.figures["true"].caption.setText("True error")
        self._draw()

    def _draw(self) -> None:
        document = self._workspace.document.on_plane
        data, world = document.data, document.known_world
        layer_on = {name: action.isChecked() for name, action in self.layers.items()}
        analysis, test = self._analysis, seen_test(document)
        if fold := analysis and Procedure.of(analysis.document).fold:
            data = analysis.document.data.on_plane  # There, the fold's points have the role of validation.
        self.plane.set_marks("test", unsealed(test, data.points), depth=4)
        # The version space is drawn in place of a fit.
        version_stage = analysis.detail if analysis and isinstance(analysis.detail, VersionStage) else None
        fitted = bool(analysis and len(data.training)) and not version_stage
        picture = self._picture if fitted else None

        # The shading and the lines lie under the points.
        regions = [self._regions] if fitted and layer_on["regions"] else []
        fill_keys = [CONFIDENCE_KEY] if regions and picture and picture.confidence else []
        remark = picture.remark if picture else ""
        if world and document.classify.true_probability:
            regions = [true_probability_mark(world, picture.shading if picture and regions else None)]
            fill_keys = [TRUE_PROBABILITY_KEY]
            remark = "The shading is the true probability. The lines are the model's."
        if self.picture_bar:
            self.picture_bar.say(remark)
            if not self._workspace.history.in_gesture:  # The plane keeps its size under the hand.
                self.picture_bar.fold_remark(self._is_crowded)
        self.plane.set_marks("regions", regions, depth=-2)
        overlays = picture.shading.overlays if picture else ()
        self.plane.set_marks("slice", slice_marks(picture) if picture else [], depth=7)
        self.plane.set_marks("overlays", overlay_marks(overlays), depth=3)
        self.plane.set_marks("truth", [true_boundary(world)] if world and layer_on["truth"] else [], 1)

        # Only the points that are shown can be marked as mistakes.
        shown: Points | Examples = data.points
        wrong = analysis.wrong if analysis and fitted and layer_on["wrong"] else None
        is_stepping = document.classify.examples_seen is not None
        if version_stage and is_stepping and len(version_stage.seen) < len(data.training):
            shown = version_stage.seen
        elif (version_stage and len(data.validation) > _FEW_RINGS) or not layer_on["validation"]:
            shown = data.training
            if analysis and wrong is not None:  # the training mistakes come first
                wrong = wrong[: analysis.training_mistakes]
        mistakes = [] if wrong is None else [Mistakes(wrong, shown.X)]
        if mistakes and analysis and analysis.test and analysis.test.wrong is not None and len(test):
            places = analysis.document.data.places(analysis.test.wrong)
            mistakes.append(Mistakes(places, with_diamonds(data.points.X, test.X)))
        self._draw_points(shown, data.validation_share)
        self.plane.set_marks("wrong", mistakes, depth=5)

        # The legend has a key for each kind of mark.
        keys = [*class_keys(data.classes)]
        if shown is data.points and len(data.validation):
            keys.append(FOLD_KEY if fold else VALIDATION_KEY)
        if len(test):
            keys.append(TEST_KEY)
        if version_stage:
            keys += TONE_KEYS
        elif layer_on["wrong"]:
            keys.append(WRONG_KEY)
        if analysis and isinstance(analysis.detail, PruningStage):
            keys.append(JUDGES_KEY)
        keys += map(overlay_key, overlays)
        if fitted:
            keys += self._activity_keys
        keys += fill_keys
        if picture and layer_on["regions"]:
            keys += picture_keys(picture)
        if world and layer_on["truth"]:
            keys += truth_keys(world)
        self.plane.keys = keys
        self.legend.set_keys(self.plane.keys)

    def _draw_points(self, shown: Points | Examples, share: float) -> None:
        if (shown, share) != self._clouded:  # most edits leave the points as they are
            self._clouded = shown, share
            held_out = shown.held_out(share) if isinstance(shown, Points) else np.zeros(len(shown), dtype=bool)
            self._cloud = CachedPixmap([Cloud(shown.X, shown.y, held_out)])
        self.plane.set_marks("points", [self._cloud], depth=4)
