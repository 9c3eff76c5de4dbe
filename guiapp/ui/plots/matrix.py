"""The cells of this confusion matrix can be pressed."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from guiapp.model.arrays import Floats
from guiapp.session.compare.state import CELLS
from guiapp.ui.plots.canvas.marks import Mark
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.basic import Button, Label


def lit_marks(cell: str, places: Floats) -> list[Mark]:
    """Light the points of one cell of the matrix."""
    shape, colour = ("*+", "positive") if CELLS[cell][0] else ("*-", "negative")
    return [Symbols(places, "halo", "highlight", 19), Symbols(places, shape, colour, 11)]


class Matrix(QWidget):
    pressed = Signal(str)
    pointed = Signal(str)
    """It carries the cell under the pointer, or ""."""

    def __init__(self, name: str, hint: str = "Click to light these points in every panel.") -> None:
        super().__init__()
        self.setObjectName(name)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.caption = Label(kind="small")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.cells: dict[str, Button] = {}
        self._letters = 3
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(4)
        grid.setVerticalSpacing(2)
        grid.addWidget(self.caption, 0, 0, 1, 3)
        for place, (sign, tone) in enumerate((("+", "positive"), ("−", "negative")), 1):
            grid.addWidget(Label(f"says {sign}", "small", tone), 1, place, Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(Label(f"is {sign}", "small", tone), 1 + place, 0)
        for cell, (label, said) in CELLS.items():
            kind = cell.replace("_", " ").capitalize()
            tip = f"{kind}s: labelled {'+' if label else '−'}, and the hypothesis says {'+' if said else '−'}. {hint}"
            button = self.cells[cell] = Button("–", tip, name=f"{name}={cell}")
            button.setCheckable(True)
            button.clicked.connect(lambda _=False, cell=cell: self.pressed.emit(cell))
            button.installEventFilter(self)
            grid.addWidget(button, 3 - label, 2 - said)
        follow_theme(self._fit)

    def show_counts(self, counts: dict[str, int], role: str) -> None:
        self.caption.setText(f"{role} points")
        for cell, button in self.cells.items():
            text = f"{counts[cell]:,}" if counts else "–"
            if text != button.text():
                button.setText(text)
                button.setAccessibleName(f"{cell.replace('_', ' ')}s: {text}")
        if (letters := max(3, len(f"{max(counts.values(), default=0):,}"))) != self._letters:
            self._letters = letters
            self._fit()

    def show_lit(self, lit: str) -> None:
        for cell, button in self.cells.items():
            button.setChecked(cell == lit)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter:
            self.pointed.emit(watched.objectName().partition("=")[2])
        elif event.type() == QEvent.Type.Leave:
            self.pointed.emit("")
        return False

    def _fit(self) -> None:
        """Size the cells for at least three digits, so that the plane holds still under the brush."""
        for button in self.cells.values():
            button.setFixedSize(18 + theme().scaled(7.7 * self._letters), 10 + theme().scaled(14))
