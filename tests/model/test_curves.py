import numpy as np
import pytest

from guiapp.model import PolynomialRegression, SupportVectors
from guiapp.model.core.registry import LEARNERS
from guiapp.model.evaluation.curves import error_curve, learning_curve
from guiapp.model.learners.neighbours.learner import NearestNeighbours
from guiapp.model.learners.polynomial.learner import Polynomial
from guiapp.model.worlds.functions import CurveWorld
from guiapp.model.worlds.world import world

WORLD = world("disc", 0.15)
TRAINING, VALIDATION = WORLD.sample(90, seed=0), WORLD.sample(40, seed=1)


def errors_of(learner):
    h = learner.fit(*TRAINING)
    return pytest.approx((h.error(*TRAINING), h.error(*VALIDATION), WORLD.true_error(h)), abs=1e-4)


@pytest.mark.parametrize("key", LEARNERS)
def test_each_size_has_the_errors_of_a_direct_fit(key):
    learner = LEARNERS[key]()
    curve = error_curve(learner, *TRAINING, *VALIDATION, WORLD)
    for size, *errors in zip(curve.complexity, curve.training, curve.validation, curve.true, strict=True):
        assert tuple(errors) == errors_of(learner.with_size(size))
    assert curve.validation[curve.complexity == curve.best] == curve.validation.min()


def test_the_simplest_of_equally_good_sizes_is_best():
    X = [[i, i % 3] for i in (*range(10), *range(100, 110))]
    y = [False] * 10 + [True] * 10
    assert error_curve(Polynomial(), X, y, X, y).best == 1
    assert error_curve(NearestNeighbours(), X, y, X, y).best == 19


@pytest.mark.parametrize("key", LEARNERS)
def test_a_learning_curve_ends_at_the_full_fit(key):
    curve = learning_curve(LEARNERS[key](), *TRAINING, *VALIDATION, WORLD)
    assert len(curve.complexity) == 10 and curve.complexity[-1] == 90
    assert (curve.training[-1], curve.validation[-1], curve.true[-1]) == errors_of(LEARNERS[key]())
    assert curve.true[-1] < curve.true[0]


def test_a_learning_curve_follows_its_seed():
    first, again, other = (learning_curve(Polynomial(1), *TRAINING, seed=seed).training for seed in (0, 0, 1))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize("make", [error_curve, learning_curve])
@pytest.mark.parametrize("key", LEARNERS)
def test_curves_of_next_to_nothing(make, key):
    assert len(make(LEARNERS[key](), [], [], [], []).complexity) == 0
    curve = make(LEARNERS[key](), [[1, 2]], [1], [], [])
    assert np.all(curve.training == 0) and len(curve.training) == len(curve.complexity) > 0
    assert curve.validation is curve.true is curve.best is None


def test_a_learning_curve_is_not_biased_by_sharing_the_samples_seed():
    diagonal = world("diagonal", 0.15)
    curve = learning_curve(SupportVectors(), *diagonal.sample(300, seed=0), world=diagonal, seed=0)
    assert curve.true[curve.complexity == 40] == pytest.approx(0.22, abs=0.04)


def test_a_regression_has_the_same_curves():
    sine = CurveWorld("sine", 0.3)
    (x, t), (x_val, t_val) = sine.sample(40, 0), sine.sample(20, 1)
    fit = PolynomialRegression(4).fit(x, t)
    expected = pytest.approx(np.mean((fit.predict(x_val) - t_val) ** 2))
    assert error_curve(PolynomialRegression(), x, t, x_val, t_val, sine).validation[4] == expected
    assert learning_curve(PolynomialRegression(4), x, t, x_val, t_val, sine).validation[-1] == expected
