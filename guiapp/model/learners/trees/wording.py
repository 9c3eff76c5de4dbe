"""This module writes a tree as rules and as Python, given its grown nodes and a mask of those that it splits."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, Ints, as_points
from guiapp.model.core.hypothesis import Names
from guiapp.model.learners.trees.nodes import Nodes, PointsByNode
from guiapp.model.learners.trees.scan import project
from guiapp.model.notation import rounded, written
from guiapp.model.progress import checkpoint

DEEPEST_INDENT = 30
"""Deeper rules are marked with their depth, since indenting them would take space that grows as its square."""

_SOURCE = '''"""{title}."""

# A test (a, b, t, left, right) sends a point to entry `left` if a*x + b*y <= t, and otherwise to `right`.
# True and False are leaves. The last digits of t keep a point that is on the line on the left, despite rounding.
NODES = [
{rows}
]


def {name}(x, y{root}):
    """True for the positive class."""
    node = NODES[{start}]
    while not isinstance(node, bool):
        a, b, t, left, right = node
        node = NODES[right if a * x + b * y > t else left]
    return node
'''

_VOTE = '''

def predict(x, y):
    """The first {trees} entries are the roots. The majority decides, and a tie is negative."""
    return 2 * sum(tree_says(x, y, root) for root in range({trees})) > {trees}
'''


class Wording:
    """This writes a grown tree's tests so that they send its training points and other `points` where it does.

    It serves every tree that is cut down from that one, and words each test once.
    """

    def __init__(self, nodes: Nodes, names: Names, points: ArrayLike | None = None) -> None:
        self._nodes, self._names = nodes, names
        self._others = nodes.X[:0] if points is None else as_points(points)
        self._known: dict[int, str] = {}

    def test(self, node: int) -> str:
        """Write a node's test, such as `colour ≤ 0.17`. A pruned node gives its old test, and a grown leaf ""."""
        if node not in self._known and self._nodes.is_inner[node]:
            self._known[node] = _describe_test(self._nodes, node, self._names, self._others_by_node.at(node))
        return self._known.get(node, "")

    @cached_property
    def _others_by_node(self) -> PointsByNode:
        return PointsByNode(self._nodes, self._others)


def _describe_test(nodes: Nodes, node: int, names: Names, others: Floats) -> str:
    """Write the test with the fewest digits that leave the line in place and every point on its side."""
    X = nodes.training.at(node)
    points = np.concatenate([X, others])
    weights, threshold, limit = (array[node] for array in nodes.tests)
    values = project(weights, points)
    right = values > limit
    single = sorted(weights.tolist()) == [0, 1]
    # Most of the way to the nearest training point. Halving first keeps the distances from overflowing.
    room = float(np.abs(values[: len(X)] / 2 - threshold / 2).min()) * 1.8 if len(X) else np.inf
    for w, t in _roundings(weights, float(threshold), X, single):
        near = not single or abs(t - threshold) <= max(room, abs(t) * 1e-9)
        if near and np.array_equal(project(w, points) > t, right) and (single or _clear_of(w, t, points, right)):
            break
    else:
        w, t = weights, float(limit)
    if single:
        return f"{names[int(w[1])]} ≤ {written(t)}"
    terms = [f"{written(weight)}·{name}" for weight, name in zip(w, names, strict=True) if weight]
    if len(terms) == 2:
        terms[1] = f"− {terms[1][1:]}" if w[1] < 0 else f"+ {terms[1]}"
    return f"{' '.join(terms)} ≤ {written(t)}"


@np.errstate(over="ignore", invalid="ignore")
def _clear_of(w: Floats, t: float, points: Floats, right: Bools) -> bool:
    """Return whether no point is to the right by rounding alone. In decimals, such a point would go left."""
    beyond = points[right]
    return bool((project(w, beyond) - t > 5e-16 * project(abs(w), abs(beyond))).all())


def _roundings(weights: Floats, threshold: float, X: Floats, single: bool) -> Iterator[tuple[Floats, float]]:
    # Midway between two measured values, as 0.3815 is, is worth giving in full.
    if single and abs((short := rounded(threshold, 6)) - threshold) <= 1e-11 * abs(threshold):
        yield weights, short
    for digits in range(3 if single else 2, 18):
        w = np.array([rounded(weight, digits) for weight in weights.tolist()])
        # Rounding w turns the line. Turn it about the points, not about an origin that may be far away.
        t = threshold + (float(project(w - weights, X[0])) if len(X) else 0.0)
        for more in range(1 if single else 2):
            yield w, rounded(t, digits + more)


def describe_tree(nodes: Nodes, split: Bools, wording: Wording, root: int = 0) -> str:
    lines = []
    waiting = [(root, "")]
    while waiting:
        checkpoint()
        node, answer = waiting.pop()
        level = int(nodes.level[node])
        lead = "    " * min(level, DEEPEST_INDENT) + (f"[depth {level}] " if level > DEEPEST_INDENT else "") + answer
        if not split[node]:
            negatives, positives = nodes.counts[node]
            lines.append(f"{lead}say {'+' if nodes.label[node] else '−'}  ({positives} +, {negatives} −)")
        else:
            lines.append(f"{lead}{wording.test(node)}?")
            waiting += [(int(nodes.left[node]) + 1, "no: "), (int(nodes.left[node]), "yes: ")]
    return "\n".join(lines)


def python_source(nodes: Nodes, split: Bools, ids: Ints) -> str:
    """Write a tree, or a vote of trees, as Python. `ids` are the nodes that can be reached, roots first."""
    entry = np.zeros(len(nodes), dtype=np.intp)
    entry[ids] = np.arange(len(ids))
    columns = (*nodes.tests.weights.T, nodes.tests.limit, entry[nodes.left], entry[nodes.left + 1])
    tests = zip(*(column[ids].tolist() for column in columns), strict=True)
    entries = zip(tests, split[ids].tolist(), nodes.label[ids].tolist(), strict=True)
    rows = [f"    {test if inner else label!r},  # {index}" for index, (test, inner, label) in enumerate(entries)]
    table, trees = "\n".join(rows), np.count_nonzero(ids < nodes.trees)
    if trees == 1:
        title = f"A decision tree with {np.count_nonzero(~split[ids])} leaves"
        return _SOURCE.format(title=title, rows=table, name="predict", root="", start=0)
    forest = _SOURCE.format(
        title=f"A forest of {trees} trees", rows=table, name="tree_says", root=", root", start="root"
    )
    return forest + _VOTE.format(trees=trees)
