"""Each time that the user saves a learner file, the learners that came from it take its new text."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer

from guiapp.files.importing.learner_files import learner_key, read_source
from guiapp.files.problems import FileProblem
from guiapp.model.core.learner import Learner
from guiapp.model.outside.learner_file import allow
from guiapp.session.history import History
from guiapp.session.learners import learners_in
from guiapp.session.paths import put
from guiapp.ui.shell.window import MainWindow


class _Save(NamedTuple):
    """Saving the same text again counts as another save, since the user may have undone the first."""

    source: str
    modified: int


@dataclass
class _WatchedFile:
    latest: _Save
    sources: set[str] = field(default_factory=set)
    """The file has had these texts. A learner with another text did not come from it, whatever its name."""
    last_read: _Save | None = None
    applied: WeakKeyDictionary[History, _Save] = field(default_factory=WeakKeyDictionary)
    """This is the last save that each piece of work has seen. Work that a lesson or a deck puts aside falls behind."""


def _modified(file: Path) -> int:
    try:
        return file.stat().st_mtime_ns
    except OSError:
        return 0


class LearnerFileWatcher(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self._files: dict[Path, _WatchedFile] = {}
        """The file that was opened last comes last."""
        self._opened_at: dict[str, Path] = {}
        """This is the file that was last opened at each of the document's paths."""
        # The files are polled, since editors save by replacing them, and network folders send no notice.
        self._timer = QTimer(self, interval=150)
        self._timer.timeout.connect(self._poll)

    def watch(self, file: Path, path: str, source: str) -> None:
        """Follow a file that has just been opened, with this text, as the learner at a path."""
        save = _Save(source, _modified(file))
        watched = self._files[file] = self._files.pop(file, _WatchedFile(save))
        watched.latest = watched.applied[self._workspace.history] = save
        watched.sources.add(source)
        self._opened_at[path] = file
        self._timer.start()

    def file_of(self, path: str, learner: Learner) -> Path | None:
        """Return the file that the learner at a path came from.

        Several files may have had its name and its text. The one that was opened at that path wins, or else the last.
        """
        candidates = [
            file
            for file, watched in self._files.items()
            if learner_key(file) == learner.key() and learner.code in watched.sources
        ]
        if self._opened_at.get(path) in candidates:
            return self._opened_at[path]
        return candidates[-1] if candidates else None

    def _poll(self) -> None:
        history = self._workspace.history
        if history.in_gesture or not self._window.isVisible():
            return
        for file, watched in self._files.items():
            # Work that is new to the window, such as a deck's scene, keeps its own text until the next save.
            applied = watched.applied.setdefault(history, watched.latest)
            with suppress(FileProblem):  # The file may be missing for a moment while it is saved.
                save = _Save(read_source(file), _modified(file))
                if save == watched.last_read:  # It has been read twice, so it is not half written.
                    watched.latest = save
                watched.last_read = save
            if applied != watched.latest:
                watched.applied[history] = watched.latest
                self._apply(file, watched.latest.source)
                watched.sources.add(watched.latest.source)

    def _apply(self, file: Path, source: str) -> None:
        document = self._workspace.document
        for path, learner in learners_in(document).items():
            if self.file_of(path, learner) == file and learner.code != source:
                allow(source)
                document = put(document, path, learner.but(source=source))
        self._workspace.edit(document, f"Edit of {learner_key(file)}")
