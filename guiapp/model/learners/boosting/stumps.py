"""Boosting's hypothesis is a weighted vote of stumps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, Ints, as_examples, as_points
from guiapp.model.core.contours import rings_above_zero
from guiapp.model.core.hypothesis import Names, Score
from guiapp.model.core.printing import Draft, faithful_rules, with_others
from guiapp.model.core.scaling import Scaling
from guiapp.model.geometry import Rect
from guiapp.model.learners.stepwise import Stepwise
from guiapp.model.notation import rounded, written
from guiapp.model.worlds.world import World

TIE = 1e-9
"""A sum of votes this small is a tie, and a tie gives −."""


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
        for feature in (0, 1):
            own = self.features == feature
            limits, which = np.unique(self.limits[own], return_inverse=True)
            passed = np.append(0.0, np.bincount(which, (self.signs * self.votes)[own], len(limits)).cumsum())
            limits = limits[limits < np.inf]
            bands.append((limits, passed[-1] - 2 * passed[: len(limits) + 1]))
        return bands

    def sums(self, X: ArrayLike) -> Floats:
        """Return Σ α·h at each point."""
        X = as_points(X)
        across, up = (sums[limits.searchsorted(x)] for (limits, sums), x in zip(self._bands, X.T, strict=True))
        return across + up

    def decide(self, X: Floats) -> Bools:
        return self.sums(X) > TIE

    def _shares(self, X: Floats) -> Floats:
        return self.sums(X) / (self.votes.sum() or 1.0)

    @cached_property
    def score(self) -> Score:
        """After many rounds no vote is near ±1, so "sure" is as sure as it is of the surest training points."""
        reach = float(np.quantile(abs(self._shares(self.training)), 0.9)) if self.last else 0.0
        return Score("Weighted vote", -(reach or 1.0), reach or 1.0, self._shares)

    def margins(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Return each example's margin y·Σαh / Σα, which runs from −1 to 1."""
        X, y = as_examples(X, y)
        return np.where(y, 1, -1) * self._shares(X)

    def weights(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Return the weights that the next round would give the training examples. They add up to 1."""
        X, y = as_examples(X, y)
        exponents = np.where(y, -1, 1) * self.sums(X)
        weights = np.exp(exponents - exponents.max(initial=-np.inf))
        return weights / (weights.sum() or 1.0)

    @property
    def bounds(self) -> Floats:
        """Return ∏ 2√(ε(1 − ε)) after each round. The training error is never above it."""
        return np.cumprod(2 * np.sqrt(self.weighted_errors * (1 - self.weighted_errors)))

    def regions(self, view: Rect) -> list[Floats]:
        lines, sums = [], []
        for (limits, values), low, high in zip(self._bands, view.low, view.high, strict=True):
            first, last = limits.searchsorted([low, high])
            # Each band has a grid line at both of its edges, so the traced corners are square.
            lines.append(np.concatenate([[low], limits[first:last].repeat(2), [high]]))
            sums.append(values[first : last + 1].repeat(2))
        return rings_above_zero(lines[0], lines[1], np.where(sums[0] + sums[1][:, None] > TIE, 1.0, -1.0))

    def _masses(self, world: World) -> Floats:
        """Return (2, rows, columns) masses: P(truth −) and P(truth +) in each cell between the limits."""
        across, up = (np.concatenate([[-np.inf], limits, [np.inf]]) for limits, _ in self._bands)
        boxes = np.stack(np.broadcast_arrays(across[:-1], across[1:], up[:-1, None], up[1:, None]), axis=-1)
        return world.box_masses(boxes).T.reshape(2, *boxes.shape[:2])

    def disagreement(self, world: World) -> float:
        (_, across), (_, up) = self._bands
        minus, plus = self._masses(world)
        return float(np.where(across + up[:, None] > TIE, minus, plus).sum())

    def _sums_after(self, steps: Sequence[int], values: Sequence[Floats]) -> Iterator[list[Floats]]:
        """Yield, after each step and for each feature, the sum of its stumps' votes at these values of it."""
        sums, done = [np.zeros(len(each)) for each in values], 0
        stumps = list(zip(self.features.tolist(), self.limits, self.signs * self.votes, strict=True))
        for step in steps:
            for feature, limit, vote in stumps[done:step]:
                sums[feature] += np.where(values[feature] <= limit, vote, -vote)
            done = step
            yield sums

    def labels_after(self, steps: Sequence[int], X: Floats) -> Iterator[Bools]:
        X = as_points(X)
        if 20 * len(steps) < self.last:
            return super().labels_after(steps, X)
        return (across + up > TIE for across, up in self._sums_after(steps, list(np.ascontiguousarray(X.T))))

    def disagreements_after(self, steps: Sequence[int], world: World) -> Iterator[float]:
        minus, plus = self._masses(world)
        for across, up in self._sums_after(steps, [np.append(limits, np.inf) for limits, _ in self._bands]):
            yield float(np.where(across + up[:, None] > TIE, minus, plus).sum())

    def stump_text(self, index: int, names: Names) -> str:
        """Write one round's stump as a rule, such as "+ where weight ≤ 120"."""
        return self._stump_text(index, names, self._rounded_limits(0, slice(index, index + 1))[0])

    def _stump_text(self, index: int, names: Names, limit: float) -> str:
        plus = self.signs[index] > 0
        if limit == np.inf:
            return "+ everywhere" if plus else "− everywhere"
        return f"+ where {names[self.features[index]]} {'≤' if plus else '>'} {written(limit)}"

    def _rounded_limits(self, more: int, rounds: slice) -> list[float]:
        scaling = Scaling.to_range(self.training)
        stumps = zip(self.features[rounds].tolist(), self.limits[rounds].tolist(), strict=True)
        return [limit if limit == np.inf else scaling.rounded(feature, limit, 4 + more) for feature, limit in stumps]

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        if not self.last:
            return "Always −."
        X = with_others(self.training, points)
        return faithful_rules(partial(self._draft, names), X, self.decide(X), names)

    def _draft(self, names: Names, more: int) -> Draft:
        limits = self._rounded_limits(more, slice(None))
        votes = [rounded(vote, 4 + more) for vote in self.votes]
        lines = ["Add the votes of the stumps that say +, and subtract the others. Say + where the sum is above 0."]
        for at, (vote, limit) in enumerate(zip(votes, limits, strict=True)):
            lines.append(f"    vote {written(vote)}: {self._stump_text(at, names, limit)}")
        printed = BoostedStumps(
            self.features, np.array(limits), self.signs, self.weighted_errors, np.array(votes), self.training
        )
        return Draft("\n".join(lines), lambda X: printed.sums(X) - 1e-12)

    def source(self) -> str:
        stumps = zip(self.features.tolist(), self.limits.tolist(), (self.signs * self.votes).tolist(), strict=True)
        rows = "".join(f"    {stump!r},\n" for stump in stumps)
        return f'''"""AdaBoost: a weighted vote of stumps."""

from math import inf

# (feature, limit, vote): the vote is added where the feature is at most the limit, and else subtracted.
STUMPS = [
{rows}]
THRESHOLD = {TIE!r}  # a sum within rounding of zero is negative


def predict(x, y):
    return sum(vote if (x, y)[feature] <= limit else -vote for feature, limit, vote in STUMPS) > THRESHOLD
'''
