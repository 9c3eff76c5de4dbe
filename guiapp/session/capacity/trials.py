"""The VC bound and the four strips, as trials."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.progress import part
from guiapp.model.theory import bounds, counting
from guiapp.model.theory.experiments.histogram import Histogram, next_trial
from guiapp.model.theory.experiments.real_valued import RealValuedLearning
from guiapp.model.theory.experiments.strips import TRUTH, Strips
from guiapp.model.theory.experiments.survival import surviving_share
from guiapp.model.theory.experiments.trial_boxes import tightest_boxes
from guiapp.model.theory.experiments.truths import true_errors
from guiapp.model.theory.shattering.spaces import SPACES
from guiapp.session.cache import cached
from guiapp.session.capacity.state import MOST_EXAMPLES, CapacityState
from guiapp.session.experiments.trials import SWEEP_TRIALS, Trial, learning_trial, on_plane, rects, so_far

EXAMPLES = np.array([10, 20, 50, 100, 200, 500, 1000, 2000, 5000, MOST_EXAMPLES])


@dataclass(frozen=True, eq=False)
class VcRun:
    state: CapacityState
    done: int
    d: int
    labellings: int
    """Sauer's sum at 2m."""
    histogram: Histogram
    """It counts the true error less the training error. Its limit is the VC bound."""
    finite: float
    measured: float
    """The gap that a share 1 − δ of the trials stay within, which is what the bounds limit."""
    mean_training: float
    mean_true: float


@dataclass(frozen=True, eq=False)
class GapsByExamples:
    measured: Floats
    vc: Floats
    finite: Floats


def _learning(state: CapacityState) -> RealValuedLearning:
    return RealValuedLearning(state.vc_space, state.m, state.noise, state.seed)


def _bounds(state: CapacityState, m: int) -> tuple[float, float]:
    """Return two bounds on the gap: the VC bound, and the finite bound for the same shapes on a grid."""
    size = (counting.grid_boxes if state.vc_space == "box" else counting.grid_stumps)(state.grid)
    vc = bounds.vc(0, m, SPACES[state.vc_space].vc_dimension, state.delta)
    return vc, bounds.agnostic(0, m, math.log(size), state.delta)


def vc_runs(state: CapacityState) -> Iterator[VcRun]:
    """Yield ever fuller results, of which the last has every trial."""
    d, (limit, finite) = SPACES[state.vc_space].vc_dimension, _bounds(state, state.m)
    pairs = (np.column_stack([chunk.training, chunk.true]) for chunk in _learning(state).run(state.trials))
    for errors in so_far(pairs, state.trials):
        gaps, labellings = errors[:, 1] - errors[:, 0], counting.sauer(2 * state.m, d)
        measured = float(np.quantile(gaps, 1 - state.delta))
        yield VcRun(
            state, len(gaps), d, labellings, Histogram.of(gaps, limit), finite, measured, *errors.mean(0).tolist()
        )


def vc_trial(state: CapacityState) -> Trial:
    return learning_trial(_learning(state), state.shown_trial)


def gaps_by_examples(state: CapacityState) -> GapsByExamples:
    vc, finite = np.array([_bounds(state, m) for m in EXAMPLES.tolist()]).T
    return GapsByExamples(np.quantile(_gaps(replace(_learning(state), m=1)), 1 - state.delta, axis=1), vc, finite)


@cached(8)
def _gaps(learning: RealValuedLearning) -> Floats:
    """Return the true error less the training error, (sizes, trials)."""
    gaps = []
    for index, m in enumerate(EXAMPLES.tolist()):
        with part(index, len(EXAMPLES)):
            gaps.append(
                np.concatenate([each.true - each.training for each in replace(learning, m=m).run(SWEEP_TRIALS)])
            )
    return np.array(gaps)


@dataclass(frozen=True, eq=False)
class StripsRun:
    state: CapacityState
    sufficient: int
    """(4/ε)·ln(4/δ), rounded up."""
    waits: Ints
    """(trials,): the most examples with which a strip is still empty."""
    empty: Floats
    """The share of trials with an empty strip after 0, 1, … examples."""
    failed: Floats
    """The share with a true error over ε after 0, 1, … examples."""
    allowed: Floats
    """4(1 − ε/4)^m for m = 0, 1, …"""

    @property
    def with_empty_strip(self) -> Ints:
        return np.flatnonzero(self.waits >= self.state.strips_m)

    def next_with_empty_strip(self, after: int) -> int:
        return next_trial(self.with_empty_strip, after)


def strips_run(state: CapacityState) -> StripsRun:
    # Far enough for the smallest δ, so that moving δ or m seldom needs new trials.
    horizon = max(state.strips_m, math.ceil(1.1 * bounds.box_sample_size(state.epsilon, 0.01)))
    waits = _waits(Strips(state.epsilon, state.seed), state.trials, horizon)
    empty, failed = (surviving_share(each, horizon) for each in waits.T)
    allowed = np.array([bounds.empty_strip(state.epsilon, m) for m in range(horizon + 1)])
    return StripsRun(state, bounds.box_sample_size(state.epsilon, state.delta), waits[:, 0], empty, failed, allowed)


@cached(4)
def _waits(strips: Strips, trials: int, horizon: int) -> Ints:
    return np.concatenate(list(strips.run(trials, horizon)))


def strips_trial(state: CapacityState) -> Trial:
    strips, number = Strips(state.epsilon, state.seed), state.shown_trial
    x, y, positive = strips.examples(range(number, number + 1), state.strips_m)
    boxes, counts = tightest_boxes(x, y, positive, None), strips.hits(number, state.strips_m).sum(axis=1)
    return Trial(
        number,
        on_plane(np.column_stack([x[0], y[0]])),
        positive[0],
        np.zeros_like(positive[0]),
        on_plane(TRUTH.outline()),
        rects(boxes[boxes.any(1)]),
        float(true_errors(TRUTH, boxes)[0]),
        strips=tuple(zip(rects(strips.boxes), counts.tolist(), strict=True)),
    )
