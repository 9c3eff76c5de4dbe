"""This module builds trees whose tests the user chose."""

from collections.abc import Mapping

import numpy as np

from guiapp.model.arrays import Bools, Floats, as_numbers
from guiapp.model.learners.trees.growing import grow
from guiapp.model.learners.trees.nodes import Nodes, Rules, Tests
from guiapp.model.learners.trees.scan import project
from guiapp.model.learners.trees.tree import Line
from guiapp.model.progress import checkpoint


def as_line(line: object, features: int) -> Floats:
    numbers = as_numbers(line, "a test")  # type: ignore[arg-type]
    if features == 2:
        if numbers.shape != (3,) or not numbers[:2].any():
            raise ValueError("a test is three numbers (w0, w1, t), and w0 and w1 cannot both be zero")
    elif numbers.shape != (features + 1,) or numbers[:-1][numbers[:-1] != 0].tolist() != [1]:
        raise ValueError(f"a test is {features} weights and then t, where one weight is 1 and the others are 0")
    return numbers


def build(X: Floats, y: Bools, tests: Mapping[str, Line], rules: Rules, finish: bool) -> Nodes:
    """Apply the tests from the root down. One whose parent has no test cannot be reached, and is left out.

    With `finish`, the learner then grows a subtree in place of each leaf that holds both classes.
    """
    for path in tests:
        if not isinstance(path, str) or path.strip("LR"):
            raise ValueError(f"a path is made of L and R, not {path!r}")
    # Each list has an entry for each node. `places` holds its path and rows, and grows as the loop finds children.
    places = [("", np.arange(len(y)))]
    left, lines, counts = [], [], []
    d = X.shape[1]
    for path, rows in places:
        checkpoint()
        positives = np.count_nonzero(y[rows])
        counts.append((len(rows) - positives, positives))
        if path in tests:
            line = as_line(tests[path], d)  # It holds d weights, and then the threshold.
            goes_right = project(line[:d], X[rows]) > line[d]
            left.append(len(places))
            lines.append(line)
            places += [(path + "L", rows[~goes_right]), (path + "R", rows[goes_right])]
        else:
            left.append(-1)
            lines.append(np.zeros(d + 1))

    table = np.array(lines)
    weights, thresholds = table[:, :d], table[:, d]
    # A part of the tree is a list of arrays: the left children, each field of the tests, and the counts.
    top = [np.array(left, dtype=np.intp), *Tests.of_lines(weights, thresholds, thresholds.copy())]
    top.append(np.array(counts, np.intp))
    parts, node_count = [top], len(places)
    for node, (path, rows) in enumerate(places):
        is_mixed_leaf = left[node] < 0 and all(counts[node])
        if finish and is_mixed_leaf:
            depth_left = None if rules.max_depth is None else rules.max_depth - len(path)
            subtree = grow(X[None, rows], y[None, rows], rules._replace(max_depth=depth_left))
            # The subtree's root takes the leaf's place, and its other nodes go on the end.
            renumbered = np.where(subtree.is_inner, subtree.left + node_count - 1, -1)
            arrays = [renumbered, *subtree.tests, subtree.counts]
            for of_top, of_subtree in zip(top, arrays, strict=True):
                of_top[node] = of_subtree[0]
            parts.append([array[1:] for array in arrays])
            node_count += len(subtree) - 1
    all_left, *all_tests, all_counts = map(np.concatenate, zip(*parts, strict=True))
    return Nodes(all_left, Tests(*all_tests), all_counts, X.copy(), rules, finished=finish)
