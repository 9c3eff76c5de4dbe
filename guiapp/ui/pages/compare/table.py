"""The table of sizes and errors has one row for each panel."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from guiapp.model.evaluation.metrics import ERROR
from guiapp.session.choosing.procedure import metric_of
from guiapp.session.compare.table import COLUMNS, Row, headings_for, leaders
from guiapp.session.document import Document
from guiapp.session.fairness.looks import is_open
from guiapp.ui.pages.panels import Panel
from guiapp.ui.theme import ERROR_STYLES
from guiapp.ui.widgets.basic import Label, Line, column, describe

_SHARES = {
    "learner": 208,
    "size": 131,
    "training": 88,
    "validation": 218,
    "test": 160,
    "true": 64,
    "cross": 152,
    "variance": 58,
}


def _tone(key: str) -> str:
    return key if key in (*ERROR_STYLES, "test", "cross") else ""


class ScoreTable(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("kind", "panel")
        self.panel = Panel("comparison", self, "Table of errors")
        self.headings: dict[str, Line] = {}
        self.cells: list[dict[str, Line]] = []
        self._metric = ERROR.name
        self.note = Line(kind="small")
        self.long_note = Label(kind="small", wrap=True)
        """This takes the note's place while the test set is open, since its verdict and a warning need three lines."""
        self.long_note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.long_note.hide()
        self._shape: tuple[int, bool, bool, bool] | None = None
        self._written: dict[tuple[int, str], tuple[str, bool]] = {}
        self._grid = grid = QGridLayout()
        grid.setHorizontalSpacing(5)
        grid.setVerticalSpacing(2)
        for place, (key, (text, tip)) in enumerate(COLUMNS.items()):
            self.headings[key] = Line(text, "small", _tone(key))
            describe(self.headings[key], text, tip)
            grid.addWidget(self.headings[key], 0, place)
        self.setLayout(column(grid, self.note, self.long_note, spacing=4, margin=8))

    def show_rows(self, document: Document, rows: Sequence[Row], note: str) -> None:
        self.arrange(document, len(rows))
        self.headings["cross"].setText(f"{document.compare.folds}-fold cross-validation")
        metric = metric_of(document, "compare")
        if metric.name != self._metric:
            self._metric = metric.name
            self.panel.title = "Table of errors" if metric == ERROR else f"Table of the {metric.name}"
            for key, (text, tip) in headings_for(metric).items():
                self.headings[key].setText(text)
                describe(self.headings[key], text, tip)
        for key in COLUMNS:
            best = leaders(rows, key)
            for index, row in enumerate(rows):
                self._write(index, key, row[key].text, index in best)
        opened = is_open(document, "compare")
        self.note.setText(note)
        self.note.setVisible(not opened)
        self.long_note.setVisible(opened)
        if opened:
            self.long_note.setText(note)
            self.long_note.setFixedHeight(3 * self.long_note.fontMetrics().lineSpacing() + 2)
        self.panel.caption = note

    def arrange(self, document: Document, count: int) -> None:
        with_true, with_variance = document.data.world_name is not None, document.compare.resample
        with_test = len(document.data.test) > 0
        if (count, with_true, with_variance, with_test) == self._shape:
            return
        self._shape = count, with_true, with_variance, with_test
        while len(self.cells) < count:
            self.cells.append({key: Line(tone=_tone(key)) for key in COLUMNS})
            for place, line in enumerate(self.cells[-1].values()):
                self._grid.addWidget(line, len(self.cells), place)
        for place, key in enumerate(COLUMNS):
            shown = {"true": with_true, "variance": with_variance, "test": with_test}.get(key, True)
            self._grid.setColumnStretch(place, _SHARES[key] if shown else 0)
            self.headings[key].setVisible(shown)
            for index, cells in enumerate(self.cells):
                cells[key].setVisible(shown and index < count)

    def _write(self, index: int, key: str, text: str, bold: bool) -> None:
        if self._written.get((index, key)) != (text, bold):
            self._written[index, key] = text, bold
            line = self.cells[index][key]
            line.setText(text)
            if bool(line.property("kind")) != bold:
                line.setProperty("kind", "strong" if bold else "")
                line.style().unpolish(line)
                line.style().polish(line)
