"""The Bias and variance page's left column."""

from PySide6.QtWidgets import QWidget

from guiapp.model.registry import LEARNERS
from guiapp.ui.controls import Dropdown, Slider, Switch, Watch, shown_when
from guiapp.ui.learner_controls import LearnerSettings
from guiapp.ui.regression.sidebar import next_button
from guiapp.ui.widgets import STRETCH, Button, Label, Segments, Sidebar, boxed, column
from guiapp.ui.workspace import Workspace

_CURVES, _FRUIT = "bias_variance.regression", "bias_variance.classifier"


def _learner_buttons(workspace: Workspace) -> Segments:
    path = f"{_FRUIT}.learner"

    def choose(key: str) -> None:
        if key != workspace.get(path).key():
            workspace.set(path, LEARNERS[key](), "Learner")

    buttons = {
        key: Button(kind.title, f"{kind().card.space}.", name=f"learner={key}") for key, kind in LEARNERS.items()
    }
    segments = Segments(buttons, columns=2)
    segments.setObjectName(path)
    segments.chosen.connect(choose)
    Watch(segments, workspace, path, lambda learner: segments.show_value(learner.key()))
    return segments


def sidebar(workspace: Workspace) -> Sidebar:
    def for_task(task: str, *parts: QWidget) -> QWidget:
        return shown_when(boxed(column(*parts, spacing=5)), workspace, lambda d: d.bias_variance.task == task)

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
        ),
        Slider(workspace, "bias_variance.repeats"),
        next_button(workspace, "bias_variance.seed", "New sets", "Draw other training sets.", "new_sample"),
        4,
        Label("Learner", "heading"),
        for_task("regression", Slider(workspace, f"{_CURVES}.degree")),
        for_task("classifier", _learner_buttons(workspace), LearnerSettings(workspace, f"{_FRUIT}.learner")),
        STRETCH,
    )
