"""The two tree learners differ only in the directions that they try."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, Ints, as_points
from guiapp.model.core.learner import Card, Learner
from guiapp.model.core.sweep import Size, Tally
from guiapp.model.learners.trees import by_hand
from guiapp.model.learners.trees.growing import grow
from guiapp.model.learners.trees.nodes import Nodes, Rules
from guiapp.model.learners.trees.scan import CRITERIA
from guiapp.model.learners.trees.stages import TreeSweep, change_by_split
from guiapp.model.learners.trees.tree import Line, Stop, Tree
from guiapp.model.learners.trees.votes import votes_at
from guiapp.model.learners.trees.weakest_links import cost_complexity, cut_alphas, middle_alphas
from guiapp.model.progress import part
from guiapp.model.settings import Setting

_VALUES_IN_A_BATCH = 100_000

MAX_DEPTH = Setting(
    "Maximum depth", "The most tests on the way from the root to a leaf.", 0, 20, open_ended=True, none="no limit"
)
ALPHA = Setting(
    "Leaf cost α",
    "Prunes the tree to the least training error + α·leaves. At 0 it is not pruned.",
    0,
    0.5,
    1e-4,
    log=True,
    open_ended=True,
    rare=True,
)
_SIZES = (("max_depth", "By depth"), ("alpha", "By α"))


class TreeLearner(Learner, frozen=True):
    oblique: ClassVar[bool] = False

    max_depth: Annotated[int | None, MAX_DEPTH] = None
    min_leaf: Annotated[
        int,
        Setting(
            "Minimum leaf", "No split may leave fewer training points than this on a side.", 1, 50, open_ended=True
        ),
    ] = 1
    max_accuracy: Annotated[
        float,
        Setting(
            "Maximum accuracy",
            "A node stays a leaf once its majority is at least this share of its training points.",
            0.5,
            1.0,
            0.01,
            percent=True,
        ),
    ] = 1.0
    criterion: Annotated[
        str,
        Setting("Impurity", "The measure of class mix that each split tries to lower.", choices=CRITERIA, rare=True),
    ] = "entropy"
    alpha: Annotated[float, ALPHA] = 0.0
    size_by: Annotated[
        str, Setting("Size axis", "The setting that the plots of error by size vary.", choices=_SIZES, rare=True)
    ] = "max_depth"

    @property
    def size_name(self) -> str:
        return "α" if self._by_alpha else "depth"

    @property
    def larger_is_simpler(self) -> bool:
        return self._by_alpha

    @property
    def _by_alpha(self) -> bool:
        return self.size_by == "alpha"

    @property
    def vc_dimension(self) -> str:
        return {0: "1", 1: "3", None: "infinite"}.get(self.max_depth, "")

    @property
    def card(self) -> Card:
        return Card(
            "Trees of tests on both features" if self.oblique else "Trees of tests on one feature each",
            "Greedy, top down, then pruned by cost" if self.alpha else "Greedy, top down",
            "Information gain" if self.criterion == "entropy" else "Gini gain",
        )

    @property
    def rules(self) -> Rules:
        return Rules(self.max_depth, self.min_leaf, self.max_accuracy, self.criterion, self.oblique)

    def sizes(self, m: int) -> Sequence[Size]:
        if not self._by_alpha:
            return super().sizes(m)
        return [alpha for alpha in ALPHA.stops((1, 2, 3, 5, 7)) if alpha * max(m, 1) >= 0.1]

    def learn(self, X: Floats, y: Bools) -> Tree:
        X, y = self.checked(X, y)
        tree = Tree(grow(X[None], y[None], self.rules))
        return cost_complexity(tree).tree_for(self.alpha) if self.alpha else tree

    def split_at(self, X: ArrayLike, y: ArrayLike, tests: Mapping[str, Line], finish: bool = False) -> Tree:
        """Build the tree with these tests at these paths. With `finish`, grow the rest as usual."""
        X, y = self.checked(X, y)
        return Tree(by_hand.build(X, y, tests, self.rules, finish))

    def sweep(self, X: ArrayLike, y: ArrayLike, sizes: Sequence[Size] | None = None) -> TreeSweep:
        """Grow one tree for all the sizes: by default every depth, or one α for each tree of the pruning path."""
        X, y = self.checked(X, y)
        tree = Tree(grow(X[None], y[None], self.rules_for(sizes)))
        if sizes is None:
            sizes = middle_alphas(cost_complexity(tree).alphas).tolist() if self._by_alpha else range(tree.depth + 1)
        why = Stop.PRUNED if self._by_alpha or self.alpha else Stop.MAX_DEPTH
        return TreeSweep(tree, sizes, *self.stages(tree.grown, sizes), why)

    def sets_at_once(self, m: int, features: int) -> int:
        return max(1, _VALUES_IN_A_BATCH // (max(m, 1) * features))

    def tally(self, samples: Floats, labels: Bools, probes: Floats, sizes: Sequence[Size] | None = None) -> Tally:
        samples, labels = self.checked_samples(samples, labels)
        probes = as_points(probes, samples.shape[2])
        sizes = [self.size] if sizes is None else sizes
        (repeats, m), rules = labels.shape, self.rules_for(sizes)
        votes, mistakes = np.zeros((len(sizes), len(probes))), np.zeros(len(sizes))
        at_once = self.sets_at_once(m, samples.shape[2])
        starts = range(0, repeats, at_once)
        for index, start in enumerate(starts):
            with part(index, len(starts)):
                batch = grow(samples[start : start + at_once], labels[start : start + at_once], rules)
                # Each tree is grown once. A smaller size is an earlier stage of it, with fewer of its nodes.
                stage_of_node, stage_of_size = self.stages(batch, sizes)
                stages = int(stage_of_size.max()) + 1
                votes += votes_at(batch, stage_of_node, stages, probes)[stage_of_size]
                # A stage's mistakes are those of the roots, plus the change from each split that is made by then.
                wrong = batch.wrong(batch.counts)
                at_roots = wrong[: batch.trees].sum()
                stage_of_split = stage_of_node[batch.left[batch.inner]]
                change_by_stage = np.bincount(stage_of_split, change_by_split(batch, wrong, batch.inner), stages)
                mistakes += at_roots + change_by_stage.cumsum()[stage_of_size]
        return Tally(votes / repeats, mistakes / (repeats * max(m, 1)))

    def rules_for(self, sizes: Sequence[Size] | None) -> Rules:
        """Return the rules that grow a tree which holds all these sizes."""
        depths = [None] if sizes is None else [self.with_size(size).max_depth for size in sizes]
        if self._by_alpha:
            return self.rules
        return self.rules._replace(max_depth=None if None in depths else max(filter(None, depths), default=0))

    def stages(self, nodes: Nodes, sizes: Sequence[Size]) -> tuple[Ints, Ints]:
        """Return each node's first stage, and each size's stage. The stages are the distinct sizes, simplest first."""
        if self._by_alpha:
            falling, at = np.unique(-np.array(sizes, dtype=np.float64), return_inverse=True)
            # A node goes once α reaches that of its parent. At α = 0 nothing is pruned.
            opens = falling[falling < 0].searchsorted(-cut_alphas(nodes, nodes.is_inner), "right")
        else:
            deepest = int(nodes.level.max())
            within = [deepest if size is None else min(size, deepest) for size in sizes]
            depths, at = np.unique(np.array(within, dtype=np.intp), return_inverse=True)
            opens = depths.searchsorted(nodes.level, "right")
            if self.alpha:
                # A split that is worth its cost within one depth is worth it within any greater depth.
                pruned = (cut_alphas(nodes, nodes.is_inner & (nodes.level < depth)) <= self.alpha for depth in depths)
                opens = np.count_nonzero(list(pruned), axis=0)
        return np.where(nodes.parent < 0, 0, opens[nodes.parent]), at


class AxisTree(TreeLearner, frozen=True, tag="tree"):
    title = "Tree"
    many_features = True
    activities = ("fit_tree", "grow", "why", "build_tree", "prune", "links")


class ObliqueTree(TreeLearner, frozen=True, tag="oblique"):
    title = "Oblique tree"
    activities = ("fit_tree", "grow", "why_oblique", "build_tree", "prune", "links")
    oblique = True
