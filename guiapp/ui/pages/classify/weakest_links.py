"""Step through cost-complexity pruning, and compare it with reduced-error pruning of the same tree."""

import numpy as np

from guiapp.model.core.hypothesis import Axes
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees.learners import ALPHA
from guiapp.model.settings import Setting
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.weakest_links import LinksStage, PathErrors
from guiapp.session.text.phrases import counted, percent
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.pages.classify.plots import ErrorChart
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Lines, Mark
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.widgets.basic import Button, Line, Message, column, row
from guiapp.ui.widgets.stepper import Stepper

_LEAVES = Setting("Leaves", "", 1, log=True)
_RIVAL_KEY = Key("reduced-error", "text", "handle")


class LinksActivity(Activity):
    hint = "Yes goes left. The plane outlines what this step cut."
    mouse_hint = ""

    def build(self) -> None:
        self.message, self.stepper = Message(), Stepper(self.workspace, "classify.link_step", "Pruning step")
        self.rival = Line(kind="small")
        tip = "Draw the cuts that reduced-error pruning keeps, as dashed lines on the plane."
        self._compare = Button("Show its cuts", tip, self._show_rival_cuts, kind="link", name="rival_cuts")
        self._compare.setCheckable(True)
        self.setLayout(column(self.message, self.stepper, row((self.rival, 1), self._compare), spacing=4))
        self.by_alpha, self.by_leaves = (ErrorChart(self.workspace, f"Error by {name}") for name in ("α", "leaves"))
        self.plots = [Panel("alpha_plot", self.by_alpha), Panel("leaves_plot", self.by_leaves)]
        for chart in (self.by_alpha, self.by_leaves):
            chart.allow_picking(self.workspace, "Pruning step")
        self.by_alpha.picked.connect(lambda alpha: self._pick("alphas", alpha))
        self.by_leaves.picked.connect(lambda leaves: self._pick("leaves", leaves))
        self._errors: PathErrors | None = None
        self._shown: tuple[LinksStage, Rect, Axes] | None = None

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        stage = analysis.detail
        assert isinstance(stage, LinksStage)
        self._shown = stage, view, analysis.document.data.axes
        self.stepper.set_count(stage.path.last)
        self.message.say(*stage.remark(analysis.wording))
        if stage.errors is not self._errors:
            self._errors = stage.errors
            self.by_alpha.show_curve(stage.errors.by_alpha, "α", setting=ALPHA)
            self.by_leaves.show_curve(stage.errors.by_leaves, "leaves", setting=_LEAVES)
        self.by_alpha.mark(float(stage.errors.alphas[stage.done]))
        self.by_leaves.mark(stage.tree.leaf_count)
        self._show_rival(stage)
        return self._marks(*self._shown)

    def _show_rival(self, stage: LinksStage) -> None:
        self._compare.setVisible(stage.rival is not None)
        if stage.rival is None:
            self.rival.setText("Hold out validation points to compare with reduced-error pruning.")
            self.by_leaves.set_marks("rival", [])
            return
        leaves = stage.rival.tree.leaf_count
        errors = {role: error for role, error in stage.rival.errors._asdict().items() if error is not None}
        role, caveat = ("true", "") if "true" in errors else ("validation", " (optimistic)")
        size = counted(leaves, "leaf", "leaves")
        self.rival.setText(f"Reduced-error pruning: {size}, {role} error {percent(errors[role])}{caveat}.")
        marks = [Symbols(np.array([[leaves, error]]), "handle", role, 7) for role, error in errors.items()]
        self.by_leaves.set_marks("rival", marks, depth=4)
        self.by_leaves.keys = [*(each.key for each in self.by_leaves.series), _RIVAL_KEY]

    def _marks(self, stage: LinksStage, view: Rect, axes: Axes) -> list[Mark]:
        marks: list[Mark] = [
            Lines([stage.tree.cell(link.node, view, axes) for link in stage.links], "accent", 2.2, closed=True)
        ]
        if stage.rival and self._compare.isChecked():
            rival = stage.rival.tree
            cuts = [cut for node in rival.inner_nodes if (cut := rival.cut(node, view, axes)) is not None]
            marks.append(Lines(cuts, "text", 1.8, "dashed"))
        return marks

    def _show_rival_cuts(self) -> None:
        if self._shown:
            self.plane.set_marks("activity", self._marks(*self._shown), depth=self.layer_depth)

    def _pick(self, along: str, value: float) -> None:
        if self._errors:
            step = int(abs(getattr(self._errors, along) - value).argmin())
            self.workspace.set("classify.link_step", step, "Pruning step", merge=True)
