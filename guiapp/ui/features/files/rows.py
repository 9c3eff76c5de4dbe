"""This view shows the first rows of a table, with the chosen columns tinted and the skipped rows struck out."""

from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from guiapp.files.tables import Skipped, Table
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import describe

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.table: Table | None = None
        self.used: Collection[int | None] = ()
        self.skipped: set[int] = set()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.preview) if self.table else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.columns) if self.table else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole or not self.table:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return " ".join(self.table.columns[section].name.split())[:40]
        return f"line {self.table.lines[section]}"

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not self.table:
            return None
        if role == Role.DisplayRole:
            cells = self.table.preview[index.row()]
            return cells[index.column()].strip()[:40] if index.column() < len(cells) else ""
        if role == Role.BackgroundRole and self.table.columns[index.column()].position in self.used:
            return theme().colour("accent_fill")
        if role == Role.FontRole and self.table.lines[index.row()] in self.skipped:
            font = theme().font()
            font.setStrikeOut(True)
            return font
        return None


class Rows(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._cells = _Cells(self)
        self.setModel(self._cells)
        describe(self, "The first rows of the table")
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().setDefaultSectionSize(theme().scaled(21))
        self.horizontalHeader().setResizeContentsPrecision(10)

    def show_table(self, table: Table | None, used: Collection[int | None], skipped: Sequence[Skipped]) -> None:
        """Show a table. `used` holds the positions of the chosen columns."""
        cells = self._cells
        cells.used = used
        cells.skipped = {line for line, _ in skipped[: len(table.preview) if table else 0]}
        if table is not cells.table:
            cells.beginResetModel()
            cells.table = table
            cells.endResetModel()
            for index in range(min(cells.columnCount(), 40)):
                self.resizeColumnToContents(index)
        self.viewport().update()
