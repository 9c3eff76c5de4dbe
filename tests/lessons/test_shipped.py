"""Every shipped lesson is solvable for many students, and its closing question cannot be passed by copying.

One lesson: `pytest tests/lessons/test_shipped.py -k depth`. LESSON_NAMES=200 tries that many names.
"""

import os
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from guiapp.lessons.catalogue.library import FOLDER, load_lesson, parse, shipped, tracks
from guiapp.lessons.definition.facts import FACTS
from guiapp.lessons.exercises.drawing import draw_question
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.student_seeds import MOST_SEEDS, assign
from guiapp.lessons.exercises.wording import answer_lines
from tests.lessons.copier import pass_rates

NAMES = [f"student {number}" for number in range(int(os.environ.get("LESSON_NAMES", 4)))]
PATHS = {path.stem: path for path in sorted(Path(str(FOLDER)).glob("*.toml"))}
REWRITTEN = [name for name, path in PATHS.items() if parse(path.read_bytes(), name).format > 1]


@pytest.mark.parametrize("name", REWRITTEN)
def test_the_file_is_sound(name):
    lesson = load_lesson(PATHS[name])
    assert lesson == shipped()[lesson.id] and lesson.track in tracks() and lesson.summary
    assert lesson.steps[-1].closing and lesson.steps[-1].hints
    assert lesson.steps[-1].working and set(lesson.builds_on) <= set(shipped())
    assert lesson.builds_on or lesson.id == "errors"
    if question := lesson.steps[-1].question:
        assert all(choice.working for choice in question.choices)
    for step in lesson.steps:
        assert step.explain
        assert not step.question or all(each.right is True or each.hint for each in step.question.choices)


@pytest.mark.parametrize("name", PATHS)
def test_every_student_can_solve_it_on_data_of_their_own(name):
    lesson = load_lesson(PATHS[name])
    assignments = [assign(lesson, student) for student in NAMES]
    assert len({each.seed for each in assignments}) == len(NAMES)
    for each in assignments:
        assert "{" not in "".join(answer_lines(each))
        for exercise, solution in zip(each.exercises, each.solutions, strict=True):
            assert exercise.check(*solution).passed and not exercise.check({}, "").passed
    # So few seeds are passed over that nobody will run out of them. A few names cannot measure that.
    usable = len(assignments) / sum(1 + each.passed_over.total() for each in assignments)
    assert len(NAMES) < 20 or (1 - usable) ** MOST_SEEDS < 1e-8


@pytest.mark.parametrize("name", REWRITTEN)
def test_copying_and_guessing_fail_the_closing_question(name):
    rates = pass_rates(load_lesson(PATHS[name]), max(len(NAMES), 60))
    best = max(rates, key=rates.get)
    print(f"{name}: the best habit, “{best}”, passes for {rates[best]:.1%} of names")
    assert rates[best] <= 0.1, best


@pytest.mark.parametrize("name", REWRITTEN)
def test_the_working_has_the_numbers_of_its_draw_and_reaches_a_typed_answer(name):
    drawn = draw_question(load_lesson(PATHS[name]), "a key")
    working = " ".join(drawn.worked.lines)
    print(name, drawn.words.text, drawn.worked.answer, *drawn.worked.lines, sep="\n  ")
    assert re.search(r"\d", working) and not re.search("[{}]|(?<!\\w)–(?!\\w)", working)
    if drawn.words.question and not drawn.words.choices:
        assert drawn.solution.answer in working.replace(",", "")


def test_no_lessons_build_on_each_other_in_a_circle():
    order = TopologicalSorter({key: lesson.builds_on for key, lesson in shipped().items()}).static_order()
    assert set(order) == set(shipped())


def test_every_fact_is_documented():
    text = "".join(path.read_text(encoding="utf-8") for path in (Path(__file__).parents[2] / "docs").glob("*.md"))
    assert {name for facts in FACTS.values() for name in facts} <= set(re.findall(r"`(\w+)`", text))


def test_a_closing_question_does_not_repeat_the_case_just_answered():
    lesson = shipped()["shattering"]
    closing = Exercise(lesson, lesson.steps[-1], 5)
    first = closing.fresh(1)[0]
    again = closing.fresh(1, [first.draw])[0]
    assert again.scene.capacity != first.scene.capacity.but(seed=again.scene.capacity.seed)
