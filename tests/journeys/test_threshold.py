"""The Threshold activity, the metrics in Choose, and the curves on Compare, by mouse and key."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from sklearn.metrics import precision_score, recall_score, roc_auc_score

from guiapp.model import AxisTree, Box, Forest, NaiveBayes, SupportVectors
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from guiapp.session.text.phrases import percent
from guiapp.ui.features.export.curves import curves_of
from guiapp.ui.features.export.figures import figure_of
from tests.journeys.monkey import screen_numbers


def start(user, learner, **changes):
    document = put(put(first_scene(), "data.world_name", "overlap"), "data.noise", 0.0)
    for path, value in ({"data__positives": 0.2, "data__examples": 150} | changes).items():
        document = put(document, path.replace("__", "."), value)
    user.start_from(put(document, "classify.learner", learner))
    user.click("classify.activity=threshold")
    return user.page.activity


def figure(user, role):
    return user.find(f"figure={role}")


@pytest.mark.parametrize("learner", [AxisTree(3), Forest(trees=10)], ids=["tree", "forest"])
def test_one_drag_moves_everything_and_refits_nothing(user, learner, monkeypatch):
    activity, data = start(user, learner), user.document.data
    user.choose("classify.measures.plot", "by_size")
    h, before = learner.fit(data.training.X, data.training.y), user.page.result
    for name in ("learn", "sweep"):
        monkeypatch.setattr(type(learner), name, lambda *_: pytest.fail("It fitted again."))
    user.drag(activity.histograms, (0.5, 0), (0.3, 0), (0.05, 0))

    threshold, (X, y) = user.document.classify.threshold, (data.validation.X, data.validation.y)
    said = h.decision_function(X) > threshold
    assert threshold == pytest.approx(0.05, abs=0.005) and (said != h.predict(X)).any()
    assert figure(user, "validation").value.text() == percent(np.mean(said != y))
    assert figure(user, "validation").caption.text() == "Validation, optimistic on average"
    assert user.find("measure=validation_recall").text() == percent(recall_score(y, said))
    assert user.find("measure=validation_precision").text() == percent(precision_score(y, said))
    assert user.find("measure=true_error").text() == figure(user, "true").value.text()
    assert user.find("matrix=false_positive").text() == str(np.sum(said & ~y))
    assert activity.sizes.curve.at(learner.size) == pytest.approx(user.page.result.analysis.errors)
    assert user.page.result.analysis.hypothesis.predict(X).tolist() == said.tolist()
    assert user.page.result.shading is not before.shading

    user.enter(user.find("matrix=false_positive"))
    assert user.page.plane.marks("cell")[0].places.tolist() == X[said & ~y].tolist()
    QApplication.sendEvent(user.find("matrix=false_positive"), QEvent(QEvent.Type.Leave))
    assert not user.page.plane.marks("cell")
    user.keys("Ctrl+Z")
    assert user.document.classify.threshold is None


def test_a_drag_along_the_roc_curve_and_the_arrow_keys(user):
    activity, data = start(user, NaiveBayes()), user.document.data
    scores = NaiveBayes().fit(data.training.X, data.training.y).decision_function(data.validation.X)
    assert f"validation: AUC {roc_auc_score(data.validation.y, scores):.3f}" in [
        key.text for key in activity.curves.keys
    ]
    assert activity.curves.keys[-1].text == "best possible: AUC 0.921"
    user.drag(activity.curves, (0.1, 0.7), (0.6, 1.0))
    assert activity.summary.measures["true"].false_alarm_rate == pytest.approx(0.6, abs=0.2)
    called = np.sum(scores > user.document.classify.threshold)
    user.keys("Right", "Right", on=activity.histograms)
    assert np.sum(scores > user.document.classify.threshold) == called - 2
    assert curves_of(activity.curves).count(b"\n") > 20
    assert all(figure_of(user.page, panel.id) for panel in activity.own_panels())


def test_the_best_threshold_for_a_cost(user):
    activity, data = start(user, NaiveBayes()), user.document.data
    user.choose("classify.choosing.metric", "cost")
    user.slide("classify.choosing.miss_cost", 10.0)
    user.choose("classify.measures.plot", "by_threshold")
    user.click("take_threshold")
    scores, y = (
        NaiveBayes().fit(data.training.X, data.training.y).decision_function(data.validation.X),
        data.validation.y,
    )
    least = min(np.mean(np.where(y, 10 * (scores <= each), scores > each)) for each in (-1, *scores))
    assert figure(user, "validation").value.text() == f"{least:.3f}"
    assert figure(user, "training").caption.text() == "Training cost"
    assert activity.curves.accessibleName() == "Cost by threshold"


def test_the_threshold_stays_with_its_learner_and_is_announced_elsewhere(user):
    activity = start(user, AxisTree(3))
    user.drag(activity.histograms, (0.05, 0))
    user.slide("classify.learner.max_depth", 2)
    user.click("classify.activity=fit")
    tree = user.page.result.scene.tree
    assert "You have moved the threshold" in user.text()
    assert (tree.label == (tree.grown.share > user.document.classify.threshold)).all()
    user.click("classify.activity=prune")
    assert "is not used here" in user.text() and user.page.result.analysis.hypothesis.positive_above is None
    user.click("learner=svm")
    assert user.document.classify.threshold is None and "threshold" not in user.text()


def test_only_a_probability_is_calibrated_and_only_a_score_has_a_threshold(user):
    activity = start(user, AxisTree())
    user.choose("classify.measures.plot", "calibration")
    training, _, true = activity.curves.series
    assert training.y.tolist() == true.x.tolist() == [0, 1] and true.y[1] < 0.8  # A deep tree is sure, and wrong.
    user.window.workspace.set("classify.learner", SupportVectors(), "Learner")
    user.choose("classify.measures.counted", "training")
    assert "for probabilities" in activity.curves.message and activity.histograms.view.left < -1
    start(user, Box())
    user.drag(activity.histograms, (0.3, 0))
    assert "only labels" in activity.histograms.message and user.document.classify.threshold is None


def test_sealed_rows_show_nowhere_and_another_metric_is_another_look(user):
    start(user, NaiveBayes())
    before = screen_numbers(user.page)
    activity = start(user, NaiveBayes(), data__test_share=0.2)
    assert [line for line in screen_numbers(user.page) if "sealed" not in line] == before
    assert "test" not in activity.summary.measures and not user.sees("measure=test_recall")
    user.click("take_threshold")
    user.click("open_test")
    assert figure(user, "test").caption.text() == "Test error, fair: 1 look" and user.sees("measure=test_recall")
    user.choose("classify.choosing.metric", "auc")
    assert figure(user, "test").caption.text() == "Test AUC, no longer fair: 2 looks"


def test_choose_and_compare_go_by_the_metric(user):
    start(user, AxisTree(), classify__choosing__metric="auc")
    user.drag(user.page.activity.histograms, (0.05, 0))
    user.click("classify.activity=choose")
    curve = user.page.activity.panel.folds.curve
    best = curve.complexity[curve.mean.argmax()]
    assert user.find("take=best").accessibleName() == f"Take the greatest: depth {best}"
    user.click("page=compare")
    user.choose("compare.curves", "roc")
    X, y = user.document.data.validation.X, user.document.data.validation.y
    areas = [f"{roc_auc_score(y, panel.outcome.hypothesis.decision_function(X)):.3f}" for panel in user.page.panels]
    assert [key.text for key in user.page.curves.keys[:3]] == [
        f"{a}: AUC {b}" for a, b in zip("ABC", areas, strict=True)
    ]
    assert [row["validation"].text()[:5] for row in user.page.table.cells[:3]] == areas


def test_the_window_leads_from_always_minus_to_finding_a_rare_class(user):
    start(user, AxisTree(2), data__positives=0.04, data__examples=600)
    user.click("classify.activity=choose")
    assert "so judge by balanced error" in user.text()
    user.choose("classify.choosing.metric", "balanced_error")
    assert "try moving the threshold" in user.text()
    user.click("classify.activity=threshold")
    assert user.page.activity.summary.measures["true"].recall < 0.5
    user.click("take_threshold")
    assert user.page.activity.summary.measures["true"].recall > 0.5 and "try moving" not in user.text()


def test_the_words_on_the_scores_run_away_from_the_threshold(user):
    histograms = start(user, NaiveBayes()).histograms
    for threshold in (0.8, 0.3):
        user.drag(histograms, (0.5, 0), (threshold, 0))
        assert [np.sign(name.place[0] - threshold) == name.side[0] for name in histograms.marks("names")] == [True] * 2
