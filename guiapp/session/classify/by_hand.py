"""This module compares the user's own box or split with the learner's."""

from dataclasses import dataclass

from guiapp.model.learners.box.learner import BoxHypothesis
from guiapp.model.learners.trees import SplitExplanation, SplitGain, Tree, explain_split, split_gain
from guiapp.session.choosing.evaluation import fitted
from guiapp.session.classify.fitting import tree_learner, whole_tree
from guiapp.session.classify.stage import Diagram, Stage, TreeStage
from guiapp.session.document import Document


@dataclass(frozen=True, eq=False)
class BoxContest(Stage):
    mistakes: int
    best_mistakes: int


@dataclass(frozen=True, eq=False)
class NodeStage(TreeStage):
    node: int

    @property
    def diagram(self) -> Diagram:
        return Diagram(self.tree, self.node)


@dataclass(frozen=True, eq=False)
class SplitContest(NodeStage):
    mine: SplitGain | None
    """This is the gain of the user's split, or None while the node is a leaf."""
    best: SplitGain | None
    """This is the gain of the learner's split at this node, or None if the node cannot be split."""


@dataclass(frozen=True, eq=False)
class SplitStudy(NodeStage):
    explanation: SplitExplanation


def chosen_node(tree: Tree, path: str) -> int:
    """Return the node at this path or, if the tree no longer goes that far, the leaf on the way to it."""
    return next(node for turns in range(len(path), -1, -1) if (node := tree.node_at(path[:turns])) is not None)


def box_contest(document: Document) -> BoxContest:
    training = document.data.training
    box, best = BoxHypothesis(document.classify.box), fitted(document.classify.learner, training)
    return BoxContest(box, box.mistakes(training.X, training.y), best.mistakes(training.X, training.y))


def split_contest(document: Document) -> SplitContest:
    learner, tree, training = tree_learner(document), whole_tree(document), document.data.training
    node = chosen_node(tree, document.classify.node)
    here = tree.reaches(node, training.X)
    X, y = training.X[here], training.y[here]

    def gain(tree: Tree, node: int) -> SplitGain | None:
        return None if tree.is_leaf(node) else split_gain(learner.criterion, X, y, tree.weights[node], tree.limit[node])

    return SplitContest(
        tree, node, gain(tree, node), gain(learner.but(max_depth=1, max_accuracy=1.0, alpha=0.0).learn(X, y), 0)
    )


def split_study(document: Document) -> SplitStudy:
    learner, tree, training = tree_learner(document), whole_tree(document), document.data.training
    node = chosen_node(tree, document.classify.node)
    return SplitStudy(tree, node, explain_split(learner, tree, node, training.X, training.y))
