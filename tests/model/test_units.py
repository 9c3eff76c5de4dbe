"""Neither rounding nor the units of a column decide a fit."""

from importlib import import_module

import numpy as np
import pytest

from guiapp.model import PolynomialRegression, cross_validation_curve, world
from guiapp.model.core.registry import LEARNERS
from guiapp.model.core.scaling import Scaling
from guiapp.model.learners.regression import strengths_for
from guiapp.model.outside.starters import STARTERS
from guiapp.model.worlds.functions import CurveWorld
from guiapp.session.regression.state import RegressionState

UNSCALED = ("box", "tree", "oblique", "forest", "boosting")
"""These compare a feature with thresholds in its own units. Every other learner, old or new, counts as scaling."""

SCALING = [key for key in LEARNERS if key not in UNSCALED]


@pytest.mark.parametrize("key", [key for key in LEARNERS if key != "box"])  # a box ends where its points do
def test_a_column_that_varies_only_by_rounding_is_constant(key):
    a, y = np.arange(8.0), np.arange(8) >= 4
    h = LEARNERS[key]().fit(np.column_stack([a, [0.3, 0.1 + 0.2] * 4]), y)
    assert h.predict(np.column_stack([a, [0.31] * 8])).tolist() == y.tolist()


@pytest.mark.parametrize("name", [name for name in STARTERS if name != "box"])
def test_the_starters_ignore_rounding_too(name):
    a = np.arange(24.0)
    fit = import_module(f"guiapp_resources.starters.{name}").fit
    predict = fit(np.column_stack([a, [0.3, 0.1 + 0.2] * 12]), a >= 12)
    assert predict(np.array([[2, 0.31], [21, 0.31]])).tolist() == [False, True]


@pytest.mark.parametrize("value", [0.3, -7e12, 1e-200])
@pytest.mark.parametrize("key", SCALING)
def test_rounding_gives_the_fit_of_a_constant_column(key, value):
    X, y = world("diagonal", 0.1).sample(40)
    constant = np.column_stack([X[:, 0], np.full(40, value)])
    rounded = constant + np.outer(np.arange(40) % 5 - 2, [0, np.spacing(value)])
    probes = constant * [1, 1.1]
    learner = LEARNERS[key]()
    assert learner.fit(rounded, y).predict(probes).tolist() == learner.fit(constant, y).predict(probes).tolist()


def test_an_oblique_tree_does_not_slant_along_rounding():
    X, y = world("diagonal", 0.0).sample(60)
    X[:, 1] = 0.3 + np.rint(X[:, 1] / 20) * np.spacing(0.3)
    assert LEARNERS["oblique"]().fit(X, y).grown.is_axis_parallel


@pytest.mark.parametrize("scale", [Scaling.standard, Scaling.to_bulk])
@pytest.mark.parametrize("column", [1.7e15 + 10 * np.arange(5), [0.3, 0.1 + 0.2, 0.7 - 0.4, 0.3, 1]])
def test_small_real_differences_and_rare_values_still_count(scale, column):
    X = np.column_stack([np.arange(5.0), column])
    assert 1.9 < np.ptp(scale(X)(X)[:, 1]) < 3


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
@pytest.mark.parametrize("unit", [1e-60, 1e-9, 1e9, 1e60])
@pytest.mark.parametrize("as_in_the_window", [False, True])
def test_the_units_of_t_do_not_change_the_fit_that_folds_choose(penalty, unit, as_in_the_window):
    x, t = CurveWorld("sine", 0.3).sample(30, seed=3)
    learner = PolynomialRegression(9, size_by=penalty)

    def chosen_fit(t):
        values = strengths_for(learner, x, t) if as_in_the_window else None
        curve = cross_validation_curve(learner, x, t, values=values)
        assert curve.complexity[0] < curve.best < curve.complexity[-1]
        assert RegressionState().but(strength=curve.best).strength == curve.best
        return learner.with_size(curve.best).fit(x, t).predict(x)

    assert chosen_fit(t * unit) / unit == pytest.approx(chosen_fit(t), abs=1e-6)


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
def test_the_search_reaches_a_flat_curve_on_many_points(penalty):
    x, t = CurveWorld("line", 0.1).sample(20_000)
    slopes = PolynomialRegression(1, size_by=penalty).sweep(x, t).weights[:, 1]
    assert slopes[0] == pytest.approx(0.8, abs=0.01)
    assert abs(slopes[-1]) < 0.03


def test_the_search_of_ridge_goes_as_low_as_precise_points_need():
    rng, learner = np.random.default_rng(0), PolynomialRegression(15, size_by="ridge")
    x = np.linspace(-1, 1, 80)
    t = np.cos(11 * np.arccos(x)) + rng.normal(0, 1e-4, 80)
    for values in (None, strengths_for(learner, x, t)):
        curve = cross_validation_curve(learner, x, t, values=values)
        assert curve.complexity[0] < curve.best < 1e-8
    assert strengths_for(learner, *CurveWorld("sine", 0.3).sample(80))[0] == 1e-8


@pytest.mark.parametrize("strength", [0.0, -1e-9, np.inf, np.nan])
def test_a_strength_must_be_above_zero_and_finite(strength):
    with pytest.raises(ValueError, match="above 0"):
        RegressionState().but(strength=strength)
