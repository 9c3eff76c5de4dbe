import json
from pathlib import Path

import msgspec
import pytest
from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from guiapp.model import error_curve, world
from guiapp.model.core.learner import CannotFit
from guiapp.model.core.registry import learner_kind, saved_learner
from guiapp.model.outside.estimators import classifiers, why_unusable
from guiapp.model.outside.objects import savable_learner
from guiapp.model.outside.versions import as_gradient_descent
from guiapp.model.settings import settings_of

WORLD = world("disc", 0.1)
(X, y), PROBES = WORLD.sample(60), WORLD.probes(500)


def reopened(learner):
    return saved_learner(msgspec.json.decode(msgspec.json.encode(learner)))


@pytest.mark.parametrize("key", classifiers())
def test_each_classifier_draws_or_says_why_not(key):
    learner = learner_kind(key)()
    assert reopened(learner) == learner
    numbers = [each for each in settings_of(type(learner)).values() if not (each.choices or each.switch)]
    assert all(2 <= len(setting.stops()) < 300 for setting in numbers)
    try:
        h = learner.fit(X, y)
    except CannotFit as refusal:
        assert why_unusable(key) or "switch standardising off" in str(refusal)
    else:
        assert bool(h.regions(WORLD.plane)) >= h.decide(PROBES).any()


@pytest.mark.parametrize("standardise", [True, False])
def test_it_predicts_as_scikit_learn_does(standardise):
    learner = learner_kind("sklearn.svm.SVC")().with_values({"C": 10, "gamma": "auto", "standardise": standardise})
    model = make_pipeline(*[StandardScaler()] * standardise, SVC(C=10, gamma="auto"))
    assert savable_learner(model if standardise else model[-1]) == learner == reopened(learner)
    assert (learner.fit(X, y).predict(PROBES) == model.fit(X, y).predict(PROBES)).all()


def test_a_moved_slider_takes_over_from_a_typed_value():
    learner = learner_kind("sklearn.svm.SVC")().with_typed("gamma='auto', class_weight={1: 3}, C=2")
    assert (learner.C, learner.settings["gamma"]) == (2, "auto")
    assert learner.but(gamma=3.0).others == "class_weight={1: 3}"


def test_any_number_can_be_the_size_and_refused_sizes_are_left_out():
    learner = learner_kind("sklearn.svm.NuSVC")(nu=0.2)
    assert 0 < error_curve(learner, X, y).complexity.max() < 1
    assert error_curve(learner.but(size_by="gamma"), X, y).complexity[[0, -1]].tolist() == [0.001, 1000]


@pytest.mark.parametrize(
    "saved",
    [
        {"model": "sklearn.datasets.fetch_openml"},
        {"model": "os.system"},
        {"model": "sklearn.svm.SVC", "others": "kernel=print('run')"},
        {"model": "sklearn.svm.SVC", "C": [1]},
    ],
)
def test_only_listed_names_with_plain_values_are_read(saved):
    with pytest.raises(ValueError):
        saved_learner(saved)


def test_a_model_that_cannot_be_saved_works_while_its_program_runs():
    assert savable_learner(MLPClassifier((3, 5))).settings["hidden_layer_sizes"] == (3, 5)
    model = BaggingClassifier(SVC(), 3, random_state=0)
    learner = savable_learner(model)
    assert (reopened(learner).fit(X, y).predict(PROBES) == model.fit(X, y).predict(PROBES)).all()
    with pytest.raises(CannotFit, match="was an object in a Python program"):
        learner.but(token="of another run").fit(X, y)


@pytest.mark.parametrize("key", classifiers())
def test_only_the_parameters_that_the_user_has_set_are_saved(key):
    learner = learner_kind(key)()
    assert msgspec.to_builtins(learner) == {"model": key}
    for each in learner.parameters:
        if each.numeric:
            default = getattr(learner, each.field)
            other = next(stop for stop in each.setting.stops() if stop != default)
            moved = learner.but(**{each.field: other})
            assert msgspec.to_builtins(moved) == {"model": key, each.field: other} and reopened(moved) == moved
            moved_back = moved.but(**{each.field: json.loads(json.dumps(default))})
            assert msgspec.to_builtins(moved_back) == {"model": key}


SAVED_BY_2_0_0 = json.loads(Path(__file__).with_name("saved_by_2.0.0.json").read_text())
"""Version 2.0.0 wrote these for each classifier as it comes. A later scikit-learn is listed only where it differs."""


@pytest.mark.parametrize("name", [name for name in SAVED_BY_2_0_0 if "PassiveAggressive" not in name])
def test_what_2_0_0_saved_under_any_scikit_learn_opens_with_no_stale_default(name):
    saved = SAVED_BY_2_0_0[name]
    learner, fresh = saved_learner(saved), learner_kind(saved["model"])()
    assert learner.others == ""
    # Version 1.8 changed these two defaults to values that 1.6 accepts and does not use.
    differing = {name for name, value in learner.settings.items() if value != fresh.settings[name]}
    assert {(name, learner.settings[name]) for name in differing} <= {
        ("eta0", 0.01),
        ("l1_ratio", 0.0),
        ("solver", "lbfgs"),  # Version 1.10 has "auto", which picks this one.
    }
    if differing or saved["model"].endswith(("SGDClassifier", "BaggingClassifier")):
        assert learner.fit(X, y).predict(PROBES).shape == (len(PROBES),)


@pytest.mark.parametrize(("version", "strength"), [("1.6.1", {"C": 0.02}), ("1.10.0", {"alpha": 50.0})])
def test_logistic_regression_keeps_its_strength_and_its_slider_under_either_name(version, strength):
    learner = saved_learner(SAVED_BY_2_0_0[f"{version} LogisticRegression"] | strength)
    assert (learner.size_name, learner.size) in {("C", 0.02), ("alpha", 50)} and learner.others == ""
    assert learner.with_values({"C": 4.0}).size in {4, 0.25} and reopened(learner) == learner
    sweet = X[:, 0] > 0.4
    theirs = make_pipeline(StandardScaler(), LogisticRegression(**{learner.size_name: learner.size})).fit(X, sweet)
    assert (learner.fit(X, sweet).predict(PROBES) == theirs.predict(PROBES)).all()


@pytest.mark.parametrize(("loss", "rate"), [("hinge", "pa1"), ("squared_hinge", "pa2")])
def test_a_passive_aggressive_model_opens_even_where_scikit_learn_has_removed_it(loss, rate):
    saved = SAVED_BY_2_0_0["1.6.1 PassiveAggressiveClassifier"] | {"C": 0.05, "loss": loss}
    learner = saved_learner(saved)
    assert learner.size == 0.05 and learner.others == ""
    if rate not in SGDClassifier.__doc__:
        pytest.skip("This version has only the original.")
    same = SGDClassifier(loss="hinge", penalty=None, learning_rate=rate, eta0=0.05, random_state=0)
    theirs = make_pipeline(StandardScaler(), same).fit(X, y).predict(PROBES)
    for each in (learner, saved_learner(as_gradient_descent(saved))):
        assert (each.fit(X, y).predict(PROBES) == theirs).all()


def test_a_value_that_was_set_under_another_scikit_learn_is_kept():
    logistic = SAVED_BY_2_0_0["1.6.1 LogisticRegression"] | {"penalty": "l1", "solver": "liblinear", "C": 0.01}
    settings = saved_learner(logistic).settings
    assert settings["penalty"] == "l1" if "penalty" in settings else settings["l1_ratio"] == 1
    assert not saved_learner(logistic).fit(X, y).predict(PROBES).any()  # So strong a lasso leaves no weight.
    bagging = SAVED_BY_2_0_0["1.6.1 BaggingClassifier"] | {"max_samples": 0.5, "size_by": "max_features"}
    assert (saved_learner(bagging).settings["max_samples"], saved_learner(bagging).size_by) == (0.5, "max_features")
    unknown = saved_learner({"model": "sklearn.svm.SVC", "not_invented_yet": 3, "size_by": "not_invented_yet"})
    with pytest.raises(CannotFit, match="no parameter not_invented_yet in this version"):
        unknown.fit(X, y)
    assert unknown.with_typed("") == learner_kind("sklearn.svm.SVC")()
