"""Boosting, support vectors, the network and shading by confidence, as a student meets them."""

import numpy as np
import pytest

from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.model import Boosting, NearestNeighbours, Network, SupportVectors
from guiapp.session.compare.state import Entry
from guiapp.session.document import first_scene
from guiapp.session.fairness.optimism import OPTIMISTIC
from guiapp.session.paths import put
from guiapp.session.text.phrases import percent
from guiapp.ui.features.export.figures import figure_of
from tests.journeys.user import settle


def start(user, learner, **data):
    document = put(first_scene(), "classify.learner", learner)
    user.start_from(put(document, "data", document.data.but(**data).sampled()) if data else document)
    return user.document.data.training


def figure(user, name):
    return user.page.middle.figures[name]


def test_boosting_round_by_round(user):
    training = start(user, Boosting(300), noise=0.0)
    run, activity = Boosting(300).fit(training.X, training.y), user.page.activity
    assert "Round 300 of 300" in user.text()
    early, late = (series.x[1] for series in reversed(activity.margins.series))
    assert 0 <= early < late  # the least margin has grown since the last mistake
    user.click("first")
    assert "Before the first round" in user.text() and len(user.page.plane.marks("activity")) == 1
    user.keys("Right", "Right")
    assert f"ε = {run.weighted_errors[1]:.4f}" in user.text() and f"α = {run.votes[1]:.4f}" in user.text()
    *discs, stump = user.page.plane.marks("activity")
    assert stump.value == run.limits[1] and discs[-1].size > discs[0].size
    user.drag(activity.errors, (20, 0.2))
    assert user.document.classify.run_step == 20
    assert figure(user, "training").value.text() == percent(run.after(20).error(training.X, training.y))
    lines = {series.key.text: series.y for series in activity.errors.series}
    assert len(lines["true"]) == 300 and (lines["training"] <= lines["bound on training error"]).all()
    user.slide("classify.learner.rounds", 5000)
    assert "Round 5,000 of 5,000" in user.text() and activity.errors.view.right > 5000


def test_the_network_plays_and_stops_early(user, qtbot, tmp_path):
    start(user, Network())
    curve = user.page.activity.errors.curve
    assert curve.validation[-1] > curve.validation.min() + 0.05
    user.page.activity.stepper.buttons["play"].click()
    qtbot.waitUntil(lambda: (user.document.classify.run_step or 0) >= 2)
    user.click("last")
    user.click("stop_early")
    assert user.document.classify.run_step == curve.best
    assert figure(user, "validation").value.text() == percent(curve.validation.min())
    assert figure(user, "true").value.text() == percent(curve.true[curve.best - 1])
    assert figure(user, "validation").caption.text() == OPTIMISTIC
    assert [len(layer) for layer in user.find("unit_plot").marks("own")[0].maps] == [16, 16]

    save_lab(tmp_path / "stopped.lab", user.window.workspace.document)
    user.keys("Ctrl+Z")
    assert user.document.classify.run_step is None
    user.start_from(load_lab(tmp_path / "stopped.lab"))
    user.drag(user.page.plane, (0.5, 100))
    assert user.page.result.analysis.validation_uses == ("chose where to stop",)
    user.window.workspace.set("classify.learner", Boosting(), "Learner")
    assert user.document.classify.run_step is None


def test_support_vectors_follow_c_and_gamma(user):
    training = start(user, SupportVectors())
    user.slide("classify.learner.c", 100.0)
    user.drag(user.page.plots.by_size, (0.03, 0.2))
    h = SupportVectors(c=100.0, gamma=0.03).fit(training.X, training.y)
    assert f"{len(h.support)} of the 210 training points" in user.text() and "ERROR BY γ" in user.text()
    margin, halos = user.page.plane.marks("overlays")
    assert len(margin.lines) and (halos.places == training.X[h.support]).all()
    user.click("classify.learner.kernel=linear")
    assert "ERROR BY C" in user.text() and user.page.plots.by_size.view.left > 0
    assert user.sees("classify.learner.c") and not user.sees("classify.learner.gamma")


@pytest.mark.parametrize("learner", [Boosting(), SupportVectors(), Network(epochs=50)], ids=repr)
def test_confidence_exports_and_no_points(user, learner):
    training = start(user, learner)
    plane, score = user.page.plane, learner.fit(training.X, training.y).score
    user.page.middle.confidence.trigger()
    settle()
    user.move(plane, (0.5, 100))
    assert plane.marks("readout")[0].text == f"{score.name.capitalize()}: {score.at(np.array([[0.5, 100]]))[0]:.3f}"
    levels = user.page.result.picture.confidence.levels
    assert levels[64, 64] > 0 > levels.min()
    assert len([figure_of(user.page, name) for name in user.page.views()]) == 3
    user.click("clear")
    assert "no training points" in user.text()
    user.drag(plane, (0.5, 100))
    assert figure(user, "training").value.text() == percent(0)


def test_hovering_shows_the_neighbours_that_vote(user):
    training = start(user, NearestNeighbours(5))
    user.move(user.page.plane, (0.5, 100))
    distances = np.hypot(*((training.X - (0.5, 100)) / training.X.std(axis=0)).T)
    voters = user.page.plane.marks("readout")[1].places
    assert sorted(voters.tolist()) == sorted(training.X[distances.argsort()[:5]].tolist())


def test_a_refusal_is_shown_and_leaves_no_old_numbers(user):
    start(user, Network(epochs=20))
    user.window.workspace.set("classify.learner", Network((128, 128), 5000), "Learner")
    settle()
    assert "fewer epochs" in user.page.plane.message and user.page.activity.errors.curve is None
    assert figure(user, "training").value.text() == "–"


def test_the_four_cures_and_the_ensembles_beat_one_tree(user):
    user.start_from(first_scene().but(page="compare"))
    errors = []
    for name in ("ensembles", "cures"):
        user.choose("compare.preset", name)
        errors += [panel.outcome.errors.true for panel in user.page.panels]
    assert len(errors) == 7 and max(errors[1:]) < errors[0]


def test_a_refusal_on_compare_holds_up_no_other_panel(user):
    entries = Entry(Network((128, 128), 5000)), Entry(Network(epochs=100), "size"), Entry(SupportVectors(c=3.0))
    user.start_from(put(first_scene().but(page="compare"), "compare.entries", entries))
    refused, stopped, margin = user.page.table.cells[:3]
    assert "fewer epochs" in user.page.panels[0].plane.message
    assert refused["training"].text() == refused["cross"].text() == "not fitted"
    assert "best epoch (" in stopped["learner"].text() and "optimistic" in stopped["validation"].text()
    assert "C = 3, γ = 0.5" in margin["learner"].text() and "±" in margin["cross"].text()


@pytest.mark.parametrize("learner", [Boosting(), SupportVectors(size_by="c"), Network((4,))], ids=repr)
def test_bias_falls_with_size_on_bias_and_variance(user, learner):
    document = first_scene().but(page="bias_variance")
    for path, value in {"task": "classifier", "repeats": 4, "classifier.learner": learner}.items():
        document = put(document, f"bias_variance.{path}", value)
    user.start_from(document)
    (chart,) = (view for view in user.page.views().values() if getattr(view, "x_name", "") == learner.size_name)
    bias = next(series.y for series in chart.series if "bias" in series.key.text)
    assert len(bias) >= 8 and bias[-1] < bias[0]
