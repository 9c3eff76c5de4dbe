import pytest

from guiapp.session.document import Document, first_scene
from guiapp.ui.features.export.figures import figure_of


def caption(page, view):
    return " ".join(line.text for line in figure_of(page, view).lines)


def test_choosing_a_depth_makes_the_validation_error_optimistic_until_a_new_sample(user):
    before, chart = user.document, user.find("size_plot")
    assert "optimistic" not in user.text()
    user.drag(chart, (chart.curve.best, 0.2))
    assert "Validation, optimistic" in user.text() and "(optimistic on average)" in caption(user.page, "plane")
    user.keys("Ctrl+Z")
    assert user.document == before and "Validation, optimistic" in user.text()
    user.click("new_sample")
    assert "optimistic" not in user.text()


def test_choosing_a_degree(new_user):
    user = new_user(Document(page="regression"))
    assert "Validation, optimistic" not in user.text()
    user.slide("regression.degree", 5)
    assert "Validation, optimistic" in user.text() and "Validation, optimistic" in caption(user.page, "plane")
    user.click("new_sample")
    assert "Validation, optimistic" not in user.text()


@pytest.mark.parametrize(
    ("page", "slider"), [("classify", "classify.learner.max_depth"), ("regression", "regression.degree")]
)
def test_the_caption_follows_the_record_when_the_fit_stays_the_same(new_user, page, slider):
    fresh = first_scene().but(page=page)
    user = new_user(fresh)
    user.slide(slider, 5)
    user.keys("Ctrl+Z")
    tuned = user.window.workspace.document
    user.start_from(fresh)
    assert "Validation, optimistic" not in user.text()
    user.start_from(tuned)
    assert "Validation, optimistic" in user.text()
