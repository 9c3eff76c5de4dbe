import math

import pytest

from guiapp.model.settings import settings_of
from guiapp.session.bounds.answers import count_trees, solve
from guiapp.session.bounds.state import BoundsState
from guiapp.session.bounds.verdicts import verdict
from guiapp.session.text.typed_numbers import typed_logarithm, typed_value

SETTINGS = settings_of(BoundsState)


def solved(unknown, **given):
    return solve(BoundsState(unknown=unknown, **{f"calculator_{name}": value for name, value in given.items()}))


@pytest.mark.parametrize("bound", ["consistent", "2m", "m"])
def test_each_unknown_undoes_the_others(bound):
    given = {"bound": bound, "m": 400, "delta": 0.02, "ln_h": 7.0, "training_error": 0.1}
    given["epsilon"] = solved("epsilon", **given).epsilon
    assert solved("delta", **given | {"delta": 0.9}).delta == pytest.approx(0.02)
    assert solved("ln_h", **given | {"ln_h": 1.0}).ln_h == pytest.approx(7)
    assert solved("m", **given | {"m": 1, "epsilon": given["epsilon"] + 1e-9}).m == 400


def test_the_calculator_gives_the_published_sizes():
    assert verdict(solved("m")).title == "99 examples are sufficient"
    assert solved("m", ln_h=typed_logarithm("3^10", SETTINGS["calculator_ln_h"])).m == 140


@pytest.mark.parametrize(
    ("unknown", "given", "title"),
    [
        ("epsilon", {"m": 5}, "The result is vacuous"),
        ("delta", {"m": 5}, "The result is vacuous"),
        ("delta", {"ln_h": 1e12}, "The result is vacuous"),
        ("ln_h", {"m": 5}, "There is no answer"),
        ("m", {"bound": "2m", "training_error": 0.1}, "There is no answer"),
        ("delta", {"bound": "2m", "training_error": 0.3}, "There is no answer"),
        ("delta", {"m": 100_000, "ln_h": 0.0}, "The failure probability is at most 1.14×10⁻⁴³⁴³"),
    ],
)
def test_awkward_answers_are_put_plainly(unknown, given, title):
    assert verdict(solved(unknown, **given)).title == title


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        *((text, "delta", 0.05) for text in ("0.05", " 0,05 ", ".05", "5 %", "5e−2", "5×10⁻²", "5 x 10^-2", "0,050")),
        *((text, "m", 10_000) for text in ("10000", "10,000", "10 000", "1e4", "10^4", "10⁴")),
        ("1.000.000", "m", 10**6),
        ("6.880", "ln_h", 6.88),
    ],
)
def test_numbers_as_people_type_them(text, name, value):
    assert typed_value(text, SETTINGS[f"calculator_{name}"]) == value


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        *((text, "m", "Type a number") for text in ("", "many", "nan", "2^", "1e9999999999")),
        *((text, "m", "whole number from 1") for text in ("0", "2.5", "9^9999", "-8^0.5")),
        ("5", "delta", "to 1"),
        ("1.000", "m", "thousands or a decimal"),
        ("6,880", "ln_h", "thousands or a decimal"),
    ],
)
def test_bad_typing_names_its_cause(text, name, cause):
    with pytest.raises(ValueError, match=cause):
        typed_value(text, SETTINGS[f"calculator_{name}"])


def test_a_count_too_large_for_a_float_can_be_typed():
    assert typed_logarithm("2^5000", SETTINGS["calculator_ln_h"]) == pytest.approx(5000 * math.log(2))
    assert typed_logarithm("1e400", SETTINGS["calculator_ln_h"]) == pytest.approx(400 * math.log(10))


def test_small_counts_are_exact_and_all_drawn():
    counts = count_trees(BoundsState(features=4, depth=2))
    assert (counts.branches, counts.trees.exact, len(counts.drawn)) == (48, 576, 576)
    assert counts.examples == math.ceil(math.log(576 / 0.05) / 0.1)


def test_huge_counts_are_never_multiplied_out():
    counts = count_trees(BoundsState(features=100, depth=30))
    assert counts.trees.exact is None
    assert counts.trees.exponent == int(counts.log_trees[30]) > 10**9
    assert (counts.drawn_shape, len(counts.drawn)) == ((2, 2), 32)


def test_depth_stops_at_the_number_of_features():
    counts = count_trees(BoundsState(features=2, depth=9))
    assert (counts.d, counts.trees.exact) == (2, 32)
    assert "depth stops at n = 2" in verdict(counts).body
