"""This module implements cost-complexity pruning. The cost of a tree is its training error + α·leaves."""

from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.learners.trees.nodes import Nodes
from guiapp.model.learners.trees.stages import Stages, TreesAt, change_by_split
from guiapp.model.learners.trees.tree import Stop, Tree
from guiapp.model.progress import checkpoint


class Link(NamedTuple):
    """This is a node as it is cut. Its link is (leaf_mistakes − subtree_mistakes) / m / (leaves − 1)."""

    node: int
    leaf_mistakes: int
    subtree_mistakes: int
    leaves: int


def cut_alphas(nodes: Nodes, split: Bools) -> Floats:
    """Return the α from which each node in `split` is split no longer, and 0 for the other nodes.

    This is Breiman's loop: work out every node's link, cut all the weakest, and repeat. `live` holds the splits that
    are left, from left to right. A subtree's splits then lie together, so its sums are differences of running sums.
    """
    first, stop = nodes.span
    m, alphas, live = int(nodes.counts[0].sum()), np.zeros(len(nodes)), split.nonzero()[0]
    saves = -change_by_split(nodes, nodes.wrong(nodes.counts), live)
    # A split's place is the number of the first leaf on its right.
    place = first[nodes.left[live] + 1]
    order = place.argsort()
    live, saves, place = live[order], saves[order], place[order]
    low, high = place.searchsorted(first[live], "right"), place.searchsorted(stop[live])
    while len(live):
        checkpoint()
        saved = np.append(0, saves.cumsum())
        # One division of whole numbers, so that equal fractions are equal.
        links = (saved[high] - saved[low]) / ((high - low) * max(m, 1))
        weakest = links == links.min()
        covered = np.bincount(low[weakest], minlength=len(saved)) - np.bincount(high[weakest], minlength=len(saved))
        kept = covered.cumsum()[:-1] == 0
        alphas[live[~kept]] = links.min()
        renumbered = np.append(0, kept.cumsum())
        live, saves, low, high = live[kept], saves[kept], renumbered[low[kept]], renumbered[high[kept]]
    return alphas


class CostComplexityPath(Stages):
    """`trees[i]` is the smallest tree of least cost for α from `alphas[i]` up to the next. The last is the root."""

    def __init__(self, full: Tree) -> None:
        cut_at = cut_alphas(full.grown, full.split)[full.inner_nodes]
        self.alphas: Floats = np.unique(np.append(0.0, cut_at))
        super().__init__(full, len(self.alphas) - 1, Stop.PRUNED, closes=self.alphas.searchsorted(cut_at))
        self.trees = TreesAt(self, np.arange(len(self.alphas)))

    def tree_for(self, alpha: float) -> Tree:
        if not alpha >= 0:
            raise ValueError(f"alpha must be at least 0, not {alpha!r}")
        return self.trees[int(self.alphas.searchsorted(alpha, "right")) - 1]

    def tree_before(self, step: int) -> Tree:
        """Return the tree that a step cuts. Step 0 cuts the splits of the full tree that save no mistakes."""
        return self.trees[step - 1] if step else self.full

    def links(self, step: int) -> list[Link]:
        """Return the weakest links that this step cuts, top down. One that lies within another is left out."""
        nodes, before, after = self.full.grown, self.tree_before(step), self.trees[step]
        wrong, leaves = nodes.wrong(nodes.counts), before.leaves[nodes.span[0][before.leaves].argsort()]
        cut = after.nodes[before.split[after.nodes] & ~after.split[after.nodes]]
        low, high = (nodes.span[0][leaves].searchsorted(end[cut]) for end in nodes.span)
        mistakes: Ints = np.append(0, wrong[leaves].cumsum())
        columns = cut, wrong[cut], mistakes[high] - mistakes[low], high - low
        return list(map(Link, *(column.tolist() for column in columns)))


def middle_alphas(alphas: Floats) -> Floats:
    """Return an α inside each tree's range, which is the geometric mean of its ends.

    The first range starts at 0 and the last has no end. They get half and twice their one other end, and at most ½.
    """
    if len(alphas) == 1:
        return np.array([0.5])
    return np.concatenate([alphas[1:2] / 2, np.sqrt(alphas[1:-1] * alphas[2:]), np.minimum(2 * alphas[-1:], 0.5)])


def cost_complexity(tree: Tree) -> CostComplexityPath:
    if not isinstance(tree, Tree):
        raise ValueError(f"only a fitted tree can be pruned, not a {type(tree).__name__}")
    return CostComplexityPath(tree)
