"""This builds the left column of the Bias and variance page."""

from PySide6.QtWidgets import QWidget

from guiapp.ui.widgets.basic import STRETCH, Label, Sidebar, boxed, column
from guiapp.ui.widgets.controls import Dropdown, Slider, Switch, shown_when
from guiapp.ui.widgets.data_controls import next_button
from guiapp.ui.widgets.learner_controls import LearnerSettings
from guiapp.ui.widgets.learner_list import LearnerList
from guiapp.ui.workspace import Workspace

_CURVES, _FRUIT = "bias_variance.regression", "bias_variance.classifier"


def sidebar(workspace: Workspace) -> Sidebar:
    def for_task(task: str, *parts: QWidget) -> QWidget:
        return shown_when(boxed(column(*parts, spacing=5)), workspace, lambda d: d.bias_variance.task == task)

    def with_penalty(widget: QWidget) -> QWidget:
        return shown_when(widget, workspace, lambda d: d.bias_variance.regression.penalised)

    return Sidebar(
        Switch(workspace, "bias_variance.task"),
        4,
        Label("Data", "heading"),
        for_task(
            "regression",
            Dropdown(workspace, f"{_CURVES}.function"),
            Switch(workspace, f"{_CURVES}.spacing"),
            Slider(workspace, f"{_CURVES}.examples"),
            Slider(workspace, f"{_CURVES}.noise"),
        ),
        for_task(
            "classifier",
            Dropdown(workspace, f"{_FRUIT}.world_name"),
            Slider(workspace, f"{_FRUIT}.examples"),
            Slider(workspace, f"{_FRUIT}.noise"),
            shown_when(
                Slider(workspace, f"{_FRUIT}.useless"),
                workspace,
                lambda document: document.bias_variance.classifier.learner.many_features,
            ),
            Slider(workspace, f"{_FRUIT}.positives"),
        ),
        Slider(workspace, "bias_variance.repeats"),
        next_button(workspace, "bias_variance.seed", "New samples", "Draw other training sets.", "new_sample"),
        4,
        Label("Learner", "heading"),
        for_task(
            "regression",
            Slider(workspace, f"{_CURVES}.degree"),
            Switch(workspace, f"{_CURVES}.penalty"),
            with_penalty(Slider(workspace, f"{_CURVES}.strength")),
            with_penalty(Switch(workspace, f"{_CURVES}.size_by")),
        ),
        for_task(
            "classifier",
            LearnerList(workspace, f"{_FRUIT}.learner"),
            LearnerSettings(workspace, f"{_FRUIT}.learner"),
        ),
        STRETCH,
    )
