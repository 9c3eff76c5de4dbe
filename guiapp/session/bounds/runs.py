"""Runs the Bounds page's experiments: from a BoundsState to immutable results that fill in as trials finish."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.theory import bounds, counting
from guiapp.model.theory.experiments.histogram import Histogram, next_trial
from guiapp.model.theory.experiments.learning import BoxLearning
from guiapp.model.theory.experiments.means import SampleMeans, tail
from guiapp.model.theory.experiments.survival import Survival, bad_boxes, surviving_share
from guiapp.session.bounds.state import LONGEST_SURVIVAL, BoundsState
from guiapp.session.experiments.trials import so_far

SURVIVAL_EXPERIMENTS = ("survival", "union")
LEARNING_EXPERIMENTS = ("consistent", "inconsistent", "pac", "broken")
MEANS_EXPERIMENTS = ("hoeffding", "best")


@dataclass(frozen=True, eq=False)
class SurvivalRun:
    state: BoundsState
    done: int
    m: int
    count: int
    """The number of bad boxes, k."""
    lifetimes: Ints
    measured: Floats
    """The share of trials with a survivor after 0, 1, … examples."""
    predicted: Floats
    """k(1 − ε)^m for m = 0, 1, …"""
    exponential: Floats
    """k·e^(−εm) for m = 0, 1, …"""

    @property
    def survivals(self) -> int:
        return int((self.lifetimes >= self.m).sum())

    def next_survivor(self, after: int) -> int:
        return next_trial(np.flatnonzero(self.lifetimes >= self.m), after)


@dataclass(frozen=True, eq=False)
class LearningRun:
    state: BoundsState
    done: int
    m: int
    histogram: Histogram
    """It counts the true error less the training error. Its limit is the bound."""
    mean_training: float
    mean_true: float
    vacuous: bool
    """Whether the bound on the true error is 1 or more at the mean training error."""


@dataclass(frozen=True, eq=False)
class MeansRun:
    state: BoundsState
    done: int
    histogram: Histogram
    """It counts the true error less the lowest training error. Its limit is ε, or the bound with ln|H|."""
    mean_gap: float
    single_limit: float
    """The gap that one hypothesis passes with probability at most δ."""
    past_single: float
    """The share of trials whose gap reaches `single_limit`."""
    gaps: Floats
    measured: Floats
    """The share of trials that reach each of the gaps."""
    allowed: Floats
    """Hoeffding's bound on that share, for one hypothesis."""
    allowed_at_gap: float


Run = SurvivalRun | LearningRun | MeansRun

TINY = 1e-300
"""This stands for a bound that is too small for a float, since no bound is ever zero."""


def runs(state: BoundsState) -> Iterator[Run]:
    """Yield ever fuller results. The last has every trial, and is the same however the work was divided."""
    if state.experiment in SURVIVAL_EXPERIMENTS:
        return _survival_runs(state)
    if state.experiment in LEARNING_EXPERIMENTS:
        return _learning_runs(state)
    if state.experiment in MEANS_EXPERIMENTS:
        return _means_runs(state)
    raise ValueError(f"{state.experiment} has no trials to run")


def finished_run(state: BoundsState) -> Run:
    return deque(runs(state), maxlen=1)[0]


def survival_of(state: BoundsState) -> tuple[Survival, int]:
    """Return the boxes on trial, and the m that they must survive."""
    if state.experiment == "union":
        boxes, m = _bad_boxes(state.bad_error, state.bad_boxes), state.union_m
    else:
        boxes, m = _bad_boxes(state.bad_error, state.bad_box)[-1:], state.survival_m
    return Survival(boxes, LONGEST_SURVIVAL, state.seed), m


def learning_of(state: BoundsState) -> BoxLearning:
    match state.experiment:
        case "inconsistent":
            return BoxLearning(state.m, state.grid, state.truth == "disc", state.noise, seed=state.seed)
        case "pac" if state.space == "real":
            return BoxLearning(bounds.box_sample_size(state.epsilon, state.delta), None, seed=state.seed)
        case "pac":
            return BoxLearning(bounds.sample_size(state.epsilon, ln_h(state), state.delta), state.grid, seed=state.seed)
        case "broken" if state.flaw == "part":
            return BoxLearning(state.m, state.grid, coverage=state.coverage, seed=state.seed)
        case "broken":
            return BoxLearning(state.m, state.grid, distinct=state.distinct, seed=state.seed)
    return BoxLearning(state.m, state.grid, seed=state.seed)


def means_of(state: BoundsState) -> SampleMeans:
    return SampleMeans(state.m, state.true_error, state.hypotheses if state.experiment == "best" else 1, state.seed)


def space_size(state: BoundsState) -> int:
    """Return the number of hypotheses, |H|."""
    return state.hypotheses if state.experiment == "best" else counting.grid_boxes(state.grid)


def ln_h(state: BoundsState) -> float:
    return math.log(space_size(state))


def gap_bound(state: BoundsState, m: int) -> float:
    """Return how far the true error may lie above the training error, by the bound that this experiment tests."""
    if state.experiment == "inconsistent":
        return bounds.agnostic(0, m, ln_h(state), state.delta, loose=state.form == "m", two_sided=state.two_sided)
    if state.experiment == "pac" and state.space == "real":
        return bounds.tightest_box(m, state.delta)
    return bounds.consistent(m, ln_h(state), state.delta)


_bad_boxes = lru_cache(maxsize=8)(bad_boxes)


def _gaps(state: BoundsState, signed: Floats) -> Floats:
    return np.abs(signed) if state.two_sided else signed


def _survival_runs(state: BoundsState) -> Iterator[SurvivalRun]:
    survival, m = survival_of(state)
    count, sizes = len(survival.boxes), np.arange(survival.horizon + 1)
    predicted = np.array([bounds.survival(state.bad_error, size, count) for size in sizes.tolist()])
    exponential = count * np.exp(-state.bad_error * sizes)
    for lifetimes in so_far(survival.run(state.trials), state.trials):
        measured = surviving_share(lifetimes, survival.horizon)
        yield SurvivalRun(state, len(lifetimes), m, count, lifetimes, measured, predicted, exponential)


def _learning_runs(state: BoundsState) -> Iterator[LearningRun]:
    learning = learning_of(state)
    limit = state.epsilon if state.experiment == "pac" else gap_bound(state, learning.m)
    grain = 1 / learning.grid**2 if learning.grid and learning.realisable else 0.0
    pairs = (np.column_stack([chunk.training, chunk.true]) for chunk in learning.run(state.trials))
    for errors in so_far(pairs, state.trials):
        training, true = errors.mean(0).tolist()
        histogram = Histogram.of(_gaps(state, errors[:, 1] - errors[:, 0]), limit, grain)
        yield LearningRun(
            state, len(errors), learning.m, histogram, training, true, bounds.is_vacuous(training + limit)
        )


def _means_runs(state: BoundsState) -> Iterator[MeansRun]:
    many = state.experiment == "best"
    means = means_of(state)
    single_limit = bounds.agnostic(0, state.m, 0, state.delta)
    limit = bounds.agnostic(0, state.m, ln_h(state), state.delta) if many else state.gap
    # Far enough to show ε, and for the bound to fall below one trial in all of them.
    reach = max(1.1 * state.gap, bounds.agnostic(0, state.m, 0, 1 / state.trials))
    gaps = np.arange(math.ceil(1000 * min(reach, 1)) + 1) / 1000
    allowed = np.maximum([bounds.hoeffding(gap, state.m, two_sided=state.two_sided) for gap in gaps], TINY)
    for signed in so_far(means.run(state.trials), state.trials):
        values = _gaps(state, signed)
        yield MeansRun(
            state,
            len(values),
            Histogram.of(values, limit, 1 / state.m, ties_fail=True),
            float(values.mean()),
            single_limit,
            float((values >= single_limit).mean()),
            gaps,
            tail(values, gaps),
            allowed,
            bounds.hoeffding(state.gap, state.m, two_sided=state.two_sided),
        )
