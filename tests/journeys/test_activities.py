"""The activity buttons, and painting a pattern of one's own."""

from PySide6.QtWidgets import QPushButton

from guiapp.session.classify.activities import ACTIVITIES, GROUPS, grouped
from tests.journeys.user import RIGHT


def buttons(user):
    found = user.page.activity_bar.findChildren(QPushButton)
    return [f"[{each.text()}]" if each.isChecked() else each.text() for each in found if each.isVisible()]


def test_every_activity_is_in_one_of_at_most_five_groups():
    assert len(GROUPS) <= 5 and sum(map(len, grouped(ACTIVITIES).values())) == len(ACTIVITIES)


def test_a_group_is_one_button_and_its_modes_are_a_list(user):
    assert buttons(user)[:3] == ["[Fit]", "Grow", "Prune"] and not user.sees("activity_mode")
    for _ in range(2):
        user.click("classify.activity=prune")
        assert user.document.classify.activity == "prune" and user.sees("forward") and "[Prune]" in buttons(user)
    user.choose("activity_mode", "links")
    assert user.document.classify.activity == "links" and "[Prune]" in buttons(user)
    user.keys("Ctrl+Z")
    assert user.find("activity_mode").currentData() == "prune"
    user.click("learner=box")
    assert buttons(user)[:3] == ["[Fit]", "By hand", "Version space"]


def test_after_clear_the_world_says_that_it_still_judges_and_one_click_removes_it(user):
    assert not user.sees("blank_plane")
    user.click("clear")
    top = user.page.plane.y()
    user.drag(user.page.plane, (0.2, 50), (0.3, 60))
    user.drag(user.page.plane, (0.7, 150), (0.8, 160), button=RIGHT)
    assert "still judges" in user.text() and user.page.plane.y() == top
    painted = user.document.data.points
    user.click("blank_plane")
    assert user.document.data.world is None and user.document.data.points == painted and len(painted)
    assert "still judges" not in user.text() and not user.page.plane.marks("truth")
    assert user.page.middle.figures["true"].value.text() == "–"
