import math

import msgspec
import numpy as np
import pytest

from guiapp.model.settings import settings_of
from guiapp.session.bounds.runs import finished_run, runs
from guiapp.session.bounds.state import EXPERIMENTS, BoundsState
from guiapp.session.bounds.sweeps import errors_by_examples, gaps_by_hypotheses
from guiapp.session.bounds.trial import chosen_best_of_many, chosen_trial
from guiapp.session.bounds.verdicts import verdict

WITH_TRIALS = [name for name, _ in EXPERIMENTS[:8]]


def run(experiment, **settings):
    return finished_run(BoundsState(experiment=experiment, **{"trials": 1000} | settings))


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("experiment", "settings"),
    [
        ("consistent", {}),
        ("consistent", {"grid": 2, "m": 12, "delta": 0.5}),
        ("consistent", {"grid": 37, "m": 400, "delta": 0.01}),
        ("inconsistent", {}),
        ("inconsistent", {"grid": 3, "truth": "box", "noise": 0.4, "m": 30, "delta": 0.5}),
        ("inconsistent", {"noise": 0.0, "form": "m"}),
        ("pac", {}),
        ("pac", {"epsilon": 0.25, "delta": 0.5, "space": "real"}),
        ("best", {"hypotheses": 2000}),
        ("broken", {"coverage": 1.0}),
    ],
)
def test_each_bound_fails_no_more_often_than_delta(experiment, settings, seed):
    result = run(experiment, seed=seed, **settings)
    assert result.done == 1000
    assert result.histogram.failure_rate == (result.histogram.values > result.histogram.limit).mean()
    assert result.histogram.failure_rate <= result.state.delta


@pytest.mark.parametrize("flaw", ["part", "repeats"])
def test_the_bound_fails_once_iid_is_broken(flaw):
    result = run("broken", flaw=flaw)
    assert result.mean_training == 0
    assert result.histogram.failure_rate > 0.5
    assert verdict(result).title == "The bound fails"


def test_the_bounds_are_those_of_the_space_searched():
    assert run("consistent").histogram.limit == pytest.approx(0.1369, abs=5e-5)
    assert run("inconsistent").histogram.limit == pytest.approx(0.2616, abs=5e-5)
    assert run("inconsistent", form="m").histogram.limit == pytest.approx(0.3700, abs=5e-5)
    assert (run("pac").m, run("pac", space="real").m) == (137, 176)


def test_many_boxes_survive_more_than_one_but_within_the_union_bound():
    result = run("union", trials=5000)
    assert 5 * 0.9**45 < result.measured[45] <= result.predicted[45] == pytest.approx(20 * 0.9**45)
    assert (result.predicted <= result.exponential).all()


def test_the_tail_of_a_mean_is_under_hoeffding():
    result = run("hoeffding", trials=20_000)
    # P(Binomial(100, ½) ≤ 40): a gap of exactly ε counts.
    assert result.histogram.failure_rate == pytest.approx(sum(math.comb(100, k) for k in range(41)) / 2**100, abs=0.003)
    assert (result.measured <= result.allowed)[result.allowed > 1e-3].all()


def test_the_best_of_many_breaks_the_bound_for_one():
    result = run("best")
    assert result.past_single > 0.3 > 0.05 > result.histogram.failure_rate
    sweep = gaps_by_hypotheses(result.state)
    assert (np.diff(sweep.gap) > 0).all()
    assert (sweep.gap < sweep.bound).all()
    assert 0.5 - chosen_best_of_many(result.state.but(trial=77)).best == pytest.approx(result.histogram.values[77])


def test_more_examples_help_only_if_they_are_iid():
    iid, flawed = (errors_by_examples(BoundsState(experiment=name)) for name in ("consistent", "broken"))
    assert (iid.true < iid.bound).all()
    assert iid.true[-1] == 0
    assert flawed.true[-1] == pytest.approx(0.35 * 0.5)
    assert flawed.bound[-1] < 0.01


@pytest.mark.parametrize("experiment", ["consistent", "inconsistent", "pac", "broken"])
def test_a_trial_comes_back_with_its_value(experiment):
    result = run(experiment)
    for number in (0, result.histogram.worst_trial, 999):
        trial = chosen_trial(result.state.but(trial=number))
        assert len(trial.X) == result.m
        assert trial.true_error - trial.training_error == pytest.approx(result.histogram.values[number])


def test_a_survivor_makes_no_mistake():
    one, many = run("survival"), run("union")
    assert chosen_trial(one.state.but(trial=one.next_survivor(0))).mistakes == 0
    assert chosen_trial(one.state.but(trial=int(one.lifetimes.argmin()))).mistakes > 0
    trial = chosen_trial(many.state.but(trial=many.next_survivor(0)))
    assert trial.boxes
    assert all((box.contains(trial.X) == trial.y).all() for box in trial.boxes)
    assert not any((box.contains(trial.X) == trial.y).all() for box in trial.ruled_out)


def test_a_run_fills_in_without_changing_its_earlier_trials(monkeypatch):
    monkeypatch.setattr("guiapp.session.experiments.trials.REPORT_SECONDS", -1)
    first, *_, last = runs(BoundsState(experiment="pac"))
    assert first.done < last.done == 5000
    assert (last.histogram.values[: first.done] == first.histogram.values).all()


def test_the_saved_state_gives_the_same_trials_and_another_seed_others():
    result = run("inconsistent", seed=7, trials=100)
    reopened = msgspec.json.decode(msgspec.json.encode(result.state), type=BoundsState)
    assert (finished_run(reopened).histogram.values == result.histogram.values).all()
    assert (finished_run(reopened.but(seed=8)).histogram.values != result.histogram.values).any()


@pytest.mark.parametrize("experiment", ["consistent", "inconsistent", "broken", "union"])
def test_a_vacuous_bound_is_called_so(experiment):
    assert verdict(run(experiment, m=5, union_m=5)).title == "The bound is vacuous"


@pytest.mark.parametrize("experiment", WITH_TRIALS)
@pytest.mark.parametrize("end", ["low", "high"])
def test_every_experiment_runs_with_its_sliders_at_either_end(experiment, end):
    ends = {name: getattr(setting, end) for name, setting in settings_of(BoundsState).items() if not setting.choices}
    result = run(experiment, **ends | {"trials": 100})
    assert result.done == 100
    assert "nan" not in str(verdict(result))
