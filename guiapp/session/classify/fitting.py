"""The Classify page's plain fits, and the trees that its activities start from."""

from typing import cast

from guiapp.model.core.learner import Learner
from guiapp.model.learners.trees import Growth, Pruning, Tree, TreeLearner, prune
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import fitted
from guiapp.session.classify.stage import Stage, TreeStage
from guiapp.session.classify.state import Test
from guiapp.session.data.points import Examples
from guiapp.session.document import Document


def fitted_tree(learner: Learner, training: Examples) -> Tree:
    """Return the fit of a learner that is `prunable`."""
    return cast(Tree, fitted(learner, training))


def tree_learner(document: Document) -> TreeLearner:
    """Return the learner of an activity that only trees offer."""
    return cast(TreeLearner, document.classify.learner)


@cached(2)
def _built(learner: TreeLearner, training: Examples, tests: tuple[Test, ...], finished: bool) -> Tree:
    lines = {test.path: (test.across, test.up, test.threshold) for test in tests}
    return learner.split_at(training.X, training.y, lines, finished)


def whole_tree(document: Document) -> Tree:
    """Return the Classify page's tree before any pruning: the learner's, or the user's own."""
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
