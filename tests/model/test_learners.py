"""What every registered learner promises."""

import numpy as np
import pytest

from guiapp.files.formats.records import decode, encode
from guiapp.model import Network, SupportVectors
from guiapp.model.core.registry import LEARNERS, AnyLearner
from guiapp.model.evaluation.curves import error_curve
from guiapp.model.geometry import FRUIT_PLANE, Rect
from guiapp.model.learners.box.learner import Box
from guiapp.model.learners.naive_bayes import NaiveBayes
from guiapp.model.learners.neighbours.learner import NearestNeighbours
from guiapp.model.learners.polynomial.learner import Polynomial
from guiapp.model.progress import Cancelled, watched
from guiapp.model.worlds.world import world
from guiapp.session.classify.activities import ACTIVITIES
from guiapp.session.text.sizes import fitted_size_text
from tests.model.rings import filled

EXACT = [Box(), Polynomial(1), Polynomial(12), NearestNeighbours(1), NaiveBayes()]
REGISTERED = [kind() for kind in LEARNERS.values()]
VARIED = [SupportVectors("polynomial"), Network((4,), 10, activation="relu", batch=16, dropout=0.2)]
ALL = list(
    dict.fromkeys([*REGISTERED, *EXACT, NearestNeighbours(4), SupportVectors("linear"), Network((3,), 20), *VARIED])
)


def each(learners):
    return pytest.mark.parametrize("learner", learners, ids=repr)


def exported(h, points):
    """A learner that has no source has nothing to disagree with."""
    if not h.source():
        return h.predict(points).tolist()
    module = {}
    exec(h.source(), module)
    return [module["predict"](x, y) for x, y in np.asarray(points, dtype=float).tolist()]


def lattice(seed, m=40):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 6, (m, 2)).astype(float)
    return X, (X.sum(axis=1) > 5) ^ (rng.random(m) < 0.25)


HALF_STEPS = np.mgrid[-1:7:0.5, -1:7:0.5].reshape(2, -1).T


@each(EXACT)
@pytest.mark.parametrize(
    "pair", [(1700000001, 1700000002), (1.2e308, 1.6e308), (-1.7e308, 1.7e308), (1.0, 1 + 2**-52), (1e-300, 2e-300)]
)
def test_close_and_huge_values_are_told_apart(learner, pair):
    X = [[pair[0], 7], [pair[1], 7]]
    h = learner.fit(X, [False, True])
    assert h.predict(X).tolist() == exported(h, X) == [False, True]
    rings = h.regions(Rect(*pair, 6, 8))
    assert rings and all(np.isfinite(ring).all() for ring in rings)
    assert "nan" not in h.rules(("a", "b"))


@each(EXACT)
def test_the_midpoint_is_negative(learner):
    assert learner.fit([[2, 0], [4, 0]], [0, 1]).predict([[2, 0], [3, 0], [4, 0]]).tolist() == [False, False, True]
    assert not learner.fit([[0.1, 0], [0.7, 0]], [1, 0]).predict([[0.4, 0]])[0]


@each([Box(), Polynomial(3), NearestNeighbours(1), NearestNeighbours(3), NaiveBayes()])
def test_conflicting_twins_take_their_majority(learner):
    X, y = np.array([[3.0, 3], [3, 3], [3, 3], [7, 3]]), np.array([False, True, True, False])
    assert learner.fit(X, y).predict(X[:1])[0]


@each(ALL)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([], []),
        ([[0.5, 100]], [True]),
        ([[0.5, 100]], [False]),
        ([[0.2, 50], [0.7, 120], [0.4, 90]], [True] * 3),
        ([[0.5, 100]] * 4, [True, False, True, False]),
        ([[0.1 * i, 20 * i] for i in range(9)], [i > 3 for i in range(9)]),
        ([[0.2, 50], [0.7, 120], [0.4, 190]], [True, False, True]),
    ],
)
def test_next_to_nothing(learner, X, y):
    h = learner.fit(X, y)
    probes = np.concatenate([np.reshape(X, (-1, 2)), world("disc").probes(30), [[1e308, -1e308]]])
    assert h.predict(probes).tolist() == exported(h, probes)
    assert h.predict([]).shape == (0,)
    assert all(FRUIT_PLANE.contains(ring).all() for ring in h.regions(FRUIT_PLANE))
    assert 0 <= world("disc").true_error(h) <= 1
    assert bool(h.rules(("colour", "weight"))) >= bool(h.source()) and h.size[1] >= 0
    if len(set(y)) < 2:
        assert h.predict(X).tolist() == y
    if not any(y):
        assert not h.predict(probes).any()


@each(ALL)
def test_unlike_units_give_a_visible_boundary(learner):
    y = np.arange(20) >= 10
    X = np.where(y[:, None], [0.004, 9e5], [0.001, 2e4]) + np.random.default_rng(0).normal(size=(20, 2)) * [2e-4, 5e3]
    h = learner.fit(X, y)
    assert h.error(X, y) == 0
    centres = np.array([X[~y].mean(axis=0), X[y].mean(axis=0)])
    assert filled(h.regions(Rect(0, 0.005, 0, 1e6)), centres).tolist() == [False, True]


@each(ALL)
@pytest.mark.parametrize(
    ("scale", "offset"), [((0.1, 453.59), (0, 0)), ((1e-7, 1e150), (3e-5, 0)), (0.3, (1e6, -273.15))]
)
def test_units_and_offsets_change_no_prediction(learner, scale, offset):
    for seed in range(6):
        X, y = lattice(seed, m=[5, 12, 60][seed % 3])
        before = learner.fit(X, y).predict(HALF_STEPS)
        assert (learner.fit(X * scale + offset, y).predict(HALF_STEPS * scale + offset) == before).all()


# In another order, a forest draws other bootstrap samples and the perceptron meets other mistakes.
@each([learner for learner in ALL if learner.key() not in ("forest", "perceptron")])
def test_the_order_of_examples_changes_no_prediction(learner):
    X, y = lattice(9)
    assert (learner.fit(X, y).predict(HALF_STEPS) == learner.fit(X[::-1], y[::-1]).predict(HALF_STEPS)).all()


@each(ALL)
def test_source_predicts_the_same(learner):
    for (X, y), probes in ((lattice(1), HALF_STEPS), (world("moons", 0.2).sample(80, 0), world("disc").probes(300))):
        h = learner.fit(X, y)
        assert exported(h, probes) == h.predict(probes).tolist()


@each(ALL)
@pytest.mark.parametrize("view", [FRUIT_PLANE, Rect(0.7, 0.9, 90, 120), Rect(-1, 2, -100, 300)])
def test_regions_show_the_predictions(learner, view):
    h = learner.fit(*world("disc", 0.1).sample(150, seed=4))
    points = view.low + np.random.default_rng(0).random((600, 2)) * view.span
    rings = h.regions(view)
    assert all(view.contains(ring).all() for ring in rings)
    assert np.mean(filled(rings, points) != h.predict(points)) < 0.006


@each(ALL)
def test_a_score_crosses_its_middle_at_the_boundary(learner):
    h, probes = learner.fit(*world("moons", 0.1).sample(120, seed=2)), world("disc").probes(400)
    if score := h.score:
        lead = score.at(probes) - (score.low + score.high) / 2
        clear = abs(lead) > 1e-3
        assert clear.mean() > 0.5 and ((lead > 0) == h.predict(probes))[clear].all()


@each(REGISTERED)
def test_long_work_can_be_cancelled(learner):
    def stop(done):
        raise Cancelled

    X, y = world("disc", 0.1).sample(500, seed=0)
    with watched(stop), pytest.raises(Cancelled):
        learner.fit(X, y).error(X, y)


@each(ALL)
def test_every_learner_is_saved_and_read_by_its_key(learner):
    assert decode(encode(learner), AnyLearner) == learner
    assert learner.title and all(learner.card)
    assert set(learner.activities) <= set(ACTIVITIES) and ACTIVITIES[learner.activities[0]].value == "fit"


@pytest.mark.parametrize("make", [lambda: Polynomial(0), lambda: Polynomial(13), lambda: NearestNeighbours(1.5)])
def test_bad_settings_are_refused(make):
    with pytest.raises(ValueError, match="whole number"):
        make()


def test_a_missing_label_is_refused():
    class Missing:
        """Compares as pandas.NA does."""

        __hash__ = None

        def __eq__(self, other):
            return self

        def __bool__(self):
            raise TypeError("boolean value of NA is ambiguous")

    for missing in (Missing(), None, np.nan):
        with pytest.raises(ValueError, match="none missing"):
            Box().fit([[0, 0], [1, 1]], np.array([True, missing], dtype=object))


@pytest.mark.parametrize("noise", [0, 0.15])
@pytest.mark.parametrize("learner", [Polynomial(), NearestNeighbours()], ids=repr)
def test_a_size_has_the_same_errors_on_the_curve_as_when_it_is_fitted_alone(learner, noise):
    truth = world("disc", noise)
    (X, y), (X_val, y_val) = truth.sample(150, 0), truth.sample(400, 1)
    curve = error_curve(learner, X, y, X_val, y_val, truth)
    fits = [learner.with_size(int(size)).fit(X, y) for size in curve.complexity]
    assert [h.error(X_val, y_val) for h in fits] == curve.validation.tolist()
    assert [truth.true_error(h) for h in fits] == pytest.approx(curve.true, abs=5e-5)


@pytest.mark.parametrize(
    ("key", "m", "text"),
    [("tree", 1, "1 leaf"), ("tree", 2, "2 leaves"), ("bayes", 1, "1 parameter"), ("neighbours", 1, "1 stored point")],
)
def test_a_size_is_worded_in_the_singular_or_the_plural(key, m, text):
    assert fitted_size_text(LEARNERS[key]().fit([[0, 0], [1, 1]][:m], [True, False][:m])) == text
