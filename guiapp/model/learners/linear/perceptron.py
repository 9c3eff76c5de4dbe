"""The perceptron passes through the points in order, and adds each one that it gets wrong to its weights.

A point's signed terms are y·(x, 1), with y as +1 or −1. It is a mistake if their dot product with (w, b) is at most 0.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, NamedTuple, Self

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.hypothesis import Score
from guiapp.model.core.learner import CannotFit, Card
from guiapp.model.core.scaling import STANDARDISE, Scaling
from guiapp.model.learners.linear.weighted_sum import LinearLearner, WeightedSum, terms_of, tie_width
from guiapp.model.progress import checkpoint
from guiapp.model.settings import Setting

EPOCHS = Setting("Epochs", "The most passes through the points. It stops after one with no mistake.", 1, 5000, log=True)
MOST_UPDATES = 10_000_000
"""This limit is about half a minute of work, and 80 MB to remember each update."""

_LOOK_AHEAD = 64
"""The search for the next mistake tests this many points at once."""

Passes = Iterator[tuple[list[int], list[float]]]
"""Each pass gives the rows that were mistakes, and the weights and the bias at its end."""


def signed_terms(X: Floats, y: Bools, scaling: Scaling) -> Floats:
    return terms_of(X, scaling) * np.where(y, 1.0, -1.0)[:, None]


def passes(signed: Floats, tie: float) -> Passes:
    """Pass through the points again and again, from weights of zero."""
    weights = np.zeros(signed.shape[1])
    while True:
        mistakes, row = [], 0
        while row < len(signed):
            wrong = signed[row : row + _LOOK_AHEAD].dot(weights) <= tie
            if wrong[first := int(wrong.argmax())]:
                weights += signed[row + first]
                mistakes.append(row + first)
                row += first + 1
            else:
                row += _LOOK_AHEAD
        yield mistakes, weights.tolist()


def passes_on_plane(signed: Floats, tie: float) -> Passes:
    """Do what `passes` does for two features, where plain numbers are ten times as fast as small arrays."""
    points = list(zip(range(len(signed)), *signed.T.tolist(), strict=True))
    across = up = bias = 0.0
    while True:
        mistakes = []
        for row, u, v, sign in points:
            if across * u + up * v + bias * sign <= tie:
                across += u
                up += v
                bias += sign
                mistakes.append(row)
        yield mistakes, [across, up, bias]


class Update(NamedTuple):
    """An update is one mistake, and what it did to the weights. Each vector ends with the bias's entry."""

    epoch: int
    row: int
    sign: int
    terms: Floats
    before: Floats
    after: Floats

    @property
    def margin(self) -> float:
        """Return y(w·x + b) before the update. It is at most 0, but for rounding."""
        return min(self.sign * float(self.before @ self.terms), 0.0)


@dataclass(frozen=True, eq=False)
class TrainedPerceptron(WeightedSum):
    mistaken_rows: tuple[Ints, ...]
    """For each epoch, these are the training points that caused an update, in order."""

    title = "A perceptron"

    @cached_property
    def update_counts(self) -> Ints:
        """Return the number of updates so far, at the start and after each epoch."""
        return np.cumsum([0, *map(len, self.mistaken_rows)])

    @property
    def updates(self) -> int:
        return int(self.update_counts[-1])

    @property
    def settled(self) -> bool:
        """Tell whether its last pass found no mistake."""
        return bool(self.mistaken_rows) and not len(self.mistaken_rows[-1])

    @cached_property
    def score(self) -> Score:
        reach = float(abs(self.values(self.training)).max(initial=0)) or 1.0
        return Score("w·x + b", -reach, reach, self.values)

    def after(self, step: int) -> Self:
        if step >= self.last:
            return self
        return replace(self, history=self.history[: step + 1], mistaken_rows=self.mistaken_rows[:step])

    def update(self, number: int) -> Update:
        """Return an update by its number, from 1 to `updates`."""
        if not 1 <= number <= self.updates:
            raise ValueError(f"there is no update {number}, since the perceptron made {self.updates}")
        epoch = int(np.searchsorted(self.update_counts, number))
        rows = self.mistaken_rows[epoch - 1][: number - self.update_counts[epoch - 1]]
        signed = signed_terms(self.training[rows], self.labels[rows], self.scaling)
        before, after = np.vstack([self.history[epoch - 1], signed]).cumsum(axis=0)[-2:]
        sign = int(signed[-1, -1])
        return Update(epoch, int(rows[-1]), sign, sign * signed[-1], before, after)

    def after_update(self, number: int) -> Self:
        """Return the hypothesis as it was after that many updates. Its last epoch may be only partly done."""
        if number >= self.updates:
            return self
        if not number:
            return self.after(0)
        update = self.update(number)
        done = update.epoch - 1
        rows = (*self.mistaken_rows[:done], self.mistaken_rows[done][: number - self.update_counts[done]])
        return replace(self, history=np.vstack([self.history[: done + 1], update.after]), mistaken_rows=rows)


class Perceptron(LinearLearner, frozen=True, tag="perceptron"):
    title = "Perceptron"
    activities = ("fit_perceptron",)

    epochs: Annotated[int, EPOCHS] = 100
    standardise: Annotated[bool, STANDARDISE] = True

    @property
    def card(self) -> Card:
        return Card("Straight lines", "Add each mistake to the weights, from zero", "No training mistakes")

    def sweep_seconds(self, m: int) -> float:
        return 1.5e-7 * (m + 100) * self.epochs

    def learn(self, X: Floats, y: Bools) -> TrainedPerceptron:
        X, y = self.checked(X, y)
        scaling = Scaling.for_training(X, self.standardise)
        history, mistaken_rows, tie = [[0.0] * (X.shape[1] + 1)], list[Ints](), tie_width(scaling)
        if y.all() or not y.any():  # Like every learner, it then says that class everywhere.
            history[0][-1] = 1.0 if y.any() else -1.0
            return TrainedPerceptron(scaling, X.copy(), y.copy(), np.array(history * 2), tie, (np.empty(0, np.intp),))
        run, updates = (passes_on_plane if X.shape[1] == 2 else passes)(signed_terms(X, y, scaling), tie), 0
        for epoch in range(self.epochs):
            checkpoint(epoch / self.epochs)
            mistakes, weights = next(run)
            history.append(weights)
            mistaken_rows.append(np.array(mistakes, dtype=np.intp))
            if not mistakes:
                break
            if (updates := updates + len(mistakes)) > MOST_UPDATES:
                raise CannotFit(
                    f"The perceptron passed the limit of {MOST_UPDATES:,} updates in epoch {epoch + 1:,}. "
                    "Use fewer epochs or fewer points."
                )
        return TrainedPerceptron(scaling, X.copy(), y.copy(), np.array(history), tie, tuple(mistaken_rows))
