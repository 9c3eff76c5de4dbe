"""This module words a descent of a line's loss, as a title and a few sentences."""

from guiapp.session.regression.descent import NEAR, DescentRun, Outcome
from guiapp.session.text.phrases import counted, number, percent

_NARROW = 5
"""A valley that is more than this many times as long as it is wide is worth a remark."""


def descent_remark(run: DescentRun, step: int) -> tuple[str, str]:
    """Return a title for the step on show, and what the whole descent does."""
    outcome = run.outcome
    if run.last == 1 and not step and outcome is not Outcome.DIVERGES:  # One step to come shows nothing of the pace.
        least = number(run.valley.least_loss)
        return "The starting line", f"Its loss is {number(run.losses[0])}, where the least is {least}."
    if outcome is Outcome.STAYS:
        sentences = ["It starts at the best line, where the gradient is zero. Click the map to start elsewhere."]
    elif outcome is Outcome.DIVERGES:
        sentences = [_divergence(run)]
    else:
        sentences = [_cause(run), _ending(run)]
    verb = "is still descending" if outcome is Outcome.DESCENDS else outcome.value
    return f"Step {step:,} of {run.last:,}: it {verb}", " ".join(filter(None, sentences))


def _divergence(run: DescentRun) -> str:
    if run.uses_mini_batches:
        return f"The loss grows from {number(run.losses[0])} to {number(run.losses[-1])}. Lower the learning rate."
    formula = "2(1\u00a0+\u00a0momentum)/λ" if run.descent.momentum else "2/λ"
    return (
        f"The steps overshoot the valley by more and more. The rate must be below {formula} = "
        f"{number(run.rate_limit)}, where λ is the loss's steepest curvature."
    )


def _cause(run: DescentRun) -> str:
    if run.outcome is Outcome.WANDERS:
        batch = counted(run.descent.batch or 0, "point")
        return f"Each step sees only {batch}, and the loss rises at {run.rises:,} of the steps."
    if run.outcome is Outcome.ZIGZAGS:
        return f"It crosses the valley {run.crossings:,} times, and diverges above a rate of {number(run.rate_limit)}."
    if run.outcome is Outcome.OVERSHOOTS:
        return f"Momentum carries it uphill at {run.rises:,} of the steps."
    if run.outcome is not Outcome.CRAWLS:
        return ""
    gentle, steep = run.valley.curvatures()[0]
    if run.valley.variance and steep > _NARROW**2 * gentle:
        return f"The valley is narrow, so the rate must stay below {number(run.rate_limit)}. Standardise x."
    if run.uses_mini_batches:
        return "Its steps are short."
    if run.descent.learning_rate > run.rate_limit / 2:
        return f"It gains little at each step, and diverges above a rate of {number(run.rate_limit)}."
    return f"Its steps are short. The rate could rise towards {number(run.rate_limit)}."


def _ending(run: DescentRun) -> str:
    if run.starts_at_bottom:
        return "It started at the best line."
    if run.arrival is not None:
        return f"From step {run.arrival:,} on, it has come at least {percent(1 - NEAR, 0)} of the way to the best line."
    return f"It ends at a loss of {number(run.losses[-1])}, where the least is {number(run.valley.least_loss)}."
