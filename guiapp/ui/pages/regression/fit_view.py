"""This view shows one fitted curve with its errors, its plane and its equation."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from guiapp.session.choosing.procedure import Procedure
from guiapp.session.data.frames import widened
from guiapp.session.fairness.optimism import OPTIMISTIC, SHORTER_CAPTIONS
from guiapp.session.regression.fit import Fit, on_show, trace
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.phrases import number
from guiapp.ui.pages.panels import Panel
from guiapp.ui.pages.regression.marks import FIT_KEY, TRAINING_KEY, TRUTH_KEY, VALIDATION_KEY, dots, truth_line
from guiapp.ui.plots.canvas.legend import FOLD_KEY, TEST_KEY
from guiapp.ui.plots.canvas.marks import Lines
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.basic import Figure, Line, column, describe, row
from guiapp.ui.widgets.judging import JudgingLine

MOST_RESIDUALS = 500
"""Past this many training points, their residuals would only hide them."""

_ERRORS = {
    "training": "The mean squared error on the points that the curve was fitted to.",
    "validation": "The mean squared error on the ringed points, which the fit never saw.",
    "true": "The mean squared error over every x and all noise. It needs a true function.",
}


class FitView(QWidget):
    def __init__(self, panel_id: str, name: str, narrow: bool = False, below: JudgingLine | None = None) -> None:
        """Lay out one fit, with the line for the test error `below` the other errors."""
        super().__init__()
        self.fit: Fit | None = None
        self._residuals, self._wide, self._fold = False, not narrow, 0
        self.plane = Plane(name)
        self.plane.grid = (True, True)
        self.plane.view_changed.connect(self._draw_curve)
        self.figures = {
            role: Figure(role.capitalize() if narrow else f"{role.capitalize()} error", tip, role)
            for role, tip in _ERRORS.items()
        }
        self.figures["validation"].caption.shorter = SHORTER_CAPTIONS
        self.panel = Panel(panel_id, self.plane, box=self)
        self.panel.numbers = [*self.figures.values(), below.figure] if below else list(self.figures.values())
        self.equation = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.equation.setProperty("kind", "rules")
        self.equation.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)  # it would cover a line
        self.equation.document().setDocumentMargin(0)
        describe(self.equation, "Equation", "The fitted polynomial, with the digits that it takes to redraw it.")
        title = [Line(name, "strong")] if narrow else []
        figures = row(*((figure, 1) for figure in self.figures.values()))
        self.setLayout(column(*title, figures, *filter(None, [below]), self.equation, (self.plane, 1), spacing=4))
        follow_theme(self._restyle)

    def show_points(self, state: RegressionState) -> None:
        """Show what needs no fit."""
        test = state.test.X[: None if state.test_open else 0]
        frame, self._fold, state = widened(state.frame, test), Procedure.of_regression(state).fold, on_show(state)
        training, validation = state.points.split(state.validation_share)
        world, plane = state.known_world, self.plane
        self._residuals = state.residuals
        if self._wide:
            lack = "" if world else ": hidden" if state.world else ": no true function"
            self.figures["true"].caption.setText(f"True error{lack}")
        plane.set_frame(frame, state.names)
        keys = [TRAINING_KEY]
        if len(validation):
            keys.append(FOLD_KEY if self._fold else VALIDATION_KEY)
        if len(test):
            keys.append(TEST_KEY)
        plane.keys = [*keys, FIT_KEY, TRUTH_KEY] if world else [*keys, FIT_KEY]
        plane.set_marks("fold", [Symbols(validation.X, "halo", "highlight", 18)] if self._fold else [], depth=-1)
        plane.set_marks("test", [Symbols(test, TEST_KEY.look, "test", 10)] if len(test) else [], depth=1)
        plane.set_marks("points", dots(training.X, validation.X), depth=1)
        plane.set_marks("truth", [truth_line(world)] if world else [], depth=2)
        plane.set_message("" if len(state.points) else "Drag here to paint points, or choose a true function.")

    def show_fit(self, fit: Fit | None) -> None:
        self.fit = fit
        if self._wide:
            self.panel.figure_title = f"Polynomial of degree {fit.degree}" if fit else ""
        for role, figure in self.figures.items():
            figure.value.setText(number(getattr(fit.errors, role) if fit else None))
        equation = fit.equation if fit else ""
        if equation != self.equation.toPlainText():
            self.equation.setPlainText(equation)
        joined = []
        if fit and self._residuals and len(fit.training) <= MOST_RESIDUALS:
            on_curve = fit.training - fit.training_residuals * [0, 1]
            joined = [Lines(np.stack([fit.training, on_curve], axis=1), "training", 1, alpha=0.6)]
        self.plane.set_marks("residuals", joined)
        self._draw_curve()

    def name_validation_error(self, optimistic: bool) -> None:
        plain = "Validation error" if self._wide else "Validation"
        caption = f"Error on fold {self._fold:,}" if self._fold else OPTIMISTIC if self.fit and optimistic else plain
        self.figures["validation"].caption.setText(caption)

    def _draw_curve(self) -> None:
        curve = [Lines([trace(self.fit.curve, self.plane.view)], "text", 2)] if self.fit else []
        self.plane.set_marks("curve", curve, depth=3)

    def _restyle(self) -> None:
        self.equation.setFixedHeight(3 * QFontMetrics(theme().font()).lineSpacing() + 12)
