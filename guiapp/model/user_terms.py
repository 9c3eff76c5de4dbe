"""A user's model gets the user's own labels and container, because its parameters may name classes or columns."""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from guiapp.model.arrays import Bools, Floats

Predict = Callable[[Floats], Any]
"""This is a function from an (n, 2) array of points to their n labels."""


class UserTerms(NamedTuple):
    """These are the labels and the container that the user's own script gives to a model."""

    classes: tuple[Any, ...] = ()
    """These are the labels of − and of +. If there are none, the model gets False and True."""
    frame_type: Any = None
    """This is a class such as pandas.DataFrame. If there is none, the model gets an array."""
    columns: tuple[str, ...] = ()
    words: tuple[tuple[str, ...], ...] = ()
    """If the model takes words, each column has its own here. Its yes/no features are turned back into them."""

    @classmethod
    def of_fitted(cls, model: Any) -> Self:
        """Return the terms that a fitted scikit-learn model remembers. Any other object gets arrays and booleans."""
        classes, columns = tuple(getattr(model, "classes_", ())), tuple(getattr(model, "feature_names_in_", ()))
        if len(classes) != 2:
            classes = ()
        # Only a data frame has names, so the user's program has already imported its library.
        library = sys.modules.get("pandas") or sys.modules.get("polars")
        if library and len(columns) == 2:
            return cls(classes, library.DataFrame, columns)
        return cls(classes)

    def fit(self, model: Any, X: Floats, y: Bools) -> Predict:
        """Fit the model in these terms, and return its translated `predict`."""
        labels = np.array(self.classes)[y.astype(np.intp)] if self.classes else y
        fitted = model.fit(self._container(X), labels)
        return self.translated(fitted.predict if hasattr(fitted, "predict") else model.predict)

    def translated(self, predict: Callable[[Any], Any]) -> Predict:
        """Turn a `predict` that works in these terms into one that takes an array and gives True for +."""
        return lambda points: self._booleans(predict(self._container(points)))

    def _container(self, points: Floats) -> Any:
        if self.frame_type is not None:
            return self.frame_type(dict(zip(self.columns, self._given_columns(points), strict=True)))
        return np.array(self._given_columns(points), dtype=object).T if self.words else points

    def _given_columns(self, points: Floats) -> list[Any]:
        if not self.words:
            return list(points.T)
        columns, start = [], 0
        for words in self.words:
            if not words:
                columns.append(points[:, start])
            elif len(words) == 2:
                columns.append(np.where(points[:, start] > 0.5, *words))
            else:
                columns.append(np.array(words)[points[:, start : start + len(words)].argmax(axis=1)])
            start += len(words) if len(words) > 2 else 1
        return columns

    def _booleans(self, labels: Any) -> Any:
        if not self.classes:
            return labels
        negative, positive = (np.asarray(labels) == label for label in self.classes)
        if not np.all(negative | positive):
            raise ValueError(f"predict returned a label that is neither {self.classes[0]!r} nor {self.classes[1]!r}.")
        return positive
