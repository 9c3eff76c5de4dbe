"""Outside models take many features, and give their scores."""

from importlib import import_module

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from guiapp.model import error_curve, world
from guiapp.model.core.learner import CannotFit, as_learner
from guiapp.model.core.registry import learner_kind
from guiapp.model.outside.learner_file import allow
from guiapp.model.outside.objects import savable_learner
from guiapp.model.outside.starters import checkable, our_decisions, our_learner, starter_source
from guiapp.model.user_terms import UserTerms
from guiapp.session.shading import confidence, hover

WORLD = world("diagonal", 0.1, 3)
(X, Y), (PROBES, PROBE_LABELS) = WORLD.sample(60, 3), WORLD.test_sample(300)


def file_learner(source):
    allow(source)
    return learner_kind("mine.py")().but(source=source)


def test_scikit_learns_classifiers_give_their_own_scores():
    h = learner_kind("sklearn.svm.SVC")().fit(X, Y)
    peer = make_pipeline(StandardScaler(), SVC()).fit(X, Y)
    assert (h.decision_function(PROBES) == peer.decision_function(PROBES)).all() and not h.gives_probabilities
    assert WORLD.true_error(h) == WORLD.true_error(peer)
    plane = h.slice(X[0])
    assert np.ptp(confidence(plane, WORLD.plane).levels) > 1
    assert not hover(plane, X[0, :2]).text  # the pointer never waits for another process


@pytest.mark.parametrize("classes", [(), ("no", "yes"), ("unripe", "ripe")])
@pytest.mark.parametrize("last", [LogisticRegression(), SVC()], ids=repr)
def test_a_larger_score_is_more_plus_whatever_the_labels_are_called(last, classes):
    model = make_pipeline(MinMaxScaler(), last)
    h = savable_learner(model, UserTerms(classes)).fit(X, Y)
    assert h.gives_probabilities == isinstance(last, LogisticRegression)
    assert h.decision_function(PROBES) == pytest.approx(as_learner(model).fit(X, Y).decision_function(PROBES), abs=0.01)
    assert ((h.decision_function(PROBES) > (0.5 if h.gives_probabilities else 0)) == h.predict(PROBES)).all()


def test_evaluation_ranks_by_a_users_own_scores():
    words, model = np.array(["no", "yes"]), make_pipeline(StandardScaler(), LogisticRegression())
    curve = error_curve(model, X, words[Y * 1], PROBES, words[PROBE_LABELS * 1], WORLD, metric="auc")
    assert curve.validation == pytest.approx(roc_auc_score(PROBE_LABELS, model.fit(X, Y).decision_function(PROBES)))
    assert curve.true == pytest.approx(curve.validation, abs=0.08)


class LastFeature:
    def fit(self, X, y):
        return self

    def predict(self, X):
        return X[:, -1] > 0.5

    def predict_proba(self, X):
        return X[:, -1]


def test_any_object_gives_its_score():
    for learner in (as_learner(LastFeature()), savable_learner(LastFeature())):
        h = learner.fit(X, Y)
        assert h.gives_probabilities and (h.decision_function(PROBES) == PROBES[:, -1]).all()


FILE = """
def fit(X, y):
    def predict(points):
        return points[:, 4] > 0.5
    {}
    return predict
"""


def test_a_learner_file_has_a_score_only_if_it_gives_one():
    plain = file_learner(FILE.format("")).fit(X, Y)
    assert plain.score is None and (plain.decision_function(PROBES) == (PROBES[:, 4] > 0.5)).all()
    scored = file_learner(FILE.format("predict.decision_function = lambda points: points[:, 4] - 0.5")).fit(X, Y)
    assert (scored.decision_function(PROBES) == PROBES[:, 4] - 0.5).all()


@pytest.mark.parametrize(
    ("answer", "message"),
    [("points", "must return shape"), ("points[:, 1]", "from 0 to 1"), ("points[:, 0] * float('nan')", "NaN")],
)
def test_a_wrong_kind_of_score_is_named(answer, message):
    h = file_learner(FILE.format(f"predict.predict_proba = lambda points: {answer}")).fit(X, Y)
    with pytest.raises(CannotFit, match=message):
        h.decision_function(PROBES)
    assert h.predict(PROBES).any()


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, {}) for name in checkable() if name != "box"),
        ("neighbours", {"standardise": False}),
        ("svm", {"kernel": "polynomial"}),
        ("svm", {"standardise": False}),
    ],
)
def test_the_starters_agree_with_ours(name, changes):
    settings = learner_kind("mine.py")().but(source=starter_source(name)).settings | changes
    ours = our_decisions(name, our_learner(name, settings), X, Y)
    theirs = import_module(f"guiapp_resources.starters.{name}").fit(X, Y, **changes)
    # Both solvers of the support vector machine stop within a tolerance.
    assert np.mean(theirs(PROBES) != ours(PROBES)) <= (0.01 if name == "svm" else 0)


def test_the_network_starter_learns_among_useless_features():
    predict = import_module("guiapp_resources.starters.network").fit(X, Y, epochs=100)
    assert np.mean(predict(PROBES) != WORLD.truth(PROBES)) < 0.2
