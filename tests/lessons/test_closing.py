"""Grading checks a closing question again, on the data of each recorded try."""

import random
from collections import Counter

import pytest
from msgspec.structs import asdict

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.lesson_run import begin
from guiapp.lessons.work.closing import after_try, needed, next_choice, next_question, standing
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.hand_in import StepWork
from guiapp.lessons.work.merging import merged
from tests.lessons.solved import attempt, closed, dealt, solved, with_step


@pytest.fixture(scope="module")
def honest():
    return solved("Ada", "depth")


def passes(hand_in, **fields):
    return mark(with_step(hand_in, "depth", "diagnose", **fields), shipped()).passed["depth"][-1]


def test_only_a_whole_run_of_right_answers_on_different_data_earns_the_mark(honest):
    streak = honest.lessons["depth"].steps["diagnose"].streak
    wrong = streak[0].but(answer=str(int(streak[0].answer) % 3 + 1))
    assert len(streak) == 5 and passes(honest, passed=False)
    for forged in ((), streak[1:], streak[:1] * 5, (wrong, *streak[1:])):
        assert not passes(honest, streak=forged)
    assert passes(honest, misses=99)
    assert not passes(honest, streak=solved("Bob", "depth").lessons["depth"].steps["diagnose"].streak)


def test_a_miss_ends_the_run_and_never_lengthens_it():
    exercise = dealt("depth", "Ada").exercises[-1]
    work = after_try(exercise.step, after_try(exercise.step, StepWork(), attempt(exercise, 1)), None)
    assert (work.streak, work.draw, work.misses, work.tries) == ((), 0, 1, 2)
    assert closed(exercise, work.but(misses=99)).run_length == needed(exercise.step) == 5


def test_a_question_that_always_prints_its_answer_is_dealt_even_if_few_draws_work(monkeypatch):
    monkeypatch.setattr("guiapp.lessons.exercises.exercise.MOST_DRAWS", 10)
    lesson = shipped()["cross-validation"]
    closing = Exercise(lesson, lesson.steps[-1], 5)
    exercise, solution = closing.fresh(40, marked=True)
    assert exercise.check(*solution).passed and solution.answer in exercise.facts({}).fill(exercise.step.text)


def test_a_miss_at_a_typed_number_takes_nothing_away():
    exercise = dealt("examples", "Ada").exercises[-1]
    step = exercise.step
    work = after_try(step, after_try(step, StepWork(), attempt(exercise, 1)), None)
    assert "1 of 2 right." in standing(step, work) and "takes nothing away" in standing(step, StepWork())
    work = after_try(step, after_try(step, work, None), attempt(exercise, 2))
    assert (work.passed, work.misses) == (True, 2)
    hand_in = with_step(solved("Ada", "examples"), "examples", "plan", **asdict(work))
    assert mark(hand_in, shipped()).passed["examples"][-1]


def test_no_number_of_a_run_is_right_again():
    exercise = dealt("stopping", "Ada").exercises[-1]
    run = [attempt(exercise, 1), attempt(exercise, 2)]
    assert not {next_question(exercise, run).solve().answer for _ in range(8)} & {each.answer for each in run}


@pytest.mark.parametrize(("key", "essential"), [("oblique", {"2"}), ("iid", {"2", "3"})])
def test_every_run_holds_the_essential_choices_and_is_still_hard_to_guess(key, essential):
    step, rng, runs = shipped()[key].steps[-1], random.Random(0), Counter()
    for _ in range(20_000):
        run = []
        while len(run) < needed(step):
            run.append(str(next_choice(step, run, rng) + 1))
        runs[tuple(run)] += 1
    assert all(essential <= set(run) for run in runs) and max(runs.values()) < runs.total() / 140


def test_the_last_question_of_a_run_is_the_essential_one_if_it_has_not_come():
    exercise = dealt("iid", "Ada").exercises[-1]
    run = [attempt(exercise, start) for start in (3, 4, 5, 7)]
    assert [each.answer for each in run] == ["4", "1", "2", "4"]
    assert {next_question(exercise, run).solve().answer for _ in range(5)} == {"3"}


def test_a_run_that_was_begun_under_a_longer_rule_is_complete_when_the_lesson_opens():
    honest = solved("Ada", "examples")
    begun = with_step(honest, "examples", "plan", passed=False, evidence=None, run_length=0, draw=0, misses=6)
    work = begin(shipped()["examples"], "Ada", begun.lessons["examples"])
    assert work.steps["plan"].valid_evidence and work.steps["plan"].run_length == 2


def test_the_number_that_was_just_right_is_not_right_again():
    lesson = shipped()["code-pruning"]
    exercise = Exercise(lesson, lesson.steps[-1], 5)
    for start in range(1, 20):
        solution = exercise.fresh(start)[1]
        assert not exercise.fresh(start, previous=[solution])[0].check(*solution).passed


def test_each_choice_is_right_equally_often():
    exercise = dealt("depth", "Ada").exercises[-1]
    assert Counter(exercise.fresh(start)[1].answer for start in range(1, 10)) == {"1": 3, "2": 3, "3": 3}


def test_an_older_copy_refunds_no_miss(honest):
    done = honest.lessons["depth"].steps["diagnose"]
    before = with_step(honest, "depth", "diagnose", passed=False, streak=done.streak[:3], tries=3)
    after = with_step(before, "depth", "diagnose", streak=(), tries=4, misses=1)
    for copies in ((before, after), (after, before)):
        assert merged(*copies).lessons["depth"].steps["diagnose"].streak == ()


def test_the_first_explanation_outlasts_one_written_after_ours_was_read(honest):
    first = honest.lessons["depth"].steps["room"].typed("words", "Mine.", "here")
    kept = with_step(honest, "depth", "room", words="Mine.", written=first.written, kept=first.written)
    later = with_step(honest, "depth", "room", words="Ours, copied.", written=first.typed("words", "", "there").written)
    for joined in (merged(kept, later), merged(later, kept), merged(merged(kept, later), later)):
        work = joined.lessons["depth"].steps["room"]
        assert (work.words, [each.text for each in work.replaced]) == ("Mine.", ["Ours, copied."])
