"""What the Bias and variance page shows. One run covers every model size, so choosing a size costs nothing."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.learner import Learner
from guiapp.model.core.sweep import Size, simplest_within
from guiapp.model.evaluation.bias_variance import BiasVariance, Study
from guiapp.model.evaluation.regression_bias_variance import CurveStudy, study_curves
from guiapp.model.learners.regression import PolynomialRegression
from guiapp.model.progress import part
from guiapp.model.worlds.functions import CurveWorld
from guiapp.model.worlds.world import World
from guiapp.session.bias_variance.state import BiasVarianceState, ClassifierScene
from guiapp.session.cache import cached
from guiapp.session.shading import Shading, shade
from guiapp.session.text.phrases import counted
from guiapp.session.text.sizes import size_text

FITS_SHOWN = 7
"""How many of a classifier's latest fits are drawn."""
NO_LIMIT = 10**9
"""Stands for a size of None: no model reaches it."""
_MOST_SIZES = 60
_BATCH_SECONDS = 0.15


class Plan(NamedTuple):
    """All that a run depends on, but for the number of training sets."""

    world: CurveWorld | World
    m: int
    seed: int
    learner: Any
    """A PolynomialRegression in a CurveWorld, and a Learner in any other."""
    sizes: tuple[Size, ...]
    between: tuple[Size, ...] = ()
    """The chosen size, if it is not one of those. It is fitted apart, so that moving it leaves the rest alone."""

    @property
    def classifies(self) -> bool:
        return not isinstance(self.world, CurveWorld)


class Parts(NamedTuple):
    """Of the error at one size. For a classifier, error = noise + scale · (bias2 + variance)."""

    bias2: float
    variance: float
    noise: float
    error: float
    training_error: float


@dataclass(frozen=True, eq=False)
class Decomposition:
    plan: Plan
    study: CurveStudy | BiasVariance
    sizes: tuple[Size, ...]
    scale: float
    """1 − 2η for a classifier, and 1 for regression."""
    unstable: Bools

    def covers(self, state: BiasVarianceState) -> bool:
        """Whether it is of the same kind of learner and of size, so can stand until the next arrives."""
        return self.plan.learner.has_sizes_of(state.learner) and (state.size is not None or NO_LIMIT in self.sizes)

    def has(self, size: Size) -> bool:
        return _listed(size) in self.sizes

    def index(self, size: Size) -> int:
        """Where a size is in the study's arrays."""
        return self.sizes.index(_listed(size))

    def parts(self, size: Size) -> Parts:
        study, at = self.study, self.index(size)
        found = (study.bias2[at], study.variance[at], study.noise, study.error[at], study.training_error[at])
        return Parts(*map(float, found))

    @property
    def curves(self) -> dict[str, Floats]:
        """(sizes,) each. As everywhere, bias² and variance are not scaled by the noise."""
        study = self.study
        return {
            "bias2": study.bias2,
            "variance": study.variance,
            "noise": np.full(len(self.sizes), study.noise),
            "true": study.error,
            "training": study.training_error,
        }

    @property
    def best_size(self) -> Size:
        error = self.study.error
        return simplest_within(np.array(self.sizes), error, error.min(), larger_is_simpler=False)


def _listed(size: Size) -> Size:
    return NO_LIMIT if size is None else size


def _sizes(learner: Learner | PolynomialRegression, m: int) -> list[Size]:
    """Those worth plotting. Of hundreds, such as every round, more of the small ones are kept."""
    sizes = list(learner.sizes(m))
    if len(sizes) <= _MOST_SIZES:
        return sizes
    return [sizes[at] for at in np.unique(np.rint(np.linspace(0, 1, 30) ** 2 * (len(sizes) - 1)).astype(int))]


def plan_of(state: BiasVarianceState) -> Plan:
    scene = state.regression if state.task == "regression" else state.classifier
    learner, m = state.learner, scene.examples
    sizes = sorted({*map(_listed, _sizes(learner, m)), *[NO_LIMIT] * (state.size is None)})
    between = () if _listed(state.size) in sizes else (state.size,)
    return Plan(scene.world, m, state.seed, learner.with_size(sizes[0]), tuple(sizes), between)


@cached(6)
def _recent_studies(learner: Learner, world: World, m: int, seed: int, sizes: tuple[Size, ...]) -> deque[Study]:
    """Lets one more training set be added without fitting the others again."""
    return deque(maxlen=8)


def run(plan: Plan, count: int) -> Iterator[Decomposition]:
    """Ever better results, ending with that of `count` training sets."""
    sizes = tuple(sorted(plan.sizes + plan.between))
    if isinstance(plan.world, CurveWorld):
        for curves in study_curves(plan.world, plan.m, count, plan.seed, plan.learner, sizes):
            yield Decomposition(plan, curves, sizes, 1.0, curves.unstable)
        return
    groups = [(plan.learner, plan.world, plan.m, plan.seed, some) for some in (plan.sizes, plan.between) if some]
    recents = [_recent_studies(*group) for group in groups]
    studies = [
        max((old for old in tuple(recent) if old.repeats <= count), key=lambda old: old.repeats, default=Study(*group))
        for group, recent in zip(groups, recents, strict=True)
    ]
    batch, done = 4, min(study.repeats for study in studies)
    due = time.monotonic() + _BATCH_SECONDS  # a quick run shows only its end, so that a dragged slider does not flicker
    while count:
        if more := min(batch, count - done):
            started = time.monotonic()
            with part(done // more, -(-count // more)):
                done += more
                for at, study in enumerate(studies):
                    if study.repeats < done:
                        studies[at] = study.add(done - study.repeats)
                        recents[at].append(studies[at])
            # Batches change only how often the picture fills in, never the result.
            batch = max(1, int(more * min(8, _BATCH_SECONDS / max(time.monotonic() - started, 1e-3))))
        if all(study.repeats == done for study in studies) and (done == count or time.monotonic() > due):
            by_size = reduce(BiasVariance.joined, (study.by_size for study in studies))
            yield Decomposition(plan, by_size, sizes, 1 - 2 * plan.world.noise, np.zeros(len(sizes), bool))
        if done == count:
            return


def decompose(state: BiasVarianceState) -> Decomposition | None:
    """The finished result, or None while no training set is drawn."""
    return _finished(plan_of(state), state.count)


@cached(2)
def _finished(plan: Plan, count: int) -> Decomposition | None:
    """One run covers every size, so states that differ only in size share it."""
    last = deque(run(plan, count), maxlen=1)
    return last[0] if last else None


class LatestFits(NamedTuple):
    X: Floats
    y: Bools
    """The last training set."""
    shadings: list[Shading]
    """The latest last."""


def latest_fits(scene: ClassifierScene, count: int, seed: int) -> LatestFits:
    """A classifier's fits to the last few of `count` training sets."""
    world, first = scene.world, max(0, count - FITS_SHOWN)
    X, y = (array[first:].copy() for array in world.samples(count, scene.examples, seed))
    return LatestFits(X[-1], y[-1], [shade(scene.learner.learn(*each), world.plane) for each in zip(X, y, strict=True)])


def verdict(result: Decomposition, size: Size) -> tuple[str, str]:
    """A title and a few sentences about the chosen size."""
    parts, repeats, learner = result.parts(size), result.study.repeats, result.plan.learner
    if repeats == 1:
        return "One fit cannot vary", "It is its own mean, so all of its mistakes count as bias. Draw another."
    if repeats < 10:
        return "Too few sets to tell", "The mean of a few fits is still unsteady, so some variance counts as bias."
    if result.unstable[result.index(size)]:
        cure = "Use even x, more examples or a lower degree." if repeats >= 30 else "Draw more training sets."
        return "This estimate is unstable", f"A few wild fits decide it, so other sets would give other numbers. {cure}"
    if parts.bias2 + parts.variance == 0:
        return "No bias and no variance", "Every fit is the truth."
    if parts.bias2 > 1.5 * parts.variance:
        title, body = "More bias than variance", "The fits agree with one another but miss the truth in the same way."
    elif parts.variance > 1.5 * parts.bias2:
        title = "More variance than bias"
        body = "The fits differ from set to set by more than their mean misses the truth."
    else:
        title, body = "Bias and variance are alike", "The fits miss the truth about as much as they differ."
    if parts.bias2 * (repeats - 1) < 3 * parts.variance:
        body += f" With {counted(repeats, 'set')}, much of this bias² may be chance."
    unpenalised = not (result.plan.classifies or learner.ridge or learner.lasso)
    if unpenalised and size >= result.plan.m:
        body += f" With only {result.plan.m} points, every degree from {result.plan.m - 1} up gives the same fit."
    if len(result.sizes) > 1 and result.scale:
        name, best = learner.size_name, result.best_size
        where = f"with no limit on {name}" if best == NO_LIMIT else f"at {size_text(learner, best)}"
        body += f" The total is least {where}."
    return title, body
