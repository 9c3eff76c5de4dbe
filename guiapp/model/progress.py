"""Whoever starts long work can watch it and stop it, without an argument on every function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """A watcher raises this to abandon the work."""


def checkpoint(done: float | None = None) -> None:
    """Report the share that is done, if it is known, and let the watcher cancel. Long loops call this often."""
    if watcher := _watcher.get():
        watcher(done)


def current_watcher() -> Watcher:
    return _watcher.get() or (lambda done: None)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Call the watcher at each checkpoint of the enclosed work."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def part(index: int, count: int, length: int = 1) -> Iterator[None]:
    """Report the enclosed work as `length` of `count` equal parts, from part `index` on."""
    outer = current_watcher()
    outer(index / count)
    with watched(lambda done: outer((index + length * (done or 0.0)) / count)):
        yield
