"""Every try at a closing question is on new data, and its mark needs several right answers in a row."""

import secrets

from guiapp.lessons.definition.lesson import Step
from guiapp.lessons.work.hand_in import Attempt, StepWork

_LEAST_ODDS = 240
"""With these odds against guessing a whole run of choices, fewer than one guesser in ten passes in 30 tries."""


def needed(step: Step) -> int:
    """Return how many right answers in a row earn the mark. Misses never change it."""
    choices = len(step.question.choices) if step.question else 0
    usual = next(count for count in range(2, 9) if choices**count >= _LEAST_ODDS) if choices > 1 else 2
    return step.in_a_row or usual


def standing(step: Step, work: StepWork) -> str:
    """Return the rule, and how far the student has come."""
    return (
        f"Closing question: {len(work.streak)} of {needed(step)} right in a row. Every try has new data. "
        "A wrong answer starts the count again, but the number that you need stays the same."
    )


def random_draw() -> int:
    """Return a draw that does not follow from the name, so that deleting progress brings no seen question back."""
    return 1 + secrets.randbelow(2**30)


def after_try(step: Step, work: StepWork, attempt: Attempt | None) -> StepWork:
    """Return the work after a right answer, or after a miss if the attempt is None. Either uses up the data."""
    work = work.edited(tries=work.tries + 1, draw=0, changes={}, answer="")
    if attempt is None:
        return work.but(streak=(), misses=work.misses + 1, wrong_tries=work.wrong_tries + 1)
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
