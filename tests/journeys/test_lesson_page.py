"""The page beside a lesson advises only what can be done, and nothing on it is cut or jumps."""

from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

import guiapp
from guiapp.lessons.catalogue.library import shipped
from guiapp.model.core.registry import LEARNERS
from guiapp.session.document import first_scene
from guiapp.session.paths import get
from guiapp.ui.features.lessons.cards import LessonCard
from guiapp.ui.features.lessons.step_overlay import StepOverlay
from guiapp.ui.pages import advice
from guiapp.ui.theme import apply_theme
from tests.journeys.test_calm_window import scene
from tests.journeys.user import settle
from tests.lessons.student import Student


def test_each_piece_of_advice_is_said_somewhere_and_needs_paths_that_exist():
    files = (each for each in Path(guiapp.__file__).parent.rglob("*.py") if each != Path(advice.__file__))
    source = "".join(each.read_text(encoding="utf-8") for each in files)
    assert [words for words in (*advice.PATHS_NEEDED, *advice.PARTS_NEEDED) if words not in source] == []
    settings = {name for kind in LEARNERS.values() for name in kind.__struct_fields__}
    for path in {path for paths in advice.PATHS_NEEDED.values() for path in paths}:
        if path.startswith("classify.learner."):
            assert path.rpartition(".")[2] in settings
        else:
            get(first_scene(), path)  # An unknown path raises LookupError.


@pytest.mark.parametrize(
    ("free", "left"),
    [
        ((), "It is 0.5."),
        (("data.points",), "It is 0.5. Paint some."),
        (("data",), "It is 0.5. Paint some, or lower the validation share."),
    ],
)
def test_advice_goes_by_the_sentence_or_by_the_clause(free, left):
    remove = advice.advice_remover(free, lambda name: True)
    assert remove("It is 0.5. Paint some, or lower the validation share.") == left


def test_advice_follows_what_is_locked_and_covered_and_then_comes_back(user):
    user.start_from(scene({"data.validation_share": 0.0, "classify.activity": "links"}))
    overlay, own = StepOverlay(user.window), user.text()
    assert "Hold out validation points" in own
    overlay.allow(["classify.link_step"])
    assert "Hold out validation points" not in user.text() and "or drag α in the plot." in user.text()
    overlay.show(cover=["alpha_plot"])
    user.click("forward")
    user.click("back")
    assert "Step forward to cut the weakest links." in user.text()
    overlay.close()
    assert "Hold out validation points" in user.text() and "or drag α in the plot." in user.text()


def test_a_covered_formula_is_not_to_be_pointed_at(user):
    user.start_from(scene({"page": "bounds", "bounds.trials": 100}))
    overlay = StepOverlay(user.window)
    overlay.allow([])
    overlay.show(cover=["page"])
    assert "Point at a symbol" not in user.text()
    overlay.show()
    assert "Point at a symbol" in user.text()


@pytest.mark.parametrize("look", ["light", "projector"])
def test_a_small_cover_holds_its_words(user, look):
    apply_theme(look)
    words = "Hidden until you have solved this step"
    StepOverlay(user.window).show(cover=["plane", "figure=size", "layers"], words=words)
    covers = Student(user).visible("cover")
    assert [each.text() for each in covers] == [words, "Hidden", "Hidden"] and covers[1].toolTip() == words
    assert all(each.heightForWidth(each.width()) <= each.height() for each in covers)


def test_a_control_that_was_locked_is_enabled_only_if_it_applies(user):
    user.click("classify.activity=threshold")
    overlay = StepOverlay(user.window)
    overlay.allow([])
    overlay.clear()
    assert not user.find("reset_threshold").isEnabled()
    user.click("take_threshold")
    assert user.find("reset_threshold").isEnabled()


def test_a_chart_moves_only_a_setting_that_the_step_leaves_free(user):
    overlay, chart, before = StepOverlay(user.window), user.page.plots.by_size, user.document
    overlay.allow(["classify.learner.min_leaf"])
    user.drag(chart, (5, 0.1), (6, 0.1))
    assert user.document == before and chart.readout
    user.page.middle.confidence.trigger()
    assert user.document == before and not user.page.middle.confidence.isChecked()
    overlay.allow(["classify.learner.max_depth"])
    user.drag(chart, (5, 0.1), (6, 0.1))
    assert user.document.classify.learner.max_depth == 6
    overlay.allow([])
    overlay.close()
    user.drag(chart, (5, 0.1), (4, 0.1))
    assert user.document.classify.learner.max_depth == 4


def test_the_lessons_column_stays_put_when_only_part_of_the_page_shows(user):
    student = Student(user)
    student.start("Ada", "errors")
    place = student.find("lesson").mapTo(user.window, QPoint())
    user.window.lessons.classroom.run.overlay.show(only=["plane"])
    settle()
    assert "The rest of the page appears" in user.text()
    assert student.find("lesson").mapTo(user.window, QPoint()) == place


def test_the_students_name_is_whole_beside_six_ticked_steps(user):
    student, name = Student(user), "Alexandra Featherstonehaugh"
    student.start(name, next(key for key, lesson in shipped().items() if len(lesson.steps) == 6))
    panel, card = student.find("lesson"), LessonCard()
    card.primary = card.first = panel
    panel.show_step(card, 0, [True] * 6)
    settle()
    (label,) = (each for each in panel.findChildren(QLabel) if each.text() == name)
    assert label.width() >= label.fontMetrics().horizontalAdvance(name)


@pytest.mark.parametrize(("learner", "activity"), [("box", "versions"), ("boosting", "fit")])
def test_step_forward_stays_under_the_pointer(user, learner, activity):
    apply_theme("projector")
    user.start_from(
        scene({"data.examples": 40, "classify.learner": LEARNERS[learner](), "classify.activity": activity})
    )
    places = set()
    for name in ("first", *["forward"] * 8, "last"):
        user.click(name)
        places.add(user.find("forward").mapTo(user.window, QPoint()).toTuple())
    assert len(places) == 1
