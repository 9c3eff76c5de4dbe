"""The buttons that choose a group of activities, and the list of the chosen group's modes."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from guiapp.session.classify.activities import ACTIVITIES, GROUPS, Activity, Group, grouped
from guiapp.session.classify.state import ACTIVITY, activities_for
from guiapp.session.document import Document
from guiapp.ui.widgets.basic import Button, describe, row
from guiapp.ui.widgets.controls import Combo
from guiapp.ui.workspace import Workspace

_PATH = "classify.activity"


class ActivityBar(QWidget):
    """A group's button goes to its first mode. The list appears only where a group has several modes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName(_PATH)
        self._workspace = workspace
        self._groups: dict[Group, list[Activity]] = {}
        self._shown: tuple[dict[str, str], str] | None = None
        self.modes = Combo("Mode", "Choose another mode of this activity.")
        self.modes.setObjectName("activity_mode")
        self.modes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.modes.activated.connect(lambda: self._go_to(self.modes.currentData()))
        self.buttons = {group: Button(group.title, group.tip, partial(self._open, group)) for group in GROUPS}
        for button in self.buttons.values():
            button.setCheckable(True)
        self.setLayout(row(self.modes, *self.buttons.values(), spacing=4))
        self.follow(workspace.document)

    def follow(self, document: Document) -> None:
        state = document.classify
        offered = activities_for(state.learner, document.data.has_many_features or state.activity == "features")
        if self._shown == (offered, state.activity):
            return
        self._shown = offered, state.activity
        self._groups = grouped(offered.values())
        current = ACTIVITIES[state.activity_name]
        for group, button in self.buttons.items():
            button.setVisible(group in self._groups and len(self._groups) > 1)
            button.setChecked(group == current.group)
        for group, modes in self._groups.items():
            button, named_after = self.buttons[group], group if len(modes) > 1 else modes[0]
            button.setObjectName(f"{_PATH}={modes[0].value}")
            button.set_text(named_after.title)
            describe(button, named_after.title, named_after.tip)
        self._list_modes(current)

    def _list_modes(self, current: Activity) -> None:
        modes = self._groups[current.group]
        self.modes.clear()
        for mode in modes:
            self.modes.addItem(mode.title, mode.value)
        self.modes.show_value(current.value)
        self.modes.setVisible(len(modes) > 1)
        describe(self.modes, "Mode", current.tip)

    def _open(self, group: Group) -> None:
        self.buttons[group].setChecked(True)  # A click on the button that is down would raise it.
        self._go_to(self._groups[group][0].value)

    def _go_to(self, value: str) -> None:
        self._workspace.set(_PATH, value, ACTIVITY.label)
