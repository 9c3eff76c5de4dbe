"""A stage is what an activity makes of the points. The window, exports and lessons read every stage alike."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.evaluation.results import Fits
from guiapp.model.learners.trees import Tree
from guiapp.session.data.points import Examples


class Run(Fits, Protocol):
    """A run holds the hypotheses after steps 0 to `last`."""

    last: int


class Steps(NamedTuple):
    name: str
    """This names a step on the axis, such as "pruning step"."""
    run: Run
    done: int


class Diagram(NamedTuple):
    tree: Tree
    spotlight: int | None = None
    """This is the node under discussion."""
    before: Tree | None = None
    """This larger tree's extra nodes, which this step has pruned, are drawn faintly."""


@dataclass(frozen=True, eq=False)
class Stage:
    hypothesis: Hypothesis
    """This is the hypothesis on show."""

    @property
    def description(self) -> str:
        """Return what sets this apart from the learner's plain fit, such as "pruned to step 3 of 9"."""
        return ""

    @property
    def validation_use(self) -> str:
        """Return what the validation points did for this stage, such as "guided the pruning"."""
        return ""

    @property
    def unfinished(self) -> bool:
        """Return whether the stage has yet to reach the size that the learner is set to."""
        return False

    @property
    def steps(self) -> Steps | None:
        return None

    @property
    def diagram(self) -> Diagram | None:
        return None

    @property
    def figures(self) -> dict[str, Any]:
        """Return the stage's own numbers, for `fit --json`."""
        return {}

    def learned_from(self, training: Examples) -> Examples:
        return training


@dataclass(frozen=True, eq=False)
class TreeStage(Stage):
    hypothesis: Tree

    @property
    def tree(self) -> Tree:
        return self.hypothesis

    @property
    def diagram(self) -> Diagram:
        return Diagram(self.tree)

    @property
    def figures(self) -> dict[str, Any]:
        return {"leaves": self.tree.leaf_count, "depth": self.tree.depth}
