"""A child process answers one request at a time. It can be killed at any moment, and it ends with its parent."""

import math
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Lock
from types import ModuleType
from typing import Any

from guiapp.model.processes.limits import end_with_parent
from guiapp.model.processes.memory import reuse_freed_memory
from guiapp.model.progress import checkpoint

GRACE = 1.5
"""A child may go on with unwanted work for this many seconds, since starting another child takes as long."""

_NAME = "overfit-lab child"
_SAFE_PATH = "PYTHONSAFEPATH"
_starting = Lock()


class ChildProcess:
    """This starts `serve(connection, *arguments)` in a new process. Only one thread at a time may use it."""

    def __init__(self, serve: Callable[..., None], *arguments: Any) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, childs_end = context.Pipe()
        self._process = context.Process(target=_main, args=(serve, childs_end, *arguments), name=_NAME, daemon=True)
        with _without_the_users_script():
            self._process.start()
        childs_end.close()
        self._connection.recv_bytes()  # Wait until it is ready, so that its start counts against no time limit.

    @property
    def alive(self) -> bool:
        return not self._connection.closed and self._process.is_alive()

    def ask(self, request: object, seconds: float = math.inf) -> bytes:
        """Send a request and wait for the reply, with checkpoints.

        Raise TimeoutError if the reply is late, and EOFError or another OSError if the child has ended.
        """
        self._connection.send(request)
        deadline = time.monotonic() + seconds + GRACE
        while not self._connection.poll(0.01):
            checkpoint()
            if time.monotonic() > deadline:
                raise TimeoutError
        return self._connection.recv_bytes()

    def abandon(self) -> bytes | None:
        """Return the reply to a cancelled request if it comes soon. Otherwise kill the child and return None."""
        with suppress(EOFError, OSError):
            if self._connection.poll(GRACE):
                return self._connection.recv_bytes()
        self.kill()
        return None

    def kill(self) -> None:
        _kill(self._process)
        self._connection.close()


def kill_children() -> None:
    """Kill every child of ours. This is for a program that goes on after its last window has closed."""
    for process in multiprocessing.active_children():
        if process.name == _NAME:
            _kill(process)


def _kill(process: Any) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)  # The group also holds the processes that the child has started.
    process.kill()
    process.join()


@contextmanager
def _without_the_users_script() -> Iterator[None]:
    """Keep a new process from running the main script again, and from importing modules from the working folder."""
    with _starting:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        was_set = bool(os.environ.get(_SAFE_PATH))
        os.environ[_SAFE_PATH] = "1"
        try:
            yield
        finally:
            sys.modules["__main__"] = main
            if not was_set:
                del os.environ[_SAFE_PATH]


def _main(serve: Callable[..., None], connection: Any, *arguments: Any) -> None:
    """Prepare the child process, and then serve requests until the parent has gone."""
    from threadpoolctl import threadpool_limits

    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl+C.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # The parent's output may be JSON.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MPLBACKEND="agg")
    threadpool_limits(1)
    reuse_freed_memory()
    with suppress(EOFError, OSError):
        connection.send_bytes(b"ready")
        serve(connection, *arguments)
    os._exit(0)
