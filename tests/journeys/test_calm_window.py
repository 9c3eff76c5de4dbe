"""The window has few controls, keeps the basics within reach, and is whole at its smallest size."""

from itertools import combinations

import pytest
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QPushButton, QWidget

from guiapp.model.core.registry import LEARNERS
from guiapp.session.bounds.state import EXPERIMENTS as BOUNDS
from guiapp.session.capacity.state import EXPERIMENTS as CAPACITY
from guiapp.session.classify.state import activities_for
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from guiapp.ui.theme import apply_theme
from guiapp.ui.widgets.collapsing import is_collapsed
from tests.journeys.test_accessibility import faults
from tests.journeys.user import LEFT, settle


def scene(*changes):
    document = first_scene()
    for each in changes:
        for path, value in each.items():
            document = put(document, path, value)
    return document


def test_the_first_window_has_at_most_45_controls(user):
    """Every button, tick, list and slider on show counts, even if it is disabled."""
    kinds = QAbstractButton | QAbstractSlider | QComboBox
    shown = [each for each in user.window.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible()]
    assert 30 < len(shown) <= 45, [each.accessibleName() for each in shown]


def test_no_learner_shows_more_than_five_activity_buttons(user):
    for key in LEARNERS:
        user.page.activity_bar.follow(scene({"data.useless": 1, "classify.learner": LEARNERS[key]()}))
        shown = [each for each in user.page.activity_bar.findChildren(QPushButton) if each.isVisible()]
        assert 2 <= len(shown) <= 5, key


def test_painting_needs_no_click_and_a_step_of_pruning_needs_two(user):
    before = len(user.document.data.points)
    user.drag(user.find("plane"), (0.3, 60), (0.4, 70))
    assert len(user.document.data.points) > before and user.document.classify.learner.key() == "tree"
    user.click(user.find("classify.activity=prune"))
    user.click("forward")
    assert user.document.classify.prune_step == 1


@pytest.mark.parametrize("key", ["box", "polynomial", "oblique"])
def test_the_other_basic_learners_are_two_clicks_away(user, qtbot, key):
    (learners,) = (each for each in user.window.findChildren(QComboBox) if each.accessibleName() == "Learner")
    QTest.mouseClick(learners, LEFT)
    view = learners.view()
    qtbot.waitUntil(view.isVisible)
    row = view.visualRect(learners.model().index(learners.findData(key), 0))
    assert view.viewport().rect().contains(row.center())  # It needs no scrolling.
    QTest.mouseMove(view.viewport(), row.center())
    QTest.mouseClick(view.viewport(), LEFT, pos=row.center())
    settle()
    assert user.document.classify.learner.key() == key


def classify_scenes():
    """Yield a scene for each activity's view, in a world with all the warnings and bars that crowd the page."""
    crowded = {"data.examples": 40, "data.positives": 0.2, "data.shift": "drift", "data.useless": 1}
    seen = set()
    for kind in LEARNERS.values():
        for value, name in activities_for(kind()).items():
            if name not in seen:
                seen.add(name)
                learner = kind(epochs=5) if "epochs" in kind.__struct_fields__ else kind()
                yield scene(crowded, {"classify.learner": learner, "classify.activity": value})


def other_scenes():
    compare = {"page": "compare", "data.examples": 40, "compare.preset": "all", "compare.curves": "roc"}
    yield scene(compare)
    yield scene(compare, {"data.useless": 1, "compare.by_useless": True})
    for activity in ("fit", "descend", "choose"):
        yield scene({"page": "regression", "regression.activity": activity})
    yield scene({"page": "bias_variance"})
    for name, _ in BOUNDS:
        yield scene({"page": "bounds", "bounds.trials": 100, "bounds.experiment": name})
    for name, _ in CAPACITY:
        yield scene({"page": "capacity", "capacity.trials": 100, "capacity.experiment": name})


def faults_of(user):
    if user.window.size().toTuple() != (1280, 680):
        yield f"the window grew to {user.window.size()}"
    yield from faults(user.window)


@pytest.mark.parametrize("scenes", [classify_scenes, other_scenes])
def test_every_page_mode_and_enlarged_panel_is_whole_in_projector_type(user, scenes):
    apply_theme("projector")
    found = {}
    for document in scenes():
        user.start_from(document)
        page = user.page
        state = getattr(document, document.page)
        mode = getattr(state, "activity_name", None) or getattr(state, "experiment", getattr(state, "activity", ""))
        found[document.page, mode, len(found)] = list(faults_of(user))
        for name, panel in page.enlarger.all().items():
            page.enlarger.choose([name])
            settle()
            assert panel.view.isVisible() and not is_collapsed(panel.view), (mode, name)
            found[document.page, mode, name, len(found)] = list(faults_of(user))
        page.enlarger.choose()
    assert {place: wrong for place, wrong in found.items() if wrong} == {}


def test_small_compare_panels_give_their_room_to_the_planes(user):
    user.start_from(scene({"page": "compare", "data.examples": 40, "compare.preset": "all"}))
    assert user.sees("matrix0")
    user.choose("compare.curves", "roc")
    assert not user.sees("matrix0") and all(panel.plane.width() > 170 for panel in user.page.panels)
    user.page.enlarger.choose(["plane_a"])
    settle()
    assert user.sees("matrix0")


@pytest.mark.parametrize("look", ["light", "projector"])
def test_six_compare_panels_beside_both_plots_keep_their_names_and_their_letters_apart(user, look):
    apply_theme(look)
    plots = {"data.useless": 1, "compare.by_useless": True, "compare.curves": "roc"}
    user.start_from(scene({"page": "compare", "data.examples": 40, "compare.preset": "all"}, plots))
    assert [panel.title.text().split() for panel in user.page.panels] == [
        panel.name.split() for panel in user.page.panels
    ]
    assert list(faults_of(user)) == []
    paper = QPixmap(1, 1)
    with QPainter(paper) as painter:
        for chart, layer in ((user.page.useless.chart, "letters"), (user.page.curves, "places")):
            boxes = chart.marks(layer)[0].boxes(painter, chart.projection)
            assert len(boxes) == 6
            assert not any(one.adjusted(0, 0.1, 0, -0.1).intersects(other) for one, other in combinations(boxes, 2))


def test_the_remark_on_the_average_makes_way_for_several_warnings(user):
    apply_theme("projector")
    user.start_from(scene({"data.examples": 100, "data.positives": 0.1, "data.shift": "drift", "data.useless": 10}))
    assert "no better than" in user.text() and "is shifted" in user.text() and "The shading is" not in user.text()
    assert "The shading is" in user.find("picture_bar").toolTip() and user.page.plane.height() > 320
    user.click("picture=slice")
    assert user.page.middle.picture_bar.remark.isVisible()


def test_a_box_has_no_threshold_to_drag(user):
    user.click("classify.activity=threshold")
    assert "Drag the threshold" in user.text() and "as usual" in user.text()
    user.click("learner=box")
    assert "Drag the threshold" not in user.text() and "as usual" not in user.text()


def test_compare_offers_no_reset_of_the_view_when_the_frame_changes(user):
    user.start_from(scene({"page": "compare", "data.examples": 40, "data.useless": 1}))
    user.start_from(put(user.document, "data.axes", (0, 2)))
    assert not user.sees("reset_view")


def test_no_activity_makes_the_window_ask_for_more_height(user):
    """While one activity gives way to another, parts of both are on show. A window that grew then would stay so."""
    least = user.window.minimumHeight()
    for key in ("bayes", "perceptron"):
        user.click(f"learner={key}")
        assert user.window.minimumHeight() == least
