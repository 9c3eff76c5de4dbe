import numpy as np
import pytest

from guiapp.files.importing.opening import example_dataset, is_as_read, with_axes
from guiapp.session.data.dataset import frame_around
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
        assert len(data.test) == round(share * len(start.points)) and rows(earlier.test) <= rows(data.test)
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
def test_a_worlds_test_points_follow_its_sample(source):
    start = source().changing("test_share", 0.2)
    assert np.array_equal(start.changing("noise", 0.4).test.origins, start.test.origins)
    more, fresh = start.changing("examples", 1000), start.changing("seed", 4)
    assert (len(more.test), len(more.points)) == (200, 800) and not rows(more.test) & rows(more.points)
    assert len(fresh.test) == len(start.test) and fresh.test_name != start.test_name == more.test_name


def test_other_columns_keep_the_same_rows_sealed():
    data = example_dataset("penguins").changing("test_share", 0.25)
    switched = with_axes(data, (data.axes[0], 3))
    assert np.array_equal(switched.test.X[:, 0], data.test.X[:, 0]) and switched.test_name == data.test_name
    assert switched.frame == frame_around(switched.points.X) and is_as_read(switched)
