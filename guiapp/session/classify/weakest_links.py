"""This module works out where the user stands in cost-complexity pruning, and how reduced-error pruning compares."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.evaluation.curves import ErrorCurve, Errors
from guiapp.model.learners.trees import CostComplexityPath, Link, Tree, cost_complexity
from guiapp.model.learners.trees.weakest_links import middle_alphas
from guiapp.model.learners.trees.wording import Wording
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import Evaluation, measure
from guiapp.session.choosing.procedure import evaluation_of
from guiapp.session.classify.curves import by_step
from guiapp.session.classify.fitting import pruning_of, whole_tree
from guiapp.session.classify.stage import Diagram, Steps, TreeStage
from guiapp.session.document import Document
from guiapp.session.text.phrases import counted, number


class Rival(NamedTuple):
    """This is what reduced-error pruning makes of the same tree."""

    tree: Tree
    errors: Errors


@dataclass(frozen=True, eq=False)
class PathErrors:
    """These are the errors of each tree of a path. Both curves are None if there are no training points."""

    path: CostComplexityPath
    alphas: Floats
    leaves: Ints
    """Each step has an α for which its tree is the cheapest, and that tree's number of leaves."""
    by_alpha: ErrorCurve | None
    by_leaves: ErrorCurve | None
    best_step: int | None
    """This is the last step with the least validation error."""


@dataclass(frozen=True, eq=False)
class LinksStage(TreeStage):
    errors: PathErrors
    done: int
    links: list[Link]
    """The latest step cut these links."""
    rival: Rival | None

    @property
    def path(self) -> CostComplexityPath:
        return self.errors.path

    @property
    def alpha(self) -> float:
        """Return the least α at which the tree on show is the cheapest."""
        return float(self.path.alphas[self.done])

    @property
    def description(self) -> str:
        return f"pruned by cost at α = {number(self.alpha)}"

    @property
    def validation_use(self) -> str:
        # Any step may have been picked by its validation error, and the caption must not give away the best one.
        return "chose α" if self.done and self.errors.best_step is not None else ""

    @property
    def steps(self) -> Steps:
        return Steps("pruning step", self.path, self.done)

    @property
    def diagram(self) -> Diagram:
        return Diagram(self.tree, self.links[0].node if self.links else None, self.path.tree_before(self.done))

    @property
    def figures(self) -> dict[str, Any]:
        return super().figures | {"alpha": self.alpha, "leaves_before_pruning": self.path.full.leaf_count}

    def remark(self, wording: Wording) -> tuple[str, str]:
        """Return a title and a few sentences about the step on show."""
        if not self.done:
            return self._opening_remark()
        link, others, m = self.links[0], len(self.links) - 1, int(self.tree.counts[0].sum())
        arithmetic = f"({link.leaf_mistakes}/{m} − {link.subtree_mistakes}/{m}) / ({link.leaves} − 1)"
        title = f"Step {self.done:,} of {self.path.last:,}: α = {arithmetic} = {number(self.alpha)}"
        sentences = [
            f"“{wording.test(link.node)}” is the weakest link.",
            f"As a leaf it gets {link.leaf_mistakes:,} of the training points wrong, "
            f"and its {link.leaves:,} leaves get {link.subtree_mistakes:,} wrong.",
        ]
        if others == 1:
            sentences.append("1 other link of the same strength is cut too.")
        elif others:
            sentences.append(f"{others:,} other links of the same strength are cut too.")
        return title, " ".join(sentences)

    def _opening_remark(self) -> tuple[str, str]:
        sentences = ["A tree costs its training error + α·leaves."]
        if spare := self.path.full.leaf_count - self.tree.leaf_count:
            sentences.append(f"{counted(spare, 'split')} saved no mistakes and went at α = 0.")
        if self.path.last:
            title = f"{counted(self.path.last, 'step')} to go"
            sentences.append("Step forward to cut the weakest links, or drag α in the plot.")
        else:
            title = "Nothing to prune"
            sentences.append("Paint both classes, or let the tree grow deeper.")
        return title, " ".join(sentences)


_path_of = cached(2)(cost_complexity)


@cached(2)
def _errors(path: CostComplexityPath, evaluation: Evaluation) -> PathErrors:
    # A log axis has no room for 0.
    alphas, leaves = np.append(middle_alphas(path.alphas)[0], path.alphas[1:]), path.leaf_counts()
    if (curve := by_step(path, evaluation)) is None:
        return PathErrors(path, alphas, leaves, None, None, None)
    best = curve.metric.best_size(curve.complexity, curve.validation, larger_is_simpler=True)
    by_alpha = replace(curve, complexity=alphas, best=None if best is None else float(alphas[best]))
    falling = (None if each is None else each[::-1] for each in (curve.validation, curve.true))
    by_leaves = ErrorCurve(leaves[::-1], curve.training[::-1], next(falling), next(falling), None, curve.metric)
    return PathErrors(path, alphas, leaves, by_alpha, by_leaves, best)


@cached(2)
def _rival(pruned: Tree, evaluation: Evaluation) -> Rival:
    return Rival(pruned, measure(pruned, evaluation).errors)


def links_stage(document: Document) -> LinksStage:
    state, full = document.classify, whole_tree(document)
    evaluation = evaluation_of(document)
    training, validation = evaluation.training, evaluation.validation
    path, rival = _path_of(full), None
    done = min(state.link_step, path.last)
    if len(training) and len(validation):
        rival = _rival(pruning_of(full, validation, state.ties_prune).tree, evaluation)
    # The largest of the links that are cut together makes the best example.
    links = sorted(path.links(done), key=lambda link: -link.leaves)
    return LinksStage(path.trees[done], _errors(path, evaluation), done, links, rival)
