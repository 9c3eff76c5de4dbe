"""Every evaluation function hands a user's model the user's own containers and labels."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score

from guiapp.model import cross_validation, cross_validation_curve, error_curve, learning_curve, world
from guiapp.model.evaluation.folds import fold_numbers

WORLD = world("diagonal", 0.1)
X, y = WORLD.sample(60, seed=0)
X_val, y_val = WORLD.sample(30, seed=1)
LABELS = [(False, True), (0, 1), (-1, 1), (1, 2), ("sour", "sweet")]


class Frame:
    """Like a data frame, it picks columns by name, and rows only through `iloc`."""

    def __init__(self, columns):
        self._columns, self.columns = columns, list(columns)
        self.shape = len(columns[self.columns[0]]), len(columns)
        self.iloc = ByPosition(columns)

    def __getitem__(self, name):
        return self._columns[name]


class ByPosition:
    def __init__(self, columns):
        self.columns = columns

    def __getitem__(self, rows):
        return Frame({name: column[rows] for name, column in self.columns.items()})


class ByName(BaseEstimator):
    """It picks its columns by name, and weights one class by name."""

    def __init__(self, heavy=True, C=1.0):
        self.heavy, self.C = heavy, C

    def fit(self, frame, labels):
        self.model_ = weighted(self.heavy, self.C).fit(np.column_stack([frame["colour"], frame["weight"]]), labels)
        return self

    def predict(self, frame):
        return self.model_.predict(np.column_stack([frame["colour"], frame["weight"]]))


def weighted(heavy, C=1.0):
    return LogisticRegression(C=C, class_weight={heavy: 5}, solver="newton-cholesky")


def frame(X, **more):
    return Frame({"colour": X[:, 0], "weight": X[:, 1], **more})


@pytest.mark.parametrize("classes", LABELS, ids=str)
def test_the_folds_equal_scikit_learns(classes):
    labels = np.array(classes)[y.astype(int)]
    expected = 1 - cross_val_score(weighted(classes[0]), X, labels, cv=PredefinedSplit(fold_numbers(y, 5, 0)))
    table, model = frame(X, name=np.array(["fruit"] * len(X))), ByName(classes[0])
    assert cross_validation(model, table, labels).errors == pytest.approx(expected)
    assert cross_validation_curve(model, table, labels, setting="C", values=[1]).errors[:, 0] == pytest.approx(expected)
    assert cross_validation(weighted(classes[0]), X.tolist(), labels.tolist()).errors == pytest.approx(expected)


@pytest.mark.parametrize("classes", LABELS[2:], ids=str)
def test_the_curves_end_at_the_users_own_fit(classes):
    labels, held = (np.array(classes)[each.astype(int)] for each in (y, y_val))
    own, (X_new, y_new) = weighted(classes[0]).fit(X, labels), WORLD.sample(20_000, seed=2)
    true = np.mean((own.predict(X_new) == classes[1]) != y_new)
    arguments = ByName(classes[0]), frame(X), labels, frame(X_val), held, WORLD
    for curve in (error_curve(*arguments, setting="C", values=[1]), learning_curve(*arguments)):
        assert (curve.training[-1], curve.validation[-1]) == pytest.approx(
            (1 - own.score(X, labels), 1 - own.score(X_val, held))
        )
        assert curve.true[-1] == pytest.approx(true, abs=0.012)


def test_a_model_cannot_change_the_users_data():
    class Careless:
        def fit(self, X, y):
            X[:], y[:] = 0, False

        def predict(self, X):
            X[:] = 0
            return np.zeros(len(X), dtype=bool)

    mine, labels = X.copy(), y.copy()
    assert error_curve(Careless(), mine, labels, mine, labels).validation == pytest.approx([y.mean()])
    assert np.array_equal(mine, X) and np.array_equal(labels, y)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["a", "b", "c"], "two classes"),
        (["a", None, "a"], "none missing"),
        ([2, np.nan, 2], "none missing"),
        ([0, 1], "a row for each"),
    ],
)
def test_labels_that_are_not_two_classes_are_refused(labels, cause):
    with pytest.raises(ValueError, match=cause):
        cross_validation(LogisticRegression(), X[:3], labels)
