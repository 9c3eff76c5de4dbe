import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from guiapp.model import bounds, counting


def test_published_sample_sizes():
    assert bounds.sample_size(0.1, math.log(973), 0.05) == 99
    assert bounds.sample_size(0.1, math.log(3**10), 0.05) == 140
    assert bounds.box_sample_size(0.1, 0.05) == 176


def test_bounds_for_a_grid_of_twenty():
    assert counting.grid_boxes(20) == 44_101
    ln_h = math.log(44_101)
    assert bounds.consistent(100, ln_h, 0.05) == pytest.approx(0.1369, abs=5e-5)
    assert bounds.agnostic(0, 100, ln_h, 0.05) == pytest.approx(0.2616, abs=5e-5)
    assert bounds.agnostic(0, 100, ln_h, 0.05, loose=True) == pytest.approx(0.3700, abs=5e-5)
    assert bounds.agnostic(0.2, np.int64(100), ln_h, 0.05) == pytest.approx(0.4616, abs=5e-5)


@given(st.floats(0.001, 1), st.floats(0, 1000), st.floats(1e-9, 0.99), st.booleans())
def test_a_sample_size_is_the_least_that_is_enough(epsilon, ln_h, delta, loose):
    for m, bound in [
        (bounds.sample_size(epsilon, ln_h, delta), lambda m: bounds.consistent(m, ln_h, delta)),
        (bounds.box_sample_size(epsilon, delta), lambda m: bounds.tightest_box(m, delta)),
        (
            bounds.agnostic_sample_size(epsilon, ln_h, delta, loose=loose),
            lambda m: bounds.agnostic(0, m, ln_h, delta, loose=loose),
        ),
    ]:
        assert bound(m) <= epsilon * (1 + 1e-14)
        assert m == 1 or bound(m - 1) > epsilon * (1 - 1e-14)


def test_rounding_does_not_cost_an_example():
    assert bounds.sample_size(0.3, 2.1, 1) == 7


def test_survival_and_hoeffding():
    assert bounds.survival(0.5, 3) == 0.125
    assert bounds.survival(0.5, 3, count=10) == 1.25
    assert bounds.hoeffding(0.1, 100) == pytest.approx(math.exp(-2))
    assert bounds.hoeffding(1, 100, width=10) == pytest.approx(math.exp(-2))


def test_a_vacuous_bound_is_returned_as_it_is():
    assert bounds.consistent(5, 10, 1) == 2
    assert bounds.is_vacuous(1)
    assert not bounds.is_vacuous(0.999)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: bounds.consistent(0, 1, 0.05), "m"),
        (lambda: bounds.consistent("ten", 1, 0.05), "m"),
        (lambda: bounds.consistent(10, -1, 0.05), "ln_h"),
        (lambda: bounds.consistent(10, math.inf, 0.05), "ln_h"),
        (lambda: bounds.consistent(10, 1, 0), "delta"),
        (lambda: bounds.consistent(10, 1, 5), "delta"),
        (lambda: bounds.agnostic(math.nan, 10, 1, 0.05), "training_error"),
        (lambda: bounds.sample_size(0, 1, 0.05), "epsilon"),
        (lambda: bounds.sample_size(1e-300, 1e300, 0.05), "the number of examples"),
    ],
)
def test_bad_input_is_named(call, name):
    with pytest.raises(ValueError, match=f"^{name} "):
        call()
