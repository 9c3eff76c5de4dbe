"""Checks what a caller hands to an evaluation function. After that, every kind of learner takes the same path."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from guiapp.model.arrays import as_examples
from guiapp.model.core.learner import Learner, as_learner
from guiapp.model.core.sweep import Size, SizeSweep
from guiapp.model.evaluation.metrics import Metric, as_metric
from guiapp.model.evaluation.user_models import is_positive, user_model, user_rows
from guiapp.model.learners.regression import Curves, PolynomialRegression, as_pairs
from guiapp.model.processes.parallel import in_parallel

AnyModel = Learner | PolynomialRegression
"""A classifier and a regression sweep their sizes in the same way."""

Data = tuple[Any, NDArray[Any]]
"""X, whose rows can be picked by index, and the targets: booleans for a classifier, and numbers for a regression."""


class Inputs(NamedTuple):
    learner: AnyModel
    training: Data
    validation: Data
    metric: Metric


def checked_inputs(
    learner: Any, X: Any, y: Any, X_val: Any, y_val: Any, metric: str | Metric, miss_cost: float = 1.0
) -> Inputs:
    """Return the inputs in the form that this learner takes, or raise ValueError. X_val and y_val may be None."""
    X_val, y_val = [] if X_val is None else X_val, [] if y_val is None else y_val
    if isinstance(learner, PolynomialRegression):
        pairs = as_pairs(_one_column(X), y), as_pairs(_one_column(X_val), y_val)
        return Inputs(learner, *pairs, as_metric(metric, regression=True))
    if as_learner(learner) is learner:
        X, y = learner.checked(X, y)
        return Inputs(learner, (X, y), as_examples(X_val, y_val, X.shape[1]), as_metric(metric, miss_cost=miss_cost))
    sets = user_rows(X, y), user_rows(X_val, y_val)
    model = user_model(learner, *sets)
    training, validation = ((rows, is_positive(rows.y, model.classes)) for rows in sets)
    return Inputs(model, training, validation, as_metric(metric, miss_cost=miss_cost))


def _one_column(x: Any) -> Any:
    """Accept scikit-learn's habit of giving one variable the shape (m, 1)."""
    return np.asarray(x)[:, 0] if np.ndim(x) == 2 and np.shape(x)[1] == 1 else x


class SizeAxis(NamedTuple):
    """A curve varies one setting of a learner over some values. The other settings stay as they are."""

    learner: AnyModel
    setting: str | None = None
    """None is the learner's own size."""
    values: Sequence[Size] | None = None
    """None leaves them to the learner."""

    @property
    def larger_is_simpler(self) -> bool:
        return self.learner.simplifies(self.setting)

    def fit(self, X: Any, y: Any) -> SizeSweep | Curves:
        """Fit the learner at each value."""
        if self.setting is None:
            return self.learner.sweep(X, y, self.values)
        learner, setting, values = self
        assert isinstance(learner, Learner) and setting and values
        fits = in_parallel(lambda value: learner.with_values({setting: value}).learn(X, y), values, learner.sharing)
        return SizeSweep(values, list(fits))


NAME_A_SETTING = 'name a setting and at least one value, such as setting="C", values=[0.1, 1, 10]'


def size_axis(learner: AnyModel, setting: str | None, values: Iterable[Any] | None) -> SizeAxis:
    """Return the axis that a caller's `setting` and `values` mean, or raise ValueError."""
    sizes = None if values is None else list(values)
    if isinstance(learner, PolynomialRegression) and setting:
        learner = learner.but(size_by=setting)
    if setting and setting != learner.size_setting:
        if not sizes:
            raise ValueError(NAME_A_SETTING)
        return SizeAxis(learner, setting, sizes)
    if sizes is not None and not (sizes and learner.size_setting):
        raise ValueError(NAME_A_SETTING)
    for size in sizes or ():
        learner.with_size(size)  # This refuses a value that the setting does not allow.
    return SizeAxis(learner, None, sizes)


def fit_once(learner: AnyModel, X: Any, y: Any) -> SizeSweep | Curves:
    """Fit the learner as it is set, and return a row of one fit."""
    if isinstance(learner, PolynomialRegression):
        return learner.sweep(X, y, [learner.size])
    return SizeSweep.of_one(learner.learn(X, y))
