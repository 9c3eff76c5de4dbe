import pytest
from PySide6.QtWidgets import QApplication

from guiapp.files.importing.opening import example_dataset
from guiapp.session.document import Document
from tests.journeys.filing_user import FilingUser

TABLE = "length,width,mass,ripe,split\n" + "".join(
    f"{i}.5,{i * 2}.25,{100 + i}.5,{'yes' if i % 2 else 'no'},{'test' if i > 9 else 'train'}\n" for i in range(14)
)


@pytest.fixture
def user(user):
    return FilingUser(user)


def pick(user, axis, name):
    combo = user.find(f"column_{axis}")
    user.choose(combo, name)
    return combo


@pytest.mark.parametrize("page", ["classify", "compare"])
def test_an_axis_is_switched_in_one_undo_step(user, page):
    assert not user.sees("column_across") and not user.sees("open_test")
    user.start_from(before := Document(page, example_dataset("iris")))
    pick(user, "up", "petal_width_cm")
    assert user.document.data.features == ("sepal_length_cm", "petal_width_cm")
    user.click("undo")
    assert user.document == before and user.find("column_up").currentText() == "sepal_width_cm"
    pick(user, "across", "sepal_width_cm")
    assert user.document.data.features == ("sepal_width_cm", "sepal_length_cm")


def test_painted_points_go_only_after_a_question(user):
    user.start_from(Document(data=example_dataset("iris")))
    user.drag(user.find("plane"), (5, 3), (6, 3.5))
    painted = user.document
    with user.answering("Cancel") as asked:
        combo = pick(user, "up", "petal_width_cm")
    assert "You lose your changes" in asked[0]
    assert user.document is painted and combo.currentText() == "sepal_width_cm"
    with user.answering("Switch"):
        pick(user, "up", "petal_width_cm")
    assert len(user.document.data.points) == 150 < len(painted.data.points)
    user.click("undo")
    assert user.document == painted


def test_the_file_is_still_at_hand_after_a_switch(user, tmp_path):
    (path := tmp_path / "fruit.csv").write_text(TABLE, encoding="utf-8")
    user.open(path)
    if QApplication.activeModalWidget():
        user.click("accept")
        user.come_back()
    assert "Test error, sealed: 4 points" in user.text()
    assert "10 points" in user.news and "4 test rows are set aside" in user.news
    pick(user, "up", "mass")
    switched = user.document.data
    user.menu("Choose columns…")
    user.click("accept")
    user.come_back()
    assert user.document.data == switched
    pick(user, "across", "width")
    with user.answering(path):
        user.menu("Open a validation file…")
    assert user.document.data.validation.X[0].tolist() == [0.25, 100.5]
