"""This module works out where the user stands in a forest, and what its latest tree saw."""

from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.core.constant import Constant
from guiapp.model.core.hypothesis import Axes
from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.curves import ErrorCurve
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import ForestVote, Tree
from guiapp.model.learners.trees.forest import ForestSweep
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import Evaluation, fitted
from guiapp.session.classify.run_remarks import NO_POINTS
from guiapp.session.classify.stage import Diagram, Stage
from guiapp.session.data.points import Examples
from guiapp.session.document import Document
from guiapp.session.many_features.average import shade_plane
from guiapp.session.shading import Shading
from guiapp.session.text.phrases import counted, percent


class ForestTree(NamedTuple):
    """This is one tree of a forest, with what it saw."""

    tree: Tree
    times_drawn: Ints
    """This counts how often the tree drew each training point."""
    left_out: Floats
    """The tree never drew the training points at these places."""
    error: float | None
    """This is the tree's error on the points that it left out."""
    shading: Shading


@dataclass(frozen=True, eq=False)
class ForestStage(Stage):
    forest: ForestVote
    done: int
    """This many trees vote in the hypothesis on show."""
    latest: ForestTree | None
    out_of_bag_error: float | None

    @property
    def unfinished(self) -> bool:
        return self.done < self.forest.count

    @property
    def description(self) -> str:
        return f"grown to tree {self.done:,} of {self.forest.count:,}" if self.unfinished else ""

    @property
    def diagram(self) -> Diagram | None:
        return Diagram(self.latest.tree) if self.latest else None

    @property
    def figures(self) -> dict[str, Any]:
        return {
            "trees": self.done,
            "leaves": self.forest.leaves_in_first(self.done),
            "out_of_bag_error": self.out_of_bag_error,
        }

    def remark(self) -> tuple[str, str]:
        m, trees = len(self.forest.y), self.forest.count
        if not m:
            return NO_POINTS
        if not self.latest:
            start = f"Each tree grows on {counted(m, 'point')}, drawn with replacement from the training points."
            return f"{counted(trees, 'tree')} to grow", f"{start} Step forward to grow the first."
        title = f"Tree {self.done:,} of {trees:,}"
        if self.out_of_bag_error is not None:
            title = f"Tree {self.done:,} of {trees:,}: the vote's out-of-bag error is {percent(self.out_of_bag_error)}"
        if not (left_out := len(self.latest.left_out)):
            return title, "This tree drew every training point, so none is left to judge it."
        sentences = [
            f"This tree drew {m - left_out:,} of the {m:,} training points and left out {left_out:,}.",
            f"Alone, it gets {percent(self.latest.error)} of those wrong.",
        ]
        if self.done > 1:
            sentences.append(f"On average a single tree gets {percent(self.forest.out_of_bag.single[self.done - 1])}.")
        return title, " ".join(sentences)


def _forest(learner: Learner, training: Examples) -> ForestVote:
    return cast(ForestVote, fitted(learner, training))


def forest_stage(document: Document) -> ForestStage:
    state, data = document.classify, document.data
    return _stage(_forest(state.learner, data.training), state.run_step, data.frame, data.axes)


@cached(2)
def _stage(forest: ForestVote, step: int | None, frame: Rect, axes: Axes) -> ForestStage:
    done = forest.count if step is None else min(step, forest.count)
    if not done:
        return ForestStage(Constant(False, ("Trees", 0)), forest, 0, None, None)
    tree, times = forest.tree(done - 1), forest.times_drawn(done - 1)
    X, y = forest.X[times == 0], forest.y[times == 0]
    shading = shade_plane(tree, Examples(forest.X, forest.y), axes, frame)
    latest = ForestTree(tree, times, X.take(axes, axis=1), tree.error(X, y), shading)
    error = forest.out_of_bag.vote[done - 1]
    return ForestStage(forest.first(done), forest, done, latest, None if np.isnan(error) else float(error))


def by_trees(learner: Learner, evaluation: Evaluation) -> tuple[ErrorCurve, Floats] | None:
    """Return the three errors and the out-of-bag error after each tree, or None without training points."""
    if not len(evaluation.training):
        return None
    forest = _forest(learner, evaluation.training)
    counts = np.arange(1, forest.count + 1)
    return evaluation.along(ForestSweep(forest, counts.tolist()), counts), forest.out_of_bag.vote
