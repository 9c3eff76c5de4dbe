"""Any object with fit and predict serves as a learner."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from guiapp.model import AxisTree, bias_variance, cross_validation, error_curve, learning_curve, world
from guiapp.model.core.hypothesis import Predictor
from guiapp.model.core.learner import as_learner

WORLD = world("disc", 0.15)
TRAINING, VALIDATION = WORLD.sample(120, 0), WORLD.sample(60, 1)


def scaled(model):
    return make_pipeline(StandardScaler(), model)


def test_every_function_takes_a_pipeline_and_leaves_it_unfitted():
    model = scaled(SVC())
    curve = error_curve(model, *TRAINING, *VALIDATION, WORLD, setting="svc__C", values=[0.01, 1, 100])
    direct = [1 - scaled(SVC(C=c)).fit(*TRAINING).score(*VALIDATION) for c in (0.01, 1, 100)]
    assert curve.validation == pytest.approx(direct) and curve.best == (0.01, 1, 100)[np.argmin(direct)]
    assert curve.true[1] == WORLD.true_error(scaled(SVC()).fit(*TRAINING))
    assert learning_curve(model, *TRAINING, *VALIDATION).validation[-1] == pytest.approx(direct[1])
    assert 0.1 < cross_validation(model, *TRAINING).mean < 0.4
    assert 0.15 < bias_variance(model, WORLD, m=60, repeats=4).error < 0.4
    assert model[-1].C == 1 and not hasattr(model[-1], "support_") and not hasattr(model[0], "mean_")


def test_a_fitted_model_has_a_true_error_in_its_own_labels_and_columns(monkeypatch):
    X, y = TRAINING
    expected = WORLD.true_error(scaled(SVC()).fit(X, y))
    assert WORLD.true_error(scaled(SVC()).fit(X, np.where(y, "sweet", "sour"))) == expected

    class ByName:
        classes_, feature_names_in_ = (1, 2), ("colour", "weight")

        def predict(self, frame):
            return np.where(frame["colour"] > 0.5, 2, 1)

    monkeypatch.setitem(sys.modules, "pandas", SimpleNamespace(DataFrame=dict))
    assert WORLD.true_error(ByName()) == WORLD.true_error(Cut())


class Cut:
    at = 0.5

    def fit(self, X, y):
        X[:] = 0

    def predict(self, X):
        return np.where(X[:, 0] > self.at, 1, -1)


def test_a_plain_object_is_never_changed_and_cannot_change_the_points():
    model, X = Cut(), TRAINING[0].copy()
    curve = error_curve(model, X, TRAINING[1], setting="at", values=[0.2, 2])
    assert curve.training[1] == TRAINING[1].mean() and not vars(model) and (TRAINING[0] == X).all()


def test_any_setting_of_ours_can_be_the_axis_and_values_need_not_be_numbers():
    curve = error_curve(AxisTree(), *TRAINING, *VALIDATION, setting="max_depth", values=[1, None])
    assert curve.training[1] == 0 and curve.complexity.tolist() == [1, None]


def test_too_few_examples_for_the_learner_are_left_out_of_its_learning_curve():
    assert learning_curve(KNeighborsClassifier(20), *TRAINING).complexity[[0, -1]].tolist() == [25, 120]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: as_learner(SVC), r"write SVC\(\)"),
        (lambda: as_learner("svm"), "fit and predict"),
        (lambda: error_curve(Cut(), *TRAINING, setting="at"), "at least one value"),
        (lambda: error_curve(Cut(), *TRAINING, setting="k", values=[1]), "no setting called 'k'"),
    ],
)
def test_slips_are_explained(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize("name", ["disc", "checkerboard", "clusters"])
@pytest.mark.parametrize(
    "model",
    [
        DecisionTreeClassifier(random_state=0),
        ExtraTreesClassifier(3, random_state=0),
        scaled(KNeighborsClassifier(1)),
    ],
    ids=["tree", "forest", "neighbour"],
)
def test_the_true_error_of_a_ragged_model_is_right(name, model):
    w = world(name, 0.1)
    model.fit(*world(name, 0.3).sample(1000))
    probes = w.probes(200_000)
    assert w.true_error(model) == pytest.approx(
        w.with_noise(np.mean(model.predict(probes) != w.truth(probes))), abs=0.005
    )


def test_a_smooth_model_is_read_at_few_points_and_drawn_as_on_the_whole_grid():
    model, asked = scaled(SVC(gamma=2)).fit(*TRAINING), []

    class Counted:
        def predict(self, X):
            asked.append(len(X))
            return model.predict(X)

    h = Predictor(Counted())
    h.regions(WORLD.plane), WORLD.true_error(h)
    assert sum(asked) < 257**2 / 6
    grid = h._grid(WORLD.plane)
    whole = model.predict(np.stack(np.meshgrid(grid.across, grid.up), axis=-1).reshape(-1, 2))
    assert np.mean(whole != grid.labels.ravel()) < 0.0005
