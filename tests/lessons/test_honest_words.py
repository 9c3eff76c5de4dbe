"""A shipped lesson checks each comparison that it states, and gives away no answer that it hides."""

import re
from itertools import permutations

import numpy as np
import pytest
from msgspec.structs import replace

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.definition.expressions import NAME
from guiapp.lessons.definition.facts import QUOTE
from guiapp.lessons.exercises.student_seeds import exercises

COMPARING = re.compile(
    r"\b(optimistic|pessimistic|beats?|better|worse|wins|loses?|(lower|higher|larger|smaller|wider|fewer) than"
    r"|fell|rose|lowered|raised|went from|too (low|high)|far (above|below)|(is|are) only)\b"
)
ON_AVERAGE = re.compile(r"\b(on average|usually|tends? to|probably|often|likely|expect|can|may)\b", re.IGNORECASE)


def comparisons(step):
    """The sentences that state a comparison as a fact."""
    stated = [step.text, *step.working]
    if step.explain:
        stated += [step.explain.ask, step.explain.text]
    sentences = [sentence for text in stated for sentence in re.split(r"(?<=[.?])\s+", text)]
    return [each for each in sentences if COMPARING.search(each) and not ON_AVERAGE.search(each)]


def checked_names(step):
    """The facts and numbers that the step's conditions rest on."""
    conditions = [*step.claims, *(goal.need for goal in (step.task.goals if step.task else ()))]
    conditions += [each.right for each in (step.question.choices if step.question else ()) if each.right is not True]
    names = set(re.findall(NAME, " ".join(filter(None, conditions))))
    for name, number in reversed(step.numbers.items()):
        formula = number if isinstance(number, str) else getattr(number, "formula", None)
        if name in names and formula:
            names |= set(re.findall(NAME, formula))
    return names


def unchecked(step):
    """The comparisons in a step that checks nothing, or that quote an error which no condition names."""
    has_claim = step.claims or (step.closing and step.question and step.question.choices)
    names = checked_names(step)
    return [
        sentence
        for sentence in comparisons(step)
        if not has_claim or any(name.endswith("_error") and name not in names for name in QUOTE.findall(sentence))
    ]


@pytest.mark.parametrize("key", shipped())
def test_each_comparison_has_a_claim_or_holds_on_average(key):
    assert [(step.id, sentence) for step in shipped()[key].steps for sentence in unchecked(step)] == []


def test_a_comparison_that_loses_its_claim_is_found():
    step = next(step for step in shipped()["pruning"].steps if step.id == "large")
    assert unchecked(replace(step, claims=())) and unchecked(replace(step, claims=("leaves < 20",)))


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
