"""Resample on the Compare page: one learner's boundaries on many samples, and how much they vary."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Axes, Hypothesis
from guiapp.model.evaluation.metrics import Metric
from guiapp.model.geometry import Rect
from guiapp.model.processes.parallel import in_parallel
from guiapp.model.progress import checkpoint
from guiapp.model.streams import Stream
from guiapp.model.worlds.world import World
from guiapp.session.choosing.procedure import metric_of
from guiapp.session.compare.outcomes import train
from guiapp.session.compare.state import Entry
from guiapp.session.data.plane import median_row
from guiapp.session.data.points import Examples
from guiapp.session.document import Document
from guiapp.session.shading import shade

_PROBES = 2000
_PIECES = 1000
"""A tree's cuts are followed in pieces of at most this share of the view."""


class Fresh(NamedTuple):
    """These are samples of a world, with this many training and validation examples."""

    world: World
    training: int
    validation: int

    @property
    def probes(self) -> Floats:
        return self.world.probes(_PROBES)

    def draw(self, rng: np.random.Generator) -> Iterator[Examples]:
        for count in (self.training, self.validation):
            yield Examples(*self.world.sample(count, int(rng.integers(2**62))))


class Bootstrap(NamedTuple):
    """A bootstrap draws with replacement. The two sets are drawn apart, so no point is in both."""

    training: Examples
    validation: Examples

    @property
    def probes(self) -> Floats:
        X = np.concatenate([self.training.X, self.validation.X])
        return X[:: len(X) // _PROBES + 1]

    def draw(self, rng: np.random.Generator) -> Iterator[Examples]:
        for examples in self:
            chosen = rng.integers(max(len(examples), 1), size=len(examples))
            yield Examples(examples.X[chosen], examples.y[chosen])


class Resampling(NamedTuple):
    """This holds all that one panel's boundaries depend on. Every panel gets the same samples."""

    entry: Entry
    source: Fresh | Bootstrap
    repeats: int
    seed: int
    metric: Metric
    axes: Axes = (0, 1)
    row: tuple[float, ...] = ()
    """With many features, the boundaries are those of the slices through this row."""


@dataclass(frozen=True, eq=False)
class Resampled:
    boundaries: list[list[Floats] | Floats]
    """For each fit, (k, 2) polylines or (n, 2, 2) segments."""
    variance: float
    """The mean of p(1 − p) over the world or, for a bootstrap, the points; p is the share of fits that say +."""


def resampling(document: Document, index: int) -> Resampling | None:
    """Return None without training points. A hidden world is not sampled, because that would give its truth away."""
    document = document.seen_by(document.compare.entries[index].learner)
    state, world = document.compare, document.known_world
    training, validation = document.data.training, document.data.validation
    if not len(training):
        return None
    source = Fresh(world, len(training), len(validation)) if world else Bootstrap(training, validation)
    question = Resampling(
        state.entries[index], source, state.resamples, state.resample_seed, metric_of(document, "compare")
    )
    if document.data.has_many_features:
        return question._replace(axes=document.data.axes, row=tuple(median_row(training).tolist()))
    return question


def resample(question: Resampling, view: Rect) -> Resampled:
    entry, source, repeats, seed, metric, axes, row = question
    rng, probes = Stream.RESAMPLES.generator(seed), source.probes

    def boundary_and_labels(generator: np.random.Generator) -> tuple[list[Floats] | Floats, Bools]:
        training, validation = source.draw(deepcopy(generator))
        hypothesis = train(entry, training, validation, metric).hypothesis
        return boundary(hypothesis.slice(row, axes) if row else hypothesis, view), metric.decide(hypothesis, probes)

    # Each resample keeps a copy of the generator from before its draw, since all the samples may not fit in memory.
    generators = []
    for _ in range(repeats):
        checkpoint()
        generators.append(deepcopy(rng))
        tuple(source.draw(rng))
    boundaries, votes = [], np.zeros(len(probes))
    for lines, labels in in_parallel(boundary_and_labels, generators, entry.learner.sharing):
        boundaries.append(lines)
        votes += labels
    return Resampled(boundaries, float(np.mean(votes * (repeats - votes))) / repeats**2)


def boundary(hypothesis: Hypothesis, view: Rect) -> list[Floats] | Floats:
    """Return where + meets −. Of a tree's cuts, that is only the stretches with unlike labels on their two sides."""
    shading = shade(hypothesis, view)
    if (cuts := shading.cuts) is None:
        return [np.concatenate([ring, ring[:1]]) for ring in shading.rings]
    return _stretches_between_labels(hypothesis, cuts, view)


def _stretches_between_labels(hypothesis: Hypothesis, cuts: Floats, view: Rect) -> Floats:
    """Return the stretches of these (n, 2, 2) cuts that have + on one side and − on the other."""
    starts, ends = cuts[:, 0], cuts[:, 1]
    along = (ends - starts) / view.span  # in shares of the view
    length = np.hypot(*along.T)

    # Chop each cut into short pieces. From here on, each row is a piece, with its cut and its rank along that cut.
    counts = np.ceil(length * _PIECES).astype(np.intp)
    cut = np.repeat(np.arange(len(cuts)), counts)
    rank = np.arange(len(cut)) - np.repeat(counts.cumsum() - counts, counts)
    stride = (ends[cut] - starts[cut]) / counts[cut, None]
    middle = starts[cut] + stride * (rank[:, None] + 0.5)

    # Ask for the label a tiny step to each side of every piece.
    normal = along[cut, ::-1] * (1, -1) / length[cut, None]
    aside = normal * view.span * 1e-5
    unlike = hypothesis.decide(middle + aside) != hypothesis.decide(middle - aside)

    # Join neighbouring pieces of one cut into a stretch.
    opens_stretch = unlike & ((rank == 0) | ~np.roll(unlike, 1))
    closes_stretch = unlike & ((rank == counts[cut] - 1) | ~np.roll(unlike, -1))
    return np.stack([(middle - stride / 2)[opens_stretch], (middle + stride / 2)[closes_stretch]], axis=1)
