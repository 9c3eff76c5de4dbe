"""A learner's controls and its card both follow from what the learner declares."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from guiapp.model.core.learner import Card, Learner
from guiapp.model.outside.starters import starter_of
from guiapp.model.settings import settings_of
from guiapp.session.paths import get
from guiapp.ui.widgets.basic import STRETCH, Label, More, boxed, column, describe, row
from guiapp.ui.widgets.controls import Check, Dropdown, Watch, control, form
from guiapp.ui.widgets.learner_list import request_button, review_button
from guiapp.ui.widgets.repaints import GLANCE, Repaints
from guiapp.ui.widgets.unused_settings import hide_unused
from guiapp.ui.workspace import Workspace


class OtherValues(QLineEdit):
    """This box takes the values of an outside learner that have no control."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        super().__init__()
        self._workspace, self._path = workspace, path
        self.setObjectName(f"{path}.others")
        self.setPlaceholderText("Other values: name=value, …")
        describe(self, "Other values", "Type plain values, such as hidden_layer_sizes=(16, 16), and press Enter.")
        self.returnPressed.connect(self._apply)
        Watch(self, workspace, f"{path}.others", self.setText)

    def _apply(self) -> None:
        try:
            learner = self._workspace.get(self._path).with_typed(self.text())
        except ValueError as error:
            self._workspace.said.emit(f"Other values: {error}.")
            return
        self._workspace.set(self._path, learner, "Other values")
        self.setText(learner.others)


def _outside_form(workspace: Workspace, path: str, learner: Learner) -> list[QWidget]:
    """Return the controls of an outside learner, with the rare ones and the typed values under More."""
    main: list[QWidget] = []
    rare: list[QWidget] = [OtherValues(workspace, path)]
    for name, setting in sorted(settings_of(type(learner)).items(), key=lambda each: each[1].switch):
        if setting.switch:
            widget: QWidget = Check(workspace, f"{path}.{name}", setting.label, setting.tip)
        elif setting.choices:  # A bare "rbf" or "auto" would not say what it sets.
            widget = boxed(row(Label(setting.label), (Dropdown(workspace, f"{path}.{name}"), 1)))
        else:
            widget = control(workspace, f"{path}.{name}")
        if setting.rare:
            rare.append(widget)
        else:
            main.append(widget)
    return [*main, More(*rare)]


class LearnerSettings(QWidget):
    """This shows the controls of whichever learner is at a path."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        super().__init__()
        self._workspace, self._path = workspace, path
        self._forms: dict[type, QWidget] = {}
        self._review = review_button(workspace, path)
        tip = "Open the file in your editor. Each time you save it, the plane refits."
        self._edit = request_button(workspace, path, "edit", "Edit the file", tip)
        self._column = column(self._review, self._edit, spacing=4)
        self.setLayout(self._column)
        Watch(self, workspace, path, self._show)
        Watch(self, workspace, lambda _: self._code_state(), self._show_buttons)

    def _code_state(self) -> tuple[bool, bool]:
        learner = self._workspace.get(self._path)
        return learner.code is not None, learner.allowed

    def _show_buttons(self, state: tuple[bool, bool]) -> None:
        has_code, allowed = state
        # The Classify page asks in its right column.
        self._review.setVisible(not allowed and self._path != "classify.learner")
        self._edit.setVisible(has_code and allowed)

    def _show(self, learner: Learner) -> None:
        if (kind := type(learner)) not in self._forms:
            workspace, path = self._workspace, self._path
            if "others" in kind.__struct_fields__:
                controls = _outside_form(workspace, path, learner)
            else:
                controls = form(workspace, path)
            self._forms[kind] = boxed(column(*controls, spacing=4))
            self._column.addWidget(self._forms[kind])
        for each, widget in self._forms.items():
            widget.setVisible(each is kind)
        hide_unused(self._forms[kind], self._path, learner)


class LearnerCard(QWidget):
    """This shows the three parts of the learner at a path."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.parts = [Label(kind="small", wrap=True) for _ in Card._fields]
        self.dimension = Label(kind="small", wrap=True)
        for part in (*self.parts, self.dimension):
            part.setTextFormat(Qt.TextFormat.RichText)
        tip = "Show it in plain numpy. From there you can edit a copy."
        self._link = boxed(row(request_button(workspace, path, "starter", "Read the algorithm", tip, "link"), STRETCH))
        self.setLayout(column(boxed(column(*self.parts, self.dimension, self._link, spacing=2, margin=6), "inset")))
        self._workspace, self._repaints = workspace, Repaints(self, self._show)
        Watch(self, workspace, lambda each: (get(each, path), each.features_offered(path)), self._follow)

    def _follow(self, state: tuple[Learner, int]) -> None:
        learner, features = state
        if isinstance(learner, Learner) and learner.many_features:
            self._card, self._dimension = learner.card_for(features), learner.vc_dimension_for(features)
        else:
            self._card, self._dimension = learner.card, getattr(learner, "vc_dimension", "")
        self._link.setVisible(isinstance(learner, Learner) and starter_of(learner.key()) is not None)
        if self._workspace.history.in_gesture:  # New words have the whole column laid out again.
            self._repaints.hold(GLANCE)
        self._repaints.ask()

    def _show(self) -> None:
        for label, title, text in zip(self.parts, ("Hypothesis space", "Search", "Score"), self._card, strict=True):
            label.setText(f"<b>{title}.</b> {html.escape(text)}")
        self.dimension.setText(f"<b>VC dimension.</b> {html.escape(self._dimension[:1].upper() + self._dimension[1:])}")
        self.dimension.setVisible(bool(self._dimension))
