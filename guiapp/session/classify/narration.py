"""This module explains a tree's steps and nodes in sentences. The window and the exported reports say the same."""

from typing import NamedTuple

from guiapp.model.learners.trees import Mix, PruningStep, SplitGain, Stop, Tree
from guiapp.model.learners.trees.wording import Wording
from guiapp.session.classify.stepping import GrowthStage, PruningStage
from guiapp.session.text.phrases import counted


class Remark(NamedTuple):
    title: str
    body: str


_STOPPED = {
    Stop.PURE: "it is pure",
    Stop.MAX_DEPTH: "it is at the maximum depth",
    Stop.MIN_LEAF: "no split would keep the minimum leaf size",
    Stop.ACCURACY: "it has reached the maximum accuracy",
    Stop.IDENTICAL: "its points are all in one place",
    Stop.PRUNED: "it was pruned",
    Stop.NOT_YET: "it is not split yet",
    Stop.EMPTY: "no training point reaches it",
}


def sign(positive: object) -> str:
    return "+" if positive else "−"


def gain_name(criterion: str) -> str:
    return "information gain" if criterion == "entropy" else "Gini gain"


def mix_text(negatives: int, positives: int) -> str:
    return f"{positives:,}\u00a0+ and {negatives:,}\u00a0−"


def node_text(tree: Tree, node: int, wording: Wording) -> str:
    mix = mix_text(*tree.counts[node].tolist())
    if tree.is_leaf(node):
        return f"Leaf {sign(tree.label[node])} with {mix}: {_STOPPED[Stop(tree.stop_reason(node))]}."
    return f"{wording.test(node)} splits {mix}. Yes goes left."


def useless_tests_text(tree: Tree, useless: range) -> str:
    if not (tests := len(tree.inner_nodes)):
        return "This tree has no tests."
    return f"Tests of useless features, in red boxes: {tree.tests_of(useless).sum():,} of {tests:,}."


def growth_remark(stage: GrowthStage, wording: Wording, criterion: str) -> Remark:
    whole, last = stage.growth.full, stage.growth.last
    if stage.step is None:
        start = f"One leaf holds all the training points: {mix_text(*whole.counts[0].tolist())}."
        if not last:
            return Remark("Nothing to grow", f"{start} It stays a leaf: {_STOPPED[Stop(whole.stop_reason(0))]}.")
        return Remark(f"{counted(last, 'split')} to go", f"{start} Step forward to split it.")
    node = stage.step.node

    def side(word: str, child: int) -> str:
        mix = mix_text(*whole.counts[child].tolist())
        if whole.is_leaf(child):
            return f"{word} ({mix}) stops: {_STOPPED[Stop(whole.stop_reason(child))]}."
        return f"{word} ({mix}) will be split."

    yes, no = wording.sides(node)
    sides = f"{side('Yes', yes)} {side('No', no)}"
    return Remark(
        f"Split {stage.done} of {last}: {wording.test(node)}",
        f"The {gain_name(criterion)} is {stage.step.gain:.3f}. {sides}",
    )


def _arrivals(step: PruningStep, wording: Wording) -> str:
    """Say how many validation points reach the step's node."""
    test = wording.test(step.node)
    if step.reached == 1:
        return f"1 validation point reaches “{test}”."
    return f"{step.reached:,} validation points reach “{test}”."


def verdict(step: PruningStep, tree: Tree, wording: Wording) -> str:
    """Explain why a step of reduced-error pruning prunes or keeps its subtree."""
    if not step.reached:
        decision = "That is a tie, so prune." if step.pruned else "That is a tie, so keep it."
        return f"No validation point reaches “{wording.test(step.node)}”. {decision}"
    if step.leaf_mistakes == step.subtree_mistakes:
        decision = "A tie, so prune." if step.pruned else "A tie, so keep it."
    else:
        decision = "The leaf wins, so prune." if step.pruned else "The subtree wins, so keep it."
    return (
        f"{_arrivals(step, wording)} Its subtree gets {step.subtree_mistakes:,} wrong; "
        f"a single {sign(tree.label[step.node])} leaf gets {step.leaf_mistakes:,} wrong. {decision}"
    )


def pruning_remark(stage: PruningStage, wording: Wording) -> Remark:
    full, last, step = stage.pruning.full, stage.pruning.last, stage.step
    if stage.by_clicks:
        without, with_clicks = stage.by_clicks
        return Remark(
            "Pruned by hand",
            f"Your clicks take the validation mistakes from {without:,} to {with_clicks:,}. "
            "Click a node again to change it back, or take a step to return to the algorithm.",
        )
    if not last:
        return Remark("Nothing to prune", "This tree is a single leaf. Paint both classes, or let it grow deeper.")
    if step is None:
        return Remark(
            f"{counted(last, 'split')} to judge",
            "From the bottom up, each subtree is compared with a single leaf on the validation points. "
            "Step forward, or click any node to prune it yourself.",
        )
    place = f"Step {stage.number} of {last}"
    if stage.asking:
        return Remark(
            f"{place}: prune or keep?",
            f"{_arrivals(step, wording)} Count its subtree's mistakes on the plane. "
            f"Would a single {sign(full.label[step.node])} leaf make more?",
        )
    title = [f"{place}: prune" if step.pruned else f"{place}: keep"]
    right, asked = stage.score
    if stage.answer == step.pruned:
        title.append(f"You were right: score {right} of {asked}")
    elif stage.answer is not None:
        title.append(f"You were wrong: score {right} of {asked}")
    elif stage.number == last:
        title.append(f"Done: from {full.leaf_count:,} leaves to {stage.tree.leaf_count:,}")
    return Remark(". ".join(title), verdict(step, full, wording))


def impurity_sum(mix: Mix, criterion: str) -> str:
    """Write out a node's impurity, such as `−8/17·log₂(8/17) − 9/17·log₂(9/17) = 0.998`."""
    shares = [f"{count}/{mix.points}" for count in (mix.positives, mix.negatives) if count]
    if criterion == "entropy":
        terms = "−" + " − ".join(f"{share}·log₂({share})" for share in shares)
    else:
        terms = " − ".join(["1", *(f"({share})²" for share in shares)])
    return f"{terms} = {abs(mix.impurity):.3f}" if shares else "0"


def gain_sum(split: SplitGain) -> str:
    parts = [f"{side.points}/{split.parent.points}·{abs(side.impurity):.3f}" for side in (split.left, split.right)]
    return f"{abs(split.parent.impurity):.3f} − {parts[0]} − {parts[1]} = {split.gain:.3f}"


def split_arithmetic(split: SplitGain, yes_is_right: bool) -> list[tuple[str, str]]:
    """Return rows of (which points, their sum) for the node and its two sides, and then the gain."""
    if yes_is_right:
        split = split._replace(left=split.right, right=split.left)
    mixes = {"All": split.parent, "Yes": split.left, "No": split.right}
    rows = [
        (f"{word}: {mix.positives}+ {mix.negatives}−", impurity_sum(mix, split.criterion))
        for word, mix in mixes.items()
    ]
    return [*rows, ("Gain", gain_sum(split))]
