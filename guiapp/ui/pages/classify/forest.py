"""Step through a forest, tree by tree."""

from functools import partial

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.evaluation.curves import ErrorCurve
from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.curves import curve_question
from guiapp.session.classify.forest import ForestStage, by_trees
from guiapp.session.document import Document
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.pages.classify.plots import ErrorChart
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Mark
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.cloud import fill_marks
from guiapp.ui.widgets.basic import Message, column
from guiapp.ui.widgets.stepper import Stepper

OUT_OF_BAG_KEY = Key("out of bag", "text", "dash-dot")
LEFT_OUT_KEY = Key("left out", "muted", "dot")
_LEFT_OUT_ON_PLANE = Key("left out", "highlight", "halo")
_MOST_MARKED = 1500


class ForestActivity(Activity):
    hint = "The latest tree. Yes goes left."
    mouse_hint = "Wheel to zoom."
    layer_depth = 3

    def build(self) -> None:
        self.message, self.stepper = Message(), Stepper(self.workspace, "classify.run_step", "Tree", last_is_none=True)
        self.setLayout(column(self.message, self.stepper))
        self.errors, self.sample = ErrorChart(self.workspace, "Error by trees"), Chart("This tree and its sample")
        self.plots = [Panel("size_plot", self.errors), Panel("sample_plot", self.sample)]
        self.errors.allow_picking(self.workspace, "Tree")
        self.errors.picked.connect(self._pick)
        self.sample.setToolTip("The latest tree's regions. A point is larger the more often the tree drew it.")
        self.sample.across.bare = self.sample.up.bare = True
        self.sample.grid, self.sample.keys = (False, False), [LEFT_OUT_KEY]
        self._done = self._trees = 0
        self._runner = JobRunner(self, self._show_errors, background=True, doing="Counting the votes")
        self._runner.stopped.connect(partial(self.errors.show_curve, None, "", "Stopped."))
        self._runner.refused.connect(self._refuse)
        self._runner.overdue.connect(self.errors.fade)

    def follow(self, document: Document) -> None:
        self._runner.request(by_trees, *curve_question(document))

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        stage = analysis.detail
        assert isinstance(stage, ForestStage)
        self._done, self._trees = stage.done, stage.forest.count
        self.stepper.set_count(self._trees)
        self.message.say(*stage.remark())
        self.errors.mark(self._done or None)
        self.sample.set_view(analysis.document.data.frame)
        self.sample.set_message("" if stage.latest else "No tree has grown yet.")
        self.sample.set_marks("tree", _sample_marks(stage, analysis.document.data.places(stage.forest.X)))
        if stage.latest and stage.unfinished and len(stage.latest.left_out) <= _MOST_MARKED:
            self.keys = [_LEFT_OUT_ON_PLANE]
            return [Symbols(stage.latest.left_out, "halo", "highlight", 16)]
        self.keys = []
        return []

    def _show_errors(self, result: tuple[ErrorCurve, Floats] | None) -> None:
        if result is None:
            self.errors.show_curve(None, "trees")
            return
        curve, out_of_bag = result
        known = ~np.isnan(out_of_bag)
        more = [Series(OUT_OF_BAG_KEY, curve.complexity[known].astype(float), out_of_bag[known])]
        self.errors.show_curve(curve, "trees", setting=self.state.learner.size_range, more=more if known.any() else [])
        self.errors.mark(self._done or None)

    def _refuse(self, reason: str) -> None:
        self.message.say("This forest is too large", reason)
        self.errors.show_curve(None, "", "There is no forest to plot.")
        self.sample.set_marks("tree", [])

    def _pick(self, trees: float) -> None:
        if self.errors.curve is not None:
            self.workspace.set("classify.run_step", None if trees >= self._trees else int(trees), "Tree", merge=True)


def _sample_marks(stage: ForestStage, X: Floats) -> list[Mark]:
    if not (latest := stage.latest):
        return []
    marks, y = fill_marks(latest.shading), stage.forest.y
    if len(y) <= _MOST_MARKED:
        marks.append(Symbols(latest.left_out, "dot", "muted", 3))
        for times in range(1, int(latest.times_drawn.max(initial=0)) + 1):
            drawn, size = latest.times_drawn == times, round(5 * times**0.5)
            marks += [Symbols(X[drawn & ~y], "-", "negative", size), Symbols(X[drawn & y], "+", "positive", size)]
    return marks
