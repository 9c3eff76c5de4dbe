"""Some settings have no effect while others have certain values, such as γ with a linear kernel."""

from collections.abc import Collection

from PySide6.QtWidgets import QWidget

from guiapp.model.core.learner import Learner
from guiapp.model.settings import settings_of


def hide_unused(controls: QWidget, path: str, learner: Learner, also: Collection[str | None] = ()) -> None:
    """Hide the controls of the learner's `unused_settings`, and of those in `also`. Show all the others."""
    unused = {*getattr(learner, "unused_settings", ()), *also}
    for name in settings_of(type(learner)):
        for control in controls.findChildren(QWidget, f"{path}.{name}"):
            control.setVisible(name not in unused)
