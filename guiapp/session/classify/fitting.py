"""Fits and their errors. Recent fits are remembered, so a step, a zoom or a second plot does not refit."""

from typing import NamedTuple, cast

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.core.learner import Learner
from guiapp.model.learners.trees import Growth, Pruning, Tree, TreeLearner, prune
from guiapp.model.worlds.world import World
from guiapp.session.cache import cached
from guiapp.session.classify.stage import Stage, TreeStage
from guiapp.session.classify.state import Test
from guiapp.session.data.points import Examples
from guiapp.session.document import Document


class Errors(NamedTuple):
    """Each is None when there is nothing to measure it on."""

    training: float | None
    validation: float | None
    true: float | None


def measure(h: Hypothesis, training: Examples, validation: Examples, world: World | None) -> tuple[Errors, Floats]:
    """Its errors, and the (n, 2) points that it gets wrong, training and validation alike."""
    X = np.concatenate([training.X, validation.X])
    missed = h.decide(X) != np.concatenate([training.y, validation.y])
    first, second = (
        int(np.count_nonzero(some)) / len(some) if len(some) else None
        for some in (missed[: len(training)], missed[len(training) :])
    )
    true = _true_error(h, world) if world else None
    return Errors(first, second, true), X.compress(missed, axis=0)


@cached(2)
def _true_error(hypothesis: Hypothesis, world: World) -> float:
    return world.true_error(hypothesis)


@cached(8)
def fitted(learner: Learner, training: Examples) -> Hypothesis:
    return learner.learn(training.X, training.y)


def fitted_tree(learner: Learner, training: Examples) -> Tree:
    """For a learner that is `prunable`."""
    return cast(Tree, fitted(learner, training))


def tree_learner(document: Document) -> TreeLearner:
    """For the activities that only trees offer."""
    return cast(TreeLearner, document.classify.learner)


@cached(2)
def _built(learner: TreeLearner, training: Examples, tests: tuple[Test, ...], finished: bool) -> Tree:
    lines = {test.path: (test.across, test.up, test.threshold) for test in tests}
    return learner.split_at(training.X, training.y, lines, finished)


def whole_tree(document: Document) -> Tree:
    """The Classify page's tree before any pruning: the learner's, or the user's own."""
    state, training = document.classify, document.data.training
    if state.by_hand:
        return _built(tree_learner(document), training, state.tests, state.finished)
    return fitted_tree(state.learner, training)


def plain_fit(document: Document) -> Stage:
    return Stage(fitted(document.classify.learner, document.data.training))


def tree_fit(document: Document) -> TreeStage:
    return TreeStage(fitted_tree(document.classify.learner, document.data.training))


@cached(6)
def pruning_of(tree: Tree, validation: Examples, ties_prune: bool = True) -> Pruning:
    return prune(tree, validation.X, validation.y, ties_prune)


@cached(2)
def growth_of(tree: Tree) -> Growth:
    return Growth(tree)
