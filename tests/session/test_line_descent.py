"""What the Regression page says of a descent is what the descent does."""

import numpy as np
import pytest

from guiapp.files.exports.hypotheses import regression_python_file
from guiapp.session.document import Document
from guiapp.session.regression.descent import Outcome, contours
from guiapp.session.regression.descent_remarks import descent_remark
from guiapp.session.regression.fit import analyse
from guiapp.session.regression.state import DescentState, RegressionState

X, T = np.array([0.0, 1, 2, 3]), np.array([1.0, 3, 4, 8])


def state_of(x=X, t=T, **settings):
    state = RegressionState(validation_share=0.0).with_columns(x, t)
    return state.but(activity="descend", descent=DescentState(**settings))


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ({"learning_rate": 0.1}, Outcome.CONVERGES),
        ({"learning_rate": 0.1, "steps": 3}, Outcome.DESCENDS),
        ({"learning_rate": 0.001}, Outcome.CRAWLS),
        ({"learning_rate": 0.22}, Outcome.ZIGZAGS),
        ({"learning_rate": 0.237}, Outcome.ZIGZAGS),
        ({"learning_rate": 0.239}, Outcome.DIVERGES),
        ({"learning_rate": 0.3, "momentum": 0.5}, Outcome.ZIGZAGS),
        ({"learning_rate": 0.003, "momentum": 0.9}, Outcome.OVERSHOOTS),
        ({"learning_rate": 0.08, "batch": 1}, Outcome.WANDERS),
        ({"learning_rate": 5.0, "batch": 1}, Outcome.DIVERGES),
        ({"learning_rate": 0.3, "standardise": True}, Outcome.CONVERGES),
        ({"learning_rate": 0.2, "standardise": True, "momentum": 0.8}, Outcome.OVERSHOOTS),
        *(
            ({"learning_rate": rate, "standardise": True, "intercept": intercept, "slope": slope}, outcome)
            for rate, outcome in ((0.9, Outcome.ZIGZAGS), (1.1, Outcome.DIVERGES))
            for intercept, slope in ((4.0, 0.0), (0.0, 2.2))  # Each is wrong in only one standardised weight.
        ),
        ({"learning_rate": 0.1, "intercept": 0.7, "slope": 2.2}, Outcome.STAYS),
    ],
)
def test_the_outcome(settings, outcome):
    assert analyse(state_of(**settings)).descent.outcome is outcome


def test_a_low_loss_in_a_narrow_valley_is_not_called_arrival():
    run = analyse(state_of(X + 1000, T + 1000, learning_rate=4e-7, steps=1000)).descent
    assert run.losses[-1] < run.losses[0] / 1e4 and run.outcome is Outcome.CRAWLS
    assert "Standardise" in descent_remark(run, 0)[1]


def test_the_fit_and_its_export_are_the_line_on_show():
    state = state_of(learning_rate=0.1, step=1)
    module = {}
    exec(regression_python_file(Document(regression=state)), module)
    assert [module["predict"](x) for x in (0, 1)] == pytest.approx([0.8, 2.55])
    assert analyse(state).fits[0].errors.training == pytest.approx(np.mean((0.8 + 1.75 * X - T) ** 2))


@pytest.mark.parametrize("x", [X, X * 1e99, X * 1e-200, X + 1e15, X * 0, X * 0 + 3])
@pytest.mark.parametrize("t", [T, T * 0, T * 1e99])
def test_awkward_points_and_wild_rates_give_no_nan(x, t):
    for settings in ({}, {"standardise": True}, {"learning_rate": 10.0, "steps": 200, "slope": 1.0}, {"batch": 1}):
        analysis = analyse(state_of(x, t, **settings))
        run = analysis.descent
        assert np.isfinite([*run.losses, *run.frame(), *run.loss_range()]).all()
        assert all(np.isfinite(ring).all() for _, ring in contours(run.valley, run.frame()))
        assert not np.isnan(analysis.fits[0].errors.training)
        assert "nan" not in " ".join([*descent_remark(run, 0), analysis.fits[0].equation])


def test_nothing_is_said_of_the_pace_before_a_descent_takes_its_only_step():
    run = analyse(state_of(learning_rate=1e-4, steps=1)).descent
    assert descent_remark(run, 0) == ("The starting line", "Its loss is 22.5, where the least is 0.45.")
    assert "crawls" in descent_remark(run, 1)[0]
