"""Lessons may check and quote these facts about the network's loss, the grid search and the squares."""

from typing import Any

from guiapp.session.facts import COUNT, NUMBER, Fact
from guiapp.session.inside.grid_search import COSTS, Grid, search_grid
from guiapp.session.inside.squares import SquaresQuestion, squares_of


def _loss(reading: Any, examples: Any) -> float | None:
    return float(reading.shown.scorer.losses_on(examples.X, examples.y)[-1]) if len(examples) else None


def _best_cell(reading: Any) -> tuple[float | None, float | None]:
    grid = Grid.of(reading.document)
    *_, errors = search_grid(grid)
    cell = errors.best("validation")
    return (COSTS[cell[0]], grid.columns[cell[1]]) if cell else (None, None)


def _squared_mistakes(reading: Any) -> int | None:
    squares = squares_of(SquaresQuestion.of(reading.document))
    return squares.model.mistakes(squares.points, squares.question.training.y) if squares else None


INSIDE_FACTS = {
    "training_loss": Fact(NUMBER, lambda r: _loss(r, r.training)),
    "validation_loss": Fact(NUMBER, lambda r: _loss(r, r.validation)),
    "best_grid_c": Fact(NUMBER, lambda r: _best_cell(r)[0]),
    "best_grid_column": Fact(NUMBER, lambda r: _best_cell(r)[1]),
    "squared_mistakes": Fact(COUNT, _squared_mistakes),
}
