"""This module keeps recent results for whoever owns the work: a window, a command or the grading of a hand-in."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from threading import Lock
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_in_use: ContextVar["Cache | None"] = ContextVar("cache", default=None)


class Cache:
    """A Cache holds the results of `cached` functions, which go when it does."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._results: defaultdict[Callable[..., Any], OrderedDict[Hashable, Any]] = defaultdict(OrderedDict)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Make `cached` functions on this thread keep their results here, until the block ends."""
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)

    def call(self, function: Callable[..., Result], arguments: tuple[Any, ...], most: int) -> Result:
        with self._lock:
            results = self._results[function]
            if arguments in results:
                results.move_to_end(arguments)
                return results[arguments]
        result = function(*arguments)
        with self._lock:
            results[arguments] = result
            while len(results) > most:
                results.popitem(last=False)
        return result


def cached(most: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep a pure function's latest results in the cache that is in use. With none, every call computes afresh."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def call(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
            cache = _in_use.get()
            return function(*arguments, **named) if named or not cache else cache.call(function, arguments, most)

        return call

    return decorate
