"""This builds the left column of the Regression page."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from guiapp.session.paths import setting_at
from guiapp.session.regression.state import FUNCTION
from guiapp.ui.pages.regression import TAKE_COLUMNS
from guiapp.ui.widgets.basic import STRETCH, Button, Label, More, Sidebar, boxed, column, row
from guiapp.ui.widgets.controls import Check, Slider, Switch, shown_when
from guiapp.ui.widgets.data_controls import (
    SourceChooser,
    clear_button,
    new_sample_button,
    reshuffle_button,
    share_for_test,
)
from guiapp.ui.widgets.learner_controls import LearnerCard
from guiapp.ui.workspace import Workspace


def _table_button() -> Button:
    def take() -> None:
        if action := button.window().findChild(QAction, TAKE_COLUMNS):
            action.trigger()

    tip = "Read x and t from two columns of a CSV file or spreadsheet."
    button: Button = Button("Take two columns of a table…", tip, take, name="take_columns")
    return button


def _polynomial_controls(workspace: Workspace, strength: Slider) -> QWidget:
    controls = (
        shown_when(Slider(workspace, "regression.degree"), workspace, lambda d: not d.regression.side_by_side),
        Switch(workspace, "regression.penalty"),
        shown_when(strength, workspace, lambda d: d.regression.penalised),
        Check(workspace, "regression.side_by_side", "Degrees 1, 3, 5 side by side", "Fit all three to these points."),
    )
    return boxed(column(Label("Learner: polynomial", "heading"), *controls, spacing=4))


def _descent_controls(workspace: Workspace) -> QWidget:
    sliders = [
        Slider(workspace, f"regression.descent.{name}") for name in ("learning_rate", "steps", "batch", "momentum")
    ]
    path = "regression.descent.standardise"
    setting = setting_at(workspace.document, path)
    standardise = Check(workspace, path, setting.label, setting.tip)
    return boxed(column(Label("Learner: line by descent", "heading"), *sliders, standardise, spacing=4))


def sidebar(workspace: Workspace, strength: Slider) -> Sidebar:
    def with_world(widget: QWidget) -> QWidget:
        return shown_when(widget, workspace, lambda document: document.regression.world is not None)

    hiding = "Hide the true function and the true error, and choose by validation alone."
    more = More(
        share_for_test(workspace, "regression"),
        with_world(Switch(workspace, "regression.spacing")),
        with_world(Slider(workspace, "regression.seed")),
        with_world(Check(workspace, "regression.truth_hidden", "Hide the truth", hiding)),
        reshuffle_button(workspace, "regression"),
        heading="Data",
    )
    return Sidebar(
        more,
        SourceChooser(workspace, "regression.function", FUNCTION.label, FUNCTION.tip, FUNCTION.choices),
        with_world(Slider(workspace, "regression.examples")),
        with_world(Slider(workspace, "regression.noise")),
        Slider(workspace, "regression.validation_share"),
        row(
            with_world(new_sample_button(workspace, "regression")),
            clear_button(workspace, "regression"),
            spacing=4,
        ),
        _table_button(),
        more.body,
        6,
        shown_when(_polynomial_controls(workspace, strength), workspace, lambda d: not d.regression.is_descending),
        shown_when(_descent_controls(workspace), workspace, lambda d: d.regression.is_descending),
        Check(workspace, "regression.residuals", "Draw the residuals", "Join each training point to the curve."),
        STRETCH,
        LearnerCard(workspace, "regression"),
    )
