"""Every kind of check rejects what it should. The lessons of 1.0.2 serve as examples."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from guiapp.lessons.catalogue.library import FOLDER, lessons_in, shipped
from guiapp.lessons.exercises.student_seeds import assign
from guiapp.session.paths import put
from tests.lessons.solved import dealt

pytestmark = pytest.mark.usefixtures("fixed_lessons")

STUDENTS = [f"student {number}" for number in range(25)]
LESSONS = lessons_in(FOLDER / "1.0.2")
STEPS = [(lesson.id, index) for lesson in LESSONS for index in range(len(lesson.steps))]
_PLUS, _MINUS = ([[0.1 * at, 10 + height, sign] for at in range(1, 7)] for height, sign in ((0, "+"), (100, "-")))
_MANY_SPLITS = [["R" * at, 1, 0, 0.1 + 0.1 * at] for at in range(6)]
_SLANT = {"classify.tests": [["", 1, 0.005, 1]]}

# Near misses. With the untouched scene, they make each goal in turn the first that is not met.
MISSES = {
    "errors.paint": [{"data.add": _PLUS}, {"data.add": [*_PLUS, *_MINUS, [0.1, 10, "-"]]}],
    "errors.validation": [{"data.validation_share": 0.41}],
    "parts.search": [{"classify.box": [0, 1, 0, 200]}],
    "parts.space": [{"data.add": _PLUS[:2]}, {"data.add": _PLUS + _MINUS}, {"data.add": _PLUS[:2] + _MINUS[:1]}],
    "parts.larger": [{"classify.learner.degree": 3}],
    "versions.ask": [{"data.ask": [[at / 21, 100] for at in range(21)]}],
    "versions.empty": [
        {"data.training": [[0.3, 60, "+"], [0.7, 140, "+"], [0.5, 100, "-"]]},
        {"data.add": [[0.55, 100, "-"], [0.56, 100, "-"]]},
        {"data.add": [[0.55, 100, "-"]], "classify.examples_seen": 3},
        {"data.add": [[0.55, 100, "+"]]},
    ],
    "polynomials.under": [{"regression.degree": 9}],
    "polynomials.choose": [{"regression.degree": 15}],
    "bias-variance.balance": [{"bias_variance.regression.degree": 1}],
    "tree-by-hand.first": [{"classify.tests": _MANY_SPLITS}, _SLANT, {"classify.tests": [["", 1, 0, 0.1]]}],
    "tree-by-hand.whole": [_SLANT, {"classify.tests": _MANY_SPLITS}],
    "tree-by-hand.greedy": [_SLANT, {"classify.tests": _MANY_SPLITS}, {"classify.tests": _MANY_SPLITS[:3]}],
    "depth.choose": [{"classify.learner.max_depth": 1}],
    "stopping.leaf": [{"classify.learner.min_leaf": 150}],
    "stopping.accuracy": [{"classify.learner.max_accuracy": 0.55}],
    "pruning.judge": [
        {"classify.prune_step": 3, "classify.answers": [[1, True], [2, True], [3, False]]},
        {"classify.prune_step": 1, "classify.answers": [[1, True], [2, False], [3, False]]},
    ],
    "oblique.slant": [{"classify.tests": _MANY_SPLITS}, {"classify.tests": [["", 1, 0.005, 0.5]]}],
    "hoeffding.one": [{"bounds.survival_m": 200}],
    "challenge.small": [{"classify.learner.max_depth": 1}],
}


@pytest.mark.parametrize(("key", "index"), STEPS)
def test_each_check_rejects_wrong_work(key, index):
    exercise, solution = dealt(key, "Ada").exercises[index], dealt(key, "Ada").solutions[index]
    step = exercise.step
    assert exercise.check(*solution).passed and not exercise.check({}, "").passed
    if step.task:
        first_unmet = set()
        for changes in ({}, *MISSES.get(f"{key}.{step.id}", ())):
            facts, verdict = exercise.facts(changes), exercise.check(changes, solution.answer)
            goal = next(goal for goal in step.task.goals if not facts.holds(goal.need))
            assert not verdict.passed and verdict.hint == facts.fill(goal.hint)
            first_unmet.add(goal)
        assert first_unmet == set(step.task.goals)
    if (question := step.question) and question.choices:
        wrong = {str(at) for at in range(1, len(question.choices) + 1)} - {solution.answer}
        verdicts = [exercise.check(solution.changes, answer) for answer in wrong]
        assert not any(verdict.passed for verdict in verdicts) and len({each.hint for each in verdicts}) == len(wrong)
    elif question:
        facts, scale = exercise.facts(solution.changes), 100 if exercise.in_percent else 1
        right = facts.measure(question.answer) * scale
        for wrong in (2 * right + 5000, -1):
            assert "That is too" in exercise.check(solution.changes, f"{wrong:.0f}").hint
        for slip in question.slips:
            value = facts.measure(slip.answer) * scale
            typed = f"{value:.0f}" if isinstance(facts.value(question.answer), int) else f"{value:.6f}"
            if abs(value - right) > 0.1 * right + (scale > 1) and abs(float(typed) - value) < 1e-5:
                assert exercise.check(solution.changes, typed) == (False, facts.fill(slip.hint), True)


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        ("data.world_name", "box", "the world name"),
        ("data.seed", 5, "“Seed”"),
        ("data.noise", 0.0, "“Label noise”"),
        ("data.validation_share", 0.05, "“Validation share”"),
        ("truth_hidden", False, "the truth hidden"),
        ("classify.learner.min_leaf", 9, "“Minimum leaf”"),
    ],
)
def test_changing_the_problem_is_no_solution(path, value, named):
    exercise, solution = dealt("depth", "Ada").exercises[1], dealt("depth", "Ada").solutions[1]
    state = exercise.state(solution.changes)
    assert exercise.check_live(state, solution.answer)[1].passed
    assert f"You have changed {named}" in exercise.check_live(put(state, path, value), solution.answer)[1].hint


def test_erasing_points_is_no_solution_but_looking_round_is_harmless():
    exercise, solution = dealt("depth", "Ada").exercises[1], dealt("depth", "Ada").solutions[1]
    state = exercise.state(solution.changes)
    erased = put(state, "data.points", state.data.points.without(np.arange(400) == 7))
    assert "changed the points" in exercise.check_live(erased, solution.answer)[1].hint
    browsed = put(put(put(state, "classify.second_plot", "edits"), "page", "bounds"), "bounds.m", 7)
    assert exercise.check_live(browsed, solution.answer) == (solution.changes, (True, "", True))


@pytest.mark.parametrize("student", STUDENTS[:8])
def test_the_fruit_tree_is_as_the_text_says_and_its_counts_are_right(student):
    count, leaf = dealt("pruning", student).solutions[:2]
    data = dealt("pruning", student).exercises[0].scene.data
    reference = DecisionTreeClassifier(criterion="entropy").fit(data.training.X, data.training.y)
    inner = reference.tree_.feature >= 0
    assert reference.tree_.feature[inner].tolist() == [0, 1, 1]
    assert reference.tree_.threshold[inner] == pytest.approx([0.5, 100, 170])
    X, y = data.validation.X, data.validation.y
    quarter = (X[:, 0] > 0.5) & (X[:, 1] > 100)
    assert (int(count.answer), int(leaf.answer)) == ((reference.predict(X) != y)[quarter].sum(), (~y[quarter]).sum())


def test_a_name_gives_the_same_data_however_it_is_typed():
    lesson = shipped()["errors"]
    assert len({assign(lesson, name).seed for name in ("Zoë O'Neil", "  ZOE\u0308\u00a0 o'neil\u200b ")}) == 1
