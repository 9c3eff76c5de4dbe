"""Markup, a step's own numbers, near ties and typed answers."""

import math
from types import SimpleNamespace

import pytest

from guiapp.files.problems import FileProblem
from guiapp.lessons.catalogue.file_checks import check_lesson
from guiapp.lessons.catalogue.library import parse
from guiapp.lessons.definition.expressions import condition, formula, holds, kind_of, value_of
from guiapp.lessons.definition.markup import MarkedText, as_html
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.wording import wording
from guiapp.session.text.typed_numbers import number_in


def exercise(more="", head="format = 2", text="x", seed=1):
    step = f"id = 's'\ntitle = 'S'\ntext = '{text}'\nquestion = {{ ask = 'How many?', answer = 3 }}\n{more}"
    lesson = parse(f"{head}\nid = 'a'\ntitle = 'A'\n[[step]]\n{step}".encode(), "a.toml")
    check_lesson(lesson, "a.toml")
    return Exercise(lesson, lesson.steps[0], seed)


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("*a* **b** `c<d`", "<i>a</i> <b>b</b> <code>c&lt;d</code>"),
        ("$ε_train<e^(−2m)$", "ε<sub>train</sub>&lt;<i>e</i><sup>−2<i>m</i></sup>"),
        ("2 * 3 * 4, a*b*c, $5", "2 * 3 * 4, a*b*c, $5"),
        ("\\*a\\* <img>", "*a* &lt;img&gt;"),
    ],
)
def test_markup(source, html):
    assert MarkedText.of(source).html == html


def test_a_file_without_the_format_stays_plain():
    text = "*a* costs $5 or $6"
    assert as_html(wording(exercise(head="", text=text)).text) == text != wording(exercise(text=text)).text


def evaluate(text, value):
    return value_of(formula(text), SimpleNamespace(value=value))


FACTS = {"leaves": 6, "error": 0.1, "no.limit": math.inf, "panels.0.lambda": 2, "max": 3}
SOURCE = SimpleNamespace(
    value=FACTS.get, kind=lambda name: "share" if name == "error" else "count", choice={"world": "a and b"}.get
)


@pytest.mark.parametrize(
    ("text", "true"),
    [
        ("leaves <= 6 and error < 0.5 * error + 5.1 %", True),
        ("leaves <= 6 and error < 10%", False),
        ("3 / 30 == error and 3 * error == 30%", True),
        ("leaves^2 − 1 == max(max, 035)", True),
        ("no.limit > 2e13 and panels.0.lambda > -1", True),
        ("missing != 1", False),
        ("error ~= 11% and leaves ~= 6.3", True),
        ("error ~= 11.1%", False),
        ("leaves ~= 6.4", False),
        ("world == 'a and b' and world != 'box'", True),
    ],
)
def test_conditions(text, true):
    assert all(holds(clause, SOURCE) for clause in condition(text)) == true


@pytest.mark.parametrize("text", ["leaves", "1 < leaves < 9", "a < 1 or b < 1", "a is b", "a < 'box'", "(" * 999, "\0"])
def test_what_is_not_a_condition(text):
    with pytest.raises(ValueError, match="not a condition"):
        condition(text)


def test_a_formula_is_typed_as_a_share_a_count_or_a_number():
    texts = ("2 * error + 1%", "20%", "leaves - 1", 4.0, "0.5 * leaves", "leaves / 2", "error * leaves")
    kinds = ["share", "share", "count", "count", "number", "number", "number"]
    assert [kind_of(formula(text), SOURCE) for text in texts] == kinds


def test_formulas():
    assert evaluate("-2^2 + ln(a.b) * choose(5, 2)", {"a.b": math.e}.get) == 6
    assert evaluate("entropy(9, 5)", {}.get) == pytest.approx(0.940, abs=5e-4)  # Quinlan's weather data
    assert [evaluate(text, {}.get) for text in ("1 / 0", "9^9^9^9", "min(1, missing)")] == [None] * 3
    for text in ("__import__('os')", "[1]", "1 +", "a if b else c"):
        with pytest.raises(ValueError, match=r"formula|not allowed"):
            evaluate(text, {}.get)


def test_numbers_vary_with_the_seed_and_reach_the_scene():
    more = "numbers = { m = { from = 10, to = 40, step = 10 }, twice = '2 * m' }\nscene.data.examples = '{m}'"
    found = {
        (each.scene.data.examples, each.facts({}).value("twice"))
        for each in (exercise(more, seed=at) for at in range(30))
    }
    assert found == {(m, 2 * m) for m in (10, 20, 30, 40)}


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("numbers = { a = 'b', b = 'a' }", "must come before"),
        ("numbers.a = 'leafs'", "did you mean `leaves`"),
        ("numbers.a = { from = 3, to = 1 }", "not above"),
        ("shows = ['plane']", "closing = true"),
        ("cases = [{ data.noice = 0 }]", "cases"),
    ],
)
def test_mistakes_are_named(more, said):
    with pytest.raises(FileProblem, match=said):
        exercise(more)


def test_near_ties_and_growing_hints():
    made = exercise("hints = ['one', 'two']")
    holds = made.facts({}).holds
    assert holds("0.0521 ~= 0.0502 and 20% ~= 21%") and not holds("0.06 ~= 0.05") and not holds("1 < 2 and 20% ~= 22%")
    assert [made.further_hint({}, tries) for tries in (1, 2, 3, 9)] == ["", "one", "two", "two"]


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("13 leaves", "13"),
        ("about 16", "16"),
        ("It is about 12.5 per cent.", "12.5%"),
        ("m = 1e-3", "1e-3"),
        ("≈ −0.5 bits", "−0.5"),
        ("roughly .25", ".25"),
        ("3^10", "3^10"),
        ("3 or 4", "3 or 4"),
    ],
)
def test_words_round_a_number(typed, number):
    assert number_in(typed) == number
