"""A scene follows from its settings alone, and a table's split keeps its classes."""

import hashlib

import numpy as np
import pytest

from guiapp.files.formats.records import decode, encode
from guiapp.lessons.catalogue.authoring import scene_of
from guiapp.lessons.definition.scenes import applied, seeded
from guiapp.model.worlds.world import WORLDS
from guiapp.session.compare import outcomes
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.points import PAINTED
from guiapp.session.document import Document, first_scene
from guiapp.session.paths import get, put
from guiapp.session.regression.state import RegressionState

SLIDERS = {"examples": [0, 1, 7, 40, 300], "noise": [0.0, 0.15, 0.5], "validation_share": [0.0, 0.3, 0.9]}
SEEDS = {"seed": [0, 1, 9], "shuffles": [0, 1, 2]}
OWN = {"data": {"world_name": list(WORLDS)}, "regression": {"spacing": ["random", "even"]}}


def wandered(record, choices, rng):
    for field in rng.choice(list(choices), 8):
        record = put(record, field, choices[field][rng.integers(len(choices[field]))])
        yield record


@pytest.mark.parametrize("owner", OWN)
def test_any_way_to_the_same_settings_gives_the_same_scene(owner):
    for seed in range(60):
        for record in wandered(get(first_scene(), owner), SLIDERS | SEEDS | OWN[owner], np.random.default_rng(seed)):
            assert record == record.sampled()


def by_hand(points):
    return [column[points.origins == PAINTED].tolist() for column in (points.X, points.y, points.split_keys)]


@pytest.mark.parametrize("owner", OWN)
def test_the_sliders_leave_no_trace_on_a_scene_that_was_edited(owner):
    for seed in range(40):
        rng, start = np.random.default_rng(seed), get(first_scene(), owner)
        points = start.points.added(rng.random((5, 2)), True)
        points = points.flipped(rng.random(len(points)) < 0.1).without(rng.random(len(points)) < 0.3)
        start = put(put(start, "points", points), "shuffles", seed % 2)
        *_, end = wandered(start, SLIDERS, rng)
        assert by_hand(end.points) == by_hand(start.points)
        direct, back = start, end
        for field in SLIDERS:
            direct, back = put(direct, field, get(end, field)), put(back, field, get(start, field))
        for one, other in ((direct.points, end.points), (back.points, start.points)):
            assert np.array_equal(one.X, other.X) and np.array_equal(one.y, other.y)


def test_equal_documents_stay_equal_under_the_examples_slider():
    data = first_scene().data
    fewer = put(put(data, "points", data.points.without(np.arange(300) >= 250)), "examples", 100)
    reopened = decode(encode(fewer), Dataset)
    assert reopened == fewer and put(reopened, "examples", 300) == put(fewer, "examples", 300)
    assert len(put(reopened, "examples", 300).points) == 250


def test_a_cleared_plane_fills_again_with_the_examples_slider_only():
    cleared = put(first_scene().data, "points", Dataset().points)
    assert not len(put(cleared, "noise", 0.3).points)
    assert put(put(cleared, "examples", 40), "examples", 300) == first_scene().data


def test_a_step_saved_after_a_drag_still_varies_by_student():
    dragged = put(put(first_scene(), "data.examples", 40), "data.examples", 200)
    scene = {key: value for key, value in scene_of(dragged, {}).items() if key not in ("data.seed", "data.shuffles")}
    one, other = (applied(seeded(seed), scene).data for seed in (1, 2))
    assert len(one.training) == len(other.training) == 140
    assert not np.isin(one.points.X, other.points.X).any()


def test_the_splits_that_version_1_hand_ins_were_marked_on_are_unchanged():
    penguins = applied(seeded(5), {"data.example": "penguins"}).data
    records = first_scene().data, RegressionState(), penguins, put(penguins, "shuffles", 6)
    keys = np.concatenate([record.points.split_keys for record in records])
    assert hashlib.sha256(keys.astype("<f8").tobytes()).hexdigest()[:16] == "232f7e8b4d3a23bb"


def table(count, positives, seed=0):
    return Dataset.of_table(np.arange(2.0 * count).reshape(-1, 2), np.arange(count) < positives, seed=seed, title="t")


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 9, 20, 33])
def test_a_tables_split_keeps_each_class_in_proportion(count):
    shares = np.arange(96) / 100
    for positives in range(count + 1):
        for data in (table(count, positives, positives), put(table(count, positives), "shuffles", 8)):
            held = data.points.split_keys < shares[:, None]
            sizes = held.sum(axis=1)
            assert (abs(sizes - shares * count) <= 0.5 + 1e-9).all()
            for members in (data.points.y, ~data.points.y):
                size, taken = members.sum(), held[:, members].sum(axis=1)
                assert (abs(taken - sizes * size / count) < 1).all()
                assert size < 2 or (taken[sizes >= 2] > 0).all()
                assert size < 1 or (taken[sizes <= count - 2] < size).all()


def test_every_row_of_a_class_is_as_likely_to_be_held_out():
    held = np.mean([table(20, 5, seed).held_out for seed in range(600)], axis=0)
    assert np.allclose(held, [2 / 5] * 5 + [4 / 15] * 15, atol=0.07)


def test_the_split_inside_a_fold_keeps_both_classes(monkeypatch):
    seen, train = [], outcomes.train
    monkeypatch.setattr(outcomes, "train", lambda entry, *sides: seen.extend(sides[:2]) or train(entry, *sides))
    for seed in range(10):
        document = put(Document(data=table(30, 3, seed)), "compare.entries.0.tuning", "prune")
        outcomes.cross_validate(outcomes.panel_folds(document, 0))
    assert len(seen) == 100 and all(side.y.any() and not side.y.all() for side in seen)
