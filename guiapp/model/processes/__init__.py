"""This package runs work in child processes, which can be killed whichever library is doing the work."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_allowed = ContextVar("processes_allowed", default=False)


@contextmanager
def allowing_processes(allowed: bool = True) -> Iterator[None]:
    """Let the enclosed work use child processes. The window and the commands do, but plain Python calls do not."""
    token = _allowed.set(allowed)
    try:
        yield
    finally:
        _allowed.reset(token)


def processes_allowed() -> bool:
    return _allowed.get()
