"""Every use of a seed is named here, and takes its random numbers from here.

Users often give one seed, such as 0, to several things. If two uses then drew the same numbers, a "random" order of a
sample could follow its points' colours. So a new use adds a member to `Stream`, which gives it numbers of its own.
"""

import zlib
from collections.abc import Callable
from enum import Enum, unique

import numpy as np

from guiapp.model.arrays import as_whole


@unique
class Stream(Enum):
    """Each member is one use of a seed. Its value selects its numbers, so a released value never changes."""

    WORLD_SAMPLE = "world sample"
    WORLD_TEST_POINTS = "world test points"
    USELESS_FEATURES = "useless features"
    USELESS_TEST_FEATURES = "useless test features"
    USELESS_PROBE_FEATURES = "useless probe features"
    CURVE_PLACES = "curve places"
    CURVE_NOISE = "curve noise"
    CURVE_TEST_POINTS = "curve test points"
    BRUSH = "brush"
    PAINTED_FEATURES = "painted features"
    ADDED_FEATURES = "added features"

    VALIDATION_ROWS = "validation rows"
    TEST_ROWS = "test rows"
    EVENLY_SPACED_TEST_ROWS = "evenly spaced test rows"
    FOLDS = "folds"
    LEARNING_CURVE = "learning curve"
    RESAMPLES = "resamples"
    CHOOSING_STUDY = "choosing study"
    IMPORTANCE = "importance"
    BEST_PAIRS = "best pairs"

    NETWORK_WEIGHTS = "network weights"
    NETWORK_TRAINING = "network training"
    MINI_BATCHES = "mini-batches"
    STARTER_BAGGING = "starter bagging"

    TRIALS = "trials"
    STRIP_TRIALS = "strip trials"
    BAD_BOXES = "bad boxes"
    ARRANGEMENTS = "arrangements"
    SHUFFLED_LABELS = "shuffled labels"
    LEAKAGE = "leakage"

    def generator(self, seed: int, *indices: int, skip: int = 0) -> np.random.Generator:
        """Return a new generator, which gives the same numbers whenever its arguments are the same.

        The indices tell repeats of one use apart, such as training sets. `skip` leaves out that many uniform numbers.
        """
        bits = np.random.PCG64(self._seed_sequence(seed, *indices))
        return np.random.Generator(bits.advance(skip) if skip else bits)

    def _seed_sequence(self, seed: int, *indices: int) -> np.random.SeedSequence:
        seed = as_whole(seed, "seed", 0)
        if self in RELEASED:
            return np.random.SeedSequence(RELEASED[self](seed, *indices))
        return np.random.SeedSequence(seed, spawn_key=(zlib.crc32(self.value.encode()), *indices))


RELEASED: dict[Stream, Callable[..., list[int]]] = {
    Stream.WORLD_SAMPLE: lambda seed: [seed],
    Stream.CURVE_PLACES: lambda seed, index: [seed, index, 2],
    Stream.CURVE_NOISE: lambda seed, index: [seed, index, 3],
    Stream.BRUSH: lambda points, last_key: [points, last_key],
    Stream.VALIDATION_ROWS: lambda seed: [seed, 1],
    Stream.EVENLY_SPACED_TEST_ROWS: lambda seed: [seed, 4],
    Stream.FOLDS: lambda seed: [seed],
    Stream.RESAMPLES: lambda seed: [seed, 2],
    Stream.CHOOSING_STUDY: lambda seed: [seed, 5],
    Stream.BEST_PAIRS: lambda seed: [seed],
    Stream.NETWORK_WEIGHTS: lambda seed: [seed],
    Stream.STARTER_BAGGING: lambda seed: [seed],
    Stream.TRIALS: lambda seed: [seed],
    Stream.STRIP_TRIALS: lambda seed, trial: [seed, trial],
    Stream.BAD_BOXES: lambda seed: [seed],
    Stream.ARRANGEMENTS: lambda seed, m: [seed, m],
    Stream.SHUFFLED_LABELS: lambda seed, shuffles: [seed, shuffles],
}
"""These uses keep the numbers that saved scenes and marks were made with. Add nothing to this table.

Some of them share numbers, and numpy reads [seed, 0] as [seed]. `tests/model/test_streams.py` checks that this biases
no figure.
"""
