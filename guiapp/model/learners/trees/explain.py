"""This module explains a split, with the gain of every cut that a node could have made and the arithmetic of one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, as_examples
from guiapp.model.learners.trees.by_hand import as_line
from guiapp.model.learners.trees.growing import grow
from guiapp.model.learners.trees.learners import TreeLearner
from guiapp.model.learners.trees.oblique_splits import ANGLE, COST, ObliqueSearch, frames
from guiapp.model.learners.trees.scan import EQUAL, Cost, Scanner, cost_of, midway, project
from guiapp.model.learners.trees.tree import Line, Tree
from guiapp.model.progress import checkpoint


class Mix(NamedTuple):
    """A mix counts the training points of each class at a node."""

    negatives: int
    positives: int
    impurity: float

    @property
    def points(self) -> int:
        return self.negatives + self.positives


class SplitGain(NamedTuple):
    """The gain is the parent's impurity less the impurities of the sides, weighted by their points."""

    criterion: str
    parent: Mix
    left: Mix
    right: Mix
    gain: float


class GainCurve(NamedTuple):
    """This holds the gain of each cut along one feature."""

    thresholds: Floats
    """The thresholds rise, and lie midway between neighbouring distinct values."""
    gains: Floats
    allowed: Bools
    """This is False where a side would be smaller than the minimum leaf."""
    best: int | None
    """This is the index of the first allowed cut with the highest gain."""


class AngleCurve(NamedTuple):
    """This holds the best gain in each direction that the search tried."""

    degrees: Floats
    """The angles of w rise within (−90, 90], with the points stretched to a square. 0 is the first feature alone."""
    gains: Floats


class ChosenSplit(NamedTuple):
    line: Line
    feature: int | None
    """This is None for a slanted line."""
    degrees: float
    """This is the angle of w, measured as in AngleCurve. It is NaN unless there are two features."""

    @property
    def threshold(self) -> float:
        return self.line[-1]


class SplitExplanation(NamedTuple):
    features: tuple[GainCurve, ...]
    angles: AngleCurve | None
    """Only an oblique learner has this curve."""
    winner: ChosenSplit | None
    """This is the node's own test. For a leaf, it is the split that would come next, if there is one."""
    arithmetic: SplitGain | None
    """This is the arithmetic of the winner's gain."""
    parent: Mix


def split_gain(criterion: str, X: ArrayLike, y: ArrayLike, w: ArrayLike, t: float) -> SplitGain:
    """Work out the gain of the test w·x ≤ t on these examples."""
    X, y = as_examples(X, y, None)
    line = as_line([*np.ravel(w), t], X.shape[1])
    right = project(line[:-1], X) > line[-1]
    cost = cost_of(criterion, len(y))
    parent, *sides = (_mix(labels, cost) for labels in (y, y[~right], y[right]))
    gain = parent.impurity - sum(side.points * side.impurity for side in sides) / max(len(y), 1)
    return SplitGain(criterion, parent, sides[0], sides[1], gain if gain > EQUAL else 0.0)


def explain_split(learner: TreeLearner, tree: Tree, node: int, X: ArrayLike, y: ArrayLike) -> SplitExplanation:
    """Score every split that the learner could have made at a node. X and y are the whole training set."""
    X, y = as_examples(X, y, tree.feature_count)
    here, rules = tree.reaches(node, X), learner.rules._replace(at_root=node == 0)
    X, y = X[here], y[here]
    parent = _mix(y, cost_of(learner.criterion, len(y)))
    curves = tuple(_gain_curve(values, y, learner) for values in X.T)

    if not tree.grown.is_inner[node]:
        # At a leaf, explain the split that the learner would have made next.
        tree, node = Tree(grow(X[None], y[None], rules._replace(max_depth=1, max_accuracy=1.0))), 0
    if not tree.grown.is_inner[node]:
        return SplitExplanation(curves, None, None, None, parent)
    w = tree.weights[node]
    arithmetic = split_gain(learner.criterion, X, y, w, tree.limit[node])
    line = (*w.tolist(), float(tree.threshold[node]))
    if tree.feature_count != 2:
        return SplitExplanation(curves, None, ChosenSplit(line, int(tree.feature[node]), np.nan), arithmetic, parent)

    # Angles are measured in the node's frame: its bounding box, stretched to a square. An empty node borrows a point.
    columns = X.T if len(y) else np.zeros((2, 1))
    _, half_span, unit = frames(columns, starts=np.array([0]), points=np.array([max(len(y), 1)]))
    across, up = w * half_span[:, 0]
    is_slanted = w.all()
    feature = None if is_slanted else int(w[1] != 0)
    winner = ChosenSplit(line, feature, float(_degrees(np.arctan2(up, across))))

    angles = None
    if learner.oblique and len(y) >= 2 * learner.min_leaf:
        gain_at = _slanted_gains(learner, X, y, unit, parent)
        for axis_degrees, curve in zip((0.0, 90.0), curves, strict=True):
            if curve.best is not None:
                gain_at[axis_degrees] = curve.gains[curve.best]
        gain_at[winner.degrees] = max(arithmetic.gain, gain_at.get(winner.degrees, 0.0))
        degrees = sorted(angle for angle, gain in gain_at.items() if np.isfinite(gain))
        angles = AngleCurve(np.array(degrees), np.maximum([gain_at[angle] for angle in degrees], 0))
    return SplitExplanation(curves, angles, winner, arithmetic, parent)


def _slanted_gains(learner: TreeLearner, X: Floats, y: Bools, unit: Floats, parent: Mix) -> dict[float, float]:
    """Return the best gain at each angle, in degrees, that the learner tries. `unit` holds X in the node's frame."""
    scanner = Scanner(learner.criterion, learner.min_leaf, len(y))
    mixes = scanner.mix(np.array([len(y)]), parent.positives)
    lines = ObliqueSearch(X, y, scanner).search(unit, y, mixes)[:, :, 0]
    gains = parent.impurity - lines[COST] / len(y)
    return dict(zip(_degrees(lines[ANGLE]).tolist(), gains.tolist(), strict=True))


def _degrees(angle: Floats) -> Floats:
    """Convert radians to degrees above −90 and up to 90, since half a turn gives the same line."""
    return 90 - (90 - np.degrees(angle).round(6)) % 180


def _mix(y: Bools, cost: Cost) -> Mix:
    positives = int(np.count_nonzero(y))
    return Mix(len(y) - positives, positives, float(cost(np.array(len(y)), np.array(positives))) / max(len(y), 1))


def _gain_curve(values: Floats, y: Bools, learner: TreeLearner) -> GainCurve:
    checkpoint()
    order = values.argsort()
    values, m = values[order], len(y)
    at = (values[1:] != values[:-1]).nonzero()[0]
    if not len(at):
        return GainCurve(np.empty(0), np.empty(0), np.empty(0, dtype=np.bool_), None)
    scanner = Scanner(learner.criterion, learner.min_leaf, m)
    singles = scanner.mix(1, y[order])
    whole = singles.sum(keepdims=True)
    cuts = scanner.score(singles, np.append(at, m - 1), whole, np.array([m - 1]))
    gains = np.maximum(scanner.cost(whole) - scanner.cost(cuts.sides[:-1]).sum(axis=1), 0) / m
    allowed = np.isfinite(cuts.cost[:-1])
    best = int(cuts.first_best(np.array([m]))[0]) if allowed.any() else None
    return GainCurve(midway(values[at], values[at + 1])[0], gains, allowed, best)
