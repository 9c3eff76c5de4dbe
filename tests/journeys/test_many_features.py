"""Many features in the window: useless ones in a world, and a table's columns."""

import pytest
from PySide6.QtWidgets import QApplication

from guiapp.model.core.registry import LEARNERS
from guiapp.session.classify.state import activities_for
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.paths import put
from tests.journeys.filing_user import FilingUser


def small_world(**more):
    return Document(data=Dataset(world_name="disc", examples=40, useless=2, **more).sampled())


@pytest.mark.parametrize("key", LEARNERS)
def test_every_activity_is_drawn_on_any_two_features(user, key):
    learner = LEARNERS[key]()
    user.start_from(put(put(small_world(), "data.axes", (3, 1)), "classify.learner", learner))
    for activity in activities_for(learner):
        if activity != user.document.classify.activity:
            user.click(f"classify.activity={activity}")
        data = user.page.result.analysis.document.data
        assert data.axis_names == ("useless 2", "weight")
        assert len(data.features) == (2 if user.document.classify.keeps_to_plane else 4)
        user.page.plane.grab()


def test_compare_gives_each_learner_the_features_that_it_takes(user):
    user.start_from(put(put(small_world(), "page", "compare"), "compare.resample", True))
    for panel in user.page.panels:
        question = panel.outcome.question
        assert question.training.X.shape[1] == (4 if question.entry.learner.many_features else 2)
        assert panel.outcome.errors.true is not None


TABLE = "length,width,coat,mass,ripe\n" + "".join(
    f"{i % 7}.5,{i % 5}.25,{('long', 'short', 'curly')[i % 3]},{100 + i}.5,{'yes' if i % 3 else 'no'}\n"
    for i in range(30)
)
COATS = ("coat is curly", "coat is long", "coat is short")


def open_with_ticks(user, folder, *ticks):
    (path := folder / "pets.csv").write_text(TABLE, encoding="utf-8")
    user = FilingUser(user)
    user.open(path)
    user.choose("label", 5)
    for tick in ticks:
        user.click(tick)
    user.click("accept")
    user.come_back()
    return user


def test_columns_are_ticked_in_the_preview_and_afterwards(user, tmp_path):
    user = open_with_ticks(user, tmp_path, "column=coat")
    opened = user.document
    assert opened.data.features == ("length", "width", *COATS)
    assert user.page.result.analysis.wording.test(0) == "coat is long"
    user.choose("column_up", "coat is long")
    user.click("columns")
    for name in ("all_columns", "column=width", "accept"):
        user.click(name)
    user.come_back()
    assert user.document.data.features == ("length", *COATS, "mass")
    assert user.document.data.axis_names == ("length", "coat is long")
    assert "Validation, optimistic" in user.text()
    user.click("undo")
    user.click("undo")
    assert user.document == opened


def test_a_validation_file_follows_the_columns_in_use(user, tmp_path):
    user = open_with_ticks(user, tmp_path, "all_columns")
    user.choose("column_across", "mass")
    (path := tmp_path / "more.csv").write_text("ripe,mass,coat,width,length\nno,7,long,2,1\nyes,8,curly,4,3\n")
    with user.answering(path):
        user.menu("Open a validation file…")
    assert not QApplication.activeModalWidget()
    assert user.document.data.validation.X.tolist() == [[1, 2, 0, 1, 0, 7], [3, 4, 1, 0, 0, 8]]


def test_useless_features_are_added_and_painted_on_and_the_box_says_what_it_sees(user):
    user.start_from(put(small_world(), "data.useless", 0))
    assert not user.sees("column_across")
    user.unfold()
    user.slide("data.useless", 5)
    user.choose("column_up", "useless 3")
    user.click("tool=point")
    user.drag(user.find("plane"), (0.3, 0.6), (0.3, 0.6))
    painted = user.document.data.points.X[-1]
    assert len(user.document.data.points) == 41 and painted[[0, 4]] == pytest.approx([0.3, 0.6], abs=0.01)
    user.click("learner=box")
    assert "sees only these two features" in user.text()
