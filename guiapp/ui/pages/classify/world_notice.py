"""Says that the world still judges a plane from which its sample has been cleared."""

from PySide6.QtWidgets import QWidget

from guiapp.session.data.dataset import PAINTED_WORLD
from guiapp.session.data.points import PAINTED
from guiapp.session.document import Document
from guiapp.ui.widgets.basic import Button, Label, boxed, row
from guiapp.ui.widgets.controls import shown_when
from guiapp.ui.workspace import Workspace

_WORDS = "The world still judges: the true error compares the fit with the world's rule, not with your pattern."


def _judges_only_painted_points(document: Document) -> bool:
    data = document.data
    if data.world_name in (None, PAINTED_WORLD):
        return False
    if document.classify.activity == "versions":  # There a click asks the world for its label.
        return False
    return bool((data.points.origins == PAINTED).all())


def world_notice(workspace: Workspace) -> QWidget:
    """Return the notice, with a button that removes the world and keeps the points."""

    def remove_world() -> None:
        workspace.set("data", workspace.document.data.but(world_name=None), "Blank plane")

    tip = "Remove the world, with its true boundary and true error. Your points stay."
    button = Button("Use a blank plane", tip, remove_world, name="blank_plane")
    notice = boxed(row((Label(_WORDS, wrap=True), 1), button, margin=6), "notice")
    # The notice comes and goes inside a holder, which a lesson can hide for good.
    holder = boxed(row(shown_when(notice, workspace, _judges_only_painted_points)))
    holder.setObjectName("world_notice")
    return holder
