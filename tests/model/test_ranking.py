"""The measures beyond the error equal scikit-learn's and the textbook's."""

import warnings

import numpy as np
import pytest
from sklearn import metrics as peer
from sklearn.calibration import calibration_curve
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB

from guiapp.model import AxisTree, NaiveBayes, at_threshold, cross_validation, error_curve, world
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.evaluation.folds import fold_numbers
from guiapp.model.evaluation.metrics import ERROR, BalancedError, Cost
from guiapp.model.evaluation.ranking import Ranking
from guiapp.model.evaluation.results import Scores, best_ranking


def ranked(scores, y):
    return Ranking.of(np.asarray(scores, dtype=float), np.asarray(y) * 1.0, 1.0 - np.asarray(y))


def matrix_at(ranking, threshold):
    return Scores((ranking,)).confusion(threshold)


def cases(count):
    """Yield scores with many ties or none, and labels that often lack a class."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        m = rng.integers(1, 40)
        yield rng.random(m).round(rng.choice([0, 1, 9])), rng.random(m) < rng.choice([0, 0.1, 0.5, 0.5, 1])


def test_the_worked_example():
    ranking = ranked([0.9, 0.8, 0.8, 0.6, 0.4, 0.4, 0.2, 0.1], [1, 1, 0, 1, 0, 1, 0, 0])
    assert ranking.auc == 0.8125 and ranking.average_precision == pytest.approx(0.7708, abs=5e-5)
    assert ranking.roc[::-1][1:3].tolist() == [[0, 0.25], [0.25, 0.5]]  # The tie at 0.8 makes a slanted piece.


def test_the_measures_equal_scikit_learns():
    for scores, y in cases(60):
        ranking, said, both = ranked(scores, y), scores > scores[0], 0 < y.sum() < len(y)
        matrix = matrix_at(ranking, scores[0])
        assert np.ravel(matrix).tolist() == peer.confusion_matrix(y, said, labels=[True, False]).ravel().tolist()
        for ours, theirs in ((matrix.recall, peer.recall_score), (matrix.precision, peer.precision_score)):
            assert ours[0] == pytest.approx(theirs(y, said, zero_division=np.nan), nan_ok=True)
        balanced = 1 - peer.balanced_accuracy_score(y, said) if both else np.nan
        assert BalancedError().of_confusion(matrix)[0] == pytest.approx(balanced, nan_ok=True)
        assert ranking.auc == pytest.approx(peer.roc_auc_score(y, scores) if both else np.nan, nan_ok=True)
        expected = peer.average_precision_score(y, scores) if y.any() else np.nan
        assert ranking.average_precision == pytest.approx(expected, nan_ok=True)


def test_the_curves_equal_scikit_learns():
    for scores, y in cases(60):
        ranking = ranked(scores, y)
        with warnings.catch_warnings(action="ignore"):  # scikit-learn warns of an empty class.
            false_alarms, recall, _ = peer.roc_curve(y, scores, drop_intermediate=False)
        assert ranking.roc[::-1] == pytest.approx(np.column_stack([false_alarms, recall]), nan_ok=True)
        if y.any():
            precision, recall, _ = peer.precision_recall_curve(y, scores)
            assert ranking.precision_recall[:-1] == pytest.approx(np.column_stack([recall, precision])[:-1])
        observed, predicted = calibration_curve(y, scores, n_bins=10, strategy="uniform", pos_label=True)
        assert np.array(ranking.calibration()[:2]) == pytest.approx(np.array([predicted, observed]))


def test_the_best_threshold_is_as_good_as_any_and_each_cut_has_a_threshold():
    for scores, y in cases(60):
        ranking = ranked(scores, y)
        cuts = range(len(ranking.scores) + 1)
        assert [ranking.cut_at(ranking.threshold_at(cut)) for cut in cuts] == list(cuts)
        thresholds = np.array([Cost(miss_cost=4).best_threshold(ranking, 0.5), -1, *scores])[:, None]
        costs = np.where(y, 4 * (scores <= thresholds), scores > thresholds).mean(axis=1)
        assert costs[0] == pytest.approx(costs.min())
    infinite = ranked([-np.inf, 0, np.inf], [0, 1, 1])
    assert infinite.auc == 1 and [infinite.cut_at(infinite.threshold_at(cut)) for cut in (1, 2)] == [1, 2]
    assert ERROR.best_threshold(ranked([0.1, 0.7], [0, 1]), 0.5) == 0.5
    assert BalancedError().best_threshold(ranked([0.1, 0.7], [1, 1]), 0.5) is None


@pytest.mark.parametrize(
    ("share", "miss_cost", "expected"),
    [
        (0.5, 1, [0.159, 0.841, 0.841, 0.159]),
        (0.05, 1, [0.040, 0.318, 0.714, 0.040]),
        (0.05, 10, [0.101, 0.751, 0.298, 0.213]),
    ],
)
def test_the_best_rule_of_the_overlap_world(share, miss_cost, expected):
    ranking, cost = best_ranking(world("overlap", positives=share)), Cost(miss_cost=miss_cost)
    matrix = matrix_at(ranking, 1 / (1 + miss_cost))
    found = [ERROR.of_confusion(matrix), matrix.recall, matrix.precision, cost.of_confusion(matrix)]
    assert np.ravel(found) == pytest.approx(expected, abs=0.002)
    assert ranking.auc == pytest.approx(0.921, abs=0.001)
    assert cost.best_threshold(ranking, 0.9) == pytest.approx(1 / (1 + miss_cost), abs=0.005)


@pytest.mark.parametrize(
    "where", [world("disc", 0.1, useless=2), world("overlap", 0.05, positives=0.2)], ids=["disc", "overlap"]
)
def test_a_trees_true_figures_stay_exact_at_any_threshold(where):
    tree = AxisTree(5).fit(*where.sample(300, 0))
    ranking = Scores.in_world(SizeSweep.of_one(tree), where).rankings[0]
    for threshold in (-0.1, 0.0, 0.2, 0.9, 1.0):
        assert ERROR.of_confusion(matrix_at(ranking, threshold))[0] == pytest.approx(
            where.true_error(at_threshold(tree, threshold))
        )
    X, y = where.sample(100_000, 1)
    assert ranking.auc == pytest.approx(peer.roc_auc_score(y, tree.decision_function(X)), abs=0.01)


def test_cross_validation_by_name_equals_scikit_learns():
    X, y = world("overlap", positives=0.2).sample(150, 0)
    split = PredefinedSplit(fold_numbers(y, 5, 0))
    cost = peer.make_scorer(lambda y, said: np.mean(np.where(y, 5 * ~said, said)))
    for metric, scoring in (("auc", "roc_auc"), ("balanced_error", "balanced_accuracy"), ("cost", cost)):
        expected = cross_val_score(GaussianNB(var_smoothing=0), X, y, cv=split, scoring=scoring)
        found = cross_validation(NaiveBayes(), X, y, metric=metric, miss_cost=5).errors
        assert found == pytest.approx(1 - expected if metric == "balanced_error" else expected)


@pytest.mark.parametrize("miss_cost", [0, -1, float("nan"), "5", None])
def test_a_bad_cost_is_refused(miss_cost):
    with pytest.raises(ValueError, match="miss_cost must be a number above 0"):
        error_curve(AxisTree(), *world("disc").sample(20), metric="cost", miss_cost=miss_cost)
