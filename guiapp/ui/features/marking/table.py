"""Some columns of this table of plain text can be typed into, as in a spreadsheet."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from guiapp.files.problems import quoted
from guiapp.lessons.marking.marking_file import LONGEST_COMMENT
from guiapp.session.text.phrases import number
from guiapp.ui.theme import theme

Edit = Callable[[int, str], None]
"""An edit takes a row and what was typed. It raises ValueError, with the reason, to refuse that."""
Hint = QAbstractItemDelegate.EndEditHint


def typed_number(text: str, least: float, most: float) -> float:
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = float("nan")
    if not least <= value <= most:
        raise ValueError(f"{quoted(text)} is not a number from {number(least)} to {number(most)}.")
    return value


class _LineEditing(QStyledItemDelegate):
    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QWidget:
        return QLineEdit(parent, maxLength=LONGEST_COMMENT)


class EditableTable(QTableWidget):
    edited = Signal()
    refused = Signal(str)

    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(title)
        self._edits: Mapping[int, Edit] = {}
        self._refusing = False
        triggers = self.EditTrigger
        self.setEditTriggers(triggers.AnyKeyPressed | triggers.EditKeyPressed | triggers.DoubleClicked)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_LineEditing(self))
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self._fitting = QTimer(self, singleShot=True, interval=0)
        self._fitting.timeout.connect(self.resizeRowsToContents)
        self.horizontalHeader().sectionResized.connect(lambda: self._fitting.start())
        self.itemChanged.connect(self._take)

    def set_columns(self, widths: Sequence[tuple[str, int]], edits: Mapping[int, Edit]) -> None:
        """Set the headings and the widths. A column of width 0 shares the room that is left."""
        self._edits = edits
        self.setColumnCount(len(widths))
        self.setHorizontalHeaderLabels([heading for heading, _ in widths])
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        header.setMinimumSectionSize(theme().scaled(50))
        for at, (_, width) in enumerate(widths):
            header.setSectionResizeMode(at, modes.Interactive if width else modes.Stretch)
            if width:
                header.resizeSection(at, max(theme().scaled(width), header.sectionSizeHint(at)))

    def show_rows(self, rows: Sequence[Sequence[object]]) -> None:
        """Show these texts. The current cell and the scrolling stay where they are."""
        self.itemChanged.disconnect(self._take)
        self.setRowCount(len(rows))
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if not (item := self.item(row, column)):
                    self.setItem(row, column, item := QTableWidgetItem())
                    item.setTextAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
                editable = Qt.ItemFlag.ItemIsEditable
                item.setFlags(item.flags() | editable if column in self._edits else item.flags() & ~editable)
                item.setText(str(cell))
        self.itemChanged.connect(self._take)
        if self.currentRow() < 0:
            self.setCurrentCell(0, min(self._edits, default=0))
        self._fitting.start()

    def finish_editing(self) -> None:
        """Keep what is being typed. A click on a button does not move the focus, so it would not."""
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, Hint.NoHint)

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        super().closeEditor(editor, hint)
        if hint == Hint.SubmitModelCache and not self._refusing:  # Enter
            self.setCurrentCell(min(self.currentRow() + 1, self.rowCount() - 1), self.currentColumn())
        self._refusing = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.currentItem()
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and item and item.column() in self._edits:
            item.setText("")
        else:
            super().keyPressEvent(event)

    def _take(self, item: QTableWidgetItem) -> None:
        reason = ""
        try:
            self._edits[item.column()](item.row(), item.text().strip())
        except ValueError as error:
            reason = str(error)
        self._refusing = bool(reason)
        self.edited.emit()
        if reason:
            self.refused.emit(reason)
