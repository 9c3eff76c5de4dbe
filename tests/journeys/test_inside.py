"""What is inside the network, naive Bayes and the support vectors, and what standardising changes."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from scipy.stats import norm
from sklearn.metrics import log_loss

from guiapp.model import Logistic, NaiveBayes, NearestNeighbours, Network, Perceptron, SupportVectors
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.fairness.optimism import OPTIMISTIC
from guiapp.session.paths import put
from guiapp.session.text.phrases import number, percent
from guiapp.ui.jobs.runner import workers
from guiapp.ui.plots.network_diagram import unit_boxes
from tests.journeys.user import send_mouse


def scene(learner, activity="fit", **data):
    data = Dataset(**{"world_name": "disc", "examples": 80, "noise": 0.1} | data).sampled()
    return put(put(Document(data=data), "classify.learner", learner), "classify.activity", activity)


def figure(user, role):
    return user.page.middle.figures[role]


def test_the_diagram_and_the_losses_follow_the_epoch(new_user):
    user = new_user(scene(Network((3,), 40)))
    user.click("classify.activity=weights")
    user.choose("classify.learner.activation", "relu")
    user.unfold()
    user.slide("classify.learner.batch", 10)
    user.slide("classify.learner.dropout", 0.2)
    training, validation = user.document.data.training, user.document.data.validation
    h = Network((3,), 40, activation="relu", batch=10, dropout=0.2).fit(training.X, training.y).after(7)
    user.drag(user.find("loss_plot"), (7, 0.3))
    diagram = user.find("network_plot")
    assert diagram.wiring.weights_into(1).tolist() == h.layers[0][:, :2].tolist()
    for series, examples in zip(user.find("loss_plot").series, (training, validation), strict=True):
        loss = log_loss(examples.y, h.decision_function(examples.X))
        assert series.y[7] == pytest.approx(loss) and f"{series.key.text} loss is {number(loss)}" in user.text()
    send_mouse(diagram, QEvent.Type.MouseMove, unit_boxes(diagram.wiring, diagram.area)[1][1].center())
    assert f"a2: bias {number(h.layers[0][1, 2])}" in diagram.readout
    user.keys("Down", on=diagram)
    assert f"{number(h.layers[1][0, 2])} × a3" in diagram.readout
    assert len({key.look for key in diagram.keys}) == 2
    user.click("clear")
    assert diagram.wiring is None and "nothing to learn" in user.text()


def test_divergence_is_a_result(new_user):
    user = new_user(scene(Network((16, 16), 3, learning_rate=1.0, activation="linear", standardise=False), "weights"))
    assert "it has diverged" in user.text() and np.isfinite(user.find("loss_plot").series[0].y).all()


def test_a_large_network_says_what_its_diagram_leaves_out(new_user):
    user = new_user(put(scene(Network((32,), 3), "weights", useless=9), "data.axes", (0, 10)))
    diagram = user.find("network_plot")
    assert "only some of the units" in user.text() and "at their medians" in user.text()
    assert user.document.data.features[10] in diagram.wiring.names[0]
    user.keys("Right", on=diagram)
    assert "and 7 smaller weights" in diagram.readout


@pytest.mark.parametrize("useless", [0, 3])
def test_naive_bayes_works_out_the_product_under_the_pointer(new_user, useless):
    user = new_user(scene(NaiveBayes(), useless=useless))
    assert "Point at the plane" in user.text() and all(len(strip.marks) == 2 for strip in user.page.plane.strips)
    X, y = user.document.data.training.X, user.document.data.training.y
    point = X[0] if useless else np.array([0.4, 130])
    user.move(user.page.plane, point[:2])
    minus, plus = (side.mean() * norm.pdf(point, X[side].mean(0), X[side].std(0)).prod() for side in (~y, y))
    shown = user.text(user.find("bayes_product"))
    assert f"= product\n{number(plus)}\n{number(minus)}" in shown
    assert percent(plus / (plus + minus)).replace("\u00a0", " ") in shown and ("nearest" in shown) == bool(useless)
    user.click("learner=tree")
    user.move(user.page.plane, (0.5, 100))
    assert not user.page.plane.strips


@pytest.mark.parametrize("metric", ["error", "balanced_error"])
def test_a_cell_of_the_map_is_a_choice_and_agrees_with_the_figures(new_user, metric):
    user = new_user(put(scene(SupportVectors()), "classify.choosing.metric", metric))
    user.click("classify.activity=grid")
    errors = user.page.activity.errors
    assert errors.finished and figure(user, "validation").caption.text() != OPTIMISTIC

    def agrees(cell):
        return all(figure(user, role).value.text() == errors.text(role, cell) for role in ("validation", "true"))

    user.drag(user.find("validation_map"), (3, 10))
    assert user.document.classify.learner == SupportVectors(c=10.0, gamma=3.0) and agrees((3, 5))
    assert figure(user, "validation").caption.text() == OPTIMISTIC
    user.keys("Left", "Up", on=user.find("true_map"))
    assert user.document.classify.learner == SupportVectors(c=100.0, gamma=1.0) and agrees((4, 4))
    assert user.page.activity.errors is errors


def test_the_map_waits_for_the_brush_and_keeps_a_hidden_truth_hidden(new_user):
    user = new_user(scene(SupportVectors("linear"), "grid", world_name="diagonal").but(truth_hidden=True))
    assert not user.sees("true_map") and "true error is" not in user.text()
    user.drag(user.page.plane, (0.2, 50), (0.3, 60), release=False)
    assert user.page.activity.errors is None and not workers().running
    user.release(user.page.plane, (0.3, 60))
    assert user.page.activity.errors.finished
    user.window.workspace.set("data.noise", 0.2, "Label noise")
    user.window.status.stop_work()
    assert user.page.activity.errors is None and "Stopped" in user.text()


def test_a_disc_becomes_separable_in_the_squares(new_user):
    user = new_user(scene(SupportVectors(), noise=0.0))
    user.click("classify.learner.kernel=polynomial")
    assert user.sees("classify.learner.degree") and not user.sees("classify.learner.gamma")
    user.click("classify.activity=squares")
    assert "a straight line separates the points" in user.text()
    (curves,) = user.page.plane.marks("squares")
    radii = np.hypot(*(np.concatenate(curves.lines) / (1, 200) - 0.5).T)
    assert radii == pytest.approx(0.33, abs=0.04)
    user.move(user.page.plane, (0.25, 200 * 0.9))
    assert user.find("squares_plot").marks("hover")[0].places[0] == pytest.approx((0.25, 0.64))
    user.click("classify.activity=fit")
    assert not user.page.plane.marks("squares")
    user.start_from(scene(SupportVectors(), "squares", world_name="diagonal", noise=0.0))
    assert "without squaring" in user.text()


@pytest.mark.parametrize(
    "learner", [NearestNeighbours(), SupportVectors(), Network((4,), 20), Perceptron(5), Logistic(epochs=5)], ids=repr
)
def test_without_standardising_grams_swamp_colour_and_all_that_is_written_follows(new_user, learner):
    user = new_user(scene(learner, world_name="diagonal", noise=0.0))
    before = user.page.result.analysis
    assert "swamp" not in user.text() and "own units" not in user.text()
    user.unfold()
    user.click("classify.learner.standardise")
    after, X = user.page.result.analysis, user.document.data.points.X
    ratio = np.divide(*user.document.data.training.X.std(axis=0)[::-1])
    assert f"weight spreads {number(ratio)} times as widely as colour" in user.text()
    assert "own units" in user.text(user.find("card"))
    assert after.errors.true > before.errors.true and after.rules() != before.rules()
    program = {}
    exec(after.hypothesis.source(), program)
    assert [program["predict"](*point) for point in X.tolist()] == after.hypothesis.decide(X).tolist()
