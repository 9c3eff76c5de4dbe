"""This module words an update of the perceptron or an epoch of logistic regression, as a title and a few sentences."""

import math

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.learners.linear.mistake_bound import MistakeBound
from guiapp.model.learners.linear.perceptron import TrainedPerceptron, Update
from guiapp.session.classify.linear import LogisticStage, PerceptronStage
from guiapp.session.classify.run_remarks import NO_POINTS
from guiapp.session.classify.runs import RunCurves
from guiapp.session.text.phrases import counted, number

_ONE_CLASS = "The training points have only one class", "So it says that class everywhere. Paint the other class too."
_MOST_WRITTEN = 3
"""Only this many of a vector's entries are written out."""


def _vector(values: Floats) -> str:
    entries = [number(value) for value in values[:_MOST_WRITTEN].round(10)]
    return f"({', '.join([*entries, '…'] if len(values) > _MOST_WRITTEN else entries)})"


def update_remark(stage: PerceptronStage, curves: RunCurves | None) -> tuple[str, str]:
    """Return a title, the arithmetic of the update on show, and how the whole run ends."""
    run, update = stage.run, stage.update
    if not run.has_both_classes:
        return _ONE_CLASS if len(run.training) else NO_POINTS
    ending = _ending(run, curves.mistake_bound if curves else None)
    if update is None:
        rule = "It takes the points in order. Where y(w·x\u00a0+\u00a0b)\u00a0≤\u00a00, it adds y·x to w and y to b."
        return "Before the first update", f"The weights w and the bias b start at 0. {rule}\n{ending}"
    title = f"Update {stage.shown.updates:,} of {run.updates:,}, in epoch {update.epoch:,}"
    return title, f"{_arithmetic(update, not run.scaling.is_identity)}\n{ending}"


def _arithmetic(update: Update, standardised: bool) -> str:
    x, before, after = (_vector(each[:-1]) for each in (update.terms, update.before, update.after))
    bias, new_bias = (number(each[-1], 8) for each in (update.before, update.after))
    sign, bias_sign = "+" if update.sign > 0 else "−", "−" if update.before[-1] < 0 else "+"
    point = f"Lit point, standardised: x = {x}" if standardised else f"Lit point: x = {x}"
    return (
        f"{point}, y\u00a0=\u00a0{sign}1\n"
        f"y(w·x + b) = {sign}({before}·x {bias_sign} {bias.lstrip('−')}) = {number(round(update.margin, 10))} ≤ 0\n"
        f"w ← w {sign} x = {after};  b ← b {sign} 1 = {new_bias}"
    )


def _ending(run: TrainedPerceptron, bound: MistakeBound | None) -> str:
    if run.settled:
        ending = f"It settles after {counted(run.updates, 'update')}."
    else:
        ending = f"It has not settled by epoch {run.last:,}."
    if bound is None or bound.separable is None:
        return ending
    if not bound.separable:
        return "No line separates the training points, so it never settles."
    if bound.most_updates is None:
        return f"{ending} A line separates the points, by a margin too small to measure."
    most = number(math.floor(bound.most_updates * (1 + 1e-9)))
    return f"{ending} The bound (R/γ)² = ({number(bound.radius)}/{number(bound.margin)})² allows {most}."


def logistic_remark(stage: LogisticStage, curves: RunCurves | None) -> tuple[str, str]:
    """Return a title, the weights on show, and what the descent does."""
    shown = stage.shown
    if not shown.has_both_classes:
        return _ONE_CLASS if len(shown.training) else NO_POINTS
    if not stage.done:
        start = "The weights start at 0, so every point has P(+) = ½, and the log loss is ln\u00a02\u00a0=\u00a00.693."
        return "Before the first epoch", start
    title = f"Epoch {stage.done:,} of {stage.run.last:,}: the log loss is {number(stage.loss)}"
    model = f"P(+) = sigmoid(w·x + b), with w = {_vector(shown.weights)} and b = {number(round(shown.bias, 10))}"
    features = "." if shown.scaling.is_identity else ", for standardised x."
    if stage.separates:
        outcome = "This line separates the training points, so larger weights always lower the loss. It has no minimum."
    else:
        outcome = _course(curves.losses["training"]) if curves and curves.losses else ""
    return title, f"{model}{features} {outcome}".strip()


def _course(losses: Floats) -> str:
    """Say what the loss does over the whole run."""
    rises = int(np.count_nonzero(np.diff(losses) > 1e-9))
    if losses[-1] > losses[0] * 1.01:
        return f"The loss ends above its start, at {number(losses[-1])}. Lower the learning rate."
    if rises:
        return f"The loss rises in {rises:,} of the epochs. A large rate, small batches or momentum can do that."
    if losses[len(losses) // 2] - losses[-1] > 1e-3 * losses[-1]:
        return "The loss never rises, and it still falls in the second half of the run."
    return "The loss never rises, and it hardly changes in the second half of the run."
