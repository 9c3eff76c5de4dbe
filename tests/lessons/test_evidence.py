"""Marks outlast a change of numpy, a learner or a lesson, and the grader is told."""

import re
import subprocess
import sys

import pytest
from msgspec.structs import replace

from guiapp.lessons.catalogue.library import parse, shipped
from guiapp.lessons.definition.facts import FACTS
from guiapp.lessons.exercises.student_seeds import assign
from guiapp.lessons.lesson_run import begin
from guiapp.lessons.work.evidence import Difference, difference, passes_on_record
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.hand_in import load_hand_in, save_hand_in
from guiapp.lessons.work.merging import merged
from guiapp.lessons.work.report import report
from guiapp.session.facts import SHARE, Fact
from guiapp.session.paths import put
from tests.lessons.solved import OWN_LESSON, SAMPLES, solved, with_step

pytestmark = pytest.mark.usefixtures("fixed_lessons")

# In a process of its own, so that no cached scene is from the real streams.
OTHER_STREAMS = """
import sys
import numpy as np
np.random.PCG64 = np.random.PCG64DXSM
from guiapp.cli.main import main
from guiapp.lessons.catalogue import library
library.FOLDER /= "1.0.2"
main(["grade", sys.argv[1]])
"""


@pytest.fixture(params=["version 1", "present version"])
def hand_in(request):
    if request.param == "present version":
        return solved("Ada", "errors")
    whole = load_hand_in(SAMPLES / "version-1.handin")
    return whole.but(lessons={"errors": whole.lessons["errors"]})


def test_other_random_streams_take_no_marks_away_and_give_none(tmp_path):
    (tmp_path / "old.handin").write_bytes((SAMPLES / "version-1.handin").read_bytes())
    save_hand_in(tmp_path / "ada.handin", solved("Ada"))
    save_hand_in(tmp_path / "bob.handin", with_step(solved("Bob", "errors"), "errors", "true", answer="99"))
    said = subprocess.run([sys.executable, "-c", OTHER_STREAMS, tmp_path], capture_output=True, check=True).stdout
    for line, marks in zip(said.decode(errors="replace").splitlines(), (45, 2, 45), strict=False):
        assert f" {marks} of 45" in line and re.search("draws different data|does not record its results", line)


def test_a_changed_learner_takes_no_marks_away(hand_in, monkeypatch):
    assert mark(hand_in, shipped()).notes == []
    monkeypatch.setitem(FACTS["classify"], "true_error", Fact(SHARE, lambda r: r.shown.errors.true + 0.05))
    marks = mark(hand_in, shipped())
    assert marks.total == 3 and "results" in marks.notes[0] and "1 mark (errors/true)" in marks.notes[0]


def test_a_rewritten_lesson_takes_neither_marks_nor_text_away(hand_in):
    lesson = shipped()["errors"]
    paint, true, validation = lesson.steps
    true = replace(true, question=replace(true.question, answer="leaves"))
    lessons = {"errors": replace(lesson, steps=(paint, true, replace(validation, id="new")))}
    hand_in = with_step(hand_in, "errors", "validation", words="Of a step that has gone.")
    work = begin(lessons["errors"], hand_in.student, hand_in.lessons["errors"])
    assert work.done(lessons["errors"]) == 2
    for each in (hand_in, merged(hand_in.but(lessons={"errors": work}), hand_in)):
        marks = mark(each, lessons)
        assert marks.total == 3 and "has changed" in marks.notes[0] and "errors/true, errors/val" in marks.notes[0]
        assert "Of a step that has gone." in report(each, lessons)


def test_an_edited_file_gets_no_mark_in_silence(hand_in, tmp_path):
    edited = with_step(hand_in, "errors", "true", answer="99")
    work = edited.lessons["errors"]
    evidence = work.steps["true"].evidence.but(work=work.steps["true"].digest(work.seed))
    for forged in ({}, {"points": "other"}, {"streams": "other", "facts": {"true_error": 0.99}}, {"edition": "other"}):
        marks = mark(with_step(edited, "errors", "true", evidence=evidence.but(**forged)), shipped())
        told = "errors/true" if marks.total == 3 else "step 2 gets no mark"
        assert told in " ".join(marks.notes) and (forged or not evidence.streams or marks.total == 2)
    assert mark(edited, shipped()).total == 2


def test_a_wrong_answer_does_not_pass_on_a_record_of_other_data():
    work = solved("Ada", "errors").lessons["errors"]
    exercise, step = work.exercises(shipped()["errors"])[1], work.steps["true"]
    for answer, passes in ((step.answer, True), ("99", False)):
        answered = step.but(answer=answer)
        answered = answered.but(evidence=step.evidence.but(work=answered.digest(work.seed), points="other"))
        assert difference(exercise, answered) == Difference.DATA
        assert passes_on_record(exercise, answered) == passes


def test_a_reopened_step_stays_open_when_progress_is_saved():
    earlier = with_step(solved("Ada", "errors"), "errors", "true", answer="1")
    work = begin(shipped()["errors"], "Ada", earlier.lessons["errors"].but(edition="older"))
    assert not merged(earlier, earlier.but(lessons={"errors": work})).lessons["errors"].steps["true"].passed


def test_a_partly_solved_version_1_file_keeps_its_marks_and_text():
    marks = mark(load_hand_in(SAMPLES / "partly-solved" / "version-1.handin"), shipped())
    assert (
        marks.passed
        == {
            "errors": [True, True, False],
            "bias-variance": [True, True, False],
            "tree-by-hand": [False, True, True],
            "challenge": [True, False, True],
        }
        and marks.notes == []
    )
    steps = [step for work in marks.hand_in.lessons.values() for step in work.steps.values()]
    assert [step.words for step in steps] == ["Because." if step.explained else "" for step in steps]


def test_a_version_1_mark_for_an_own_lesson_outlasts_the_change_to_the_oblique_tree():
    lesson = parse((SAMPLES / "oblique" / "lesson.toml").read_bytes(), "lesson.toml")
    marks = mark(load_hand_in(SAMPLES / "oblique" / "version-1.handin"), {lesson.id: lesson})
    assert marks.total == 1 and "a learner may have changed" in marks.notes[0]


@pytest.mark.parametrize("owner", ["data", "regression"])
def test_a_check_does_not_depend_on_where_the_examples_slider_has_been(owner):
    text = OWN_LESSON.replace("controls = [", f'controls = ["{owner}.examples", ')
    exercise = assign(parse(text.encode(), "own.toml"), "Ada").exercises[0]
    dragged = put(put(exercise.scene, f"{owner}.examples", 10), f"{owner}.examples", 500)
    graded = exercise.state(exercise.work_in(dragged))
    assert exercise.work_in(dragged) == {f"{owner}.examples": 500}
    assert getattr(graded, owner).points.split_keys.tolist() == getattr(dragged, owner).points.split_keys.tolist()
