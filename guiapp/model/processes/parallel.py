"""This module shares independent fits among the cores. The results are those of a plain loop, in the same order.

1. The calling thread starts on the items alone, so a quick job costs nothing more.
2. Once the rest looks slow, it is offered in batches to a pool of threads, one for each other core.
3. Each of those threads waits while a child process does the work.
4. The calling thread goes on with the batches that no one has begun. It also redoes one that is late or lost.
"""

import os
import pickle
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from enum import Enum, auto
from functools import cache, cached_property, lru_cache, partial
from threading import Event
from typing import Any, TypeVar

from guiapp.model.processes import allowing_processes, processes_allowed
from guiapp.model.progress import Cancelled, Watcher, checkpoint, current_watcher, part, watched

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_CORES = 8
"""Each child process takes about 100 MB."""
POOL_THREAD = "overfit-lab core"
"""The names of the pool's threads start with this."""

_WORTH_SHARING = 0.2
"""The rest of a job is shared if it would take this many seconds, or a quarter of that if a child is waiting."""
_BATCH_SECONDS = 0.04
"""Quicker items go in batches of about this long, since each trip to a child takes a few milliseconds."""
_REST_SECONDS = 0.005
"""A job that spends this long at a checkpoint is resting, so that a more urgent one can go first."""


class Sharing(Enum):
    """This says how a function can use another core."""

    NONE = auto()
    """It runs the user's objects, which may not be safe to copy or to call from several threads."""
    IN_CHILD = auto()
    """It is all our own code, so it is sent to a child process."""
    IN_THREAD = auto()
    """It already leaves its work to a child process, so it only needs a thread."""


def core_count() -> int:
    """Return how many cores to use, which the environment variable OVERFIT_LAB_CORES can set."""
    if (wanted := os.environ.get("OVERFIT_LAB_CORES", "")).isdecimal():
        return max(1, min(int(wanted), os.cpu_count() or 1, 64))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_CORES)


def in_parallel(function: Callable[[Item], Result], items: Sequence[Item], sharing: Sharing) -> Generator[Result]:
    """Yield `function(item)` for each item, with checkpoints. Other cores help only where processes are allowed.

    The function must have no side effects. If it raises an error, a few results before that one may not be yielded.
    """
    if len(items) > 1 and sharing is not Sharing.NONE and processes_allowed() and core_count() > 1:
        yield from _SharedLoop(function, items, sharing).results()
        return
    for index, item in enumerate(items):
        with part(index, len(items)):
            result = function(item)
        yield result


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    """Return the pool that all jobs share, so that together they start no more children than there are cores."""
    return ThreadPoolExecutor(threads, POOL_THREAD)


class _Overtaken(Cancelled):
    """Another core has finished the batch that the calling thread was redoing."""


class _SharedLoop:
    def __init__(self, function: Callable[[Any], Any], items: Sequence[Any], sharing: Sharing) -> None:
        self._function, self._items, self._sharing = function, items, sharing
        self._batches: list[range] = []
        self._futures: list[Future[list[Any]]] = []
        self._unwanted = Event()
        self._reached = 0
        """The calling thread has begun no item after this one."""
        self._worked = 0.0
        """The calling thread spent this many seconds on the items before it shared the rest."""
        self._worked_before_rest = 0.0
        self._since = 0.0
        self._longest = 0.0
        """The slowest batch of the calling thread took this many seconds."""

    def results(self) -> Iterator[Any]:
        try:
            for index in range(len(self._items)):
                self._reached, self._since = index, time.perf_counter()
                with watched(partial(self._watch_pace, current_watcher())), part(index, len(self._items)):
                    started, result = time.perf_counter(), self._function(self._items[index])
                    self._longest = max(self._longest, time.perf_counter() - started)
                    checkpoint(1.0)
                yield result
                if self._batches:
                    break
            for at in range(len(self._batches)):
                yield from self._batch_results(at)
        finally:
            self._unwanted.set()
            for future in self._futures:
                future.cancel()

    def _watch_pace(self, outer: Watcher, done: float | None) -> None:
        """Pass a checkpoint on, and share the items after the present one if they look slow.

        A job that keeps resting does not share them, since the other cores would go on at full speed.
        """
        arrived = time.perf_counter()
        self._worked += arrived - self._since
        outer(done)  # A background job may rest in here, which is not work.
        self._since = time.perf_counter()
        if self._since - arrived > _REST_SECONDS:
            self._worked_before_rest = self._worked
        is_under_way = self._worked - self._worked_before_rest > _BATCH_SECONDS / 2
        rest, each = range(self._reached + 1, len(self._items)), self._worked / (self._reached + 1)
        if not self._batches and is_under_way and self._is_worth_sharing(each * len(rest)):
            size = max(1, int(_BATCH_SECONDS / each))
            self._batches = [rest[start : start + size] for start in range(0, len(rest), size)]
            pool = _pool(core_count() - 1)
            self._futures = [pool.submit(copy_context().run, self._help, batch) for batch in self._batches]

    def _is_worth_sharing(self, seconds: float) -> bool:
        from guiapp.model.processes.pool import has_idle_child

        is_cheap = self._sharing is Sharing.IN_CHILD and has_idle_child()
        return seconds > (_WORTH_SHARING / 4 if is_cheap else _WORTH_SHARING)

    def _batch_results(self, at: int) -> list[Any]:
        """Return one batch's results. Until they have come or are late, work on batches that no one has begun."""
        asked = time.perf_counter()

        def is_on_time() -> bool:
            return time.perf_counter() - asked <= 2 * self._longest

        for ahead in range(at, len(self._batches)):
            if self._futures[at].done() or not is_on_time():
                break
            if self._futures[ahead].cancel():
                self._futures[ahead] = self._work_on(ahead)
        future = self._futures[at]
        while not future.done() and is_on_time():
            wait([future], 0.01)
            checkpoint()
        if not _has_answer(future):  # The child is still starting, or has crashed.
            try:
                with watched(partial(self._watch_rival, current_watcher(), future)):
                    future = self._work_on(at)
            except _Overtaken:
                if not _has_answer(future):  # It belongs to a loop around this one.
                    raise
        return future.result()

    def _work_on(self, at: int) -> Future[list[Any]]:
        """Do a batch on the calling thread. A refusal is kept until the results before it have been yielded."""
        future, results, started = Future[list[Any]](), [], time.perf_counter()
        try:
            for index in self._batches[at]:
                self._reached = max(self._reached, index)
                with part(self._reached, len(self._items)):
                    results.append(self._function(self._items[index]))
            future.set_result(results)
        except ValueError as refusal:
            future.set_exception(refusal)
        self._longest = max(self._longest, time.perf_counter() - started)
        return future

    def _watch_rival(self, outer: Watcher, rival: Future[list[Any]], done: float | None) -> None:
        outer(done)
        if _has_answer(rival):
            raise _Overtaken

    def _help(self, batch: range) -> list[Any]:
        """Do a batch on one of the pool's threads."""
        items = [self._items[index] for index in batch]
        with watched(self._stop_if_unwanted), allowing_processes(False):
            checkpoint()
            if self._sharing is Sharing.IN_THREAD:
                return [self._function(item) for item in items]
            from guiapp.model.processes.pool import call_in_child

            try:
                return call_in_child(_apply, self._pickled_function, items)
            except ChildProcessError:
                self._unwanted.set()  # Memory may be short, so the calling thread does the rest alone.
                raise

    def _stop_if_unwanted(self, done: float | None) -> None:
        if self._unwanted.is_set():
            raise Cancelled

    @cached_property
    def _pickled_function(self) -> bytes:
        import cloudpickle  # Worlds are made of lambdas, which `pickle` refuses.

        return bytes(cloudpickle.dumps(self._function))


def _has_answer(future: Future[Any]) -> bool:
    """Return whether a batch has ended with its results, or with a refusal that any core would give."""
    return future.done() and isinstance(future.exception(), ValueError | None)


_unpickled = lru_cache(maxsize=1)(pickle.loads)


def _apply(pickled_function: bytes, items: list[Any]) -> list[Any]:
    """Do a batch in a child process. The batches of one loop share a function, and so the tables of its world."""
    function = _unpickled(pickled_function)
    return [function(item) for item in items]
