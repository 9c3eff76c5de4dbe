"""What a row of fits gives on some examples, or in a world. Every metric is a formula of one of these results.

From the quickest to the fullest, the kinds are mean errors, confusion matrices, scores, and scores that are ready for a
threshold. A result does not depend on the metric's own settings, so a new cost or threshold needs no new fit.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.core.threshold import SCORE_PROBES
from guiapp.model.evaluation.ranking import Ranking
from guiapp.model.learners.trees import Tree
from guiapp.model.worlds.functions import CurveWorld
from guiapp.model.worlds.world import World


class Fits(Protocol):
    """Classifiers in a row, by size or by step, answer these questions together. Each answer has a row for each."""

    def errors(self, X: Floats, y: Bools) -> Floats: ...
    def disagreements(self, world: World) -> Floats: ...
    def scores(self, X: Floats) -> Floats: ...


class MeanErrors(NamedTuple):
    """Each classifier has a share of mistakes, and each regression curve has a mean squared error."""

    values: Floats

    @classmethod
    def on_examples(cls, fits: Any, X: Floats, y: Any) -> "MeanErrors":
        return cls(fits.errors(X, y))

    @classmethod
    def in_world(cls, fits: Any, world: World | CurveWorld) -> "MeanErrors":
        if isinstance(world, CurveWorld):
            return cls(world.true_errors(fits.at))
        return cls(world.with_noise(fits.disagreements(world)))


class Confusion(NamedTuple):
    """Each cell of the confusion matrix has a value for each fit: a count of examples, or a probability in a world."""

    true_positive: Floats
    false_negative: Floats
    false_positive: Floats
    true_negative: Floats

    @classmethod
    def of_mistakes(cls, misses: Floats, false_alarms: Floats, positives: Any, negatives: Any) -> "Confusion":
        return cls(positives - misses, misses, false_alarms, negatives - false_alarms)

    @classmethod
    def on_examples(cls, fits: Fits, X: Floats, y: Bools) -> "Confusion":
        """Count the mistakes on each class in turn, which keeps each learner's own quick way of counting them."""

        def mistakes(rows: Bools) -> Any:
            return np.rint(fits.errors(X[rows], y[rows]) * rows.sum()) if rows.any() else 0.0

        misses, false_alarms = np.broadcast_arrays(mistakes(y), mistakes(~y))
        return cls.of_mistakes(misses, false_alarms, y.sum(), (~y).sum())

    @classmethod
    def in_world(cls, fits: Fits, world: World) -> "Confusion":
        """Solve for the cells from the true error and P(h = +), so that they are as exact as the true error is.

        P(h = +) is the error in a world whose truth is − everywhere. The misses and the false alarms add up to the
        error, and the false alarms exceed the misses by P(h = +) − P(y = +).
        """
        error = world.with_noise(fits.disagreements(world))
        says_positive = fits.disagreements(world.all_negative)
        positives = world.with_noise(world.positive_share)
        misses = np.clip((error - says_positive + positives) / 2, 0, np.minimum(error, positives))
        return cls.of_mistakes(misses, error - misses, positives, 1 - positives)

    @property
    def total(self) -> Floats:
        return self.true_positive + self.false_negative + self.false_positive + self.true_negative

    @property
    def recall(self) -> Floats:
        return _share(self.true_positive, self.false_negative)

    @property
    def precision(self) -> Floats:
        return _share(self.true_positive, self.false_positive)

    @property
    def false_alarm_rate(self) -> Floats:
        return _share(self.false_positive, self.true_negative)


def _share(part: Floats, rest: Floats) -> Floats:
    """Return the part's share of the two, or NaN if both are 0. In a world, what is left by rounding counts as 0."""
    whole = part + rest
    return part / np.where(whole > 1e-12, whole, np.nan)


class Scores(NamedTuple):
    """Each fit ranks the points by its score."""

    rankings: tuple[Ranking, ...]

    @classmethod
    def on_examples(cls, fits: Fits, X: Floats, y: Bools) -> "Scores":
        return cls._of_points(fits.scores(X), y.astype(np.float64))

    @classmethod
    def in_world(cls, fits: Fits, world: World) -> "Scores":
        """Rank a tree's leaves, which is exact. For any other fit, rank evenly spread points."""
        if trees := _trees_in(fits):
            return cls(tuple(_ranking_of_leaves(tree, world) for tree in trees))
        probes = world.probes(SCORE_PROBES)
        return cls._of_points(fits.scores(probes), world.probability(probes))

    @classmethod
    def _of_points(cls, scores: Floats, positive: Floats) -> "Scores":
        return cls(tuple(Ranking.of(row, positive, 1 - positive) for row in scores))

    def confusion(self, threshold: float) -> Confusion:
        """Return the confusion matrices of saying + where the score is above the threshold."""
        return Confusion(*np.array([each.cells_at(threshold) for each in self.rankings]).T)


class ThresholdScores(NamedTuple):
    """These give the confusion matrices at any threshold.

    In a world, a fit's own labels have a more exact matrix than its ranking gives. A threshold that changes no label
    gets that matrix, so one classifier has one set of figures.
    """

    scores: Scores
    own: Confusion | None = None
    own_positives: Floats | None = None
    """Each fit's own labels call this many of the probes +."""

    @classmethod
    def on_examples(cls, fits: Fits, X: Floats, y: Bools) -> "ThresholdScores":
        return cls(Scores.on_examples(fits, X, y))

    @classmethod
    def in_world(cls, fits: Fits, world: World) -> "ThresholdScores":
        return cls.joining(Scores.in_world(fits, world), Confusion.in_world(fits, world), fits, world)

    @classmethod
    def joining(cls, scores: Scores, own: Confusion, fits: Fits, world: World) -> "ThresholdScores":
        """Join the two kinds of results that these fits have in this world."""
        if _trees_in(fits):  # Their rankings are exact already.
            return cls(scores)
        return cls(scores, own, SCORE_PROBES * fits.errors(world.probes(SCORE_PROBES), np.zeros(SCORE_PROBES, bool)))

    def confusion(self, threshold: float) -> Confusion:
        """Return the confusion matrices of saying + where the score is above the threshold."""
        matrices = self.scores.confusion(threshold)
        if self.own is None or self.own_positives is None:
            return matrices
        unchanged = abs(matrices.true_positive + matrices.false_positive - self.own_positives) < 0.5
        return Confusion(*np.where(unchanged, self.own, np.array(matrices) / SCORE_PROBES))


def best_ranking(world: World) -> Ranking:
    """Return the ranking by the true probability of +. No score has a higher ROC curve."""
    chances = world.probability(world.probes(SCORE_PROBES))
    return Ranking.of(chances, chances, 1 - chances)


def _trees_in(fits: Fits) -> list[Tree]:
    """Return the fits if they are all trees, and else none."""
    hypotheses = list(fits.hypotheses) if isinstance(fits, SizeSweep) else []
    trees = [each for each in hypotheses if isinstance(each, Tree)]
    return trees if len(trees) == len(hypotheses) else []


def _ranking_of_leaves(tree: Tree, world: World) -> Ranking:
    minus, plus = tree.partition.masses(world)[tree.leaves].clip(0).T
    flipped = world.noise * (minus - plus)
    return Ranking.of(tree.grown.share[tree.leaves], plus + flipped, minus - flipped)


Results = MeanErrors | Confusion | Scores | ThresholdScores
