"""Each plain algorithm is held equal to its fast, built-in twin."""

from importlib import import_module

import numpy as np
import pytest
from guiapp_resources.starters import bagging

from guiapp.model import world
from guiapp.model.core.registry import LEARNERS, learner_kind
from guiapp.model.learners.trees.forest import Forest
from guiapp.model.learners.trees.random_draws import bootstrap, tree_seeds
from guiapp.model.outside.learner_file import outline
from guiapp.model.outside.starters import STARTERS, checkable, our_decisions, our_learner, starter_of, starter_source


def fit_of(name):
    return import_module(f"guiapp_resources.starters.{name}").fit


@pytest.mark.parametrize("name", STARTERS)
def test_it_is_short_and_names_its_own_twin(name):
    assert len(starter_source(name).splitlines()) < 60
    assert outline(starter_source(name)).check_against == name * (STARTERS[name].settings is not None)


def test_every_built_in_learner_has_one():
    assert all(starter_of(key) for key in LEARNERS)


@pytest.mark.parametrize("name", checkable())
@pytest.mark.parametrize(("place", "noise"), [("disc", 0.15), ("diagonal", 0.1), ("xor", 0)])
def test_it_agrees_with_ours(name, place, noise):
    w = world(place, noise)
    (X, y), probes = w.sample(70, seed=3), w.probes(1500)
    settings = learner_kind("mine.py")().but(source=starter_source(name)).settings
    ours = our_decisions(name, our_learner(name, settings), X, y)
    # Both solvers of the support vector machine stop within a tolerance.
    assert np.mean(fit_of(name)(X, y)(probes) != ours(probes)) <= 0.003 * (name == "svm")


@pytest.mark.parametrize(("name", "settings"), [("logistic", {"degree": 4}), ("tree", {"max_depth": None})])
def test_it_agrees_at_a_larger_size(name, settings):
    w = world("moons", 0.15)
    (X, y), probes = w.sample(150, seed=1), w.probes(1500)
    assert (fit_of(name)(X, y, **settings)(probes) == our_learner(name, settings).fit(X, y).decide(probes)).all()


@pytest.mark.parametrize(("name", "place"), [("oblique", "diagonal"), ("network", "disc")])
def test_one_with_no_twin_learns_a_clean_world(name, place):
    w = world(place)
    probes = w.probes(1500)
    assert np.mean(fit_of(name)(*w.sample(120))(probes) != w.truth(probes)) < 0.08


@pytest.mark.parametrize("name", STARTERS)
@pytest.mark.parametrize("X", [[[1, 5], [1, 5]], [[1, 5], [2, 5]]])
def test_it_copes_with_two_points_and_constant_features(name, X):
    assert fit_of(name)(np.array(X, dtype=float), np.array([True, False]))(np.ones((3, 2))).shape == (3,)


def test_bagging_equals_the_forest_on_the_forests_own_samples():
    w = world("disc", 0.15)
    (X, y), probes = w.sample(70, seed=3), w.probes(1500)
    ours = Forest(trees=6, features=2).fit(X, y)
    assert (bagging.bag(X, y, bootstrap(X, tree_seeds(0, 6)), None)(probes) == ours.decide(probes)).all()
