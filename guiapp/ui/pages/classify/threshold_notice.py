"""Outside the Threshold activity, a line above the plane says that the threshold has been moved."""

from PySide6.QtWidgets import QWidget

from guiapp.model.notation import written
from guiapp.session.classify.activities import ACTIVITIES
from guiapp.session.document import Document
from guiapp.ui.widgets.basic import Button, Label, boxed, row
from guiapp.ui.widgets.controls import Watch, shown_when
from guiapp.ui.workspace import Workspace


def _words(document: Document) -> str:
    state = document.classify
    if state.threshold is None or state.activity == "threshold":
        return ""
    if ACTIVITIES[state.activity_name].counts_mistakes:
        return f"Your threshold of {written(state.threshold)} is not used here, where each leaf says its majority."
    return f"You have moved the threshold: the model says + where its score is above {written(state.threshold)}."


def reset_button(workspace: Workspace) -> Button:
    def reset() -> None:
        workspace.set("classify.threshold", None, "Reset the threshold")

    button = Button("Reset", "Go back to the usual threshold.", reset, name="reset_threshold")
    Watch(button, workspace, lambda document: document.classify.threshold is not None, button.setEnabled)
    return button


def threshold_notice(workspace: Workspace) -> QWidget:
    label = Label(wrap=True)
    Watch(label, workspace, _words, label.setText)
    notice = boxed(row((label, 1), reset_button(workspace), margin=4), "notice")
    # The notice comes and goes inside a holder, which a lesson can hide for good.
    holder = boxed(row(shown_when(notice, workspace, lambda document: bool(_words(document)))))
    holder.setObjectName("threshold_notice")
    return holder
