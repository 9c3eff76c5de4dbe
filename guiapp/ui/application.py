"""This module puts the window together."""

import gc
import signal
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from guiapp.session.document import Document, first_scene
from guiapp.ui.features.decks import Decks
from guiapp.ui.features.export import Exporting
from guiapp.ui.features.files import Filing
from guiapp.ui.features.help.menu import Help
from guiapp.ui.features.learners.commands import LearnerCommands
from guiapp.ui.features.lessons import Lessons
from guiapp.ui.shell.error_dialog import ErrorDialog
from guiapp.ui.shell.qt import application
from guiapp.ui.shell.window import MainWindow


class LabWindow(MainWindow):
    """This is the main window with its features."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.filing = Filing(self)
        self.decks = Decks(self)
        self.exporting = Exporting(self)
        self.learners = LearnerCommands(self)
        self.lessons = Lessons(self)
        self.help = Help(self)
        self.menus["File"].addSeparator()
        self.command("File", "&Quit", self.close, ["Ctrl+Q"])


def open_window(document: Document | None = None) -> LabWindow:
    """Open a window on a document, or on the first scene."""
    application()
    window = LabWindow(document or first_scene())
    window.show()
    return window


def run(path: Path | None = None) -> int:
    app, window = application(), open_window()
    sys.excepthook = ErrorDialog(window, window.filing.autosave_now).report
    # Ctrl+C in the terminal ends the program as a kill would, with the autosave left for recovery.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    QTimer.singleShot(0, window, partial(window.filing.offer_recovery, otherwise=path))
    gc.freeze()  # What start-up has made lives for good, and sparing it keeps later collections short.
    return app.exec()
