"""Pages with no window, for the command line, for animations and for decks. They save nothing and show nothing."""

import os
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from guiapp.files.formats.deck import Layout
from guiapp.model.progress import checkpoint
from guiapp.session.document import Document
from guiapp.ui.jobs.runner import JobRunner, workers
from guiapp.ui.pages.layouts import restore_layout
from guiapp.ui.pages.page import Page, page_class
from guiapp.ui.shell.qt import application
from guiapp.ui.theme import Styler
from guiapp.ui.workspace import Workspace

Result = TypeVar("Result")
Script = Generator[float, None, Result]
"""A script works on the interface thread. Whenever it must wait for a page, it yields the share that is done."""


def start_qt() -> None:
    if sys.platform == "linux" and not QApplication.instance():  # elsewhere Qt finds no fonts when off screen
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ["QT_LOGGING_RULES"] = "*.warning=false"
    application()


def run_now(script: Script[Result]) -> Result:
    """Run a script to its end, and raise any error in a page's work, which Qt would only print."""
    errors: list[BaseException] = []
    hook, sys.excepthook = sys.excepthook, lambda kind, error, trace: errors.append(error)
    try:
        while not errors:
            checkpoint(next(script))
            time.sleep(0.002)
            QApplication.processEvents()
            # With no event loop, Qt would keep every page that a long script has finished with.
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    except StopIteration as end:
        return end.value
    finally:
        sys.excepthook = hook
        script.close()
    raise errors[0]


class ScriptRunner(QTimer):
    """Runs one script at a time, while the window goes on working."""

    advanced = Signal(float)

    def __init__(self, parent: QObject, failed: Callable[[Exception], object] | None = None) -> None:
        super().__init__(parent, interval=4)
        self._script: Script[Any] | None = None
        self._failed = failed
        self.timeout.connect(self._advance)

    def run(self, script: Script[Result], then: Callable[[Result], object] = lambda _: None) -> None:
        self.stop()
        self._script, self._then = script, then
        self.start()

    def stop(self) -> None:
        super().stop()
        if self._script:
            self._script.close()

    def _advance(self) -> None:
        assert self._script
        try:
            self.advanced.emit(next(self._script))
        except StopIteration as end:
            self.stop()
            self._then(end.value)
        except Exception as error:
            self.stop()
            if not self._failed:
                raise
            self._failed(error)


def settled(page: Page, plots: bool = True) -> Script[None]:
    """Wait for a page's results. Without `plots`, the Classify page spares the many fits of its curves."""
    yield 0.0
    while True:
        for runner in [] if plots else page.plots.findChildren(JobRunner):  # type: ignore[attr-defined]
            runner.forget()
        if not (runs := [workers().running[runner] for runner in page.findChildren(JobRunner) if runner.busy]):
            return
        yield min(run.done or 0 for run in runs)


def laid_out(page: Page, layout: Layout, plots: bool = True) -> Script[None]:
    yield from settled(page, plots)
    restore_layout(page, layout)
    yield from settled(page, plots)


def needs_plots(key: str, panel_ids: list[str]) -> bool:
    """Return whether these panels may need the many fits of the Classify page's curves."""
    return key != "classify" or not set(panel_ids) <= {"plane", "diagram"}


@contextmanager
def hidden_page(document: Document) -> Iterator[Page]:
    """Give the document's page, which has only begun its work."""
    page = page_class(document.page)(Workspace(document))
    Styler(page)
    try:
        page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        page.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        page.resize(1350, 670)
        page.show()
        yield page
    finally:
        page.hide()  # which abandons any work
        page.deleteLater()


@contextmanager
def offscreen_page(document: Document, key: str, plots: bool = True) -> Iterator[Page]:
    """Give one of the document's pages with all its results in."""
    start_qt()
    with hidden_page(document.but(page=key)) as page:
        try:
            run_now(settled(page, plots))
            yield page
        finally:
            page.hide()
            run_now(settled(page))
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
