"""View ▸ Deck and its keys. Everything behind them is imported when it is first wanted."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAction

from guiapp.files.formats.deck import SUFFIX
from guiapp.ui.features.decks.unsaved import abandoned_decks
from guiapp.ui.features.files import Filing
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.basic import shortcut

if TYPE_CHECKING:
    from guiapp.ui.features.decks.editor import Editor

__all__ = ["SUFFIX", "Decks"]


class Decks(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        filing = window.findChild(Filing)
        assert filing
        self.window, self._filing = window, filing
        filing.openers[SUFFIX] = self.open_path
        self.menu = window.menus["View"].addMenu("Dec&k of scenes")
        self._add("&Add this scene", lambda: self.editor.add(), "Ctrl+D")
        present = self._add("&Present", lambda: self.editor.present(0), "F5")
        onward = self._add("Present from this s&cene", lambda: self.editor.present(), "Shift+F5")
        self.menu.addSeparator()
        self._shipped = self.menu.addMenu("&Ready-made decks")
        self._shipped.aboutToShow.connect(self._list_shipped)
        self._add("&Open a deck…", lambda: self.editor.file.ask_open())
        self._recovery = self._add("Recover an &unsaved deck…", self.offer_recovery)
        self._need_a_deck = [
            present,
            onward,
            self._add("&Save the deck", lambda: self.editor.save()),
            self._add("Sa&ve the deck as…", lambda: self.editor.save(ask=True)),
            self._add("&Export the deck as PDF…", lambda: self.editor.export()),
            self._add("C&lose the deck", lambda: self.editor.close()),
        ]
        self.menu.aboutToShow.connect(self._enable)
        self.menu.aboutToHide.connect(partial(self._enable, True))  # the keys must go on working
        QTimer.singleShot(0, self, self.offer_recovery)

    def _add(self, text: str, act: Callable[[], object], *keys: str) -> QAction:
        action = shortcut(self.window, text, keys, act)
        self.menu.addAction(action)
        return action

    @cached_property
    def editor(self) -> "Editor":
        from guiapp.ui.features.decks.editor import Editor

        return Editor(self.window, self._filing)

    def open_path(self, path: Path) -> None:
        self.editor.file.open(path)

    def offer_recovery(self) -> None:
        if copies := abandoned_decks():
            self.editor.file.offer_recovery(copies)

    def _enable(self, always: bool = False) -> None:
        for action in self._need_a_deck:
            action.setEnabled(always or bool(self.editor.deck))
        if not always:
            self._recovery.setVisible(bool(abandoned_decks()))

    def _list_shipped(self) -> None:
        from guiapp.lessons.catalogue.decks import shipped_decks

        self._shipped.clear()
        for deck in shipped_decks():
            self._shipped.addAction(deck.title, partial(self.editor.file.open_built, deck.built, deck.title))
