"""A forest is a vote of trees, each grown on a bootstrap sample of the examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, Ints, as_whole
from guiapp.model.core.hypothesis import Names
from guiapp.model.core.learner import CannotFit, Card, Learner
from guiapp.model.core.printing import with_others
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.learners.trees.growing import grow_on_bootstraps
from guiapp.model.learners.trees.learners import MAX_DEPTH, AxisTree
from guiapp.model.learners.trees.majority import Majority
from guiapp.model.learners.trees.random_draws import RandomFeatures, bootstrap, tree_seeds
from guiapp.model.learners.trees.random_growing import grow_with_random_features
from guiapp.model.learners.trees.tree import Tree
from guiapp.model.notation import written
from guiapp.model.settings import Setting
from guiapp.model.worlds.world import World

MOST_TREES = 2_000
MOST_DRAWS = 3_000_000
"""This limits trees × training points in one forest."""
MOST_DRAWN_VALUES = 20_000_000
"""This limits trees × training points × features in one forest."""
MOST_DRAWN_VALUES_IN_A_STUDY = 200_000_000
_PAIRS_AT_ONCE = 1 << 18


class OutOfBag(NamedTuple):
    """These are the errors, after each tree, on the points that any tree has left out. They are NaN until one has."""

    vote: Floats
    """Each point is judged by the vote of the trees that left it out."""
    single: Floats
    """Each point is judged by each of those trees alone."""


@dataclass(frozen=True, eq=False)
class ForestVote(Majority):
    """This majority remembers how its trees were grown."""

    X: Floats
    y: Bools
    samples: Ints
    """Each tree drew these m rows of X."""

    def __repr__(self) -> str:
        return f"<Forest: {self.count} trees>"

    def first(self, count: int) -> Self:
        """Return what the learner would give with that many trees."""
        if not 1 <= count <= self.count:
            raise ValueError(f"count must be from 1 to {self.count}, not {count}")
        return self if count == self.count else replace(self, count=count)

    def tree(self, index: int) -> Tree:
        """Return one tree on its own."""
        root = range(self.batch.trees)[index]
        return Tree(self.batch.one_tree(root, self.X[self.samples[root]]))

    def leaves_in_first(self, count: int) -> int:
        """Return the total number of leaves in the first `count` trees."""
        return int(np.count_nonzero((self.batch.root < count) & ~self.batch.is_inner))

    def times_drawn(self, index: int) -> Ints:
        """Count how often one tree drew each training point."""
        return np.bincount(self.samples[index], minlength=len(self.y))

    @cached_property
    def out_of_bag(self) -> OutOfBag:
        left_out = np.ones(self.samples.shape, dtype=np.bool_)
        np.put_along_axis(left_out, self.samples, False, axis=1)
        # (vote or single, trees)
        mistakes, judged = np.zeros((2, 2, len(left_out)))
        at_once = max(1, _PAIRS_AT_ONCE // len(left_out))
        for start in range(0, len(self.y), at_once):
            out, y = left_out[:, start : start + at_once], self.y[start : start + at_once]
            trees, rows = out.nonzero()
            says = np.zeros(out.shape, dtype=np.bool_)
            says[out] = self.batch.label.take(self.batch.descend(self.X, self.batch.is_inner, trees, start + rows))
            votes, positive = out.cumsum(axis=0, dtype=np.int16), says.cumsum(axis=0, dtype=np.int16)
            mistakes += (((2 * positive > votes) != y) & (votes > 0)).sum(axis=1), ((says != y) & out).sum(1).cumsum()
            judged += (votes > 0).sum(axis=1), votes.sum(axis=1)
        return OutOfBag(*(mistakes / np.where(judged, judged, np.nan))[:, : self.count])

    @property
    def out_of_bag_error(self) -> float | None:
        """Return the error of the out-of-bag vote, or None if every tree drew every point."""
        error = float(self.out_of_bag.vote[-1])
        return None if np.isnan(error) else error

    def rules(self, names: Names, points: ArrayLike | None = None) -> str:
        return self._rules(f"Say + if more than half of the trees do. There are {self.count:,}.", names, points)

    def rules_above(self, threshold: float, names: Names, points: ArrayLike | None) -> str:
        vote = f"Say + if the share of the trees that do is above {written(threshold)}. There are {self.count:,}."
        return self._rules(vote, names, points)

    def _rules(self, vote: str, names: Names, points: ArrayLike | None) -> str:
        X, parts = with_others(self.X, points), []
        for index in range(self.count):
            parts.append(f"Tree {index + 1}:\n{self.tree(index).rules(names, X)}")
        return "\n\n".join([vote, *parts])


class ForestSweep(SizeSweep):
    """One forest gives every number of trees."""

    def __init__(self, forest: ForestVote, sizes: Sequence[int]) -> None:
        super().__init__(sizes, [forest.first(size) for size in sizes])
        self.forest = forest
        self._counts, self._at = np.unique(np.array(sizes, dtype=np.intp), return_inverse=True)

    def predictions(self, X: Floats) -> Bools:
        return (self.forest.votes(X, self._counts) > self._counts[:, None] // 2)[self._at]

    def disagreements(self, world: World) -> Floats:
        return self.forest.disagreements(world, self._counts)[self._at]


_TREES = Setting("Trees", "How many trees vote.", 1, 100, log=True, open_ended=True)
_FEATURES = Setting(
    "Features to try",
    "Each node tries this many features, chosen at random. With all of them, the forest is bagging.",
    1,
    10,
    open_ended=True,
    none="all",
    counts_features=True,
)


class Forest(Learner, frozen=True, tag="forest"):
    title = "Forest"
    activities = ("fit_forest",)
    many_features = True
    size_setting = "trees"
    size_sets_flexibility = False  # more trees only give a steadier vote

    trees: Annotated[int, _TREES] = 100
    features: Annotated[int | None, _FEATURES] = None
    max_depth: Annotated[int | None, MAX_DEPTH] = None
    seed: int = 0
    """This seeds the bootstrap samples. It has no control, because on the command line --seed is that of the split."""

    def __post_init__(self) -> None:
        super().__post_init__()
        as_whole(self.seed, "seed", 0)

    @property
    def card(self) -> Card:
        if self.features == 1:
            search = "Each tree grows on a bootstrap sample, with random features"
        elif self.features is None:
            search = "Each tree grows on a bootstrap sample"
        else:
            search = f"Each tree grows on a bootstrap sample, and each node tries up to {self.features:,} features"
        return Card("Majority votes of trees", search, "Information gain")

    @property
    def vc_dimension(self) -> str:
        return "infinite" if self.max_depth is None else ""

    def sizes(self, m: int) -> Sequence[int]:
        """Return mostly odd counts, because the tied votes of a small even one would put a zigzag in the curve."""
        return (1, 3, 5, 9, 15, 25, 49, 100)

    def sweep_seconds(self, m: int) -> float:
        return 6e-7 * m * self.trees

    def learn(self, X: Floats, y: Bools) -> ForestVote:
        X, y = self.checked(X, y)
        if self.trees > (most := min(MOST_TREES, MOST_DRAWS // max(len(y), 1), MOST_DRAWN_VALUES // max(X.size, 1))):
            raise CannotFit(
                f"A forest of {self.trees:,} trees on {len(y):,} training points would take too much time and memory. "
                f"Use fewer points, or a forest of at most {most:,}."
            )
        seeds = tree_seeds(self.seed, self.trees)
        samples, rules = bootstrap(X, seeds), AxisTree(self.max_depth).rules
        if self.features and self.features < X.shape[1]:
            batch = grow_with_random_features(X, y, samples, rules, RandomFeatures(self.features, seeds))
        else:
            batch = grow_on_bootstraps(X, y, samples, rules)
        return ForestVote(batch, self.trees, X.copy(), y.copy(), samples)

    def sweep(self, X: ArrayLike, y: ArrayLike, sizes: Sequence[int] | None = None) -> ForestSweep:
        """Grow one forest that holds these numbers of trees. By default, take every number up to the learner's own."""
        X, y = self.checked(X, y)
        counts = range(1, self.trees + 1) if sizes is None else [self.with_size(size).trees for size in sizes]
        return ForestSweep((self if sizes is None else self.with_size(max(counts))).learn(X, y), counts)

    def check_study(self, examples: int, features: int, sizes: Sequence[int] | None) -> None:
        trees = self.trees if sizes is None else max(sizes)
        if trees * examples * features > MOST_DRAWN_VALUES_IN_A_STUDY:
            raise CannotFit(
                f"Forests of {trees:,} trees on {examples:,} examples in all would take minutes. "
                "Use fewer trees, examples or training sets."
            )
