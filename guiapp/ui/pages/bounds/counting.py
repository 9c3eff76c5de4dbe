"""How many trees there are, and how many examples are sufficient for them."""

import numpy as np
from PySide6.QtCore import QObject

from guiapp.model.geometry import Rect
from guiapp.session.bounds.answers import TreeCounts, count_trees
from guiapp.session.bounds.state import BoundsState
from guiapp.session.bounds.verdicts import verdict
from guiapp.session.text.phrases import counted
from guiapp.ui.pages.bounds.formulas import branches_formula, trees_formula
from guiapp.ui.pages.bounds.gallery import Gallery
from guiapp.ui.pages.bounds.view import BoundsView
from guiapp.ui.pages.experiments.view import Plot, log_chart
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.plots.canvas.chart import Series
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.widgets.basic import Label, Line, panel, row
from guiapp.ui.widgets.formula import Formula
from guiapp.ui.workspace import Workspace

MOST_PLOTTED = 200
"""A count with more digits than this nears the largest float, so the chart plots its number of digits."""


class CountingView(BoundsView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment)
        self.trees_formula = Formula("Number of full trees", self.formula.symbols, lines=3.8)
        self.counts, self.examples = (
            log_chart(name, "depth, d", log="up") for name in ("Count", "Sufficient examples")
        )
        for chart in (self.counts, self.examples):
            chart.across.whole = True
            self.pick_on(chart, "depth")
        self.plots = Plot("count_plot", self.counts), Plot("sufficient_plot", self.examples)
        self.lay_out((row(*((plot, 1) for plot in self.plots)), 1), self.trees_formula)
        self.gallery, self._heading, self._note = Gallery(), Line(kind="heading"), Label(kind="muted", wrap=True)
        self.side = panel(self._heading, self._note, (self.gallery, 1))
        self._all_trees = Panel("all_trees", self.gallery.grid, "All the trees")

    def list_panels(self) -> list[AnyPanel]:
        return [*super().list_panels(), self._all_trees]

    def follow(self, state: BoundsState) -> None:
        counts = count_trees(state)
        self.formula.show_latex(*branches_formula(counts))
        self.trees_formula.show_latex(*trees_formula(counts))
        self.say(verdict(counts))
        self._draw(counts)
        n, d = counts.drawn_shape
        self.gallery.show_trees(counts.drawn, d)
        self._heading.setText(f"All {len(counts.drawn)} trees: {counted(n, 'feature')}, depth {d}".upper())
        note = "A number is the feature tested: yes goes left, no goes right."
        if (n, d) != (counts.n, counts.d):
            note = f"Yours are too many to draw, so here is a tiny case. {note}"
        self._note.setText(note)

    def _draw(self, counts: TreeCounts) -> None:
        depths, logs = counts.depths.astype(float), np.array([counts.log_trees, counts.log_branches])
        as_digits = logs.max() > MOST_PLOTTED
        trees, branches = np.floor(logs) + 1 if as_digits else 10**logs
        self.plots[0].set_heading("Digits in the count" if as_digits else "Count")
        for plot, chart, lines in (
            (
                self.plots[0],
                self.counts,
                {Key("full trees", "accent"): trees, Key("branches", "text", "dashed"): branches},
            ),
            (self.plots[1], self.examples, {Key("consistent tree", "accent"): counts.examples_by_depth}),
        ):
            values = np.array(list(lines.values()))
            low, high = 10 ** np.floor(np.log10(values.min())), 10 ** np.ceil(np.log10(values.max() * 1.1))
            chart.show_series([Series(key, depths, y) for key, y in lines.items()], Rect(0, depths[-1], low, high))
            chart.set_marks("depth", [Rule(counts.d)], depth=2)
            plot.explain(chart.keys)
