"""At any threshold, every form of a hypothesis says + exactly where its score is above it."""

import numpy as np
import pytest

from guiapp.model import Box, NaiveBayes, at_threshold, world
from guiapp.model.core.registry import LEARNERS
from guiapp.model.core.threshold import boundary_of
from tests.model.rings import filled

WORLD = world("moons", 0.15)
PROBES = WORLD.probes(300)
SCORED = [key for key, kind in LEARNERS.items() if kind is not Box]


def small(key):
    learner = LEARNERS[key]()
    sizes = {"forest": 7, "boosting": 15, "network": 60, "tree": 3, "oblique": 3}
    return learner.with_size(sizes[key]) if key in sizes else learner


def thresholds(h, X):
    scores = h.decision_function(X)
    return [round(float(each), 3) + 0.0001 for each in np.quantile(scores, [0.3, 0.8])] + [-1e6, 1e6]


@pytest.mark.parametrize("key", SCORED)
@pytest.mark.parametrize("useless", [0, 2])
def test_labels_rules_and_source_follow_the_threshold(key, useless):
    where, learner = world("moons", 0.15, useless if small(key).many_features else 0), small(key)
    X, y = where.sample(60, 0)
    h, probes, names = learner.fit(X, y), where.probes(150), tuple("abcd"[: X.shape[1]])
    texts = {h.rules(names)}
    for threshold in thresholds(h, probes):
        moved, expected, module = at_threshold(h, threshold), h.decision_function(probes) > threshold, {}
        assert moved.predict(probes).tolist() == expected.tolist() and boundary_of(moved) == threshold
        assert (moved.decision_function(probes) == h.decision_function(probes)).all() and moved.size == h.size
        exec(moved.source(), module)
        assert [module["predict"](*point) for point in probes.tolist()] == expected.tolist()
        texts.add(rules := moved.rules(names, probes))
        assert rules and "Except" not in rules
    assert len(texts) >= (3 if learner.prunable else 4)  # A small tree has few scores.


@pytest.mark.parametrize("key", SCORED)
def test_the_regions_the_slice_and_the_average_follow_it(key):
    h = small(key).fit(*WORLD.sample(60, 0))
    moved = at_threshold(h, thresholds(h, PROBES)[0])
    assert np.mean(filled(moved.regions(WORLD.plane), PROBES) != moved.predict(PROBES)) < 0.02
    if small(key).many_features:
        X, y = world("moons", 0.15, 1).sample(60, 0)
        h, across, up = small(key).fit(X, y), np.linspace(0.1, 0.9, 5), np.linspace(20, 180, 4)
        threshold, places = thresholds(h, X)[0], np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        says = [h.decision_function(np.column_stack([places, np.full(20, row[2])])) > threshold for row in X[:3]]
        moved = at_threshold(h, threshold)
        assert moved.slice(X[0]).predict(places).tolist() == says[0].tolist()
        assert moved.average(X[:3], (0, 1), across, up).ravel() == pytest.approx(np.mean(says, axis=0))


def test_the_rules_state_the_moved_limit():
    X, y = WORLD.sample(60, 0)
    assert "larger than 0.25" in at_threshold(NaiveBayes().fit(X, y), 0.2).rules(("a", "b")).replace("0.24999", "0.25")
    assert "sum is above −1.3863:" in at_threshold(small("polynomial").fit(X, y), 0.2).rules(("a", "b"))


def test_a_threshold_needs_a_score_and_a_number():
    X, y = WORLD.sample(30, 0)
    with pytest.raises(ValueError, match="no score"):
        at_threshold(Box().fit(X, y), 0.3)
    with pytest.raises(ValueError, match="must be a number"):
        at_threshold(NaiveBayes().fit(X, y), float("nan"))
