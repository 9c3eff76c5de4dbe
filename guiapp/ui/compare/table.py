"""The table of sizes and errors, one row for each panel."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from guiapp.session.compare import MOST
from guiapp.session.compare_table import COLUMNS, Row, leaders
from guiapp.session.document import Document
from guiapp.ui.theme import ERROR_STYLES
from guiapp.ui.widgets import Line, column, describe

_SHARES = {"learner": 25, "size": 16, "training": 10, "validation": 29, "true": 10, "cross": 19, "variance": 9}


class ScoreTable(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("kind", "panel")
        self.setObjectName("comparison")
        self.headings: dict[str, Line] = {}
        self.cells: list[dict[str, Line]] = [{} for _ in range(MOST)]
        self.note = Line(kind="small")
        self._grid = grid = QGridLayout()
        grid.setHorizontalSpacing(8)
        grid.setVerticalSpacing(2)
        for place, (key, (text, tip)) in enumerate(COLUMNS.items()):
            tone = key if key in ERROR_STYLES else ""
            self.headings[key] = Line(text, "small", tone)
            describe(self.headings[key], text, tip)
            grid.addWidget(self.headings[key], 0, place)
            for index, cells in enumerate(self.cells):
                cells[key] = Line(tone=tone)
                grid.addWidget(cells[key], index + 1, place)
        for line in (*self.headings.values(), *(line for cells in self.cells for line in cells.values())):
            line.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(column(grid, self.note, spacing=4, margin=8))

    def show_rows(self, document: Document, rows: Sequence[Row], note: str) -> None:
        hidden = {"variance": not document.compare.resample, "true": document.data.world_name is None}
        self.headings["cross"].setText(f"{document.compare.folds}-fold cross-validation")
        for place, key in enumerate(COLUMNS):
            shown, best = not hidden.get(key), leaders(rows, key)
            self._grid.setColumnStretch(place, _SHARES[key] * shown)
            _show(self.headings[key], shown)
            for index, cells in enumerate(self.cells):
                _show(cells[key], shown and index < len(rows))
                if index < len(rows):
                    cells[key].setText(rows[index][key].text)
                    _embolden(cells[key], index in best)
        self.note.setText(note)


def _show(widget: QWidget, shown: bool) -> None:
    if widget.isHidden() == shown or not widget.isVisible():
        widget.setVisible(shown)


def _embolden(line: Line, bold: bool) -> None:
    if (font := line.font()).bold() != bold:
        font.setBold(bold)
        line.setFont(font)
