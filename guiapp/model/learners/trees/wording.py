"""This module writes a tree as rules and as Python, given its grown nodes and a mask of those that it splits."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from guiapp.model.arrays import Bools, Floats, Ints, as_points
from guiapp.model.core.hypothesis import Names
from guiapp.model.core.printing import arguments_of, yes_or_no_features
from guiapp.model.learners.trees.nodes import SLANTED, Nodes, PointsByNode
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

_SOURCE_OF_MANY = '''"""{title}."""

# A test (feature, t, left, right) sends a point to entry `left` if that feature is <= t, and otherwise to `right`.
# Features count from 0. True and False are leaves. The last digits of t allow for rounding.
NODES = [
{rows}
]


def {name}({arguments}{root}):
    """True for the positive class."""
    point = [{arguments}]
    node = NODES[{start}]
    while not isinstance(node, bool):
        feature, t, left, right = node
        node = NODES[right if point[feature] > t else left]
    return node
'''

_VOTE = '''

def predict({arguments}):
    """The first {trees} entries are the roots. The share of them that say + must be above the threshold."""
    return sum(tree_says({arguments}, root) for root in range({trees})) / {trees} > {threshold!r}
'''


class Wording:
    """This writes a grown tree's tests so that they send its training points and other `points` where it does.

    It serves every tree that is cut down from that one, and words each test once.
    """

    def __init__(self, nodes: Nodes, names: Names, points: ArrayLike | None = None) -> None:
        self._nodes, self._names = nodes, names
        self._others = nodes.X[:0] if points is None else as_points(points, nodes.feature_count)
        self._known: dict[int, str] = {}

    def test(self, node: int) -> str:
        """Write a node's test, such as `colour ≤ 0.17`. A pruned node gives its old test, and a grown leaf ""."""
        if self.questions[node]:
            return str(self._names[self._nodes.tests.feature[node]])
        if node not in self._known and self._nodes.is_inner[node]:
            self._known[node] = _describe_test(self._nodes, node, self._names, self._others_by_node.at(node))
        return self._known.get(node, "")

    def sides(self, node: int) -> tuple[int, int]:
        """Return the child for "yes" and the child for "no"."""
        left = int(self._nodes.left[node])
        return (left + 1, left) if self.questions[node] else (left, left + 1)

    @cached_property
    def questions(self) -> Bools:
        """Mark the nodes that ask about a yes/no feature. Their right child is the one for "yes"."""
        nodes, asks = self._nodes, np.zeros(len(self._nodes), dtype=np.bool_)
        if features := yes_or_no_features(self._names, nodes.X, self._others):
            feature, limit = nodes.tests.feature, nodes.tests.limit
            asks = nodes.is_inner & np.isin(feature, list(features)) & (limit >= 0) & (limit < 1)
        return asks

    @cached_property
    def _others_by_node(self) -> PointsByNode:
        return PointsByNode(self._nodes, self._others)


def _describe_test(nodes: Nodes, node: int, names: Names, others: Floats) -> str:
    """Write the test with the fewest digits that leave the line in place and every point on its side."""
    X = nodes.training.at(node)
    points = np.concatenate([X, others])
    feature, weights, threshold, limit = (array[node] for array in nodes.tests)
    if feature != SLANTED:
        # Only one column matters, and its weight is 1.
        X, points, weights = X[:, [feature]], points[:, [feature]], np.ones(1)
    values = project(weights, points)
    right = values > limit
    single = feature != SLANTED
    # Most of the way to the nearest training point. Halving first keeps the distances from overflowing.
    room = float(np.abs(values[: len(X)] / 2 - threshold / 2).min()) * 1.8 if len(X) else np.inf
    for w, t in _roundings(weights, float(threshold), X, single):
        near = not single or abs(t - threshold) <= max(room, abs(t) * 1e-9)
        if near and np.array_equal(project(w, points) > t, right) and (single or _clear_of(w, t, points, right)):
            break
    else:
        w, t = weights, float(limit)
    if single:
        return f"{names[feature]} ≤ {written(t)}"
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
            yes, no = wording.sides(node)
            waiting += [(no, "no: "), (yes, "yes: ")]
    return "\n".join(lines)


def python_source(nodes: Nodes, split: Bools, ids: Ints, threshold: float = 0.5) -> str:
    """Write a tree, or a vote of trees, as Python. `ids` are the nodes that can be reached, roots first.

    A vote says + where the share of + votes is above the threshold.
    """
    entry = np.zeros(len(nodes), dtype=np.intp)
    entry[ids] = np.arange(len(ids))
    tested: NDArray
    if nodes.feature_count == 2:
        template, tested = _SOURCE, nodes.weights.T
    else:
        template, tested = _SOURCE_OF_MANY, nodes.tests.feature[None]
    columns = (*tested, nodes.tests.limit, entry[nodes.left], entry[nodes.left + 1])
    tests = zip(*(column[ids].tolist() for column in columns), strict=True)
    entries = zip(tests, split[ids].tolist(), nodes.label[ids].tolist(), strict=True)
    rows = [f"    {test if inner else label!r},  # {index}" for index, (test, inner, label) in enumerate(entries)]
    table, trees = "\n".join(rows), np.count_nonzero(ids < nodes.trees)
    parts = {"rows": table, "arguments": arguments_of(nodes.feature_count)}
    if trees == 1 and 0 <= threshold < 1:
        title = f"A decision tree with {np.count_nonzero(~split[ids])} leaves"
        return template.format(title=title, name="predict", root="", start=0, **parts)
    forest = template.format(title=f"A forest of {trees} trees", name="tree_says", root=", root", start="root", **parts)
    return forest + _VOTE.format(trees=trees, threshold=threshold, **parts)
