"""Useless features in the document, and the places of points that have many features."""

import numpy as np
import pytest

from guiapp.files.formats.records import decode, encode
from guiapp.lessons.definition.scenes import applied, changes_between, page_paths, seeded
from guiapp.model import AxisTree, Box, world
from guiapp.session.bias_variance.runs import decompose, latest_fits
from guiapp.session.bias_variance.state import BiasVarianceState, ClassifierScene
from guiapp.session.classify.analysis import analyse
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.plane import moved_points, painted_points
from guiapp.session.document import Document
from guiapp.session.paths import put

START = put(Document(data=Dataset(world_name="disc", examples=60).sampled()), "data.test_share", 0.2)


def test_the_slider_gives_the_sample_and_the_true_error_of_the_world():
    document, source = put(START, "data.useless", 4), world("disc", 0.15, useless=4)
    data = document.data
    assert np.array_equal(data.points.X, source.sample(60)[0]) and data.test.X.shape == (12, 6)
    assert analyse(document).errors.true == source.true_error(AxisTree(12).fit(data.training.X, data.training.y))
    assert decode(encode(document), Document) == document


def test_painted_and_erased_points_outlast_the_slider():
    points = START.data.points.without(np.arange(60) < 5).added(np.array([[0.5, 100.0]]), True)
    painted = put(START, "data.points", points)
    there = put(put(painted, "data.useless", 7), "data.axes", (8, 0))
    assert np.array_equal(there.data.points.X[:, :2], points.X)
    assert put(there, "data.useless", 0) == painted


def test_a_box_keeps_to_the_plane():
    box = put(START, "classify.learner", Box())
    assert analyse(put(box, "data.useless", 3)).errors == analyse(box).errors


def test_other_axes_keep_the_fit_and_the_pruning():
    pruned = put(put(put(START, "data.useless", 3), "classify.activity", "prune"), "classify.prune_step", 2)
    turned = put(pruned, "data.axes", (1, 4))
    assert turned.classify.prune_step == 2 and analyse(turned).errors == analyse(pruned).errors


def test_a_painted_point_copies_a_training_row_and_a_yes_no_feature_stays_whole():
    X = np.column_stack([np.arange(20.0), np.arange(20) % 2, np.arange(20) + 100])
    data = Dataset.of_table(X, X[:, 0] > 9, title="t", features=("a", "b is yes", "c"), yes_no=(1,), axes=(0, 1))
    painted = painted_points(data, np.tile([3.5, 0.8], (30, 1)))
    assert (painted[:, :2] == [3.5, 1]).all() and len(set(painted[:, 2])) > 1
    assert set(painted[:, 2]) <= set(data.training.X[:, 2])
    moved = moved_points(data, data.points, np.arange(20) == 0, np.array([2.0, 0.7]))
    assert moved.X[0].tolist() == [2, 1, 100] and np.array_equal(moved.X[1:], X[1:])


def test_useless_features_add_variance():
    scenes = [ClassifierScene(examples=40, learner=AxisTree(), useless=useless) for useless in (0, 10)]
    plain, noisy = (decompose(BiasVarianceState("classifier", classifier=scene, repeats=20)) for scene in scenes)
    assert noisy.parts(None).variance > plain.parts(None).variance
    assert latest_fits(scenes[1], 3, 0).X.shape == (40, 2)


@pytest.mark.parametrize(
    "scene",
    [
        {"data.example": "penguins", "data.columns": "all", "data.axes": [0, 4]},
        {"data.world_name": "disc", "data.examples": 20, "data.useless": 3, "data.add": [[0.5, 80, "+"]]},
    ],
)
def test_a_scene_with_many_features_is_recorded_and_set_again(scene):
    target = applied(seeded(0), scene)
    again = applied(seeded(0), changes_between(seeded(0), target, page_paths("classify"))).data
    assert again.has_many_features
    assert (again.features, again.yes_no, again.axes) == (target.data.features, target.data.yes_no, target.data.axes)
    assert np.array_equal(again.training.X, target.data.training.X)
