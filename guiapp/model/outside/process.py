"""The fits of outside code live in a child process, which can be killed without harm to the user's work."""

import itertools
import weakref
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Lock, Thread, current_thread
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats, as_points
from guiapp.model.core.hypothesis import BlackBox, Hypothesis, Score, outside_score
from guiapp.model.core.learner import CannotFit, FitStopped
from guiapp.model.core.sweep import SizeSweep, scores_of
from guiapp.model.model_scores import ModelScores, ScoreMethod
from guiapp.model.outside import in_background
from guiapp.model.outside.own_lines import in_own_lines
from guiapp.model.outside.recipes import Estimator, Recipe, Script
from guiapp.model.outside.server import MOST_OUTPUT, Reply, Request, Training, serve, too_slow
from guiapp.model.processes.child import ChildProcess
from guiapp.model.processes.parallel import POOL_THREAD, Sharing, in_parallel
from guiapp.model.progress import checkpoint
from guiapp.model.worlds.world import World

MOST_MEMORY = 2 * 1024**3
_PAIRS_AT_ONCE = 8_000_000
"""A request has at most this many pairs of a training point and a point to label. Code often makes an array of them.

With more than two features, it has fewer in proportion.
"""

_fit_numbers = itertools.count()


class CodeFailed(CannotFit):
    """Outside code raised an exception or gave a wrong kind of answer."""

    def __init__(self, message: str, code: str = "", output: str = "") -> None:
        super().__init__(message)
        self.code, self.output = code, output


class CodeStopped(CodeFailed, FitStopped):
    """Outside code ran out of time or memory, or crashed."""


class Client:
    """A client talks to one child process, which it starts when it is needed. Threads take turns with it."""

    def __init__(self) -> None:
        self.unwanted_fits: deque[int] = deque()
        self._held_fits: set[int] = set()
        self._turn = Lock()
        self._child: ChildProcess | None = None

    def ask(self, fit: "RemoteFit", points: Floats, wants_scores: bool) -> Reply:
        """Ask for the labels or the scores of these points. The child makes the fit first if it lacks it."""
        while not self._turn.acquire(timeout=0.01):
            checkpoint()
        try:
            reply = self._exchange(fit, points, wants_scores)
        except TimeoutError:
            reply = Reply(problem=too_slow(fit.seconds), stopped=True)
        except (EOFError, OSError, msgspec.DecodeError):
            reply = Reply(problem="It crashed, and its process ended.", stopped=True)
        except BaseException:  # The work is cancelled, and the caller need not wait for it.
            Thread(target=self._abandon, daemon=True).start()
            raise
        self._end_turn(reply)
        return reply

    def _exchange(self, fit: "RemoteFit", points: Floats, wants_scores: bool) -> Reply:
        if not (self._child and self._child.alive):
            self._held_fits.clear()
            self._child = ChildProcess(serve, MOST_MEMORY)
        unwanted = [self.unwanted_fits.popleft() for _ in range(len(self.unwanted_fits))]
        self._held_fits.difference_update(unwanted)
        training = None if fit.number in self._held_fits else fit.training
        request = Request(fit.number, training, points, fit.seconds, unwanted, wants_scores)
        reply = msgspec.msgpack.decode(self._child.ask(request, fit.seconds), type=Reply)
        if not reply.problem:
            self._held_fits.add(fit.number)
        return reply

    def _abandon(self) -> None:
        reply = Reply(stopped=True)
        if self._child and (late_reply := self._child.abandon()):
            with suppress(msgspec.DecodeError):
                reply = msgspec.msgpack.decode(late_reply, type=Reply)
        self._end_turn(reply)

    def _end_turn(self, reply: Reply) -> None:
        if reply.stopped and self._child:
            self._child.kill()
            self._child = None
        self._turn.release()


CLIENTS = {"foreground": Client(), "background": Client()}
"""There are two, so that the plots never make the plane wait. Each thread of the pool of cores adds its own."""


def current_client() -> Client:
    if (thread := current_thread().name).startswith(POOL_THREAD):
        return CLIENTS.setdefault(thread, Client())
    return CLIENTS["background" if in_background.get() else "foreground"]


class RemoteFit(BlackBox):
    """This hypothesis lives in a child process. If that has ended, it is fitted again when it is next asked."""

    def __init__(self, recipe: Recipe, X: Floats, y: Bools, seconds: float, name: str) -> None:
        self.number, self.seconds, self._name = next(_fit_numbers), seconds, name
        self.landmarks = X.copy()
        self.training = Training(recipe, self.landmarks, y.copy())
        self.client = current_client()
        weakref.finalize(self, self.client.unwanted_fits.append, self.number)
        self.output = ""
        """This is what the code has printed, with its warnings."""
        self._score_method: ScoreMethod | None = None
        self.decide(X[:16])  # A fit that fails must fail now.

    @property
    def feature_count(self) -> int:
        return self.training.X.shape[1]

    def decide(self, X: Floats) -> Bools:
        return self._answers(X, wants_scores=False) != 0

    @property
    def score(self) -> Score | None:
        if self._score_method is None:
            return None
        return outside_score(ModelScores(self._score_method, partial(self._answers, wants_scores=True)))

    def _answers(self, X: Floats, wants_scores: bool) -> NDArray:
        """Ask the child for the points' scores, or for their labels as bytes."""
        X = as_points(X, self.feature_count)
        answers = np.empty(len(X), dtype=np.float64 if wants_scores else np.uint8)
        at_once = max(64, 2 * _PAIRS_AT_ONCE // max(self.training.X.size, 2 * len(self.training.y)))
        for start in range(0, len(X), at_once):
            checkpoint()
            points = X[start : start + at_once]
            reply = self.client.ask(self, points, wants_scores)
            self.output = (self.output + reply.output)[: MOST_OUTPUT + len("\n…\n")]
            if reply.problem or len(reply.answers) != len(points) * answers.itemsize:
                raise self._failure(reply)
            answers[start : start + at_once] = np.frombuffer(reply.answers, dtype=answers.dtype)
            self._score_method = reply.score_method
        return answers

    def _failure(self, reply: Reply) -> CodeFailed:
        recipe, problem = self.training.recipe, reply.problem
        failure = CodeStopped if reply.stopped else CodeFailed
        if reply.line and isinstance(recipe, Script):
            if own := in_own_lines(recipe.source, reply.line, problem):
                return failure(*own, self.output)
            code = "".join(recipe.source.split("\n")[reply.line - 1 : reply.line])
            return failure(f"{self._name}, line {reply.line}: {problem}", code.strip(), self.output)
        if isinstance(recipe, Estimator):
            problem = problem.partition("\n")[0][:300]
            if recipe.standardise and "Negative values" in problem:
                problem += " Standardised features are partly negative, so switch standardising off."
        return failure(f"{self._name}: {problem}", output=self.output)


class RemoteSweep(SizeSweep):
    """These fits may live in several child processes, which can answer side by side."""

    def predictions(self, X: Floats) -> Bools:
        return self._of_each(lambda hypothesis: hypothesis.decide(X))

    def scores(self, X: Floats) -> Floats:
        return self._of_each(lambda hypothesis: scores_of(hypothesis, X))

    def disagreements(self, world: World) -> Floats:
        return self._of_each(lambda hypothesis: hypothesis.disagreement(world))

    def _of_each(self, measure: Callable[[Hypothesis], Any]) -> NDArray:
        by_client = defaultdict(list)
        for fit in self.hypotheses:
            by_client[fit.client if isinstance(fit, RemoteFit) else None].append(fit)

        def measure_all(fits: list[Hypothesis]) -> dict[int, Any]:
            return {id(fit): measure(fit) for fit in fits}

        found: dict[int, Any] = {}
        for some in in_parallel(measure_all, list(by_client.values()), Sharing.IN_THREAD):
            found |= some
        return np.array([found[id(fit)] for fit in self.hypotheses])
