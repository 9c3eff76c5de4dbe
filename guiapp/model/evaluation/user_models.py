"""Lets the evaluation functions run a user's own model on the user's own containers and labels.

A pipeline may pick a data frame's columns by name, and `class_weight` names the user's classes. So nothing is
converted on the way in. Only the predictions are read, as + or −.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import Bools, Floats, as_labels
from guiapp.model.core.constant import Constant
from guiapp.model.core.hypothesis import BlackBox, Hypothesis, Score, outside_score
from guiapp.model.core.learner import Learner, as_learner, unfitted_copy
from guiapp.model.core.sweep import Size, SizeSweep
from guiapp.model.model_scores import model_scores
from guiapp.model.worlds.black_box import predicted


@dataclass(frozen=True, eq=False)
class UserRows:
    """A user's X and y stay together in their own containers. Indexing picks rows, as it does in an array."""

    X: Any
    y: Any

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: NDArray[Any]) -> Self:
        numbers = np.arange(len(self))[rows]
        return type(self)(_rows_of(self.X, numbers), _rows_of(self.y, numbers))

    def copy(self) -> Self:
        return self[np.arange(len(self))]


def _rows_of(container: Any, numbers: NDArray[Any]) -> Any:
    """Return a copy of the rows at these positions. pandas would read plain brackets as names."""
    return container.iloc[numbers] if hasattr(container, "iloc") else container[numbers]


def user_rows(X: Any, y: Any) -> UserRows:
    """Return X and y as rows that can be picked, or raise ValueError. Lists become arrays."""
    X, y = (each if hasattr(each, "shape") else np.asarray(each) for each in (X, y))
    if len(y.shape) != 1:
        raise ValueError(f"y must have shape (m,), not {y.shape}")
    if not X.shape or X.shape[0] != len(y):
        raise ValueError(f"X must have a row for each of the {len(y)} labels, but its shape is {X.shape}")
    return UserRows(X, y)


def classes_of(*sets: UserRows) -> tuple[Any, ...] | None:
    """Return the user's classes, of which the last is +. None means the usual labels, such as True and False."""
    labels = np.concatenate([np.asarray(rows.y) for rows in sets if len(rows)] or [np.zeros(0)])
    try:
        as_labels(labels)
    except ValueError:
        try:
            classes = sorted(set(labels.tolist()))
            complete = all(label is not None and label == label for label in classes)  # NaN differs from itself
        except TypeError:
            complete = False
        if not complete or len(classes) > 2:
            raise ValueError("the labels must be of two classes, with none missing") from None
        return tuple(classes)
    return None


def is_positive(labels: Any, classes: tuple[Any, ...] | None) -> Bools:
    """Return whether each label is +, or raise ValueError if one belongs to neither class."""
    if classes is None or not len(labels):
        return as_labels(labels)
    labels = np.asarray(labels, dtype=object)
    if strangers := set(labels.ravel().tolist()) - set(classes):
        raise ValueError(f"predict must return one of the labels {classes}, not {strangers.pop()!r}")
    return np.asarray(labels == classes[-1], dtype=np.bool_)


class UserModel(Learner, frozen=True, eq=False):
    """This learner fits a copy of the user's model to `UserRows`, which it takes in place of an array of points."""

    wrapper: Any
    """What `as_learner` made of the model. It knows how to change the model's settings."""
    classes: tuple[Any, ...] | None

    def with_values(self, values: Mapping[str, Any]) -> Self:
        return self.but(wrapper=self.wrapper.with_values(values))

    def sweep(self, X: Any, y: Any, sizes: Sequence[Size] | None = None) -> SizeSweep:
        """Fit once, because a user's model has no size of its own."""
        return SizeSweep.of_one(self.learn(X, y))

    def learn(self, X: Any, y: Bools) -> Hypothesis:
        if y.all() or not y.any():
            return Constant(bool(y.any()))
        model, rows = unfitted_copy(self.wrapper.wrapped), X.copy()
        fitted = model.fit(rows.X, rows.y)
        # A user's `fit` may return the model, a new object, or nothing.
        return UserFit(fitted if hasattr(fitted, "predict") else model, self.classes, X.X)


def user_model(model: Any, *sets: UserRows) -> UserModel:
    return UserModel(as_learner(model), classes_of(*sets))


@dataclass(frozen=True, eq=False)
class UserFit(BlackBox):
    """A user's fitted model labels either the user's own rows or an array of a world's points."""

    fitted: Any
    classes: tuple[Any, ...] | None
    training: Any
    """The X that it was fitted to."""

    @property
    def feature_count(self) -> int | None:
        return self.training.shape[1] if len(self.training.shape) == 2 else None

    def decide(self, X: Floats) -> Bools:
        return predicted(self._predict, X)

    @property
    def score(self) -> Score | None:
        scores = model_scores(self.fitted, self.classes[-1] if self.classes else True)
        return outside_score(scores and scores.after(self._features))

    def _predict(self, X: UserRows | Floats) -> Any:
        answer = self.fitted.predict(self._features(X))
        return answer if self.classes is None or np.ndim(answer) != 1 else is_positive(answer, self.classes)

    def _features(self, X: UserRows | Floats) -> Any:
        """Return the points in the kind of container that the model was fitted to."""
        if isinstance(X, UserRows):
            return X.X
        if hasattr(self.training, "columns"):
            return type(self.training)(dict(zip(self.training.columns, X.T, strict=True)))
        return X
