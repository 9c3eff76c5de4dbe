"""This module knows whether the user's own work is saved, saves it, and asks before it is given up."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject

from guiapp.files.formats.lab import SUFFIX, save_lab
from guiapp.files.problems import quoted
from guiapp.files.storage.recent import note_recent
from guiapp.session.document import Document
from guiapp.session.history import History, UndoStep
from guiapp.ui.features.files.autosaver import AutosaveLock, Autosaver
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.dialogs import Role, ask_role, ask_save, tell_problem

SESSIONS = {"Overfit Lab sessions": [SUFFIX]}

FileVersion = tuple[int, int] | None


def version_of(path: Path) -> FileVersion:
    """This value changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _has_other_table(old: Document, new: Document) -> bool:
    """Tell whether another table was opened. Titles can repeat, but each reading makes its own tuple of names."""
    before, after = old.data, new.data
    same_columns = before.columns and after.columns and before.columns.names is after.columns.names
    if after.title and not (before.title == after.title and (before.features is after.features or same_columns)):
        return True
    first, second = old.regression, new.regression
    return bool(second.title) and not (first.title == second.title and first.names is second.names)


def _lost_to_a_table(document: Document) -> tuple[object, ...]:
    """Return the parts that opening a table can replace. Settings stay."""
    data, classify = document.data, document.classify
    return data.points, data.truth, classify.tests, classify.box, document.regression.points


@dataclass(eq=False)
class Work:
    history: History
    saved: Document | None
    """Nothing would be lost by going back to this. It is None for recovered work."""
    path: Path | None = None
    version: FileVersion = None
    former_name: Path | None = None
    """This is where recovered work came from. Its file may have moved on since, so saving asks where."""
    given_up: Document | None = None

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def modified(self) -> bool:
        return self.saved is None or not self.document.is_same_work(self.saved)

    @property
    def save_path(self) -> Path | None:
        """Return where Save may write without asking. Once another table has taken over, the file holds other work."""
        return None if self.saved and _has_other_table(self.saved, self.document) else self.path

    @property
    def name(self) -> Path:
        """Return where the work is saved, or what to suggest."""
        title = self.document.data.title or self.document.regression.title
        stem = re.sub(r'[\x00-\x1f\\/:*?"<>|]', " ", title.rsplit(".", 1)[0])[:80].strip()
        return self.save_path or self.former_name or Path((stem or "Untitled") + SUFFIX)

    @property
    def title(self) -> str:
        return self.name.name if self.save_path else self.name.stem


class Replaced(NamedTuple):
    """A table has taken the place of this unsaved work. It is still autosaved and asked about."""

    entry: UndoStep
    work: Work
    autosaver: Autosaver


def _write(work: Work, path: Path, document: Document) -> tuple[Work, Path, Document, FileVersion]:
    save_lab(path, document)
    return work, path, document, version_of(path)


class SaveState(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.workspace = window, window.workspace
        self.work = Work(self.workspace.history, self.workspace.document)
        self.aside = False
        """The workspace shows a scene of a lesson or a deck, not the work."""
        self._first = self.work.saved
        self._replaced: list[Replaced] = []
        self.autosaver = Autosaver(self)
        self.autosaver.failed.connect(self.workspace.said)
        self._saving = JobRunner(self, self._saved, failed=partial(tell_problem, window), doing="Saving")
        self._saving.stopped.connect(lambda: self.workspace.said.emit("Saving was cancelled."))
        self.workspace.changed.connect(self.follow)
        window.close_guards.append(self.may_discard)
        self.follow()

    def follow(self) -> None:
        if not self.aside and self.workspace.history is not self.work.history:
            self._set_work(Work(self.workspace.history, self.workspace.document))
        if not self.aside and self.workspace.history.in_gesture and self.window.isWindowModified():
            self.autosaver.protect(self.work.document, self.work.name)  # the title can wait for the drag to end
            return
        self._follow_replaced()
        work, modified = self.work, self.work.modified
        # Qt shows a doubled [*] as text.
        name = work.title.replace("[*]", "[*][*]")
        title = f"{name}[*] (set aside) – Overfit Lab" if self.aside else f"{name}[*] – Overfit Lab"
        self.window.setWindowTitle(title)
        if modified != self.window.isWindowModified():  # Qt would send the title to the display each time
            self.window.setWindowModified(modified)
        if modified:
            self.autosaver.protect(work.document, work.name)
        else:
            self.autosaver.clear()

    def _follow_replaced(self) -> None:
        work, done = self.work, self.work.history.done
        if self._replaced and any(entry is self._replaced[-1].entry for entry in work.history.undone):
            self._drop_replaced()
        is_known = done and any(each.entry is done[-1] for each in self._replaced)
        if done and not is_known and _has_other_table(done[-1].before, done[-1].after):
            entry = done[-1]
            as_opened = (each.after for each in done[:-1] if _has_other_table(each.before, each.after))
            safe = filter(None, (work.saved, self._first, *as_opened))
            if _lost_to_a_table(entry.before) not in map(_lost_to_a_table, safe):
                self._replaced.append(Replaced(entry, replace(work, history=History(entry.before)), Autosaver(self)))
                self._replaced[-1].autosaver.failed.connect(self.workspace.said)
        for _, earlier, autosaver in self._replaced:
            if earlier.modified:
                autosaver.protect(earlier.document, earlier.name)
            else:
                autosaver.clear()

    def _drop_replaced(self) -> None:
        autosaver = self._replaced.pop().autosaver
        autosaver.clear()
        autosaver.deleteLater()

    def _set_work(self, work: Work) -> None:
        self.work, self._first = work, work.saved
        while self._replaced:
            self._drop_replaced()

    def autosave_now(self) -> bool:
        """Write the autosaves before returning. True if there was unsaved work and it now has a copy."""
        self.follow()
        written = [each.write_now() for each in (*(each.autosaver for each in self._replaced), self.autosaver)]
        return any(written)

    def start(self, work: Work, recovered: AutosaveLock | None = None) -> None:
        """Put other work in the place of the old, which `may_discard` has let go."""
        self.autosaver.clear()
        if recovered:
            self.autosaver.adopt(recovered)
        self._set_work(work)
        self.workspace.load(work.history)

    def save(self, work: Work | None = None) -> bool:
        """Start saving, or return False if the user thought better of it."""
        self._finish_saving()
        work = work or self.work
        path = work.save_path
        if path is None:
            return self.save_as(work)
        if version_of(path) not in (None, work.version):
            answer = ask_role(
                self.window,
                f"{quoted(path.name)} has changed since you opened or saved it.",
                "Another window or program has written to it. Replacing it loses those changes.",
                {"Save as…": Role.AcceptRole, "Replace": Role.DestructiveRole, "Cancel": Role.RejectRole},
            )
            if answer != Role.DestructiveRole:
                return answer == Role.AcceptRole and self.save_as(work)
        self._save_to(work, path)
        return True

    def save_as(self, work: Work | None = None) -> bool:
        work = work or self.work
        title = "Save your own work, which is set aside" if self.aside else "Save the session"
        if path := ask_save(self.window, title, SESSIONS, work.name):
            self._save_to(work, path)
        return path is not None

    def _save_to(self, work: Work, path: Path) -> None:
        self._finish_saving()
        self.workspace.commit()
        self._saving.request(partial(_write, work, path, work.document))

    def _saved(self, outcome: tuple[Work, Path, Document, FileVersion]) -> None:
        work, path, document, version = outcome
        work.path, work.saved, work.version = path, document, version
        note_recent(path)
        self.follow()
        what = "your own work, not the scene on show, as " if self.aside else ""
        self.workspace.said.emit(f"Saved {what}{quoted(path.name)}.")

    def _finish_saving(self) -> None:
        """Wait for the save to end. The window keeps working meanwhile, with its Cancel button."""
        while self._saving.busy:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def may_discard(self) -> bool:
        """Return True if the work is saved, now or before, or if the user gives it up."""
        self._finish_saving()
        self.workspace.commit()
        aside = "This is your own work, which is set aside while a scene is on show. " if self.aside else ""
        earlier = "This is your earlier work. You opened a table in its place before it was saved. "
        return self._settle(self.work, aside) and all(self._settle(each.work, earlier) for each in self._replaced)

    def _settle(self, work: Work, what: str) -> bool:
        if not work.modified:
            return True
        answer = ask_role(
            self.window,
            f"Save the changes to {quoted(work.title)}?",
            f"{what}If you do not save the changes, they will be lost.",
            {"Save": Role.AcceptRole, "Don't save": Role.DestructiveRole, "Cancel": Role.RejectRole},
        )
        if answer == Role.DestructiveRole:
            work.given_up = work.document
            return True
        if answer == Role.AcceptRole and self.save(work):
            self._finish_saving()
        return not work.modified

    def closed(self) -> None:
        """Remove the autosaves. That waits until now, since another guard might have kept the window open."""
        for work, autosaver in ((self.work, self.autosaver), *(each[1:] for each in self._replaced)):
            if work.given_up is work.document:
                autosaver.clear()
