"""These buttons offer the pairs of columns that separate the classes best."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from guiapp.files.problems import printable
from guiapp.files.tables import ColumnPair
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, row

_TIP = "Plot these two columns. They are among the pairs that separate the classes best; the first is the best."


class BestPairs(QWidget):
    taken = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._pairs: Sequence[ColumnPair] = ()
        self._buttons = [Button("Pair", _TIP, partial(self._take, at), name=f"pair_{at + 1}") for at in range(3)]
        for button in self._buttons:
            button.setCheckable(True)
        self.setLayout(row(Label("Best pairs", "muted"), *self._buttons, STRETCH))
        self.hide()

    def _take(self, at: int) -> None:
        self.taken.emit(self._pairs[at])

    def show_pairs(self, pairs: Sequence[ColumnPair], axes: set[int | None]) -> None:
        """Show the pairs. `axes` holds the positions of the columns on show."""
        self._pairs = pairs
        self.setVisible(bool(pairs))
        for at, button in enumerate(self._buttons):
            button.setVisible(at < len(pairs))
        metrics = self.fontMetrics()
        # Names are shortened only if they would not all fit in the row.
        room = theme().scaled(630)
        needed = sum(metrics.horizontalAdvance(printable(name)) for pair in pairs for name in pair.names)
        width = room if needed <= room else room // (2 * len(pairs))
        for button, pair in zip(self._buttons, pairs, strict=False):
            names = [printable(name) for name in pair.names]
            elided = (metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, width) for name in names)
            button.setText(" × ".join(elided).replace("&", "&&"))
            button.setAccessibleName(" and ".join(names))
            button.setChecked(set(pair.positions) == axes)
