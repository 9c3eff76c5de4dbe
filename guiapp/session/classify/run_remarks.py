"""This module words a round of boosting or an epoch of the network, as a title and a few sentences."""

from typing import Any

from guiapp.model.core.hypothesis import Names
from guiapp.session.classify.runs import BoostingStage, RunCurves, RunStage
from guiapp.session.text.metrics import best_word, metric_text
from guiapp.session.text.phrases import number, shortened

NO_POINTS = "There are no training points", "Paint some, or lower the validation share."
_NO_BETTER = "No stump does better than a coin on these weights (ε = ½), so boosting stops."


def round_remark(stage: BoostingStage, rounds: int, features: Names) -> tuple[str, str]:
    """Return a title and a remark about the round on show. `rounds` is the number that the learner is set to."""
    if stage.weighted_error is None:
        start = "All points have the same weight. Each round adds one stump, then gives its mistakes more weight."
        return "Before the first round", start if stage.run.last else _NO_BETTER
    names = tuple(type(name)(shortened(name, 24)) for name in features)  # A yes/no feature stays one.
    stump = stage.shown.stump_text(stage.done - 1, names)
    title, opening = f"Round {stage.done:,} of {stage.run.last:,}", f"The new stump says {stump}."
    if not stage.weighted_error:
        return title, f"{opening} It makes no mistakes (ε = 0), so it decides alone and boosting stops."
    error, vote = f"ε\u00a0=\u00a0{stage.weighted_error:.4f}", f"α\u00a0=\u00a0{stage.vote:.4f}"
    arithmetic = f"Its weighted error is {error}, so its vote, ½·ln((1\u00a0−\u00a0ε)/ε), is {vote}."
    if stage.done == stage.run.last < rounds:
        outcome = _NO_BETTER
    else:
        outcome = f"Its mistakes now hold half the weight. The least margin is {number(stage.least_margin, 2)}."
    return title, f"{opening} {arithmetic} {outcome}"


def epoch_remark(stage: RunStage[Any], curves: RunCurves | None) -> tuple[str, str]:
    if not stage.done:
        return "Before the first epoch", "The weights are random. Each epoch moves them downhill on the loss."
    title = f"Epoch {stage.done:,} of {stage.run.last:,}"
    if stage.shown.note:  # The training has diverged.
        return title, stage.shown.note
    if not curves:
        return title, ""
    best, errors = curves.errors.best, curves.errors.validation
    if best is None or errors is None:
        return title, "Stopping early needs validation points. Raise the validation share."
    metric = curves.errors.metric
    at_best = errors[int(best) - 1]
    least = f"Validation {metric.name} is {best_word(metric)} at epoch {best:,}, with {metric_text(metric, at_best)}."
    if stage.done == best:
        return title, f"{least} Stopping early keeps these weights."
    if best < stage.done <= len(errors) and metric.loss(now := errors[stage.done - 1]) > metric.loss(at_best):
        change = "fallen" if metric.larger_is_better else "risen"
        return title, f"{least} Since then it has {change} to {metric_text(metric, now)}."
    if stage.unfinished:
        return title, least
    return title, f"{least} Press play to watch the network train."
