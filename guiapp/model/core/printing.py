"""This module prints rules whose rounded numbers, carried out to the letter, label points as the hypothesis does."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_points
from guiapp.model.core.hypothesis import Names, YesNo
from guiapp.model.notation import written
from guiapp.model.progress import checkpoint

_MORE_DIGITS = (0, 1, 2, 3, 4, 6)
_BATCH = 1 << 14


class Draft(NamedTuple):
    """A draft is a set of rules with their numbers rounded."""

    text: str
    score: Callable[[Floats], Floats]
    """This uses only the printed numbers. It is above 0 where the text says +, and not finite where it is unknown."""


def with_others(training: Floats, points: ArrayLike | None) -> Floats:
    return training if points is None else np.concatenate([training, as_points(points, training.shape[1])])


def arguments_of(features: int) -> str:
    """Return the parameters of a generated `predict`: "x, y" for two features, and otherwise "x1, x2, x3" and so on."""
    return "x, y" if features == 2 else ", ".join(f"x{number}" for number in range(1, features + 1))


def yes_or_no_features(names: Names, *points: Floats) -> set[int]:
    """Return the features that can be worded as questions: they are named as such, and are 0 or 1 at every point."""
    named = (feature for feature, name in enumerate(names) if isinstance(name, YesNo))
    return {feature for feature in named if all(np.isin(X[:, feature], (0, 1)).all() for X in points)}


def faithful_rules(draft: Callable[[int], Draft], X: Floats, labels: Bools, names: Names) -> str:
    """Return the shortest draft that gives X these labels. `draft` takes the number of extra digits to print.

    A point that no digits can settle, such as one in a tie, is listed with its label.
    """
    for more in _MORE_DIGITS:
        text, score = draft(more)
        listed: list[int] = []
        for rows, scores in _batches(score, X):
            known = np.isfinite(scores)
            wrong = known & ((scores > 0) != labels[rows])
            if wrong.any() and more != _MORE_DIGITS[-1]:
                break
            listed += rows[wrong | ~known].tolist()
        else:
            break
    exceptions = dict.fromkeys(
        f"Except: say {'+' if label else '−'} at {_place(names, row)}"
        for row, label in zip(X[listed].tolist(), labels[listed], strict=True)
    )
    return "\n".join([text, *exceptions])


def _place(names: Names, row: list[float]) -> str:
    return ", ".join(f"{name} = {written(value)}" for name, value in zip(names, row, strict=True))


def _batches(score: Callable[[Floats], Floats], X: Floats) -> Iterator[tuple[np.ndarray, Floats]]:
    for start in range(0, len(X), _BATCH):
        checkpoint()
        with np.errstate(all="ignore"):
            scores = score(X[start : start + _BATCH])
        yield start + np.arange(len(scores)), scores
