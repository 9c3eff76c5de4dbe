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
    """Apply the tests from the root down. One whose parent has no test cannot be reached, and is left out."""
    for path in tests:
        if not isinstance(path, str) or path.strip("LR"):
            raise ValueError(f"a path is made of L and R, not {path!r}")
    # By node id. The loop also visits the children that it appends.
    places = [("", np.arange(len(y)))]
    left, lines, counts = [], [], []
    d = X.shape[1]
    for path, rows in places:
        checkpoint()
        positives = np.count_nonzero(y[rows])
        counts.append((len(rows) - positives, positives))
        left.append(len(places) if path in tests else -1)
        lines.append(line := as_line(tests[path], d) if path in tests else np.zeros(d + 1))
        if path in tests:
            right = project(line[:d], X[rows]) > line[d]
            places += [(path + "L", rows[~right]), (path + "R", rows[right])]

    table = np.array(lines)
    chosen = Tests.of_lines(table[:, :d], table[:, d], table[:, d].copy())
    top = [np.array(left, dtype=np.intp), *chosen, np.array(counts, np.intp)]
    parts, total = [top], len(places)
    for node, (path, rows) in enumerate(places):
        if finish and left[node] < 0 and all(counts[node]):
            remaining = None if rules.max_depth is None else rules.max_depth - len(path)
            below = grow(X[None, rows], y[None, rows], rules._replace(max_depth=remaining))
            # The subtree's root takes the leaf's place, and its other nodes go on the end.
            arrays = [np.where(below.is_inner, below.left + total - 1, -1), *below.tests, below.counts]
            for mine, theirs in zip(top, arrays, strict=True):
                mine[node] = theirs[0]
            parts.append([array[1:] for array in arrays])
            total += len(below) - 1
    links, *all_tests, all_counts = map(np.concatenate, zip(*parts, strict=True))
    return Nodes(links, Tests(*all_tests), all_counts, X.copy(), rules, finished=finish)
