"""The pictures of many features: the average, slices, importance, useless features and leakage."""

import numpy as np
import pytest

from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.model import AxisTree, Box, Forest, NearestNeighbours, Polynomial
from guiapp.model.geometry import FRUIT_PLANE
from guiapp.session.classify.facts import PageReading
from guiapp.session.compare.state import Entry
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.many_features import useless
from guiapp.session.many_features.average import Average
from guiapp.session.many_features.facts import FEATURE_FACTS
from guiapp.session.paths import put
from guiapp.ui.features.export.figures import figure_of


def disc(useless=3, examples=200, **more):
    return Document(data=Dataset(world_name="disc", examples=examples, useless=useless, **more).sampled())


def legend(user):
    return [key.text for key in figure_of(user.page, "plane").keys]


def test_two_features_show_none_of_it(user):
    assert not any(map(user.sees, ["picture_bar", "classify.activity=features"]))
    user.start_from(put(disc(), "classify.learner", Box()))
    assert not user.sees("picture_bar") and not isinstance(user.page.result.shading, Average)


def test_a_click_shows_the_slice_and_a_drag_moves_it_without_a_refit(user, monkeypatch, tmp_path):
    user.start_from(disc())
    page, data, area = user.page, user.document.data, user.page.plane.area
    tree, record = page.result.analysis.hypothesis, user.window.workspace.document.usage
    assert "average over 3 other features" in legend(user) and "right on the wrong colour" in user.text()
    monkeypatch.setattr(AxisTree, "learn", None)

    user.click("picture=slice")
    point = next(row for row in data.training.X if (tree.feature[tree.route(row)[:-1]] >= 2).any())
    user.drag(page.plane, point[:2])
    assert user.document.classify.slice_row == tuple(point) and page.diagram.lit == tree.route(point)
    assert "for the starred point, which is right" in user.text() and page.plane.area == area
    assert "the slice goes through this point" in legend(user)

    feature = user.find("slice_feature").currentData()
    assert feature in tree.feature[tree.route(point)]
    places, pictures = page.plane.view.centres(40), []
    for key in ("Home", "End"):
        user.keys(key, on=user.find("classify.slice_row"))
        held = np.tile(user.document.classify.slice_row, (len(places), 1))
        assert np.flatnonzero(held[0] != point).tolist() == [feature]
        held[:, :2] = places
        pictures.append(page.result.picture.drawn.predict(places))
        assert np.array_equal(pictures[-1], tree.predict(held))
    assert (pictures[0] != pictures[1]).any() and "those of no point" in user.text()
    assert page.result.analysis.hypothesis is tree and user.window.workspace.document.usage == record

    save_lab(tmp_path / "slice.lab", user.document)
    assert load_lab(tmp_path / "slice.lab").classify.slice_row == user.document.classify.slice_row
    user.click("picture=average")
    assert isinstance(page.result.shading, Average) and not page.diagram.lit


def test_painting_works_on_the_average_and_on_a_slice(user):
    user.start_from(put(disc(examples=40), "classify.learner", Forest(5)))
    for picture in ("average", "slice"):
        user.click(f"picture={picture}")
        user.click("tool=brush")
        before = len(user.document.data.points)
        user.drag(user.page.plane, (0.2, 100), (0.5, 120))
        assert len(user.document.data.points) > before
        assert (user.page.result.picture.row is not None) == (picture == "slice")


def test_a_slice_ends_when_the_features_change(user):
    user.start_from(disc(examples=40))
    user.click("picture=slice")
    user.window.workspace.set("data.useless", 0, "Useless features")
    assert not user.document.classify.slice_row and not user.sees("picture_bar")
    assert user.page.middle.paint_bar.tools.value == "brush"


def test_one_click_takes_the_real_features_as_axes_and_is_no_choice(user):
    user.start_from(put(put(disc(), "data.test_share", 0.2), "data.axes", (4, 2)))
    tree, record = user.page.result.analysis.hypothesis, user.window.workspace.document.usage
    user.click("best_axes")
    assert user.document.data.axes == (0, 1) and user.page.result.analysis.hypothesis is tree
    assert user.window.workspace.document.usage == record


def test_pruning_removes_tests_of_useless_features(user):
    user.start_from(disc(useless=8, examples=300))
    grown = user.page.diagram.scene.useless_tests.sum()
    assert f"{grown} of {user.page.diagram.scene.tree.leaf_count - 1}" in user.page.caption.text()
    user.click("classify.activity=prune")
    user.keys("End")
    scene = user.page.diagram.scene
    assert scene.tree.tests_of(scene.useless).sum() < grown / 2


def test_why_shows_the_gain_of_a_feature_that_is_off_the_plane(user):
    user.start_from(put(disc(), "data.axes", (3, 4)))
    user.click("classify.activity=why")
    stage = user.page.result.analysis.detail
    name = user.document.data.features[stage.tree.feature[0]]
    assert user.find("gains_plot").labels[0] == f"{name}: {stage.explanation.arithmetic.gain:.3f}"


def test_the_features_mode_shows_importance_and_the_cost_of_useless_features(user):
    user.start_from(disc())
    user.click("classify.activity=features")
    for role in ("training", "validation"):
        assert {label.split(":")[0] for label in user.find(f"{role}_importance").labels[:2]} == {"colour", "weight"}
    chart = user.find("useless_plot")
    user.drag(chart, (8, 0.2))
    at = chart.curve.complexity.tolist().index(user.document.data.useless)
    on_curve = chart.curve.training[at], chart.curve.validation[at], chart.curve.true[at]
    assert user.document.data.useless == 8 and on_curve == pytest.approx(user.page.result.analysis.errors)
    user.window.workspace.set("data.validation_share", 0.0, "Validation share")
    user.click("classify.activity=features")
    assert "too few validation points" in user.find("validation_importance").message


def test_on_compare_neighbours_collapse_and_a_forest_does_not(user, monkeypatch):
    monkeypatch.setattr(useless, "COUNTS", (0, 50))
    entries = Entry(NearestNeighbours(5)), Entry(Forest(15))
    user.start_from(put(put(disc(examples=300, noise=0.1), "page", "compare"), "compare.entries", entries))
    assert "average over 3 other features" in [key.text for key in user.page.legend.keys]
    user.click("compare.by_useless")
    neighbours, forest = user.find("useless_plot").series
    assert neighbours.y[-1] > neighbours.y[0] + 0.2 and forest.y[-1] < forest.y[0] + 0.08
    assert [each.y[each.x == 3][0] for each in (neighbours, forest)] == pytest.approx(
        [panel.outcome.errors.true for panel in user.page.panels]
    )


def test_a_curve_ends_where_the_learner_refuses_more_features(monkeypatch):
    monkeypatch.setattr(useless, "COUNTS", (0, 50))
    curve = useless.by_useless(Entry(Polynomial(4)), useless.UselessQuestion.of(disc(1, examples=30)))
    assert curve.complexity.tolist() == [0, 1] and useless.is_cut_short(curve)


def test_a_lesson_reads_the_numbers_that_the_window_shows():
    document = put(disc(), "classify.slice_row", (0.5, 100.0, 0.5, 0.5, 0.5))
    reading = PageReading(document, document)
    facts = {name: fact.read(reading) for name, fact in FEATURE_FACTS.items()}
    tree = reading.shown.hypothesis
    assert facts["useless_tests"] == tree.rules(document.data.features).count("useless")
    assert facts["useless_training_importance"] > 0.03 > facts["useless_validation_importance"]
    assert facts["slice_says_plus"] == tree.predict([[0.5, 100.0, 0.5, 0.5, 0.5]])[0]


@pytest.mark.parametrize("metric", ["error", "auc"])
@pytest.mark.parametrize("y", [[], [1], [1] * 8, [0] * 7 + [1]], ids=["none", "one", "one class", "rare class"])
def test_next_to_nothing_gives_no_made_up_number(user, y, metric):
    X = np.column_stack([np.arange(len(y)) % 2, np.arange(len(y)) * 1e150, np.ones(len(y))])
    data = Dataset.of_table(X, np.array(y, dtype=bool), title="t.csv", features=("<b>a", "b", "c"), frame=FRUIT_PLANE)
    user.start_from(put(Document(data=data), "classify.choosing.metric", metric))
    user.click("classify.activity=features")
    if len(data.training):
        user.click("picture=slice")
        user.keys("End", on=user.find("classify.slice_row"))
        user.click("best_axes")
    shown = [user.text(), *user.find("training_importance").labels, *user.find("validation_importance").labels]
    assert "nan" not in " ".join(shown).split() and "longest bar" not in user.text()
    assert not user.sees("useless_plot")


def test_leakage_goes_when_nothing_is_selected(user):
    user.start_from(put(Document(page="capacity"), "capacity.noise_features", 500))
    user.click("capacity.experiment=leakage")
    view = user.page.view
    assert view.run.before < 0.3 < 0.45 < view.run.inside and "on pure noise" in user.text()
    user.drag(view.chart, (500, 0.3))
    assert view.run.before == view.run.inside and "nothing leaks" in user.text()
