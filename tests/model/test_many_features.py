"""What the core promises about any number of features."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from guiapp.model import Box, ObliqueTree, world
from guiapp.model.core.learner import MOST_VALUES, CannotFit, as_learner


class FirstUseless:
    """This says + where the first useless feature is above 0.75."""

    def fit(self, X, y):
        return self

    def predict(self, X):
        return X[:, 2] > 0.75


def test_useless_features_change_nothing_that_was_there():
    for draw in ("sample", "test_sample"):
        (X, y), (few, y_few), (many, y_many) = (getattr(world("disc", 0.1, n), draw)(300, 4) for n in (0, 3, 50))
        assert many.shape == (300, 52)
        assert (many[:, :5] == few).all() and (few[:, :2] == X).all()
        assert (y == y_few).all() and (y == y_many).all()
        assert (getattr(world("disc", 0.1, 3), draw)(100, 4)[0] == few[:100]).all()
        assert abs(np.corrcoef(np.column_stack([many, y]).T)[2:-1] - np.eye(53)[2:-1]).max() < 0.25


@pytest.mark.parametrize("useless", [-1, 51, 1.5])
def test_a_world_refuses_other_numbers_of_useless_features(useless):
    with pytest.raises(ValueError, match="from 0 to 50"):
        world("disc", useless=useless)


def test_any_model_has_a_true_error_among_useless_features():
    w = world("box", useless=4)
    X, y = w.sample(50)
    for h in (FirstUseless(), as_learner(FirstUseless()).fit(X, y)):
        assert w.true_error(h) == pytest.approx(2 * 0.25 * 0.75, abs=0.005)
    box = Box().fit(X[:, :2], y)
    assert w.true_error(box) == world("box").true_error(box)
    with pytest.raises(ValueError, match="takes 6 features, but this world has 3"):
        world("box", useless=1).true_error(LogisticRegression().fit(X, y))


@pytest.mark.parametrize("learner", [Box(), ObliqueTree()])
def test_learners_of_the_plane_say_that_they_take_two_features(learner):
    with pytest.raises(CannotFit, match="exactly two features, not 3"):
        learner.fit(*world("box", useless=1).sample(20))


def test_too_many_values_are_refused():
    with pytest.raises(CannotFit, match="limit of 1,000,000"):
        as_learner(FirstUseless()).fit(np.zeros((MOST_VALUES // 100 + 1, 100)), np.zeros(MOST_VALUES // 100 + 1))


def test_slices_and_their_average_hold_the_other_features():
    X, y = world("box", useless=2).sample(40)
    h = as_learner(FirstUseless()).fit(X, y)
    assert h.slice(X[0], (2, 1)).predict([[0.7, 5], [0.8, 5]]).tolist() == [False, True]
    assert h.slice([0, 0, 0.9, 0]).predict(X[:, :2]).all()
    assert (h.average(X, (0, 3), np.arange(3.0), np.arange(2.0)) == np.full((2, 3), h.predict(X).mean())).all()
    with pytest.raises(ValueError, match=r"shape \(m, 4\)"):
        h.predict(X[:, :2])
    with pytest.raises(ValueError, match="two different columns"):
        h.slice(X[0], (1, 1))
