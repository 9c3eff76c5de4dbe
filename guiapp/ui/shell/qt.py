"""Starts Qt."""

import sys
from functools import cache
from importlib.resources import files
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow
from threadpoolctl import threadpool_limits

from guiapp.model.processes.memory import reuse_freed_memory
from guiapp.ui.shell.preferences import load_preferences
from guiapp.ui.theme import THEMES, apply_theme


class _Application(QApplication):
    def event(self, event: QEvent) -> bool:
        # macOS reports a file that is dropped on the program's icon in this way, and each argument of the command too.
        if isinstance(event, QFileOpenEvent):
            if Path(event.file()).resolve() not in (Path(argument).resolve() for argument in sys.orig_argv):
                self._drop_on_window(event)
            return True
        return super().event(event)

    def _drop_on_window(self, event: QFileOpenEvent) -> None:
        dropped = QMimeData()
        dropped.setUrls([event.url()])
        how = QPoint(), Qt.DropAction.CopyAction, dropped, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        for window in self.topLevelWidgets():
            if isinstance(window, QMainWindow) and window.isVisible():
                self.sendEvent(window, QDragEnterEvent(*how))
                self.sendEvent(window, QDropEvent(*how))
                return


@cache
def application() -> QApplication:
    """Return the one QApplication, styled and made safe for worker threads."""
    app = QApplication.instance() or _Application(["overfit-lab"])
    assert isinstance(app, QApplication)
    app.setApplicationName("Overfit Lab")
    app.setStyle("Fusion")
    # By default, Tab on macOS skips buttons and sliders.
    app.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)
    app.setWindowIcon(QIcon(str(files("guiapp_resources") / "icon.svg")))
    # Collecting a widget on a worker thread crashes Qt, so collection runs from a timer instead.
    app.setProperty("collector", GarbageCollector())
    # A worker must give way within a fraction of a frame, and the matrices are too small to gain from threads.
    sys.setswitchinterval(0.0005)
    threadpool_limits(1, "blas")
    reuse_freed_memory()
    remembered = load_preferences().theme
    apply_theme(remembered if remembered in THEMES else "light")
    return app
