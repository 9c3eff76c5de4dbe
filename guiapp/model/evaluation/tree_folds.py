"""The folds of a tree learner, grown side by side.

It equals running `learner.sweep(others)` on each fold in turn. Folds of one size make one batch of trees. Each held-out
point starts at the root of its own tree, and a split's change to the mistakes counts from its size on.
"""

from collections.abc import Sequence

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.core.sweep import Size
from guiapp.model.evaluation.results import Confusion, MeanErrors, Results
from guiapp.model.learners.trees import TreeLearner
from guiapp.model.learners.trees.growing import grow
from guiapp.model.learners.trees.nodes import Nodes
from guiapp.model.learners.trees.stages import change_by_split
from guiapp.model.processes.parallel import in_parallel

_VALUES_IN_A_BATCH = 100_000


def tree_fold_results(
    learner: TreeLearner, X: Floats, y: Bools, numbers: Ints, sizes: Sequence[Size], needs: type[Results]
) -> MeanErrors | Confusion:
    """Return the mean errors or the confusion matrices as (folds, sizes) arrays, given each example's fold."""
    counts = np.bincount(numbers)
    misses, false_alarms = np.empty((2, len(counts), len(sizes)))
    batches, rules = _batches(counts, X.size), learner.rules_for(sizes)

    def mistakes_in(folds: Ints) -> tuple[Floats, Floats]:
        held = numbers == folds[:, None]
        others = (~held).nonzero()[1].reshape(len(folds), -1)
        nodes = grow(X.take(others, axis=0), y.take(others), rules)
        tree, rows = held.nonzero()
        negatives, positives = nodes.count(X.take(rows, axis=0), y.take(rows), tree).T
        stage, at = learner.stages(nodes, sizes)
        return (
            _sum_over_leaves(nodes, np.where(nodes.label, 0, positives), stage, at),
            _sum_over_leaves(nodes, np.where(nodes.label, negatives, 0), stage, at),
        )

    for folds, mistakes in zip(batches, in_parallel(mistakes_in, batches, learner.sharing), strict=True):
        misses[folds], false_alarms[folds] = mistakes
    if needs is MeanErrors:
        return MeanErrors((misses + false_alarms) / counts[:, None])
    in_fold = np.bincount(numbers, y)[:, None]
    return Confusion.of_mistakes(misses, false_alarms, in_fold, counts[:, None] - in_fold)


def _batches(counts: Ints, values: int) -> list[Ints]:
    """Group the folds so that those in a batch have the same number of examples, and fit in memory together."""
    at_once = max(1, _VALUES_IN_A_BATCH // values)
    alike = (np.flatnonzero(counts == count) for count in np.unique(counts))
    return [folds[start : start + at_once] for folds in alike for start in range(0, len(folds), at_once)]


def _sum_over_leaves(nodes: Nodes, amount: Ints, stage: Ints, at: Ints) -> Floats:
    """Return the (trees, sizes) sums of a node's amount. Node i exists from `stage[i]` on; size j is stage `at[j]`."""
    stages = max(stage.max(), at.max()) + 1
    cell = nodes.root[nodes.inner] * stages + stage[nodes.left[nodes.inner]]
    changes = np.bincount(cell, change_by_split(nodes, amount, nodes.inner), nodes.trees * stages)
    return amount[: nodes.trees, None] + changes.reshape(nodes.trees, stages).cumsum(axis=1)[:, at]
