"""Step through the growing of a tree, and through its pruning."""

from typing import cast

from PySide6.QtWidgets import QBoxLayout

from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import Tree
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.narration import growth_remark, pruning_remark
from guiapp.session.classify.stepping import GrowthStage, PruningStage
from guiapp.session.paths import put
from guiapp.ui.pages.classify.activity import Activity, spotlight
from guiapp.ui.plots.canvas.marks import Lines, Mark
from guiapp.ui.widgets.basic import STRETCH, Button, Message, boxed, column, row, shortcut
from guiapp.ui.widgets.controls import Check
from guiapp.ui.widgets.stepper import Stepper


class GrowActivity(Activity):
    mouse_hint = "Hover over a leaf to see why it stopped."

    def build(self) -> None:
        self.message, self.stepper = Message(), Stepper(self.workspace, "classify.grow_step", "Growth step")
        self.setLayout(column(self.message, self.stepper))

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        stage = analysis.detail
        assert isinstance(stage, GrowthStage)
        self.stepper.set_count(stage.growth.last)
        self.message.say(*growth_remark(stage, analysis.wording, stage.tree.grown.rules.criterion))
        if stage.step is None:
            return []
        axes = analysis.document.data.axes
        cut = stage.tree.cut(stage.step.node, view, axes)
        return [*spotlight(stage.tree, stage.step.node, view, axes), Lines([] if cut is None else [cut], "accent", 3)]


class PruneActivity(Activity):
    mouse_hint = "Click a node to prune or restore it."

    def build(self) -> None:
        workspace = self.workspace
        self.message, self.stepper = Message(), Stepper(workspace, "classify.prune_step", "Pruning step")
        cast(QBoxLayout, self.stepper.layout()).addStretch(0)  # so that its buttons stay put when its track is hidden
        ask = Check(workspace, "classify.ask_first", "Ask me first", "Answer prune or keep before each verdict.")
        ties = Check(workspace, "classify.ties_prune", "Ties prune", "Prune when the leaf does just as well.")
        answers = [
            Button(text, f"{tip} ({key})", lambda prune=prune: self._answer(prune), kind="primary", name=name)  # type: ignore[misc]
            for text, tip, key, prune, name in (
                ("Prune", "Replace the subtree with one leaf.", "Y", True, "answer=prune"),
                ("Keep", "Keep the subtree.", "N", False, "answer=keep"),
            )
        ]
        self._answers = boxed(row(*answers, spacing=4))
        for button, key in zip(answers, "YN", strict=True):
            shortcut(button, f"Answer “{button.text()}”", [key], button.click)
        tip = "Set the validation share to 30 %."
        self._hold_out = Button(
            "Hold out 30 % for validation", tip, self._hold_some_out, kind="primary", name="hold_out"
        )
        self._controls = boxed(row((self.stepper, 1), self._answers, column(ask, ties, spacing=0), spacing=8))
        self.setLayout(column(self.message, self._controls, row(self._hold_out, STRETCH), spacing=4))
        self._number = 0

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        stage, data = analysis.detail, analysis.document.data
        self._controls.setVisible(stage.steps is not None)
        self._hold_out.setVisible(stage.steps is None and len(data.points) > 1)
        if not isinstance(stage, PruningStage):
            reason = "It judges each subtree on points that the tree was not grown on, and there are none."
            more = "" if len(data.points) > 1 else " Paint some more points first."
            self.message.say("Pruning needs validation points", reason + more)
            return []
        self._number = stage.number
        self.stepper.set_count(stage.pruning.last)
        self.stepper.track.setVisible(not stage.asking)
        self._answers.setVisible(stage.asking)
        if stage.asking:
            self.stepper.pause()
        self.message.say(*pruning_remark(stage, analysis.wording))
        if stage.step is None or stage.by_clicks:
            return []
        finished = stage.done == stage.pruning.last and stage.answer is None  # then the result matters, not the judges
        return [] if finished else spotlight(stage.before, stage.step.node, view, data.axes, points=stage.places)

    def node_clicked(self, tree: Tree, node: int) -> None:
        if tree.grown.is_inner[node] and self._controls.isVisible():
            self.workspace.set("classify", self.state.toggling(tree.path(node)), "Prune or restore a node")

    def _answer(self, prune: bool) -> None:
        self.workspace.set("classify", self.state.answering(self._number, prune), "Answer")

    def _hold_some_out(self) -> None:
        document = put(self.workspace.document, "data.validation_share", 0.3)
        if not len(document.data.validation):  # With few points none may fall in the share, so split afresh.
            document = put(document, "data.shuffles", document.data.shuffles + 1)
        self.workspace.edit(document, "Validation share")
