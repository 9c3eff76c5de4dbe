import pytest
from PySide6.QtWidgets import QApplication

from guiapp.model.core.registry import LEARNERS
from guiapp.session.bias_variance.runs import decompose
from guiapp.session.bias_variance.state import BiasVarianceState, ClassifierScene
from guiapp.session.document import Document
from guiapp.session.paths import put
from guiapp.session.text.phrases import number, percent
from tests.journeys.user import settle


@pytest.fixture
def user(new_user):
    state = BiasVarianceState(repeats=10, classifier=ClassifierScene(examples=30))
    return new_user(Document(page="bias_variance", bias_variance=state))


def shows_a_fresh_analysis(user):
    state = user.document.bias_variance
    result, wording = decompose(state), number if state.task == "regression" else percent
    fresh = {part: wording(values[result.index(state.size)]) for part, values in result.curves.items()}
    return {part: figure.value.text() for part, figure in user.page.figures.items()} == fresh


@pytest.mark.parametrize("task", ["regression", "classifier"])
def test_one_training_set_at_a_time_and_then_all(user, task):
    user.click(f"bias_variance.task={task}")
    user.click("first")
    assert "Draw a training set to begin" in user.text()
    user.click("draw_one")
    assert "1 of 10 training sets" in user.text() and "One fit cannot vary" in user.text()
    user.keys("Right", on=user.window)
    assert "2 of 10" in user.text() and "Too few sets" in user.text() and shows_a_fresh_analysis(user)
    user.click("draw_all")
    assert "10 of 10" in user.text() and shows_a_fresh_analysis(user)


def test_small_parts_are_shown_whole_beside_a_lesson(user):
    user.window.lessons.classroom.start("Ada", "bias-variance")
    settle()
    for part in ("bias2", "variance"):
        value = user.page.figures[part].value
        assert value.isVisible() and value.width() >= value.fontMetrics().horizontalAdvance(number(0.000444))


def test_the_chart_chooses_the_size_and_holds_still(user):
    chart = user.page.chart
    view = chart.view
    user.drag(chart, (0, 0.2))
    assert "More bias than variance" in user.text()
    user.drag(chart, (0, 0.2), (12, 0.2))
    assert user.document.bias_variance.regression.degree == 12 and "More variance than bias" in user.text()
    assert chart.view == view and shows_a_fresh_analysis(user)


def test_every_classifier_has_maps_and_parts(user):
    user.click("bias_variance.task=classifier")
    for key in LEARNERS:
        user.click(f"learner={key}")
        assert shows_a_fresh_analysis(user)
        assert user.page.maps.variance.canvas.marks("map")[0].values.any()
        assert not user.window.grab().isNull()


def test_a_long_run_fills_in_and_can_be_cancelled(user, qtbot):
    scene = ClassifierScene(examples=500, learner=LEARNERS["polynomial"]())
    state = BiasVarianceState(task="classifier", classifier=scene, repeats=1000)
    user.window.workspace.load(put(user.document, "bias_variance", state))
    qtbot.waitUntil(lambda: user.sees("cancel") and user.page.result.covers(state), timeout=30_000)
    user.click("cancel")
    done = user.page.result.study.repeats
    QApplication.processEvents()
    assert 0 < done < 1000 and f"{done} of 1,000 training sets" in user.text()
