import pytest

from guiapp.model import NearestNeighbours, SupportVectors
from guiapp.model.core.registry import LEARNERS
from guiapp.model.evaluation.bias_variance import bias_variance
from guiapp.model.learners.trees import AxisTree
from guiapp.session.bias_variance.runs import decompose, first_size, plan_of, run, verdict
from guiapp.session.bias_variance.state import BiasVarianceState, ClassifierScene
from guiapp.session.cache import Cache
from guiapp.session.paths import put


@pytest.mark.parametrize("task", ["regression", "classifier"])
@pytest.mark.parametrize("seed", range(4))
def test_the_first_scenes_show_the_textbook_picture(task, seed):
    result = decompose(BiasVarianceState(task=task, seed=seed))
    curves, best = result.curves, result.index(result.best_size)
    assert curves["true"] == pytest.approx(result.scale * (curves["bias2"] + curves["variance"]) + curves["noise"])
    assert min(curves["true"][[0, -1]]) > 1.15 * curves["true"][best]
    assert curves["bias2"][0] > curves["bias2"][best] and curves["variance"][-1] > curves["variance"][best]
    assert curves["training"][-1] < curves["noise"][-1]
    assert verdict(result, 0)[0] == "More bias than variance" and verdict(result, 14)[0] == "More variance than bias"


@pytest.mark.parametrize(("task", "low_noise"), [("regression", 0.02), ("classifier", 0.0)])
def test_more_examples_or_less_noise_favour_a_larger_model(task, low_noise):
    state = BiasVarianceState(task=task, repeats=40)
    best = decompose(state).best_size
    assert decompose(put(state, f"{task}.examples", 1000)).best_size > best
    assert decompose(put(state, f"{task}.noise", low_noise)).best_size > best


@pytest.mark.parametrize("learner", [kind() for kind in LEARNERS.values()] + [AxisTree(max_depth=33)], ids=repr)
def test_one_at_a_time_agrees_with_all_at_once_for_every_classifier(learner):
    state = BiasVarianceState(task="classifier", classifier=ClassifierScene(examples=30, learner=learner))
    assert decompose(state.but(drawn=0)) is None
    for drawn in (1, 2, 5, 3):
        parts = decompose(state.but(drawn=drawn)).parts(state.size)
    direct = bias_variance(learner, state.classifier.world, m=30, repeats=3)
    assert (parts.bias2, parts.variance, parts.error) == pytest.approx((direct.bias2, direct.variance, direct.error))


def test_an_unstable_estimate_says_so():
    state = put(put(BiasVarianceState(), "regression.spacing", "random"), "regression.examples", 10)
    assert "unstable" in verdict(decompose(state), 5)[0]


@pytest.mark.parametrize("learner", [NearestNeighbours(5), NearestNeighbours(4), SupportVectors()])
def test_the_size_on_show_is_finished_first_and_its_figures_never_change(learner):
    state = BiasVarianceState(task="classifier", classifier=ClassifierScene(examples=30, learner=learner), repeats=10)
    plan = plan_of(state)
    with Cache().in_use():
        results = [each for each in run(plan, 10, first_size(state)) if each.study.repeats == 10]
        assert [each.has_every_size for each in run(plan, 10, first_size(state))] == [True]
    assert results[0].sizes == (learner.size,) and results[-1].has_every_size
    assert {each.parts(learner.size) for each in results} == {decompose(state).parts(learner.size)}
    assert "least" not in verdict(results[0], learner.size)[1] and "least" in verdict(results[-1], learner.size)[1]
