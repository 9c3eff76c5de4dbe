"""Knows whether the user's own work is saved, saves it, and asks before it is given up."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject

from guiapp.files.lab import SUFFIX, save_lab
from guiapp.files.problems import quoted
from guiapp.files.recent import note_recent
from guiapp.session.document import Document
from guiapp.session.history import History
from guiapp.ui.feed import Feed
from guiapp.ui.filing.autosaver import Autosaver, Claim
from guiapp.ui.filing.dialogs import Role, ask, ask_save, tell_problem
from guiapp.ui.window import MainWindow

SESSIONS = {"Overfit Lab sessions": [SUFFIX]}

Stamp = tuple[int, int] | None


def stamp_of(path: Path) -> Stamp:
    """Changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _tables(document: Document) -> tuple[str, str]:
    return document.data.title, document.regression.title


@dataclass(eq=False)
class Work:
    history: History
    saved: Document | None
    """What nothing would be lost by going back to. None for recovered work."""
    path: Path | None = None
    stamp: Stamp = None
    former_name: Path | None = None
    """Of recovered work. Its file may have moved on since, so saving asks where."""

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def modified(self) -> bool:
        return self.saved is None or not self.document.is_same_work(self.saved)

    @property
    def home(self) -> Path | None:
        """Where Save may write without asking. Once another table has taken over, the file holds other work."""
        if self.saved and any(
            old != new and new for old, new in zip(_tables(self.saved), _tables(self.document), strict=True)
        ):
            return None
        return self.path

    @property
    def name(self) -> Path:
        """Where it is saved, or what to suggest."""
        title = self.document.data.title or self.document.regression.title
        stem = re.sub(r'[\x00-\x1f\\/:*?"<>|]', " ", title.rsplit(".", 1)[0])[:80].strip()
        return self.home or self.former_name or Path((stem or "Untitled") + SUFFIX)


def _write(work: Work, path: Path, document: Document) -> tuple[Work, Path, Document, Stamp]:
    save_lab(path, document)
    return work, path, document, stamp_of(path)


class Keeper(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.workspace = window, window.workspace
        self.work = Work(self.workspace.history, self.workspace.document)
        self.aside = False
        """The workspace shows a lesson's scene, not the work."""
        self._given_up: Document | None = None
        self.autosaver = Autosaver(self)
        self.autosaver.failed.connect(self.workspace.said)
        self._saving = Feed(self, self._saved, failed=partial(tell_problem, window), doing="Saving")
        self._saving.stopped.connect(lambda: self.workspace.said.emit("Saving was cancelled."))
        self.workspace.changed.connect(self.follow)
        window.close_guards.append(self.may_discard)
        self.follow()

    def follow(self) -> None:
        if not self.aside and self.workspace.history is not self.work.history:
            self.work = Work(self.workspace.history, self.workspace.document)
        if not self.aside and self.workspace.history.in_gesture and self.window.isWindowModified():
            self.autosaver.protect(self.work.document, self.work.name)  # the title can wait for the drag to end
            return
        work, modified = self.work, self.work.modified
        # Qt shows a doubled [*] as text.
        name = (work.name.name if work.home else work.name.stem).replace("[*]", "[*][*]")
        self.window.setWindowTitle(f"{name}[*]{' (set aside)' * self.aside} – Overfit Lab")
        if modified != self.window.isWindowModified():  # Qt would send the title to the display each time
            self.window.setWindowModified(modified)
        if modified:
            self.autosaver.protect(work.document, work.name)
        else:
            self.autosaver.clear()

    def start(self, work: Work, recovered: Claim | None = None) -> None:
        """Put other work in the place of the old, which `may_discard` has let go."""
        self.autosaver.clear()
        if recovered:
            self.autosaver.adopt(recovered)
        self.work = work
        self.workspace.load(work.history)

    def save(self) -> bool:
        """Start saving. False if the user thought better of it."""
        self._finish_saving()
        path = self.work.home
        if path is None:
            return self.save_as()
        if stamp_of(path) not in (None, self.work.stamp):
            answer = ask(
                self.window,
                f"{quoted(path.name)} has changed since you opened or saved it.",
                "Another window or program has written to it. Replacing it loses those changes.",
                {"Save as…": Role.AcceptRole, "Replace": Role.DestructiveRole, "Cancel": Role.RejectRole},
            )
            if answer != "Replace":
                return answer == "Save as…" and self.save_as()
        self._save_to(path)
        return True

    def save_as(self) -> bool:
        title = "Save your own work, set aside for the lesson" if self.aside else "Save the session"
        if path := ask_save(self.window, title, SESSIONS, self.work.name):
            self._save_to(path)
        return path is not None

    def _save_to(self, path: Path) -> None:
        self._finish_saving()
        self.workspace.commit()
        self._saving.request(partial(_write, self.work, path, self.work.document))

    def _saved(self, outcome: tuple[Work, Path, Document, Stamp]) -> None:
        work, path, document, stamp = outcome
        work.path, work.saved, work.stamp = path, document, stamp
        note_recent(path)
        self.follow()
        what = "your own work, not the lesson's scene, as " if self.aside else ""
        self.workspace.said.emit(f"Saved {what}{quoted(path.name)}.")

    def _finish_saving(self) -> None:
        """The window keeps working meanwhile, its Cancel button included."""
        while self._saving.busy:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def may_discard(self) -> bool:
        """True if the work is saved, now or before, or if the user gives it up."""
        self._finish_saving()
        self.workspace.commit()
        if not self.work.modified:
            return True
        name = quoted(self.work.name.name if self.work.home else self.work.name.stem)
        answer = ask(
            self.window,
            f"Save the changes to {name}?",
            "This is your own work, which was set aside for the lesson. " * self.aside + "If not, they will be lost.",
            {"Save": Role.AcceptRole, "Don't save": Role.DestructiveRole, "Cancel": Role.RejectRole},
        )
        if answer == "Don't save":
            self._given_up = self.work.document
            return True
        if answer == "Save" and self.save():
            self._finish_saving()
        return not self.work.modified

    def closed(self) -> None:
        """Only now does the autosave go, since another guard might have kept the window open."""
        if self._given_up is self.work.document:
            self.autosaver.clear()
