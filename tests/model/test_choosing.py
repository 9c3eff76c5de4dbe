import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from guiapp.model import (
    AxisTree,
    Boosting,
    Box,
    Forest,
    NearestNeighbours,
    Network,
    ObliqueTree,
    Polynomial,
    PolynomialRegression,
    SupportVectors,
    cost_complexity,
    cross_validation,
    cross_validation_curve,
    world,
)
from guiapp.model.evaluation.choosing_study import choosing_study
from guiapp.model.evaluation.folds import CrossValidationCurve, fold_numbers
from guiapp.model.evaluation.judging import judge, judge_curve
from guiapp.model.worlds.functions import CurveWorld

DISC = world("disc", 0.15)
TREES = [AxisTree(), AxisTree(size_by="alpha"), AxisTree(alpha=0.03), AxisTree(3, size_by="alpha"), ObliqueTree()]
OTHERS = [NearestNeighbours(), Polynomial(), Polynomial(size_by="ridge"), Boosting(rounds=6), Forest(trees=4)]


@pytest.mark.parametrize("learner", [*TREES, *OTHERS], ids=repr)
def test_leave_one_out_equals_brute_force(learner):
    X, y = DISC.sample(22, 1)
    curve = cross_validation_curve(learner, X, y, folds=len(y))
    assert len(curve.complexity) > 1
    for size, mean, spread in zip(curve.complexity.tolist(), curve.mean, curve.standard_error, strict=True):
        fits = (learner.with_size(size).fit(np.delete(X, at, 0), np.delete(y, at)) for at in range(len(y)))
        wrong = [h.predict(X[[at]])[0] != y[at] for at, h in enumerate(fits)]
        assert (mean, spread) == pytest.approx((np.mean(wrong), stats.sem(wrong)))


@pytest.mark.parametrize("learner", [*TREES, SupportVectors(), Network(epochs=4)], ids=repr)
@pytest.mark.parametrize(("m", "folds"), [(2, 5), (61, 2), (103, 7)])
def test_each_size_has_the_errors_of_its_own_cross_validation(learner, m, folds):
    X, y = DISC.sample(m, m)
    curve = cross_validation_curve(learner, X.round(1), y, folds, seed=3)
    for size, errors in zip(curve.complexity.tolist(), curve.errors.T, strict=True):
        assert errors == pytest.approx(cross_validation(learner.with_size(size), X.round(1), y, folds, 3).errors)


def test_alpha_is_tried_at_the_geometric_means_of_the_path():
    X, y = DISC.sample(300, 0)
    alphas, curve = cost_complexity(AxisTree().fit(X, y)).alphas, cross_validation_curve(TREES[1], X, y)
    assert curve.complexity[1:-1] == pytest.approx(np.sqrt(alphas[1:-1] * alphas[2:]))
    assert curve.within_one_error >= curve.best


def test_regression_equals_scikit_learn():
    x, t = CurveWorld("sine", 0.3).sample(25, 2)
    curve = cross_validation_curve(PolynomialRegression(), x, t, folds=25)
    peer, degrees = make_pipeline(PolynomialFeatures(), LinearRegression()), range(1, 7)
    options = {"cv": LeaveOneOut(), "scoring": "neg_mean_squared_error", "param_range": degrees}
    _, scores = validation_curve(peer, x[:, None], t, param_name="polynomialfeatures__degree", **options)
    assert curve.mean[1:7] == pytest.approx(-scores.mean(axis=1))
    assert cross_validation_curve(PolynomialRegression(), x[:, None], t, folds=99).best == curve.best
    by_ridge = cross_validation_curve(PolynomialRegression(9), x, t, setting="ridge", values=[1e-6, 0.01, 100])
    assert by_ridge.best == 0.01


def test_an_exact_polynomial_gets_its_own_degree():
    x = np.arange(21.0)
    for folds in (3, 5, 21):
        assert cross_validation_curve(PolynomialRegression(), x, np.polyval(np.ones(6), x), folds).best == 5


def test_a_setting_of_an_outside_model_equals_scikit_learn():
    (X, y), values = DISC.sample(90, 4), [0.1, 10, 1000]
    X = X / X.std(axis=0)
    curve = cross_validation_curve(SVC(), X, y, setting="C", values=values)
    _, scores = validation_curve(
        SVC(), X, y, param_name="C", param_range=values, cv=PredefinedSplit(fold_numbers(y, 5, 0))
    )
    assert pytest.approx(1 - scores) == curve.errors.T


@pytest.mark.parametrize(("larger_is_simpler", "best", "simplest"), [(False, 3, 2), (True, 4, 5)])
def test_the_one_standard_error_rule(larger_is_simpler, best, simplest):
    means = np.array([0.31, 0.29, 0.2, 0.2, 0.3, 0.4])
    curve = CrossValidationCurve(np.arange(1, 7), np.array([means - 0.1, means + 0.1]), larger_is_simpler)
    assert curve.standard_error == pytest.approx(0.1)
    assert (curve.best, curve.within_one_error) == (best, simplest)


@pytest.mark.parametrize(
    ("learner", "m", "options", "cause"),
    [
        (AxisTree(), 1, {}, "two examples"),
        (AxisTree(), 9, {"folds": 1}, "folds"),
        (Box(), 9, {}, "name a setting"),
        (SVC(), 9, {"setting": "C"}, "name a setting"),
        (AxisTree(), 9, {"values": [-1]}, "max_depth"),
        (AxisTree(size_by="alpha"), 9, {"values": [-1]}, "alpha"),
    ],
)
def test_bad_questions_are_refused(learner, m, options, cause):
    with pytest.raises(ValueError, match=cause):
        cross_validation_curve(learner, *DISC.sample(m, 0), **options)


def test_a_single_split_chooses_less_steadily_and_reports_more_hopefully():
    *_, study = choosing_study(AxisTree(), DISC, 120, 24, 10, 60)
    optimism = (study.true - study.reported).mean(axis=0)
    assert optimism[0] > max(optimism[1], 0.02) and study.reported[:, 0].std() > study.reported[:, 1].std()
    assert (study.sizes[:, 2] <= study.sizes[:, 1]).all() and (study.true >= DISC.noise).all()


def test_the_intervals_are_wilsons_and_students():
    X, y = DISC.sample(200, 0)
    found = judge(AxisTree(3).fit(X[:150], y[:150]), X[150:], y[150:], X[:150])
    assert found.interval == pytest.approx(stats.binomtest(round(50 * found.error), 50).proportion_ci(method="wilson"))
    x, t = CurveWorld("sine", 0.3).sample(80, 0)
    curve = PolynomialRegression().fit(x[:40], t[:40])
    squares = (curve.predict(x[40:]) - t[40:]) ** 2
    assert judge_curve(curve, x[40:], t[40:]).interval == pytest.approx(
        stats.ttest_1samp(squares, 0).confidence_interval()
    )


def test_simpler_does_not_follow_the_order_of_the_values():
    X, y = DISC.sample(120, 0)
    for values in ([None, 8, 6, 4], [4, 6, 8, None], [6, None, 4, 8]):
        curve = cross_validation_curve(Forest(trees=9), X, y, setting="max_depth", values=values)
        close = [value for value, mean in zip(values, curve.mean, strict=True) if mean <= curve.limit]
        assert len(close) > 1 and curve.within_one_error == min(filter(None, close))


def test_names_have_no_order_of_simplicity():
    curve = CrossValidationCurve(np.array(["rbf", "linear"], dtype=object), np.array([[0.21, 0.1], [0.21, 0.3]]))
    assert curve.best == curve.within_one_error == "linear"
