"""A world is a distribution of fruit, a ground truth and label noise. Only a world gives a true error.

A label is made in two steps. The distribution gives a clean label f, and then label noise may flip it. Where the
classes overlap, f is itself random. Every "P(h ≠ f)" and every mass is about the clean label.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from numbers import Integral, Real
from typing import Any, ClassVar, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, Ints, as_label_grid, as_labels, as_points, as_whole
from guiapp.model.geometry import FRUIT_PLANE, Rect
from guiapp.model.streams import Stream
from guiapp.model.user_terms import UserTerms
from guiapp.model.worlds.black_box import LabelGrid, predicted, read_labels
from guiapp.model.worlds.catalogue import WORLDS, Painting
from guiapp.model.worlds.distribution import CELLS, Distribution
from guiapp.model.worlds.variants import SHIFTS, distributions

__all__ = ["MOST_USELESS", "SHIFTS", "TRUE_BOX", "WORLDS", "World", "painted_world", "world"]

TRUE_BOX = Rect(0.3, 0.8, 50.0, 150.0)
"""The truth of the box world is a quarter of the plane, on the lines of a 20 × 20 grid."""

MOST_USELESS = 50

_FIRST_PROBES = 2048
_STANDARD_ERROR = 0.0016
"""A sampled true error has at most this standard error. Evenly spread probes do better."""

_painted: WeakValueDictionary[Painting, Distribution] = WeakValueDictionary()
"""Equal masks share their tables, for as long as some work holds one of their worlds."""

Share = TypeVar("Share", float, Floats)


@dataclass(frozen=True)
class World:
    name: str
    distribution: Distribution
    """The test points follow this, and so does every true figure."""
    noise: float = 0.0
    """This is the chance that a label is flipped."""
    useless: int = 0
    """This many features follow the plane's two. Each is uniform from 0 to 1, and independent of all else."""
    shift: str | None = None
    """This is one of `SHIFTS`, if the world is shifted."""
    before_shift: Distribution | None = None
    """A shifted world's samples follow this."""

    plane: ClassVar[Rect] = FRUIT_PLANE

    def __post_init__(self) -> None:
        if not (isinstance(self.noise, Real) and 0 <= self.noise <= 0.5):
            raise ValueError(f"noise must be a number from 0 to 0.5, not {self.noise!r}")
        if not (isinstance(self.useless, Integral) and 0 <= self.useless <= MOST_USELESS):
            raise ValueError(f"useless must be a whole number from 0 to {MOST_USELESS}, not {self.useless!r}")

    @property
    def feature_count(self) -> int:
        return 2 + self.useless

    def seen_through(self, features: int | None) -> "World":
        """Return this world as a model of so many features sees it: whole, or with only the plane's two."""
        if features in (None, self.feature_count):
            return self
        if features != 2:
            raise ValueError(f"the model takes {features} features, but this world has {self.feature_count}")
        return replace(self, useless=0)

    @property
    def title(self) -> str:
        return self.distribution.title

    @property
    def noiseless(self) -> "World":
        """Return this world without noise, as a cache key for whatever the noise does not change."""
        return replace(self, noise=0.0)

    @property
    def unshifted(self) -> "World":
        """Return the world that the samples come from."""
        if self.before_shift is None:
            return self
        return replace(self, distribution=self.before_shift, shift=None, before_shift=None)

    @property
    def all_negative(self) -> "World":
        """Return the world with the same points and no clean +. A hypothesis's disagreement there is P(h = +)."""
        return replace(self, distribution=_all_negative(self.distribution))

    @property
    def overlaps(self) -> bool:
        return self.distribution.overlaps

    def truth(self, X: ArrayLike) -> Bools:
        """Return the labels of the best possible rule. Unless the classes overlap, they are the labels before noise."""
        return self.distribution.field(*self._on_unit_square(X)) >= 0

    def probability(self, X: ArrayLike) -> Floats:
        """Return P(+ | x) at each point, label noise included."""
        return self.with_noise(self.distribution.chance(*self._on_unit_square(X)))

    @property
    def best_error(self) -> float:
        """Return the least true error that any hypothesis can have."""
        return float(self.with_noise(self.distribution.masses.min(axis=0).sum()) if self.overlaps else self.noise)

    def mistakes(self, labels: ArrayLike, X: ArrayLike) -> Any:
        """Return the expected number of the n points where (..., n) labels differ from the clean ones."""
        says = np.asarray(labels) > 0
        if self.overlaps:
            return abs(says - self.distribution.chance(*self._on_unit_square(X))).sum(axis=-1)
        return np.count_nonzero(says != self.truth(X), axis=-1)

    def _on_unit_square(self, X: ArrayLike) -> Floats:
        """Return the (2, m) coordinates of points, whose useless features may be left out."""
        points = as_points(X, None)
        if points.shape[1] not in (2, self.feature_count):
            raise ValueError(f"X must have shape (m, {self.feature_count}), not {points.shape}")
        return self._to_unit(points).T

    def sample(self, m: int, seed: int = 0) -> tuple[Floats, Bools]:
        """Draw m examples. A larger m adds to the same points, and more noise flips more of the same labels."""
        X, y = self.samples(1, m, seed)
        return X[0], y[0]

    def samples(self, repeats: int, m: int, seed: int = 0) -> tuple[Floats, Bools]:
        """Draw (repeats, m, d) points and (repeats, m) labels. More repeats add to the same samples."""
        X, y = self.unshifted._draw(Stream.WORLD_SAMPLE.generator(seed), repeats, m)
        return _with_useless(X, self.useless, Stream.USELESS_FEATURES, seed), y

    def test_sample(self, m: int, seed: int = 0) -> tuple[Floats, Bools]:
        """Draw m examples after any shift. They are independent of every `sample`, even of one with the same seed."""
        # Each shift has its own numbers, so its test points are not the unshifted ones moved.
        indices = [SHIFTS.index(self.shift)] if self.shift else []
        X, y = self._draw(Stream.WORLD_TEST_POINTS.generator(seed, *indices), 1, m)
        return _with_useless(X[0], self.useless, Stream.USELESS_TEST_FEATURES, seed), y[0]

    def _draw(self, rng: np.random.Generator, repeats: int, m: int) -> tuple[Floats, Bools]:
        # Each example takes three numbers: two place it, and the third decides whether its label is flipped.
        draws = rng.random((as_whole(repeats, "repeats", 0), as_whole(m, "m", 0), 3))
        X = self._from_unit(self.distribution.place(draws[..., :2]))
        if self.overlaps:
            return X, draws[..., 2] < self.probability(X.reshape(-1, 2)).reshape(repeats, m)
        return X, self.truth(X.reshape(-1, 2)).reshape(repeats, m) ^ (draws[..., 2] < self.noise)

    def boundary(self) -> list[Floats]:
        """Return the true boundary as (k, 2) polylines."""
        return [self._from_unit(line) for line in self.distribution.boundary]

    def true_error(self, h: Any) -> float:
        """Return the true error of one of our hypotheses, or of any fitted object with `predict`."""
        if hasattr(h, "disagreement"):
            return float(self.with_noise(h.disagreement(self.seen_through(getattr(h, "feature_count", None)))))
        if not hasattr(h, "predict"):
            raise ValueError(f"only a fitted model with predict has a true error, unlike {type(h).__name__}")
        decide = partial(predicted, UserTerms.of_fitted(h).translated(h.predict))
        if self.seen_through(getattr(h, "n_features_in_", None)).useless:
            return self.with_noise(self.disagreement(decide))
        return self.with_noise(self.estimated_disagreement(decide, read_labels(decide, self.plane)))

    def estimated_disagreement(self, decide: Callable[[Floats], Bools], grid: LabelGrid) -> float:
        """Estimate P(h ≠ f) from few calls of `decide`: sum the grid's picture of h, then correct it by sampling.

        The picture is a control variate. The correction has no bias, whatever the picture has missed, and its
        variance is at most the share of the probes where the picture is wrong, over their number.
        """
        nearest = np.rint((np.arange(CELLS) + 0.5) / CELLS * (len(grid.labels) - 1)).astype(np.intp)
        picture = grid.labels.take(nearest, axis=1).take(nearest, axis=0)

        def corrections(count: int) -> Floats:
            probes = _in_strips(self.distribution if self.distribution.density else WORLDS["box"], count)
            column, row = np.minimum(self._to_unit(probes) * CELLS, CELLS - 1).astype(np.intp).T
            chance = self.distribution.chance(*self._to_unit(probes).T)
            return abs(decide(probes) - chance) - abs(picture[row, column] - chance)

        found = corrections(_FIRST_PROBES)
        batches = math.ceil(abs(found).mean() / _STANDARD_ERROR**2 / _FIRST_PROBES) - 1
        if batches > 0:
            found = np.append(found, corrections(min(batches, 32) * _FIRST_PROBES + 1))
        return float(np.clip(self.lattice_disagreement(picture) + found.mean(), 0.0, 1.0))

    def disagreement(self, decide: Callable[[Floats], Bools]) -> float:
        """Return P(h ≠ f) for any classifier, from its labels at evenly spread points.

        With useless features it is an estimate, whose standard error is at most 0.002.
        """
        probes = self.probes(1 << 16)
        return float(self.mistakes(as_labels(decide(probes)), probes) / len(probes))

    def with_noise(self, disagreement: Share) -> Share:
        """Return the true error of a hypothesis that differs from the clean label with this probability."""
        return self.noise + (1 - 2 * self.noise) * disagreement

    @property
    def positive_share(self) -> float:
        """Return the probability of + before label noise."""
        return self.distribution.positive_share

    def box_masses(self, boxes: ArrayLike) -> Floats:
        """Return P(truth −) and P(truth +) inside (n, 4) boxes (left, right, bottom, top), which may be infinite."""
        corners = np.asarray(boxes, dtype=np.float64).reshape(-1, 2, 2).transpose(2, 0, 1)
        # unit: (low or high, n, u or v). sums: (truth, low or high v, low or high u, n).
        unit = self._to_unit(np.clip(corners, self.plane.low, self.plane.high))
        unit[1] = np.maximum(unit[0], unit[1])
        sums = self.distribution.below(unit[None, :, :, 0], unit[:, None, :, 1])
        return np.maximum((sums[:, 1, 1] - sums[:, 1, 0]) - (sums[:, 0, 1] - sums[:, 0, 0]), 0.0).T

    def polygon_masses(self, edges: Floats, owner: Ints, n: int) -> Floats:
        """Return P(truth −) and P(truth +) inside n anticlockwise polygons, given (e, 2, 2) edges and owners."""
        return self.distribution.enclosed(self._to_unit(np.reshape(edges, (-1, 2, 2))), np.asarray(owner, np.intp), n)

    def probes(self, n: int) -> Floats:
        """Return (n, d) points that follow the distribution, spread evenly on the plane. The array is read-only."""
        distribution = self.distribution if self.distribution.density else WORLDS["box"]
        return _probes_with_useless(distribution, n, self.useless) if self.useless else _probes(distribution, n)

    def grid(self, k: int) -> tuple[Floats, Floats]:
        """Return the (k·k, 2) cell centres, row by row from the bottom left, and their (k·k, 2) masses."""
        centres = (np.arange(k) + 0.5) / k
        points = self._from_unit(np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2))
        return points, self.distribution.blocks(k).reshape(2, -1).T

    @property
    def lattice(self) -> tuple[Floats, Floats]:
        """Return the colours and the weights at the centres of the finest grid."""
        across, up = self._from_unit((np.arange(CELLS)[:, None] + [0.5, 0.5]) / CELLS).T
        return across, up

    def lattice_disagreement(self, positive: Bools) -> float:
        """Return P(h ≠ f), given what h says on the lattice, with row 0 at the bottom."""
        minus, plus = self.distribution.masses
        return float(np.where(as_label_grid(positive), minus, plus).sum())

    @classmethod
    def _to_unit(cls, X: Floats) -> Floats:
        # A column at a time: numpy is slow along an axis of two.
        low, span = cls.plane.low, cls.plane.span
        return np.stack([(X[..., i] - low[i]) / span[i] for i in (0, 1)], axis=-1)

    @classmethod
    def _from_unit(cls, unit: Floats) -> Floats:
        low, span = cls.plane.low, cls.plane.span
        return np.stack([low[i] + unit[..., i] * span[i] for i in (0, 1)], axis=-1)


@lru_cache(maxsize=2)
def _all_negative(distribution: Distribution) -> Distribution:
    return replace(distribution, field=lambda u, v: np.full_like(u + v, -1.0), lines=(), overlaps=False)


def _with_useless(X: Floats, count: int, stream: Stream, seed: int) -> Floats:
    """Add useless features to (..., 2) points. Each has its own generator, so adding one changes no other."""
    if not count:
        return X
    columns = [stream.generator(seed, column).random((*X.shape[:-1], 1)) for column in range(count)]
    return np.concatenate([X, *columns], axis=-1)


@lru_cache(maxsize=2)
def _probes_with_useless(distribution: Distribution, n: int, useless: int) -> Floats:
    points = _with_useless(_probes(distribution, n), useless, Stream.USELESS_PROBE_FEATURES, 0)
    points.flags.writeable = False
    return points


@lru_cache(maxsize=16)
def _probes(distribution: Distribution, n: int) -> Floats:
    # A golden-ratio lattice: no two points share a row or a column, so no straight boundary lines up with it.
    index = np.arange(n) + 0.5
    points = World._from_unit(distribution.place(np.stack([index * (5**0.5 - 1) / 2 % 1, index / n], axis=1)))
    points.flags.writeable = False
    return points


@lru_cache(maxsize=16)
def _in_strips(distribution: Distribution, n: int) -> Floats:
    """Order the probes so that each is near the last. Trees and searches then label them about twice as fast."""
    points = _probes(distribution, n)
    u, v = World._to_unit(points).T
    return points[np.lexsort([u, np.floor(v * math.sqrt(n) / 2)])]


def world(
    name: str, noise: float = 0.0, useless: int = 0, positives: float | None = None, shift: str | None = None
) -> World:
    """Return a built-in world. `positives` is the share of + labels, noise included, and `shift` is one of `SHIFTS`."""
    if name not in WORLDS:
        raise ValueError(f"There is no world called {name!r}. Choose from {', '.join(WORLDS)}.")
    return _varied(World(name, WORLDS[name], noise, useless), positives, shift)


def painted_world(
    mask: ArrayLike, noise: float = 0.0, useless: int = 0, positives: float | None = None, shift: str | None = None
) -> World:
    """Return a world of uniform fruit whose truth is an (n, n) mask over the plane, with row 0 at the bottom."""
    pixels = as_label_grid(mask)
    if pixels.ndim != 2 or pixels.shape[0] != pixels.shape[1] or not pixels.size:
        raise ValueError(f"mask must have shape (n, n), not {pixels.shape}")
    field = Painting(pixels.tobytes(), len(pixels))
    distribution = _painted.setdefault(field, Distribution("Painted truth", field))
    return _varied(World("painted", distribution, noise, useless), positives, shift)


def _varied(plain: World, positives: float | None, shift: str | None) -> World:
    if positives is None and shift is None:
        return plain
    if shift not in (None, *SHIFTS):
        raise ValueError(f"There is no shift called {shift!r}. Choose from {', '.join(SHIFTS)}.")
    share = None if positives is None else _share_before_noise(positives, plain.noise)
    sample, test = distributions(plain.distribution, share, shift)
    return replace(plain, distribution=test, shift=shift, before_shift=sample if shift else None)


def _share_before_noise(positives: float, noise: float) -> float:
    if not (isinstance(positives, Real) and 0 < positives < 1):
        raise ValueError(f"positives must be a number between 0 and 1, not {positives!r}")
    if not noise < positives < 1 - noise:
        raise ValueError(
            f"Label noise of {noise:g} gives each class more than {noise:g} of the labels, so positives cannot be"
            f" {positives:g}. Lower the noise."
        )
    return (positives - noise) / (1 - 2 * noise)
