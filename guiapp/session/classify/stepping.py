"""This module works out where the user stands in the growing or the pruning of a tree."""

from dataclasses import dataclass
from typing import Any

from guiapp.model.arrays import Floats
from guiapp.model.learners.trees import Growth, GrowthStep, Pruning, PruningStep, Tree
from guiapp.session.classify.fitting import growth_of, pruning_of, whole_tree
from guiapp.session.classify.stage import Diagram, Steps, TreeStage
from guiapp.session.document import Document
from guiapp.session.text.phrases import counted


@dataclass(frozen=True, eq=False)
class GrowthStage(TreeStage):
    growth: Growth
    done: int
    step: GrowthStep | None
    """This is the latest step."""

    @property
    def description(self) -> str:
        return f"grown to split {self.done:,} of {self.growth.last:,}"

    @property
    def unfinished(self) -> bool:
        return self.done < self.growth.last

    @property
    def steps(self) -> Steps:
        return Steps("growth step", self.growth, self.done)

    @property
    def diagram(self) -> Diagram:
        return Diagram(self.tree, self.step.node if self.step else None)


@dataclass(frozen=True, eq=False)
class PruningStage(TreeStage):
    """This stage's tree is as the step, and then the user's clicks, have left it."""

    pruning: Pruning
    number: int
    """This numbers the step on show from 1. It is 0 before the first."""
    step: PruningStep | None
    asking: bool
    """The step's verdict waits for the user's answer."""
    answer: bool | None
    score: tuple[int, int]
    """This counts the user's right answers, and all their answers."""
    before: Tree
    """This is the tree as the step found it."""
    places: Floats
    """These validation points reach the step's node."""
    by_clicks: tuple[int, int] | None
    """If the user has pruned or restored nodes, these are the validation mistakes without and with that."""

    @property
    def done(self) -> int:
        return self.number - 1 if self.asking else self.number

    @property
    def description(self) -> str:
        last, leaves = self.pruning.last, counted(self.pruning.full.leaf_count, "leaf", "leaves")
        text = f"pruned from {leaves}" if self.done == last else f"pruned to step {self.done:,} of {last:,}"
        return f"{text}, then changed by hand" if self.by_clicks else text

    @property
    def validation_use(self) -> str:
        return "guided the pruning" if self.done or self.by_clicks else ""

    @property
    def steps(self) -> Steps:
        return Steps("pruning step", self.pruning, self.done)

    @property
    def diagram(self) -> Diagram:
        return Diagram(self.tree, self.step.node, self.before) if self.step and not self.by_clicks else super().diagram

    @property
    def figures(self) -> dict[str, Any]:
        return super().figures | {"leaves_before_pruning": self.pruning.full.leaf_count}


def growth_stage(document: Document) -> GrowthStage:
    growth = growth_of(whole_tree(document))
    done = min(document.classify.grow_step, growth.last)
    return GrowthStage(growth.tree_after(done), growth, done, growth.steps[done - 1] if done else None)


def pruning_stage(document: Document) -> TreeStage:
    """Return a PruningStage, unless there are no validation points to prune by."""
    state, validation = document.classify, document.data.validation
    if not len(validation):
        return TreeStage(whole_tree(document))
    pruning = pruning_of(whole_tree(document), validation, state.ties_prune)
    number = min(state.prune_step, pruning.last)
    step = pruning.steps[number - 1] if number else None
    answers = {each.step: each.prune for each in state.answers if state.ask_first and 0 < each.step <= pruning.last}
    asking = state.ask_first and number > 0 and number not in answers
    done = number - 1 if asking else number
    before, tree = pruning.tree_after(max(number - 1, 0)), pruning.tree_after(done)
    by_clicks = None
    if clicked := {node for path in state.toggled if (node := pruning.full.node_at(path)) is not None}:
        pruned = {each.node for each in pruning.steps[:done] if each.pruned}
        stepped, tree = tree, pruning.full.collapsed(pruned ^ clicked)
        without, with_clicks = (each.mistakes(validation.X, validation.y) for each in (stepped, tree))
        by_clicks = without, with_clicks
    return PruningStage(
        tree,
        pruning,
        number,
        step,
        asking,
        answers.get(number),
        (sum(pruning.steps[at - 1].pruned == said for at, said in answers.items()), len(answers)),
        before,
        validation.X[before.reaches(step.node, validation.X)] if step else validation.X[:0],
        by_clicks,
    )


def fully_pruned(document: Document) -> Document:
    """Return the document at the last step of pruning."""
    state = document.classify.changing("activity", "prune")
    splits = whole_tree(document.but(classify=state).seen_by_classify).leaf_count - 1
    return document.but(classify=state.changing("prune_step", splits).but(ask_first=False))
