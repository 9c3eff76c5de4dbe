"""The open deck and its file: opening, saving, autosaving, and asking before changes are given up."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, QTimer, Signal

from guiapp.files.formats.deck import SUFFIX, Deck, load_deck, save_deck
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.places import make_private
from guiapp.files.storage.recent import note_recent
from guiapp.ui.features.decks.unsaved import UnsavedCopy
from guiapp.ui.features.files.autosaver import DELAY, RENEWAL
from guiapp.ui.features.files.reader import Reader
from guiapp.ui.features.files.save_state import FileVersion, version_of
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.dialogs import Role, ask_open, ask_role, ask_save, tell_problem

DECKS = {"Overfit Lab decks": [SUFFIX]}
UNTITLED = "Untitled deck"


def _finish(runner: JobRunner) -> None:
    while runner.busy:
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


class DeckFile(QObject):
    opened = Signal()
    changed = Signal()

    def __init__(self, window: MainWindow, draft: Callable[[], Deck], settle_draft: Callable[[], bool]) -> None:
        """Start with no deck. `draft` gives the scene on show if it has changed, and `settle_draft` asks about it."""
        super().__init__(window)
        self._window, self._draft, self._settle_draft = window, draft, settle_draft
        self.deck: Deck = ()
        self.earlier: list[Deck] = []
        """The decks that Undo goes back through."""
        self.name = UNTITLED
        self._saved: Deck = ()
        self._path: Path | None = None
        self._version: FileVersion = None
        self._reader, self._copy = Reader(window), UnsavedCopy()
        self._saving = JobRunner(self, lambda then: then(), failed=partial(tell_problem, window), doing="Saving")
        self._copying = JobRunner(self, lambda _: None, True, self._copy_failed, "Autosaving")
        self.timer = QTimer(self, singleShot=True, interval=DELAY)
        self.timer.timeout.connect(self._autosave)
        self.renewal = QTimer(self, interval=RENEWAL)
        self.renewal.timeout.connect(self._renew)
        self.renewal.start()

    @property
    def modified(self) -> bool:
        return self.deck != self._saved

    def change(self, deck: Deck) -> None:
        if deck != self.deck:
            self.earlier.append(self.deck)
            self._set(deck)

    def undo(self) -> None:
        if self.earlier:
            self._set(self.earlier.pop())

    def _set(self, deck: Deck) -> None:
        self.deck = deck
        self.protect()
        self.changed.emit()

    def protect(self) -> None:
        if not self.timer.isActive():
            self.timer.start()

    def _autosave(self) -> None:
        if self._copying.busy:
            self.timer.start()
        elif (draft := self._draft()) or self.modified:
            try:
                make_private(self._copy.path.parent)
            except FileProblem as problem:
                self._copy_failed(problem)
                return
            self._copy.take()
            self._copying.request(partial(save_deck, self._copy.path, self.deck + draft))
        else:
            self._copy.discard()

    def _renew(self) -> None:
        if not self._copy.renew():
            self._autosave()

    def _copy_failed(self, problem: BaseException) -> None:
        if not isinstance(problem, FileProblem):
            raise problem
        self._window.workspace.said.emit(f"Autosave failed, so save the deck yourself. {problem}")

    def drop_copy(self) -> None:
        self.timer.stop()
        _finish(self._copying)
        self._copy.discard()

    def ask_open(self) -> None:
        if path := ask_open(self._window, "Open a deck", DECKS):
            self.open(path)

    def open(self, path: Path) -> None:
        version = version_of(path)

        def start(deck: Deck) -> None:
            if not self.may_discard():
                return
            if version_of(path) != version:  # the answer was to save to this very file
                deck = self.deck if self._path == path and not self.modified else deck
            self.start(deck, path.stem, path)
            note_recent(path)

        self._reader.read(partial(load_deck, path), start, path.name)

    def open_built(self, build: Callable[[], Deck], name: str) -> None:
        self._reader.read(build, lambda deck: self.may_discard() and self.start(deck, name), name)  # type: ignore[func-returns-value]

    def start(self, deck: Deck = (), name: str = UNTITLED, path: Path | None = None) -> None:
        """Put a deck in place of the old one, which `may_discard` has let go."""
        self.drop_copy()
        self.deck = self._saved = deck
        self.earlier, self.name, self._path = [], name, path
        self._version = version_of(path) if path else None
        self.opened.emit()

    def offer_recovery(self, copies: list[UnsavedCopy]) -> None:
        def recover(copy: UnsavedCopy, deck: Deck) -> None:
            if self.may_discard():
                self.start(deck, "Recovered deck")
                self._saved = ()
                self._copy.adopt(copy)
                self.changed.emit()

        answers = {"Recover": Role.AcceptRole, "Discard": Role.DestructiveRole, "Decide later": Role.RejectRole}
        for copy in copies:
            reason = "Overfit Lab stopped before it was saved."
            answer = ask_role(self._window, "Recover an unsaved deck of scenes?", reason, answers)
            if answer == Role.AcceptRole:
                self._reader.read(partial(load_deck, copy.path), partial(recover, copy), "The unsaved deck")
            if answer != Role.DestructiveRole:
                return
            copy.discard()

    def save(self, ask: bool = False) -> None:
        """Save the deck, asking where if it has no file yet or if another program has written to its file."""
        _finish(self._saving)
        path, deck = self._path, self.deck
        if ask or path is None or version_of(path) not in (None, self._version):
            path = ask_save(self._window, "Save the deck", DECKS, path or self.name + SUFFIX)

        def write(path: Path) -> Callable[[], None]:
            save_deck(path, deck)
            return partial(self._note_saved, path, deck)

        if path:
            self._saving.request(partial(write, path))
            _finish(self._saving)

    def _note_saved(self, path: Path, deck: Deck) -> None:
        self._saved, self._path, self._version, self.name = deck, path, version_of(path), path.stem
        note_recent(path)
        self._autosave()
        self.changed.emit()
        self._window.workspace.said.emit(f"Saved {quoted(path.name)}.")

    def may_discard(self) -> bool:
        """Return True if the deck is saved, now or before, or if the user gives it up."""
        if not self._settle_draft():
            return False
        if not self.modified:
            return True
        answer = ask_role(
            self._window,
            f"Save the changes to the deck {quoted(self.name)}?",
            "If you do not save the changes, they will be lost.",
            {"Save": Role.AcceptRole, "Don't save": Role.DestructiveRole, "Cancel": Role.RejectRole},
        )
        if answer == Role.AcceptRole:
            self.save()
        return answer == Role.DestructiveRole or not self.modified
