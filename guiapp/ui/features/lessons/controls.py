"""Makes the control that a lesson gets for each path that it names."""

from PySide6.QtWidgets import QWidget

from guiapp.lessons.definition.lesson import CARD
from guiapp.model.core.learner import Learner
from guiapp.session.paths import setting_at
from guiapp.ui.widgets.basic import Button, boxed, column
from guiapp.ui.widgets.controls import Check, control
from guiapp.ui.widgets.data_controls import WorldChooser, next_button
from guiapp.ui.widgets.learner_controls import LearnerCard, LearnerSettings
from guiapp.ui.widgets.learner_list import LearnerList
from guiapp.ui.workspace import Workspace


def lesson_control(workspace: Workspace, path: str) -> QWidget:
    name = path.rpartition(".")[2]
    if path == CARD:
        card = LearnerCard(workspace, workspace.document.spec.learner)
        for link in card.findChildren(Button):
            link.hide()  # It leads off the page.
        return card
    if path == "data.world_name":
        return WorldChooser(workspace)
    if path == "classify.learner":
        return boxed(column(LearnerList(workspace), LearnerSettings(workspace, path)))
    if isinstance(workspace.get(path), Learner):
        return LearnerSettings(workspace, path)
    if isinstance(workspace.get(path), bool):
        return Check(workspace, path, name.replace("_", " ").capitalize(), "")
    if name in ("seed", "shuffles"):  # A student's seed lies far beyond the end of the slider.
        text, tip = "New sample" if name == "seed" else "Reshuffle the split", setting_at(workspace.document, path).tip
        return next_button(workspace, path, text, tip, path)
    if name.startswith("calculator") and not setting_at(workspace.document, path).choices:
        from guiapp.ui.pages.bounds.calculator import calculator_control

        return calculator_control(workspace, path)
    return control(workspace, path)
