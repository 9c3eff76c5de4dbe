"""The tour and the page of formulas."""

from PySide6.QtTest import QTest

from guiapp.lessons.definition.facts import Facts
from guiapp.lessons.work.progress import last_student
from guiapp.session.document import first_scene
from guiapp.ui.features.help.formulas import formulas
from guiapp.ui.features.help.sheets import GlossarySheet
from guiapp.ui.features.lessons.tour import STOPS


def facts(user):
    return Facts(user.document, user.document, {})


def help_menu(user, text):
    (action,) = (each for each in user.window.menus["Help"].actions() if each.text().replace("&", "") == text)
    action.trigger()


def test_every_stop_rings_a_real_part_and_leaves_it_in_sight(user):
    user.window.resize(1280, 680)
    user.click("tour")
    for stop in STOPS:
        QTest.qWait(130)
        ring, bubble = user.find("ring").geometry(), user.find("tour_bubble").geometry()
        assert stop.text in user.text() and not ring.intersects(bubble) and user.window.rect().contains(bubble)
        assert all(user.sees(name) for name in stop.parts)
        user.keys("Return")
    assert not user.sees("tour_bubble") and not user.sees("ring") and not last_student()
    assert sum(len(stop.text.split()) for stop in STOPS) <= 230  # This is about a minute of reading.


def test_what_the_tour_says_is_so(user):
    user.click("tour")
    before = facts(user)
    assert (before.value("positives"), before.value("negatives")) == (90, 120)
    user.slide("classify.learner.max_depth", 5)
    assert facts(user).value("training_error") > before.value("training_error")
    assert facts(user).value("true_error") < before.value("true_error")
    user.click("tour_next")
    assert not facts(user).value("leaf_counts").startswith("6+\u00a035−")
    user.slide("classify.learner.max_accuracy", 0.8)
    assert facts(user).value("leaf_counts").startswith("6+\u00a035−")
    buttons = [button.text() for button in user.page.activity_bar.buttons.values() if button.isVisible()]
    assert len(buttons) >= 4 and all(text in STOPS[-2].text for text in buttons)


def test_the_tour_gives_the_users_work_back(user):
    user.click("learner=neighbours")
    own = user.document
    help_menu(user, "Take the tour")
    assert user.document.classify == first_scene().classify
    user.keys("Esc")
    assert user.document == own and not user.sees("tour_bubble")
    user.keys("Ctrl+Z")
    assert user.document.classify.learner.key() == "tree"


def test_the_glossary_has_a_page_of_formulas_that_can_be_searched(user):
    help_menu(user, "Formulas")
    sheet = user.window.findChild(GlossarySheet)
    page = sheet.browser.toPlainText()
    assert all(name in page for entries in formulas().values() for name in entries) and not set("$^_") & set(page)
    QTest.keyClicks(sheet.query, "hoeffding")
    assert "2mε²" in sheet.browser.toPlainText() and "Entropy" not in sheet.browser.toPlainText()
    user.click("glossary=terms")
    assert sheet.browser.toPlainText().split()[0] == "Hoeffding's" and "Bounds" not in sheet.browser.toPlainText()
