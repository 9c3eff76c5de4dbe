"""A shipped lesson checks each comparison that it states, and gives away no answer that it hides."""

import re
import tomllib
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.definition.expressions import NAME
from guiapp.lessons.definition.facts import QUOTE
from guiapp.lessons.exercises.drawing import paper_step
from guiapp.lessons.exercises.student_seeds import exercises

COMPARING = re.compile(
    r"\b(optimistic|pessimistic|beats?|better|worse|wins|loses?|cheaper|close to|too (low|high)|far (above|below)"
    r"|(lower|higher|larger|smaller|wider|fewer|more|less)( [\w-]+){0,2} than|(is|are) (lower|higher|wider|nearer)"
    r"|fell|rose|fallen|risen|lowered|raised|went from)\b"
    r"|\bfrom \{[\w.]+\}( \w+)? to \{|\b(is|are|has|have) (only|still) \{|\bstill have\b"
)
NO_FACT = re.compile(
    r"^(If|When|Then|Suppose|Find|Get)\b|\b(on average|usually|tends? to|probably|often|likely|expect|can|may)\b",
    re.IGNORECASE,
)
"""A sentence that supposes, instructs or speaks of the average states nothing about the data shown."""
CLAIM_OF = tomllib.loads(Path(__file__).with_name("comparisons.toml").read_text(encoding="utf-8"))
NEEDS_NO_CLAIM = "always", "on average"


def steps_of(lesson):
    """The lesson's steps by name, such as "pruning.large", with its question for an exam paper."""
    steps = {step.id: step for step in lesson.steps} | ({"paper": paper_step(lesson)} if lesson.paper else {})
    return {f"{lesson.id}.{name}": step for name, step in steps.items()}


def texts(step):
    """All that a student can read in a step, but for the wrong choices, which are meant to be false."""
    yield from (step.title, step.text, *step.hints, *step.working)
    if step.predict:
        yield step.predict.ask
    if step.task:
        yield from (step.task.text, *(goal.hint for goal in step.task.goals))
    if question := step.question:
        yield from (question.ask, question.hint, *(slip.hint for slip in question.slips))
        for choice in question.choices:
            yield from (choice.text if choice.right else "", choice.hint, choice.working)
    if step.explain:
        yield from (step.explain.ask, step.explain.text)


def comparisons(step):
    """The sentences that state a comparison as a fact, and the answer to the prediction."""
    sentences = [sentence for text in texts(step) for sentence in re.split(r"(?<=[.?])\s+", text)]
    stated = [each for each in sentences if COMPARING.search(each) and not NO_FACT.search(each)]
    return stated + ([f"In fact: {step.predict.choices[step.predict.answer - 1]}"] if step.predict else [])


def checked_clauses(step):
    """The clauses of the step's claims, of its goals, and of the conditions under which a choice is right."""
    conditions = [*step.claims, *(goal.need for goal in (step.task.goals if step.task else ()))]
    conditions += [each.right for each in (step.question.choices if step.question else ()) if each.right is not True]
    return {clause for condition in filter(None, conditions) for clause in condition.split(" and ")}


def checked_names(step):
    """The facts and numbers that the step's conditions rest on."""
    names = set(re.findall(NAME, " ".join(checked_clauses(step))))
    for name, number in reversed(step.numbers.items()):
        formula = number if isinstance(number, str) else getattr(number, "formula", None)
        if name in names and formula:
            names |= set(re.findall(NAME, formula))
    return names


def unchecked(name, step):
    """The comparisons that are not paired with a claim of the step, or that quote an error which no condition names."""
    clauses, names = checked_clauses(step), checked_names(step)

    def is_checked(sentence):
        claims = [claim for words, claim in CLAIM_OF.get(name, {}).items() if words in sentence]
        are_made = all(claim in NEEDS_NO_CLAIM or clauses.issuperset(claim.split(" and ")) for claim in claims)
        errors = {fact for fact in QUOTE.findall(sentence) if fact.endswith("_error")}
        return claims and are_made and errors <= names

    return [sentence for sentence in comparisons(step) if not is_checked(sentence)]


@pytest.mark.parametrize("key", shipped())
def test_each_comparison_has_its_own_claim_or_holds_on_average(key):
    steps = steps_of(shipped()[key]).items()
    missing = [(name, sentence) for name, step in steps for sentence in unchecked(name, step)]
    assert not missing, "Give each a claim, and pair the two in comparisons.toml."


def test_every_listed_comparison_is_still_stated():
    steps = {name: step for lesson in shipped().values() for name, step in steps_of(lesson).items()}
    stated = {name: "\n".join(comparisons(steps[name])) for name in CLAIM_OF}
    assert [(name, words) for name, claims in CLAIM_OF.items() for words in claims if words not in stated[name]] == []


def test_a_comparison_that_loses_its_claim_is_found():
    step = steps_of(shipped()["pruning"])["pruning.large"]
    for claims in ((), ("leaves < 20",), step.claims[:-1], ("true_error > start.true_error", *step.claims[-1:])):
        assert unchecked("pruning.large", replace(step, claims=claims))


def test_a_new_comparison_is_found_in_a_hint_and_in_a_prediction():
    step = steps_of(shipped()["pruning"])["pruning.large"]
    assert unchecked("pruning.large", replace(step, hints=("The full tree does better.",)))
    assert unchecked("pruning.large", replace(step, predict=replace(step.predict, answer=3)))


def have_same_points(one, other):
    if one.page != other.page or one.page not in ("classify", "regression"):
        return False
    ours, theirs = one.data_on_show.training, other.data_on_show.training
    return np.array_equal(ours.X, theirs.X) and np.array_equal(ours.y, theirs.y)


@pytest.mark.parametrize("key", shipped())
def test_no_other_step_shows_the_curve_that_a_task_hides(key):
    for hiding, other in permutations([each for each in exercises(shipped()[key], 1) if not each.step.closing], 2):
        step = hiding.step
        if step.task and step.controls and any(part.endswith("_plot") for part in step.cover):
            assert not have_same_points(hiding.scene, other.scene), (step.id, other.step.id)


@pytest.mark.parametrize("key", shipped())
def test_no_closing_task_can_be_done_by_sliding_until_a_figure_reads_right(key):
    step = shipped()[key].steps[-1]
    assert not (step.task and step.controls and any(part.startswith("figure=") for part in step.shows))
