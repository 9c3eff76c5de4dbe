"""Step through boosting, round by round."""

import math

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.run_remarks import NO_POINTS, round_remark
from guiapp.session.classify.runs import BoostingStage, boosting_curves, margin_shares
from guiapp.session.text.phrases import number
from guiapp.ui.pages.classify.run import RunActivity
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Mark, Rule
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.widgets.basic import column

_MOST_DISCS = 1500


class BoostingActivity(RunActivity):
    step_name = "round"
    curves_of = boosting_curves
    layer_depth = 3
    message_lines = 3
    keys = (Key("boosting's weight", "faint", "halo"), Key("new stump", "accent"))

    def build(self) -> None:
        super().build()
        self.margins = Chart("Margins of the training points", "margin", "cumulative share")
        self.margins.up.percent = True
        self.margins.x_text = lambda x: f"margin up to {number(x)}"
        self.plots = [self.error_plot, Panel("margin_plot", self.margins)]
        self.setLayout(column(self.stepper, self.message))

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        stage, document = analysis.detail, analysis.document
        assert isinstance(stage, BoostingStage)
        self.show_stage(stage)
        data, stumps = document.data, stage.shown
        rounds, names = document.classify.learner.size, data.feature_names
        remark = round_remark(stage, rounds, names) if len(data.training) else NO_POINTS
        self.message.say(*remark)
        marks = _discs(data.places(data.training.X), stage.weights)
        if stage.done and math.isfinite(limit := stumps.limits[-1]) and stumps.features[-1] in data.axes:
            marks.append(Rule(limit, colour="accent", level=bool(stumps.features[-1] == data.axes[1]), width=3))
        return marks

    def explain(self, stage: BoostingStage) -> None:
        if not stage.done:
            self.margins.set_marks("own", [])
            self.margins.show_series([], Rect(-1, 1, 0, 1), "There are no margins before the first round.")
            return
        shown = {Key("margins now", "text"): stage.margins}
        curves = self.curves
        if curves and curves.margins_then is not None and stage.done > (curves.first_perfect or 0):
            shown[Key(f"at the first round with no mistakes ({curves.first_perfect:,})", "muted", "dashed")] = (
                curves.margins_then
            )
        low, high = min(each[0] for each in shown.values()), max(each[-1] for each in shown.values())
        view = Rect(min(math.floor(low * 5) / 5, -0.1) - 0.01, max(math.ceil(high * 5) / 5, 0.2) + 0.01, -0.02, 1.02)
        if self.workspace.history.in_gesture:
            view = view._replace(
                left=min(view.left, self.margins.view.left), right=max(view.right, self.margins.view.right)
            )
        self.margins.show_series([Series(key, *margin_shares(each)) for key, each in shown.items()], view)
        self.margins.set_marks("own", [Rule(0, colour="faint", width=1)])


def _discs(X: Floats, weights: Floats) -> list[Mark]:
    """Return a disc for each point, whose area follows its weight. In a crowd, only the heaviest have one."""
    heaviest = weights.argsort()[-_MOST_DISCS:]
    diameters = np.minimum(2 * np.rint(7 * np.sqrt(weights[heaviest] * len(weights))), 70)
    return [
        Symbols(X[heaviest[diameters == each]], "halo", "faint", each)
        for each in np.unique(diameters).tolist()
        if each > 4
    ]
