"""Bias and variance of a classifier, over many training sets from one world.

With p the share of fits that say + at a point and f the truth there (0 or 1), variance = p(1 − p) and
bias² = (p − f)². Averaged over the world, error = η + (1 − 2η)(bias² + variance).

Where the classes overlap, f is the best possible rule, and its chance of a mistake, η(x), varies from point to point.
Then η is the mean of η(x), and bias² and variance are means in which each point has the weight 1 − 2η(x).
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from guiapp.model.arrays import Bools, Floats, as_whole
from guiapp.model.core.learner import Learner, as_learner
from guiapp.model.core.sweep import Size, Tally
from guiapp.model.processes.parallel import in_parallel
from guiapp.model.worlds.world import World

GRID = 48
"""The maps have this many cells along each side."""

PROBES = 4096
"""The totals are averaged over this many points."""

PROBE_LINES = 320
"""Probes are moved onto this many rows and columns, which lets a batch of trees vote a box at a time."""

MOST_EXAMPLES = 10_000_000
"""This limits the examples in all the training sets together."""


@dataclass(frozen=True, eq=False)
class BiasVariance:
    """Each array has a first axis that runs over `sizes`. Indexing gives the result at one size, without that axis.

    bias2 and variance are unscaled. The maps are over `world.grid(GRID)`, with row 0 at the bottom.
    """

    sizes: tuple[Size, ...]
    bias2: Any
    variance: Any
    error: Any
    """The mean true error, noise included."""
    training_error: Any
    noise: float
    repeats: int
    vote_map: Floats = field(repr=False)
    """The share of fits that say +."""
    bias2_map: Floats = field(repr=False)
    variance_map: Floats = field(repr=False)

    @property
    def _arrays(self) -> dict[str, Any]:
        return {name: values for name, values in vars(self).items() if isinstance(values, np.ndarray)}

    def __getitem__(self, index: int) -> Self:
        at = {name: values[index] if values.ndim > 1 else values.item(index) for name, values in self._arrays.items()}
        return replace(self, sizes=(self.sizes[index],), **at)

    def joined(self, other: Self) -> Self:
        """Return these results and those of the same training sets at other sizes, all in order of size."""
        order = np.argsort(sizes := self.sizes + other.sizes)
        theirs = other._arrays
        arrays: Any = {name: np.concatenate([own, theirs[name]])[order] for name, own in self._arrays.items()}
        return replace(self, sizes=tuple(sorted(sizes)), **arrays)


@dataclass(frozen=True, eq=False)
class ClassifierStudy:
    """A study sums up the fits to a seed's first training sets. Adding them in any chunks gives the same result."""

    learner: Learner
    world: World
    m: int
    seed: int = 0
    sizes: Sequence[Size] | None = None
    """None fits the learner as it is set."""
    repeats: int = 0
    _votes: Floats | float = field(default=0.0, repr=False)
    """(sizes, probes and then cells): how many fits say +."""
    _mistakes: Floats | float = field(default=0.0, repr=False)

    def __post_init__(self) -> None:
        as_whole(self.m, "m", 1)

    def add(self, count: int = 1) -> Self:
        """Return this study with the next `count` training sets fitted too."""
        as_whole(count, "repeats", 1)
        self.learner.check_study((self.repeats + count) * self.m, self.world.feature_count, self.sizes)
        return deque(growing([self], self.repeats + count), maxlen=1)[0]

    def _with(self, tally: Tally, count: int) -> Self:
        """Return this study with the tally of its next `count` training sets."""
        return replace(
            self,
            repeats=self.repeats + count,
            _votes=self._votes + np.rint(tally.votes * count),
            _mistakes=self._mistakes + np.rint(tally.training_error * count * self.m),
        )

    @cached_property
    def by_size(self) -> BiasVariance:
        """Return the parts of the error at each size, from the training sets so far."""
        if not self.repeats:
            raise ValueError("add a training set first")
        world = self.world
        # p is the share of fits that say +. The probes come first and give the means; the cells then give the maps.
        at_probes, at_cells = np.split(np.divide(self._votes, self.repeats), [PROBES], axis=1)
        points, truth = _places(world.noiseless)
        weights = None
        if world.overlaps:
            # Disagreeing with the best rule adds |2·P(+) − 1| to the chance of a mistake at a point.
            weights = abs(2 * world.noiseless.probability(points[:PROBES]) - 1)
        bias2 = np.average((at_probes - truth[:PROBES]) ** 2, axis=1, weights=weights)
        variance = np.average(at_probes * (1 - at_probes), axis=1, weights=weights)
        noise = world.best_error
        vote_map = at_cells.reshape(-1, GRID, GRID)
        truth_map = truth[PROBES:].reshape(GRID, GRID)
        return BiasVariance(
            sizes=(0,) if self.sizes is None else tuple(self.sizes),
            bias2=bias2,
            variance=variance,
            error=noise + (1 - 2 * noise) * (bias2 + variance),
            training_error=np.divide(self._mistakes, self.repeats * self.m),
            noise=noise,
            repeats=self.repeats,
            vote_map=vote_map,
            bias2_map=(vote_map - truth_map) ** 2,
            variance_map=vote_map * (1 - vote_map),
        )


Study = TypeVar("Study", bound=ClassifierStudy)


class _Batch(NamedTuple):
    X: Floats
    y: Bools
    sizes: Sequence[Size] | None


def growing(studies: Sequence[Study], total: int) -> Iterator[Study]:
    """Add training sets to each study in turn until it has `total`, and yield it after each batch of them.

    The studies differ only in their sizes, and in how many sets they already have.
    """
    if all(study.repeats >= total for study in studies):
        return
    learner, world, m = studies[0].learner, studies[0].world, studies[0].m
    _refuse_too_many(total, m, world.feature_count)
    X, y = world.samples(total, m, studies[0].seed)
    at_once = learner.sets_at_once(m, world.feature_count)
    batches, owners = [], []
    for index, study in enumerate(studies):
        for start in range(study.repeats, total, at_once):
            batches.append(_Batch(X[start : start + at_once], y[start : start + at_once], study.sizes))
            owners.append(index)
    latest, tally_of = list(studies), partial(_tally, learner, _places(world.noiseless)[0])
    for index, batch, tally in zip(owners, batches, in_parallel(tally_of, batches, learner.sharing), strict=True):
        latest[index] = latest[index]._with(tally, len(batch.y))
        yield latest[index]


def _tally(learner: Learner, probes: Floats, batch: _Batch) -> Tally:
    return learner.tally(batch.X, batch.y, probes, batch.sizes)


def _refuse_too_many(total: int, m: int, features: int) -> None:
    if total * m > MOST_EXAMPLES:
        raise ValueError(f"{total:,} training sets of {m:,} are more than {MOST_EXAMPLES:,} examples in all")
    if total * m * features > 2 * MOST_EXAMPLES:
        raise ValueError(
            f"{total:,} training sets of {m:,} examples with {features} features are "
            f"more than {2 * MOST_EXAMPLES:,} values in all"
        )


@lru_cache(maxsize=4)
def _places(world: World) -> tuple[Floats, Bools]:
    """Return the probes and then the cell centres, and the truth at each.

    Each cell has random values of the useless features, so a map is speckled where those decide.
    """
    low, step = world.plane.low, world.plane.span / PROBE_LINES
    probes = low + (np.floor((world.probes(PROBES)[:, :2] - low) / step) + 0.5) * step
    points = np.concatenate([probes, world.grid(GRID)[0]])
    points = np.column_stack([points, world.probes(len(points))[:, 2:]])
    return points, world.truth(points)


def bias_variance(learner: object, world: World, m: int = 100, repeats: int = 200, seed: int = 0) -> BiasVariance:
    """Fit a learner, or any object with `fit` and `predict`, to `repeats` training sets of m examples each."""
    return ClassifierStudy(as_learner(learner), world, m, seed).add(repeats).by_size[0]
