"""This dialog says where the data came from, and which rows were left out and why."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from guiapp.files.problems import listed, quoted
from guiapp.session.data.dataset import Dataset
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.phrases import counted
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, Line, column, describe, panel, row


class DetailsDialog(QDialog):
    def __init__(
        self, parent: QWidget, data: Dataset | RegressionState, choose_columns: Callable[[], None] | None
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Table details")
        across, up = map(quoted, data.axis_names if isinstance(data, Dataset) else data.names)
        summary = f"{counted(len(data.points), 'point')}: {across} on the x axis, {up} on the y axis."
        if isinstance(data, Dataset) and data.has_many_features:
            summary += f" There are {len(data.features):,} features: {listed(data.features, 20)}."
        if isinstance(data, Dataset):
            summary += f" {quoted(data.classes.positive)} is +, {quoted(data.classes.negative)} is −."
        self.remarks = QPlainTextEdit("\n".join(data.remarks) or "No row was skipped.", readOnly=True)
        self.remarks.setProperty("kind", "rules")
        describe(self.remarks, "Notes and skipped rows")
        close = Button("Close", "Close these details.", self.accept, kind="primary", name="close")
        close.setDefault(True)
        buttons = row(STRETCH, close)
        if choose_columns:
            again = Button("Choose columns…", "Use other columns of this table.", self.accept, name="choose_columns")
            again.clicked.connect(lambda: choose_columns())
            buttons.insertWidget(0, again)
        title = Line(data.title or "Fruit", "title")
        self.setLayout(
            column(title, Label(summary, wrap=True), (panel(self.remarks), 1), buttons, spacing=8, margin=12)
        )
        self.resize(theme().scaled(600), theme().scaled(340))
        close.setFocus()
