"""Every try at a closing question is on new data, and its mark needs a run of right answers."""

import itertools
import math
import random
import secrets
from collections.abc import Sequence

from guiapp.lessons.definition.lesson import Step
from guiapp.lessons.exercises.exercise import Exercise, Solution
from guiapp.lessons.work.hand_in import Attempt, StepWork

_GUESSED_TRIES, _GUESSERS_PASSING = 30, 0.1
"""A run of choices is so long that, in this many tries, less than this share of those who guess will pass."""


def miss_ends_run(step: Step) -> bool:
    """Return whether the right answers must come in a row. Typed numbers need not, because they are hard to guess."""
    return bool(step.in_a_row or not step.question or step.question.choices)


def needed(step: Step) -> int:
    """Return how many right answers earn the mark. Misses never change it."""
    if given := step.in_a_row or step.right_answers:
        return given
    choices = len(step.question.choices) if step.question else 0
    if choices < 2:
        return 2
    # A guesser begins a new run after each miss.
    least_runs = _GUESSED_TRIES * (1 - 1 / choices) / _GUESSERS_PASSING
    return next(count for count in itertools.count(2) if _runs(count, choices, len(_essential(step))) > least_runs)


def _essential(step: Step) -> set[str]:
    choices = step.question.choices if step.question else ()
    return {str(number) for number, choice in enumerate(choices, 1) if choice.essential}


def _runs(length: int, choices: int, essential: int) -> int:
    """Count the runs of right choices that hold every essential one, by inclusion and exclusion."""
    return sum((-1) ** out * math.comb(essential, out) * (choices - out) ** length for out in range(essential + 1))


def next_choice(step: Step, answers: Sequence[str], rng: random.Random) -> int:
    """Pick the choice to be right next, from 0. All runs that hold every essential choice are equally likely."""
    assert step.question
    choices, unmet = len(step.question.choices), _essential(step) - set(answers)
    later = max(needed(step) - len(answers) - 1, len(unmet) - 1, 0)
    weights = [_runs(later, choices, len(unmet - {str(at + 1)})) for at in range(choices)]
    return rng.choices(range(choices), weights)[0]


def next_question(exercise: Exercise, run: Sequence[Attempt]) -> Exercise:
    """Return the step on new data, to follow the right answers so far."""
    step, start = exercise.step, random_draw()
    if step.question and step.question.choices:
        answers = [attempt.answer for attempt in run]
        start = start * len(step.question.choices) + next_choice(step, answers, secrets.SystemRandom())
    # Where a miss costs nothing, one number could be typed until it had been right often enough.
    previous = [Solution(each.changes, each.answer) for each in (run[-1:] if miss_ends_run(step) else run)]
    return exercise.fresh(start, [attempt.draw for attempt in run], previous, marked=True)[0]


def standing(step: Step, work: StepWork) -> str:
    """Return the rule, and how far the student has come."""
    count = f"Closing question: {len(work.streak)} of {needed(step)} right"
    if not miss_ends_run(step):
        return f"{count}. Every try has new data. A wrong answer takes nothing away."
    return (
        f"{count} in a row. Every try has new data. "
        "A wrong answer starts the count again, but the number that you need stays the same."
    )


def random_draw() -> int:
    """Return a draw that does not follow from the name, so that deleting progress brings no seen question back."""
    return 1 + secrets.randbelow(2**30)


def after_try(step: Step, work: StepWork, attempt: Attempt | None) -> StepWork:
    """Return the work after a right answer, or after a miss if the attempt is None. Either uses up the data."""
    work = work.edited(tries=work.tries + 1, draw=0, changes={}, answer="")
    if attempt is None:
        kept = () if miss_ends_run(step) else work.streak
        return work.but(streak=kept, misses=work.misses + 1, wrong_tries=work.wrong_tries + 1)
    return completed(step, work.but(streak=(*work.streak, attempt)))


def completed(step: Step, work: StepWork) -> StepWork:
    """Return the work as solved if its run is long enough, and otherwise as it is."""
    if work.passed or len(work.streak) < needed(step):
        return work
    attempt = work.streak[-1]
    return work.edited(
        passed=True,
        run_length=len(work.streak),
        draw=attempt.draw,
        changes=attempt.changes,
        answer=attempt.answer,
        evidence=attempt.evidence,
    )
