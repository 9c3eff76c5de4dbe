import numpy as np
import pytest

from guiapp.files.importing.opening import example_dataset, is_as_read, with_columns
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.frames import frame_around
from guiapp.session.data.identity import shared_count
from guiapp.session.data.points import Points
from guiapp.session.document import first_scene
from guiapp.session.regression.state import RegressionState

SOURCES = [lambda: first_scene().data, lambda: example_dataset("penguins"), RegressionState]


def rows(points):
    return set(map(tuple, points.X.tolist()))


@pytest.mark.parametrize("source", SOURCES)
def test_a_larger_share_adds_to_the_test_set_and_none_gives_all_back(source):
    start = data = source()
    assert not len(start.test)
    for share in (0.1, 0.5, 0.9):
        earlier, data = data, data.changing("test_share", share)
        assert abs(len(data.test) - share * len(start.points)) <= 0.5 and rows(earlier.test) <= rows(data.test)
        assert data == start.changing("test_share", share)
    assert data.changing("test_share", 0.0).points == start.points


@pytest.mark.parametrize("source", SOURCES)
def test_no_other_edit_moves_a_point_in_or_out(source):
    start = source().changing("test_share", 0.2)
    painted = start.points.added(np.zeros((9, 2)), True)
    for field, value in (("shuffles", 7), ("validation_share", 0.9), ("points", painted), ("points", Points.none())):
        assert start.changing(field, value).test == start.test
    assert start.all_training().test == start.test


@pytest.mark.parametrize("source", [SOURCES[0], SOURCES[2]])
def test_a_worlds_test_points_are_fresh_draws(source):
    start = source().changing("test_share", 0.2)
    assert start.points == source().points and not rows(start.test) & rows(start.points)
    assert start.changing("noise", 0.4).test.rows == start.test.rows
    more, fresh = start.changing("examples", 1000), start.changing("seed", 4)
    assert (len(more.test), len(more.points)) == (200, 1000) and rows(start.test) < rows(more.test)
    assert len(fresh.test) == len(start.test) and not shared_count(fresh.test.rows, start.test.rows)


def table(count, positives, seed):
    return Dataset.of_table(np.arange(2.0 * count).reshape(-1, 2), np.arange(count) < positives, seed=seed, title="t")


@pytest.mark.parametrize(("count", "positives"), [(200, 4), (20, 2), (50, 25), (9, 1)])
@pytest.mark.parametrize("share", [0.2, 0.5, 0.9])
def test_each_class_is_drawn_in_proportion_and_keeps_a_row_for_training(count, positives, share):
    for seed in range(20):
        data = table(count, positives, seed).changing("test_share", share)
        assert abs(data.test.y.sum() - share * positives) <= 1
        kept = data.training if len(data.points) > 2 else data.points
        assert kept.y.any() and not kept.y.all()


def test_any_row_and_any_two_neighbours_may_be_test_rows():
    ids = table(40, 20, 0).points.ids
    drawn = np.array([table(40, 20, seed).changing("test_share", 0.3).test.rows.holds(ids) for seed in range(400)])
    assert np.abs(drawn.mean(axis=0) - 0.3).max() < 0.08
    assert (drawn[:, 1:] & drawn[:, :-1]).mean() == pytest.approx(0.3 * 5 / 19, abs=0.01)


def test_other_columns_keep_the_same_rows_sealed():
    data = example_dataset("penguins").changing("test_share", 0.25)
    switched = with_columns(data, (data.used[0], 3))
    assert np.array_equal(switched.test.X[:, 0], data.test.X[:, 0]) and switched.test.rows == data.test.rows
    assert switched.frame == frame_around(switched.points.X) and is_as_read(switched)
