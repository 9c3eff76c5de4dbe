"""The facts about scores, importance and copied rows agree with scikit-learn and with plain counting."""

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score

from guiapp.lessons.definition.facts import Facts
from guiapp.lessons.definition.scenes import applied, seeded
from guiapp.session.classify.analysis import analyse

pytestmark = pytest.mark.parametrize("seed", range(3))


def facts_of(seed, scene):
    document = applied(seeded(seed), {"data.world_name": "overlap", "data.examples": 100} | scene)
    return Facts(document, document, {})


def test_the_quoted_scores_give_the_auc_and_its_pairs(seed):
    value = facts_of(seed, {"classify.learner.model": "forest", "classify.learner.trees": 10}).value
    plus, minus = ([float(each) for each in value(f"{kind}_scores").split(",")] for kind in ("positive", "negative"))
    auc = roc_auc_score([1] * len(plus) + [0] * len(minus), plus + minus)
    assert value("validation_auc") == pytest.approx(auc)
    assert sum(map(float, value("pairs_won_sum").split("+"))) == pytest.approx(auc * len(plus) * len(minus))
    assert value("tied_pairs") == sum(minus.count(score) for score in plus)


def test_the_calibration_gap_weighs_each_bin_by_its_points(seed):
    facts = facts_of(seed, {"classify.learner.model": "bayes", "classify.threshold": 0.2})
    validation = facts.document.data.validation
    scores = analyse(facts.document).scorer.decision_function(validation.X)
    observed, predicted = calibration_curve(validation.y, scores, n_bins=10, strategy="uniform")
    counts = np.histogram(scores, 10, (0, 1))[0]
    gap = np.average(abs(observed - predicted), weights=counts[counts > 0])
    assert facts.value("validation_calibration_gap") == pytest.approx(gap)


def test_a_score_that_is_no_probability_has_no_calibration_gap(seed):
    assert facts_of(seed, {"classify.learner.model": "svm"}).value("validation_calibration_gap") is None


def test_only_the_feature_that_a_stump_tests_is_important(seed):
    facts = facts_of(seed, {"data.useless": 1, "classify.learner.max_depth": 1})
    tests_colour = analyse(facts.document).hypothesis.tests_of(range(1)).any()
    used, unused = ("across", "up") if tests_colour else ("up", "across")
    for role in ("training", "validation"):
        assert facts.value(f"{used}_{role}_importance") > 0 and facts.value(f"{unused}_{role}_importance") == 0


def test_copies_of_validation_points_join_the_training_points(seed):
    plain, copied = facts_of(seed, {}), facts_of(seed, {"classify.learner.max_depth": 1, "data.copies": 12})
    assert (plain.value("copies"), copied.value("copies")) == (0, 12)
    assert (copied.value("training_points"), copied.value("validation_points")) == (82, 30)
    validation = copied.document.data.validation
    mistakes = analyse(copied.document).hypothesis.mistakes(validation.X[:12], validation.y[:12])
    assert copied.value("copy_mistakes") == mistakes
    with pytest.raises(ValueError, match="from 0 to 30"):
        facts_of(seed, {"data.copies": 31})
