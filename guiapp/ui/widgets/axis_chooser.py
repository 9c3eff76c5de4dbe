"""The axis chooser switches an axis to another column of the table."""

from PySide6.QtWidgets import QGridLayout, QWidget

from guiapp.files.problems import FileProblem, quoted
from guiapp.session.document import Document
from guiapp.session.text.phrases import counted
from guiapp.ui.widgets.basic import Label
from guiapp.ui.widgets.controls import Combo, Watch
from guiapp.ui.widgets.dialogs import Role, ask_role, tell_problem
from guiapp.ui.workspace import Workspace


def _choices(document: Document) -> tuple[tuple[str, ...], tuple[int, ...]]:
    data = document.data
    return data.columns.names if data.columns else (), data.used


class AxisChooser(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lists: list[Combo] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        for axis, (name, direction) in enumerate((("x axis", "horizontal"), ("y axis", "vertical"))):
            combo = Combo(name, f"The column of the table that the {direction} axis shows.")
            combo.setObjectName(("column_across", "column_up")[axis])
            combo.activated.connect(self._choose)
            grid.addWidget(Label(name), axis, 0)
            grid.addWidget(combo, axis, 1)
            self._lists.append(combo)
        Watch(self, workspace, _choices, self._show)

    def _show(self, choices: tuple[tuple[str, ...], tuple[int, ...]]) -> None:
        names, axes = choices
        for combo, index in zip(self._lists, axes, strict=True):
            combo.clear()
            for name in names:
                combo.addItem(name, name)
            combo.setCurrentIndex(index)

    def _choose(self) -> None:
        self._workspace.commit()
        old = self._workspace.document.data.used
        across, up = (combo.currentIndex() for combo in self._lists)
        axes = (across, up) if across != up else (old[1], old[0])
        try:
            if axes != old:
                self._switch(axes)
        except FileProblem as problem:
            tell_problem(self, problem)
        self._show(_choices(self._workspace.document))

    def _switch(self, axes: tuple[int, int]) -> None:
        from guiapp.files.importing.opening import is_as_read, with_axes  # The table reader is slow to import.

        document = self._workspace.document
        data = with_axes(document.data, axes)
        losses = []
        if not is_as_read(document.data):
            losses.append("You lose your changes to its points, by hand or by a validation file.")
        if document.classify.tests or document.classify.box:
            losses.append("You lose the tree or box that you built by hand.")
        if losses:
            text = " ".join(["The table starts afresh.", *losses, "Undo takes the switch back."])
            answers = {"Switch": Role.AcceptRole, "Cancel": Role.RejectRole}
            if ask_role(self, "Switch to other columns?", text, answers) == Role.RejectRole:
                return
        self._workspace.set("data", data, "Switch column")
        across, up = map(quoted, data.features)
        self._workspace.said.emit(f"{counted(len(data.points), 'point')}: {across} on the x axis, {up} on the y axis.")
