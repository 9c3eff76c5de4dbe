"""This module implements reduced-error pruning."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import as_examples
from guiapp.model.learners.trees.stages import Stages
from guiapp.model.learners.trees.tree import Stop, Tree
from guiapp.model.progress import checkpoint


class PruningStep(NamedTuple):
    node: int
    subtree_mistakes: int
    """The subtree, as earlier steps have left it, gets this many validation points wrong."""
    leaf_mistakes: int
    """One leaf with the node's training majority gets this many validation points wrong."""
    pruned: bool
    reached: int
    """This many validation points reach the node."""


class Pruning(Stages):
    """Pruning leads from the tree as it was given (`full`) to `tree`, and visits one inner node in each step."""

    def __init__(self, full: Tree, steps: tuple[PruningStep, ...]) -> None:
        self.steps = steps
        pruned = {step.node: number for number, step in enumerate(steps, 1) if step.pruned}
        closes = np.full(len(full.grown), len(steps) + 1)
        closes[list(pruned)] = list(pruned.values())
        # A split goes when its node, or any above it, is pruned.
        closes = full.grown.down_paths(np.minimum, closes)
        super().__init__(full, len(steps), Stop.PRUNED, closes=closes[full.inner_nodes])

    @cached_property
    def tree(self) -> Tree:
        return self.tree_after(self.last)


def prune(tree: Tree, X_val: ArrayLike, y_val: ArrayLike, ties_prune: bool = True) -> Pruning:
    """Visit each inner node, children first, and make it a leaf unless its subtree makes fewer validation mistakes."""
    if not isinstance(tree, Tree):
        raise ValueError(f"only a fitted tree can be pruned, not a {type(tree).__name__}")
    nodes = tree.grown
    counts = nodes.count(*as_examples(X_val, y_val, tree.feature_count))
    reached, left = counts.sum(axis=1).tolist(), tree.left.tolist()
    mistakes = nodes.wrong(counts).tolist()

    steps = []
    for node in nodes.children_first[tree.split[nodes.children_first]].tolist():
        checkpoint()
        as_subtree, as_leaf = mistakes[left[node]] + mistakes[left[node] + 1], mistakes[node]
        pruned = as_leaf <= as_subtree if ties_prune else as_leaf < as_subtree
        mistakes[node] = as_leaf if pruned else as_subtree
        steps.append(PruningStep(node, as_subtree, as_leaf, pruned, reached[node]))
    return Pruning(tree, tuple(steps))
