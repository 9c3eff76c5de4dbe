"""A view can put off repainting, so that the time in a frame goes to what the user is looking at."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer

FRAME, GLANCE = 16, 100
"""The plane may trail an edit by FRAME milliseconds. During a drag, the views beside it may trail by GLANCE."""


class Repaints(QTimer):
    def __init__(self, view: QObject, repaint: Callable[[], None]) -> None:
        super().__init__(view, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._repaint, self._due = repaint, False
        self.timeout.connect(self.release)

    def ask(self) -> None:
        self._due = True
        if not self.isActive():
            self.release()

    def hold(self, milliseconds: int) -> None:
        """Gather the repaints that are asked for until then into one. A hold that is running is not extended."""
        if not self.isActive():
            self.start(milliseconds)

    def release(self) -> None:
        self.stop()
        if self._due:
            self._due = False
            self._repaint()
