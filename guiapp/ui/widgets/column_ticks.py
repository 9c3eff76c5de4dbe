"""These widgets let the user tick the columns of a table that the model sees."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFrame, QScrollArea, QWidget

from guiapp.files.problems import printable
from guiapp.session.data.dataset import Dataset
from guiapp.session.text.phrases import counted, listed, shortened
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, boxed, column, describe, panel, row

MOST_TICKS = 300
"""More boxes than this would be slow to make. All still takes every column."""


class Offer(NamedTuple):
    """An offer is a column that can be ticked."""

    number: int
    name: str
    words: tuple[str, ...]


class ColumnTicks(QWidget):
    ticked = Signal(object)
    """It carries the numbers of the columns that the user has just left ticked, in rising order."""
    all_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._offers: Sequence[Offer] = ()
        self._chosen: set[int] = set()
        self._boxes: dict[int, QCheckBox] = {}
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        everything = Button("All", "Tick every column.", self.all_wanted.emit, kind="link", name="all_columns")
        everything.setAutoDefault(False)
        self.setLayout(column(row(Label("The model sees", "heading"), STRETCH, everything), (self._scroll, 1)))

    def show_columns(self, offers: Sequence[Offer], chosen: Collection[int]) -> None:
        self._chosen = set(chosen)
        if offers != self._offers:
            self._offers = offers
            self._boxes = {offer.number: self._box(offer) for offer in offers[:MOST_TICKS]}
            rest = [Label(f"and {len(offers) - MOST_TICKS:,} more", "muted")] if len(offers) > MOST_TICKS else []
            self._scroll.setWidget(boxed(column(*self._boxes.values(), *rest, STRETCH, spacing=0)))
        for number, box in self._boxes.items():
            box.setChecked(number in chosen)

    def _box(self, offer: Offer) -> QCheckBox:
        name = printable(offer.name)
        box = QCheckBox(shortened(name, 40).replace("&", "&&"))
        box.setObjectName(f"column={offer.name}")
        if offer.words:
            tip = f"Its words become yes/no features: {listed([shortened(word, 30) for word in offer.words])}."
        else:
            tip = "Its numbers are a feature."
        describe(box, name, tip)
        box.clicked.connect(self._tick)
        return box

    def _tick(self) -> None:
        self._chosen = (self._chosen - self._boxes.keys()) | {n for n, box in self._boxes.items() if box.isChecked()}
        self.ticked.emit(tuple(sorted(self._chosen)))


class ColumnsDialog(QDialog):
    """This dialog changes the columns of the open table. `used` is the answer."""

    def __init__(self, parent: QWidget, data: Dataset) -> None:
        super().__init__(parent)
        assert data.columns
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Choose columns")
        self._columns, self.used = data.columns, data.used
        numbers = range(len(data.columns.names))
        self._offers = list(map(Offer, numbers, data.columns.names, data.columns.words_in(numbers)))
        self._ticks, self._count = ColumnTicks(), Label(kind="strong", wrap=True)
        self._ticks.ticked.connect(self._choose)
        self._ticks.all_wanted.connect(self._choose_all)
        self._use = Button("Use these", "Fit on the ticked columns.", self.accept, kind="primary", name="accept")
        self._use.setDefault(True)
        cancel = Button("Cancel", "Keep the columns as they are.", self.reject, name="reject")
        buttons = row(STRETCH, cancel, self._use)
        self.setLayout(column((panel(self._ticks), 1), self._count, buttons, spacing=8, margin=12))
        self.resize(theme().scaled(380), theme().scaled(420))
        self._choose(data.used)

    def _choose_all(self) -> None:
        self._choose(self._columns.mostly_filled)

    def _choose(self, used: tuple[int, ...]) -> None:
        self.used = used
        self._ticks.show_columns(self._offers, used)
        features = len(self._columns.features(used))
        self._use.setEnabled(features >= 2)
        if features < 2:
            self._count.setText("The plane needs at least two features. Tick more columns.")
            return
        usable = self._columns.usable(used)
        text = f"These give {counted(features, 'feature')} and {counted(int(usable.sum()), 'point')}."
        self._count.setText(text if usable.all() else f"{text} Rows with a missing value are skipped.")
