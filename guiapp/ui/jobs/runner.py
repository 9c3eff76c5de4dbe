"""A runner computes without holding up the window.

1. A runner has one job at a time on a worker thread, and keeps only the newest request that is waiting.
2. It shows each result on the interface thread. A job that is a generator gives several.
3. A job that a newer request has replaced is cancelled at a checkpoint, once it has worked for PATIENCE. From
   then on a foreground runner lets each job work for LONG_PATIENCE, until no request is left waiting.
4. While a foreground job runs, background jobs rest for most of the time, so that the plane goes first.
5. Only a Job is shared between threads, under its lock. Everything in this module runs on the interface thread.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from guiapp.files.problems import FileProblem
from guiapp.model.core.learner import CannotFit
from guiapp.model.progress import Cancelled
from guiapp.session.cache import Cache
from guiapp.ui.jobs.job import END, LONG_PATIENCE, PATIENCE, PAUSE, Job
from guiapp.ui.workspace import Workspace


class Workers(QObject):
    """This holds the worker threads, and knows which runners are using them."""

    started = Signal()
    refused = Signal(object, object)
    """This carries a runner and the CannotFit that it has just reported."""
    overdue = Signal(object)
    """This carries a runner that has just reported that it is overdue."""
    permission_needed = Signal(object, object, object)
    """This carries a runner whose one-off job failed, the learner whose code it needs, and a function to retry."""
    _asked = Signal(object, object)
    _returned = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.running: dict[JobRunner, Job] = {}
        self._pool = ThreadPoolExecutor(max_workers=32, thread_name_prefix="job")
        self._renewal = QTimer(self, singleShot=True, interval=round(800 * PAUSE))
        self._renewal.timeout.connect(self._pause_background)
        # A job starts once the event that asked for it is over. Two threads taking turns would slow each other.
        self._asked.connect(self._submit, Qt.ConnectionType.QueuedConnection)
        self._returned.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def advance(self, runner: "JobRunner", job: Job) -> None:
        self.running[runner] = job
        self._pause_background()
        self._asked.emit(runner, job)
        self.started.emit()

    def _pause_background(self) -> None:
        background = [job for job in self.running.values() if job.background]
        if len(background) < len(self.running):
            for job in background:
                job.pause()
            self._renewal.start()

    def _submit(self, runner: "JobRunner", job: Job) -> None:
        self._pool.submit(job.advance).add_done_callback(partial(self._returned.emit, runner))

    def _receive(self, runner: "JobRunner", future: Future[Any]) -> None:
        job = self.running.pop(runner)
        if isValid(runner):
            runner.receive(job, future)


@cache
def workers() -> Workers:
    return Workers()


class Refusal(QObject):
    """This shows a learner's refusal in the status bar, until the document changes or the job succeeds."""

    def __init__(self, workspace: Workspace, reason: str) -> None:
        super().__init__(workspace)
        self._workspace, self._document, self._standing = workspace, workspace.document, True
        workspace.said.emit(reason)
        workspace.said.connect(self._end)
        workspace.changed.connect(self._follow)

    def _follow(self, document: object) -> None:
        if document is not self._document:
            self.take_back()

    def take_back(self) -> None:
        if self._standing:
            self._workspace.said.emit("")

    def _end(self) -> None:
        self._standing = False
        self._workspace.said.disconnect(self._end)
        self._workspace.changed.disconnect(self._follow)
        self.deleteLater()


class JobRunner(QObject):
    stopped = Signal()
    """The user cancelled or the learner refused, so what is on screen is out of date."""
    refused = Signal(str)
    """This follows `stopped`, with the learner's reason."""
    overdue = Signal()
    """No result has come for so long that what is on screen would mislead."""
    finished = Signal()
    """The newest request has given its last result."""

    def __init__(
        self,
        parent: QObject,
        show: Callable[[Any], object],
        background: bool = False,
        failed: Callable[[BaseException], object] | None = None,
        doing: str = "Fitting",
    ) -> None:
        """Give `failed` only for one-off jobs, such as saving. `doing` names the work beside the progress bar."""
        super().__init__(parent)
        self.doing = doing
        self._show, self.background, self._failed = show, background, failed
        self._wanted: tuple[Callable[..., Any], tuple[Any, ...]] | None = None
        self._waiting, self._patience = False, PATIENCE
        self._overdue = QTimer(self, singleShot=True, interval=round(2000 * PATIENCE))
        self._overdue.timeout.connect(self._report_overdue)

    def _report_overdue(self) -> None:
        self.overdue.emit()
        workers().overdue.emit(self)

    @property
    def resumable(self) -> bool:
        """Return whether the work follows the document, and so can start again by itself. A one-off job cannot."""
        return self._failed is None

    @property
    def busy(self) -> bool:
        return self in workers().running

    @property
    def workspace(self) -> Workspace | None:
        """Return the workspace of the page or window that this runner serves."""
        owner = self.parent() if isValid(self) else None
        while owner is not None and not hasattr(owner, "workspace"):
            owner = owner.parent()
        return getattr(owner, "workspace", None)

    def request(self, function: Callable[..., Any], *arguments: Any) -> None:
        """Compute `function(*arguments)`, unless that is what was last asked for. It must not touch Qt."""
        if self._wanted == (function, arguments):
            return
        self._wanted, self._waiting = (function, arguments), True
        if not self._overdue.isActive():
            self._overdue.start()
        if job := workers().running.get(self):
            job.replace()
        else:
            self._start()

    def forget(self) -> None:
        """Cancel any work, show nothing more of it, and treat the next request as new."""
        self._wanted, self._waiting = None, False
        self._overdue.stop()
        if job := workers().running.get(self):
            job.cancel()

    def stop(self) -> None:
        """Cancel on the user's behalf."""
        if self.busy:
            self.forget()
            self.stopped.emit()

    def _start(self) -> None:
        assert self._wanted
        (function, arguments), self._waiting = self._wanted, False
        cache = self.workspace.cache if self.workspace else Cache()
        workers().advance(self, Job(partial(function, *arguments), self.background, cache, self._patience))

    def receive(self, job: Job, future: Future[Any]) -> None:
        """Start whatever work comes next, and then show what a job has returned, unless it was cancelled."""
        error = future.exception()
        result = END if error else future.result()
        if not self._waiting:
            self._patience = PATIENCE
        elif isinstance(error, Cancelled) and not (job.cancelled or self.background):
            self._patience = LONG_PATIENCE
        if self._waiting or job.cancelled:
            job.close()
        if self._waiting:
            self._start()
        elif job.results is not None and result is not END and not job.cancelled:
            workers().advance(self, job)
        if job.cancelled or isinstance(error, Cancelled):
            return
        self._overdue.stop()
        if error:
            self._fail(error, job)
            return
        if result is not END:
            self._show(result)
        if not self.busy:
            self.finished.emit()

    def _fail(self, error: BaseException, job: Job) -> None:
        if self._failed:
            wanted = self._wanted
            if not self.busy:
                self._wanted = None  # The same request may be tried again.
            if job.not_run and wanted and not self.busy and isinstance(error, ValueError):
                workers().permission_needed.emit(self, job.not_run.pop(), partial(self.request, wanted[0], *wanted[1]))
            else:  # A learner's refusal is news for the user, as a file's fault is.
                self._failed(FileProblem(str(error)) if isinstance(error, CannotFit) else error)
        elif isinstance(error, CannotFit):
            self.stopped.emit()
            self.refused.emit(str(error))
            if self.workspace and not self._waiting:
                self.finished.connect(Refusal(self.workspace, str(error)).take_back)
            workers().refused.emit(self, error)
        else:
            raise error
