"""The facts that the lessons on cures calculate with agree with what the learners do."""

import pytest

from guiapp.lessons.definition.facts import Facts
from guiapp.lessons.definition.scenes import applied, seeded
from guiapp.model import Forest

pytestmark = pytest.mark.parametrize("seed", range(4))


def facts_of(seed, scene=None, **learner):
    changes = {"data.world_name": "diagonal", "data.noise": 0.1, "data.examples": 60, "data.validation_share": 0}
    changes |= {f"classify.learner.{name}": value for name, value in learner.items()} | (scene or {})
    document = applied(seeded(seed), changes)
    return Facts(document, document, {})


def test_a_link_follows_from_its_counts(seed):
    value = facts_of(seed, {"classify.activity": "links", "classify.link_step": 2}).value
    saved = value("link_leaf_mistakes") - value("link_subtree_mistakes")
    assert value("link") == pytest.approx(saved / 60 / (value("link_leaves") - 1))


def test_the_second_weighted_error_follows_from_the_counts_of_mistakes(seed):
    first = facts_of(seed, model="boosting", rounds=1).value("training_mistakes")
    value = facts_of(seed, model="boosting", rounds=2).value
    again, new = value("repeated_mistakes"), value("stump_mistakes") - value("repeated_mistakes")
    assert value("weighted_error") == pytest.approx(again / (2 * first) + new / (2 * (60 - first)))


def test_a_points_votes_are_those_of_the_trees_one_by_one(seed):
    facts = facts_of(seed, model="forest", trees=9, max_depth=1)
    X, y = facts.document.data.training.X, facts.document.data.training.y
    forest = Forest(trees=9, max_depth=1).fit(X, y)
    drew = {at for at in range(9) if forest.times_drawn(at)[0]}
    right = {at for at in range(9) if not forest.tree(at).mistakes(X[:1], y[:1])}
    found = [facts.value(name) for name in ("point_drawn_by", "point_right_votes", "point_right_in_bag")]
    assert found == [len(drew), len(right), len(drew & right)]


def test_only_separable_points_have_a_least_perfect_c(seed):
    svm, clean = {"model": "svm", "kernel": "linear"}, {"data.noise": 0, "data.examples": 12}
    least = facts_of(seed, clean, **svm).value("least_perfect_c")
    assert facts_of(seed, clean, **svm, c=least).value("training_mistakes") == 0
    assert facts_of(seed, clean, **svm, c=0.75 * least).value("training_mistakes") > 0
    assert facts_of(seed, {"data.world_name": "xor"}, **svm).value("least_perfect_c") is None
