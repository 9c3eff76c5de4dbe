"""What the Bias and variance page shows. One run covers every model size, so choosing a size costs nothing."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.learner import Learner
from guiapp.model.core.sweep import Size, simplest_within
from guiapp.model.evaluation.bias_variance import BiasVariance, ClassifierStudy, growing
from guiapp.model.evaluation.regression_bias_variance import CurveStudy, study_curves
from guiapp.model.worlds.functions import CurveWorld
from guiapp.model.worlds.world import World
from guiapp.session.bias_variance.state import BiasVarianceState, ClassifierScene
from guiapp.session.cache import cached
from guiapp.session.data.points import Examples
from guiapp.session.many_features.average import shade_plane
from guiapp.session.shading import Shading
from guiapp.session.text.phrases import counted
from guiapp.session.text.sizes import size_text

FITS_SHOWN = 7
"""This many of a classifier's latest fits are drawn."""
NO_LIMIT = 10**9
"""This stands for a size of None, because no model reaches it."""
_MOST_SIZES = 60
_SECONDS_BETWEEN_RESULTS = 0.15

Sizes = tuple[Size, ...]


class Plan(NamedTuple):
    """A plan holds all that a run depends on, apart from the number of training sets."""

    world: CurveWorld | World
    m: int
    seed: int
    learner: Any
    """A PolynomialRegression in a CurveWorld, and a Learner in any other."""
    sizes: Sizes
    between: Sizes = ()
    """The chosen size, if it is not one of those. It is fitted apart, so that moving it leaves the rest alone."""

    @property
    def classifies(self) -> bool:
        return not isinstance(self.world, CurveWorld)

    @property
    def all_sizes(self) -> Sizes:
        return tuple(sorted(self.sizes + self.between))


class Parts(NamedTuple):
    """These are the parts of the error at one size. For a classifier, error = noise + scale · (bias2 + variance)."""

    bias2: float
    variance: float
    noise: float
    error: float
    training_error: float


@dataclass(frozen=True, eq=False)
class Decomposition:
    plan: Plan
    study: CurveStudy | BiasVariance
    sizes: Sizes
    scale: float
    """1 − 2η for a classifier, and 1 for regression."""
    unstable: Bools

    def covers(self, state: BiasVarianceState) -> bool:
        """Return whether this is of the same kind of learner and size, so that it can stay until the next arrives."""
        return self.plan.learner.has_sizes_of(state.learner) and (state.size is not None or NO_LIMIT in self.sizes)

    @property
    def has_every_size(self) -> bool:
        return self.sizes == self.plan.all_sizes

    def has(self, size: Size) -> bool:
        return _listed(size) in self.sizes

    def index(self, size: Size) -> int:
        """Return where a size is in the study's arrays."""
        return self.sizes.index(_listed(size))

    def parts(self, size: Size) -> Parts:
        study, at = self.study, self.index(size)
        found = (study.bias2[at], study.variance[at], study.noise, study.error[at], study.training_error[at])
        return Parts(*map(float, found))

    @property
    def curves(self) -> dict[str, Floats]:
        """Return each part by size. As everywhere, bias² and variance are not scaled by the noise."""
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
        return simplest_within(np.array(self.sizes), error, error.min(), self.plan.learner.larger_is_simpler)


def _listed(size: Size) -> Size:
    return NO_LIMIT if size is None else size


def _sizes(state: BiasVarianceState, m: int) -> list[Size]:
    """Return the sizes worth plotting. Of hundreds, such as every round, more of the small ones are kept."""
    learner, features = state.learner, state.classifier.world.feature_count
    sizes = list(learner.sizes_for(m, features) if isinstance(learner, Learner) else learner.sizes(m))
    if len(sizes) <= _MOST_SIZES:
        return sizes
    return [sizes[at] for at in np.unique(np.rint(np.linspace(0, 1, 30) ** 2 * (len(sizes) - 1)).astype(int))]


def plan_of(state: BiasVarianceState) -> Plan:
    scene = state.regression if state.task == "regression" else state.classifier
    learner, m = state.learner, scene.examples
    sizes = sorted(set(map(_listed, _sizes(state, m))))
    if state.size is None and NO_LIMIT not in sizes:
        sizes.append(NO_LIMIT)
    between = () if _listed(state.size) in sizes else (state.size,)
    return Plan(scene.world, m, state.seed, learner.with_size(sizes[0]), tuple(sizes), between)


@cached(3)
def _recent_studies(learner: Learner, world: World, m: int, seed: int) -> dict[Sizes, deque[ClassifierStudy]]:
    """Return the studies so far by their sizes, so that one more training set needs no fits to the others."""
    return defaultdict(lambda: deque(maxlen=8))


def first_size(state: BiasVarianceState) -> Size:
    """Return the size to finish before the others, or None if they all cost about as much as one."""
    learner = state.learner
    hurries = isinstance(learner, Learner) and (learner.fits_sizes_apart or learner.one_size_is_quicker)
    return _listed(state.size) if hurries else None


def run(plan: Plan, count: int, first: Size = None) -> Iterator[Decomposition]:
    """Yield ever better results, ending with that of `count` training sets at every size."""
    if isinstance(plan.world, CurveWorld):
        for curves in study_curves(plan.world, plan.m, count, plan.seed, plan.learner, plan.all_sizes):
            yield Decomposition(plan, curves, plan.all_sizes, 1.0, curves.unstable)
    elif count:
        for found in _classifier_results(plan, plan.world, count, first):
            yield Decomposition(plan, found, found.sizes, 1 - 2 * found.noise, np.zeros(len(found.sizes), bool))


def _size_groups(plan: Plan, first: Size) -> list[Sizes]:
    """Return the groups of sizes that are fitted together, in the order that they are wanted."""
    if plan.learner.fits_sizes_apart:
        return [(size,) for size in sorted(plan.all_sizes, key=lambda size: size != first)]
    if plan.between:
        return [plan.between, plan.sizes]
    return [plan.sizes] if first is None else [(first,), plan.sizes]


def _classifier_results(plan: Plan, world: World, count: int, first: Size) -> Iterator[BiasVariance]:
    """Finish one group of sizes after another, starting from the furthest studies that are remembered."""
    recents, studies = _recent_studies(plan.learner, world, plan.m, plan.seed), {}
    for sizes in _size_groups(plan, first):
        usable = [old for old in tuple(recents[sizes]) if old.repeats <= count]
        empty = ClassifierStudy(plan.learner, world, plan.m, plan.seed, sizes)
        studies[sizes] = max(usable, key=lambda old: old.repeats, default=empty)
    if plan.all_sizes in studies and studies[plan.all_sizes].repeats == count:
        studies = {plan.all_sizes: studies[plan.all_sizes]}
    wanted = next(iter(studies))
    # A quick run shows only its end, so that a dragged slider does not flicker.
    due = time.monotonic() + _SECONDS_BETWEEN_RESULTS
    for study in growing(list(studies.values()), count):
        sizes = tuple(study.sizes or ())
        studies[sizes] = study
        recents[sizes].append(study)
        is_awaited = sizes == wanted and study.repeats == count and first is not None
        if (is_awaited or time.monotonic() > due) and any(each.repeats < count for each in studies.values()):
            yield _furthest(studies, wanted)
            due = time.monotonic() + _SECONDS_BETWEEN_RESULTS
    yield _furthest(studies, wanted)


def _furthest(studies: dict[Sizes, ClassifierStudy], wanted: Sizes) -> BiasVariance:
    """Join the results of the studies that have as many training sets as that of the wanted sizes."""
    level = {sizes: study for sizes, study in studies.items() if study.repeats == studies[wanted].repeats}
    if any(set(wanted) < set(sizes) for sizes in level):
        del level[wanted]
    return reduce(BiasVariance.joined, (study.by_size for study in level.values()))


def decompose(state: BiasVarianceState) -> Decomposition | None:
    """Return the finished result, or None while no training set is drawn."""
    return _finished(plan_of(state), state.count)


@cached(2)
def _finished(plan: Plan, count: int) -> Decomposition | None:
    """Run a plan to its end. It covers every size, so states that differ only in size share the result."""
    last = deque(run(plan, count), maxlen=1)
    return last[0] if last else None


class LatestFits(NamedTuple):
    X: Floats
    y: Bools
    """The last training set."""
    shadings: list[Shading]
    """The latest fit comes last."""


def latest_fits(scene: ClassifierScene, count: int, seed: int) -> LatestFits:
    """Return a classifier's fits to the last few of `count` training sets, averaged over any useless features."""
    world, first = scene.world, max(0, count - FITS_SHOWN)
    X, y = (array[first:].copy() for array in world.samples(count, scene.examples, seed))
    sets = [Examples(*each) for each in zip(X, y, strict=True)]
    shadings = [shade_plane(scene.learner.learn(each.X, each.y), each, (0, 1), world.plane) for each in sets]
    return LatestFits(sets[-1].X[:, :2], sets[-1].y, shadings)


def verdict(result: Decomposition, size: Size) -> tuple[str, str]:
    """Return a title and a few sentences about the chosen size."""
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
    if len(result.sizes) > 1 and result.scale and result.has_every_size:
        if (best := result.best_size) == NO_LIMIT:
            body += f" The total is least with no limit on {learner.size_name}."
        else:
            body += f" The total is least at {size_text(learner, best)}."
    return title, body
