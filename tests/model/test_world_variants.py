"""The overlap world, the share of + and the shifts, against closed forms and large samples."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from guiapp.model import AxisTree, world
from guiapp.model.core.registry import LEARNERS
from guiapp.model.worlds.world import SHIFTS, WORLDS, painted_world


def cells(w, threshold):
    """Return TP, FN and FP of saying + where the true probability is above the threshold."""
    p = w.probability(w.probes(1 << 16))
    says = p > threshold
    return np.mean(says * p), np.mean(~says * p), np.mean(says * (1 - p))


@pytest.mark.parametrize(
    ("positives", "miss_cost", "expected"),
    [
        (0.5, 1, (0.159, 0.841, 0.841, 0.159)),
        (0.05, 1, (0.040, 0.318, 0.714, 0.040)),
        (0.05, 10, (0.101, 0.751, 0.298, 0.213)),
    ],
)
def test_the_overlap_worlds_best_rule_has_the_textbook_figures(positives, miss_cost, expected):
    tp, fn, fp = cells(world("overlap", positives=positives), 1 / (1 + miss_cost))
    assert (fn + fp, tp / (tp + fn), tp / (tp + fp), miss_cost * fn + fp) == pytest.approx(expected, abs=0.001)


def test_the_overlap_worlds_best_error_and_auc_are_those_of_two_gaussians():
    assert world("overlap").best_error == pytest.approx(norm.cdf(-1), abs=2e-4)
    assert world("overlap", positives=0.05).best_error == pytest.approx(0.040, abs=5e-4)
    assert world("overlap", 0.1).best_error == pytest.approx(0.1 + 0.8 * norm.cdf(-1), abs=2e-4)
    p = world("overlap").probability(world("overlap").probes(1 << 14))
    auc = roc_auc_score(np.repeat([1, 0], len(p)), np.tile(p, 2), sample_weight=np.append(p, 1 - p))
    assert auc == pytest.approx(0.921, abs=5e-4)


def test_the_overlap_worlds_classes_are_round_clouds_two_sigma_apart():
    X, y = world("overlap", positives=0.3).sample(100_000)
    plus, minus = X[y] / [1, 200], X[~y] / [1, 200]
    assert np.cov(plus.T) == pytest.approx(np.cov(minus.T), abs=4e-4)
    assert np.cov(plus.T) == pytest.approx(np.eye(2) * plus[:, 0].var(), abs=4e-4)
    assert np.linalg.norm(plus.mean(axis=0) - minus.mean(axis=0)) / minus[:, 0].std() == pytest.approx(2, abs=0.03)


@pytest.mark.parametrize("name", WORLDS)
def test_every_world_gives_the_share_of_labels_that_was_asked_for(name):
    for noise, positives in ((0, 0.01), (0.1, 0.8)):
        w = world(name, noise, positives=positives)
        assert w.with_noise(w.positive_share) == pytest.approx(positives)
        assert w.sample(40_000)[1].mean() == pytest.approx(
            positives, abs=4 * (positives * (1 - positives) / 4e4) ** 0.5
        )


@pytest.mark.parametrize("shift", [None, *SHIFTS])
@pytest.mark.parametrize(("name", "noise"), [("overlap", 0), ("disc", 0.05)])
def test_true_figures_agree_with_a_large_test_sample(name, noise, shift):
    w = world(name, noise, positives=0.2, shift=shift)
    X, y = w.test_sample(100_000)
    assert np.mean(w.truth(X) != y) == pytest.approx(w.best_error, abs=0.004)
    likely = w.probability(X) > 0.5
    assert w.probability(X)[likely].mean() == pytest.approx(y[likely].mean(), abs=0.012)
    for h in (AxisTree().fit(*w.sample(200)), LogisticRegression().fit(*w.sample(200))):
        assert w.true_error(h) == pytest.approx(np.mean(h.predict(X) != y), abs=0.006)


@pytest.mark.parametrize("shift", SHIFTS)
def test_under_a_shift_validation_error_stays_low_while_the_model_fails(shift):
    w = world("disc", positives=0.1 if shift == "share" else None, shift=shift)
    h = AxisTree().fit(*w.sample(300))
    validation = h.error(*w.sample(20_000, 1))
    assert validation == pytest.approx(w.unshifted.true_error(h), abs=0.008)
    assert validation < 0.1 and w.true_error(h) > validation + 0.1


@pytest.mark.parametrize("shift", [None, *SHIFTS])
def test_the_best_boundary_is_where_the_classes_are_equally_likely(shift):
    w = world("overlap", positives=0.05, shift=shift)
    assert w.probability(np.concatenate(w.boundary())) == pytest.approx(0.5, abs=0.005)


@pytest.mark.parametrize("key", LEARNERS)
def test_every_learners_true_error_in_the_overlap_world_agrees_with_a_large_sample(key):
    learner = LEARNERS[key]()
    if learner.size_setting in ("trees", "rounds", "epochs"):
        learner = learner.with_size(5)
    for useless in (0, 2) if learner.many_features else (0,):
        w = world("overlap", useless=useless, positives=0.3, shift="drift" if useless else None)
        h = learner.fit(*w.sample(60))
        assert w.true_error(h) == pytest.approx(h.error(*w.test_sample(30_000)), abs=0.011)


def test_only_a_new_region_changes_the_sample():
    X = world("moons").sample(500)[0]
    assert all((world("moons", shift=shift).sample(500)[0] == X).all() for shift in ("drift", "share"))
    w = world("moons", shift="region")
    assert w.sample(500)[0][:, 0].max() <= 0.5 <= w.test_sample(500)[0][:, 0].min()


def test_a_painted_truth_takes_a_share_unless_it_has_one_class():
    assert painted_world(np.eye(4, dtype=bool), positives=0.6).positive_share == pytest.approx(0.6)
    assert not painted_world(np.zeros((4, 4), dtype=bool), positives=0.6, shift="share").test_sample(50)[1].any()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"positives": 0}, "between 0 and 1"),
        ({"positives": "few"}, "between 0 and 1"),
        ({"positives": 0.05, "noise": 0.1}, "Lower the noise"),
        ({"shift": "up"}, "region, drift, share"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        world("disc", **settings)
