from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from guiapp.model import world
from guiapp.session.data import brush
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.frames import frame_around
from guiapp.session.data.points import PINNED, Points
from guiapp.session.paths import put


def roles(data):
    return dict(zip(map(tuple, data.points.X.tolist()), data.held_out.tolist(), strict=True))


def sample(**settings):
    return Dataset(world_name="disc", **settings).sampled()


@given(st.integers(0, 400), st.integers(0, 95), st.integers(0, 9))
def test_a_share_holds_out_that_share(count, percent, seed):
    points = Points.of(np.zeros((count, 2)), np.zeros(count, dtype=bool), seed)
    assert abs(points.held_out(percent / 100).sum() - count * percent / 100) <= 0.5 + 1e-9


def test_points_painted_one_at_a_time_stay_near_the_share():
    points = Points.none()
    for count in range(1, 200):
        points = points.added(np.zeros((1, 2)), True)
        assert abs(points.held_out(0.3).sum() - 0.3 * count) < 3
        assert not points.held_out(0.3)[0]


@given(st.lists(st.sampled_from(["add", "erase", "noise"]), max_size=8), st.integers(0, 99))
def test_no_edit_changes_the_role_of_another_point(edits, seed):
    rng, data = np.random.default_rng(seed), sample(examples=50)
    for edit in edits:
        before = roles(data)
        path, value = {
            "add": ("points", data.points.added(rng.random((3, 2)), True)),
            "erase": ("points", data.points.without(rng.random(len(data.points)) < 0.2)),
            "noise": ("noise", round(rng.random() / 2, 2)),
        }[edit]
        data = put(data, path, value)
        assert all(before.get(place, held) == held for place, held in roles(data).items())


def test_a_larger_share_only_adds_validation_points():
    points = sample().points
    assert (points.held_out(0.2) <= points.held_out(0.4)).all()


def test_pinned_points_stay_validation_points():
    data = sample()
    data = put(data, "points", data.points.added(np.array([[0.5, 50.0]]), True, PINNED))
    reshuffled = put(data, "shuffles", 1)
    assert roles(reshuffled) != roles(data)
    assert reshuffled.held_out[-1] and reshuffled.held_out.sum() == 91
    assert put(reshuffled, "validation_share", 0.0).validation.X.tolist() == [[0.5, 50.0]]


def test_the_sliders_follow_the_world_and_keep_what_was_painted():
    data = sample(examples=100, noise=0.0)
    data = put(data, "points", data.points.added(np.array([[0.5, 100.0]]), False))
    data = put(put(data, "examples", 200), "noise", 0.3)
    X, y = data.world.sample(200, data.seed)
    assert np.array_equal(data.points.X[:-1], X)
    assert np.array_equal(data.points.y[:-1], y)
    assert (data.points.X[-1].tolist(), data.points.y[-1]) == ([0.5, 100.0], False)


def test_a_slow_stroke_paints_as_much_as_a_fast_one():
    radius, way = np.array([1.0, 10.0]), np.linspace([0, 0], [20.5, 0], 300)
    fast, _ = brush.dabs(way[0], way[-1], radius, 5, 0.0)
    slow, owed = [], 0.0
    for start, end in pairwise(way):
        centres, owed = brush.dabs(start, end, radius, 5, owed)
        slow += centres.tolist()
    assert len(fast) == 51
    assert np.allclose(slow, fast)


def test_the_eraser_sweeps_between_mouse_events():
    X = np.array([[5, 0.9], [5, 1.1], [-0.9, 0], [10.8, 0.8]])
    assert brush.touched(X, np.zeros(2), np.array([10.0, 0]), np.ones(2)).tolist() == [True, False, True, False]


@pytest.mark.parametrize("X", [[[0, 0]], [[5, 1], [5, 2]], [[1700000001, 1], [1700000002, 1]], [[1e-320, 0], [0, 0]]])
def test_a_frame_has_an_area_and_holds_its_points(X):
    X = np.array(X, dtype=float)
    assert (frame_around(X).span > 0).all()
    assert frame_around(X).contains(X).all()


def test_a_side_that_an_edit_leaves_alone_keeps_its_identity():
    points = sample().points
    training, validation = points.split(0.3)
    pinned = points.added(np.array([[0.5, 100.0]]), True, PINNED)
    assert pinned.split(0.3)[0] is training and len(pinned.split(0.3)[1]) == len(validation) + 1
    erased = points.without(np.arange(len(points)) == np.argmin(points.held_out(0.3)))
    assert erased.split(0.3)[1] is validation and len(erased.split(0.3)[0]) == len(training) - 1
    assert np.array_equal(pinned.split(0.5)[0].X, pinned.X[~pinned.held_out(0.5)])


@pytest.mark.parametrize("name", ["disc", "moons"])
def test_any_order_of_noise_and_seed_gives_the_worlds_own_sample(name):
    data = Dataset(world_name=name).sampled()
    for field, value in (("noise", 0.3), ("noise", 0.0), ("seed", 4), ("noise", 0.1), ("examples", 50), ("noise", 0.4)):
        data = data.changing(field, value)
        X, y = world(name, data.noise).sample(data.examples, data.seed)
        assert np.array_equal(data.points.X, X) and np.array_equal(data.points.y, y)


def test_a_split_equals_itself_after_a_late_job_has_asked_for_another_share():
    points = Dataset(examples=40).sampled().points
    first = points.split(0.3)
    other = points.split(0.5)
    assert points.split(0.3) == first and hash(points.split(0.3)) == hash(first)
    assert len({*first, *other, *points.reshuffled(1).split(0.3)}) == 6
