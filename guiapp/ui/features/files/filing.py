"""This module holds the File menu: new, open, save and recover."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtWidgets import QApplication

from guiapp.files.formats.lab import SUFFIX, is_lab, load_lab
from guiapp.files.problems import quoted
from guiapp.files.storage.recent import note_recent, recent_files, set_recent
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.history import History
from guiapp.session.text.phrases import counted
from guiapp.ui.features.files.autosaver import AutosaveLock, abandoned
from guiapp.ui.features.files.reader import Reader
from guiapp.ui.features.files.save_state import SESSIONS, FileVersion, SaveState, Work, version_of
from guiapp.ui.pages.regression import TAKE_COLUMNS
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.basic import Button
from guiapp.ui.widgets.controls import Watch
from guiapp.ui.widgets.dialogs import Role, ask_open, ask_role, tell_problem

if TYPE_CHECKING:
    from guiapp.ui.features.files.importer import Importer


def _files_in(mime: QMimeData | None) -> list[Path]:
    return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()] if mime else []


def _remarks_on_show(document: Document) -> tuple[bool, int]:
    """Return whether the page's data has any remarks, and how many rows were skipped."""
    shown = document.data_on_show
    return bool(document.spec.points and shown.remarks), shown.skipped


class Filing(QObject):
    leaving = Signal()
    """Something is about to be opened, so the lesson that set the work aside must end."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.workspace = window, window.workspace
        self.save_state = SaveState(window)
        self.autosave_now = self.save_state.autosave_now
        self.openers: dict[str, Callable[[Path], object]] = {}
        """These open other features' kinds of file, by suffix."""
        self._reader = Reader(window)
        self._add_commands()
        window.header.addWidget(
            Button("Open", "Open a table or a saved session. (Ctrl+O)", self.open, icon="open", name="open")
        )
        self._details_link = Button(
            "Table details", "What was skipped or set aside.", self.show_details, kind="link", name="table_details"
        )
        window.status.addPermanentWidget(self._details_link)
        Watch(self._details_link, self.workspace, _remarks_on_show, self._show_remarks)
        take_columns = QAction(window)
        take_columns.setObjectName(TAKE_COLUMNS)
        take_columns.triggered.connect(self._take_columns)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    @cached_property
    def _importer(self) -> "Importer":
        from guiapp.ui.features.files.importer import Importer  # the table reader would slow the start

        return Importer(self.window, self._reader, self._end_lesson)

    def new(self) -> None:
        if self.save_state.may_discard():
            self._reader.forget()
            blank = Document(data=Dataset())
            self._start(Work(History(blank), blank))

    def open(self) -> None:
        from guiapp.files.tables import SUFFIXES

        kinds = {"Tables and sessions": [*SUFFIXES, SUFFIX, *self.openers], **SESSIONS}
        if path := ask_open(self.window, "Open a table or a session", kinds):
            self.open_path(path)

    def open_path(self, path: Path | str) -> None:
        """Start opening a table or a saved session. The open work is untouched until that has succeeded."""
        path = Path(path).absolute()
        if opener := self.openers.get(path.suffix.lower()):
            opener(path)
        elif is_lab(path):
            self._reader.read(partial(load_lab, path), partial(self._open_session, path, version_of(path)), path.name)
        else:
            self._importer.open_file(path)

    def _take_columns(self) -> None:
        from guiapp.ui.features.files.pair import open_columns  # the table reader would slow the start

        open_columns(self.window)

    def _open_test(self) -> None:
        from guiapp.ui.features.files.pair import open_test_columns

        if isinstance(self.workspace.document.data_on_show, Dataset):
            self._importer.open_test()
        else:
            open_test_columns(self.window, self._reader)

    def open_example(self, key: str) -> None:
        self._importer.open_example(key)

    def paste(self) -> None:
        if files := _files_in(QApplication.clipboard().mimeData()):
            self._open_one_of(files)
        elif (text := QApplication.clipboard().text()).strip():
            self._importer.open_text(text)
        else:
            tell_problem(self.window, "There is no table on the clipboard. Copy some cells in a spreadsheet first.")

    def show_details(self) -> None:
        self._importer.show_details()

    def offer_recovery(self, otherwise: Path | None = None) -> None:
        """Ask about each piece of work that a dead window left unsaved, until one is recovered. Else open a file."""
        locks, answer = list(abandoned()), None
        for index, lock in enumerate(locks):
            left = lock.autosave
            others = "\n\nThere is more under File ▸ Recover unsaved work." if index + 1 < len(locks) else ""
            answer = ask_role(
                self.window,
                f"Recover the unsaved changes to {quoted(left.name.stem)}?",
                f"Overfit Lab stopped before they were saved.\nLast change: {left.written:%Y-%m-%d %H:%M}.{others}",
                {"Recover": Role.AcceptRole, "Discard": Role.DestructiveRole, "Decide later": Role.RejectRole},
            )
            if answer != Role.DestructiveRole:
                if answer == Role.AcceptRole:
                    self._reader.read(partial(load_lab, left.path), partial(self._recover, lock), left.name.stem)
                break
            lock.discard()
        for lock in locks:
            lock.release()
        if otherwise and answer != Role.AcceptRole:
            self.open_path(otherwise)

    def set_aside(self) -> History:
        """Go on protecting the present work, and not whatever is loaded into the workspace next."""
        self.workspace.commit()
        self.save_state.aside = True
        self.save_state.follow()
        return self.save_state.work.history

    def take_back(self) -> None:
        if self.save_state.aside:
            self.save_state.aside = False
            self.workspace.load(self.save_state.work.history)

    def _end_lesson(self) -> None:
        if self.save_state.aside:
            self.leaving.emit()
            self.take_back()

    def _start(self, work: Work, recovered: AutosaveLock | None = None) -> None:
        self._end_lesson()
        self.save_state.start(work, recovered)

    def _open_session(self, path: Path, version: FileVersion, document: Document) -> None:
        if not self.save_state.may_discard():
            return
        if self.save_state.work.path == path and self.save_state.work.version == version_of(path) != version:
            self._end_lesson()  # the answer was to save to this very file, so what was read is out of date
            return
        self._start(Work(History(document), document, path, version))
        note_recent(path)
        self.workspace.said.emit(f"Opened {quoted(path.name)}.")

    def _recover(self, lock: AutosaveLock, document: Document) -> None:
        if self.save_state.may_discard():
            name = lock.autosave.name
            work = Work(History(document), None, former_name=name if name.is_absolute() else None)
            self._start(work, lock if lock.take() else None)
            self.workspace.said.emit("Recovered your unsaved work. Save it to keep it.")

    def _open_one_of(self, files: list[Path]) -> None:
        if len(files) == 1:
            self.open_path(files[0])
        else:
            tell_problem(
                self.window,
                "Open one file at a time. For a second, use File ▸ Open a validation file or Open a test file.",
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QDropEvent) and (files := _files_in(event.mimeData())):
            # Were a move accepted, the file manager might delete the file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            if event.type() == QEvent.Type.Drop:
                self._open_one_of(files)
            return True
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            self.save_state.closed()
        return False

    def _add_commands(self) -> None:
        command, menu = partial(self.window.command, "File"), self.window.menus["File"]
        command("&New", self.new, ["Ctrl+N"])
        command("&Open…", self.open, ["Ctrl+O"])
        self._recent, self._examples = menu.addMenu("Open &recent"), menu.addMenu("Exa&mples")
        self._recent.aboutToShow.connect(self._list_recent)
        self._examples.aboutToShow.connect(self._list_examples)
        self._recovery = command("Recover &unsaved work…", self.offer_recovery)
        menu.addSeparator()
        command("Open a &validation file…", lambda: self._importer.open_validation())
        command("Open a &test file…", self._open_test)
        self._columns = command("Choose &columns…", lambda: self._importer.choose_again())
        self._details = command("Table &details", self.show_details)
        menu.addSeparator()
        command("&Save", self.save_state.save, ["Ctrl+S"])
        command("Save &as…", self.save_state.save_as, ["Ctrl+Shift+S"])
        menu.aboutToShow.connect(self._enable_commands)
        self.window.command("Edit", "&Paste table", self.paste, ["Ctrl+V"])

    def _enable_commands(self) -> None:
        document = self.workspace.document
        shown = document.data_on_show
        self._recovery.setVisible(any(abandoned()))
        self._columns.setEnabled(not document.data.is_fruit and self._importer.source is not None)
        self._details.setEnabled(bool(shown.title or shown.remarks))

    def _list_recent(self) -> None:
        self._recent.clear()
        paths = recent_files()
        for path in paths:
            text = self._recent.fontMetrics().elidedText(str(path.parent), Qt.TextElideMode.ElideMiddle, 280)
            self._recent.addAction(f"{path.name}  ({text})".replace("&", "&&"), partial(self.open_path, path))
        self._recent.addSeparator()
        clear = self._recent.addAction("Clear this list" if paths else "No recent files", lambda: set_recent([]))
        clear.setEnabled(bool(paths))

    def _list_examples(self) -> None:
        from guiapp.files.importing.examples import EXAMPLES

        self._examples.clear()
        self._examples.setToolTipsVisible(True)
        for key, example in EXAMPLES.items():
            self._examples.addAction(example.title, partial(self.open_example, key)).setToolTip(example.credit)

    def _show_remarks(self, remarks: tuple[bool, int]) -> None:
        """Show a link to the skipped rows, since the status line soon says something else."""
        some, skipped = remarks
        self._details_link.setVisible(some)
        self._details_link.set_text(f"{counted(skipped, 'row')} skipped" if skipped else "Table details")
