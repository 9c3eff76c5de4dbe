"""This module runs outside code within a child process. It replies in plain data, so the parent unpickles nothing."""

import io
import os
import random
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import Any, NamedTuple

import msgspec
import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.model_scores import ScoreMethod
from guiapp.model.outside.recipes import SCRIPT_NAME, Fitted, Recipe
from guiapp.model.processes.limits import limit_memory
from guiapp.model.worlds.black_box import predicted

MOST_OUTPUT = 20_000
"""This many characters of printed output are kept from one call."""

TOO_LARGE = "It was stopped because it needed too much memory."


class Training(NamedTuple):
    recipe: Recipe
    X: Floats
    y: Bools


class Request(NamedTuple):
    """The parent asks for the labels or the scores that one fit gives to some points."""

    fit_number: int
    training: Training | None
    """This is None if the child already holds that fit."""
    points: Floats
    seconds: float
    unwanted_fits: list[int]
    wants_scores: bool


class Reply(msgspec.Struct):
    answers: bytes = b""
    """These are the bytes of an array of labels or of scores."""
    score_method: ScoreMethod | None = None
    output: str = ""
    problem: str = ""
    line: int | None = None
    """The problem arose at this line of the learner file."""
    stopped: bool = False
    """The child can do no more."""


def too_slow(seconds: float) -> str:
    return f"It was stopped after {seconds:.0f} seconds. It may have an endless loop, or be too slow for these points."


class _LimitedOutput(io.StringIO):
    def write(self, text: str) -> int:
        room = MOST_OUTPUT - self.tell()
        if len(text) < room:
            super().write(text)
        elif room > 0:
            super().write(f"{text[:room]}\n…\n")
        return len(text)


def _script_line(frames: Iterable[tuple[FrameType, int]]) -> int | None:
    """Return the line number of the first frame that is in the learner file."""
    return next((line for frame, line in frames if frame.f_code.co_filename == SCRIPT_NAME), None)


def _reply_to_error(error: BaseException) -> Reply:
    line = _script_line(reversed(list(traceback.walk_tb(error.__traceback__))))
    name = type(error).__name__
    if isinstance(error, MemoryError):
        return Reply(problem=TOO_LARGE, line=line, stopped=True)
    if isinstance(error, SystemExit):
        return Reply(problem="It called exit. Let fit return a function instead.", line=line)
    if isinstance(error, SyntaxError) and error.filename == SCRIPT_NAME:
        return Reply(problem=f"{name}: {error.msg}", line=error.lineno)
    if not str(error):
        return Reply(problem=name, line=line)
    if line is None and isinstance(error, ValueError):
        return Reply(problem=str(error))
    return Reply(problem=f"{name}: {error}", line=line)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


class _Server:
    def __init__(self, connection: Any, most_memory: int) -> None:
        self._connection, self._over_memory = connection, limit_memory(most_memory)
        self._fits: dict[int, Fitted] = {}
        self._output, self._lock = _LimitedOutput(), threading.Lock()
        self._working: tuple[float, float] | None = None
        """This holds when the request came, and how many seconds it may take."""

    def serve(self) -> None:
        threading.Thread(target=self._enforce_limits, daemon=True).start()
        while True:
            request = self._connection.recv()
            sys.stdout = sys.stderr = self._output = _LimitedOutput()
            self._working = time.monotonic(), request.seconds
            try:
                reply = self._answer(request)
            except BaseException as error:
                reply = _reply_to_error(error)
            self._send(reply)

    def _answer(self, request: Request) -> Reply:
        for number in request.unwanted_fits:
            self._fits.pop(number, None)
        if request.training:
            # The same points give the same fit, even if it draws random numbers.
            random.seed(0)
            np.random.seed(0)
            recipe, X, y = request.training
            with warnings.catch_warnings():  # Each fit shows its own warnings, even if an earlier one gave them.
                self._fits[request.fit_number] = recipe.fit(X.copy(), y.copy())
        predict, scores = self._fits[request.fit_number]
        answers = scores.at(request.points) if scores and request.wants_scores else predicted(predict, request.points)
        return Reply(answers.tobytes(), scores.method if scores else None)

    def _send(self, reply: Reply) -> None:
        with self._lock:
            self._working = None
            reply.output, reply.problem = _encodable(self._output.getvalue()), _encodable(reply.problem[:1000])
            self._connection.send_bytes(msgspec.msgpack.encode(reply))

    def _enforce_limits(self) -> None:
        """End this process when a request takes too much time or memory, and name the line that was running.

        If this thread cannot run, the parent kills the process a little later.
        """
        main_thread = threading.main_thread().ident or 0
        while True:
            time.sleep(0.1)
            if working := self._working:
                started, seconds = working
                late = time.monotonic() - started > seconds
                if late or self._over_memory():
                    line = _script_line(traceback.walk_stack(sys._current_frames()[main_thread]))
                    self._send(Reply(problem=too_slow(seconds) if late else TOO_LARGE, line=line, stopped=True))
                    os._exit(0)


def _show_warning(message: Warning | str, category: type[Warning], file: str, line: int, *_: object) -> None:
    if file == SCRIPT_NAME:
        print(f"Line {line}: {category.__name__}: {message}")
    else:
        print(f"{category.__name__}: {message}")


def serve(connection: Any, most_memory: int) -> None:
    warnings.simplefilter("default", UserWarning)
    warnings.showwarning = _show_warning  # type: ignore[assignment]
    _Server(connection, most_memory).serve()
