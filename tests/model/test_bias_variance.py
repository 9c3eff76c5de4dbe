import numpy as np
import pytest

from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.bias_variance import GRID, ClassifierStudy, bias_variance
from guiapp.model.learners.trees import AxisTree, ObliqueTree
from guiapp.model.worlds.world import WORLDS, world

WORLD = world("corner", 0.15)


class Stump(Learner, frozen=True, tag="stump"):
    """Has no size and no batch of its own."""

    def learn(self, X, y):
        return AxisTree(max_depth=1).learn(X, y)


def bias_variance_by_size(learner, world, m, repeats):
    return ClassifierStudy(learner, world, m, sizes=learner.sizes(m)).add(repeats).by_size


@pytest.mark.parametrize("name", WORLDS)
@pytest.mark.parametrize("learner", [AxisTree(), ObliqueTree(max_depth=3)], ids=["axis", "oblique"])
def test_error_is_the_mean_true_error_of_the_fits(name, learner):
    truth = world(name, 0.1)
    result = bias_variance(learner, truth, m=80, repeats=20, seed=3)
    samples = list(zip(*truth.samples(20, 80, 3), strict=True))
    fits = [learner.fit(X, y) for X, y in samples]
    assert result.error == pytest.approx(np.mean([truth.true_error(h) for h in fits]), abs=0.003)
    noise = 0.1 + 0.8 * 0.1587 if name == "overlap" else 0.1
    assert result.noise == pytest.approx(noise, abs=2e-4)
    assert result.error == pytest.approx(result.noise + (1 - 2 * result.noise) * (result.bias2 + result.variance))
    assert result.training_error == pytest.approx(np.mean([h.error(*s) for h, s in zip(fits, samples, strict=True)]))


def test_the_maps_follow_the_definitions_and_add_up_to_the_totals():
    result, (cells, masses) = bias_variance(Stump(), WORLD, m=50, repeats=30), WORLD.grid(GRID)
    said = np.array([Stump().fit(X, y).predict(cells) for X, y in zip(*WORLD.samples(30, 50, 0), strict=True)])
    assert np.allclose(result.vote_map.ravel(), said.mean(axis=0))
    assert np.allclose(result.variance_map.ravel(), said.var(axis=0))
    assert np.allclose(result.bias2_map.ravel(), (said.mean(axis=0) - WORLD.truth(cells)) ** 2)
    assert masses.sum(axis=1) @ result.variance_map.ravel() == pytest.approx(result.variance, abs=0.005)
    assert masses.sum(axis=1) @ result.bias2_map.ravel() == pytest.approx(result.bias2, abs=0.005)


def test_chunks_give_the_same_result():
    study = ClassifierStudy(AxisTree(), WORLD, m=60, seed=4).add(1)
    assert study.by_size[0].variance == 0
    chunked, whole = study.add(6).add(13).by_size[0], bias_variance(AxisTree(), WORLD, 60, 20, 4)
    assert (chunked.bias2, chunked.variance, chunked.repeats) == (whole.bias2, whole.variance, 20)
    assert np.array_equal(chunked.vote_map, whole.vote_map)


def test_depth_trades_bias_for_variance():
    curve = bias_variance_by_size(AxisTree(), WORLD, m=200, repeats=100)
    assert curve.sizes == tuple(range(21))
    assert curve.bias2[1] > curve.bias2[4]
    assert curve.variance[1] < curve.variance[4] < curve.variance[20]
    assert curve[4].error == bias_variance(AxisTree(max_depth=4), WORLD, 200, 100).error


def test_a_learner_with_no_size_has_one_point():
    assert bias_variance_by_size(Stump(), WORLD, 20, 3).bias2.tolist() == [bias_variance(Stump(), WORLD, 20, 3).bias2]


@pytest.mark.parametrize("bad", [{"m": 0}, {"repeats": 0}, {"m": 2.5}, {"seed": -1}, {"m": 10**6, "repeats": 10**6}])
def test_bad_counts_are_refused(bad):
    with pytest.raises(ValueError, match=r"whole number|examples in all"):
        bias_variance(AxisTree(), WORLD, **bad)
