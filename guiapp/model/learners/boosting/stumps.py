"""Boosting's hypothesis is a weighted vote of stumps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, Ints, as_examples, as_points
from guiapp.model.core.contours import rings_above_zero
from guiapp.model.core.hypothesis import Axes, Names, Score
from guiapp.model.core.printing import Draft, arguments_of, faithful_rules, with_others, yes_or_no_features
from guiapp.model.core.scaling import Scaling
from guiapp.model.geometry import Rect
from guiapp.model.learners.stepwise import Stepwise
from guiapp.model.notation import rounded, written
from guiapp.model.worlds.world import World

TIE = 1e-9
"""A sum of votes this small is a tie, and a tie gives −."""

_PROBES = 1 << 13
"""The votes on useless features are sampled at this many points. The plane is summed exactly for each of them."""


@dataclass(frozen=True, eq=False)
class BoostedStumps(Stepwise):
    """Each array has one entry a round. A stump says its sign where its feature ≤ its limit, and else the opposite."""

    features: Ints
    limits: Floats
    """A stump that gives one label everywhere has an infinite limit."""
    signs: Floats
    weighted_errors: Floats
    """These are the rounds' ε."""
    votes: Floats
    """These are the rounds' α. A stump with ε = 0 decides alone, and has a vote of 1."""
    training: Floats
    sure: float | None = None
    """A slice keeps the weighted vote that counts as sure in the whole hypothesis."""

    @property
    def feature_count(self) -> int:
        return self.training.shape[1]

    @property
    def last(self) -> int:
        return len(self.votes)

    def after(self, step: int) -> "BoostedStumps":
        if step >= self.last:
            return self
        arrays = self.features, self.limits, self.signs, self.weighted_errors, self.votes
        return BoostedStumps(*(each[:step] for each in arrays), self.training)  # type: ignore[call-arg,arg-type]

    size_unit = "stump"

    @property
    def size(self) -> tuple[str, int]:
        return "Stumps", self.last

    @cached_property
    def _bands(self) -> list[tuple[Floats, Floats]]:
        """Return each feature's distinct limits, and its stumps' sum of votes before, between and after those."""
        bands = []
        for feature in range(self.feature_count):
            own = self.features == feature
            limits, which = np.unique(self.limits[own], return_inverse=True)
            passed = np.append(0.0, np.bincount(which, (self.signs * self.votes)[own], len(limits)).cumsum())
            limits = limits[limits < np.inf]
            bands.append((limits, passed[-1] - 2 * passed[: len(limits) + 1]))
        return bands

    def sums(self, X: ArrayLike) -> Floats:
        """Return Σ α·h at each point."""
        return self._sums_over(range(self.feature_count), as_points(X, self.feature_count))

    def _sums_over(self, features: Sequence[int], X: Floats) -> Floats:
        """Return Σ α·h at each point, for the stumps on these features only."""
        return sum((self._sums_along(feature, X[:, feature]) for feature in features), np.zeros(len(X)))

    def _sums_along(self, feature: int, values: Floats) -> Floats:
        limits, sums = self._bands[feature]
        return sums[limits.searchsorted(values)]

    def sliced(self, row: Floats, axes: Axes) -> "BoostedStumps":
        """Each stump on another feature becomes one that gives its answer for the row everywhere."""
        held = ~np.isin(self.features, axes)
        return replace(
            self,
            features=(self.features == axes[1]).astype(np.intp),
            limits=np.where(held, np.inf, self.limits),
            signs=np.where(held & (row[self.features] > self.limits), -self.signs, self.signs),
            training=self.training[:, list(axes)],
            sure=self.score.high,
        )

    def average(self, rows: Floats, axes: Axes, across: Floats, up: Floats) -> Floats:
        others = [feature for feature in range(self.feature_count) if feature not in axes]
        on_plane = self._sums_along(axes[0], across) + self._sums_along(axes[1], up)[:, None]
        return _share_positive(on_plane, self._sums_over(others, rows))

    def decide(self, X: Floats) -> Bools:
        return self.sums(X) > TIE

    def _shares(self, X: Floats) -> Floats:
        sums = self.sums(X)
        return np.where(abs(sums) > TIE, sums, 0.0) / (self.votes.sum() or 1.0)

    @cached_property
    def score(self) -> Score:
        """After many rounds no vote is near ±1, so "sure" is as sure as it is of the surest training points."""
        reach = self.sure
        if reach is None:
            reach = float(np.quantile(abs(self._shares(self.training)), 0.9)) if self.last else 0.0
        return Score("Weighted vote", -(reach or 1.0), reach or 1.0, self._shares)

    def margins(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Return each example's margin y·Σαh / Σα, which runs from −1 to 1."""
        X, y = as_examples(X, y, self.feature_count)
        return np.where(y, 1, -1) * self._shares(X)

    def weights(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Return the weights that the next round would give the training examples. They add up to 1."""
        X, y = as_examples(X, y, self.feature_count)
        exponents = np.where(y, -1, 1) * self.sums(X)
        weights = np.exp(exponents - exponents.max(initial=-np.inf))
        return weights / (weights.sum() or 1.0)

    @property
    def bounds(self) -> Floats:
        """Return ∏ 2√(ε(1 − ε)) after each round. The training error is never above it."""
        return np.cumprod(2 * np.sqrt(self.weighted_errors * (1 - self.weighted_errors)))

    def regions(self, view: Rect) -> list[Floats]:
        if self.feature_count != 2:
            raise ValueError(f"a vote on {self.feature_count} features has no regions on the plane; take a slice")
        lines, sums = [], []
        for (limits, values), low, high in zip(self._bands, view.low, view.high, strict=True):
            first, last = limits.searchsorted([low, high])
            # Each band has a grid line at both of its edges, so the traced corners are square.
            lines.append(np.concatenate([[low], limits[first:last].repeat(2), [high]]))
            sums.append(values[first : last + 1].repeat(2))
        return rings_above_zero(lines[0], lines[1], np.where(sums[0] + sums[1][:, None] > TIE, 1.0, -1.0))

    def _masses(self, world: World) -> Floats:
        """Return (2, rows, columns) masses: P(truth −) and P(truth +) in each cell between the limits."""
        across, up = (np.concatenate([[-np.inf], limits, [np.inf]]) for limits, _ in self._bands[:2])
        boxes = np.stack(np.broadcast_arrays(across[:-1], across[1:], up[:-1, None], up[1:, None]), axis=-1)
        return world.box_masses(boxes).T.reshape(2, *boxes.shape[:2])

    def disagreement(self, world: World) -> float:
        world = world.seen_through(self.feature_count)
        (_, across), (_, up), *_ = self._bands
        useless = self._sums_over(range(2, self.feature_count), world.probes(_PROBES)) if world.useless else None
        return _disagreement(self._masses(world), across + up[:, None], useless)

    def _sums_after(self, steps: Sequence[int], values: Sequence[Floats], parts: int) -> Iterator[list[Floats]]:
        """Yield, after each step, the sums of the stumps' votes at these values of each feature.

        The sums come in this many parts: one for each of the first features, and a last for all the rest.
        """
        sums, done = [np.zeros(len(each)) for each in values[:parts]], 0
        stumps = list(zip(self.features.tolist(), self.limits, self.signs * self.votes, strict=True))
        for step in steps:
            for feature, limit, vote in stumps[done:step]:
                sums[min(feature, parts - 1)] += np.where(values[feature] <= limit, vote, -vote)
            done = step
            yield sums

    def labels_after(self, steps: Sequence[int], X: Floats) -> Iterator[Bools]:
        X = as_points(X, self.feature_count)
        if 20 * len(steps) < self.last:
            return super().labels_after(steps, X)
        return (sums > TIE for (sums,) in self._sums_after(steps, list(np.ascontiguousarray(X.T)), 1))

    def disagreements_after(self, steps: Sequence[int], world: World) -> Iterator[float]:
        world = world.seen_through(self.feature_count)
        masses, values = self._masses(world), [np.append(limits, np.inf) for limits, _ in self._bands[:2]]
        if world.useless:
            values += list(np.ascontiguousarray(world.probes(_PROBES).T[2:]))
        for across, up, *useless in self._sums_after(steps, values, 3):
            yield _disagreement(masses, across + up[:, None], *useless)

    def stump_text(self, index: int, names: Names) -> str:
        """Write one round's stump as a rule, such as "+ where weight ≤ 120"."""
        return self._stump_text(index, names, self._rounded_limits(0, slice(index, index + 1))[0], self.training)

    def _stump_text(self, index: int, names: Names, limit: float, X: Floats) -> str:
        plus = self.signs[index] > 0
        if limit == np.inf:
            return "+ everywhere" if plus else "− everywhere"
        feature = self.features[index]
        if yes_or_no_features((names[feature],), X[:, [feature]]):
            return f"{'−' if plus else '+'} where {names[feature]}"
        return f"+ where {names[feature]} {'≤' if plus else '>'} {written(limit)}"

    def _rounded_limits(self, more: int, rounds: slice) -> list[float]:
        scaling = Scaling.to_range(self.training)
        stumps = zip(self.features[rounds].tolist(), self.limits[rounds].tolist(), strict=True)
        return [limit if limit == np.inf else scaling.rounded(feature, limit, 4 + more) for feature, limit in stumps]

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        return self._rules(0.0, names, points)

    def rules_above(self, threshold: float, names: Names, points: ArrayLike | None) -> str:
        return self._rules(self._sum_at(threshold), names, points)

    def _sum_at(self, threshold: float) -> float:
        """Return the sum of votes at which the score equals the threshold."""
        return threshold * float(self.votes.sum() or 1.0)

    def _rules(self, level: float, names: Names, points: ArrayLike | None) -> str:
        if not self.last:
            return "Always +." if level < 0 else "Always −."
        X = with_others(self.training, points)
        return faithful_rules(partial(self._draft, names, X, level), X, self.sums(X) > level + TIE, names)

    def _draft(self, names: Names, X: Floats, level: float, more: int) -> Draft:
        level = rounded(level, 4 + more)
        limits = self._rounded_limits(more, slice(None))
        votes = [rounded(vote, 4 + more) for vote in self.votes]
        lines = [
            "Add the votes of the stumps that say +, and subtract the others. "
            f"Say + where the sum is above {written(level)}."
        ]
        for at, (vote, limit) in enumerate(zip(votes, limits, strict=True)):
            lines.append(f"    vote {written(vote)}: {self._stump_text(at, names, limit, X)}")
        printed = BoostedStumps(
            self.features, np.array(limits), self.signs, self.weighted_errors, np.array(votes), self.training
        )
        return Draft("\n".join(lines), lambda X: printed.sums(X) - level - 1e-12)

    def source(self) -> str:
        return self.source_above(0.0)

    def source_above(self, threshold: float) -> str:
        stumps = zip(self.features.tolist(), self.limits.tolist(), (self.signs * self.votes).tolist(), strict=True)
        arguments = arguments_of(self.feature_count)
        point = f"({arguments})" if self.feature_count > 1 else f"[{arguments}]"
        rows = "".join(f"    {stump!r},\n" for stump in stumps)
        return f'''"""AdaBoost: a weighted vote of stumps."""

from math import inf

# (feature, limit, vote): the vote is added where the feature is at most the limit, and else subtracted.
STUMPS = [
{rows}]
THRESHOLD = {self._sum_at(threshold) + TIE!r}  # its last digits allow for rounding


def predict({arguments}):
    return sum(vote if {point}[feature] <= limit else -vote for feature, limit, vote in STUMPS) > THRESHOLD
'''


def _share_positive(on_plane: Floats, others: Floats) -> Floats:
    """Return, for each sum of votes on the plane, the share of the other features' sums with which + wins."""
    return 1 - np.sort(others).searchsorted(TIE - on_plane, "right") / len(others)


def _disagreement(masses: Floats, on_plane: Floats, useless: Floats | None = None) -> float:
    """Return P(h ≠ f), given the masses and sums of votes in the plane's cells, and a sample of the useless sums."""
    minus, plus = masses
    if useless is None:
        return float(np.where(on_plane > TIE, minus, plus).sum())
    share = _share_positive(on_plane, useless)
    return float((share * minus + (1 - share) * plus).sum())
