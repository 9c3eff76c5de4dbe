"""Copies of unsaved decks that outlive a crash. A running window holds the lock of its own."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from guiapp.files.formats.deck import SUFFIX
from guiapp.files.storage.places import own_path

_FOLDER = "unsaved-decks"


class UnsavedCopy:
    """The lock is free again once this object or its process is gone."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or own_path(_FOLDER) / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    def take(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self._lock.unlock()


def abandoned_decks() -> list[UnsavedCopy]:
    """Newest first."""
    try:
        paths = sorted(own_path(_FOLDER).glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)
    except OSError:
        return []
    return [copy for copy in map(UnsavedCopy, paths) if copy.take()]
