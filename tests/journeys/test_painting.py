import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from guiapp.model.geometry import FRUIT_PLANE
from guiapp.model.worlds.world import WORLDS
from guiapp.session.document import Document
from guiapp.session.text.phrases import percent
from tests.journeys.user import LEFT, MIDDLE, RIGHT, pixel_of, settle


@pytest.fixture
def blank(new_user):
    return new_user(Document())


def points(user):
    return user.document.data.points


def figure(user, role):
    return user.find(f"figure={role}").value.text()


def test_the_first_scene_shows_overfitting_and_says_what_to_try(user):
    curve = user.page.plots.by_size.curve
    assert (np.diff(curve.training) <= 0).all()
    assert curve.true[12] > curve.true.min() + 0.05
    assert curve.validation[12] > curve.validation.min() + 0.05
    assert "Try this" in user.text()


def test_paint_both_classes_then_undo_and_redo_a_stroke_at_a_time(blank):
    plane = blank.page.plane
    assert "Drag to paint" in plane.message
    blank.drag(plane, (0.2, 150), (0.5, 150), (0.8, 150))
    positives = len(points(blank))
    blank.drag(plane, (0.2, 50), (0.8, 50), button=RIGHT)
    painted = points(blank)
    assert positives > 20 and painted.y[:positives].all() and not painted.y[positives:].any()
    assert (figure(blank, "training"), figure(blank, "size"), figure(blank, "true")) == (percent(0), "2", "–")
    blank.keys("Ctrl+Z")
    assert len(points(blank)) == positives
    blank.click("undo")
    assert len(points(blank)) == 0
    blank.keys("Ctrl+Y", "Ctrl+Shift+Z")
    assert points(blank) == painted


def test_everything_follows_the_brush_before_release_and_escape_cancels(user):
    start, plane, plots = user.document, user.page.plane, user.page.plots
    before = figure(user, "true"), plots.by_size.curve, plots.second.curve
    user.drag(plane, (0.3, 100), (0.7, 100), button=RIGHT, release=False)
    assert figure(user, "true") != before[0]
    assert plots.by_size.curve is not before[1] and plots.second.curve is not before[2]
    assert user.document.data.world_name == "disc"
    user.keys("Esc")
    user.move(plane, (0.7, 20), held=RIGHT)
    user.release(plane, (0.7, 20), RIGHT)
    assert user.document is start and figure(user, "true") == before[0]


def test_over_5000_points_a_click_paints_and_painting_stops_on_release(user):
    user.slide("data.examples", 5000)
    user.drag(user.page.plane, (0.5, 100))
    assert len(points(user)) > 5000
    user.drag(user.page.plane, *np.linspace((0.1, 20), (0.9, 180), 30))
    painted = points(user)
    user.move(user.page.plane, (0.1, 180))
    assert points(user) is painted


def test_brush_size_and_density(blank):
    blank.drag(blank.page.plane, (0.2, 100), (0.8, 100))
    usual = points(blank)
    blank.keys("Ctrl+Z")
    blank.keys("End", on=blank.find("brush_density"))
    blank.drag(blank.page.plane, (0.2, 100), (0.8, 100))
    assert len(points(blank)) > 5 * len(usual)
    blank.keys("Ctrl+Z")
    blank.keys("End", on=blank.find("brush_radius"))
    blank.drag(blank.page.plane, (0.2, 100), (0.8, 100))
    assert np.ptp(points(blank).X[:, 1]) > 2 * np.ptp(usual.X[:, 1])


def test_place_select_move_flip_delete_and_erase(blank):
    plane = blank.page.plane
    blank.click("tool=point")
    for place in ((0.2, 50), (0.3, 60), (0.8, 150), (0.6, 20)):
        blank.drag(plane, place)
    blank.click("tool=move")
    blank.drag(plane, (0.1, 30), (0.4, 80))
    assert "2 points selected" in blank.text()
    blank.drag(plane, (0.2, 50), (0.2, 100), (0.3, 150))
    assert np.allclose(points(blank).X, [(0.3, 150), (0.4, 160), (0.8, 150), (0.6, 20)])
    blank.click("flip")
    assert points(blank).y.tolist() == [False, False, True, True]
    blank.keys("Del", "E")
    blank.drag(plane, (0.5, 150), (0.95, 150))
    assert np.allclose(points(blank).X, [(0.6, 20)])
    assert len(blank.window.workspace.history.done) == 8


def test_the_share_resplits_live_and_painted_validation_points_stay(user):
    user.click("paint_validation")
    user.drag(user.page.plane, (0.5, 100))
    painted = len(points(user)) - 300
    user.slide("data.validation_share", 0.5)
    assert f"150 training and {150 + painted} validation" in user.text()
    held = user.document.data.held_out
    user.unfold()
    user.click("reshuffle")
    assert (user.document.data.held_out != held).any()
    user.slide("data.validation_share", 0.0)
    assert f"300 training and {painted} validation" in user.text()


def test_zoom_pan_clear_and_reset(user):
    plane = user.page.plane
    user.wheel(plane, pixel_of(plane, (0.5, 100)), 3)
    assert plane.view.span[0] < 0.7
    assert user.page.result.shading.view.span[0] < 0.7
    for _ in range(3):
        user.drag_pixels(plane, [plane.area.topLeft() + QPointF(5, 5), plane.area.bottomRight()], MIDDLE)
    assert not plane.view.contains(points(user).X).any()
    user.click("clear")
    assert len(points(user)) == 0
    user.click("reset_view")
    assert plane.view == FRUIT_PLANE


def test_every_world_gives_a_true_error_and_a_boundary(user):
    assert len(WORLDS) >= 8
    for name in WORLDS:
        user.choose("data.world_name", name)
        data = user.document.data
        tree = user.document.classify.learner.fit(data.training.X, data.training.y)
        assert figure(user, "true") == percent(data.world.true_error(tree))
        assert user.page.plane.marks("truth")
    user.page.middle.layers["truth"].trigger()
    assert not user.page.plane.marks("truth")


def test_paint_the_truth(user):
    user.choose("data.world_name", "painted")
    user.slide("data.noise", 0.0)
    assert not points(user).y.any()
    user.drag(user.page.plane, (0.0, 100), (0.5, 100), (1.0, 100))
    X, y = points(user).X, points(user).y
    assert y[np.abs(X[:, 1] - 100) < 8].all() and not y[np.abs(X[:, 1] - 100) > 15].any()
    assert 0 < user.page.result.analysis.errors.true < 0.03
    user.keys("Ctrl+Z")
    assert not points(user).y.any()


def test_hide_the_truth_until_reveal(user):
    shown = figure(user, "true")
    user.unfold()
    user.click("truth_hidden")
    assert shown.replace("\u00a0", " ") not in user.text() and not user.page.plane.marks("truth")
    assert user.page.plots.by_size.curve.true is None and user.page.plots.second.curve.true is None
    user.click("reveal")
    assert figure(user, "true") == shown


def test_points_can_be_placed_and_painted_from_the_keyboard(blank):
    blank.page.plane.setFocus(Qt.FocusReason.TabFocusReason)
    blank.keys("D", "Space", "Right", "Right", "Shift+Space")
    assert points(blank).y.tolist() == [True, False]
    assert points(blank).X[1, 0] > points(blank).X[0, 0] == pytest.approx(0.5)
    blank.keys("B")
    for _ in range(8):
        QTest.keyPress(blank.page.plane, Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyRelease(blank.page.plane, Qt.Key.Key_Shift)
    settle()
    assert len(points(blank)) > 8 and len(blank.window.workspace.history.done) == 3


def test_a_second_button_during_a_stroke_changes_nothing(blank):
    plane = blank.page.plane
    blank.drag(plane, (0.2, 100), (0.4, 100), release=False)
    blank.drag(plane, (0.4, 100), button=RIGHT)
    blank.move(plane, (0.6, 100), held=LEFT)
    blank.release(plane, (0.6, 100))
    assert points(blank).y.all() and len(blank.window.workspace.history.done) == 1


def plane_pixels(user):
    image = user.page.plane.grab().toImage()
    return np.frombuffer(image.constBits(), np.uint32).copy()


@pytest.mark.parametrize("tool", ["brush", "erase"])
@pytest.mark.parametrize("examples", [300, 8000])
def test_the_plane_during_a_stroke_looks_as_it_does_when_painted_afresh(user, tool, examples):
    plane = user.page.plane
    user.slide("data.examples", examples)
    user.click(f"tool={tool}")
    before = plane_pixels(user)
    user.drag(plane, (0.1, 20), release=False)
    for colour in np.linspace(0.15, 0.9, 12):
        user.move(plane, (colour, 20), held=LEFT)
        during = plane_pixels(user)
    user.release(plane, (0.9, 20))
    after = plane_pixels(user)
    # New points lie over old ones until the stroke ends, so a few pixels may differ.
    assert np.count_nonzero(during != after) < 0.03 * np.count_nonzero(before != after)
