"""These facts give the counts in a tree's nodes, for the working of a lesson's closing question."""

from guiapp.model.learners.trees import Tree
from guiapp.session.facts import COUNT, WORDS, Fact


def _counts_in_leaves(tree: Tree) -> list[list[int]]:
    """Return each leaf's training [negatives, positives], from left to right."""
    return [tree.counts[leaf].tolist() for leaf in sorted(tree.leaves.tolist(), key=tree.path)]


def _leaf_counts(tree: Tree) -> str:
    return ", ".join(f"{positives}+\u00a0{negatives}−" for negatives, positives in _counts_in_leaves(tree))


def _leaf_mistakes_sum(tree: Tree) -> str:
    return " + ".join(str(min(counts)) for counts in _counts_in_leaves(tree))


def _left_count(tree: Tree, positive: bool) -> int | None:
    return None if tree.is_leaf(0) else int(tree.counts[tree.left[0], int(positive)])


FACTS = {
    "left_positives": Fact(COUNT, lambda r: _left_count(r.shown.hypothesis, positive=True)),
    "left_negatives": Fact(COUNT, lambda r: _left_count(r.shown.hypothesis, positive=False)),
    "leaf_counts": Fact(WORDS, lambda r: _leaf_counts(r.shown.hypothesis)),
    "leaf_mistakes_sum": Fact(WORDS, lambda r: _leaf_mistakes_sum(r.shown.hypothesis)),
}
