"""Double descent."""

from PySide6.QtCore import QObject

from guiapp.model.geometry import Rect
from guiapp.session.capacity.descent import LARGEST_NORM, SAMPLES, DescentCurves, DescentFit, descent_fit, fits_of
from guiapp.session.capacity.state import MOST_TERMS, CapacityState
from guiapp.session.capacity.verdicts import descent_verdict, reliable
from guiapp.session.text.phrases import counted
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.capacity.view import CapacityView
from guiapp.ui.pages.experiments.view import Plot, log_chart, stacked
from guiapp.ui.pages.regression.marks import FIT_KEY, TRAINING_KEY, TRUTH_KEY, dots, truth_line
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.chart import Series
from guiapp.ui.plots.canvas.legend import ERROR_KEYS, Key
from guiapp.ui.plots.canvas.marks import Lines, Rule, Text
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.workspace import Workspace

_ERRORS, _NORMS = Rect(1, MOST_TERMS, 1e-3, 1e3), Rect(1, MOST_TERMS, 0.03, 1e4)
"""The peaks leave these views, which would otherwise be too tall to show either descent."""


class DescentView(CapacityView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment)
        self.fit: DescentFit | None = None
        self._runner = JobRunner(self, self._show)
        self.errors = log_chart(f"Errors, median of {SAMPLES} samples", "terms, p", "mean squared error", log="across")
        self.norms = log_chart("Norm of the coefficients, median", "terms, p", log="across")
        for chart in (self.errors, self.norms):
            chart.up.log = True
            self.pick_on(chart, "terms")
        self._by_terms = Plot("descent_plot", self.errors, captioned=True)
        self._norms = Plot("norm_plot", self.norms, captioned=True)
        self._norms.legend.hide()
        self.lay_out((self._by_terms, 1))
        self.formula.hide()
        self.canvas = Canvas("The fit to one sample")
        self.canvas.set_titles("x", "t")
        self.canvas.set_view(Rect(-1.03, 1.03, -2.5, 2.5))
        self._plot = Plot("sample_fit", self.canvas, captioned=True)
        self._plot.explain([TRAINING_KEY, FIT_KEY, TRUTH_KEY])
        self.side = stacked(self._plot, self._norms)
        self.plots = [self._by_terms, self._plot, self._norms]

    def follow(self, state: CapacityState) -> None:
        self._runner.request(descent_fit, fits_of(state), state.terms)
        for chart in (self.errors, self.norms):
            chart.set_marks("terms", [Rule(state.terms, f"p = {state.terms:,}")], depth=3)

    def _show(self, fit: DescentFit) -> None:
        if not self.fit or self.fit.curves is not fit.curves:
            self._show_curves(fit.curves)
        self.fit = fit
        # A thin line is quick to draw even when it has a thousand turns.
        curve = Lines([fit.curve], "text", 2 if fit.terms < 50 else 1)
        self.canvas.set_marks("fit", [curve, truth_line(fit.curves.fits.world), *dots(fit.points)])
        self._plot.panel.caption = f"{counted(fit.terms, 'term')}, {counted(len(fit.points), 'example')}."
        self.say(descent_verdict(fit))

    def _show_curves(self, curves: DescentCurves) -> None:
        terms, m = curves.terms.astype(float), curves.fits.m
        errors = [
            Series(ERROR_KEYS["training"], terms, curves.training),
            Series(ERROR_KEYS["true"], terms, curves.true),
        ]
        self.errors.show_series(errors, _ERRORS)
        self.norms.show_series([Series(Key("norm", "accent"), terms, curves.norm)], _NORMS)
        self._by_terms.explain(self.errors.keys)
        # The training error is 0 from m on. Its line along the x axis says so without a symbol at every p.
        self.errors.set_marks(
            "series", [mark for mark in self.errors.marks("series") if not isinstance(mark, Symbols)], 1
        )
        for plot, values in ((self._by_terms, curves.true), (self._norms, curves.norm)):
            view, peak = plot.canvas.view, float(values.max())
            marks = (
                Rule(m, colour="muted", style="dashed", width=1),
                Text((m, 3 * view.bottom), "p = m", "muted", (1, -1)),
            )
            plot.canvas.set_marks("m", marks, depth=2)
            highest = reliable(peak, LARGEST_NORM ** (2 if plot is self._by_terms else 1), 2)
            plot.panel.caption = f"The highest value is {highest}, at p = {terms[values.argmax()]:,.0f}."
