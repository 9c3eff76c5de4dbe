import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB

from guiapp.model.evaluation.folds import cross_validation, fold_numbers
from guiapp.model.evaluation.intervals import wilson_interval
from guiapp.model.learners.naive_bayes import NaiveBayes
from guiapp.model.worlds.world import world

X, y = world("corner", 0.1).sample(203, seed=0)


def test_cross_validation_matches_scikit_learn():
    reference = 1 - cross_val_score(GaussianNB(var_smoothing=0), X, y, cv=PredefinedSplit(fold_numbers(y, 5, seed=3)))
    result = cross_validation(NaiveBayes(), X, y, 5, seed=3)
    assert result.errors == pytest.approx(reference)
    assert (result.mean, result.spread) == pytest.approx((reference.mean(), reference.std(ddof=1)))


def test_folds_have_like_sizes_and_mixes():
    numbers = fold_numbers(y, 10, seed=0)
    assert np.ptp(np.bincount(numbers)) <= 1 and np.ptp(np.bincount(numbers[y])) <= 1
    assert (numbers != fold_numbers(y, 10, seed=1)).any()


def test_few_examples():
    assert len(cross_validation(NaiveBayes(), X[:3], y[:3], 10).errors) == 3
    with pytest.raises(ValueError, match="two examples"):
        cross_validation(NaiveBayes(), X[:1], y[:1])
    with pytest.raises(ValueError, match="folds"):
        cross_validation(NaiveBayes(), X, y, 1)


@pytest.mark.parametrize(("mistakes", "count"), [(81, 263), (15, 148), (0, 20), (1, 29), (5, 5)])
def test_wilson_interval_ends_where_the_score_test_rejects(mistakes, count):
    low, high = wilson_interval(mistakes, count)
    assert low <= mistakes / count <= high and low < high
    for end in (low, high):
        assert (mistakes / count - end) ** 2 == pytest.approx(1.959964**2 * end * (1 - end) / count)


def test_no_examples_say_nothing():
    assert wilson_interval(0, 0) == (0, 1)
