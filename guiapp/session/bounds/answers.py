"""The Bounds page's two tools that need no trials: the calculator and the tree counts."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.theory import bounds, counting
from guiapp.model.theory.counting import FullTree
from guiapp.session.bounds.state import MOST_DIMENSIONS, BoundsState

LONGEST_EXACT = 30
"""A count with more digits than this is given as an exact product of powers, and by its leading digits."""
MOST_DRAWN = 600


@dataclass(frozen=True, eq=False)
class Calculation:
    """It holds the calculator's quantities. The unknown among them is NaN if no value would do."""

    state: BoundsState
    epsilon: float
    ln_delta: float
    """It is kept as a logarithm, since δ is soon too small for a float."""
    m: float
    ln_h: float
    training_error: float
    vacuous: bool
    sizes: Floats
    bound: Floats
    """The bound on the true error for each of the sizes m. Both are empty if there is no solution."""
    d: int | None = None
    """The VC dimension, in the VC bound. `ln_h` is then ln(4·S), which stands in the place of ln|H|."""

    @property
    def exists(self) -> bool:
        return not math.isnan(self.ln_delta + self.m + self.ln_h)

    @property
    def delta(self) -> float:
        return math.exp(min(self.ln_delta, 700))


def solve(state: BoundsState) -> Calculation:
    """Solve the chosen bound for its unknown quantity."""
    if state.calculator_bound == "vc":
        return _solve_vc(state)
    two_sided = state.calculator_bound == "two_sided"
    ln_sides = math.log(2) if two_sided else 0.0
    is_consistent, loose = state.calculator_bound == "consistent", state.calculator_bound == "m"
    training = 0.0 if is_consistent else state.calculator_training_error
    epsilon, ln_h, delta = state.calculator_epsilon, state.calculator_ln_h, state.calculator_delta
    m: float = state.calculator_m
    ln_delta, gap = math.log(delta), epsilon - training

    def bound(size: float) -> float:
        # δ goes in with |H|, as ln(|H|/δ), so that it never has to leave its logarithm.
        ln_ratio = max(0.0, ln_h + ln_sides - ln_delta)
        if is_consistent:
            return bounds.consistent(size, ln_ratio, 1)
        return bounds.agnostic(training, size, ln_ratio, 1, loose=loose)

    if state.unknown == "epsilon":
        epsilon = bound(m)
    elif state.unknown == "m":
        if gap <= 0:
            m = math.nan
        elif is_consistent:
            m = bounds.sample_size(epsilon, ln_h, delta)
        else:
            m = bounds.agnostic_sample_size(gap, ln_h, delta, loose=loose, two_sided=two_sided)
    else:
        # Each bound says that δ = |H|·exp(−exponent).
        exponent = bounds.exponent(gap, m, is_consistent=is_consistent, loose=loose) - ln_sides if gap > 0 else math.nan
        if state.unknown == "delta":
            ln_delta = ln_h - exponent
        else:
            ln_h = exponent + ln_delta if exponent + ln_delta >= 0 else math.nan

    return _solution(state, epsilon, ln_delta, m, ln_h, training, bound)


def _solve_vc(state: BoundsState) -> Calculation:
    training, epsilon, delta = state.calculator_training_error, state.calculator_epsilon, state.calculator_delta
    m: float = state.calculator_m
    d, ln_delta, gap = state.calculator_d, math.log(delta), epsilon - training

    if state.unknown == "epsilon":
        epsilon = bounds.vc(training, m, d, delta)
    elif state.unknown == "m":
        m = bounds.vc_sample_size(gap, d, delta) if gap > 0 else math.nan
    elif state.unknown == "delta":
        ln_delta = bounds.vc_ln_size(m, d) - m * gap**2 / 8 if gap > 0 else math.nan
    else:
        d = bounds.vc_largest_dimension(gap, m, delta, MOST_DIMENSIONS)

    def bound(size: float) -> float:
        return training + math.sqrt(8 / size * (bounds.vc_ln_size(size, d) - ln_delta))

    ln_size = math.nan if d < 0 or math.isnan(m) else bounds.vc_ln_size(m, d)
    return replace(_solution(state, epsilon, ln_delta, m, ln_size, training, bound), d=d if d >= 0 else None)


def _solution(
    state: BoundsState,
    epsilon: float,
    ln_delta: float,
    m: float,
    ln_h: float,
    training: float,
    bound: Callable[[float], float],
) -> Calculation:
    exists = not math.isnan(ln_delta + m + ln_h)
    sizes = np.geomspace(max(1, m / 30), m * 30.0, 120) if exists and ln_delta <= 0 else np.empty(0)
    vacuous = bounds.is_vacuous(epsilon) or ln_delta >= 0
    return Calculation(state, epsilon, ln_delta, m, ln_h, training, vacuous, sizes, np.array([bound(s) for s in sizes]))


@dataclass(frozen=True)
class Count:
    exact: int | None
    """None if it has more than LONGEST_EXACT digits."""
    leading: float
    exponent: int
    """The count is about leading × 10^exponent."""


@dataclass(frozen=True, eq=False)
class TreeCounts:
    state: BoundsState
    n: int
    d: int
    branches: int
    trees: Count
    factors: list[tuple[int, int]]
    """The exact number of trees, as (base, power)."""
    examples: int
    """This many are sufficient for a consistent tree of this depth, at the state's ε and δ."""
    depths: Ints
    log_branches: Floats
    log_trees: Floats
    """Both logarithms are to base 10, for each of the depths."""
    examples_by_depth: Floats
    drawn_shape: tuple[int, int]
    """n and d if there are few enough trees to draw, or else a tiny case."""
    drawn: tuple[FullTree | bool, ...]
    drawn_functions: int
    """How many different functions the drawn trees compute."""


def count_trees(state: BoundsState) -> TreeCounts:
    n, d = state.features, min(state.depth, state.features)
    depths = range(min(n, max(d + 1, 4)) + 1)
    ln_trees = [counting.ln_full_trees(n, depth) for depth in depths]
    examples = [bounds.sample_size(state.epsilon, ln_h, state.delta) for ln_h in ln_trees]
    factors = counting.tree_factors(n, d)
    leading, exponent = counting.scientific(factors)
    exact = counting.full_trees(n, d) if exponent < LONGEST_EXACT else None
    shape = (n, d) if exact and exact <= MOST_DRAWN else (2, 2)
    return TreeCounts(
        state,
        n,
        d,
        counting.branches(n, d),
        Count(exact, leading, exponent),
        factors,
        examples[d],
        np.array(depths),
        np.array([math.log10(counting.branches(n, depth)) for depth in depths]),
        np.array(ln_trees) / math.log(10),
        np.array(examples, dtype=float),
        shape,
        tuple(counting.every_full_tree(*shape)),
        counting.tree_functions(*shape),
    )
