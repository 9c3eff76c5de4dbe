import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import RandomForestClassifier

from guiapp.model import AxisTree, bias_variance, world
from guiapp.model.core.learner import CannotFit, Learner
from guiapp.model.geometry import FRUIT_PLANE, Rect
from guiapp.model.learners.trees import Forest, Tree
from guiapp.model.learners.trees.growing import grow, grow_on_bootstraps
from guiapp.model.learners.trees.random_draws import bootstrap, tree_seeds
from tests.model.rings import filled

WORLD = world("disc", 0.15)
X, Y = WORLD.sample(90, seed=1)
PROBES = WORLD.probes(700)


@pytest.mark.parametrize("max_depth", [None, 2])
def test_bagging_is_the_vote_of_plain_trees_on_its_samples(max_depth):
    h = Forest(12, max_depth=max_depth).fit(X, Y)
    trees = [AxisTree(max_depth).fit(X[rows], Y[rows]) for rows in h.samples]
    for points in (PROBES, WORLD.grid(30)[0]):
        votes = sum(tree.predict(points).astype(int) for tree in trees)
        assert (votes == 6).any() and (h.predict(points) == (votes > 6)).all()
        assert (h.score.at(points) == votes / 12).all()
    for count in (1, 2, 12):
        said = [
            [tree.predict([x])[0] for tree, rows in zip(trees[:count], h.samples, strict=False) if i not in rows]
            for i, x in enumerate(X)
        ]
        wrong = [(2 * sum(votes) > len(votes)) != label for votes, label in zip(said, Y, strict=True) if votes]
        assert h.first(count).out_of_bag_error == pytest.approx(np.mean(wrong))
        singly = [vote != label for votes, label in zip(said, Y, strict=True) for vote in votes]
        assert h.out_of_bag.single[count - 1] == pytest.approx(np.mean(singly))


def test_with_one_feature_a_node_takes_the_best_cut_along_either():
    h, second = Forest(20, features=1).fit(X, Y), []
    for index, rows in enumerate(h.samples):
        tree = h.tree(index)
        assert tree.error(X[rows], Y[rows]) == 0
        for node in tree.inner_nodes[:5]:
            here = rows[tree.reaches(node, X[rows])]
            assert AxisTree(1).fit(X[here] * tree.weights[node], Y[here]).threshold[0] == tree.threshold[node]
        second += tree.weights[tree.inner_nodes, 1].tolist()
    assert 0.42 < np.mean(second) < 0.58
    assert (h.score.at(PROBES) == np.mean([h.tree(i).predict(PROBES) for i in range(20)], axis=0)).all()


def test_a_feature_that_cannot_split_gives_way_to_the_other():
    flat = X * [1, 0]
    assert (Forest(9, 1).fit(flat, Y).predict(PROBES) == Forest(9, 2).fit(flat, Y).predict(PROBES)).all()


@pytest.mark.parametrize("features", [1, 2])
def test_it_errs_as_scikit_learn_does(features):
    X, y = WORLD.sample(600, seed=0)
    peer = RandomForestClassifier(100, criterion="entropy", max_features=features, oob_score=True, random_state=0)
    h = Forest(features=features).fit(X, y)
    assert np.mean(h.predict(PROBES) == peer.fit(X, y).predict(PROBES)) > 0.95
    assert h.out_of_bag_error == pytest.approx(1 - peer.oob_score_, abs=0.02)
    assert (h.first(70).predict(PROBES) == Forest(70, features).fit(X, y).predict(PROBES)).all()


@pytest.mark.parametrize("points", [X[:3], np.zeros((3, 2))])
def test_samples_are_independent_uniform_draws(points):
    outcomes = bootstrap(points, tree_seeds(0, 2000)) @ [1, 3, 9]
    assert stats.chisquare(np.bincount(outcomes, minlength=27)).pvalue > 0.01


@pytest.mark.parametrize("row", [40, 89])
def test_one_point_more_or_less_changes_only_a_few_draws(row):
    h, fewer = Forest(50).fit(X, Y), Forest(50).fit(np.delete(X, row, axis=0), np.delete(Y, row))
    assert np.mean([abs(np.delete(h.times_drawn(i), row) - fewer.times_drawn(i)).sum() for i in range(50)]) < 1.5
    assert (h.samples != Forest(50, seed=1).fit(X, Y).samples).mean() > 0.9


@pytest.mark.parametrize("view", [FRUIT_PLANE, Rect(0.3, 0.5, 40, 90)])
def test_regions_are_exact_and_have_square_corners(view):
    h = Forest(30).fit(X, Y).first(14)
    rings, points = h.regions(view), view.low + np.random.default_rng(0).random((3000, 2)) * view.span
    assert (filled(rings, points) == h.predict(points)).all()
    assert all((np.diff(ring, axis=0) == 0).any(axis=1).all() for ring in rings)


def test_one_forest_gives_every_number_of_trees():
    learner, sizes = Forest(features=1), [7, 1, 2, 7]
    sweep, refitted = learner.sweep(X, Y, sizes), Learner.sweep(learner, X, Y, sizes)
    assert (sweep.predictions(PROBES) == refitted.predictions(PROBES)).all()
    assert (sweep.disagreements(WORLD) == refitted.disagreements(WORLD)).all()
    assert sweep.disagreements(WORLD)[1] == pytest.approx(sweep.forest.tree(0).disagreement(WORLD), abs=1e-12)
    assert learner.sweep(X, Y).sizes == tuple(range(1, 101))


def test_variance_falls_while_bias_stays():
    one, many = (bias_variance(Forest(trees), world("disc"), repeats=60) for trees in (1, 25))
    assert many.variance < 0.8 * one.variance and many.bias2 == pytest.approx(one.bias2, abs=0.01)


@pytest.mark.parametrize("m", [100, 1500])
def test_the_true_error_is_the_share_of_probes_that_it_gets_wrong(m):
    h = Forest(25).fit(*WORLD.sample(m, seed=0))
    assert h.disagreement(WORLD) == pytest.approx(WORLD.disagreement(h.predict), abs=0.001)


def test_too_much_work_is_refused():
    with pytest.raises(CannotFit, match="at most 30"):
        Forest().fit(np.zeros((100_000, 2)), np.zeros(100_000, dtype=bool))
    with pytest.raises(CannotFit, match="minutes"):
        bias_variance(Forest(1000), WORLD, m=1000)


def test_a_batch_is_not_a_tree():
    with pytest.raises(ValueError, match="one root"):
        Tree(Forest(3).fit(X, Y).batch)


@pytest.mark.parametrize("digits", [0, 9])
@pytest.mark.parametrize("features", [2, 5])
def test_merging_the_copies_of_a_row_grows_the_same_trees(digits, features):
    rng = np.random.default_rng(digits)
    X, y = (2 * rng.random((90, features))).round(digits), rng.random(90) < 0.5
    samples, rules = rng.integers(90, size=(30, 90)), AxisTree().rules
    merged, plain = grow_on_bootstraps(X, y, samples, rules), grow(X[samples], y[samples], rules)
    for ours, theirs in zip(
        (merged.left, merged.counts, *merged.tests), (plain.left, plain.counts, *plain.tests), strict=True
    ):
        assert np.array_equal(ours, theirs)
