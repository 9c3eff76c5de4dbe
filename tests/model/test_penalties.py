import numpy as np
import pytest
from numpy.polynomial.chebyshev import chebvander2d
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB

from guiapp.model import NaiveBayes, Polynomial, PolynomialRegression, bias_variance, error_curve, world
from guiapp.model.evaluation.regression_bias_variance import PLACES, study_curves
from guiapp.model.learners.regression import paths_of, strengths_for
from guiapp.model.worlds.functions import CurveWorld

SINE = CurveWorld("sine", 0.3)


def powers(x, degree):
    return np.vander(2 * (x - x.min()) / np.ptp(x) - 1, degree + 1, increasing=True)[:, 1:]


@pytest.mark.parametrize(("degree", "strength"), [(1, 5.0), (5, 0.1), (12, 0.01), (12, 2.0)])
def test_ridge_and_lasso_match_scikit_learn(degree, strength):
    x, t = SINE.sample(30, seed=degree)
    x = 2000 + 7 * x
    references = {"ridge": Ridge(strength), "lasso": Lasso(strength / 60, tol=1e-13, max_iter=10**7)}
    for penalty, reference in references.items():
        reference.fit(powers(x, degree), t)
        curve = PolynomialRegression(degree, **{penalty: strength}).fit(x, t)
        assert curve.weights == pytest.approx([reference.intercept_, *reference.coef_], abs=1e-6)
        assert ((curve.weights[1:] == 0) == (reference.coef_ == 0)).all()
        assert curve.predict(x) == pytest.approx(reference.predict(powers(x, degree)), abs=1e-6)


@pytest.mark.parametrize("m", [2, 5, 16, 21, 500])
@pytest.mark.parametrize("unit", [1, 1e6])
def test_the_lasso_meets_the_conditions_of_a_minimum_at_every_strength(m, unit):
    for seed in range(5):
        x, t = CurveWorld("step", 0.3, even=seed == 0).sample(m, seed)
        t = t * unit
        curves = PolynomialRegression(15, size_by="lasso").sweep(
            x, t, strengths_for(PolynomialRegression(size_by="lasso"), x, t)
        )
        for strength, weights, fitted in zip(curves.sizes, curves.weights[:, 1:], curves.at(x), strict=True):
            slopes = 2 * (t - fitted) @ powers(x, 15) / strength
            slack = 1e-6 + 1e-14 * m * (abs(weights).sum() + unit) / strength  # the rounding of the slopes themselves
            assert abs(slopes).max() <= 1 + slack
            assert slopes[weights != 0] == pytest.approx(np.sign(weights[weights != 0]), abs=slack)
        assert len(paths_of(curves).zero_from()) == 15


@pytest.mark.parametrize("size_by", ["degree", "ridge", "lasso"])
@pytest.mark.parametrize("penalty", [{}, {"ridge": 0.1}, {"lasso": 0.1}])
@pytest.mark.parametrize("m", [1, 4, 30])
def test_a_sweep_agrees_with_direct_fits(size_by, penalty, m):
    learner, (x, t), (other, target) = (
        PolynomialRegression(6, size_by=size_by, **penalty),
        SINE.sample(m),
        SINE.sample(9, 1),
    )
    sizes = [0, *learner.sizes(m)[3::4]]
    direct = [np.mean((learner.with_size(size).fit(x, t).predict(other) - target) ** 2) for size in sizes]
    assert learner.sweep(x, t, sizes).errors(other, target) == pytest.approx(direct, rel=1e-6)


@pytest.mark.parametrize("settings", [{"ridge": 1, "lasso": 1}, {"ridge": -1}, {"lasso": float("nan")}])
def test_bad_penalties_are_refused(settings):
    with pytest.raises(ValueError, match=r"ridge|lasso"):
        PolynomialRegression(**settings)


def test_a_penalty_trades_variance_for_bias():
    learner = PolynomialRegression(12, size_by="ridge")
    (study,) = study_curves(SINE, 25, 40, 0, learner, [1e-6, 0.01, 100.0])
    fits = [learner.with_size(0.01).fit(*SINE.sample(25, 0, index)).predict(PLACES) for index in range(40)]
    assert study.variance_along[1] == pytest.approx(np.var(fits, axis=0))
    assert study.variance[0] > study.variance[1] > study.variance[2] and study.bias2[2] > study.bias2[1]


@pytest.mark.parametrize("ridge", [1e-10, 0.1, 100])
def test_the_classifier_and_its_probability_match_scikit_learn(ridge):
    X, y = world("disc", 0.2).sample(400, seed=0)
    used = np.add.outer(np.arange(6), np.arange(6)) <= 5
    terms = chebvander2d(*(2 * (X - X.min(axis=0)) / np.ptp(X, axis=0) - 1).T, [5, 5])[:, used.ravel()][:, 1:]
    reference = LogisticRegression(C=1 / ridge, solver="newton-cholesky", tol=1e-12).fit(terms, y)
    h = Polynomial(5, ridge).fit(X, y)
    assert h.coefficients[used] == pytest.approx([*reference.intercept_, *reference.coef_[0]], abs=1e-5)
    assert h.score.at(X) == pytest.approx(reference.predict_proba(terms)[:, 1], abs=1e-4)
    assert ((h.score.at(X) > 0.5) == h.predict(X)).all() and Polynomial(5).vc_dimension == "21"


@pytest.mark.parametrize("seed", range(3))
def test_ridge_calms_degree_twelve_and_its_sweep_agrees_with_direct_fits(seed):
    disc, learner = world("disc", 0.15), Polynomial(12, size_by="ridge")
    X, y = disc.sample(210, seed=seed)
    curve = error_curve(learner, X, y, world=disc)
    assert curve.true[curve.complexity == 10] + 0.05 < min(curve.true[[0, -1]])
    direct = [disc.true_error(learner.with_size(size).fit(X, y)) for size in curve.complexity]
    assert curve.true == pytest.approx(direct, abs=1e-4)
    assert (np.diff(np.linalg.norm(learner.paths(X, y).values, axis=1)) < 1e-3).all()


@pytest.mark.parametrize("copies", [1, 3000])
def test_the_least_ridge_copes_with_points_that_fix_few_coefficients(copies):
    X, y = np.tile([[0, 0], [1, 0], [2, 0], [2, 0], [2, 0]], (copies, 1)), np.tile([1, 0, 1, 1, 0], copies)
    assert Polynomial(12, 1e-12).fit(X, y).predict(X[:3]).tolist() == [True, False, True]


def test_bias_and_variance_of_any_object_with_fit_and_predict():
    theirs, ours = (bias_variance(each, world("disc", 0.1), 60, 5) for each in (GaussianNB(), NaiveBayes()))
    assert (theirs.bias2, theirs.variance) == pytest.approx((ours.bias2, ours.variance), abs=1e-3)
