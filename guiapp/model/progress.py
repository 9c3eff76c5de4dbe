"""Lets whoever starts long work watch it and stop it, without an argument on every function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Raised by a watcher to abandon the work."""


def checkpoint(done: float | None = None) -> None:
    """Long loops call this every few milliseconds, with the share done if they know it."""
    if watcher := _watcher.get():
        watcher(done)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def part(index: int, count: int) -> Iterator[None]:
    """Report the enclosed work as part `index` of `count` equal parts."""
    outer = _watcher.get() or (lambda done: None)
    outer(index / count)
    with watched(lambda done: outer((index + (done or 0.0)) / count)):
        yield
