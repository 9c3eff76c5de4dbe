"""This module writes the vote of the nearest examples as rules."""

from dataclasses import replace

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.hypothesis import Names
from guiapp.model.core.printing import Draft
from guiapp.model.learners.neighbours.index import NeighbourIndex
from guiapp.model.notation import rounded, written

_TIES = "Points tied for the last place share its vote."
_FAR = 1e6
"""From this many steps away, the differences between distances are lost in rounding."""


def draft_vote(
    index: NeighbourIndex, k: int, standardised: bool, names: Names, threshold: float | None, more: int
) -> Draft:
    steps = [rounded(spread, 4 + more) for spread in index.scaling.spread]
    if k == 1:
        lines = [f"Find the nearest of the {len(index.y):,} stored points, measuring"]
    else:
        lines = [f"Find the {k:,} nearest of the {len(index.y):,} stored points, measuring"]
    for name, step in zip(names, steps, strict=True):
        if not np.isfinite(step):
            lines.append(f"    not {name}, as it never varied")
        else:  # Steps that are all equal put the points in the same order as steps of 1.
            lines.append(f"    {name} in steps of {written(step) if standardised else 1}")
    if threshold is None:
        lines.append(f"Say + if more than half of the votes are +. {_TIES}")
    else:
        lines.append(f"Say + if the share of + votes is above {written(threshold)}. {_TIES}")
    printed = NeighbourIndex(index.X, index.y, replace(index.scaling, spread=np.array(steps)))

    def wins(X: Floats) -> Floats:
        Z = printed.scaling(X)
        says = printed.wins(Z, np.array([k]))[0] if threshold is None else printed.shares(Z, k) > threshold
        return np.where(abs(Z).max(axis=1) < _FAR, says, np.nan)

    return Draft("\n".join(lines), wins)
