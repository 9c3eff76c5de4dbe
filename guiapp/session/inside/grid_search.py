"""A grid search fits support vectors at every pairing of C with the kernel's own setting."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self, cast

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.learner import CannotFit, FitStopped
from guiapp.model.core.scaling import Scaling
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.evaluation.curves import Errors
from guiapp.model.learners.support_vectors import SupportVectors
from guiapp.model.processes.parallel import in_parallel
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import Evaluation
from guiapp.session.choosing.procedure import evaluation_of
from guiapp.session.document import Document
from guiapp.session.text.metrics import best_word, metric_text
from guiapp.session.text.phrases import number

ROLES = ("validation", "true")
COSTS = (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)
_GAMMAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
_DEGREES = (1, 2, 3, 4, 5)

Cell = tuple[int, int]
"""A cell has a row, which gives its C, and a column."""


class Grid(NamedTuple):
    """A grid holds all that the search depends on. It stays equal while the user moves within it."""

    learner: SupportVectors
    evaluation: Evaluation

    @classmethod
    def of(cls, document: Document) -> Self:
        own = cast(SupportVectors, document.classify.learner)
        return cls(SupportVectors(own.kernel, standardise=own.standardise), evaluation_of(document))

    @property
    def setting(self) -> str | None:
        """Name the field that differs between the columns. The linear kernel has none."""
        return {"rbf": "gamma", "polynomial": "degree"}.get(self.learner.kernel)

    @property
    def columns(self) -> tuple[float, ...]:
        if self.setting == "gamma":  # The useful values are near 1/d.
            return _GAMMAS[:-2] if self.evaluation.training.X.shape[1] > 10 else _GAMMAS[2:]
        return _DEGREES if self.setting else (1,)

    def moved(self, learner: SupportVectors, cell: Cell) -> SupportVectors:
        """Return the learner with a cell's settings."""
        learner = learner.but(c=COSTS[cell[0]])
        return learner.but(**{self.setting: self.columns[cell[1]]}) if self.setting else learner

    def name_of(self, cell: Cell) -> str:
        cost = f"C\u00a0=\u00a0{number(COSTS[cell[0]])}"
        return f"{cost}, {self.learner.size_name}\u00a0=\u00a0{number(self.columns[cell[1]])}" if self.setting else cost


@dataclass(frozen=True, eq=False)
class GridErrors:
    grid: Grid
    values: dict[str, Floats]
    """Each role has the metric in (rows, columns) cells. It is NaN where it was not measured."""
    too_slow: Bools
    finished: bool

    def best(self, role: str) -> Cell | None:
        """Return the best cell. Of equals it has the least γ or degree, and then the least C."""
        losses = self.grid.evaluation.metric.loss(self.values[role])
        if np.isnan(losses).all():
            return None
        column, row = divmod(int(np.nanargmin(losses.T.round(12))), len(COSTS))
        return row, column

    def merits(self, role: str) -> Floats:
        """Scale the values from 0 for the worst to 1 for the best, on one scale for both roles."""
        loss = self.grid.evaluation.metric.loss
        both = loss(np.array(list(self.values.values()))).ravel()
        best, worst = np.fmin.reduce(both), np.fmax.reduce(both)
        return np.nan_to_num((worst - loss(self.values[role])) / ((worst - best) or 1))

    def text(self, role: str, cell: Cell) -> str:
        return metric_text(self.grid.evaluation.metric, self.values[role][cell])

    def remark(self) -> tuple[str, str]:
        metric, starred, truly = self.grid.evaluation.metric, self.best("validation"), self.best("true")
        slow = " Cells marked “slow” would take too long." if self.too_slow.any() else ""
        if not self.finished:
            return "Fitting every cell…", "Click a cell to use its settings."
        if starred is None:
            advice = "" if len(self.grid.evaluation.validation) else " Raise the validation share."
            return f"No cell has a validation {metric.name} to choose by", f"Click a cell to try it.{advice}{slow}"
        title = f"Validation {metric.name} is {best_word(metric)} at {self.grid.name_of(starred)}"
        body = "A click chooses a cell, and that makes its validation figure optimistic."
        if truly is not None:
            there, best = self.text("true", starred), self.text("true", truly)
            body = f"The true {metric.name} is {there} there, and {best} at its own star. {body}"
        return title, body + slow


def _column_errors(grid: Grid, column: int) -> list[Errors]:
    """Return a column's errors from the least C, and stop at the first fit that would keep the whole grid waiting."""
    found: list[Errors] = []
    X, y = grid.evaluation.training.X, grid.evaluation.training.y
    for row in range(len(COSTS)):
        learner = grid.moved(grid.learner, (row, column))
        if not learner.is_quick(*X.shape):
            break
        try:
            hypothesis = learner.learn(X, y)
        except FitStopped:
            raise
        except CannotFit:
            break
        found.append(grid.evaluation.along(SizeSweep.of_one(hypothesis), np.zeros(1)).at(0))
    return found


@cached(2)
def _columns_so_far(grid: Grid) -> dict[int, list[Errors]]:
    """Return the finished columns, so that a search that was stopped goes on where it was."""
    return {}


def search_grid(grid: Grid) -> Iterator[GridErrors]:
    """Yield the errors so far after each column."""
    # A refusal of the points themselves holds for every cell, so the user is told of it.
    Scaling.for_training(grid.evaluation.training.X, grid.learner.standardise)
    shape, known = (len(COSTS), len(grid.columns)), _columns_so_far(grid)
    values, too_slow = {role: np.full(shape, np.nan) for role in ROLES}, np.zeros(shape, dtype=bool)
    missing = [column for column in range(shape[1]) if column not in known]
    with closing(in_parallel(partial(_column_errors, grid), missing, grid.learner.sharing)) as found:
        for column in range(shape[1]):
            if column in missing:
                known[column] = next(found)
            count = len(known[column])
            too_slow[count:, column] = True
            for role in ROLES:
                values[role][:count, column] = [getattr(errors, role) for errors in known[column]]
            so_far = {role: each.copy() for role, each in values.items()}
            yield GridErrors(grid, so_far, too_slow.copy(), finished=column == shape[1] - 1)
