"""Any panel can fill the window, and any slider's value can be typed."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize
from PySide6.QtGui import QHoverEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from guiapp.session.document import PAGES, first_scene
from guiapp.session.paths import put
from guiapp.ui.plots.tree.layout import Detail
from guiapp.ui.theme import theme
from guiapp.ui.widgets.collapsing import is_collapsed
from tests.journeys.user import LEFT, settle


def places(page):
    return {name: (each.view.mapTo(page, QPoint()), each.view.size()) for name, each in page.enlarger.all().items()}


def point_at(user, widget):
    place = QPointF(widget.mapTo(user.page, widget.rect().center()))
    QApplication.sendEvent(user.page, QHoverEvent(QEvent.Type.HoverMove, place, place, place))


@pytest.mark.parametrize("key", PAGES)
def test_every_panel_of_every_page_fills_the_window_and_goes_back(new_user, key):
    user = new_user(put(first_scene(), "bounds.trials", 100).but(page=key))
    page, before = user.page, places(user.page)
    for name, panel in list(page.enlarger.all().items())[:-1]:
        page.enlarger.choose([name])
        settle()
        assert panel.view.width() > 0.85 * page.width() and not is_collapsed(panel.view), name
        assert user.window.size() == QSize(1280, 680)
        user.keys("Esc")
    for name, (corner, size) in places(page).items():
        assert (corner - before[name][0]).manhattanLength() <= 3 and abs(size.width() - before[name][1].width()) <= 3


def test_the_button_and_the_keys_enlarge_and_share(user):
    chart, plane = user.page.plots.by_size, user.page.plane
    assert not user.sees("enlarge")
    point_at(user, chart)
    user.click("enlarge")
    assert chart.width() * chart.height() > 0.7 * 1280 * 680 and is_collapsed(plane)
    user.keys("Shift+Z")
    assert user.page.enlarger.chosen == ("size_plot", "plane") and min(chart.width(), plane.width()) > 550
    user.keys("Z")
    assert user.page.sidebar.isVisible() and not user.window.workspace.history.done


def test_two_panels_of_one_column_share_the_window_side_by_side(user):
    before = places(user.page)
    user.page.enlarger.choose(["diagram", "size_plot"])
    settle()
    for view in (user.page.diagram, user.page.plots.by_size):
        assert view.width() > 550 and view.height() > 450
    user.keys("Esc")
    assert user.page.diagram.height() == pytest.approx(before["diagram"][1].height(), abs=3)


def test_a_stepper_off_the_screen_keeps_its_keys_and_a_panel_that_goes_gives_the_page_back(user, qtbot):
    user.click("classify.activity=prune")
    user.page.enlarger.choose(["plane"])
    user.keys("PgDown", "PgDown")
    assert user.document.classify.prune_step == 2
    user.page.enlarger.choose(["diagram"])
    user.window.workspace.set("classify.learner", user.document.classify.learner_called("box"), "Learner")
    qtbot.waitUntil(lambda: not user.page.enlarger.enlarged)
    assert not is_collapsed(user.page.plane) and user.page.sidebar.isVisible()


def test_the_projector_theme_shrinks_in_one_move(user, qtbot):
    user.window.choose_theme("projector")
    user.window.resize(1920, 1080)
    qtbot.waitUntil(lambda: theme().type_size == 19)
    settle()
    user.window.resize(1280, 720)
    qtbot.waitUntil(lambda: theme().type_size == 14)
    assert user.window.size() == QSize(1280, 720)


def test_the_node_of_the_step_is_large_however_deep(user):
    user.click("classify.activity=prune")
    for _ in range(5):
        user.keys("PgDown")
        drawing = user.page.diagram.drawing
        index = drawing.index[drawing.scene.spotlight]
        assert drawing.layout.details[index] == Detail.COUNTS and drawing.box(index).height() >= 40


def test_each_box_of_g_can_be_picked_out(new_user):
    from guiapp.lessons.catalogue.decks import shipped_decks

    user = new_user(shipped_decks()[0].built()[2].after(2))
    general, picked = user.page.result.analysis.detail.general, []
    for _ in general:
        user.keys("Down", on=user.find("general_box"))
        (bold,) = (mark for mark in user.page.plane.marks("activity") if getattr(mark, "width", 0) == 3)
        picked.append(bold.lines[0].tobytes())
    assert len(set(picked)) == len(general) > 2


def type_into(user, path, text, key="Return"):
    slider = user.find(path)
    QTest.mouseClick(slider, LEFT, pos=slider.readout.geometry().center())
    QTest.keyClicks(user.find("typed_value"), text)
    user.keys(key)


@pytest.mark.parametrize(
    ("path", "text", "value"),
    [
        ("data.examples", "1,234", 1234),
        ("data.noise", "7,5", 0.075),
        ("data.noise", "20 %", 0.2),
        ("classify.learner.max_depth", "37", 37),
    ],
)
def test_a_typed_value_is_one_edit(user, path, text, value):
    type_into(user, path, text)
    assert user.window.workspace.get(path) == value and not user.sees("typed_value")
    user.keys("Ctrl+Z")
    assert user.document == first_scene()


def test_a_bad_value_says_what_to_type_and_changes_nothing(user):
    type_into(user, "data.noise", "900")
    assert "Type a number from 0 % to" in user.text() and user.sees("typed_value")
    user.keys("Esc")
    assert user.document == first_scene() and not user.sees("typed_value")


@pytest.mark.parametrize(("learner", "activity"), [("logistic", "fit"), ("box", "threshold")])
def test_enlarging_leaves_the_plots_as_tall_as_they_were(user, learner, activity):
    user.click(f"learner={learner}")
    height = user.page.plots.height()
    user.click(f"classify.activity={activity}")
    user.page.enlarger.choose(["plane"])
    settle()
    user.keys("Esc")
    user.click("classify.activity=fit")
    assert user.page.plots.height() == height


def test_projector_type_still_fits_the_top_bar_when_a_panel_is_enlarged(user):
    user.window.choose_theme("projector")
    user.keys("Z")
    user.window.fit_theme()  # A change of the window's size does this.
    assert theme().type_size == 14
