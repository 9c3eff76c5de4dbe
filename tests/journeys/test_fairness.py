"""The window says when a test error is not fair, and shows nothing that is out of date."""

import pytest
from PySide6.QtWidgets import QApplication, QWidget

from guiapp.files.importing.learner_files import picked_learner
from guiapp.model import Forest, Network, SupportVectors
from guiapp.model.learners.support_vectors import learner as support_vectors
from guiapp.model.outside import learner_file
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from guiapp.ui.pages.bias_variance.by_size import SizeChart
from guiapp.ui.plots.canvas.legend import Legend
from guiapp.ui.plots.plane import cloud
from tests.journeys.test_choosing import figure
from tests.journeys.user import settle


def choosing(learner, examples=60):
    document = put(put(first_scene(), "data.examples", examples), "classify.learner", learner)
    return put(document, "classify.activity", "choose")


@pytest.mark.parametrize(("page", "owner"), [("classify", "data"), ("regression", "regression")])
def test_raising_the_test_share_after_a_choice(new_user, page, owner):
    document = put(first_scene().but(page=page), f"{owner}.spaced_test", True)
    document = put(put(document, f"{owner}.test_share", 0.2), f"{page}.activity", "choose")
    user = new_user(document)
    user.click("take=best")
    user.unfold()
    user.slide(f"{owner}.test_share", 0.4)
    user.click("open_test")
    assert figure(user)[0] == "Test error, not fair" and "test rows helped to choose the de" in user.text()
    user.slide(f"{owner}.test_share", 0.1)
    assert figure(user)[0] == "Test error, sealed but seen before"
    user.click("open_test")
    assert "helped to choose" not in user.text() and figure(user)[0] == "Test error, no longer fair: 2 looks"


def test_a_new_test_set_restarts_pruning_by_cost():
    document = put(put(first_scene(), "classify.activity", "links"), "classify.link_step", 4)
    assert put(document, "data.validation_share", 0.4).classify.link_step == 4
    assert put(document, "data.test_share", 0.2).classify.link_step == 0


def test_a_learner_file_saved_on_choose_shows_its_code(new_user, tmp_path):
    (tmp_path / "mine.py").write_text("def fit(X, y, a=1):\n    return lambda P: P[:, 0] > a / 20\n")
    saved = choosing(picked_learner(tmp_path / "mine.py"))
    learner_file._allowed.clear()
    user = new_user(choosing(Network(epochs=20)))
    user.start_from(saved)
    assert "def fit" in user.find("output").toPlainText() and "Weights" not in user.text()
    assert "run_plot" not in user.page.views()
    user.click("learner_review")
    user.click(QApplication.activeModalWidget().findChild(QWidget, "accept"))
    assert user.find("cross_validation_plot").x_name == "a"


def test_a_refused_curve_keeps_no_axis(new_user):
    user = new_user(choosing(Forest(3)))
    user.start_from(choosing(Forest(3), examples=1))
    chart = user.find("cross_validation_plot")
    assert not chart.x_name and chart.across.bare
    user.start_from(choosing(Forest(3)))
    assert chart.x_name == "trees" and not (chart.across.bare or chart.up.bare)


def test_a_refusal_leaves_the_status_bar_with_its_learner(new_user, monkeypatch):
    monkeypatch.setattr(support_vectors, "MOST_WORK", 10)
    user = new_user(put(first_scene(), "classify.learner", SupportVectors()))
    assert "would take minutes" in user.window.statusBar().line.text()
    user.choose("classify.learner", "tree")
    assert not user.window.statusBar().line.text()


def test_the_legend_of_choose_follows_the_enlarged_chart(new_user):
    user = new_user(put(first_scene(), "classify.activity", "choose"))
    panel = user.page.activity.panel
    for names, chart in (["folds_plot"], panel.row), ([], panel.curve):
        user.page.enlarger.choose(names)
        settle()
        assert panel.findChild(Legend).keys == tuple(chart.keys)


def test_many_test_points_are_drawn_smaller(new_user, monkeypatch):
    sizes, symbols = [], cloud.Symbols

    def noted(X, look, colour, size):
        sizes.extend([size] * (look == "◇+"))
        return symbols(X, look, colour, size)

    monkeypatch.setattr(cloud, "Symbols", noted)
    user = new_user(put(put(first_scene(), "data.examples", 1250), "data.test_share", 0.8))
    user.click("open_test")
    user.page.plane.grab()
    assert sizes and max(sizes) <= 10


def test_bias_and_variance_calls_no_number_of_trees_more_flexible(new_user, monkeypatch):
    titles = []
    monkeypatch.setattr(SizeChart, "set_titles", lambda self, across, up: titles.append(across))
    document = put(first_scene(), "bias_variance.classifier.learner", Forest(3, max_depth=1))
    state = document.bias_variance.but(task="classifier", repeats=2)
    new_user(document.but(page="bias_variance", bias_variance=state))
    assert "trees" in titles
