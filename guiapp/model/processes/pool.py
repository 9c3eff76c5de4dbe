"""The pool calls our own functions in child processes. Each call has a child to itself, so it can be killed alone.

The standard library's process pools can only be killed whole, which would also end the work of other jobs.
"""

import os
import pickle
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any, TypeVar

from guiapp.model.processes.child import ChildProcess

Result = TypeVar("Result")

_idle: deque[ChildProcess] = deque()


def call_in_child(function: Callable[..., Result], *arguments: Any) -> Result:
    """Return `function(*arguments)`, or raise what it raises. Calls from several threads run side by side.

    The function, its arguments and its result must be picklable. Raise ChildProcessError if the child crashes.
    """
    try:
        reply = _ask(_idle_child() or ChildProcess(_serve), (function, arguments))
    except (EOFError, OSError) as error:
        raise ChildProcessError("The process that was doing the work has ended.") from error
    result, failure = pickle.loads(reply)
    if failure:
        raise failure
    return result


def _ask(child: ChildProcess, request: object) -> bytes:
    try:
        reply = child.ask(request)
    except BaseException:  # The work is cancelled or has crashed, and the caller need not wait for the child.
        Thread(target=_abandon, args=(child,), daemon=True).start()
        raise
    _give_back(child)
    return reply


def has_idle_child() -> bool:
    return bool(_idle)


def _idle_child() -> ChildProcess | None:
    with suppress(IndexError):
        while True:
            if (child := _idle.pop()).alive:
                return child
    return None


def _give_back(child: ChildProcess) -> None:
    if len(_idle) < (os.cpu_count() or 1):
        _idle.append(child)
    else:
        child.kill()


def _abandon(child: ChildProcess) -> None:
    if child.abandon() is not None:
        _give_back(child)


def _serve(connection: Any) -> None:
    while True:
        function, arguments = connection.recv()
        reply: tuple[Any, Exception | None]
        try:
            reply = function(*arguments), None
        except Exception as error:
            reply = None, error
        connection.send_bytes(pickle.dumps(reply))
