"""Which pairs of features separate two classes best."""

from itertools import combinations

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.progress import checkpoint
from guiapp.model.streams import Stream

ROWS_PER_CLASS = 2_000
MOST_FEATURES = 40
"""Of more features, those that separate best alone are paired."""
LEAST_KEPT = 0.75
"""A pair must keep at least this share of the rows that the fullest pair keeps."""


def best_pairs(values: Floats, y: Bools, usable: Bools, including: int | None = None) -> list[tuple[int, int]]:
    """Pairs of columns of `values` (rows, features), best first, judged on the `usable` rows. NaN is a missing value.

    A pair's plane is cut into a grid at quantiles, and each row's class is predicted from the other rows in its cell.
    The lowest squared error wins, with both classes weighing the same. So a boundary may have any shape.
    A pair is left out if its missing values would cost either class many rows.
    """
    random = Stream.BEST_PAIRS.generator(0)
    sides = [random.permutation(np.flatnonzero(usable & side))[:ROWS_PER_CLASS] for side in (y, ~y)]
    if not all(map(len, sides)):
        return []
    rows = np.concatenate(sides)
    labels, count = y[rows], int(np.clip(round(len(rows) ** (1 / 3)), 2, 10))
    bins = [_quantile_bins(values[rows, feature], count) for feature in range(values.shape[1])]
    features = [feature for feature in range(len(bins)) if not _is_class_code(values[rows, feature], labels)]
    kept_alone = {feature: _share_kept(bins[feature] >= 0, labels) for feature in features}
    enough = LEAST_KEPT * max(kept_alone.values(), default=0)
    features.sort(key=lambda feature: (kept_alone[feature] < enough, _error(bins[feature], labels)))
    features = features[:MOST_FEATURES]
    if including is not None and including not in features:
        features.append(including)
    pairs = [pair for pair in combinations(sorted(features), 2) if including in (None, *pair)]
    kept = {(x, y): _share_kept((bins[x] >= 0) & (bins[y] >= 0), labels) for x, y in pairs}
    enough = LEAST_KEPT * max(kept.values(), default=0)
    pairs = [pair for pair in pairs if kept[pair] >= enough]

    def error(pair: tuple[int, int]) -> float:
        across, up = bins[pair[0]], bins[pair[1]]
        return _error(np.where((across < 0) | (up < 0), -1, across * count + up), labels)

    return sorted(pairs, key=error)


def _share_kept(known: Bools, y: Bools) -> float:
    """Return the share of rows with known values, in the class that has the smaller share."""
    return float(min(known[y].mean(), known[~y].mean()))


def _is_class_code(values: Floats, y: Bools) -> bool:
    """Whether a feature only numbers the classes, so that choosing it would give the answer away."""
    known = ~np.isnan(values)
    plus, minus = np.unique(values[known & y]), np.unique(values[known & ~y])
    return (
        min(len(plus), len(minus)) == 1 and len(plus) + len(minus) <= known.sum() / 3 and not np.isin(plus, minus).any()
    )


def _quantile_bins(values: Floats, count: int) -> Ints:
    """From 0 to count − 1, and −1 for NaN. Equal values share a bin."""
    missing = np.isnan(values)
    _, places, repeats = np.unique(values[~missing], return_inverse=True, return_counts=True)
    middle_ranks = np.cumsum(repeats) - repeats / 2
    bins = np.full(len(values), -1)
    bins[~missing] = (middle_ranks * count / max(len(places), 1)).astype(np.intp)[places]
    return bins


def _error(cells: Ints, y: Bools) -> float:
    """The class-balanced leave-one-out Brier score. A row in cell −1 gets an even guess."""
    checkpoint()
    plus, minus = (np.bincount(cells[side] + 1, minlength=cells.max() + 2) for side in (y, ~y))
    total = 0.0
    for own, other in ((plus, minus), (minus, plus)):
        # Half a row of each class is added, so that a nearly empty cell says little.
        right, wrong = np.maximum(own - 1, 0) / own.sum() + 1 / len(y), other / other.sum() + 1 / len(y)
        miss = wrong / (right + wrong)
        miss[0] = 0.5
        total += float(own @ miss**2) / own.sum()
    return total / 2
