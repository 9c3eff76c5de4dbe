"""A student makes + rare, shifts the world, and is told when a model is no better than a constant."""

from guiapp.session.text.phrases import percent
from guiapp.ui.pages.classify.true_probability import TRUE_PROBABILITY_KEY


def test_a_rare_class_is_named_when_the_model_ignores_it(user):
    assert not user.sees("warnings")
    user.choose("data.world_name", "overlap")
    user.unfold()
    user.slide("data.positives", 0.05)
    user.slide("classify.learner.max_depth", 0)
    assert user.find("figure=true").value.text() == percent(0.05)
    assert "On the 90 validation points, this model does no better than always saying −" in user.text()
    user.slide("data.positives", 0.5)
    user.slide("classify.learner.max_depth", 3)
    assert not user.sees("warnings")


def test_a_shift_shows_on_the_plane_and_can_be_undone(user):
    true_error = user.find("figure=true").value.text()
    user.unfold()
    user.choose("data.shift", "drift")
    assert "The world is shifted" in user.text()
    assert "shifted world's points" in [key.text for key in user.find("plane").keys]
    assert user.find("figure=true").value.text() != true_error
    user.keys("Ctrl+Z")
    assert not user.sees("warnings") and user.find("figure=true").value.text() == true_error


def test_the_plane_shades_the_true_probability_until_the_truth_is_hidden(user):
    def is_shaded():
        return TRUE_PROBABILITY_KEY in user.find("plane").keys

    user.choose("data.world_name", "overlap")
    next(each for each in user.find("layers").menu().actions() if "true probability" in each.text()).trigger()
    assert is_shaded() and user.document.classify.true_probability
    user.unfold()
    user.click("truth_hidden")
    assert not is_shaded()
