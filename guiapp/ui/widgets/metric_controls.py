"""These controls choose the metric of Classify and Compare."""

from PySide6.QtWidgets import QWidget

from guiapp.ui.widgets.controls import Dropdown, Slider, shown_when
from guiapp.ui.workspace import Workspace


def metric_list(workspace: Workspace) -> QWidget:
    return Dropdown(workspace, "classify.choosing.metric")


def miss_cost_slider(workspace: Workspace) -> QWidget:
    """Return the slider for the cost of a miss, which is there only while the metric is the cost."""
    slider = Slider(workspace, "classify.choosing.miss_cost")
    return shown_when(slider, workspace, lambda document: document.classify.choosing.metric == "cost")
