import re

import numpy as np
import pytest

from guiapp.session.data.points import Points
from guiapp.session.paths import put
from guiapp.session.regression.fit import analyse, error_range, residual_reach, verdict
from guiapp.session.regression.state import RegressionState


def table(x, t, **changes):
    return RegressionState(validation_share=0.0).with_columns(x, t).but(**changes)


def evaluate(equation, x):
    """Works out an equation as a reader would."""
    plain = equation.translate(str.maketrans({"−": "-", "\u00a0": "", "\u202f": "*"}))
    plain = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda up: "**" + "".join(str(int("⁰¹²³⁴⁵⁶⁷⁸⁹".index(c))) for c in up[0]), plain)
    polynomial, _, u = plain.removeprefix("h(x) = ").partition("where u = ")
    return eval(polynomial.replace(",", ""), {"x": x, "u": eval(u or "x", {"x": x})})


def test_the_first_scene_shows_the_textbook_picture_for_nearly_every_seed():
    good = 0
    for seed in range(100):
        analysis = analyse(put(RegressionState(), "seed", seed))
        true = analysis.by_degree.true
        good += 2 <= analysis.best_degree("true") <= 9 and min(true[0], true[15]) > 1.5 * true.min()
    assert good >= 95


def test_settings_change_the_sample_and_keep_what_was_painted():
    state = RegressionState()
    state = put(state, "points", state.points.added(np.array([[0.123, 1.9]]), False))
    state = put(put(state, "noise", 0.0), "examples", 50)
    x, t = state.points.X.T
    assert len(x) == 51
    assert t[x != 0.123] == pytest.approx(np.sin(np.pi * x[x != 0.123]))
    assert t[x == 0.123] == [1.9]


def test_only_a_known_function_gives_a_true_error():
    assert "true" in analyse(RegressionState()).by_degree.by_role
    assert "true" not in analyse(RegressionState(truth_hidden=True)).by_degree.by_role
    assert set(analyse(table([1, 2, 3], [1, 0, 1])).by_degree.by_role) == {"training"}


@pytest.mark.parametrize(("low", "high"), [(-1, 1), (2001, 2011), (1.7e9, 1.7e9 + 50), (0, 3e-20), (-9e7, -8e7)])
@pytest.mark.parametrize("degree", [0, 1, 5, 15])
def test_the_equation_as_printed_gives_the_curve(low, high, degree):
    x, t = np.linspace(low, high, 30), np.random.default_rng(degree).normal(size=30)
    (fit,) = analyse(table(x, t, degree=degree)).fits
    assert np.abs(evaluate(fit.equation, x) - fit.curve.predict(x)).max() <= 0.005 * np.ptp(t)


def test_the_equation_leaves_out_rounding_and_centres_years():
    x = np.arange(2001, 2012)
    (fit,) = analyse(table(x, (x - 2006) ** 5, degree=5)).fits
    assert fit.equation == "h(x) = 1\u202fu⁵,  where u = x − 2006"
    assert fit.errors.training == 0


@pytest.mark.parametrize(
    ("x", "t"), [([1], [0]), ([2, 2, 2], [1, 2, 3]), ([1, 2, 3], [5, 5, 5]), ([0, 1e-300, 1e100], [1e100, -1e100, 0])]
)
@pytest.mark.parametrize("share", [0.0, 0.4])
def test_next_to_nothing_still_has_plot_ranges(x, t, share):
    analysis = analyse(table(x, t, degree=15, validation_share=share))
    low, high = error_range(analysis)
    assert 0 < low < high < np.inf
    assert 0 < residual_reach(analysis) < np.inf
    assert verdict(analysis)[0] == "More coefficients than points"


def test_verdicts():
    titles = [verdict(analyse(RegressionState(degree=degree)))[0] for degree in (1, 15)]
    assert titles == ["Underfitting", "Overfitting"]
    assert verdict(analyse(RegressionState(points=Points.none())))[0] == "Nothing to fit yet"


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
@pytest.mark.parametrize("strength", [1e-8, 0.01, 1000.0])
@pytest.mark.parametrize(("centre", "unit"), [(0, 1), (2006, 7), (-3e9, 1e-2), (0, 1e-30)])
def test_a_penalised_equation_redraws_the_curve_and_leaves_out_its_zeros(penalty, strength, centre, unit):
    x, t = RegressionState().points.X.T
    x = centre + unit * x
    (fit,) = analyse(table(x, t, degree=12, penalty=penalty, strength=strength)).fits
    assert np.abs(evaluate(fit.equation, x) - fit.curve.predict(x)).max() <= 0.005 * np.ptp(t)
    assert fit.equation.count("\u202f") == np.count_nonzero(fit.curve.weights[1:])


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
@pytest.mark.parametrize(
    ("x", "t"), [([1], [0]), ([2, 2, 2], [1, 2, 3]), ([1, 2, 3], [5, 5, 5]), ([0, 1e-300, 1e100], [1e100, -1e100, 0])]
)
def test_a_penalty_copes_with_next_to_nothing(x, t, penalty):
    analysis = analyse(put(table(x, t, degree=15), "penalty", penalty))
    low, high = error_range(analysis)
    assert 0 < low < high < np.inf and np.isfinite(analysis.paths.values).all()
    assert verdict(analysis)[0] == "Training error cannot choose λ"


def test_the_error_axis_fits_the_errors():
    x = np.linspace(0, 1, 400)
    analysis = analyse(table(x, 24 * x + 4 * np.random.default_rng(0).standard_normal(400), validation_share=0.3))
    assert error_range(analysis) == (10, 100)
