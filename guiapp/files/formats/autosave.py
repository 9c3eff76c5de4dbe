"""This module keeps copies of unsaved work that outlive a crash, in one folder for each window."""

import os
import secrets
import shutil
import threading
from datetime import datetime
from pathlib import Path

from guiapp.files.formats.lab import save_lab
from guiapp.files.storage.atomic import write_atomically
from guiapp.files.storage.places import own_path
from guiapp.session.document import Document


class Autosave:
    """An Autosave is one window's copy. Only whoever holds `lock_path` may write or remove it."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or own_path("autosave") / secrets.token_hex(8)
        self.path = self.folder / "work.lab"
        self.lock_path = self.folder.with_suffix(".lock")
        self._writing = threading.Lock()

    def write(self, document: Document, name: Path) -> None:
        """Write the copy. `name` is where the work belongs, or what it would be called."""
        with self._writing:
            write_atomically(self.folder / "name", os.fsencode(name))
            save_lab(self.path, document)

    def remove(self) -> None:
        with self._writing:
            shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def name(self) -> Path:
        try:
            return Path(os.fsdecode((self.folder / "name").read_bytes()))
        except (OSError, ValueError):
            return Path("Untitled.lab")

    @property
    def written(self) -> datetime | None:
        """Return when the copy was written, or None if nothing has been written yet."""
        try:
            return datetime.fromtimestamp(self.path.stat().st_mtime)
        except OSError:
            return None


def autosaves() -> list[Autosave]:
    """List every autosave, newest first, with those of running windows."""
    try:
        found = [Autosave(folder) for folder in own_path("autosave").iterdir() if folder.is_dir()]
    except OSError:
        return []
    return sorted(found, key=lambda autosave: autosave.written or datetime.min, reverse=True)
