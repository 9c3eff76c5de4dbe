"""Which way of choosing a size is best? Each way is tried on the same fresh samples of a world."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.sweep import Size, size_array
from guiapp.model.evaluation.curves import AnyWorld
from guiapp.model.evaluation.folds import fold_results_by_size
from guiapp.model.evaluation.inputs import AnyModel, Data, SizeAxis
from guiapp.model.evaluation.metrics import Metric, as_metric
from guiapp.model.processes.parallel import in_parallel
from guiapp.model.streams import Stream
from guiapp.model.worlds.functions import CurveWorld

WAYS = ("split", "folds", "one_error")
"""The ways are a single split, the best mean of k folds, and the one-standard-error rule."""


class ChoosingStudy(NamedTuple):
    """Each array is (samples, ways)."""

    sizes: Floats
    reported: Floats
    """The validation value, or the folds' mean, of the size that was chosen."""
    true: Floats
    """The true value of that size, refitted to the whole sample."""


def choosing_study(
    learner: AnyModel,
    world: AnyWorld,
    m: int,
    held_out: int,
    folds: int,
    repeats: int,
    seed: int = 0,
    sizes: Sequence[Size] | None = None,
    metric: str | Metric = "error",
) -> Iterator[ChoosingStudy]:
    """Yield the study so far, after each sample of m examples. The single split validates on `held_out` of them."""
    axis, chosen_by = SizeAxis(learner, None, sizes), as_metric(metric, isinstance(world, CurveWorld))
    rng = Stream.CHOOSING_STUDY.generator(seed)
    draws = [(index, int(rng.integers(2**62)), rng.permutation(m) < held_out) for index in range(repeats)]

    def try_on_sample(draw: tuple[int, int, Bools]) -> list[Sequence[float]]:
        index, sample_seed, held = draw
        return _try_each_way(axis, world, world.sample(m, sample_seed), held, folds, index, chosen_by)

    rows = []
    for row in in_parallel(try_on_sample, draws, learner.sharing):
        rows.append(row)
        yield ChoosingStudy(*np.array(rows).transpose(1, 0, 2))


def _try_each_way(
    axis: SizeAxis, world: AnyWorld, sample: Data, held: Bools, folds: int, seed: int, metric: Metric
) -> list[Sequence[float]]:
    """Return three lists with an entry for each way: the size chosen, its reported value and its true value."""
    X, y = sample
    fits = axis.fit(X[~held], y[~held])
    values = metric.on_examples(fits, X[held], y[held])
    by_split = metric.best_size(size_array(fits.sizes), values, axis.larger_is_simpler)
    curve = fold_results_by_size(axis, sample, folds, seed, metric.needs).curve(metric)
    chosen = [by_split, curve.best, curve.within_one_error]
    reported = [values[fits.sizes.index(by_split)], *(curve.mean[curve.index(size)] for size in chosen[1:])]
    distinct = sorted(set(chosen))
    true = metric.in_world(axis.learner.sweep(X, y, distinct), world)
    return [chosen, reported, [true[distinct.index(size)] for size in chosen]]
