"""One trial of a Bounds experiment, drawn again from its seed and laid out on the fruit plane."""

from dataclasses import dataclass

import numpy as np

from guiapp.model.theory.experiments.histogram import Histogram
from guiapp.model.theory.experiments.survival import TRUTH
from guiapp.session.bounds.runs import SURVIVAL_EXPERIMENTS, learning_of, means_of, survival_of
from guiapp.session.bounds.state import BoundsState
from guiapp.session.experiments.trials import Trial, learning_trial, on_plane, rects


def chosen_trial(state: BoundsState) -> Trial:
    if state.experiment in SURVIVAL_EXPERIMENTS:
        return _survival_trial(state)
    return learning_trial(learning_of(state), state.shown_trial)


@dataclass(frozen=True, eq=False)
class BestOfManyTrial:
    number: int
    histogram: Histogram
    """It counts every hypothesis's training error. Its limit is the true error that they share."""
    best: float


def chosen_best_of_many(state: BoundsState) -> BestOfManyTrial:
    number = state.shown_trial
    errors = means_of(state).training_errors(range(number, number + 1))[0]
    return BestOfManyTrial(
        number, Histogram.of(errors, state.true_error, 1 / state.m, ties_fail=True), float(errors.min())
    )


def _survival_trial(state: BoundsState) -> Trial:
    (survival, m), number = survival_of(state), state.shown_trial
    x, y, positive = (values[0, :m] for values in survival.examples(range(number, number + 1)))
    mistakes = survival.mistakes(number)[:m]
    if state.experiment == "union":
        ruled_out, wrong = mistakes.any(0), np.zeros(m, dtype=bool)
    else:
        ruled_out, wrong = np.zeros(1, dtype=bool), mistakes[:, 0]
    return Trial(
        number,
        on_plane(np.column_stack([x, y])),
        positive.astype(bool),
        wrong,
        on_plane(TRUTH.outline()),
        rects(survival.boxes[~ruled_out]),
        state.bad_error,
        rects(survival.boxes[ruled_out]),
    )
