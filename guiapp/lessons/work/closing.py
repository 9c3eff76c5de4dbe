"""Every try at a closing question is on new data, and its mark needs several right answers in a row."""

import secrets

from guiapp.lessons.definition.lesson import Step
from guiapp.lessons.work.hand_in import Attempt, StepWork

_LEAST_ODDS = 60
"""The odds against guessing a whole run of choices are at least this."""
_MOST_EXTRA = 3


def needed(step: Step, misses: int) -> int:
    """Return how many right answers in a row earn the mark. Every second miss adds one, to hinder guessing."""
    choices = len(step.question.choices) if step.question else 0
    usual = next(count for count in range(2, 7) if choices**count >= _LEAST_ODDS) if choices > 1 else 2
    return (step.in_a_row or usual) + min(misses // 2, _MOST_EXTRA)


def standing(step: Step, work: StepWork) -> str:
    done, count = len(work.streak), needed(step, work.misses)
    return f"Closing question: {done} of {count} right in a row. Every try has new data."


def random_draw() -> int:
    """Return a draw that does not follow from the name, so that deleting progress brings no seen question back."""
    return 1 + secrets.randbelow(2**30)


def after_try(step: Step, work: StepWork, attempt: Attempt | None) -> StepWork:
    """Return the work after a right answer, or after a miss if the attempt is None. Either uses up the data."""
    work = work.edited(tries=work.tries + 1, draw=0, changes={}, answer="")
    if attempt is None:
        return work.but(streak=(), misses=work.misses + 1, wrong_tries=work.wrong_tries + 1)
    work = work.but(streak=(*work.streak, attempt))
    if len(work.streak) < needed(step, work.misses):
        return work
    return work.but(
        passed=True,
        run_length=len(work.streak),
        draw=attempt.draw,
        changes=attempt.changes,
        answer=attempt.answer,
        evidence=attempt.evidence,
    )
