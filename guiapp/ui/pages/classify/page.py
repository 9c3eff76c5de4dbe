"""The Classify page: data and learner on the left, the plane, and one activity with two plots on the right."""

from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent
from PySide6.QtWidgets import QSplitter, QWidget

from guiapp.model.arrays import Floats
from guiapp.model.evaluation.curves import ErrorCurve
from guiapp.model.geometry import Rect
from guiapp.session.classify.activities import ACTIVITIES
from guiapp.session.classify.analysis import Analysis, analyse
from guiapp.session.classify.curves import step_curve
from guiapp.session.classify.narration import node_text, useless_tests_text
from guiapp.session.classify.state import ClassifyState
from guiapp.session.document import Document
from guiapp.session.many_features.picture import PlanePicture, picture_of
from guiapp.session.shading import Shading
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.classify.activity import Activity, spotlight
from guiapp.ui.pages.classify.activity_bar import ActivityBar
from guiapp.ui.pages.classify.confidence import hover_marks
from guiapp.ui.pages.classify.picture_bar import SLICE_HINT
from guiapp.ui.pages.classify.plane_panel import PlanePanel
from guiapp.ui.pages.classify.plots import ErrorPlots
from guiapp.ui.pages.page import Export, Page
from guiapp.ui.pages.panels import NOTES, AnyPanel, Panel
from guiapp.ui.pages.readouts import Readouts
from guiapp.ui.plots.tree.diagram import TreeDiagram
from guiapp.ui.plots.tree.drawing import TreeScene
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, Line, Sidebar, boxed, column, row
from guiapp.ui.widgets.data_controls import data_section, points_summary
from guiapp.ui.widgets.learner_controls import LearnerCard, LearnerSettings
from guiapp.ui.widgets.learner_list import LearnerList
from guiapp.ui.widgets.repaints import FRAME, GLANCE
from guiapp.ui.workspace import Workspace

_VIEWS = {
    "fit": "fit:FitActivity",
    "fit_tree": "fit:TreeFitActivity",
    "grow": "stepping:GrowActivity",
    "why": "why:WhyActivity",
    "why_oblique": "why:WhyObliqueActivity",
    "build_tree": "hand_tree:HandTreeActivity",
    "build_box": "hand_box:HandBoxActivity",
    "prune": "stepping:PruneActivity",
    "versions": "versions:VersionsActivity",
    "fit_forest": "forest:ForestActivity",
    "links": "weakest_links:LinksActivity",
    "penalty": "penalty:PenaltyActivity",
    "fit_boosting": "boosting:BoostingActivity",
    "fit_network": "network:NetworkActivity",
    "fit_perceptron": "perceptron:PerceptronActivity",
    "fit_logistic": "logistic:LogisticActivity",
    "fit_svm": "support_vectors:MarginActivity",
    "fit_bayes": "bayes:BayesActivity",
    "weights": "weights:WeightsActivity",
    "grid": "grid_search:GridActivity",
    "squares": "squares:SquaresActivity",
    "fit_outside": "outside:OutsideActivity",
    "features": "features:FeaturesActivity",
    "choose": "choosing:ChoosingActivity",
    "threshold": "threshold:ThresholdActivity",
}
"""The view, in this package, of each of the session's activities."""
_LEAST_HEIGHT = 430
"""In ordinary type, the tallest activity and its plots need about this many pixels."""


class Result(NamedTuple):
    analysis: Analysis
    position: int
    picture: PlanePicture
    steps: ErrorCurve | None
    scene: TreeScene | None

    @property
    def shading(self) -> Shading:
        return self.picture.shading


def tree_scene(analysis: Analysis) -> TreeScene | None:
    if not (diagram := analysis.detail.diagram):
        return None
    useless = analysis.document.data.useless_features
    return TreeScene(diagram.tree, analysis.wording, diagram.spotlight, diagram.before, useless)


def _compute(document: Document, position: int, view: Rect) -> Result:
    analysis = analyse(document)
    scene = tree_scene(analysis)
    if scene:
        scene.samples()
    picture = picture_of(analysis.hypothesis, analysis.document, view)
    return Result(analysis, position, picture, step_curve(analysis), scene)


class ClassifyPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.result: Result | None = None
        self.middle, self.plots, self.diagram = PlanePanel(workspace), ErrorPlots(workspace), TreeDiagram()
        self.plane = self.middle.plane
        self._activities: dict[str, Activity] = {}
        self._heading, self.caption = Line(kind="heading"), Line(kind="small")
        self._heading.least_scale = 0.7  # in projector type, the activities leave it little room
        self.activity_bar = ActivityBar(workspace)
        zooms = [
            Button(text, tip, act, icon=icon, kind="link", name=name, compact=True)
            for text, tip, act, icon, name in (
                (
                    "Zoom in",
                    "Zoom in, to label more nodes.",
                    lambda: self.diagram.zoom_by(1.6),
                    "zoom-in",
                    "zoom_in",
                ),
                ("Zoom out", "Zoom out.", lambda: self.diagram.zoom_by(1 / 1.6), "zoom-out", "zoom_out"),
                (
                    "Whole tree",
                    "Unfold the whole tree and fit it in.",
                    self.diagram.fit,
                    "fit",
                    "whole_tree",
                ),
            )
        ]
        self._tree_box = boxed(column((self.diagram, 1), row((self.caption, 1), *zooms, spacing=0), spacing=0))
        self._top = column(row((self._heading, 1), self.activity_bar), (self._tree_box, 1), spacing=4, margin=8)
        self._right = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self._tree_panel = Panel("diagram", self.diagram, "Tree")
        self._notes = Panel(NOTES, boxed(self._top, "panel"), "Notes", is_figure=False)
        self._right.addWidget(self._notes.view)
        self._right.addWidget(self.plots)
        self._with_tree: bool | None = None
        self._compact = self._whole_column = False
        settings = LearnerSettings(workspace, "classify.learner")
        sidebar = Sidebar(
            data_section(workspace),
            Label("Learner", "heading"),
            LearnerList(workspace),
            settings,
            STRETCH,
            LearnerCard(workspace, "classify.learner"),
        )
        # A splitter sets its own size limits, so it needs a box if it is to be collapsed.
        right = boxed(column(self._right))
        # For a moment it holds parts of two activities. If it asked for their height, the window would grow for good.
        right.setMinimumHeight(_LEAST_HEIGHT)
        self.arrange(sidebar, (self.middle, 52), (right, 48))
        self.activity: Activity = self._activity(workspace.document.classify.activity_name)
        if self.activity.whole_column:
            self.plots.hide()

        self._runner = JobRunner(self, self._present)
        self._runner.stopped.connect(self._blank)
        self._runner.refused.connect(self.plane.set_message)
        self._runner.refused.connect(self.plots.refused)
        self._runner.refused.connect(lambda reason: self.activity.refused(reason))
        self._runner.overdue.connect(partial(self._blank, "…"))
        self.plane.view_changed.connect(self.refresh)
        self._lend_tool()
        self.plane.hovered.connect(self._light_path)
        self.plane.hovered.connect(self._read_out)
        self.diagram.hovered.connect(self._light_region)
        self.diagram.clicked.connect(self._node_clicked)
        workspace.replaced.connect(self.diagram.fit)
        self.middle.paint_bar.tool_chosen.connect(self._show_tool)
        self.middle.slice_tool_changed.connect(self._lend_tool)
        follow_theme(self._show_hint)

    def list_panels(self) -> list[AnyPanel]:
        if self.activity.whole_column:
            return [self.middle.panel, *self.activity.own_panels()]
        return [self.middle.panel, self._tree_panel if self._with_tree else self._notes, *self.plots.list_panels()]

    def readouts(self) -> Readouts:
        return self.activity.readouts()._replace(numbers=[*self.middle.figures.values(), self.middle.judging.figure])

    def layers(self) -> dict[str, QAction]:
        return self.middle.layers

    def exports(self) -> list[Export]:
        from guiapp.ui.pages.classify.exports import HYPOTHESIS, POINTS, TREE  # not needed at start-up

        return [POINTS, *HYPOTHESIS, TREE] if self.prunable else [POINTS, *HYPOTHESIS]

    @property
    def prunable(self) -> bool:
        return self.workspace.document.classify.learner.prunable

    @property
    def subject(self) -> str:
        return self.workspace.document.classify.learner.title

    def caveat(self, view: QWidget) -> str:
        state = self.workspace.document.classify
        guided = view is self.plots.second and (state.activity, state.second_plot) == ("prune", "steps")
        return "The validation error tends to be optimistic: it guides the pruning." if guided else ""

    def analysis_in(self, view: QWidget) -> Analysis | None:
        return self.result.analysis if self.result and view in (self.plane, self.diagram) else None

    def follow(self, document: Document) -> None:
        state = document.classify
        # Most fits are back within a frame, and then one repaint shows both the points and the regions.
        self.plane.repaints.hold(FRAME)
        self.middle.follow(document)
        history = self.workspace.history
        self._runner.request(_compute, self.workspace.document, history.position, self.plane.view)
        self._arrange_for(state)
        self.activity.follow(document)
        if not self.activity.whole_column:
            self.plots.follow(document, self.activity.plots)
        if not history.in_gesture:  # during one it comes with the fit, so the screen changes once
            self._summarise()

    def _summarise(self, more: str = "") -> None:
        data = self.workspace.document.data
        if self.isVisible():
            summary = points_summary(data.points, data.validation_share, len(data.test))
            self.workspace.summarised.emit("   ·   ".join(filter(None, [summary, more])))

    def _activity(self, name: str) -> Activity:
        if name not in self._activities:
            kind = resolve_name(f"{__package__}.{_VIEWS[name]}")
            activity = self._activities[name] = kind(self.workspace, self.plane, self.diagram)
            activity.tool_wanted.connect(self._lend_tool)
            for runner in activity.findChildren(JobRunner):
                runner.stopped.connect(self._present_again_next_time)
            self._top.addWidget(activity, stretch=1 if activity.whole_column else 0)
        return self._activities[name]

    def _present_again_next_time(self) -> None:
        """Treat the next fit as new, since some activities start their own work only when they are given one."""
        if not self._runner.busy:
            self._runner.forget()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._present_again_next_time()

    def _arrange_for(self, state: ClassifyState) -> None:
        with_tree = ACTIVITIES[state.activity_name].has_diagram
        self.activity_bar.follow(self.workspace.document)
        if state.by_hand and with_tree:
            heading = "Your tree"
        elif state.learner.prunable:
            heading = "Tree"
        else:
            heading = state.learner.title
        self._heading.setText(heading.upper())
        # Code that has yet to be allowed is shown, with the button that runs it, in the learner's usual panel.
        name = state.activity_name if state.learner.allowed else state.learner.activities[0]
        if (activity := self._activity(name)) is not self.activity:
            self.activity.hide()
            self.activity = activity
            activity.show()
            self.plots.setVisible(not activity.whole_column)
            if activity.whole_column:
                self.plots.rest()
            self.plane.set_strips([])
            self._lend_tool()
        shape = with_tree, activity.compact, activity.whole_column
        if shape != (self._with_tree, self._compact, self._whole_column):
            self._with_tree, self._compact, self._whole_column = shape
            self._tree_box.setVisible(with_tree)
            self.plots.stack(not with_tree)
            self._divide_right_column()

    def _divide_right_column(self) -> None:
        if self._with_tree:
            self._right.setSizes([5600, 4400])
        else:
            self._right.setSizes([100, 9900] if self._compact else [2700, 7300])

    def divide_as_usual(self) -> None:
        super().divide_as_usual()
        self._divide_right_column()

    def _lend_tool(self) -> None:
        if (bar := self.middle.picture_bar) and bar.tool:
            self.middle.paint_bar.lend(bar.tool, SLICE_HINT)
        else:
            self.middle.paint_bar.lend(self.activity.tool, self.activity.tool_hint)

    def _show_tool(self, name: str) -> None:
        self.activity.show_tool_held(not name)

    def _present(self, result: Result) -> None:
        self.result = result
        analysis = result.analysis
        if self.workspace.history.in_gesture:
            self.diagram.repaints.hold(GLANCE)
            for chart in (self.plots.by_size, self.plots.second, *self.activity.charts):
                chart.repaints.hold(GLANCE)
        self.plane.set_marks("readout", [])
        self.plots.present(analysis, result.position, result.steps)
        self.diagram.show_scene(result.scene)
        self._light_region(None)
        self._light_slice(result)
        current = self._activities.get(analysis.document.classify.activity_name) is self.activity
        marks = self.activity.present(analysis, result.shading.view) if current else []
        self.plane.set_marks("activity", marks, depth=self.activity.layer_depth)
        self.middle.present(analysis, result.picture, self.activity.keys)
        self.plots.show_legend()
        self._summarise()
        self.plane.repaints.release()

    def _blank(self, sign: str = "–") -> None:
        self.result = None
        self.middle.blank(sign)
        self.diagram.show_scene(None)
        self.plane.set_marks("activity", [])
        self.plane.set_marks("readout", [])

    def _light_path(self, place: Floats | None) -> None:
        """Light the path of the place under the pointer or, with none, that of the slice's own point."""
        if self.result and (scene := self.result.scene):
            picture = self.result.picture
            point = picture.row if place is None else picture.point_at(place)
            path = [] if point is None else scene.tree.route(point)
            self.diagram.light(path)
            self.caption.setText(node_text(scene.tree, path[-1], scene.wording) if path else self._hint())

    def _light_slice(self, result: Result) -> None:
        if (bar := self.middle.picture_bar) and result.scene and result.picture.remark:
            self._light_path(None)
            bar.suggest(result.scene.tree.feature[self.diagram.lit[:-1]].tolist())

    def _show_hint(self) -> None:
        self.caption.setText(self._hint())

    def _hint(self) -> str:
        scene = self.result.scene if self.result else None
        if scene and scene.useless:
            return useless_tests_text(scene.tree, scene.useless)
        if theme().name == "projector":
            return self.activity.hint
        return f"{self.activity.hint} {self.activity.mouse_hint}".strip()

    def _read_out(self, place: Floats | None) -> None:
        """Show the score under the pointer. It goes on the plane only while that is shaded by it."""
        if place is None or not (self.result and len(self.result.analysis.document.data.training)):
            self.plane.set_marks("readout", [])
            self._summarise()
            return
        found = self.result.picture.hover(place)
        self.plane.set_marks("readout", hover_marks(found, place, self.result.picture.confidence is not None), depth=8)
        self._summarise(found.text)

    def _light_region(self, node: int | None) -> None:
        if node is None or not (self.result and (scene := self.result.scene)):
            self.plane.set_marks("hover", [])
            self._show_hint()
            if self.result and self.result.picture.row is not None:
                self._light_path(None)
            return
        data, tree = self.result.analysis.document.data, scene.tree
        few = len(data.points) <= 20_000 and tree.counts[node].sum() <= 60
        here = data.points.X[tree.reaches(node, data.points.X)] if few else None
        marks = spotlight(tree, node, self.result.shading.view, data.axes, "accent", here)
        self.plane.set_marks("hover", marks, depth=7)
        self.caption.setText(node_text(tree, node, scene.wording))

    def _node_clicked(self, node: int) -> None:
        if self.result and self.result.scene:
            self.activity.node_clicked(self.result.scene.tree, node)
