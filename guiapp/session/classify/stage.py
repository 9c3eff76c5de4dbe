"""What an activity makes of the points. The window, the exports and the lessons read every stage in the same way."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from guiapp.model.core.hypothesis import Hypothesis
from guiapp.model.evaluation.results import Fits
from guiapp.model.learners.trees import Tree
from guiapp.session.data.points import Examples


class Run(Fits, Protocol):
    """The hypotheses after steps 0 to `last`."""

    last: int


class Steps(NamedTuple):
    name: str
    """On the axis, such as "pruning step"."""
    run: Run
    done: int


class Diagram(NamedTuple):
    tree: Tree
    spotlight: int | None = None
    """The node under discussion."""
    before: Tree | None = None
    """A larger tree whose extra nodes are drawn faintly: what this step has pruned."""


@dataclass(frozen=True, eq=False)
class Stage:
    hypothesis: Hypothesis
    """The one on show."""

    @property
    def description(self) -> str:
        """What sets it apart from the learner's plain fit, such as "pruned to step 3 of 9"."""
        return ""

    @property
    def validation_use(self) -> str:
        """What the validation points did for it, such as "guided the pruning"."""
        return ""

    @property
    def unfinished(self) -> bool:
        """It has not yet reached the size that the learner is set to."""
        return False

    @property
    def steps(self) -> Steps | None:
        return None

    @property
    def diagram(self) -> Diagram | None:
        return None

    @property
    def figures(self) -> dict[str, Any]:
        """Its own numbers, for `fit --json`."""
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
