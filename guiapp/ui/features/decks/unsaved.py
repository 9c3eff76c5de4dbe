"""Copies of unsaved decks that outlive a crash. A running window holds the lock of its own."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from guiapp.files.formats.deck import SUFFIX
from guiapp.files.storage.places import own_path
from guiapp.ui.features.files.autosaver import EXPIRY

_FOLDER = "unsaved-decks"


class UnsavedCopy:
    """A deck's copy and its lock, which is free again once its holder is gone or has stopped renewing it."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or own_path(_FOLDER) / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(EXPIRY)

    def take(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def renew(self) -> bool:
        """Show other computers that the copy is still in use. Return False if one of them has taken it."""
        if self._lock.isLocked():
            try:
                os.utime(self._lock.fileName())
            except OSError:  # The lock expired while this computer slept.
                self._lock.unlock()
                return False
        return True

    def adopt(self, other: "UnsavedCopy") -> None:
        """Move a recovered copy to this one's name, since its old window may only be asleep."""
        self.take()
        with suppress(OSError):
            other.path.replace(self.path)
            other.discard()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self._lock.unlock()


def abandoned_decks() -> list[UnsavedCopy]:
    """Return the copies that no running window holds, newest first."""
    try:
        paths = sorted(own_path(_FOLDER).glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)
    except OSError:
        return []
    return [copy for copy in map(UnsavedCopy, paths) if copy.take()]
