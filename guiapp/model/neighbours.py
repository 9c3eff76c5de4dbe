"""k nearest neighbours on standardised features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.constant import Constant
from guiapp.model.contours import rings_above_zero, spaced
from guiapp.model.geometry import Rect
from guiapp.model.hypothesis import Hypothesis, Names
from guiapp.model.learner import Card, Ladder, Learner
from guiapp.model.settings import Setting
from guiapp.model.terrain import interpolate
from guiapp.model.voting import Electorate

if TYPE_CHECKING:
    from guiapp.model.worlds import World

_PLOTTED = (1, 3, 5, 7, 9, 11, 15, 19, 25, 31, 39, 49, 63, 79, 99)
"""Odd, because the tied votes of an even k would put a zigzag in the curve."""

_BATCH = 1 << 15


class LeadMap:
    """The leads on a grid over a view. It starts coarse, and is refined with exact look-ups near the boundary."""

    def __init__(self, voters: Electorate, ks: Ints, view: Rect, lines: int) -> None:
        self._voters, self._ks, self._view = voters, ks, view
        self._rule(lines)
        self.leads = voters.leads(self._nodes(np.arange(lines * lines)), ks).reshape(len(ks), lines, lines)

    def _rule(self, lines: int) -> None:
        left, right, bottom, top = self._view
        self.across, self.up = spaced(left, right, lines), spaced(bottom, top, lines)
        self._u, self._v = self._voters.scaling.along(0, self.across), self._voters.scaling.along(1, self.up)
        self._diagonal = float(np.hypot(self._u[-1] - self._u[0], self._v[-1] - self._v[0])) / (lines - 1)

    def _nodes(self, flat: Ints) -> Floats:
        row, column = np.divmod(flat, len(self._u))
        return np.stack([self._u[column], self._v[row]], axis=1)

    def doubts(self, leads: Floats, caution: float = 1.0) -> Bools:
        """Which of the (ks, ...) leads interpolated on this grid are too small for their sign to be trusted.

        Interpolation is never out by more than a cell's diagonal. That matters for k = 1, where one example makes
        an island; more voters smooth the lead.
        """
        limits = caution * self._diagonal * np.maximum(((self._ks + 1) // 2) ** -0.75, 0.15)
        return abs(leads) <= limits.reshape(-1, *[1] * (leads.ndim - 1))

    def refine(self, caution: float | None) -> None:
        """Halve the cells. Look up the new nodes with a small lead or, given None, between opposite answers."""
        finer = _halved(self.leads)
        if caution is None:
            doubtful = abs(_halved(np.where(self.leads > 0, np.float32(1), np.float32(-1)))) < 1
        else:
            doubtful = self.doubts(finer, caution)
        doubtful[:, ::2, ::2] = False
        self._rule(finer.shape[-1])
        flat, doubtful = finer.reshape(len(finer), -1), doubtful.reshape(len(finer), -1)
        at = np.flatnonzero(doubtful.any(axis=0))
        leads = flat[:, at]
        self._voters.revise(leads, doubtful[:, at], self._nodes(at), self._ks)
        flat[:, at] = leads
        self.leads = finer


def _halved(grids: Floats) -> Floats:
    """(grids, n, n) values, interpolated to (grids, 2n − 1, 2n − 1)."""
    lines = 2 * grids.shape[-1] - 1
    finer = np.empty((len(grids), lines, lines), dtype=grids.dtype)
    finer[:, ::2, ::2] = grids
    finer[:, ::2, 1::2] = (grids[:, :, :-1] + grids[:, :, 1:]) / 2
    finer[:, 1::2] = (finer[:, :-1:2] + finer[:, 2::2]) / 2
    return finer


def _predictions(voters: Electorate, ks: Ints, X: Floats) -> Bools:
    """(ks, points)."""
    labels = np.empty((len(ks), len(X)), dtype=np.bool_)
    for start in range(0, len(X), _BATCH):
        labels[:, start : start + _BATCH] = voters.wins(voters.scaling(X[start : start + _BATCH]), ks)
    return labels


def _disagreements(voters: Electorate, ks: Ints, world: "World") -> Floats:
    """(ks,): the share of evenly spread probes that get the wrong label. The ks ascend."""
    grid = LeadMap(voters, ks, world.plane, 17)
    grid.refine(2.0)
    grid.refine(1.0)
    # More examples make smaller islands, which take more probes to measure.
    probes = world.probes(1 << min(max((8 * len(voters.y)).bit_length(), 14), 17))
    mistakes = np.zeros(len(ks))
    for start in range(0, len(probes), _BATCH):
        X = probes[start : start + _BATCH]
        column, row = ((X[:, i] - world.plane.low[i]) * ((len(grid.up) - 1) / world.plane.span[i]) for i in (0, 1))
        leads = interpolate(grid.leads, column, row)
        voters.revise(leads, grid.doubts(leads), voters.scaling(X), ks)
        mistakes += np.count_nonzero((leads > 0) != world.truth(X), axis=1)
    return mistakes / len(probes)


@dataclass(frozen=True, eq=False)
class NeighbourVote(Hypothesis):
    voters: Electorate
    k: int

    def decide(self, X: Floats) -> Bools:
        return _predictions(self.voters, np.array([self.k]), X)[0]

    @property
    def size(self) -> tuple[str, int]:
        return "Stored points", len(self.voters.y)

    def regions(self, view: Rect) -> list[Floats]:
        grid = LeadMap(self.voters, np.array([self.k]), view, 17)
        for caution in (2.0, 1.0, 0.7, None):
            grid.refine(caution)
        # Where votes are shared out the lead is flat, and only a finer grid can place the boundary.
        if np.mean(abs(grid.leads) == self.voters.scaling.blur) > 0.002:
            grid.refine(None)
        return rings_above_zero(grid.across, grid.up, grid.leads[0])

    def disagreement(self, world: "World") -> float:
        return float(_disagreements(self.voters, np.array([self.k]), world)[0])

    def rules(self, names: Names) -> str:
        nearest = "the nearest" if self.k == 1 else f"the {self.k:,} nearest"
        lines = [f"Find {nearest} of the {len(self.voters.y):,} stored points, measuring"]
        for name, spread in zip(names, self.voters.scaling.spread, strict=True):
            varies = np.isfinite(spread)
            lines.append(f"    {name} in steps of {spread:.4g}" if varies else f"    not {name}, as it never varied")
        lines.append("Say + if more than half of the votes are +. Points tied for the last place share its vote.")
        return "\n".join(lines)

    def source(self) -> str:
        examples = zip(self.voters.X.tolist(), self.voters.y.tolist(), strict=True)
        rows = "\n".join(f"    ({x!r}, {y!r}, {label})," for (x, y), label in examples)
        return f'''"""A vote of the nearest examples, on standardised features."""

from math import dist, inf

K = {self.k}
BLUR = {self.voters.scaling.blur!r}  # distances within rounding of each other are equal
{self.voters.scaling.source()}

EXAMPLES = [
{rows}
]
SCALED = [(scale(x, y), label) for x, y, label in EXAMPLES]


def predict(x, y):
    point = scale(x, y)
    ranked = sorted((dist(point, example), label) for example, label in SCALED)
    last = ranked[K - 1][0]
    blur = BLUR * (1 + last)
    nearer = [label for distance, label in ranked if distance - last < -blur]
    tied = [label for distance, label in ranked if abs(distance - last) <= blur]
    # The examples tied for the last place share the remaining votes.
    return 2 * (sum(nearer) * len(tied) + (K - len(nearer)) * sum(tied)) > K * len(tied)
'''


class NeighbourLadder(Ladder):
    """One look-up of a point's neighbours serves every k."""

    def __init__(self, sizes: Sequence[int], hypotheses: Sequence[Hypothesis]) -> None:
        super().__init__(sizes, hypotheses)
        votes = {row: h for row, h in enumerate(hypotheses) if isinstance(h, NeighbourVote)}
        self._rows = sorted(votes, key=lambda row: votes[row].k)
        self._ks = np.array([votes[row].k for row in self._rows], dtype=np.intp)
        self._voters = votes[self._rows[0]].voters if votes else None
        self._others = [(row, h) for row, h in enumerate(hypotheses) if row not in votes]

    def predictions(self, X: Floats) -> Bools:
        labels = np.empty((len(self.sizes), len(X)), dtype=np.bool_)
        if self._voters:
            labels[self._rows] = _predictions(self._voters, self._ks, X)
        for row, hypothesis in self._others:
            labels[row] = hypothesis.decide(X)
        return labels

    def disagreements(self, world: "World") -> Floats:
        shares = np.empty(len(self.sizes))
        if self._voters:
            shares[self._rows] = _disagreements(self._voters, self._ks, world)
        for row, hypothesis in self._others:
            shares[row] = hypothesis.disagreement(world)
        return shares


class NearestNeighbours(Learner, frozen=True, tag="neighbours"):
    title = "Neighbours"
    size_setting = "k"
    size_name = "k"
    larger_is_simpler = True

    k: Annotated[
        int,
        Setting("Neighbours", "How many of the nearest training examples vote.", 1, 99, log=True, open_ended=True),
    ] = 5

    @property
    def card(self) -> Card:
        vote = "The label of the nearest example" if self.k == 1 else f"A vote of the {self.k:,} nearest examples"
        return Card(vote, "None: store the examples, look them up later", "Distance, in standard deviations")

    def sizes(self, m: int) -> Sequence[int]:
        return [k for k in _PLOTTED if k <= max(m, 1)]

    def learn(self, X: Floats, y: Bools) -> Hypothesis:
        return self.ladder(X, y, [self.k]).hypotheses[0]

    def ladder(self, X: Floats, y: Bools, sizes: Sequence[int] | None = None) -> Ladder:
        sizes = self.sizes(len(y)) if sizes is None else sizes
        m, positives = len(y), int(y.sum())
        voters = None
        hypotheses: list[Hypothesis] = []
        for size in sizes:
            k = int(min(self.with_size(size).k, m))
            can_win, can_lose = 2 * positives > k, 2 * (m - positives) >= k
            if can_win and can_lose:
                voters = voters or Electorate(X, y)
                hypotheses.append(NeighbourVote(voters, k))
            else:
                hypotheses.append(Constant(can_win, ("Stored points", m)))
        return NeighbourLadder(sizes, hypotheses)
