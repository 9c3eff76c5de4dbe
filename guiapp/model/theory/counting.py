"""Sizes of hypothesis spaces, and the labellings that infinite ones give.

Trees have n binary features and depth d, and test no feature twice on a path.
"""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal, localcontext
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import as_points, as_whole
from guiapp.model.theory.shattering.spaces import SPACES

MOST_DIGITS = 1_000_000
"""Exact counts longer than this are refused; their logarithms are still to be had."""
DEEPEST = 1000
LARGEST_DIMENSION = 10**7


class FullTree(NamedTuple):
    """It tests one feature, and has a tree on each side. A leaf is just its label."""

    feature: int
    left: "FullTree | bool"
    right: "FullTree | bool"


def branches(n: int, d: int) -> int:
    """Count the paths of d tests with their outcomes: 2^d · n!/(n − d)!."""
    n, d = _shape(n, d)
    _refuse_if_long(d * math.log10(2 * n or 1))
    return 2**d * math.perm(n, d)


def full_trees(n: int, d: int) -> int:
    """Count the full trees with labelled leaves: 2^(2^d) · ∏ (n − i)^(2^i)."""
    _refuse_if_long(ln_full_trees(n, d) / math.log(10))
    return math.prod(base**power for base, power in tree_factors(n, d))


def tree_factors(n: int, d: int) -> list[tuple[int, int]]:
    """Return the number of full trees as (base, power): labels for the leaves, then features for each level's nodes."""
    n, d = _shape(n, d)
    if d > DEEPEST:
        raise ValueError(f"d must be at most {DEEPEST:,}, not {d:,}")
    return [(2, 2**d), *((n - level, 2**level) for level in range(d))]


def ln_full_trees(n: int, d: int) -> float:
    return math.fsum(power * math.log(base) for base, power in tree_factors(n, d))


def scientific(factors: Iterable[tuple[int, int]]) -> tuple[float, int]:
    """Return (a, e) such that the product of the powers is a × 10^e, without multiplying it out."""
    factors = list(factors)
    with localcontext() as context:
        # The leading digits come from the logarithm's fraction, which a float would lose.
        context.prec = 30 + len(str(max(power for _, power in factors)))
        exponent, fraction = divmod(sum((power * Decimal(base).log10() for base, power in factors), Decimal()), 1)
        return 10 ** float(fraction), int(exponent)


def every_full_tree(n: int, d: int) -> Iterator[FullTree | bool]:
    def grow(unused: tuple[int, ...], depth: int) -> Iterator[FullTree | bool]:
        if depth == 0:
            yield from (False, True)
            return
        for feature in unused:
            below = list(grow(tuple(other for other in unused if other != feature), depth - 1))
            yield from (FullTree(feature, left, right) for left, right in product(below, repeat=2))

    if ln_full_trees(n, d) > math.log(1e6):
        raise ValueError("there are more than a million such trees, too many to list")
    return grow(tuple(range(n if d else 0)), d)


def tree_functions(n: int, d: int) -> int:
    """Return how many different functions the full trees compute, by listing the trees."""
    return len({_canonical(tree) for tree in every_full_tree(n, d)})


def _canonical(tree: FullTree | bool) -> FullTree | bool:
    """Return the one tree for this function that tests the features in order and makes no needless test."""
    if isinstance(tree, bool):
        return tree
    first = min(_tested(tree))
    left, right = (_canonical(_given(tree, first, value)) for value in (True, False))
    return left if left == right else FullTree(first, left, right)


def _tested(tree: FullTree | bool) -> set[int]:
    return set() if isinstance(tree, bool) else {tree.feature} | _tested(tree.left) | _tested(tree.right)


def _given(tree: FullTree | bool, feature: int, value: bool) -> FullTree | bool:
    if isinstance(tree, bool):
        return tree
    if tree.feature == feature:
        return tree.left if value else tree.right
    return FullTree(tree.feature, _given(tree.left, feature, value), _given(tree.right, feature, value))


def labellings(space: str, X: ArrayLike) -> int:
    """Return how many of the labellings of these (m, 2) points the space can give. A disc or a box is + inside."""
    if space not in SPACES:
        raise ValueError(f"there is no space called {space!r}; choose from {', '.join(SPACES)}")
    points, most = as_points(X), SPACES[space].most_points
    if len(points := np.unique(points, axis=0)) > most:
        raise ValueError(f"labellings by a {space} are counted for at most {most} points, not {len(points):,}")
    return len(SPACES[space].label(points).possible) if len(points) else 1


def sauer(m: int, d: int) -> int:
    """Return Sauer's bound on the labellings of m points at VC dimension d: the sum of C(m, i) for i up to d."""
    m, d = as_whole(m, "m", 0), as_whole(d, "d", 0)
    _refuse_if_long(ln_sauer(m, d) / math.log(10))
    if d >= m:
        return 1 << m
    total = term = 1
    for i in range(d):
        term = term * (m - i) // (i + 1)
        total += term
    return total


def ln_sauer(m: float, d: int) -> float:
    if (d := as_whole(d, "d", 0)) >= m:
        return m * math.log(2)
    if d > LARGEST_DIMENSION:
        raise ValueError(f"d must be at most {LARGEST_DIMENSION:,}, not {d:,}")
    i = np.arange(float(d))
    return float(np.logaddexp.reduce(np.log((m - i) / (i + 1)).cumsum(), initial=0))


def grid_stumps(g: int) -> int:
    """Count the stumps that split on the lines of a g×g grid, with the two that give every point one label."""
    return 4 * as_whole(g, "g", 1) - 2


def grid_boxes(g: int) -> int:
    """Count the boxes made of the cells of a g×g grid, the empty one included."""
    g = as_whole(g, "g", 1)
    return (g * (g + 1) // 2) ** 2 + 1


def grid_trees(g: int, d: int) -> int:
    """Return an upper limit on the number of trees of depth at most d that split on the lines of a g×g grid."""
    tests, count = 2 * (as_whole(g, "g", 1) - 1), 2
    for _ in range(as_whole(d, "d", 0) if tests else 0):
        _refuse_if_long(2 * math.log10(count))
        count = 2 + tests * count**2
    return count


def _shape(n: int, d: int) -> tuple[int, int]:
    n, d = as_whole(n, "n", 0), as_whole(d, "d", 0)
    if d > n:
        raise ValueError(f"d must be at most n, since no feature is tested twice on a path; got n = {n}, d = {d}")
    return n, d


def _refuse_if_long(digits: float) -> None:
    if digits > MOST_DIGITS:
        raise ValueError(f"the exact count is too long: the limit is about {MOST_DIGITS:,} digits")
