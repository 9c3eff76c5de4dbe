"""This module holds the open document and its undo history, with a signal for the views."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from guiapp.session.cache import Cache
from guiapp.session.document import Document
from guiapp.session.history import History
from guiapp.session.paths import get, put


class Part(QObject):
    """A Part signals the changes to one field of the document. Most controls need not hear of the others."""

    changed = Signal(object)
    """This carries the new Document."""

    def __init__(self, workspace: "Workspace", field: str) -> None:
        super().__init__(workspace)
        self._field, self._value = field, workspace.get(field)
        workspace.changed.connect(self._follow)

    def _follow(self, document: Document) -> None:
        if (value := getattr(document, self._field)) is not self._value:
            self._value = value
            self.changed.emit(document)


class Workspace(QObject):
    changed = Signal(object)
    """This carries the new Document. It is also sent when only the undo history has changed."""
    replaced = Signal()
    """Other work has been loaded, and the undo history starts afresh."""
    interrupted = Signal()
    """Whatever the mouse is dragging must let go: its gesture was cancelled, undone or replaced."""
    said = Signal(str)
    """This carries a line of news for the status bar."""
    summarised = Signal(str)
    """This carries a few words on the page's points, which stay in the status bar."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.history = History(document)
        self.cache = Cache()
        """This keeps the results of this work's jobs."""
        self.is_locked: Callable[[str, Document], bool] | None = None
        """A lesson sets this to refuse a change. It is given the path and the document that `set` would make."""
        self._parts: dict[str, Part] = {}

    @property
    def document(self) -> Document:
        return self.history.document

    def get(self, path: str) -> Any:
        return get(self.document, path)

    def part_with(self, path: str) -> Part:
        field = path.partition(".")[0]
        if field not in self._parts:
            self._parts[field] = Part(self, field)
        return self._parts[field]

    def set(self, path: str, value: Any, label: str, merge: bool = False) -> None:
        """Change one value. The label names the edit in the Undo menu."""
        document = put(self.document, path, value)
        if self.is_locked and self.is_locked(path, document):
            self.changed.emit(self.document)  # A menu item has already ticked itself, and must go back.
            self.said.emit("This step keeps that setting fixed.")
        else:
            self.edit(document, label, merge)

    def edit(self, document: Document, label: str, merge: bool = False) -> None:
        if document is not self.document:
            self.history.edit(document, label, merge)
            self.changed.emit(self.document)

    def adjust(self, path: str, value: Any) -> None:
        """Change something that is saved but is not work, such as the page on show: no undo entry."""
        self.show(put(self.document, path, value))

    def show(self, document: Document) -> None:
        """Put a document on show that is no edit of the user's, so it makes no undo entry and chooses nothing."""
        if document is not self.document:
            self.history.document = document
            self.changed.emit(document)

    def begin(self, label: str) -> None:
        """Open a gesture: all edits until `commit` make one undo entry."""
        self.history.begin(label)

    def commit(self) -> None:
        if self.history.in_gesture:
            self.history.commit()
            self.changed.emit(self.document)

    def cancel(self) -> None:
        self.history.cancel()
        self._interrupt()

    def undo(self) -> None:
        self.history.undo()
        self._interrupt()

    def redo(self) -> None:
        self.history.redo()
        self._interrupt()

    def load(self, history: Document | History) -> None:
        """Start on other work, or go back to work whose History was put aside."""
        self.history.commit()
        # The same rows may turn up in the other work, and what has been seen of them stays seen.
        earlier = self.document.usage.without_samples()
        self.history = history if isinstance(history, History) else History(history)
        self.history.document = put(self.document, "usage", self.document.usage.merged(earlier))
        self.cache = Cache()
        self.replaced.emit()
        self._interrupt()

    def _interrupt(self) -> None:
        self.interrupted.emit()
        self.changed.emit(self.document)
