"""Solves a bound for any one of its quantities."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from guiapp.model.geometry import Rect
from guiapp.model.settings import Setting
from guiapp.session.bounds.answers import Calculation, solve
from guiapp.session.bounds.state import BoundsState
from guiapp.session.bounds.verdicts import from_logarithm, verdict
from guiapp.session.paths import setting_at
from guiapp.session.text.phrases import number
from guiapp.session.text.typed_numbers import typed_logarithm, typed_value
from guiapp.ui.pages.bounds.formulas import solution_formula
from guiapp.ui.pages.bounds.view import BoundsView
from guiapp.ui.pages.experiments.view import BOUND_KEY, Plot, log_chart
from guiapp.ui.plots.canvas.chart import Series
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.widgets.basic import Label, Line, boxed, column, describe, row
from guiapp.ui.widgets.controls import Watch
from guiapp.ui.workspace import Workspace


class NumberField(QWidget):
    """It takes a typed number. One that is refused stays there, with the reason under it, and changes nothing."""

    def __init__(
        self,
        workspace: Workspace,
        path: str,
        label: str = "",
        tip: str = "",
        read: Callable[[str, Setting], float] = typed_value,
        write: Callable[[float], str] = lambda value: f"{value:,}" if isinstance(value, int) else f"{value:.6g}",
    ) -> None:
        super().__init__()
        self._workspace, self._path, self._read, self._write = workspace, path, read, write
        self._setting = setting_at(workspace.document, path)
        label = label or self._setting.label
        self.edit, self.complaint = QLineEdit(maxLength=40), Label(kind="small", tone="true", wrap=True)
        describe(self.edit, label, tip or self._setting.tip)
        self.setObjectName(path)
        self.setLayout(column(row((Line(label), 3), (self.edit, 2)), self.complaint, spacing=1))
        # Queued, since hiding the field ends its editing in the middle of another change to the document.
        self.edit.editingFinished.connect(self._accept, Qt.ConnectionType.QueuedConnection)
        Watch(self, workspace, path, self._show)

    def _show(self, value: float) -> None:
        self.edit.setText(self._write(value))
        self.complaint.hide()

    def _accept(self) -> None:
        if not self.edit.isModified():
            return
        try:
            value = self._read(self.edit.text(), self._setting)
        except ValueError as error:
            self.complaint.setText(str(error))
            self.complaint.show()
        else:
            self._show(value)
            self._workspace.set(self._path, value, self._setting.label)


def calculator_control(workspace: Workspace, path: str) -> QWidget:
    field = NumberField(workspace, path)
    if not path.endswith("ln_h"):
        return field
    tip = "The number of hypotheses, such as 973 or 3^10."
    count = NumberField(workspace, path, "or |H| itself", tip, typed_logarithm, from_logarithm)
    count.setObjectName("bounds.calculator_h")
    return boxed(column(field, count, spacing=5))


class CalculatorView(BoundsView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment, figures=4)
        self.chart = log_chart("The bound at other sizes", "examples, m", "bound on the true error", log="across")
        self.chart.up.percent = True
        self._plot = Plot("bound_plot", self.chart)
        self._plot.legend.hide()
        self.lay_out((self._plot, 1))
        self.plots = [self._plot]

    def follow(self, state: BoundsState) -> None:
        solution = solve(state)
        self.formula.show_latex(*solution_formula(solution))
        self.say(verdict(solution))
        self._draw(solution)

    def _draw(self, solution: Calculation) -> None:
        sizes, epsilon = solution.sizes, solution.epsilon
        if not len(sizes) or not epsilon:
            self.chart.show_series([], message="There is no bound to draw for these numbers.")
            self.chart.set_marks("answer", [])
            return
        self.chart.show_series([Series(BOUND_KEY, sizes, solution.bound)], Rect(sizes[0], sizes[-1], 0, 3 * epsilon))
        marks = [
            Rule(solution.m, f"m = {number(solution.m, 4)}", "accent"),
            Rule(epsilon, f"ε = {number(epsilon, 4)}", "accent", level=True),
            Rule(1, "vacuous above this line", "true", "dotted", level=True),
        ]
        self.chart.set_marks("answer", marks, depth=2)
