import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from guiapp.model.evaluation.folds import fold_numbers
from guiapp.model.theory.experiments.leakage import FOLDS, NoiseTables


def test_both_ways_agree_with_scikit_learn():
    tables, kept = NoiseTables(40, 300, seed=3), np.array([1, 7, 40, 300])
    X, y = tables.sample(2)
    folds = PredefinedSplit(fold_numbers(y, FOLDS, 3))
    for k, before, inside in zip(kept, *tables.fold_errors(2, kept), strict=True):
        select, neighbour = SelectKBest(k=k), KNeighborsClassifier(1)
        assert before == np.mean(cross_val_predict(neighbour, select.fit_transform(X, y), y, cv=folds) != y)
        assert inside == np.mean(cross_val_predict(make_pipeline(select, neighbour), X, y, cv=folds) != y)


def test_selecting_first_finds_a_pattern_in_noise():
    before, inside = np.mean([NoiseTables().fold_errors(index, np.array([100])) for index in range(30)], axis=0)
    assert before < 0.03 and inside == pytest.approx(0.5, abs=0.05)
