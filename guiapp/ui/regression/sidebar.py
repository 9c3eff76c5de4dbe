"""The Regression page's left column."""

from PySide6.QtWidgets import QWidget

from guiapp.model.arrays import Floats
from guiapp.model.hypothesis import Names
from guiapp.session.regression.state import FUNCTION
from guiapp.ui.controls import Check, Combo, Slider, Switch, Watch, shown_when
from guiapp.ui.data_controls import clear_button
from guiapp.ui.filing import open_columns
from guiapp.ui.filing.dialogs import tell_problem
from guiapp.ui.learner_controls import LearnerCard
from guiapp.ui.widgets import STRETCH, Button, Label, More, Sidebar, row
from guiapp.ui.workspace import Workspace

_TABLE = "table"


class FunctionChooser(Combo):
    """The true functions and, while its points are on the plane, the table."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(FUNCTION.label, FUNCTION.tip, FUNCTION.choices)
        self.setObjectName("regression.function")
        self._workspace = workspace
        self.activated.connect(self._choose)
        Watch(self, workspace, lambda document: (document.regression.function, document.regression.title), self._show)

    def _show(self, source: tuple[str, str]) -> None:
        function, title = source
        self.removeItem(self.findData(_TABLE))
        if title:
            self.insertItem(0, title, _TABLE)
        self.show_value(_TABLE if title else function)

    def _choose(self) -> None:
        function, state = self.currentData(), self._workspace.document.regression
        if function != _TABLE and (state.title or function != state.function):
            self._workspace.set("regression", state.changing("function", function), FUNCTION.label)


def next_button(workspace: Workspace, path: str, text: str, tip: str, name: str) -> Button:
    """Moves on to the next seed."""
    return Button(text, tip, lambda: workspace.set(path, workspace.get(path) + 1, text), name=name)


def _table_button(workspace: Workspace) -> Button:
    def take(x: Floats, t: Floats, names: Names, title: str, remarks: tuple[str, ...]) -> None:
        try:
            state = workspace.document.regression.with_columns(x, t, names, title, remarks)
        except ValueError as error:
            tell_problem(button, f"{error}.", f"Could not take the columns of {title}")
        else:
            workspace.set("regression", state, "Take two columns")

    tip = "Read x and t from two columns of a CSV file or spreadsheet."
    button: Button = Button(
        "Take two columns of a table…", tip, lambda: open_columns(button.window(), take), name="take_columns"
    )
    return button


def sidebar(workspace: Workspace) -> Sidebar:
    def with_world(widget: QWidget) -> QWidget:
        return shown_when(widget, workspace, lambda document: document.regression.world is not None)

    fresh = next_button(workspace, "regression.seed", "New sample", "Draw fresh examples.", "new_sample")
    reshuffle = next_button(
        workspace, "regression.shuffles", "Reshuffle the split", "Choose afresh which points are held out.", "reshuffle"
    )
    hiding = "Hide the true function and the true error, and choose by validation alone."
    more = More(
        with_world(Switch(workspace, "regression.spacing")),
        with_world(Slider(workspace, "regression.seed")),
        with_world(Check(workspace, "regression.truth_hidden", "Hide the truth", hiding)),
        reshuffle,
        heading="Data",
    )
    return Sidebar(
        more,
        FunctionChooser(workspace),
        with_world(Slider(workspace, "regression.examples")),
        with_world(Slider(workspace, "regression.noise")),
        Slider(workspace, "regression.validation_share"),
        row(with_world(fresh), clear_button(workspace, "regression.points"), spacing=4),
        _table_button(workspace),
        more.body,
        6,
        Label("Polynomial", "heading"),
        shown_when(Slider(workspace, "regression.degree"), workspace, lambda d: not d.regression.side_by_side),
        Check(workspace, "regression.side_by_side", "Degrees 1, 3, 5 side by side", "Fit all three to these points."),
        Check(workspace, "regression.residuals", "Draw the residuals", "Join each training point to the curve."),
        STRETCH,
        LearnerCard(workspace, "regression"),
    )
