from guiapp.lessons.definition.scenes import first_difference
from guiapp.session.document import Document
from guiapp.session.paths import put
from guiapp.ui.features.export.figures import figure_of


def caption(page, view):
    return " ".join(line.text for line in figure_of(page, view).lines)


def test_picking_the_starred_depth_by_the_chart_or_the_slider(user):
    before, chart = user.document, user.find("size_plot")
    assert "optimistic" not in user.text()
    user.drag(chart, (chart.curve.best, 0.2))
    assert "Validation, optimistic" in user.text() and "(optimistic)" in caption(user.page, "plane")
    user.keys("Ctrl+Z")
    assert user.document == before and "optimistic" not in user.text()
    user.slide("classify.learner.max_depth", chart.curve.best)
    assert "Validation, optimistic" in user.text()
    user.slide("classify.learner.max_depth", chart.curve.best + 1)
    assert "optimistic" not in user.text()


def test_picking_the_starred_degree(new_user):
    user = new_user(Document(page="regression"))
    before, best = user.document, user.page.analysis.best_degree("validation")
    assert "Validation, optimistic" not in user.text()
    user.drag(user.page.chart, (best, 1))
    assert "Validation, optimistic" in caption(user.page, "plane")
    user.keys("Ctrl+Z")
    assert user.document == before
    user.slide("regression.degree", 15)
    user.slide("regression.degree", best)
    assert "Validation, optimistic" in user.text()


def test_a_lesson_does_not_take_the_mark_for_a_forbidden_change(user, new_user):
    chart = user.find("size_plot")
    user.drag(chart, (chart.curve.best, 0.2))
    assert first_difference(put(user.document, "classify.choices", ()), user.document) is None
    user = new_user(Document(page="regression"))
    user.drag(user.page.chart, (user.page.analysis.best_degree("validation"), 1))
    assert first_difference(put(user.document, "regression.choices", ()), user.document) is None
