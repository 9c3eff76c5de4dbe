"""This module implements k nearest neighbours."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, Ints, as_points
from guiapp.model.core.constant import Constant
from guiapp.model.core.hypothesis import Hypothesis, Names, Score
from guiapp.model.core.learner import CannotFit, Card, Learner
from guiapp.model.core.printing import arguments_of, faithful_rules, with_others
from guiapp.model.core.scaling import STANDARDISE, Scaling
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.geometry import Rect
from guiapp.model.learners.neighbours.boundary import MarginGrid
from guiapp.model.learners.neighbours.index import MOST_TREE_FEATURES, NeighbourIndex
from guiapp.model.learners.neighbours.rules import draft_vote
from guiapp.model.settings import Setting
from guiapp.model.worlds.world import World

_PLOTTED = (1, 3, 5, 7, 9, 11, 15, 19, 25, 31, 39, 49, 63, 79, 99)
"""The plotted k are odd, because the tied votes of an even k would put a zigzag in the curve."""

MOST_WORK = 2 * 10**10
"""Where every distance is measured, rows² × features is at most this, which is about half a minute."""

_BATCH = 1 << 15


def _predictions(index: NeighbourIndex, ks: Ints, X: Floats) -> Bools:
    """Return the (ks, points) labels that the votes give."""
    labels = np.empty((len(ks), len(X)), dtype=np.bool_)
    for start in range(0, len(X), _BATCH):
        labels[:, start : start + _BATCH] = index.wins(index.scaling(X[start : start + _BATCH]), ks)
    return labels


@dataclass(frozen=True, eq=False)
class NeighbourVote(Hypothesis):
    index: NeighbourIndex
    k: int
    standardised: bool
    _last_grid: dict[Rect, MarginGrid] = field(default_factory=dict, init=False, repr=False)

    @property
    def feature_count(self) -> int:
        return self.index.X.shape[1]

    def decide(self, X: Floats) -> Bools:
        return _predictions(self.index, np.array([self.k]), as_points(X, self.feature_count))[0]

    @property
    def size(self) -> tuple[str, int]:
        return "Stored points", len(self.index.y)

    @property
    def score(self) -> Score:
        return Score("share of + votes", 0.0, 1.0, self._share, is_probability=True)

    def _share(self, X: ArrayLike) -> Floats:
        return self.index.shares(self.index.scaling(as_points(X, self.feature_count)), self.k)

    def deciders(self, place: ArrayLike) -> Floats:
        """Return the examples that vote at a place, nearest first, including all that tie for the last vote."""
        scaling = self.index.scaling
        offsets = scaling(self.index.X) - scaling(as_points(np.reshape(place, (1, -1)), self.feature_count))
        distances = reduce(np.hypot, abs(offsets.T))
        last = np.partition(distances, self.k - 1)[self.k - 1]
        near = np.flatnonzero(distances <= last + scaling.blur * (1 + last))
        return self.index.X[near[distances[near].argsort(kind="stable")]]

    def regions(self, view: Rect) -> list[Floats]:
        return self._grid(view).rings()

    def disagreement(self, world: World) -> float:
        if world.useless:
            return world.disagreement(self.decide)
        return float(self._grid(world.plane).disagreements(world)[0])

    def _grid(self, view: Rect) -> MarginGrid:
        """In the home view, the regions and the true error start from the same look-ups."""
        found = self._last_grid.get(view) or MarginGrid(self.index, np.array([self.k]), view)
        self._last_grid.clear()
        return self._last_grid.setdefault(view, found)

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        X = with_others(self.index.X, points)
        return faithful_rules(
            partial(draft_vote, self.index, self.k, self.standardised, names, None), X, self.decide(X), names
        )

    def rules_above(self, threshold: float, names: Names, points: ArrayLike | None) -> str:
        X, draft = with_others(self.index.X, points), partial(draft_vote, self.index, self.k, self.standardised)
        return faithful_rules(partial(draft, names, threshold), X, self._share(X) > threshold, names)

    def source(self) -> str:
        return self.source_above(0.5)

    def source_above(self, threshold: float) -> str:
        examples = zip(self.index.X.tolist(), self.index.y.tolist(), strict=True)
        rows = "\n".join(f"    {(*point, label)!r}," for point, label in examples)
        arguments = arguments_of(self.feature_count)
        features = "standardised features" if self.standardised else "features that are all scaled alike"
        return f'''"""A vote of the nearest examples, on {features}."""

from math import dist, inf

K = {self.k}
BLUR = {self.index.scaling.blur!r}  # distances within rounding of each other are equal
{self.index.scaling.source()}

EXAMPLES = [
{rows}
]
SCALED = [(scale({arguments}), label) for {arguments}, label in EXAMPLES]


def predict({arguments}):
    point = scale({arguments})
    ranked = sorted((dist(point, example), label) for example, label in SCALED)
    last = ranked[K - 1][0]
    blur = BLUR * (1 + last)
    nearer = [label for distance, label in ranked if distance - last < -blur]
    tied = [label for distance, label in ranked if abs(distance - last) <= blur]
    # The examples tied for the last place share the remaining votes.
    return (sum(nearer) * len(tied) + (K - len(nearer)) * sum(tied)) / (K * len(tied)) > {threshold!r}
'''


class NeighbourSweep(SizeSweep):
    """One look-up of a point's neighbours serves every k."""

    def predictions(self, X: Floats) -> Bools:
        X = as_points(X, self.hypotheses[0].feature_count)
        return self._by_size(lambda index, ks: _predictions(index, ks, X), lambda constant: constant.decide(X))

    def disagreements(self, world: World) -> Floats:
        def of_votes(index: NeighbourIndex, ks: Ints) -> Floats:
            if not world.useless:
                return MarginGrid(index, ks, world.plane).disagreements(world)
            probes = world.probes(1 << 16)
            return world.mistakes(_predictions(index, ks, probes), probes) / len(probes)

        return self._by_size(of_votes, lambda constant: constant.disagreement(world))

    def _by_size(
        self, of_votes: Callable[[NeighbourIndex, Ints], Any], of_constant: Callable[[Hypothesis], Any]
    ) -> Any:
        votes = {h.k: h for h in self.hypotheses if isinstance(h, NeighbourVote)}
        ks = sorted(votes)
        found = dict(zip(ks, of_votes(votes[ks[0]].index, np.array(ks)), strict=True)) if ks else {}
        return np.array([found[h.k] if isinstance(h, NeighbourVote) else of_constant(h) for h in self.hypotheses])


class NearestNeighbours(Learner, frozen=True, tag="neighbours"):
    title = "Neighbours"
    size_setting = "k"
    size_name = "k"
    larger_is_simpler = True
    vc_dimension = "infinite"
    many_features = True
    one_size_is_quicker = True

    k: Annotated[
        int,
        Setting("Neighbours", "How many of the nearest training examples vote.", 1, 99, log=True, open_ended=True),
    ] = 5
    standardise: Annotated[bool, STANDARDISE] = True

    @property
    def card(self) -> Card:
        vote = "The label of the nearest example" if self.k == 1 else f"A vote of the {self.k:,} nearest examples"
        distance = "Distance, in standard deviations" if self.standardise else "Distance, in the features' own units"
        return Card(vote, "None: store the examples, look them up later", distance)

    def check_shape(self, rows: int, features: int) -> None:
        super().check_shape(rows, features)
        if features > MOST_TREE_FEATURES and rows * rows * features > MOST_WORK:
            most = math.isqrt(MOST_WORK // features)
            raise CannotFit(f"With {features:,} features, Neighbours takes at most {most:,} rows, not {rows:,}.")

    def sizes(self, m: int) -> Sequence[int]:
        return [k for k in _PLOTTED if k <= max(m, 1)]

    def sweep_seconds(self, m: int) -> float:
        return 1e-6 * m

    def learn(self, X: Floats, y: Bools) -> Hypothesis:
        return self.sweep(X, y, [self.k]).hypotheses[0]

    def sweep(self, X: ArrayLike, y: ArrayLike, sizes: Sequence[int] | None = None) -> SizeSweep:
        X, y = self.checked(X, y)
        sizes = self.sizes(len(y)) if sizes is None else sizes
        m, positives = len(y), int(y.sum())
        index = None
        hypotheses: list[Hypothesis] = []
        for size in sizes:
            k = int(min(self.with_size(size).k, m))
            can_win, can_lose = 2 * positives > k, 2 * (m - positives) >= k
            if can_win and can_lose:
                index = index or NeighbourIndex(X, y, Scaling.standard(X) if self.standardise else Scaling.uniform(X))
                hypotheses.append(NeighbourVote(index, k, self.standardise))
            else:
                hypotheses.append(Constant(can_win, ("Stored points", m), "stored point"))
        return NeighbourSweep(sizes, hypotheses)
