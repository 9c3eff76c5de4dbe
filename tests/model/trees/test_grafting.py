import numpy as np
import pytest

from guiapp.model import AxisTree, ObliqueTree, world
from guiapp.model.progress import watched

SETTINGS = [{}, {"max_depth": 5}, {"min_leaf": 4}, {"max_accuracy": 0.9}, {"criterion": "gini"}]


def edited(X, y, rng):
    chosen = rng.choice(len(y), rng.integers(1, 4), replace=False)
    X, y = X.copy(), y.copy()
    match rng.integers(5):
        case 0:
            return np.delete(X, chosen, axis=0), np.delete(y, chosen)
        case 1:
            y[chosen] ^= True
        case 2:
            X[chosen] = X[chosen] * rng.choice([0.9, 1.5])
        case 3:
            return np.vstack([X, X[chosen]]), np.append(y, ~y[chosen])
        case _:
            return np.vstack([X, rng.random((2, 2)) * (1, 200)]), np.append(y, [True, True])
    return X, y


def outline(tree):
    nodes = tree.nodes
    return (
        tree.tests(),
        tree.threshold[tree.inner_nodes].tolist(),
        tree.counts[nodes].tolist(),
        tree.label[nodes].tolist(),
    )


@pytest.mark.parametrize("kind", [AxisTree, ObliqueTree])
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize(("m", "rounded"), [(40, False), (150, True), (1000, False)])
def test_a_refitted_tree_is_the_one_that_a_fresh_fit_gives(kind, settings, m, rounded):
    source, rng, learner = world("disc", 0.15), np.random.default_rng(m), kind(**settings)
    X, y = source.sample(m, seed=3)
    X, refit = (X / (0.1, 10)).round() * (0.1, 10) if rounded else X, learner.refitter()
    for _ in range(12):
        again, fresh = refit(X, y), learner.fit(X, y)
        assert outline(again) == outline(fresh)
        assert source.true_error(again) == source.true_error(fresh)
        assert (again.parent < np.arange(len(again.parent))).all()
        X, y = edited(X, y, rng)


@pytest.mark.parametrize("kind", [AxisTree, ObliqueTree])
def test_refitting_copes_with_no_points_and_with_one_class(kind):
    X, y = world("xor", 0.1).sample(60, seed=1)
    refit = kind().refitter()
    for rows in (slice(None), slice(0), y, slice(2), slice(None), slice(None)):
        assert outline(refit(X[rows], y[rows])) == outline(kind().fit(X[rows], y[rows]))


@pytest.mark.parametrize(("kind", "m"), [(AxisTree, 5000), (ObliqueTree, 300)])
def test_one_more_point_takes_far_fewer_rounds_than_a_fresh_fit(kind, m):
    X, y = world("disc", 0.15).sample(m + 20, seed=2)
    refit, rounds = kind().refitter(), {"fresh": [], "again": []}
    refit(X[:m], y[:m])
    for name, fit in (("fresh", kind().fit), ("again", refit)):
        with watched(rounds[name].append):
            for count in range(m + 1, m + 21):
                fit(X[:count], y[:count])
    assert len(rounds["again"]) < 0.7 * len(rounds["fresh"])
