import weakref

import numpy as np
import pytest

from guiapp.model.geometry import Rect
from guiapp.model.learners.box.learner import Box, BoxHypothesis
from guiapp.model.learners.naive_bayes import NaiveBayes
from guiapp.model.learners.neighbours.learner import NearestNeighbours
from guiapp.model.learners.polynomial.learner import Polynomial
from guiapp.model.worlds.world import TRUE_BOX, WORLDS, painted_world, world

ROWS, COLUMNS = np.mgrid[:128, :128] + 0.5
BLOB = np.hypot(ROWS - 40, COLUMNS - 80) < 30


@pytest.mark.parametrize("name", [*WORLDS, "painted"])
def test_masses_match_a_large_sample(name):
    w = painted_world(BLOB) if name == "painted" else world(name)
    X, y = w.sample(400_000, seed=5)
    assert w.plane.contains(X).all()
    assert 0.15 < w.positive_share < 0.6

    def counted(inside):
        return pytest.approx([np.mean(inside & ~y), np.mean(inside & y)], abs=0.0025)

    box = Rect(0.213, 0.637, -np.inf, 121.3)
    assert w.box_masses([box])[0] == counted(box.contains(X))
    # A triangle that reaches the plane's corners, and one inside it.
    triangles = np.array([[[0, 0], [1, 0], [1, 200]], [[0.1, 20], [0.9, 20], [0.1, 180]]])
    edges = np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=2).reshape(-1, 2, 2)
    large, small = w.polygon_masses(edges, np.repeat([0, 1], 3), 2)
    assert large == counted(X[:, 1] < 200 * X[:, 0])
    assert small == counted((X[:, 0] > 0.1) & (X[:, 1] > 20) & (X[:, 0] + X[:, 1] / 200 < 1))
    centres, masses = w.grid(10)
    assert masses[(centres[:, 0] < 0.3) & (centres[:, 1] > 80)].sum(axis=0) == counted((X[:, 0] < 0.3) & (X[:, 1] > 80))
    probes = w.probes(16_384)
    assert np.mean(box.contains(probes) * w.probability(probes)) == pytest.approx(
        np.mean(box.contains(X) & y), abs=0.0025
    )


@pytest.mark.parametrize(
    ("name", "noise", "m"), [("disc", 0.15, 2000), ("spiral", 0.05, 2000), ("moons", 0.1, 60), ("xor", 0.0, 300)]
)
def test_true_error_matches_a_large_sample(name, noise, m):
    w = world(name, noise)
    X, y = w.sample(m, seed=1)
    fresh, truth = world(name).sample(400_000, seed=2)
    for learner in (Box(), Polynomial(12), NearestNeighbours(1), NearestNeighbours(6), NaiveBayes()):
        h = learner.fit(X, y)
        assert w.true_error(h) == pytest.approx(noise + (1 - 2 * noise) * h.error(fresh, truth), abs=0.003), learner


def test_the_true_box_reaches_the_noise_floor():
    assert world("box").true_error(BoxHypothesis(TRUE_BOX)) == 0
    assert world("box", 0.1).true_error(BoxHypothesis(None)) == pytest.approx(0.1 + 0.8 * 0.25)
    assert world("box").grid(20)[1].min(axis=1).max() < 1e-9


@pytest.mark.parametrize("name", ["disc", "moons"])
def test_samples_grow_without_changing(name):
    (few, few_y), (many, many_y) = (world(name, 0.1).sample(m, seed=3) for m in (50, 5000))
    assert (many[:50] == few).all() and (many_y[:50] == few_y).all()
    noisier, noisier_y = world(name, 0.3).sample(5000, seed=3)
    truth = world(name).truth(many)
    assert (noisier == many).all()
    assert (noisier_y != truth)[many_y != truth].all()
    assert np.mean(noisier_y != truth) == pytest.approx(0.3, abs=0.02)
    assert (world(name).samples(7, 20, seed=1)[0][:3] == world(name).samples(3, 20, seed=1)[0]).all()
    assert world(name).sample(0, seed=0)[0].shape == (0, 2)


@pytest.mark.parametrize("name", WORLDS)
def test_the_boundary_parts_the_classes(name):
    w = world(name)
    for line in w.boundary():
        middles = (line[1:] + line[:-1]) / 2
        around = middles[:, None] + Rect(-0.004, 0.005, -0.7, 0.9).corners()
        labels = w.truth(around.reshape(-1, 2)).reshape(-1, 4)
        assert (labels.any(axis=1) & ~labels.all(axis=1)).all()


def test_a_painted_world_follows_its_mask():
    speckled = np.random.default_rng(0).random((128, 128)) < 0.3
    assert (painted_world(speckled).truth(world("box").grid(128)[0]) == speckled.ravel()).all()
    (outline,) = painted_world(BLOB).boundary()
    assert np.hypot(*(outline / [1, 200] * 128 - [80, 40]).T) == pytest.approx(30, abs=0.5)
    blank = painted_world(np.zeros((128, 128), bool))
    assert blank.boundary() == [] and blank.positive_share == 0


def test_worlds_are_values():
    assert len({world("disc", 0.1), world("disc", 0.1), world("disc"), world("box")}) == 3
    assert painted_world(BLOB) == painted_world(BLOB.copy()) != painted_world(~BLOB)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: world("pear"), "disc"),
        (lambda: world("disc", 0.7), "noise"),
        (lambda: world("disc", float("nan")), "noise"),
        (lambda: world("disc").sample(-1), "m must"),
        (lambda: painted_world(np.zeros((3, 4))), "mask"),
    ],
)
def test_bad_requests_name_their_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_painted_world_is_shared_while_it_is_held_and_then_let_go():
    mask = np.eye(7, dtype=bool)
    held = painted_world(mask)
    assert painted_world(mask, 0.1).distribution is held.distribution
    held.true_error(BoxHypothesis(TRUE_BOX))
    distribution = weakref.ref(held.distribution)
    del held
    assert distribution() is None
