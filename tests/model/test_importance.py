import numpy as np
import pytest
from sklearn import inspection
from sklearn.tree import DecisionTreeClassifier

from guiapp.model import AxisTree, world
from guiapp.model.core.hypothesis import Predictor
from guiapp.model.evaluation.importance import permutation_importance

WORLD = world("disc", noise=0.15, useless=3)


def test_it_agrees_with_scikit_learn():
    X, y = WORLD.sample(400, 0)
    model = DecisionTreeClassifier(random_state=0).fit(X, y)
    ours = permutation_importance(Predictor(model, 5), X, y, repeats=60)
    theirs = inspection.permutation_importance(model, X, y, n_repeats=60, random_state=0)
    assert ours.mean(axis=1) == pytest.approx(theirs.importances_mean, abs=0.008)


def test_useless_features_matter_only_on_the_training_points():
    X, y = WORLD.sample(300, 0)
    tree = AxisTree().fit(X, y)
    training, fresh = (permutation_importance(tree, *each).mean(axis=1) for each in ((X, y), WORLD.sample(4000, 1)))
    assert training[2:].min() > 0.03 and abs(fresh[2:]).max() < 0.015 and fresh[:2].min() > 0.05


def test_a_feature_that_the_model_ignores_has_none_and_the_points_are_left_alone():
    X, y = WORLD.sample(100, 0)
    stump, before = AxisTree(max_depth=1).fit(X, y), X.copy()
    assert np.flatnonzero(permutation_importance(stump, X, y).any(axis=1)).tolist() == [stump.feature[0]]
    assert np.array_equal(X, before)
