"""This line stands under the errors, and warns when they would mislead by themselves."""

from collections.abc import Sequence

from PySide6.QtCore import Qt

from guiapp.ui.widgets.basic import Label
from guiapp.ui.workspace import Workspace


class WarningLine(Label):
    """It takes or gives up room only between drags, so that the plane keeps its size under the hand."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(kind="small", wrap=True)
        self.setObjectName("warnings")
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._workspace = workspace
        self.hide()
        workspace.changed.connect(self._make_room)

    def warn(self, warnings: Sequence[str]) -> None:
        self.setText(" ".join(warnings))
        self._make_room()

    def _make_room(self) -> None:
        if self._workspace.history.in_gesture:
            self.setFixedHeight(self.height())
        else:
            self.setMinimumHeight(0)
            self.setMaximumHeight(10_000)
            self.setVisible(bool(self.text()))
