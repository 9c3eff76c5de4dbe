"""Shows scenes in the window, while the user's own work is set aside."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from guiapp.files.formats.deck import Layout, Scene
from guiapp.ui.features.files import Filing
from guiapp.ui.jobs.runner import JobRunner, workers
from guiapp.ui.pages.layouts import layout_of, restore_layout
from guiapp.ui.shell.window import MainWindow


class ScenePlayer(QObject):
    interrupted = Signal()
    """A file or a lesson has taken the window."""

    def __init__(self, window: MainWindow, filing: Filing) -> None:
        super().__init__(window)
        self._window, self._filing = window, filing
        self._own: dict[str, Layout] | None = None
        """How the user had each page laid out. None while their work is on show."""
        self._loading = False
        self._queue: deque[Callable[[], object]] = deque()
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._work_through)
        window.workspace.replaced.connect(self._replaced)

    @property
    def showing(self) -> bool:
        return self._own is not None

    @property
    def waiting(self) -> bool:
        return bool(self._queue)

    def show(self, scene: Scene, steps: int = 0) -> None:
        window = self._window
        if self._own is None:
            self._filing.leaving.emit()  # which ends any lesson
            self._own = {window.workspace.document.page: layout_of(window.page)}
            self._filing.set_aside()
        window.page.enlarger.choose()  # so that the page divides its room for the new document
        self._loading = True
        window.workspace.load(scene.after(steps))
        self._loading = False
        if scene.document.page not in self._own:
            self._own[scene.document.page] = layout_of(window.page)
        page = window.page
        restore_layout(page, scene.layout)
        window.fit_theme()
        self._queue.appendleft(lambda: page is window.page and restore_layout(page, scene.layout))  # type: ignore[func-returns-value]
        self._timer.start()

    def when_ready(self, act: Callable[[], object]) -> None:
        """Queue an action until the page has its fit, before which it does not know how many steps it has."""
        self._queue.append(act)
        self._timer.start()

    def _work_through(self) -> None:
        runs = [workers().running[runner] for runner in self._window.page.findChildren(JobRunner) if runner.busy]
        if not self._queue:
            self._timer.stop()
        elif all(run.background for run in runs):
            self._queue.popleft()()

    def leave(self) -> None:
        """Go back to the user's own work."""
        if own := self._own:
            self._own = None
            self._filing.take_back()
            self._put_back(own)

    def _put_back(self, own: dict[str, Layout]) -> None:
        self._queue.clear()
        for key, layout in own.items():
            restore_layout(self._window.pages[key], layout)

    def _replaced(self) -> None:
        if (own := self._own) and not self._loading:
            self._own = None
            self._put_back({key: Layout(shares=() if each.panels else each.shares) for key, each in own.items()})
            self.interrupted.emit()
