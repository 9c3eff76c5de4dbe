"""This module keeps a copy of one window's unsaved work, and finds the copies that dead windows have left."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from guiapp.files.formats.autosave import Autosave, autosaves
from guiapp.files.problems import FileProblem
from guiapp.files.storage.places import make_private
from guiapp.session.document import Document
from guiapp.ui.jobs.runner import JobRunner

DELAY = 2000
"""An autosave follows a change by this many milliseconds, and a second more for each 50,000 points."""
RENEWAL, EXPIRY = 10_000, 60_000
"""This is in milliseconds. Another computer cannot see a process, only whether its lock is still renewed."""


class AutosaveLock:
    """This holds an autosave's lock, which is free again once this object or its process is gone."""

    def __init__(self, autosave: Autosave) -> None:
        self.autosave = autosave
        self._file = QLockFile(str(autosave.lock_path))
        self._file.setStaleLockTime(EXPIRY)

    def take(self) -> bool:
        return self._file.isLocked() or self._file.tryLock(0)

    def release(self) -> None:
        self._file.unlock()

    def discard(self) -> None:
        self.autosave.remove()
        self.release()


def abandoned() -> Iterator[AutosaveLock]:
    """List the autosaves that no running window holds, newest first."""
    for lock in map(AutosaveLock, autosaves()):
        if lock.take():
            if lock.autosave.written:
                yield lock
            else:
                lock.discard()


class Autosaver(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lock: AutosaveLock | None = None
        self._wanted: tuple[Document, Path] | None = None
        self._runner = JobRunner(self, lambda _: None, background=True, failed=self._fail, doing="Autosaving")
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self._start)
        self._runner.stopped.connect(self.timer.start)
        self._renewal = QTimer(self, interval=RENEWAL)
        self._renewal.timeout.connect(self._renew)

    def protect(self, document: Document, name: Path) -> None:
        """Write this soon. Later changes do not put that off, so unbroken work is saved too."""
        if self._wanted and self._wanted[0] is document:
            return
        self._wanted = document, name
        if not self.timer.isActive():
            self.timer.start(DELAY + (len(document.data.points) + len(document.regression.points)) // 50)

    def write_now(self) -> bool:
        """Write the copy, and tell whether there is now a copy of the unsaved work."""
        if self._wanted:
            self.timer.stop()
            self._runner.forget()
            with suppress(FileProblem):
                self._autosave().write(*self._wanted)
                return True
        return False

    def clear(self) -> None:
        """Remove the copy, because the work has been saved or given up."""
        self._wanted = None
        self.timer.stop()
        self._renewal.stop()
        if self._lock:
            self._runner.forget()
            self._lock.discard()
            self._lock = None

    def adopt(self, lock: AutosaveLock) -> None:
        """Take over a recovered copy, so that the work is never without one. Its old window may only be asleep."""
        self.clear()
        with suppress(OSError, FileProblem):
            folder = self._autosave().folder
            for file in list(lock.autosave.folder.iterdir()):
                file.replace(folder / file.name)
            lock.discard()

    def _renew(self) -> None:
        if self._lock:
            try:
                os.utime(self._lock.autosave.lock_path)
            except OSError:  # it expired while this computer slept, and the copy may have been taken
                self._lock.release()
                self._start()

    def _autosave(self) -> Autosave:
        lock = self._lock = self._lock or AutosaveLock(Autosave())
        if not self._renewal.isActive():
            self._renewal.start()
        make_private(lock.autosave.folder.parent)
        lock.take()  # first, because another window would sweep away an empty folder that has no lock
        make_private(lock.autosave.folder)
        return lock.autosave

    def _start(self) -> None:
        if self._runner.busy:  # a newer request would cancel it, and a large document might never be written
            self.timer.start()
        elif self._wanted:
            try:
                self._runner.request(partial(self._autosave().write, *self._wanted))
            except FileProblem as problem:
                self._fail(problem)

    def _fail(self, problem: BaseException) -> None:
        if not isinstance(problem, FileProblem):
            raise problem
        self.failed.emit(f"Autosave failed, so save your work yourself. {problem}")
