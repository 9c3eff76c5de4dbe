"""The axis chooser says which features the plane shows, and which of a table's columns the model sees."""

from typing import NamedTuple

from PySide6.QtWidgets import QGridLayout, QWidget

from guiapp.files.problems import FileProblem, quoted
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.text.phrases import counted
from guiapp.ui.widgets.basic import Button, Label
from guiapp.ui.widgets.controls import Combo, Watch, shown_when
from guiapp.ui.widgets.dialogs import Role, ask_role, tell_problem
from guiapp.ui.workspace import Workspace


class _Axes(NamedTuple):
    offered: dict[int, str]
    chosen: tuple[int, ...]


def _axes(data: Dataset) -> _Axes:
    """With many features, an axis is one of them. With two, it is any column that gives a single feature."""
    if data.has_many_features:
        return _Axes(dict(enumerate(data.features)), data.axes)
    return _Axes(data.columns.single_features if data.columns else {}, data.used)


def _plane_note(document: Document) -> str:
    """Say which models on show see only the two features on the axes, if there are more."""
    if not document.data.has_many_features:
        return ""
    if document.page == "compare":
        learners = [entry.learner for entry in document.compare.entries]
    elif document.classify.by_hand and document.classify.learner.many_features:
        return "A tree built by hand sees only these two features."
    else:
        learners = [document.classify.learner]
    titles = dict.fromkeys(learner.title for learner in learners if not learner.many_features)
    return " ".join(f"{quoted(title)} sees only these two features." for title in titles)


class AxisChooser(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lists: list[Combo] = []
        self._shown = _Axes({}, ())
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        for axis, (name, direction) in enumerate((("x axis", "horizontal"), ("y axis", "vertical"))):
            combo = Combo(name, f"The feature that the {direction} axis shows.")
            combo.setObjectName(("column_across", "column_up")[axis])
            combo.activated.connect(self._choose)
            grid.addWidget(Label(name), axis, 0)
            grid.addWidget(combo, axis, 1)
            self._lists.append(combo)
        self._note = Label(kind="small", wrap=True)
        self._button = Button("Columns…", "Tick the columns that the model sees.", self._ask_columns, name="columns")
        grid.addWidget(self._note, 2, 0, 1, 2)
        grid.addWidget(self._button, 3, 0, 1, 2)
        shown_when(self._button, workspace, lambda document: document.data.columns is not None)
        Watch(self, workspace, lambda d: (d.data.features, d.data.axes, d.data.used, d.data.columns), self._show)
        Watch(self, workspace, _plane_note, self._show_note)

    def _show(self, _: object = None) -> None:
        data = self._workspace.document.data
        shown, self._shown = self._shown, _axes(data)
        for combo, chosen in zip(self._lists, self._shown.chosen, strict=True):
            if self._shown.offered != shown.offered:
                combo.clear()
                for name in self._shown.offered.values():
                    combo.addItem(name, name)
            combo.setCurrentIndex(list(self._shown.offered).index(chosen) if chosen in self._shown.offered else -1)
        if data.columns:
            self._button.set_text(f"Columns: {len(data.used):,} of {len(data.columns.names):,}…")

    def _show_note(self, note: str) -> None:
        self._note.setText(note)
        self._note.setVisible(bool(note))

    def _choose(self) -> None:
        self._workspace.commit()
        old, numbers = self._shown.chosen, list(self._shown.offered)
        across, up = (numbers[combo.currentIndex()] for combo in self._lists)
        axes = (across, up) if across != up else (old[1], old[0])
        if axes != old and self._workspace.document.data.has_many_features:
            if self._agrees_to_lose(points=False):
                self._workspace.set("data.axes", axes, "Switch axis")
        elif axes != old:
            self._switch(axes)
        self._show()

    def _ask_columns(self) -> None:
        from guiapp.ui.widgets.column_ticks import ColumnsDialog  # It is not needed at start-up.

        self._workspace.commit()
        self._dialog = ColumnsDialog(self.window(), self._workspace.document.data)
        self._dialog.accepted.connect(self._take_columns)
        self._dialog.open()

    def _take_columns(self) -> None:
        used, old = self._dialog.used, self._workspace.document.data
        if set(used) != set(old.used):
            self._switch(used)

    def _switch(self, used: tuple[int, ...]) -> None:
        from guiapp.files.importing.opening import is_as_read, with_columns  # The table reader is slow to import.

        old = self._workspace.document.data
        try:
            data = with_columns(old, used)
        except FileProblem as problem:
            tell_problem(self, problem)
            return
        if not self._agrees_to_lose(points=not is_as_read(old)):
            return
        self._workspace.set("data", data, "Switch column")
        across, up = map(quoted, data.axis_names)
        count = counted(len(data.points), "point")
        if data.has_many_features:
            count = f"{count} with {len(data.features):,} features"
        self._workspace.said.emit(f"{count}: {across} on the x axis, {up} on the y axis.")

    def _agrees_to_lose(self, points: bool) -> bool:
        """Ask before a switch that loses work. With `points`, the changes to the points are lost."""
        state, losses = self._workspace.document.classify, []
        if points:
            losses.append(
                "The table starts afresh. You lose your changes to its points, by hand or by a validation file."
            )
        if state.tests or state.box:
            losses.append("You lose the tree or box that you built by hand.")
        if not losses:
            return True
        text = " ".join([*losses, "Undo takes the switch back."])
        answers = {"Switch": Role.AcceptRole, "Cancel": Role.RejectRole}
        return ask_role(self, "Switch to other columns?", text, answers) != Role.RejectRole
