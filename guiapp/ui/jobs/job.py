"""A job is one piece of work, with the state that its worker thread shares with the interface thread."""

import time
from collections.abc import Callable, Generator
from contextlib import suppress
from threading import Lock
from typing import Any

from guiapp.model.core.learner import Learner
from guiapp.model.outside import in_background, not_run
from guiapp.model.processes import allowing_processes
from guiapp.model.progress import Cancelled, watched
from guiapp.session.cache import Cache

PATIENCE = 0.4
"""A replaced job may work for this many seconds. Cancelling each at once would freeze the plots during a drag."""

LONG_PATIENCE = 2.0
"""Once a job has run out of patience, the next may work this long, so that a slow fit trails a long stroke."""

PAUSE = 0.03
"""Background jobs pause for this many seconds at a time, which is enough to fit and paint a frame."""

END = object()
"""A job gives this after its last result."""


class Job:
    """Work that returns a generator is advanced one result at a time."""

    def __init__(self, work: Callable[[], Any], background: bool, cache: Cache, patience: float = PATIENCE) -> None:
        self._patience = patience
        self.background, self.started = background, time.perf_counter()
        self._work, self._cache = work, cache
        self.results: Generator[Any] | None = None
        self.not_run: set[Learner] = set()
        """These learners were needed but not allowed. Read this only once the work has ended."""
        self._rested = 0.0
        self._lock = Lock()
        """This guards the four values below, which both threads use."""
        self._cancelled = self._replaced = False
        self._paused_until = self.started + PAUSE if background else self.started
        self._done: float | None = None

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
        self.close()

    def close(self) -> None:
        """End a generator that will not be advanced again, since other cores may still be working for it."""
        if self.results is not None:
            with suppress(ValueError):  # It is running, so it will reach a checkpoint or come back to the runner.
                self.results.close()

    def replace(self) -> None:
        with self._lock:
            self._replaced = True

    def pause(self) -> None:
        with self._lock:
            self._paused_until = time.perf_counter() + PAUSE

    @property
    def cancelled(self) -> bool:
        with self._lock:
            return self._cancelled

    @property
    def done(self) -> float | None:
        """Return the share of the work that is done, if that is known."""
        with self._lock:
            return self._done

    def advance(self) -> Any:
        """Compute the next result. This runs on a worker thread."""
        in_background.set(self.background)
        not_run.set(self.not_run)
        with watched(self._checkpoint), self._cache.in_use(), allowing_processes():
            self._checkpoint(None)
            if self.results is None:
                result = self._work()
                if not isinstance(result, Generator):
                    return result
                self.results = result
            return next(self.results, END)

    def _checkpoint(self, done: float | None) -> None:
        """Record the progress, stop if the job is no longer wanted, and rest if it has been paused."""
        now = time.perf_counter()
        worked = now - self.started - self._rested
        with self._lock:
            if self._cancelled or (self._replaced and worked > self._patience):
                raise Cancelled
            self._done = self._done if done is None else done
            # A paused job keeps a fifth of the time, so that a long drag does not stop it altogether.
            rest = min(self._paused_until - now, PAUSE + 4 * worked - self._rested)
        if rest > 0:
            time.sleep(rest)
            self._rested += time.perf_counter() - now
