"""The facts about naive Bayes's product agree with SciPy and scikit-learn."""

import pytest
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

from guiapp.lessons.definition.facts import Facts
from guiapp.lessons.definition.scenes import applied, seeded

SCENE = {"data.world_name": "overlap", "data.positives": 0.3, "data.validation_share": 0}
SCENE |= {"classify.learner.model": "bayes"}


def test_the_heights_and_the_probability_are_those_of_the_first_validation_point():
    place = [0.55, 110]
    document = applied(seeded(3), SCENE | {"data.validation": [[*place, "+"], [0.1, 20, "-"]]})
    facts, training = Facts(document, document, {}), document.data.training
    for name, rows in (("positive", training.X[training.y]), ("negative", training.X[~training.y])):
        heights = [facts.value(f"{name}_{axis}_height") for axis in "xy"]
        assert heights == pytest.approx(norm.pdf(place, rows.mean(axis=0), rows.std(axis=0)))
    theirs = GaussianNB(var_smoothing=0).fit(training.X, training.y).predict_proba([place])[0, 1]
    assert facts.value("point_probability") == pytest.approx(theirs)


@pytest.mark.parametrize("changes", [{}, {"data.validation_share": 0.3, "classify.learner.model": "neighbours"}])
def test_they_have_no_value_without_a_validation_point_or_for_another_learner(changes):
    document = applied(seeded(3), SCENE | changes)
    facts = Facts(document, document, {})
    assert facts.value("positive_x_height") is None and facts.value("point_probability") is None
