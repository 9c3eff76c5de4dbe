"""Every public function and method takes the labels and containers that the manual promises.

The methods are found by their parameters' names, so a new learner or method is held to this without a new test.
"""

import inspect
from collections.abc import Iterator
from dataclasses import fields, is_dataclass

import numpy as np
import pytest

import guiapp.model
from guiapp.model import AxisTree, Boosting, PolynomialRegression, world
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.learner import as_learner
from guiapp.model.core.registry import LEARNERS
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.learners.trees import Pruning
from guiapp.model.theory.version_space import VersionSpace
from guiapp.model.worlds.functions import CurveWorld
from guiapp.model.worlds.world import painted_world

WORLD = world("box", 0.1)
X, Y = WORLD.sample(30, seed=1)
PROBES = WORLD.probes(40)
POINTS = {"X": X, "X_val": X, "points": PROBES, "probes": PROBES, "samples": X[None], "place": X[0], "point": X[0]}
LABELS = {"y": Y, "y_val": Y, "labels": Y[None]}


class Frame:
    """This offers its values as a data frame does, without being an array."""

    def __init__(self, values):
        self._values = values

    def __array__(self, dtype=None, copy=None):
        return np.array(self._values, dtype=dtype)

    def __len__(self):
        return len(self._values)


FORMS = {
    "−1 and 1": (np.asarray, lambda y: np.where(y, 1, -1)),
    "0.0 and 1.0": (np.asfortranarray, lambda y: y.astype(float)),
    "lists": (np.ndarray.tolist, lambda y: np.where(y, 1, -1).tolist()),
    "frames": (Frame, lambda y: Frame(y.astype(object))),
}


class NearerMean:
    def fit(self, X, y):
        self.middle = (X[y, 0].mean() + X[~y, 0].mean()) / 2

    def predict(self, X):
        return np.where(X[:, 0] > self.middle, 1, -1)


def small(learner):
    return learner.with_size(3) if learner.size_setting in ("trees", "rounds", "epochs") else learner


LEARNERS_TRIED = {key: small(kind()) for key, kind in LEARNERS.items()} | {"object": as_learner(NearerMean())}


def plain(result):
    """Reduce any result to lists and numbers that can be compared."""
    if isinstance(result, Hypothesis):
        return result.predict(PROBES).tolist()
    if isinstance(result, SizeSweep):
        return plain(list(result.hypotheses))
    if isinstance(result, Pruning):
        return result.steps
    if isinstance(result, VersionSpace):
        return result.is_empty, result.specific
    if is_dataclass(result):
        return [plain(getattr(result, field.name)) for field in fields(result)]
    if isinstance(result, np.ndarray):
        return result.tolist()
    if isinstance(result, list | tuple | Iterator):
        return [plain(each) for each in result]
    return result


def disagreeing(functions, **others):
    """List the functions that answer otherwise, or fail, when their examples come in another form."""
    others |= {"names": ("a", "b"), "node": 0, "steps": [1, 2], "counts": np.array([1]), "tests": {"": (1, 0, 0.5)}}
    others["threshold"] = 0.25
    failures, tried = [], 0
    for name, function in functions.items():
        parameters = inspect.signature(function).parameters
        if not parameters.keys() & (POINTS | LABELS):
            continue
        tried += 1

        def call(points, labels, function=function, parameters=parameters):
            given = others | {key: points(value) for key, value in POINTS.items()}
            given |= {key: labels(value) for key, value in LABELS.items()}
            return plain(function(**{key: given[key] for key in parameters if key in given}))

        expected = call(np.asarray, np.asarray)
        for form, converters in FORMS.items():
            try:
                np.testing.assert_equal(call(*converters), expected)
            except Exception as error:
                failures.append(f"{name} with {form}: {type(error).__name__}")
    assert tried
    return failures


def methods(owner):
    names = [name for name in dir(type(owner)) if inspect.isfunction(getattr(type(owner), name))]
    return {name: getattr(owner, name) for name in names if not name.startswith("_")}


@pytest.mark.parametrize("key", LEARNERS_TRIED)
def test_every_method_of_a_learner(key):
    learner = LEARNERS_TRIED[key]
    assert disagreeing(methods(learner), sizes=[learner.size]) == []


@pytest.mark.parametrize("labels", [Y, Y | True], ids=["two classes", "one class"])
@pytest.mark.parametrize("key", LEARNERS_TRIED)
def test_every_method_of_a_hypothesis(key, labels):
    h = LEARNERS_TRIED[key].fit(X, labels)
    assert disagreeing(methods(h)) == []
    if h.score:
        assert h.score.at(X.tolist()).tolist() == h.score.at(X).tolist()


def test_every_method_of_a_world():
    assert disagreeing(methods(WORLD)) == []
    assert CurveWorld("line").truth([0, 1]) == pytest.approx([0.1, 0.9])
    assert WORLD.disagreement(lambda X: np.where(WORLD.truth(X), 1, -1)) == 0


def test_every_public_function():
    functions = {name: getattr(guiapp.model, name) for name in guiapp.model.__all__}
    functions = {name: function for name, function in functions.items() if inspect.isfunction(function)}
    assert disagreeing(functions, learner=AxisTree(), tree=AxisTree().fit(X, ~Y)) == []


def test_regression_takes_lists_and_frames():
    x, t = CurveWorld("sine", 0.2).sample(12)
    expected = PolynomialRegression().fit(x, t).predict(x)
    for form in (np.ndarray.tolist, Frame):
        assert (PolynomialRegression().fit(form(x), form(t)).predict(form(x)) == expected).all()


def test_boosting_separates_four_points_that_are_labelled_with_signs():
    X, y = [[0, 0], [1, 0], [2, 0], [3, 0]], [-1, -1, 1, 1]
    h = Boosting().fit(X, y)
    assert h.margins(X, y).tolist() == [1, 1, 1, 1]
    assert h.error(X, y) == h.mistakes(X, y) == 0


def test_a_painted_truth_may_be_labelled_with_signs():
    assert painted_world([[-1, 1], [-1, 1]]).truth([[0.1, 100], [0.9, 100]]).tolist() == [False, True]


@pytest.mark.parametrize("y", [[1, 1, 2, 2], ["a", "a", "b", "b"], [True, False]])
def test_other_labels_are_refused_when_a_hypothesis_is_scored(y):
    with pytest.raises(ValueError, match="labels"):
        AxisTree().fit(X, Y).error(X[:4], y)
