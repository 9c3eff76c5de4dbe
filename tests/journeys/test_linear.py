"""The perceptron and logistic regression, as a student meets them."""

import numpy as np
import pytest

from guiapp.model import Logistic, Perceptron
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.points import Points
from guiapp.session.document import Document, first_scene
from guiapp.session.paths import put
from guiapp.session.text.phrases import number
from guiapp.ui.features.export import animation
from guiapp.ui.features.export.offscreen import run_now
from tests.journeys.test_decks import frames_of, lecturer  # noqa: F401


def diagonal(learner, **data):
    return put(
        Document(data=Dataset(world_name="diagonal", examples=60, **data).sampled()), "classify.learner", learner
    )


def test_the_perceptron_a_mistake_at_a_time(new_user):
    points = Points.of(np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([True, True, False]), 0)
    user = new_user(Document(data=Dataset(points=points, validation_share=0.0)))
    user.click("learner=perceptron")
    user.unfold()
    user.click("classify.learner.standardise")
    assert "It settles after 7 updates. The bound (R/γ)² = (5.1/0.471)² allows 117." in user.text()
    assert user.find("update_plot").marks("own")[0].value == pytest.approx(117)
    user.click("first")
    assert "Before the first update" in user.text() and not user.page.plane.marks("activity")
    user.keys("Right", "Right")
    assert "Update 2 of 7, in epoch 1" in user.text() and "= −((3, 3)·x + 1) = −7 ≤ 0" in user.text()
    assert "x = (1, 1), y = −1" in user.text() and "w ← w − x = (2, 2);  b ← b − 1 = 0" in user.text()
    *_, before, after, lit = user.page.plane.marks("activity")
    assert (before.slopes.tolist(), after.slopes.tolist(), lit.places.tolist()) == ([3, 3], [2, 2], [[1, 1]])
    user.drag(user.page.activity.errors, (4, 0.2))
    assert "Update 6 of 7, in epoch 4" in user.text()


def test_it_never_settles_only_where_no_line_separates(new_user):
    user = new_user(put(first_scene(), "classify.learner", Perceptron(20)))
    assert "No line separates the training points, so it never settles." in user.text()
    assert (np.diff(user.find("update_plot").series[0].y) > 0).all()
    user.start_from(diagonal(Perceptron(1), noise=0.0))
    assert "It has not settled by epoch 1. The bound" in user.text() and "No line" not in user.text()
    user.click("clear")
    assert "There are no training points" in user.text()


def test_logistic_regression_shows_its_loss_and_its_probabilities(new_user):
    user = new_user(diagonal(Perceptron(), noise=0.15))
    user.click("learner=logistic")
    training = user.document.data.training
    run = Logistic().fit(training.X, training.y)
    assert user.find("loss_plot").series[0].y.tolist() == run.losses.tolist()
    line, label = user.page.plane.marks("activity")[-2:]
    assert run.decision_function(line.lines[0]) == pytest.approx(int(label.text[:2]) / 100)
    user.drag(user.find("loss_plot"), (5, 0.3))
    assert f"Epoch 5 of 200: the log loss is {number(run.losses[5])}" in user.text()
    user.keys("Home", on=user.window)
    assert "ln 2" in user.text()
    user.click("last")
    user.slide("classify.learner.learning_rate", 100)
    assert "Lower the learning rate." in user.text()
    user.start_from(diagonal(Logistic(5.0, 1000), noise=0.0))
    assert "It has no minimum." in user.text()


@pytest.mark.parametrize("learner", [Perceptron(3), Logistic(epochs=3)], ids=repr)
def test_the_run_is_a_gif_and_takes_many_features(new_user, learner):
    user = new_user(diagonal(learner, noise=0.1, useless=3))
    run = user.window.exporting.exporter.animations()[0]
    assert len(run.values) == user.page.activity.stepper.track.maximum() + 1 and ", …)" in user.text()
    assert len(frames_of(run_now(animation.animation_script(run._replace(values=run.values[:2])))())) == 2


@pytest.mark.parametrize(
    ("document", "path"),
    [
        (diagonal(Perceptron(3)), "classify.run_step"),
        (diagonal(Logistic(epochs=3)), "classify.run_step"),
        (put(Document(page="regression"), "regression.activity", "descend"), "regression.descent.step"),
    ],
    ids=["perceptron", "logistic", "line"],
)
def test_a_clicker_steps_through_the_run_in_a_deck(lecturer, document, path):  # noqa: F811
    lecturer.start_from(put(document, path, 0))
    lecturer.press("Ctrl+D", "F5", "PgDown")
    first_stop = lecturer.window.workspace.get(path)
    lecturer.press("PgDown")
    assert 0 < first_stop < lecturer.window.workspace.get(path)
    lecturer.press("PgUp")
    assert lecturer.window.workspace.get(path) == first_stop
    lecturer.press("Esc")
