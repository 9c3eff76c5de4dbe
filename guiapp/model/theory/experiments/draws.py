"""Random numbers laid out by trial, so that a trial is the same alone or in a chunk of any size."""

import math
from collections.abc import Iterator

from guiapp.model.arrays import Floats
from guiapp.model.progress import checkpoint
from guiapp.model.streams import Stream

CHUNK_WORK = 100_000
"""A chunk has about this many array elements. It takes a few milliseconds, and fits the processor's cache."""


def uniforms(seed: int, trials: range, *shape: int) -> Floats:
    """Return a (trials, *shape) array in [0, 1). Each trial owns one stretch of the seed's stream."""
    rng = Stream.TRIALS.generator(seed, skip=trials.start * math.prod(shape))
    return rng.random((len(trials), *shape))


def chunks(count: int, work_per_trial: int) -> Iterator[range]:
    """Yield trials 0 to count − 1 in pieces, with a chance to cancel before each."""
    size = max(1, CHUNK_WORK // work_per_trial)
    for start in range(0, count, size):
        checkpoint(start / count)
        yield range(start, min(start + size, count))
