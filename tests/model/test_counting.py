import math
from itertools import permutations, product

import numpy as np
import pytest

from guiapp.model import counting


def trees_by_brute_force(n, d):
    """Every way to put a feature on each node of a heap, kept if no node repeats an ancestor's."""

    def ancestors(node):
        return [] if node == 0 else [(node - 1) // 2, *ancestors((node - 1) // 2)]

    pairs = [(node, above) for node in range(2**d - 1) for above in ancestors(node)]
    return 2**2**d * sum(all(f[a] != f[b] for a, b in pairs) for f in product(range(n), repeat=2**d - 1))


@pytest.mark.parametrize(("n", "d", "count"), [(3, 2, 192), (4, 2, 576), (4, 3, 147_456), (5, 0, 2), (1, 1, 4)])
def test_full_trees_agree_with_enumeration(n, d, count):
    assert counting.full_trees(n, d) == trees_by_brute_force(n, d) == count
    assert len(set(counting.every_full_tree(n, d))) == count
    assert counting.ln_full_trees(n, d) == pytest.approx(math.log(count))


@pytest.mark.parametrize(("n", "d"), [(n, d) for n in range(6) for d in range(n + 1)])
def test_branches_agree_with_enumeration(n, d):
    count = counting.branches(n, d)
    assert count == len(list(product(permutations(range(n), d), product("ny", repeat=d))))
    assert d == n or count > 2**d * n**n / ((n - d) ** n * math.e**n)


def test_the_product_in_some_notes_overcounts():
    printed = 2**2**2 * math.prod(math.factorial(4 - i) // math.factorial(4 - 2 - i) for i in range(2))
    assert (printed, counting.full_trees(4, 2)) == (1152, 576)


@pytest.mark.parametrize("g", [1, 2, 3, 5])
def test_grid_boxes_agree_with_enumeration(g):
    corners = product(range(g + 1), repeat=4)
    assert counting.grid_boxes(g) == len({frozenset(product(range(a, b), range(c, d))) for a, b, c, d in corners})


def test_grid_trees_agree_with_enumeration():
    trees = {False, True}
    for depth in range(3):
        assert counting.grid_trees(3, depth) == len(trees)
        trees = {False, True, *product(range(4), trees, trees)}


def test_numpy_integers_do_not_overflow():
    assert counting.full_trees(np.int64(10), np.int64(7)) == counting.full_trees(10, 7) > 2**64


def test_leading_digits_of_huge_counts():
    digits = str(counting.full_trees(20, 10))
    leading, exponent = counting.scientific(counting.tree_factors(20, 10))
    assert exponent == len(digits) - 1
    assert leading == pytest.approx(int(digits[:12]) / 1e11)
    assert counting.scientific([(10, 10**30), (3, 1)]) == (pytest.approx(3), 10**30)


@pytest.mark.parametrize(
    ("count", "n", "d", "cause"),
    [
        (counting.full_trees, 100, 60, "too long"),
        (counting.full_trees, 10**9, 10**9, "at most 1,000"),
        (counting.branches, 10**9, 10**9, "too long"),
        (counting.grid_trees, 20, 10**9, "too long"),
        (counting.every_full_tree, 9, 9, "too many"),
        (counting.full_trees, 2, 3, "at most n"),
        (counting.branches, 3, -1, "whole number"),
        (counting.branches, 3.5, 1, "whole number"),
    ],
)
def test_refusals(count, n, d, cause):
    with pytest.raises(ValueError, match=cause):
        count(n, d)
