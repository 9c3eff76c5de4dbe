"""Answers for a table that leaves doubts: the best pairs of columns, and a guess for every open question."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from guiapp.files.problems import Unclear
from guiapp.files.tables.column_choice import Choice, suggest
from guiapp.files.tables.labelling import Labelled, labelled
from guiapp.files.tables.table import RepeatedName, Table
from guiapp.model.evaluation.separation import best_pairs


class ColumnPair(NamedTuple):
    names: tuple[str, str]
    positions: tuple[int, int]


def suggested_pairs(data: Labelled, keep: int | None = None, most: int = 3) -> list[ColumnPair]:
    """Return the pairs of columns that separate the classes best, judged on the rows that the table lets train.

    `keep` is the position of a column that must be in each pair.
    """
    columns = data.columns
    if columns is None:
        return []
    training = np.ones(len(columns.y), dtype=bool)
    for held_out in (columns.roles, columns.test):
        if held_out is not None:
            training &= ~held_out
    numeric = [index for index, words in enumerate(columns.words) if not words]
    names, positions = [columns.names[index] for index in numeric], [columns.positions[index] for index in numeric]
    if len(numeric) <= 2:
        return []
    pairs = best_pairs(columns.values[:, numeric], columns.y, training, None if keep is None else positions.index(keep))
    return [ColumnPair((names[x], names[y]), (positions[x], positions[y])) for x, y in pairs[:most]]


def settled(
    table: Table, choice: Choice, mark_test_rows: Callable[[Labelled], Labelled] | None = None
) -> tuple[list[Unclear], Choice]:
    """Return all that is unclear about `choice`, and a choice that works, with a guessed answer to each doubt.

    `mark_test_rows` marks the rows that will be sealed, so that they have no say in the columns.
    """
    doubts: dict[str, Unclear] = {}
    choice, data = _answered(table, choice, doubts)
    axes = [topic for topic in ("x", "y") if topic in doubts and not isinstance(doubts[topic], RepeatedName)]
    if axes and choice.columns is None:
        kept = None
        if axes == ["x"]:
            kept = data.positions[1]
        elif axes == ["y"]:
            kept = data.positions[0]
        if mark_test_rows:
            data = mark_test_rows(data)
        for pair in suggested_pairs(data, kept, most=1):
            best = [position for position in pair.positions if position != kept]
            choice, _ = _answered(table, replace(choice, **dict(zip(axes, best, strict=True))), doubts)  # type: ignore[arg-type]
    return list(dict.fromkeys(doubts.values())), choice


def _answered(table: Table, choice: Choice, doubts: dict[str, Unclear]) -> tuple[Choice, Labelled]:
    """Guess the answer to one doubt after another, until the table gives examples. Each is added to `doubts`."""
    while True:
        try:
            return choice, labelled(table, choice)
        except RepeatedName as doubt:
            if doubt.topic == "columns":
                raise
            choice = replace(choice, **{doubt.topic: _first_unused(table, choice, doubt.topic)})  # type: ignore[arg-type]
            doubts[doubt.topic] = doubt
        except Unclear as doubt:
            if not hasattr(choice, doubt.topic) or (doubt.topic == "columns" and choice.columns is not None):
                raise
            guess = suggest(table, replace(choice, **{doubt.topic: None}))
            guess = replace(guess, decimal="," if table.delimiter == ";" else ".")
            answer = getattr(guess, doubt.topic)
            if answer is None or answer == getattr(choice, doubt.topic):
                raise
            topics = ("x", "y") if doubt.topic == "x" and choice.x is choice.y is None else (doubt.topic,)
            choice = replace(choice, **{topic: getattr(guess, topic) for topic in topics})
            doubts |= dict.fromkeys(topics, doubt)


def _first_unused(table: Table, choice: Choice, topic: str) -> int:
    """Return the position of the first column that has the name given for `topic`, and is not in use already."""
    positions = [column.position for column in table.named(getattr(choice, topic))]
    used = {str(choice.x), str(choice.y), str(choice.label)}
    return next((position for position in positions if str(position) not in used), positions[0])
