"""The perceptron and logistic regression, held to worked values, plain loops and scikit-learn."""

import math

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from sklearn import linear_model
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from guiapp.model import Logistic, Perceptron, world
from guiapp.model.learners.linear.mistake_bound import mistake_bound

X3, Y3 = np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([True, True, False])


def signed(X, y):
    return np.column_stack([X, np.ones(len(X))]) * np.where(y, 1, -1)[:, None]


def test_the_worked_example():
    h = Perceptron(standardise=False).fit(X3, Y3)
    assert (h.weights.tolist(), h.bias, h.updates, h.settled) == ([1, 1], -3, 7, True)
    assert h.decision_function(X3).tolist() == [3, 4, -1] and not h.gives_probabilities
    assert [h.update(number).row for number in range(1, 8)] == [0, 2, 2, 2, 0, 2, 2]
    assert (h.update(2).margin, h.update(2).after.tolist()) == (-7, [2, 2, 0])


@pytest.mark.parametrize("useless", [0, 3])
def test_every_update_is_that_of_the_plain_loop(useless):
    X, y = world("diagonal", 0.2, useless).sample(150)
    h, weights, seen = Perceptron(3).fit(X, y), np.zeros(useless + 3), []
    for terms in [*signed(StandardScaler().fit_transform(X), y)] * 3:
        if terms @ weights <= 0:
            seen.append(weights := weights + terms)
    steps = [h.after_update(number) for number in range(1, h.updates + 1)]
    assert np.array([[*each.weights, each.bias] for each in steps]) == pytest.approx(np.array(seen))
    assert [each.updates for each in steps] == list(range(1, len(seen) + 1)) and not h.settled


@pytest.mark.parametrize("useless", [0, 6])
def test_the_perceptron_agrees_with_scikit_learn(useless):
    X, y = world("diagonal", 0.1, useless).sample(120)
    peer = make_pipeline(StandardScaler(), linear_model.Perceptron(shuffle=False, tol=None, max_iter=40)).fit(X, y)
    assert Perceptron(40).fit(X, y).decision_function(X) == pytest.approx(peer.decision_function(X))


def test_the_margin_is_the_widest_there_is():
    terms, bound = signed(X3, Y3), mistake_bound(Perceptron(standardise=False).fit(X3, Y3))
    best = minimize(lambda w: w @ w, [1, 1, -3], constraints={"type": "ineq", "fun": lambda w: terms @ w - 1})
    assert (bound.radius, bound.margin) == pytest.approx((math.sqrt(26), best.fun**-0.5))
    assert bound.most_updates == pytest.approx(117)


@pytest.mark.parametrize("features", [1, 2, 5])
def test_separability_agrees_with_a_linear_program_and_the_bound_holds(features):
    random, answers = np.random.default_rng(features), set()
    for trial in range(40):
        X = random.integers(0, 5, (2 * features + 3, features)) * 1.0
        y = np.append(random.random(len(X) - 2) < 0.5, [True, False])
        h, terms = Perceptron(60, standardise=bool(trial % 2)).fit(X, y), signed(X, y)
        bound = mistake_bound(h)
        assert bound.separable == linprog(terms[0] * 0, -terms, -np.ones(len(X)), bounds=(None, None)).success
        assert h.updates <= bound.most_updates * (1 + 1e-9) if bound.separable else not h.settled
        answers.add(bound.separable)
    assert answers == {True, False}


@pytest.mark.parametrize(
    ("column", "standardise"), [([1e9 - 1, 1e9, 1e9], False), ([0, 1e-7, 1], True), ([0, 1, 1e15], True)]
)
def test_a_tiny_margin_is_never_called_no_margin(column, standardise):
    h = Perceptron(5, standardise).fit(np.column_stack([column, np.zeros(3)]), [False, True, True])
    assert not h.settled and mistake_bound(h).separable is not False


@pytest.mark.parametrize("useless", [0, 4])
def test_logistic_regression_starts_at_ln_2_and_ends_where_scikit_learn_does(useless):
    X, y = world("diagonal", 0.15, useless).sample(200)
    h = Logistic(epochs=1000).fit(X, y)
    peer = make_pipeline(StandardScaler(), linear_model.LogisticRegression(C=1e12, tol=1e-10)).fit(X, y)
    p = peer.predict_proba(X)[:, 1]
    assert h.gives_probabilities and h.decision_function(X) == pytest.approx(p, abs=1e-5)
    assert len(h.losses) == 1001 and h.losses[0] == pytest.approx(math.log(2)) and (np.diff(h.losses) < 1e-12).all()
    assert h.losses[-1] == pytest.approx(-np.log(np.where(y, p, 1 - p)).mean())


def test_on_separable_points_the_weights_keep_growing():
    h = Logistic(epochs=1000).fit(X3, Y3)
    assert (np.diff(np.linalg.norm(h.history, axis=1)) > 0).all() and h.losses[-1] < 0.01


def test_mini_batches_are_noisy_but_reach_the_same_loss():
    X, y = world("diagonal", 0.15).sample(100)
    whole, noisy = Logistic().fit(X, y), Logistic(0.1, 60, batch=8).fit(X, y)
    assert noisy.losses[-1] == pytest.approx(whole.losses[-1], abs=0.005) and (np.diff(noisy.losses) > 0).any()
    assert Logistic(0.1, 20, batch=8).fit(X, y).losses.tolist() == noisy.losses[:21].tolist()
    assert Logistic(batch=100).fit(X, y).losses.tolist() == whole.losses.tolist()


@pytest.mark.parametrize("rate", [100.0, 1e18, 1e200])
def test_a_wild_rate_gives_finite_results(rate):
    X, y = world("disc", 0.15).sample(60)
    h = Logistic(rate, momentum=0.99, standardise=False).fit(X * 1e6, y)
    assert np.isfinite([*h.losses, *h.weights, *h.decision_function(X)]).all() and "nan" not in h.rules(("a", "b"))


@pytest.mark.parametrize("learner", [Perceptron(), Logistic(), Logistic(standardise=False)], ids=repr)
def test_the_source_agrees_on_many_features(learner):
    X, y = world("diagonal", 0.1, 3).sample(80)
    h, module = learner.fit(X, y), {}
    exec(h.source(), module)
    assert [module["predict"](*row) for row in X.tolist()] == h.predict(X).tolist()
    assert "Except" not in h.rules(tuple("abcde"))
