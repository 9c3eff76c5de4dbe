"""Each of a forest's random draws is a hash of what it is about, so changing one point leaves the others alone.

The hashes share no numbers with the generators of `model.streams`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Floats, Ints
from guiapp.model.progress import checkpoint

Seeds = NDArray[np.uint64]

_ROW_BITS, _TIME_BITS = 23, 27
"""A draw packs [tree, time, row] into one integer. That leaves room for 8,192 trees."""


class RandomFeatures(NamedTuple):
    """Each node is to try only `tries` features, chosen at random. Each tree has a seed for these choices."""

    tries: int
    seeds: Seeds


def hashed(values: Seeds) -> Seeds:
    """Take one step of the SplitMix64 generator."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values ^= values >> np.uint64(shift)
        values *= np.uint64(factor)
    return values ^ (values >> np.uint64(31))


def tree_seeds(seed: int, trees: int) -> Seeds:
    start = hashed(np.array([int(seed) % 2**64], dtype=np.uint64))
    return hashed(np.add(start, np.arange(trees, dtype=np.uint64), dtype=np.uint64))


def shuffled_features(seeds: Seeds, features: int, count: int) -> Ints:
    """Put each node's features in a random order, and return the first `count` of them as (nodes, count).

    The very first comes from the top of the node's seed, and the rest from hashes of it.
    """
    first = (((seeds >> np.uint64(32)) * np.uint64(features)) >> np.uint64(32)).astype(np.intp)
    if count == 1:
        return first[:, None]
    keys = hashed(seeds[:, None] ^ hashed(np.arange(features, dtype=np.uint64)))
    keys[np.arange(len(seeds)), first] = 0
    return keys.argsort(axis=1)[:, :count]


def bootstrap(X: Floats, seeds: Seeds) -> Ints:
    """Draw m rows with replacement for each seed, and return them as (trees, m).

    Each point is drawn at the times of a Poisson process of its own, and a sample is the first m of all these draws.
    That equals m independent, uniform picks. But a new point only adds its own draws, and pushes out the last few.
    """
    trees, m = len(seeds), len(X)
    if not m:
        return np.empty((trees, 0), dtype=np.intp)
    # For each pair of a tree and a point: its generator, and e^(−time) of its latest draw.
    pair = ((np.arange(trees)[:, None] << (_TIME_BITS + _ROW_BITS)) + np.arange(m)).ravel()
    state, decay = (seeds[:, None] ^ _point_seeds(X)).ravel(), np.ones(trees * m)
    late = np.exp(-1 - 7 / np.sqrt(m) - 25 / m)  # the chance of fewer than m draws by then is below 10⁻¹¹
    found = []
    while len(pair):
        checkpoint()
        state = hashed(state)
        decay *= (state >> np.uint64(11)).view(np.int64) * 2.0**-53
        early = (decay > late).nonzero()[0]
        pair, state, decay = pair.take(early), state.take(early), decay.take(early)
        found.append(pair + (((1 - decay) * (2**_TIME_BITS - 1)).astype(np.int64) << _ROW_BITS))
    draws = np.sort(np.concatenate(found))
    firsts = draws.searchsorted(np.arange(trees) << (_TIME_BITS + _ROW_BITS))
    return draws.take(firsts[:, None] + np.arange(m), mode="clip") & (2**_ROW_BITS - 1)


@np.errstate(over="ignore")
def _point_seeds(X: Floats) -> Seeds:
    """Seed each point by its first two features.

    They are measured against the first two distinct values, so that units cannot matter.
    """
    place = np.zeros(len(X), dtype=np.int64)
    for values in X.T[:2]:
        offsets = values / 2 - values[0] / 2
        unit = offsets[(offsets != 0).argmax()] or 1.0
        place = (place << 16) + np.rint(np.arctan(offsets / unit) * 4096).astype(np.int64)
    # Points in one place are told apart by their order.
    order = place.argsort(kind="stable")
    place[order] += (np.arange(len(X)) - place[order].searchsorted(place[order])) << 32
    return hashed(place.view(np.uint64))
