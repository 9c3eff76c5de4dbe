"""This module keeps the edits for Undo and Redo. Documents are immutable, so an entry only keeps two of them."""

from typing import NamedTuple

from guiapp.session.document import Document
from guiapp.session.fairness.recording import recorded
from guiapp.session.paths import get

MOST_ENTRIES = 500
MOST_BYTES = 200_000_000


class UndoStep(NamedTuple):
    before: Document
    after: Document
    label: str
    size: int


class History:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.done: list[UndoStep] = []
        self.undone: list[UndoStep] = []
        self._forgotten = 0
        self._gesture: tuple[Document, str] | None = None
        self._merging = False

    @property
    def position(self) -> int:
        """Count the edits that lead to the current document, with one that is under way."""
        under_way = self._gesture is not None and self._gesture[0] is not self.document
        return self._forgotten + len(self.done) + int(under_way)

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def edit(self, document: Document, label: str, merge: bool = False) -> None:
        """Make one undo entry, unless a gesture is open. With `merge`, a run of edits with one label shares one."""
        before = self.document
        document = self.document = recorded(before, document, self.in_gesture)
        if self._gesture or document == before:
            return
        if merge and self._merging and self.done[-1].label == label:
            before = self.done.pop().before
        self.done.append(UndoStep(before, document, label, _size(before, document)))
        self.undone.clear()
        self._merging = merge
        self._forget()

    def begin(self, label: str) -> None:
        self.commit()
        self._gesture = self.document, label

    def commit(self) -> None:
        if self._gesture:
            after, label = self.document, self._gesture[1]
            self.cancel()
            self.edit(after, label)

    def cancel(self) -> None:
        if self._gesture:
            self._return_to(self._gesture[0])
            self._gesture = None

    def undo(self) -> None:
        self.commit()
        self._merging = False
        if self.done:
            self.undone.append(self.done.pop())
            self._return_to(self.undone[-1].before)

    def redo(self) -> None:
        self.commit()
        if self.undone:
            self.done.append(self.undone.pop())
            self._return_to(self.done[-1].after)

    def _return_to(self, document: Document) -> None:
        """Go back to a document. Whatever has been seen since stays seen."""
        self.document = recorded(self.document, document)

    def _forget(self) -> None:
        """Drop the oldest entries past the limits. The newest always stays."""
        size = sum(entry.size for entry in self.done)
        while len(self.done) > 1 and (size > MOST_BYTES or len(self.done) > MOST_ENTRIES):
            size -= self.done.pop(0).size
            self._forgotten += 1


def _size(before: Document, after: Document) -> int:
    """Count the bytes that only the older document holds. Points count twice, for their cached split."""
    paths = ("data.points", "data.test", "regression.points", "regression.test")
    pairs = [(get(before, path), get(after, path)) for path in paths]
    columns = before.data.columns
    dropped = len(columns.values) if columns and columns is not after.data.columns else 0
    return dropped + sum(2 * old.nbytes for old, new in pairs if old is not new)
