"""The coding labs pass right code and fail the usual mistakes. Grading reads the recorded labels and runs nothing."""

import os
import re

import pytest

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.exercises import coding
from guiapp.lessons.lesson_run import check_step, starter_for_student
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.hand_in import StepWork
from guiapp.lessons.work.report import report
from guiapp.model.outside.starters import starter_source
from guiapp.session.classify.outside import check_against
from guiapp.session.paths import put
from tests.lessons.solved import dealt, solved, with_step

NAMES = [f"student {number}" for number in range(int(os.environ.get("LESSON_NAMES", 1)))]
_GAP = "return 0  # replace this line"
_SIDES = "len(yes) / len(y) * impurity(yes) - len(no) / len(y) * impurity(no)"
_COUNTS = "subtree_mistakes = 0  # replace this\n    leaf_mistakes = 0"
_COUNTED = "subtree_mistakes = np.sum(classify(subtree, X{0}) != y{0})\n    leaf_mistakes = np.sum(leaf != y{0})"
FILLINGS = [
    ("code-gain", 1, _GAP, "return -sum(s * log2(s) for s in (p, 1 - p) if s > 0)", True),
    ("code-gain", 1, _GAP, "return -p * log2(p) if p else 0", False),
    ("code-gain", 2, _GAP, f"return impurity(y) - {_SIDES}", True),
    ("code-gain", 2, _GAP, "return impurity(y) - (impurity(yes) + impurity(no)) / 2", False),
    ("code-pruning", 0, "return False", "return leaf_mistakes <= subtree_mistakes", True),
    ("code-pruning", 0, "return False", "return leaf_mistakes < subtree_mistakes", False),
    ("code-pruning", 1, _COUNTS, _COUNTED.format("_val"), True),
    ("code-pruning", 1, _COUNTS, _COUNTED.format(""), False),
]


@pytest.mark.parametrize(("key", "index", "gap", "filling", "right"), FILLINGS)
def test_only_right_code_passes(key, index, gap, filling, right):
    wrongly_judged = []
    for name in NAMES:
        exercise = dealt(key, name).exercises[index]
        code = exercise.step.code
        changes = coding.run(code, code.gap.replace(gap, filling), exercise.scene)
        wrongly_judged += [name] * (exercise.check(changes, "").passed != right)
    assert not wrongly_judged


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("def entropy(y):\n    p = 1\n    return q", "Line 3 of your code: NameError"),
        ("def entropy(y):\n    return (1", "Line 2 of your code: SyntaxError"),
        ("def entropy(y):", "Line 1 of your code: IndentationError: .* on line 1\n"),
        ("def entropy(y):\n    return None", "Check what it returns. TypeError[^\n]*$"),
    ],
)
def test_an_error_names_the_line_within_the_students_function(text, said):
    exercise = dealt("code-gain", NAMES[0]).exercises[1]
    assert re.search(said, check_step(exercise, exercise.scene, StepWork(code=text)).verdict.hint)


def test_check_against_ours_finds_exactly_the_differences_that_fail_a_step():
    exercise = dealt("code-pruning", NAMES[0]).exercises[0]
    code, scene = exercise.step.code, exercise.scene
    differences = exercise.facts(coding.run(code, code.gap, scene)).value("disagreements")
    found = check_against(put(scene, "classify.learner", coding.learner_with(code, code.gap, scene)), code.starter)
    assert len(found.points) + len(found.places) == differences > 0


def test_a_starter_hides_only_the_functions_that_are_still_to_be_written():
    lessons, work = shipped().values(), solved("Ada", "code-gain")
    whole = starter_source("tree")
    assert starter_for_student("tree", lessons, work) == whole
    assert starter_for_student("tree", lessons, work.but(lessons={})) == whole
    step = next(step for step in shipped()["code-gain"].steps if step.code and step.code.function == "entropy")
    hidden = starter_for_student("tree", lessons, with_step(work, "code-gain", step.id, passed=False))
    assert "log2(p)" in whole and "log2(p)" not in hidden and "impurity(side)" in hidden
    compile(hidden, "tree.py", "exec")


def test_grading_checks_the_recorded_labels_and_shows_the_code_but_never_runs_it(tmp_path):
    honest = solved("Ada", "code-pruning")
    changes = honest.lessons["code-pruning"].steps["rule"].changes
    code = f"open({str(tmp_path / 'ran')!r}, 'w')  # <b>"
    coding.run(
        shipped()["code-pruning"].steps[0].code,
        code + "\n" + changes["code"],
        dealt("code-pruning", "Ada").exercises[0].scene,
    )
    (tmp_path / "ran").unlink()  # the marker has even run this very text, as a student
    edited = with_step(honest, "code-pruning", "rule", changes=changes | {"code": code + "\n" + changes["code"]})
    assert mark(edited, shipped()).total == 3 and "# &lt;b&gt;" in report(edited, shipped())
    assert not (tmp_path / "ran").exists()
    others = solved("Bob", "code-pruning").lessons["code-pruning"].steps["rule"].changes
    for forged in (others, {"code": changes["code"]}, changes | {"outputs": 7}):
        assert mark(with_step(honest, "code-pruning", "rule", changes=forged), shipped()).total == 2
