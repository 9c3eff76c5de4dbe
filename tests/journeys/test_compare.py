import numpy as np
import pytest
from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from guiapp.model.learners.polynomial.learner import Polynomial
from guiapp.session.compare.outcomes import cross_validate, outcomes, panel_folds
from guiapp.session.data.dataset import ClassNames, Dataset
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from guiapp.session.text.phrases import percent
from guiapp.ui.theme import THEMES, apply_theme
from tests.journeys.user import LEFT, RIGHT, pixel_of, send_mouse, settle


@pytest.fixture
def user(new_user):
    document = put(first_scene().but(page="compare"), "compare.preset", "depths")
    return new_user(put(document, "compare.resamples", 2))


def column(user, key):
    return [cells[key].text() for cells in user.page.table.cells if cells[key].isVisible()]


def titles(user):
    return [panel.title.accessibleName()[3:] for panel in user.page.panels if panel.isVisible()]


def assert_current(user):
    """The table says what a fresh analysis does."""
    for index, outcome in enumerate(outcomes(user.document)):
        assert column(user, "training")[index] == percent(outcome.errors.training)
        assert column(user, "validation")[index].startswith(percent(outcome.errors.validation))
        assert column(user, "true")[index] == percent(outcome.errors.true)
        folds = cross_validate(panel_folds(user.document, index))
        assert column(user, "cross")[index] == f"{percent(folds.mean)} ± {100 * folds.spread:.1f}"


def test_each_set_takes_one_click_and_can_be_undone(user):
    assert titles(user) == ["Tree, depth 1 (stump)", "Tree, depth 2", "Tree, depth 12"]
    for name, expected in {
        "oblique": ["Tree, depth 4", "Oblique tree, depth 4"],
        "pruning": ["Tree, unpruned", "Tree, minimum leaf 10", "Tree, pruned"],
        "degrees": [f"Polynomial, degree {degree}" for degree in (1, 3, 9)],
    }.items():
        user.choose("compare.preset", name)
        assert titles(user) == expected
        assert_current(user)
    user.choose("compare.preset", "all")
    assert len(titles(user)) == len(column(user, "size")) == 6
    assert_current(user)
    user.keys("Ctrl+Z")
    assert column(user, "size") == ["3 coefficients", "10 coefficients", "55 coefficients"]


def test_a_title_selects_the_panel_whose_settings_are_changed(user):
    user.click("compare.selected=1")
    user.slide("compare.entries.1.learner.max_depth", 5)
    assert titles(user)[1] == "Tree, depth 5"
    assert user.find("compare.preset").currentText() == "Your own"
    user.choose("compare.entries.1.learner", "polynomial")
    user.slide("compare.entries.1.learner.degree", 2)
    assert user.document.compare.entries[1].learner == Polynomial(2)
    assert not user.sees("compare.entries.0.learner.max_depth")
    assert_current(user)


def test_panels_are_added_up_to_six_and_removed_down_to_two(user):
    user.click("compare.selected=1")
    for _ in range(3):
        user.click("add_panel")
    assert titles(user)[3:] == ["Tree, depth 2"] * 3
    assert user.sees("compare.entries.5.learner") and not user.find("add_panel").isEnabled()
    for index in (5, 1, 2, 2):
        user.click(f"remove={index}")
    assert titles(user) == ["Tree, depth 1 (stump)", "Tree, depth 12"]
    assert not user.sees("remove=0")
    assert_current(user)


def test_painting_on_any_panel_updates_all_before_the_release(user):
    before, plane = column(user, "training"), user.page.panels[2].plane
    user.drag(plane, (0.3, 100), (0.5, 100), (0.7, 100), button=RIGHT, release=False)
    assert column(user, "training")[:2] == [percent(each.errors.training) for each in outcomes(user.document)[:2]]
    assert column(user, "training") != before
    user.release(plane, (0.7, 100), RIGHT)
    assert_current(user)
    user.keys("Ctrl+Z")
    assert column(user, "training") == before


def test_slow_results_go_at_once_and_return_when_the_brush_rests(user, qtbot):
    user.click("compare.resample")
    user.keys("Ctrl+1", "Ctrl+2")
    plane = user.page.panels[0].plane
    send_mouse(plane, QEvent.Type.MouseButtonPress, pixel_of(plane, (0.1, 20)), LEFT, LEFT)
    assert column(user, "cross") == column(user, "variance") == ["…"] * 3
    assert all(panel.resampled is None for panel in user.page.panels)
    qtbot.waitUntil(lambda: "…" not in column(user, "cross") + column(user, "variance"), timeout=30_000)
    user.release(plane, (0.1, 20))
    assert_current(user)


def test_zoom_is_linked_even_to_a_panel_added_later(user):
    plane = user.page.panels[1].plane
    user.wheel(plane, pixel_of(plane, (0.3, 60)), 4)
    user.click("add_panel")
    assert {panel.plane.view for panel in user.page.panels} == {plane.view} != {user.document.data.frame}
    user.click("reset_view")
    assert {panel.plane.view for panel in user.page.panels} == {user.document.data.frame}


def test_validation_error_is_marked_once_it_prunes_or_chooses(user):
    assert all("(" in text and "optimistic" not in text for text in column(user, "validation"))
    user.click("compare.selected=2")
    user.choose("compare.entries.2.tuning", "prune")
    user.click("compare.selected=0")
    user.choose("compare.entries.0.tuning", "size")
    assert ["optimistic" in text for text in column(user, "validation")] == [True, False, True]
    assert titles(user)[0].startswith("Tree, best depth (")
    assert not user.sees("compare.entries.0.learner.max_depth")
    user.slide("compare.folds", 3)
    assert "3-fold" in user.text(user.page.table)
    assert_current(user)


def test_a_cell_of_the_matrix_lights_its_points(user):
    panel = user.page.panels[1]
    user.click("matrix1=false_positive")
    for role in ("validation", "training"):
        user.click(f"compare.counted={role}")
        examples = getattr(user.document.data, role)
        expected = examples.X[panel.outcome.hypothesis.predict(examples.X) & ~examples.y]
        assert np.array_equal(panel.plane.marks("lit")[0].mark.places, expected)
        assert user.find("matrix1=false_positive").text() == str(len(expected))
    user.click("matrix0=false_positive")
    assert not any(panel.plane.marks("lit") for panel in user.page.panels)
    QApplication.sendEvent(user.find("matrix1=true_positive"), QEvent(QEvent.Type.Enter))
    assert [bool(panel.plane.marks("lit")) for panel in user.page.panels] == [False, True, False]


def test_resample_draws_from_the_world_or_else_from_the_points(user):
    user.keys("R")
    user.slide("compare.resamples", 5)
    assert [len(panel.resampled.boundaries) for panel in user.page.panels] == [5] * 3
    assert "5 fresh samples" in user.text()
    first = column(user, "variance")
    user.click("resample_again")
    assert column(user, "variance") != first
    user.choose("data.world_name", "")
    user.drag(user.page.panels[0].plane, (0.2, 40), (0.6, 160))
    user.drag(user.page.panels[1].plane, (0.4, 40), (0.8, 160), button=RIGHT)
    assert "5 bootstrap draws" in user.text() and not column(user, "true")
    assert all(float(text.rstrip("%")) > 0 for text in column(user, "variance"))
    user.click("compare.resample")
    assert not column(user, "variance") and not user.page.panels[0].plane.marks("resampled")


def test_the_truth_stays_hidden_until_reveal(user):
    user.unfold()
    user.click("truth_hidden")
    assert column(user, "true") == ["hidden"] * 3
    assert not any(panel.plane.marks("truth") for panel in user.page.panels)
    user.click("reveal")
    assert all(panel.plane.marks("truth") for panel in user.page.panels)
    assert_current(user)


def test_from_no_points_to_one_class_and_no_validation(user):
    user.choose("compare.preset", "pruning")
    user.click("compare.resample")
    user.click("clear")
    plane = user.page.panels[0].plane
    assert "paint" in plane.message and column(user, "training") == column(user, "variance") == ["–"] * 3
    user.slide("data.validation_share", 0)
    user.click("tool=point")
    user.drag(plane, (0.5, 100))
    assert column(user, "size") == ["1 leaf"] * 3 and column(user, "cross") == ["needs 5 points"] * 3
    assert column(user, "validation") == ["no validation points"] * 3
    assert "need validation points" in user.text() and user.find("matrix2=true_positive").text() == "1"


def test_a_table_is_shown_in_its_own_units_and_words(user):
    X = np.random.default_rng(0).normal((0.002, 5e5), (0.001, 2e5), (80, 2))
    names = {"title": "<b>t", "features": ("a<b", "price"), "classes": ClassNames("<5", "=1+1")}
    user.start_from(user.document.but(data=Dataset.of_table(X, X[:, 0] > 0.002, **names)))
    assert all(panel.plane.view.contains(X).all() for panel in user.page.panels)
    assert column(user, "training") == [percent(0)] * 3 and "a<b on the x axis" in user.text()
    user.keys("Ctrl+1")
    user.start_from(first_scene())
    user.keys("Ctrl+2")
    assert len({panel.plane.area.left() for panel in user.page.panels}) == 1
    assert_current(user)


def test_the_keyboard_reaches_every_control_and_paints(user):
    reached = set()
    for _ in range(90):
        QTest.keyClick(QApplication.focusWidget() or user.window, Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    buttons = {button for button in user.page.findChildren(QPushButton) if button.isVisible()}
    assert buttons | {panel.plane for panel in user.page.panels} <= reached
    user.keys("Space", on=user.find("compare.selected=2"))
    assert user.document.compare.selected == 2
    user.keys("D")
    user.keys("Left", "Space", on=user.page.panels[2].plane)
    assert len(user.document.data.points) == 301


@pytest.mark.parametrize("look", THEMES)
def test_the_page_is_whole_in_the_smallest_window(user, look):
    bold = [cells["training"].font().bold() for cells in user.page.table.cells[:3]]
    apply_theme(look)
    assert [cells["training"].font().bold() for cells in user.page.table.cells[:3]] == bold == [False, False, True]
    user.click("compare.resample")
    for name in ("oblique", "pruning", "all"):
        user.choose("compare.preset", name)
        settle()
        assert user.window.size().toTuple() == (1280, 680)
        for panel in user.page.panels:
            assert panel.rect().contains(panel.matrix.geometry()) and panel.rect().contains(panel.plane.geometry())
            assert panel.matrix.height() >= panel.matrix.sizeHint().height()
            assert panel.matrix.geometry().intersected(panel.plane.geometry()) == QRect()
        table = user.page.table
        for line in (*table.headings.values(), *(line for cells in table.cells for line in cells.values()), table.note):
            assert not line.isVisible() or line.fontMetrics().horizontalAdvance(line.text()) <= line.width(), (
                line.text()
            )
