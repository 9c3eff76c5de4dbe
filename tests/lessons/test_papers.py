"""Every shipped lesson gives a question for paper, and the key agrees with the lesson's own checks."""

import re
from pathlib import Path

import pytest

from guiapp.files.problems import FileProblem
from guiapp.lessons.catalogue.library import load_lesson, shipped
from guiapp.lessons.papers import MOST_VERSIONS, draw_paper, new_seed, seed_problem, version_code
from tests.lessons.solved import OWN_LESSON

NEEDS_THE_WINDOW = re.compile(
    r"\b(click|drag|press|slider?|wheel|hover|button|undo|orange|violet|yellow|blue|on the left of the page)\b", re.I
)
OWN_QUESTION = """
[paper]
text = "A tree gets {wrong} of 40 points wrong."
numbers.wrong = { from = 1, to = 19 }
numbers.error = { formula = "wrong / 40", as = "share" }
question = { ask = "What is its error?", answer = "error", slips = [{ answer = "error + 0.1%", hint = "Near." }] }
"""


def lessons(*keys):
    return [shipped()[key] for key in keys]


def own(tmp_path, text):
    (tmp_path / "own.toml").write_text(text, encoding="utf-8")
    return load_lesson(tmp_path / "own.toml")


@pytest.mark.parametrize("key", shipped())
def test_every_shipped_lesson_gives_a_question_that_needs_no_window(key):
    ((question,),) = draw_paper(lessons(key), 1, 5).versions
    exercise, words = question.drawn.exercise, question.drawn.words
    printed = " ".join([words.text, words.question, *words.choices])
    assert words.question and question.drawn.worked.lines and not exercise.step.free
    assert not NEEDS_THE_WINDOW.search(printed) and "{" not in printed
    if words.choices:
        assert exercise.check({}, str("ABCDEF".index(question.letter) + 1)).passed
    else:
        assert all(exercise.check({}, end.replace(",", "")).passed for end in question.accepted)


def test_the_accepted_range_is_the_whole_tolerance_and_no_slip_lies_in_it(tmp_path):
    ((question,),) = draw_paper([own(tmp_path, OWN_LESSON + OWN_QUESTION)], 1, 5).versions
    percent = int(re.search(r"\d+", question.drawn.words.text)[0]) * 2.5
    assert question.accepted == (f"{percent - 0.55:.2f}\u00a0%", f"{percent + 0.55:.2f}\u00a0%")
    assert question.slips == []


def test_the_seed_decides_the_data_and_more_versions_keep_the_first():
    def codes(versions, seed):
        return [version_code(each) for each in draw_paper(lessons("bias-variance", "iid"), versions, seed).versions]

    assert codes(2, 7) == codes(4, 7)[:2]
    assert len({*codes(4, 7), *codes(4, 8)}) == 8


def test_a_number_cannot_be_copied_from_the_next_versions():
    answers = [each.drawn.solution.answer for (each,) in draw_paper(lessons("code-pruning"), 30, 1).versions]
    assert all(len(set(answers[at : at + 3])) == 3 for at in range(28))


def test_a_drawn_seed_is_long_and_a_guessable_one_is_refused():
    seeds = {new_seed() for _ in range(50)}
    assert len(seeds) == 50 and all(len(str(seed)) == 20 and not seed_problem(seed) for seed in seeds)
    assert all(map(seed_problem, (0, 1, 42, -7, 20270104, 10**15, 10**19, 12345678901234567890, int("1" * 20))))


def test_a_seed_with_one_wrong_digit_is_refused():
    seed = str(new_seed())
    typed = {seed[:at] + digit + seed[at + 1 :] for at in range(len(seed)) for digit in "0123456789"} - {seed}
    assert all(seed_problem(int(each)) for each in typed)


def test_a_lesson_that_needs_the_window_is_refused_by_name(tmp_path):
    for text in (OWN_LESSON, OWN_LESSON.replace("[step.try]", "closing = true\n[step.try]")):
        with pytest.raises(FileProblem, match=r"“<b>Mine</b>”.*\[paper\]"):
            draw_paper([*lessons("errors"), own(tmp_path, text)], 1, 1)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('[paper]\ntext = "Look."', "table `paper`, field `question`"),
        (OWN_QUESTION.replace("{wrong}", "{rong}"), "table `paper`, field `text`"),
    ],
)
def test_a_mistake_in_the_paper_table_is_named(tmp_path, table, message):
    with pytest.raises(FileProblem, match=message):
        own(tmp_path, OWN_LESSON + table)


@pytest.mark.parametrize("versions", [0, MOST_VERSIONS + 1])
def test_the_number_of_versions_has_a_limit(versions):
    with pytest.raises(FileProblem, match=f"from 1 to {MOST_VERSIONS}"):
        draw_paper(lessons("errors"), versions, 1)


def test_the_plan_of_13_weeks_has_every_lesson_after_those_that_it_builds_on():
    guide = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    weeks = re.findall(r"^\| \d+ \|.*", guide, re.M)
    order = re.findall(r"`([\w-]+)`", "".join(weeks))
    assert len(weeks) == 13 and len(order) == len(set(order))
    for key, lesson in shipped().items():
        assert set(lesson.builds_on) <= set(order[: order.index(key)]), key


def test_a_difference_that_is_only_rounding_is_printed_as_0(tmp_path):
    working = 'working = ["{= 0.1 + 0.2 - 0.3} and {= 3e-20 - 1e-20}"]\n'
    ((question,),) = draw_paper([own(tmp_path, OWN_LESSON + OWN_QUESTION + working)], 1, 5).versions
    assert list(question.drawn.worked.lines) == ["0 and 2e−20"]


def test_a_depth_that_is_given_in_place_of_its_error_is_known_as_that_slip():
    ((question,),) = draw_paper(lessons("cross-validation"), 1, 5).versions
    exercise = question.drawn.exercise
    depth = exercise.facts({}).fill("{pick}")
    assert "You gave the right depth" in exercise.check({}, depth).hint
    assert question.slips[-1].answer == f"{depth}\u00a0%"
