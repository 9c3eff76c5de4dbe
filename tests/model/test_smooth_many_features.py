"""Neighbours and the smooth learners on any number of features, with and without standardising."""

from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from guiapp.model import (
    NaiveBayes,
    NearestNeighbours,
    Network,
    Polynomial,
    SupportVectors,
    bias_variance,
    cross_validation,
    error_curve,
    world,
)
from guiapp.model.core.hypothesis import Hypothesis, completed
from guiapp.model.core.learner import CannotFit
from guiapp.model.geometry import Rect
from tests.model.rings import filled

LEARNERS = [
    NaiveBayes(),
    NearestNeighbours(4),
    Polynomial(3),
    SupportVectors(),
    SupportVectors("linear"),
    SupportVectors("polynomial", degree=3),
    Network((5, 3), 30, activation="sigmoid", learning_rate=0.1),
]
UNSCALED = [
    NearestNeighbours(standardise=False),
    SupportVectors(standardise=False),
    Network((4,), 20, activation="relu", standardise=False),
]


def examples(features, m=80, seed=0):
    rng = np.random.default_rng(seed)
    Z = rng.uniform(-1, 1, (m, features))
    y = (Z[:, 0] + Z[:, -1] ** 2 > 0.3) ^ (rng.random(m) < 0.1)
    return Z * np.linspace(1, 3, features) + np.arange(features), y


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("features", [1, 2, 5, 12])
def test_they_agree_with_scikit_learn(features, standardise):
    (X, y), (probes, _) = examples(features), examples(features, 200, 1)
    for ours, theirs in (
        (NaiveBayes(), GaussianNB(var_smoothing=0)),
        (NearestNeighbours(1, standardise), KNeighborsClassifier(1)),
        (NearestNeighbours(30, standardise), KNeighborsClassifier(30)),
        (SupportVectors(standardise=standardise), SVC(gamma="auto")),
        (SupportVectors("linear", standardise=standardise), SVC(kernel="linear")),
        (
            SupportVectors("polynomial", c=0.1, standardise=standardise),
            SVC(C=0.1, kernel="poly", degree=2, gamma=1, coef0=1),
        ),
    ):
        h, peer = ours.fit(X, y), make_pipeline(StandardScaler() if standardise else None, theirs).fit(X, y)
        assert h.gives_probabilities != isinstance(theirs, SVC)
        expected = peer.predict_proba(probes)[:, 1] if h.gives_probabilities else peer.decision_function(probes)
        assert h.decision_function(probes) == pytest.approx(expected, abs=1e-5)
        assert (h.predict(probes) == peer.predict(probes)).all()


@pytest.mark.parametrize(("features", "degree"), [(1, 6), (3, 4), (5, 2)])
def test_the_polynomial_is_logistic_regression_on_every_term(features, degree):
    X, y = examples(features, 200)
    Z = 2 * (X - X.min(axis=0)) / np.ptp(X, axis=0) - 1
    orders = [each for each in product(range(degree + 1), repeat=features) if sum(each) <= degree][1:]
    terms = np.column_stack([np.cos(each * np.arccos(Z)).prod(axis=1) for each in orders])
    peer = LogisticRegression(C=10, solver="newton-cholesky", tol=1e-12).fit(terms, y)
    learner = Polynomial(degree, ridge=0.1)
    h = learner.fit(X, y)
    assert h.decision_function(X) == pytest.approx(peer.predict_proba(terms)[:, 1], abs=1e-4)
    assert h.size[1] == len(orders) + 1 == int(learner.vc_dimension_for(features))
    assert learner.paths(X, y).at(0.1) == pytest.approx(h.coefficients[1:], abs=1e-5)


def test_too_many_terms_are_refused_and_left_off_the_curve():
    X, y = examples(30)
    with pytest.raises(CannotFit, match="5,456 terms, and the limit is 1,000"):
        Polynomial(3).fit(X, y)
    assert error_curve(Polynomial(3), X, y).complexity.tolist() == [1, 2]
    with pytest.raises(CannotFit, match="496 terms × 30,000 rows"):
        Polynomial(2).fit(*examples(30, 30_000))


def test_other_limits_are_refused():
    with pytest.raises(CannotFit, match="at most 44,721 rows"):
        NearestNeighbours().fit(*examples(10, 50_000))
    with pytest.raises(CannotFit, match="Switch standardising on"):
        Network(standardise=False).fit([[0, 2e9], [1, 3e9]], [0, 1])


@pytest.mark.parametrize("features", [4, 10])
def test_tied_and_repeated_neighbours_share_the_vote(features):
    rng = np.random.default_rng(0)
    X, y, probes = rng.integers(0, 2, (60, features)), rng.random(60) < 0.5, rng.integers(0, 2, (40, features))
    distances = abs(probes[:, None] - X).sum(axis=2)
    last = np.sort(distances)[:, [4]]
    nearer, tied = distances < last, distances == last
    votes = (nearer & y).sum(axis=1) + (5 - nearer.sum(axis=1)) * (tied & y).sum(axis=1) / tied.sum(axis=1)
    h = NearestNeighbours(5, standardise=False).fit(X, y)
    assert h.decision_function(probes) == pytest.approx(votes / 5)
    assert (h.predict(probes) == (votes > 2.5)).all()
    assert len(h.slice(probes[0], (2, 0)).deciders(probes[0, [2, 0]])) == (nearer | tied)[0].sum()


@pytest.mark.parametrize("features", [1, 4])
@pytest.mark.parametrize("learner", LEARNERS + UNSCALED, ids=repr)
def test_the_rules_and_the_python_say_what_the_hypothesis_says(learner, features):
    (X, y), (probes, _) = examples(features), examples(features, 60, 1)
    names = ("first", "second", "third", "fourth")[:features]
    for labels in (y, y | True):
        h, module = learner.fit(X, labels), {}
        exec(h.source(), module)
        assert [module["predict"](*point) for point in probes.tolist()] == h.predict(probes).tolist()
        assert "Except" not in h.rules(names, probes)
    assert all(name in learner.fit(X, y).rules(names) for name in names)


def test_the_printed_polynomial_can_be_worked_by_hand():
    X, y = examples(3)
    h = Polynomial(3, ridge=0.1).fit(X, y)
    text = h.rules(("a", "b", "c")).translate(str.maketrans({"−": "-", "·": "*", "²": "**2", "³": "**3"}))
    scaling, terms = text.split("Say + where this sum is above 0:")
    values = dict(zip("abc", X.T, strict=True))
    exec(scaling, values)
    assert eval(terms.replace("\n", "").strip(), values) == pytest.approx(h.values(X), abs=0.01)


@pytest.mark.parametrize("learner", LEARNERS + UNSCALED, ids=repr)
def test_slices_and_their_average_are_the_models_own_answers(learner):
    X, y = examples(4)
    h, axes, view = learner.fit(X, y), (3, 0), Rect(0, 6, -1, 1)
    places = view.low + np.random.default_rng(0).random((300, 2)) * view.span
    points, plane = completed(places, X[1], axes), h.slice(X[1], axes)
    assert plane.decision_function(places) == pytest.approx(h.decision_function(points))
    assert np.mean(filled(plane.regions(view), places) != h.predict(points)) <= 0.01
    grid = X[:5], axes, np.linspace(0, 6, 9), np.linspace(-1, 1, 7)
    assert (h.average(*grid) == Hypothesis.average(h, *grid)).all()
    assert [each.name for each in plane.overlays(view)] == (
        ["margin", "support vector"] if learner.key() == "svm" else []
    )


@pytest.mark.parametrize(
    "learner", [NaiveBayes(), NearestNeighbours(), Polynomial(2), SupportVectors(), Network((3,), 6)], ids=repr
)
def test_every_evaluation_takes_them(learner):
    w, learner = world("disc", 0.1, 2), learner.for_features(4)
    (X, y), held, values = w.sample(40), w.test_sample(20_000), [learner.size] if learner.size_setting else None
    h, curve = learner.fit(X, y), error_curve(learner, X, y, *held, w, values=values)
    assert curve.validation[0] == h.error(*held) and curve.true[0] == pytest.approx(w.true_error(h))
    assert curve.true[0] == pytest.approx(h.error(*held), abs=0.015)
    assert 0 < cross_validation(learner, X, y).mean < 0.7
    assert 0.1 < bias_variance(learner, w, 30, repeats=3).error < 0.6


@pytest.mark.parametrize("learner", UNSCALED, ids=repr)
def test_without_standardising_grams_swamp_colour(learner):
    w = world("diagonal")
    X, y = w.sample(150)
    raw, scaled = learner.fit(X, y), learner.but(standardise=True).fit(X, y)
    assert w.true_error(raw) > w.true_error(scaled) + 0.05
    assert w.true_error(raw) == pytest.approx(w.disagreement(raw.decide), abs=0.003)


@pytest.mark.parametrize(
    ("learner", "expected"),
    [(NaiveBayes(), (23, 23, 26, 30)), (SupportVectors(), (14, 18, 32, 39)), (NearestNeighbours(5), (16, 25, 39, 45))],
    ids=repr,
)
def test_useless_features_cost_what_they_cost_scikit_learn(learner, expected):
    """The expected true errors, in %, are the means of scikit-learn's models over 12 other samples."""
    found = []
    for useless in (0, 2, 8, 30):
        w = world("disc", 0.1, useless)
        found.append(
            np.mean([learner.fit(*w.sample(210, seed)).error(*w.test_sample(1000, seed)) for seed in range(12)])
        )
    assert 100 * np.array(found) == pytest.approx(expected, abs=3)
