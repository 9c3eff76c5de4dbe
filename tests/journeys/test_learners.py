import numpy as np
import pytest
from PySide6.QtCore import QPointF

from guiapp.model.core.registry import LEARNERS
from guiapp.session.classify.state import activities_for
from guiapp.session.data.dataset import ClassNames, Dataset
from guiapp.session.document import Document
from guiapp.session.text.phrases import percent
from guiapp.ui.theme import theme
from tests.journeys.user import RIGHT, pixel_of


def table(X, y, share=0.0, **labels):
    X = np.array(X, dtype=float).reshape(-1, 2)
    return Document(data=Dataset.of_table(X, np.array(y, dtype=bool), share, title="table", **labels))


def colour_at(user, place):
    plane = user.page.plane
    return plane.grab().toImage().pixelColor(pixel_of(plane, place).toPoint()).name()


@pytest.mark.parametrize("key", LEARNERS)
def test_each_learner_shows_its_card_and_its_own_errors(user, key):
    user.click(f"learner={key}")
    user.drag(user.page.plane, (0.1, 20), (0.3, 20), button=RIGHT)
    learner, data = user.document.classify.learner, user.document.data
    h = learner.fit(data.training.X, data.training.y)
    expected = [(h.predict(part.X) != part.y).mean() for part in (data.training, data.validation)]
    shown = [user.find(f"figure={role}").value.text() for role in ("training", "validation", "true")]
    assert shown == [percent(error) for error in (*expected, data.world.true_error(h))]
    assert all(word in user.text(user.find("card")) for word in ("Hypothesis space", "Search", "Score"))
    assert (user.sees("size_plot") or user.sees("run_plot")) == bool(learner.size_setting)
    plot = user.find("run_plot") if user.sees("run_plot") else user.page.plots.second
    assert plot.curve.training[-1] == pytest.approx(expected[0])


def test_a_learner_keeps_its_settings_while_another_is_tried(user):
    user.slide("classify.learner.min_leaf", 5)
    user.slide("classify.learner.max_accuracy", 0.9)
    user.unfold()
    user.click("classify.learner.criterion=gini")
    user.click("learner=polynomial")
    user.slide("classify.learner.degree", 9)
    user.click("learner=tree")
    learner = user.document.classify.learner
    assert (learner.min_leaf, learner.max_accuracy, learner.criterion) == (5, 0.9, "gini")


def test_drag_the_size_marker_and_hover_for_values(user):
    chart = user.page.plots.by_size
    user.drag(chart, (12, 0.3), (7, 0.3), (4.2, 0.3))
    assert user.document.classify.learner.max_depth == 4 and len(user.window.workspace.history.done) == 1
    assert chart.marks("now")[0].value == 4
    assert chart.marks("best")[0].places[0, 0] == chart.curve.validation.argmin()
    user.move(chart, (4, 0.2))
    assert chart.readout.splitlines() == [
        "depth 4",
        *(f"{role} {user.find(f'figure={role}').value.text()}" for role in ("training", "validation", "true")),
    ]


def test_the_plot_by_edit_follows_edits_and_undo(user):
    user.choose("classify.second_plot", "edits")
    user.slide("classify.learner.max_depth", 2)
    user.drag(user.page.plane, (0.5, 100), (0.6, 100))
    curve = user.page.plots.second.curve
    assert curve.complexity.tolist() == [0, 1, 2, 3]
    assert curve.training[-1] == user.page.result.analysis.errors.training
    user.keys("Ctrl+Z")
    assert np.array_equal(user.page.plots.second.curve.training, curve.training[:3])


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([], []),
        ([(1, 1)], [1]),
        ([(1, 1), (2, 3), (3, 1), (4, 4)], [1, 1, 1, 1]),
        ([(1, 5), (2, 5), (3, 5), (4, 5)], [0, 1, 1, 0]),
        ([(1.2e308, 0), (1.6e308, 0), (-1.6e308, 0)], [0, 1, 1]),
        ([(1700000001, 0), (1700000002, 0)], [0, 1]),
    ],
    ids=["no points", "one point", "one class", "on a line", "huge", "close"],
)
def test_next_to_nothing_works_in_every_learner_and_activity(new_user, X, y):
    user = new_user(table(X, y, share=0.25))
    for key in LEARNERS:
        user.click(f"learner={key}")
        activities = activities_for(user.document.classify.learner, many_features=False)
        for activity in activities if len(activities) > 1 else ():
            user.click(f"classify.activity={activity}")
            user.keys("End")
            user.move(user.page.plane, user.page.plane.view.low + user.page.plane.view.span / 2)
            assert user.page.result.analysis.document.is_same_work(user.document)
        assert "nan" not in user.text().lower().split()


def test_unlike_units_give_a_visible_boundary_from_every_learner(new_user):
    spread = 1 + np.random.default_rng(0).normal(size=(20, 2)) * 0.08
    user = new_user(table(np.repeat([(0.001, 20000), (0.004, 900000)], 10, axis=0) * spread, [0] * 10 + [1] * 10))
    for key in LEARNERS:
        user.click(f"learner={key}")
        plane = user.page.plane
        image = plane.grab().toImage()
        seen = {image.pixelColor(x, y).name() for x in range(0, plane.width(), 6) for y in range(0, plane.height(), 6)}
        assert {theme().colours["positive_fill"], theme().colours["negative_fill"]} <= seen
        assert user.find("figure=training").value.text() == percent(0)


def test_a_point_on_the_threshold_is_negative_in_the_path_and_the_shading(new_user):
    user = new_user(table([(2, 1), (4, 1)], [0, 1]))
    assert colour_at(user, (2.98, 1.05)) == theme().colours["negative_fill"]
    assert colour_at(user, (3.02, 1.05)) == theme().colours["positive_fill"]
    user.page.plane.hovered.emit(np.array([3.0, 1.0]))
    assert not user.page.result.scene.tree.label[user.page.diagram.lit[-1]]
    assert user.page.caption.text().startswith("Leaf −")


def test_a_box_with_no_area_is_still_drawn(new_user):
    user = new_user(table([(1, 1), (2, 2), (3, 3)], [0, 1, 0]))
    user.click("learner=box")
    plane = user.page.plane
    edge = (pixel_of(plane, (2, 2)) + QPointF(-9, 4)).toPoint()
    assert plane.grab().toImage().pixelColor(edge).name() != theme().colours["negative_fill"]


def test_markup_in_names_stays_text(new_user):
    user = new_user(table([(1, 1), (2, 2)], [0, 1], features=("a<b", "<i>c"), classes=ClassNames("<5", "R&D")))
    assert user.page.plane.across.item.label.toPlainText().strip() == "a<b"
    assert user.page.plane.up.item.label.toPlainText().strip() == "<i>c"
    assert user.page.result.scene.wording.test(0) == "a<b ≤ 1.5"
    assert [user.find(f"class={role}").accessibleName() for role in ("positive", "negative")] == ["+ (<5)", "− R&D"]
