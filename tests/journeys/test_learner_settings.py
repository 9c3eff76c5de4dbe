"""Standardising, the kernels and the network's rare settings, by mouse and key."""

from guiapp.model import NearestNeighbours, Network, SupportVectors
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.paths import put


def scene(learner):
    return put(Document(data=Dataset(world_name="diagonal", examples=60).sampled()), "classify.learner", learner)


def fit_on_show(user):
    return user.page.result.analysis.hypothesis


def test_standardising_is_a_switch_under_more(user):
    user.start_from(scene(NearestNeighbours()))
    assert not user.sees("classify.learner.standardise")
    world, before = user.document.data.world, fit_on_show(user)
    user.unfold()
    user.click("classify.learner.standardise")
    assert "own units" in user.text(user.find("card"))
    assert world.true_error(fit_on_show(user)) > world.true_error(before) + 0.05


def test_each_kernel_shows_its_own_settings(user):
    user.start_from(scene(SupportVectors()))
    assert user.sees("classify.learner.gamma") and not user.sees("classify.learner.degree")
    user.click("classify.learner.kernel=polynomial")
    assert user.sees("classify.learner.degree") and not user.sees("classify.learner.gamma")
    user.slide("classify.learner.degree", 3)
    assert fit_on_show(user).kernel.degree == 3


def test_the_slider_shows_the_gamma_that_the_fit_uses(user):
    user.start_from(put(scene(SupportVectors()), "data.useless", 8))
    assert user.find("classify.learner.gamma").readout.text() == "0.1" and fit_on_show(user).kernel.gamma == 0.1
    user.slide("classify.learner.gamma", 0.5)
    user.unfold()
    user.slide("data.useless", 2)
    assert fit_on_show(user).kernel.gamma == 0.5


def test_the_networks_rare_settings(user):
    user.start_from(scene(Network(epochs=10)))
    user.unfold()
    user.choose("classify.learner.activation", "relu")
    user.slide("classify.learner.batch", 20)
    user.slide("classify.learner.dropout", 0.2)
    data = user.document.data.training
    expected = Network(epochs=10, activation="relu", batch=20, dropout=0.2).fit(data.X, data.y)
    assert (fit_on_show(user).history == expected.history).all()
    assert "ReLU" in user.text(user.find("card")) and "dropout" in user.text(user.find("card"))


def test_the_lassos_slider_follows_the_units_of_t(user):
    document = put(put(Document(page="regression"), "regression.function", "none"), "regression.penalty", "lasso")
    points = Document().regression.points
    user.start_from(put(document, "regression.points", points.but(X=points.X * [1, 1e9])))
    user.slide("regression.strength", 1e11)
    assert not user.page.analysis.fits[0].curve.weights[1:].any()
    user.slide("regression.strength", 1e3)
    assert user.page.analysis.fits[0].curve.weights[1:].all()
