from collections import Counter

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from guiapp.ui.widgets.glossary import glossary, search, terms_in

TERMS = """penalty, regularisation, λ, ridge, lasso, coefficient path, forest, bagging, bootstrap sample,
out-of-bag error, cost-complexity pruning, weakest link, α, boosting, stump, weighted error, margin, support vector,
kernel, C, γ, neural network, hidden unit, epoch, weight decay, learning rate, ensemble, early stopping by epochs,
confidence, shatter, labelling, VC dimension, growth function, Sauer's bound, capacity, double descent, agnostic,
failure probability, learner file, starter, standardise, size axis, scene, deck, test set, cross-validation, fold,
standard error, one-standard-error rule, leave-one-out"""


def test_each_term_has_an_entry_of_its_own_that_a_search_finds_first():
    for term in map(str.strip, TERMS.split(",")):
        (name,) = terms_in(term)
        assert name.lower().startswith(term.lower()) and search(term)[0] == name


def test_no_spelling_belongs_to_two_terms():
    spellings = Counter(each.lower() for name, term in glossary().items() for each in (name, *term.also))
    assert [each for each, count in spellings.items() if count > 1] == []


def test_a_search_takes_other_spellings_and_looks_in_the_meanings():
    assert search(" Cross validation")[0] == "Cross-validation"
    assert search("regularization") == ["Regularisation"]
    assert search("lambda") == ["λ (lambda)"]
    assert "Hidden unit" in search("tanh")
    assert search("") == list(glossary()) and search("(*") == []


def test_a_node_explains_its_counts(user):
    diagram, labels = user.find("diagram"), user.document.data.training.y
    place = diagram.pixel_of(0).toPoint()
    QApplication.sendEvent(diagram, QHelpEvent(QEvent.Type.ToolTip, place, diagram.mapToGlobal(place)))
    assert f"{labels.sum()} with the label + and {(~labels).sum()} with the label −" in QToolTip.text()
    QToolTip.hideText()


def test_reset_view_is_offered_only_after_the_view_has_moved(user):
    plane = user.find("plane")
    room = plane.geometry()
    assert not user.sees("reset_view")
    user.wheel(plane, plane.area.center(), 2)
    assert plane.geometry() == room
    user.click("reset_view")
    assert plane.view == plane.frame and not user.sees("reset_view")


def test_typing_in_the_glossary_searches_it(user):
    user.keys("F1")
    sheet = user.window.help.sheet
    QTest.keyClicks(sheet.focusWidget(), "lasso")
    user.keys("Return", on=sheet.query)
    found = sheet.browser.toPlainText().split()
    assert sheet.isVisible() and found[0] == "Lasso" and "Hoeffding's" not in found
    QTest.keyClicks(sheet.query, "<b>")
    assert sheet.browser.toPlainText().startswith("No entry")
    sheet.query.clear()
    user.keys("PgDown", on=sheet.query)
    assert sheet.browser.verticalScrollBar().value() > 0


def test_the_world_and_the_size_explain_themselves(user):
    assert "made-up rule" in user.find("data.world_name").toolTip()
    assert "node of a tree that has no test" in user.find("figure=size").toolTip()
    user.click("learner=boosting")
    assert "tree with a single test" in user.find("figure=size").toolTip()


def test_the_legend_leaves_out_a_chart_that_is_off_the_screen(user, qtbot):
    user.click("learner=boosting")
    legend = user.page.plots.legend
    assert "margins now" in [key.text for key in legend.keys]
    user.page.enlarger.choose(["run_plot"])
    qtbot.waitUntil(lambda: "margins now" not in [key.text for key in legend.keys])
    user.page.enlarger.choose()
    qtbot.waitUntil(lambda: "margins now" in [key.text for key in legend.keys])
