"""Fit pure noise: one learner on the same points, with their real labels and with those shuffled."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.learner import Learner
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.progress import part
from guiapp.model.streams import Stream
from guiapp.model.worlds.world import World, world
from guiapp.session.capacity.state import CapacityState
from guiapp.session.classify.state import is_one_run
from guiapp.session.shading import Shading, shade

_PROBES = 4096
_MOST_STEPS = 50
"""At most this many steps are plotted for a learner that runs in steps."""


class Sample(NamedTuple):
    world: World
    m: int
    seed: int
    shuffles: int

    @classmethod
    def of(cls, state: CapacityState) -> "Sample":
        source = world(state.world_name, state.real_noise, positives=state.positives)
        return cls(source, state.examples, state.seed, state.shuffles)

    def drawn(self) -> tuple[Floats, Bools, Bools]:
        """Return the points, their real labels and the shuffled ones."""
        X, y = self.world.sample(self.m, self.seed)
        return X, y, Stream.SHUFFLED_LABELS.generator(self.seed, self.shuffles).permutation(y)


class ErrorsBySize(NamedTuple):
    """Each array has one error for each size."""

    training: Floats
    true: Floats

    @property
    def gap(self) -> Floats:
        return self.true - self.training


@dataclass(frozen=True, eq=False)
class NoiseCurves:
    learner: Learner
    sizes: Floats
    real: ErrorsBySize
    shuffled: ErrorsBySize


@dataclass(frozen=True, eq=False)
class NoiseFit:
    """It holds the two fits of the learner at its present size."""

    X: Floats
    labels: tuple[Bools, Bools]
    shadings: tuple[Shading, ...]
    """The first is for the real labels, and the second for the shuffled ones."""
    real: ErrorsBySize
    shuffled: ErrorsBySize
    baseline: float
    """The training error of giving every point the commoner label."""


def _errors(sample: Sample, real: SizeSweep, shuffled: SizeSweep) -> tuple[ErrorsBySize, ErrorsBySize]:
    X, y, shuffled_y = sample.drawn()
    # A shuffled label does not depend on its point: it is + with the sample's share of +, wherever the point is.
    says_plus, share = shuffled.predictions(sample.world.probes(_PROBES)).mean(axis=1), y.mean()
    return (
        ErrorsBySize(real.errors(X, y), sample.world.with_noise(real.disagreements(sample.world))),
        ErrorsBySize(shuffled.errors(X, shuffled_y), says_plus * (1 - share) + (1 - says_plus) * share),
    )


def noise_fit(sample: Sample, learner: Learner) -> NoiseFit:
    X, y, shuffled_y = sample.drawn()
    hypotheses = [learner.learn(X, labels) for labels in (y, shuffled_y)]
    real, shuffled = _errors(sample, *(SizeSweep([0], [each]) for each in hypotheses))
    shadings = tuple(shade(each, World.plane) for each in hypotheses)
    return NoiseFit(X, (y, shuffled_y), shadings, real, shuffled, float(min(y.mean(), 1 - y.mean())))


def at_any_size(sample: Sample, learner: Learner) -> Learner:
    """Return the learner at a fixed size, so that moving the size does not make the curves again."""
    if is_one_run(learner):  # its sweep stops at its own size
        return learner.with_size(max(learner.size, learner.with_defaults().size))
    return learner.with_size(learner.sizes(sample.m)[0])


def noise_curves(sample: Sample, learner: Learner) -> NoiseCurves:
    X, *labels = sample.drawn()
    sizes = np.unique(np.linspace(1, learner.size, _MOST_STEPS, dtype=int)).tolist() if is_one_run(learner) else None
    # Noise takes the larger model to fit, so its sweep says which sizes are worth plotting.
    with part(0, 2):
        shuffled = learner.sweep(X, labels[1], sizes)
    with part(1, 2):
        real = learner.sweep(X, labels[0], shuffled.sizes)
    return NoiseCurves(learner, np.array(shuffled.sizes, dtype=float), *_errors(sample, real, shuffled))
