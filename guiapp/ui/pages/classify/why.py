"""Why this split? The gain of every cut that a node could have made, and the winner's arithmetic."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from guiapp.model.core.hypothesis import Names
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import GainCurve, SplitExplanation, Tree
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.by_hand import SplitStudy
from guiapp.session.classify.narration import impurity_sum, split_arithmetic
from guiapp.session.document import Document
from guiapp.ui.pages.classify.activity import Activity, spotlight
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Group, Lines, Mark, Text
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.feature_bars import FeatureBars
from guiapp.ui.widgets.basic import Label, Line, boxed, column

_MOST_CUTS = 1200
_MOST_FEATURES = 6
_JAGGED = 500
"""With more cuts than this a thick curve would be a blur, and slow to paint."""


class WhyActivity(Activity):
    mouse_hint = "Click a node to see why it won."

    def build(self) -> None:
        self.title = Line(kind="strong")
        self.rows = [(Label(kind="small"), Label(kind="small", wrap=True)) for _ in range(4)]
        grid = QGridLayout()
        grid.setContentsMargins(8, 6, 8, 6)
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(2, 1)
        grid.addWidget(self.title, 0, 0, 1, 3)
        # Without a line between them, the counts read as part of the sum.
        grid.addWidget(QFrame(frameShape=QFrame.Shape.VLine), 1, 1, len(self.rows), 1)
        for index, (points, working) in enumerate(self.rows, 1):
            grid.addWidget(points, index, 0, Qt.AlignmentFlag.AlignTop)
            working.setAlignment(Qt.AlignmentFlag.AlignTop)
            grid.addWidget(working, index, 2)
        self.setLayout(column(boxed(grid, "inset")))
        self._gains: Panel[FeatureBars] | None = None

    def follow(self, document: Document) -> None:
        """Lend the plot of every feature's gain, since the plane's margins show only two."""
        if document.data.has_many_features and not document.classify.keeps_to_plane:
            self._gains = self._gains or Panel("gains_plot", FeatureBars("Best gain by feature", "accent"))
            self.plots = [self._gains]
        elif self._gains:
            self.plots = []

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        study, data = analysis.detail, analysis.document.data
        assert isinstance(study, SplitStudy)
        tree, node, found = study.tree, study.node, study.explanation
        if found.arithmetic:
            would_ask = tree.is_leaf(node) and found.winner and found.winner.feature in data.yes_no
            rows = split_arithmetic(found.arithmetic, bool(analysis.wording.questions[node] or would_ask))
        else:
            rows = [("", impurity_sum(found.parent, tree.grown.rules.criterion)), *[("", "")] * 3]
        impurity = "entropy" if tree.grown.rules.criterion == "entropy" else "Gini"
        if tree.is_leaf(node) and found.arithmetic:
            self.title.setText(f"A leaf ({tree.stop_reason(node)}). The {impurity} of its best split")
        elif tree.is_leaf(node):
            self.title.setText(f"A leaf ({tree.stop_reason(node)}). The {impurity}")
        else:
            self.title.setText(f"The {impurity} at {analysis.wording.test(node)}")
        for labels, texts in zip(self.rows, rows, strict=True):
            for label, text in zip(labels, texts, strict=True):
                label.setText(text.replace("= ", "=\u00a0"))
        most = max(0.01, *(float(curve.gains.max(initial=0)) for curve in found.features)) * 1.6
        strips = [
            _strip(found, axis, feature, data.features[feature], self.plane.view, most)
            for axis, feature in enumerate(data.axes)
        ]
        self.plane.set_strips(strips, most)
        if self._gains and data.has_many_features:
            _show_gains(self._gains.view, found, data.features)
        cut = tree.cut(node, view, data.axes)
        return [*spotlight(tree, node, view, data.axes), Lines([] if cut is None else [cut], "accent", 3)]

    def node_clicked(self, tree: Tree, node: int) -> None:
        self.workspace.set("classify.node", tree.path(node), "Choose a node")


class WhyObliqueActivity(WhyActivity):
    def build(self) -> None:
        super().build()
        self.plots = [Panel("angle_plot", Chart("Gain by angle", "angle (degrees)"))]

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        assert isinstance(analysis.detail, SplitStudy)
        chart, study = self.charts[0], analysis.detail
        show_angles(chart, study.explanation)
        test = "" if study.tree.is_leaf(study.node) else analysis.wording.test(study.node)
        chart.subject = f"At the node “{test}”" if test else "At a leaf"
        return super().present(analysis, view)


def _show_gains(chart: FeatureBars, found: SplitExplanation, names: Names) -> None:
    if not found.winner:
        chart.blank("This node has no split.")
        return
    gains = np.array([0.0 if curve.best is None else curve.gains[curve.best] for curve in found.features])
    # The winner comes first also where another feature ties with it.
    shown = np.lexsort([-gains, np.arange(len(gains)) != found.winner.feature])[:_MOST_FEATURES]
    chart.set_titles(f"the top {len(shown)} of {len(names)} features" if len(shown) < len(names) else "", "")
    chart.show_bars([names[each] for each in shown], gains[shown], [f"{gain:.3f}" for gain in gains[shown]], gains, 0)


def _strip(found: SplitExplanation, axis: int, feature: int, name: str, view: Rect, most: float) -> Mark:
    """Plot gain against threshold for one axis. The second runs up the side, so its places are swapped."""
    curve: GainCurve = found.features[feature]
    upright = axis == 1
    gains = np.where(curve.allowed, curve.gains, np.nan)  # The line has a gap where a cut is not allowed.
    if upright:
        places = np.column_stack([gains, curve.thresholds])
        title = Text((most / 2, view.top), "gain", "muted", (0, 1))
    else:
        places = np.column_stack([curve.thresholds, gains])
        title = Text((view.left, most), f"gain by {name}", "muted", (1, 1))
    step = len(places) // _MOST_CUTS + 1
    marks: list[Mark] = [Lines([places[::step]], "accent", 1.5 if len(places) <= _JAGGED else 1), title]
    if len(places) <= 40:
        marks.append(Symbols(places[curve.allowed], "dot", "accent", 4))
    if curve.best is not None:
        # A stem joins the best cut to a gain of 0. It has a star if this feature won.
        best, won = places[curve.best], bool(found.winner and found.winner.feature == feature)
        threshold = curve.thresholds[curve.best]
        foot = (0.0, threshold) if upright else (threshold, 0.0)
        marks += [
            Lines([np.array([best, foot])], "text", 1, "solid" if won else "dotted"),
            Symbols(best[None], "star" if won else "o", "text", 14 if won else 7),
            Text(best, f"{curve.gains[curve.best]:.3f}", side=(0, -2) if upright else (2, -1), bold=won),
        ]
    return Group(marks)


def show_angles(chart: Chart, found: SplitExplanation) -> None:
    """Plot the best gain in each direction that an oblique tree tried."""
    if not (found.angles and found.winner and found.arithmetic):
        chart.set_marks("winner", [])
        chart.show_series([], message="This node has no split.")
        return
    degrees, gains = found.angles
    # In steps, so that the axis seldom moves under the brush.
    top = next((top for top in (0.02, 0.05, 0.1, 0.2, 0.5) if top >= 1.1 * gains.max()), 1.1)
    key, view = Key("gain", "accent"), Rect(-100, 100, 0, top)
    marks: list[Mark] = [Symbols(np.array([[found.winner.degrees, found.arithmetic.gain]]), "star", "text", 15)]
    chart.show_series([Series(key, degrees, gains)], view)
    chart.keys = [key, Key("chosen", "text", "star")]
    chart.set_marks("winner", marks, 2)
