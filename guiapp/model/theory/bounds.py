"""Bounds on the true error of a hypothesis from a space H, each holding with probability at least 1 − δ.

`ln_h` is ln|H| and `d` the VC dimension. A bound of 1 or more is returned as it is: it is vacuous.
`loose` puts m in place of Hoeffding's 2m, as course notes often do. `two_sided` bounds the gap in both directions.
"""

import math
from bisect import bisect_left
from numbers import Real

from guiapp.model.theory.counting import ln_sauer


def consistent(m: float, ln_h: float, delta: float) -> float:
    """Return the true error that no hypothesis without training mistakes reaches."""
    return _ln_h_over_delta(ln_h, delta) / _examples(m)


def agnostic(
    training_error: float, m: float, ln_h: float, delta: float, *, loose: bool = False, two_sided: bool = False
) -> float:
    """Return the true error that no hypothesis with this training error reaches."""
    training_error = _checked("training_error", training_error, 0, 1)
    return training_error + math.sqrt(_ln_h_over_delta(ln_h, delta, two_sided) / (_factor(loose) * _examples(m)))


def sample_size(epsilon: float, ln_h: float, delta: float) -> int:
    """Return the fewest examples that bring the consistent bound down to ε."""
    return _round_up(_ln_h_over_delta(ln_h, delta) / _error(epsilon))


def agnostic_sample_size(gap: float, ln_h: float, delta: float, *, loose: bool = False, two_sided: bool = False) -> int:
    """Return the fewest examples that keep the true error within `gap` of the training error."""
    return _round_up(_ln_h_over_delta(ln_h, delta, two_sided) / _factor(loose) / _error(gap) / gap)


def vc(training_error: float, m: float, d: int, delta: float) -> float:
    """Return the true error that no hypothesis with this training error passes: ε_t + √((8/m)·ln(4·S/δ))."""
    training_error = _checked("training_error", training_error, 0, 1)
    return training_error + math.sqrt(8 / _examples(m) * _ln_h_over_delta(vc_ln_size(m, d), delta))


def vc_ln_size(m: float, d: int) -> float:
    """Return ln(4·S), where S is Sauer's sum at 2m. It stands in the VC bound where ln|H| does in the others."""
    return math.log(4) + ln_sauer(2 * _examples(m), d)


def vc_sample_size(gap: float, d: int, delta: float) -> int:
    """Return the fewest examples that bring the VC bound on the gap down to `gap`."""
    gap, m, needed = _error(gap), 0, 1
    # The bound's own ln m grows so slowly that solving for m again and again soon settles, from below.
    while needed > m:
        m, needed = needed, _round_up(8 * _ln_h_over_delta(vc_ln_size(needed, d), delta) / gap / gap)
    return m


def vc_largest_dimension(gap: float, m: float, delta: float, most: int) -> int:
    """Return the largest d, up to `most`, at which the VC bound on the gap is within `gap`; −1 if there is none."""
    return bisect_left(range(most + 1), True, key=lambda d: vc(0, m, d, delta) > gap) - 1


def box_sample_size(epsilon: float, delta: float) -> int:
    """Return enough examples for the tightest real-valued box to reach ε."""
    return _round_up(4 / _error(epsilon) * _ln_h_over_delta(math.log(4), delta))


def tightest_box(m: float, delta: float) -> float:
    """Return the true error that the tightest real-valued box stays within."""
    return 4 * consistent(m, math.log(4), delta)


def survival(epsilon: float, m: float, count: int = 1) -> float:
    """Return the chance that a hypothesis of true error ε gets m examples right; for several, the union bound."""
    return count * (1 - _checked("epsilon", epsilon, 0, 1)) ** _checked("m", m, 0)


def empty_strip(epsilon: float, m: float) -> float:
    """Return a bound on the chance that m examples miss one of four strips, each of probability ε/4."""
    return survival(_checked("epsilon", epsilon, 0, 1) / 4, m, 4)


def hoeffding(gap: float, m: float, width: float = 1.0, *, two_sided: bool = False) -> float:
    """Bound the chance that the mean of m values in a range this wide is `gap` or more below its expectation."""
    relative = _checked("gap", gap, 0) / _checked("width", width, 0, above=True)
    one_side = math.exp(-2 * _examples(m) * relative**2)
    return 2 * one_side if two_sided else one_side


def exponent(gap: float, m: float, *, is_consistent: bool, loose: bool = False) -> float:
    """Return mε or 2mε², the exponent in the consistent or the agnostic bound. It equals ln|H| + ln(1/δ)."""
    return _examples(m) * _error(gap) * (1 if is_consistent else _factor(loose) * gap)


def is_vacuous(bound: float) -> bool:
    return bound >= 1


def _ln_h_over_delta(ln_h: float, delta: float, two_sided: bool = False) -> float:
    """Return ln(|H|/δ), or ln(2|H|/δ) for a two-sided bound."""
    ln_sides = math.log(2) if two_sided else 0.0
    return _checked("ln_h", ln_h, 0) + ln_sides - math.log(_checked("delta", delta, 0, 1, above=True))


def _factor(loose: bool) -> int:
    return 1 if loose else 2


def _examples(m: float) -> float:
    return _checked("m", m, 1)


def _error(epsilon: float) -> float:
    return _checked("epsilon", epsilon, 0, 1, above=True)


def _round_up(m: float) -> int:
    if math.isinf(m):
        raise ValueError("the number of examples is too large to work out")
    # A quotient that is whole but for rounding, such as 2.1 / 0.3, must not cost one more example.
    return max(1, round(m) if math.isclose(m, round(m), rel_tol=1e-15) else math.ceil(m))


def _checked(name: str, value: object, low: float, high: float = 1e308, *, above: bool = False) -> float:
    if not isinstance(value, Real) or not (value <= high and not value < low) or (above and value == low):
        reach = f"above {low}" if above else f"of at least {low}"
        if high == 1:
            raise ValueError(f"{name} must be a finite number {reach} and at most 1, not {value!r}")
        raise ValueError(f"{name} must be a finite number {reach}, not {value!r}")
    return float(value)
