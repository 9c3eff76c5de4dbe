"""The same experiments at many sizes: error and bound against m, and the best gap against |H|."""

from dataclasses import dataclass, replace

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.progress import part
from guiapp.model.theory import bounds
from guiapp.model.theory.experiments.learning import BoxLearning
from guiapp.model.theory.experiments.means import SampleMeans
from guiapp.session.bounds.runs import gap_bound, learning_of
from guiapp.session.bounds.state import MOST_EXAMPLES, MOST_HYPOTHESES, BoundsState
from guiapp.session.cache import cached
from guiapp.session.experiments.trials import SWEEP_TRIALS

EXAMPLES = np.geomspace(5, MOST_EXAMPLES, 13).round().astype(np.intp)
HYPOTHESES = np.geomspace(1, MOST_HYPOTHESES, 9).round().astype(np.intp)


@dataclass(frozen=True, eq=False)
class ErrorsByExamples:
    """Each error is a mean over SWEEP_TRIALS trials at each m."""

    m: Ints
    training: Floats
    true: Floats
    bound: Floats


@dataclass(frozen=True, eq=False)
class GapsByHypotheses:
    hypotheses: Ints
    gap: Floats
    """The mean over SWEEP_TRIALS trials."""
    bound: Floats


def errors_by_examples(state: BoundsState) -> ErrorsByExamples:
    training, true = _mean_errors(replace(learning_of(state), m=1))
    return ErrorsByExamples(EXAMPLES, training, true, training + [gap_bound(state, m) for m in EXAMPLES.tolist()])


def gaps_by_hypotheses(state: BoundsState) -> GapsByHypotheses:
    experiments = (SampleMeans(state.m, state.true_error, size, state.seed) for size in HYPOTHESES.tolist())
    gaps = [np.concatenate(list(means.run(SWEEP_TRIALS))).mean() for means in experiments]
    limits = [bounds.agnostic(0, state.m, ln_h, state.delta) for ln_h in np.log(HYPOTHESES)]
    return GapsByHypotheses(HYPOTHESES, np.array(gaps), np.array(limits))


@cached(16)
def _mean_errors(learning: BoxLearning) -> Floats:
    """Return the mean training and true errors, (2, sizes). They do not change when m, δ or ε moves."""
    totals = np.zeros((2, len(EXAMPLES)))
    for index, m in enumerate(EXAMPLES.tolist()):
        with part(index, len(EXAMPLES)):
            for chunk in replace(learning, m=m).run(SWEEP_TRIALS):
                totals[:, index] += chunk.training.sum(), chunk.true.sum()
    totals /= SWEEP_TRIALS
    totals.flags.writeable = False
    return totals
