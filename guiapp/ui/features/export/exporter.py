"""The window's exports: ask where, wait for the page's results, then draw and write on a worker."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QProgressDialog

from guiapp.files.formats.deck import Deck
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.ui.features.export.animation import Animation, animation_script, animations_of
from guiapp.ui.features.export.curves import curves_of, has_curves
from guiapp.ui.features.export.figures import figure_of
from guiapp.ui.features.export.formats import FORMATS, image_of
from guiapp.ui.features.export.offscreen import Result, Script, ScriptRunner
from guiapp.ui.features.export.pruning import pruning_job
from guiapp.ui.features.export.reports import report_job
from guiapp.ui.features.export.slides import deck_script
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.page import Export
from guiapp.ui.pages.panels import AnyPanel
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.dialogs import Kinds, Role, ask_role, ask_save, tell_problem

Job = Callable[[], bytes]

PICTURES = {"PNG image": [".png"], "SVG drawing": [".svg"], "PDF document": [".pdf"]}
TABLES = {"CSV table": [".csv"]}


def _write(path: Path, job: Job) -> Path:
    write_atomically(path, job())
    return path


def _working(owner: QObject) -> bool:
    return any(runner.busy for runner in owner.findChildren(JobRunner))


class Exporter(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.workspace = window, window.workspace
        window.close_guards.insert(0, self._may_close)

    @property
    def busy(self) -> bool:
        return _working(self) or any(
            wait.isActive() for kind in (_Wait, ScriptRunner) for wait in self.findChildren(kind)
        )

    def charts(self) -> list[AnyPanel]:
        return [panel for panel in self.window.page.exportable().values() if has_curves(panel.view)]

    def animations(self) -> list[Animation]:
        return animations_of(self.window.page)

    def _title_of(self, panel_id: str) -> str:
        panel = self.window.page.exportable().get(panel_id)
        return panel.title if panel else "figure"

    def figure(self, panel_id: str) -> None:
        title = self._title_of(panel_id)
        if path := self._ask(title, PICTURES):
            write, page = FORMATS[path.suffix.lower()], self.window.page
            self._when_ready(panel_id, lambda: self._save(path, partial(write, figure_of(page, panel_id), title)))

    def copy(self, panel_id: str) -> None:
        title, page = self._title_of(panel_id), self.window.page

        def copied(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.workspace.said.emit(f"Copied {quoted(title)}.")

        self._when_ready(panel_id, lambda: self.start(partial(image_of, figure_of(page, panel_id)), copied))

    def curves(self, panel_id: str) -> None:
        def save(path: Path) -> None:
            table = curves_of(self.window.page.views()[panel_id])
            self._save(path, lambda: table)

        if path := self._ask(self._title_of(panel_id), TABLES):
            self._when_ready(panel_id, partial(save, path))

    def report(self) -> None:
        if path := self._ask("report", {"Web page": [".html", ".htm"]}):
            self._when_ready(None, lambda: self._save(path, report_job(self.window.page)))

    def file(self, export: Export) -> None:
        self._offer(export.what, export.kinds, partial(export.write, self.workspace.document))

    def pruning(self) -> None:
        self._offer("pruning", {"PDF document": [".pdf"]}, pruning_job(self.workspace.document))

    def animation(self, animation: Animation) -> None:
        if path := self._ask(f"animation of {animation.title}", {"GIF animation": [".gif"]}):
            self.record(animation_script(animation), partial(self._save, path))

    def deck(self, deck: Deck, name: str) -> None:
        if path := ask_save(self.window, "Export the deck", {"PDF document": [".pdf"]}, f"{name}.pdf"):
            self.record(deck_script(deck, name), partial(self._save, path))

    def record(self, script: Script[Result], save: Callable[[Result], object]) -> None:
        """Work through the frames on a page of their own, which leaves the window as it is, and then save them."""
        dialog = QProgressDialog("Drawing the figures…", "Cancel", 0, 101, self.window, minimumDuration=600)
        dialog.setWindowTitle("Exporting")

        def end(then: Callable[[], object]) -> None:
            runner.stop()
            dialog.reset()
            for each in (runner, dialog):
                each.deleteLater()
            then()

        runner = ScriptRunner(self, lambda problem: end(partial(self._tell, problem)))
        runner.advanced.connect(lambda done: dialog.setValue(round(100 * done)))
        dialog.canceled.connect(partial(end, self._cancelled))
        runner.run(script, lambda job: end(partial(save, job)))

    def _ask(self, what: str, kinds: Kinds) -> Path | None:
        document = self.workspace.document
        table = document.data.title if document.spec.points == "data" else ""
        source = table.rsplit(".", 1)[0][:60] or document.spec.title
        # Such a name suits every disk, and lets a Python module be imported. The dialog adds the suffix.
        stem = "_".join(re.findall(r"[^\W_]+", f"{source} {what}".lower()))
        return ask_save(self.window, f"Export the {what[:1].lower()}{what[1:]}", kinds, stem)

    def _offer(self, what: str, kinds: Kinds, job: Job) -> None:
        if path := self._ask(what, kinds):
            self._save(path, job)

    def _save(self, path: Path, job: Job) -> None:
        self.start(partial(_write, path, job), lambda _: self.workspace.said.emit(f"Exported {quoted(path.name)}."))

    def start(self, job: Callable[[], object], done: Callable[..., None]) -> None:
        """Run an export on a runner of its own, so that a second does not supersede the first."""
        for old in self.findChildren(JobRunner):
            if not old.busy:
                old.deleteLater()
        runner = JobRunner(self, done, background=True, failed=self._tell, doing="Exporting")
        runner.stopped.connect(self._cancelled)
        runner.request(job)

    def _tell(self, problem: BaseException | str) -> None:
        tell_problem(self.window, problem, "Nothing was exported.")

    def _cancelled(self) -> None:
        self.workspace.said.emit("The export was cancelled.")

    def _when_ready(self, panel_id: str | None, act: Callable[[], None]) -> None:
        """Act once the page is idle, or a view would be exported half drawn or with another fit's numbers."""
        page = self.window.page

        def ready() -> None:
            try:
                if page is not self.window.page or (panel_id is not None and panel_id not in page.views()):
                    raise FileProblem("That view is no longer on show.")
                act()
            except FileProblem as problem:
                self._tell(problem)

        if _working(page):
            self.workspace.said.emit("The export will start when this page has finished its work.")
            _Wait(self, page, ready, self._cancelled)
        else:
            ready()

    def _may_close(self) -> bool:
        answers = {"Keep exporting": Role.RejectRole, "Close anyway": Role.DestructiveRole}
        if self.busy and ask_role(self.window, "An export has not finished.", "", answers) == Role.RejectRole:
            return False
        for dialog in self.window.findChildren(QProgressDialog):
            dialog.canceled.emit()
        return True


class _Wait(QTimer):
    """Acts once a page is idle, unless the user cancels the page's work."""

    def __init__(
        self, parent: QObject, page: QObject, ready: Callable[[], None], cancelled: Callable[[], None]
    ) -> None:
        super().__init__(parent, interval=20)
        self._page, self._ready, self._cancelled = page, ready, cancelled
        for runner in page.findChildren(JobRunner):
            runner.stopped.connect(self._give_up)
        self.timeout.connect(self._look)
        self.start()

    def _look(self) -> None:
        if not _working(self._page):
            self._end(self._ready)

    def _give_up(self) -> None:
        self._end(self._cancelled)

    def _end(self, act: Callable[[], None]) -> None:
        if self.isActive():
            self.stop()
            self.deleteLater()
            act()
