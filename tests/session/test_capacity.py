import math

import numpy as np
import pytest

from guiapp.model.core.registry import LEARNERS
from guiapp.model.learners.trees import AxisTree
from guiapp.model.theory import bounds
from guiapp.model.theory.shattering import arrangements
from guiapp.model.theory.shattering.spaces import SPACES
from guiapp.session.bounds.answers import solve
from guiapp.session.bounds.state import BoundsState
from guiapp.session.bounds.verdicts import verdict
from guiapp.session.capacity.noise import Sample, at_any_size, noise_curves, noise_fit
from guiapp.session.capacity.shattering import game, has_won, pictures, shattering
from guiapp.session.capacity.state import CapacityState
from guiapp.session.capacity.trials import vc_runs


@pytest.mark.parametrize("points", [(), ((1, 1), (1, 1)), ((31, 0),), tuple((x, 0) for x in range(11))])
def test_points_that_cannot_be_shown_are_refused(points):
    with pytest.raises(ValueError, match="point"):
        CapacityState(points=points)


@pytest.mark.parametrize(
    ("space", "points", "labelling", "said"),
    [
        ("box", ((0, 0), (9, 9), (4, 5)), 0b011, "Any box around A and B also holds C"),
        ("line", ((0, 0), (9, 0), (4, 9), (4, 3)), 0b1000, "D lies inside the triangle of A, B and C"),
        ("disc", ((0, 0), (4, 4), (8, 8)), 0b101, "B lies between A and C, so any disc"),
        ("disc", arrangements.on_a_circle(4), 0b0101, "every disc around A and C also holds B or D"),
        ("stump", ((0, 5), (4, 5), (8, 1)), 0b010, "order is A−, B+, C−. No horizontal cut works: B and A differ"),
        ("quadratic", arrangements.in_a_row(4), 0b0101, "at most twice"),
        ("quadratic", arrangements.on_a_circle(6), 0b010101, "·q(E) = 0."),
    ],
)
def test_an_impossible_labelling_is_explained(space, points, labelling, said):
    assert said in shattering(space, points, labelling).reason.text


@pytest.mark.parametrize("space", SPACES)
def test_every_impossible_labelling_has_a_reason(space):
    for places in (arrangements.on_a_grid(6), arrangements.scattered(7, np.random.default_rng(1))):
        for code in shattering(space, places, None).impossible.tolist():
            result = shattering(space, places, code)
            assert len(set(result.labels[result.reason.points])) == 2 and result.reason.text.endswith(".")


def test_many_points_list_only_the_failures_a_page_at_a_time():
    shown = pictures("line", arrangements.on_a_circle(10), 1021)
    assert (len(shown.listed), shown.first, len(shown.shown)) == (932, 896, 36)
    assert shown.regions == [None] * 36


@pytest.mark.parametrize("space", SPACES)
def test_the_program_can_be_beaten_exactly_past_the_vc_dimension(space):
    d = SPACES[space].vc_dimension
    for seed in range(3):
        state = CapacityState(space=space, role="label", seed=seed)
        assert game(state.but(game_size=d)).shattered
        state = state.but(game_size=d + 1)
        winning = state.but(game_labels=int(game(state).impossible[0]))
        assert has_won(winning, game(winning)) and not has_won(state, game(state))


def test_the_error_on_shuffled_labels_is_that_on_fresh_ones():
    sample = Sample.of(CapacityState(world_name="box", real_noise=0))
    X, y, mixed = sample.drawn()
    assert mixed.sum() == y.sum() and (mixed != y).any()
    fit = noise_fit(sample, AxisTree())
    fresh, labels = sample.world.sample(50_000, 5)[0], np.random.default_rng(0).choice(y, 50_000)
    assert fit.shuffled.true[0] == pytest.approx(AxisTree().fit(X, mixed).error(fresh, labels), abs=0.01)
    assert fit.shuffled.training[0] == 0 and fit.real.gap[0] < 0.1


@pytest.mark.parametrize("key", [key for key, kind in LEARNERS.items() if kind().size_setting])
def test_the_curves_pass_through_the_fit_on_show(key):
    sample, learner = Sample.of(CapacityState(examples=30)), LEARNERS[key]()
    curves = noise_curves(sample, at_any_size(sample, learner))
    fit = noise_fit(sample, learner.with_size(float(curves.sizes[2])))
    for ours, theirs in ((fit.real, curves.real), (fit.shuffled, curves.shuffled)):
        assert np.ravel(ours) == pytest.approx(np.array(theirs)[:, 2], abs=0.005)


@pytest.mark.parametrize("bound", ["vc", "two_sided"])
def test_the_calculator_agrees_with_itself_whichever_is_unknown(bound):
    state = BoundsState(calculator_bound=bound, calculator_m=5000, calculator_training_error=0.1, unknown="epsilon")
    epsilon = solve(state).epsilon
    two_sided = 0.1 + math.sqrt(math.log(2 * 973 / 0.05) / 10_000)
    assert epsilon == pytest.approx(bounds.vc(0.1, 5000, 3, 0.05) if bound == "vc" else two_sided)
    state = state.but(calculator_epsilon=epsilon + 1e-12)
    assert solve(state.but(unknown="m")).m == 5000
    assert solve(state.but(unknown="delta")).delta == pytest.approx(0.05)
    capacity = solve(state.but(unknown="ln_h"))
    assert capacity.d == 3 if bound == "vc" else capacity.ln_h == pytest.approx(math.log(973))
    for unknown in ("m", "delta", "ln_h"):
        assert verdict(solve(state.but(unknown=unknown, calculator_epsilon=0.05))).title == "There is no answer"


def test_the_measured_gap_is_passed_in_a_share_delta_of_the_trials():
    *_, run = vc_runs(CapacityState(experiment="vc", m=50, trials=200, delta=0.1))
    assert (run.histogram.values > run.measured).sum() == 20
