"""These functions make one distribution from another: with another share of +, or shifted."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.worlds.distribution import CELLS, Distribution, Field

SHIFTS = ("region", "drift", "share")
"""These are the ways in which the test points can differ from the sample."""

REGION_EDGE = 0.5
"""Under "region", the sample lies to the left of this colour, and the test points lie to its right."""
DRIFT = 0.3
"""Under "drift", each colour reads this share of the way nearer to red."""
SHIFTED_SHARE = 0.9
"""Under "share", the class that was the rarer has this share, before label noise."""


class Distributions(NamedTuple):
    """A world draws its sample from one distribution, and is judged on another if it is shifted."""

    sample: Distribution
    test: Distribution


@lru_cache(maxsize=4)
def distributions(base: Distribution, share: float | None, shift: str | None) -> Distributions:
    """Apply a share of + before label noise, and then a shift. The cache lets equal worlds share their tables."""
    whole = with_share(base, share)
    match shift:
        case "region":
            return Distributions(_between(whole, 0.0, REGION_EDGE), _between(whole, REGION_EDGE, 1.0))
        case "drift":
            # The share comes last, since drifting moves the boundary across the cells that hold the share.
            drifted = with_share(_drifted(base), share)
            return Distributions(whole, replace(drifted, lines=tuple(map(_drifted_line, whole.boundary))))
        case "share":
            plus_is_rarer = round(whole.positive_share, 6) <= 0.5
            return Distributions(whole, with_share(base, SHIFTED_SHARE if plus_is_rarer else 1 - SHIFTED_SHARE))
    return Distributions(whole, whole)


def with_share(base: Distribution, share: float | None) -> Distribution:
    """Make + this common, and keep the way in which each class is spread. A truth with one class stays as it is."""
    if share is None or not 1e-9 < base.positive_share < 1 - 1e-9:
        return base
    if base.overlaps:
        return _with_prior(base, share)
    minus, plus = base.masses
    shrinking, target = (plus, share) if share < base.positive_share else (minus, 1 - share)
    # Points are uniform within a cell, so a cell on the boundary is scaled whole, with the class that shrinks.
    is_scaled, weights = shrinking > 0, minus + plus
    factor = target * weights[~is_scaled].sum() / (shrinking.sum() - target * weights[is_scaled].sum())
    return replace(base, density=_by_cell(np.where(is_scaled, factor * weights, weights)))


def _with_prior(base: Distribution, share: float) -> Distribution:
    """Apply Bayes' rule: another share of + adds a constant to the log odds."""
    minus, plus = base.masses
    of_plus, of_minus = share / plus.sum(), (1 - share) / minus.sum()
    return replace(
        base,
        field=lambda u, v: base.field(u, v) + math.log(of_plus / of_minus),
        density=_by_cell(of_plus * plus + of_minus * minus),
    )


def _between(base: Distribution, left: float, right: float) -> Distribution:
    """Keep only the fruit between two colours. The truth does not change."""
    return replace(base, density=lambda u, v: np.where((left <= u) & (u <= right), base.density_at(u, v), 0.0))


def _drifted(base: Distribution) -> Distribution:
    """Move all fruit towards red. Each keeps its label, so the truth moves too."""

    def before(u: Floats) -> Floats:
        return np.maximum((u - DRIFT) / (1 - DRIFT), 0.0)

    return replace(
        base,
        field=lambda u, v: base.field(before(u), v),
        density=lambda u, v: np.where(u >= DRIFT, base.density_at(before(u), v), 0.0),
    )


def _drifted_line(line: Floats) -> tuple[tuple[float, float], ...]:
    return tuple((DRIFT + (1 - DRIFT) * u, v) for u, v in line.tolist())


def _by_cell(table: Floats) -> Field:
    """Return the field that is constant in each cell of a (CELLS, CELLS) table."""

    def field(u: Floats, v: Floats) -> Floats:
        column, row = (np.minimum(along * CELLS, CELLS - 1).astype(np.intp) for along in (u, v))
        return table[row, column]

    return field
