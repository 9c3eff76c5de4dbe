"""Trees, forests and boosting on more than two features."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from guiapp.model import (
    AxisTree,
    Boosting,
    Forest,
    bias_variance,
    cost_complexity,
    cross_validation_curve,
    prune,
    world,
)
from guiapp.model.core.hypothesis import Hypothesis, YesNo, completed
from guiapp.model.core.learner import CannotFit
from guiapp.model.evaluation.folds import fold_numbers
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import explain_split
from tests.model.trees import reference

WORLD = world("disc", 0.15, useless=4)
X, Y = WORLD.sample(200, seed=1)
PROBES, PROBE_LABELS = WORLD.test_sample(300)
NAMES = tuple("abcdef")
FITS = {
    "tree": lambda: AxisTree().fit(X, Y),
    "pruned": lambda: prune(AxisTree().fit(X, Y), PROBES[:20], PROBE_LABELS[:20], ties_prune=False).tree,
    "forest": lambda: Forest(12, features=2).fit(X, Y).first(10),
    "boosting": lambda: Boosting(60).fit(X, Y),
}


@pytest.fixture(scope="module", params=FITS)
def h(request):
    return FITS[request.param]()


def textbook(X, y, settings, level=0):
    """Try every cut of every feature, and keep the first with the most gain. A leaf is its count of +."""
    share, least = max(y.mean(), 1 - y.mean()), settings["min_leaf"]
    cuts = [
        (feature, t, left)
        for feature, values in enumerate(X.T)
        for t in np.convolve(np.unique(values), [0.5, 0.5])[1:-1]
        if least <= (left := values <= t).sum() <= len(y) - least
    ]
    if not cuts or share >= settings["max_accuracy"] - 1e-12 or level == settings["max_depth"]:
        return y.sum()
    feature, t, left = max(cuts, key=lambda cut: round(reference.gain(y, cut[2], settings["criterion"]), 11))
    return feature, t, *(textbook(X[side], y[side], settings, level + 1) for side in (left, ~left))


def nested(tree, node=0):
    if tree.is_leaf(node):
        return tree.counts[node, 1]
    return tree.feature[node], tree.threshold[node], nested(tree, tree.left[node]), nested(tree, tree.right[node])


@given(st.integers(0, 10**6), st.sampled_from([1, 3, 5]), reference.SETTINGS)
def test_a_tree_is_the_textbook_tree(seed, features, settings):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 4, (20, features)).astype(float), rng.random(20) < 0.5
    assert nested(AxisTree(**settings).fit(X, y)) == textbook(X, y, settings)


@pytest.mark.parametrize("criterion", ["entropy", "gini"])
def test_a_tree_and_its_score_match_scikit_learn(criterion):
    X, y = WORLD.sample(1000)
    ours = AxisTree(5, min_leaf=25, criterion=criterion).fit(X, y)
    assert ours.feature[ours.inner_nodes].max() >= 2
    # scikit-learn breaks a tie between features at random, and we take the first.
    peer = DecisionTreeClassifier(criterion=criterion, max_depth=5, min_samples_leaf=25)
    scores = (peer.set_params(random_state=seed).fit(X, y).predict_proba(PROBES)[:, 1] for seed in range(20))
    assert any(np.allclose(ours.grown.share[ours.leaf_of(PROBES)], theirs) for theirs in scores)


def test_a_forest_with_random_features_is_as_good_as_that_of_scikit_learn():
    peer = RandomForestClassifier(60, criterion="entropy", max_features=2, random_state=0).fit(X, Y)
    ours = Forest(60, features=2).fit(X, Y)
    assert np.corrcoef(ours.score.at(PROBES), peer.predict_proba(PROBES)[:, 1])[0, 1] > 0.9
    assert ours.leaves_in_first(60) == pytest.approx(sum(tree.get_n_leaves() for tree in peer), rel=0.06)


@pytest.mark.parametrize("tries", [1, 3])
def test_a_node_tries_each_feature_equally_often(tries):
    for best in (0, 5):
        batch = Forest(600, tries, max_depth=1).fit(np.where(np.arange(6) == best, Y[:, None], X), Y).batch
        assert np.mean(batch.tests.feature[:600] == best) == pytest.approx(tries / 6, abs=0.06)


@given(st.integers(0, 10**6), st.integers(0, 30), st.integers(1, 4))
def test_a_node_tries_more_features_until_one_can_split_it(seed, m, tries):
    rng = np.random.default_rng(seed)
    points, y = np.zeros((m, 5)), rng.random(m) < 0.5
    points[:, 3] = rng.integers(0, 8, m)
    random, bagged = Forest(4, tries).fit(points, y), Forest(4).fit(points, y)
    assert [nested(random.tree(at)) for at in range(4)] == [nested(bagged.tree(at)) for at in range(4)]
    assert (random.score.at(points) == bagged.score.at(points)).all()


def test_a_forest_is_the_vote_of_its_trees():
    forest = Forest(7, features=3).fit(X, Y)
    assert (forest.score.at(PROBES) == np.mean([forest.tree(at).predict(PROBES) for at in range(7)], axis=0)).all()
    bagged = Forest(3, features=9).fit(X, Y)
    assert nested(bagged.tree(2)) == nested(AxisTree().fit(X[bagged.samples[2]], Y[bagged.samples[2]]))


def test_each_round_of_boosting_takes_the_best_stump():
    run = Boosting(15).fit(X, Y)
    below = (X[:, None] <= X).reshape(200, -1)
    for done in range(run.last):
        errors = run.after(done).weights(X, Y) @ (below != Y[:, None])
        assert run.weighted_errors[done] == pytest.approx(np.minimum(errors, 1 - errors).min())
    assert run.features.max() >= 2


@pytest.mark.parametrize("axes", [(0, 1), (1, 0), (4, 1), (2, 5)])
def test_slices_and_their_average_are_what_the_hypothesis_says(h, axes):
    places = PROBES[:, axes]
    for row in X[:5]:
        flat, points = h.slice(row, axes), completed(places, row, axes)
        assert (flat.predict(places) == h.predict(points)).all()
        assert isinstance(flat.regions(Rect.around(places)), list)
    grid = np.sort(places[:9, 0]), np.sort(places[:7, 1])
    assert h.average(X[:30], axes, *grid) == pytest.approx(Hypothesis.average(h, X[:30], axes, *grid))


def test_the_true_error_agrees_with_fresh_examples(h):
    assert WORLD.true_error(h) == pytest.approx(h.error(*WORLD.test_sample(150_000)), abs=0.005)


def test_the_true_error_of_a_tree_is_exact():
    w = world("box", useless=2)
    tests = {"": (0, 0, 1, 0, 0.6), "L": (0, 0, 1, 0, 0.2), "LR": (0, 0, 0, 1, 0.5)}
    tree = AxisTree().split_at([[0, 0, 0.1, 0], [0, 0, 0.3, 0], [0, 0, 0.3, 1], [0, 0, 1, 0]], [0, 1, 0, 0], tests)
    says_positive = 0.4 * 0.5
    assert w.true_error(tree) == pytest.approx(says_positive * 0.75 + (1 - says_positive) * 0.25, abs=1e-9)


def test_generated_python_agrees_and_other_widths_are_refused(h):
    predict = reference.run(h.source())
    assert [predict(*row) for row in PROBES.tolist()] == h.predict(PROBES).tolist()
    assert re.search("[cdef] [≤>]", h.rules(NAMES))
    with pytest.raises(ValueError, match=r"shape \(m, 6\)"):
        h.predict(PROBES[:, :2])


@pytest.mark.parametrize(
    "learner, sizes",
    [(AxisTree(), [1, 4, 9]), (AxisTree(size_by="alpha"), [0.004, 0.02]), (Forest(), [1, 5]), (Boosting(), [2, 30])],
)
def test_the_fast_curves_equal_one_fit_at_a_time(learner, sizes):
    fits = [learner.with_size(size).fit(X, Y) for size in sizes]
    assert learner.sweep(X, Y, sizes).disagreements(WORLD) == pytest.approx([h.disagreement(WORLD) for h in fits])
    votes = learner.tally(X[None], Y[None], PROBES, sizes).votes
    assert (votes == [h.predict(PROBES) for h in fits]).all()
    held = fold_numbers(Y, 5, 0) == 3
    errors = [learner.with_size(size).fit(X[~held], Y[~held]).error(X[held], Y[held]) for size in sizes]
    assert cross_validation_curve(learner, X, Y, values=sizes).errors[3] == pytest.approx(errors)


def test_bias_and_variance_add_up_to_the_mean_true_error():
    errors = [WORLD.true_error(AxisTree().fit(*sample)) for sample in zip(*WORLD.samples(30, 100), strict=True)]
    assert bias_variance(AxisTree(), WORLD, m=100, repeats=30).error == pytest.approx(np.mean(errors), abs=0.005)


def test_pruning_removes_the_tests_of_useless_features():
    full = AxisTree().fit(X, Y)
    for pruned in (prune(full, PROBES, PROBE_LABELS).tree, cost_complexity(full).tree_for(0.02)):
        assert (pruned.feature[pruned.inner_nodes] >= 2).sum() < (full.feature[full.inner_nodes] >= 2).sum() / 3
        assert WORLD.true_error(pruned) < WORLD.true_error(full)


def test_why_shows_every_feature_and_the_winner_has_the_most_gain():
    tree = AxisTree().fit(X, Y)
    for node in tree.inner_nodes[:10]:
        found = explain_split(AxisTree(), tree, node, X, Y)
        assert len(found.features) == 6 and found.winner.feature == tree.feature[node]
        assert found.arithmetic.gain == pytest.approx(max(curve.gains.max() for curve in found.features))


def test_a_test_of_a_yes_or_no_feature_reads_as_a_question():
    points, names = [[1, 1, 0], [1, 1, 1], [1, 1, 1]], ("a", "b", YesNo("sex is female"))
    assert AxisTree().fit(points, [0, 1, 1]).rules(names).splitlines() == [
        "sex is female?",
        "    yes: say +  (2 +, 0 −)",
        "    no: say −  (0 +, 1 −)",
    ]
    assert Boosting().fit(points, [0, 1, 1]).stump_text(0, names) == "+ where sex is female"
    assert "sex is female ≤ 0.2?" in AxisTree().fit([[1, 1, 0], [1, 1, 0.4]], [0, 1]).rules(names)


def test_a_forest_that_would_not_fit_in_memory_is_refused():
    with pytest.raises(CannotFit, match="at most 20"):
        Forest().fit(np.zeros((1000, 1000)), np.zeros(1000))
