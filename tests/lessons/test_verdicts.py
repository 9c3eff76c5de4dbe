"""What the page shows after an answer agrees with the lesson, and with the student's own case."""

import numpy as np
import pytest

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.wording import worked_solution
from guiapp.model.learners.box.learner import Box
from guiapp.session.classify import analysis, warnings
from guiapp.session.regression.fit import analyse, verdict
from tests.lessons.solved import dealt

NAMES = ["Mei Lin", "Ada", "Bob", "Chidi"]


def verdict_after(exercise, changes):
    return verdict(analyse(exercise.revealed(exercise.state(changes)).regression))[0]


def closing(key, start):
    return Exercise(shipped()[key], shipped()[key].steps[-1], 5).fresh(start)


@pytest.mark.parametrize("name", NAMES)
def test_every_degree_that_solves_a_choice_of_degree_is_about_right(name):
    exercises = dealt("polynomials", name).exercises
    for exercise in (each for each in exercises if each.step.id in ("under", "choose", "par")):
        tried = [{"regression.degree": degree} for degree in range(16)]
        assert {verdict_after(exercise, each) for each in tried if exercise.check(each, "").passed} == {"About right"}


def test_the_page_agrees_with_the_right_diagnosis_of_a_penalty():
    for start in range(1, 10):
        exercise, solution = closing("regularisation", start)
        assert (
            verdict_after(exercise, {})
            == {"1": "Overfitting", "2": "Underfitting", "3": "About right"}[solution.answer]
        )


def test_each_student_hunts_a_box_that_no_other_step_has_shown():
    truths = {dealt("versions", name).exercises[1].scene.data.truth for name in NAMES}
    assert len(truths) == len(NAMES) and all(truths)


def test_the_next_example_is_worked_for_its_own_case_and_then_shown_with_g():
    sayings = set()
    for start in range(1, 25):
        exercise, solution = closing("versions", start)
        facts, working = exercise.facts({}), " ".join(worked_solution(exercise, solution).lines)
        says_plus, says_minus = (facts.value(f"{label}.version_space_empty") == 1 for label in ("minus", "plus"))
        assert ("all say +" in working, "all say −" in working) == (says_plus, says_minus)
        sayings.add((says_plus, says_minus))
        shown = analysis.analyse(exercise.revealed(exercise.scene))
        assert shown.detail.general and not warnings.warnings_on(shown)
    assert len(sayings) == 3


def test_the_errors_of_a_diagnosis_of_the_data_are_those_of_its_page():
    for start in range(1, 5):
        facts = closing("iid", start)[0].facts({})
        assert facts.value("shops") == pytest.approx(facts.value("true_error"), abs=0.0005)


def test_a_box_round_one_point_is_printed_in_few_digits():
    rules = Box().fit(np.array([[0.1 + 0.2, 60.0], [0.5, 100.0]]), np.array([True, False])).rules(("x", "y"))
    assert "0.3 ≤ x ≤ 0.3001" in rules and "y = 60" in rules
