"""Practice draws questions that nobody is marked on, and returns to what was missed."""

import random
from collections import Counter

import pytest
from msgspec import ValidationError, convert

from guiapp.files.storage.places import own_path
from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.definition.facts import Facts
from guiapp.lessons.definition.scenes import applied, seeded
from guiapp.lessons.exercises.drawing import draw_question
from guiapp.lessons.practice import REMEMBERED, Topic, load_topics, next_lesson, save_topics, weak_lessons
from guiapp.lessons.work.hand_in import LessonWork

LESSONS = [shipped()[key] for key in ("errors", "depth", "pruning")]


def test_a_key_decides_the_question_and_its_seed_fits_in_no_hand_in():
    first, again, other = (draw_question(shipped()["hoeffding"], key) for key in ("1", "1", "2"))
    assert first.words == again.words != other.words and first.exercise.check(*first.solution).passed
    with pytest.raises(ValidationError):
        convert({"seed": first.exercise.seed}, LessonWork)


def test_the_mix_returns_more_often_to_what_was_missed_and_drops_nothing():
    topics, rng = {"errors": Topic((True,) * 6), "depth": Topic((False,) * 6)}, random.Random(0)
    counts = Counter(next_lesson(LESSONS, topics, rng).id for _ in range(1200))
    assert counts == pytest.approx({"errors": 100, "pruning": 400, "depth": 700}, abs=50)


def test_a_weak_topic_becomes_strong_with_right_answers():
    topics = {"errors": Topic((True, False)), "depth": Topic((False,) * REMEMBERED), "pruning": Topic((True,))}
    assert [lesson.id for lesson in weak_lessons(LESSONS, topics)] == ["depth", "errors"]
    for _ in range(4):
        topics["depth"] = topics["depth"].after(True)
    assert [lesson.id for lesson in weak_lessons(LESSONS, topics)] == ["errors"]


def test_a_damaged_record_starts_afresh():
    save_topics({"depth": Topic((True, False))})
    assert load_topics() == {"depth": Topic((True, False))}
    (own_path("lessons") / "practice.json").write_text('{"depth": 7', encoding="utf-8")
    assert load_topics() == {}


@pytest.mark.parametrize("key", "abcdefgh")
def test_the_points_that_pruning_uncovers_give_its_answer_when_the_tree_is_really_pruned(key):
    drawn = draw_question(shipped()["pruning"], key)
    uncovered = drawn.exercise.revealed(drawn.exercise.scene)
    pruned = applied(uncovered, {"classify.activity": "prune", "classify.prune_step": 3})
    assert Facts(uncovered, uncovered, {}).value("validation_mistakes") == drawn.exercise.facts({}).value("before")
    assert Facts(pruned, pruned, {}).value("validation_mistakes") == int(drawn.solution.answer)


@pytest.mark.parametrize("count", [-1, 5001, 10**12])
def test_scattering_too_many_points_is_refused(count):
    with pytest.raises(ValueError, match="5,000"):
        applied(seeded(1), {"data.scatter": [[count, 0, 1, 0, 200, "+"]]})
