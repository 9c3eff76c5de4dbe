"""This module draws the rows that a test share takes. Their values have no say in it."""

import numpy as np

from guiapp.model.arrays import Bools, Ints
from guiapp.model.streams import Stream
from guiapp.session.data.identity import NO_ROWS, RowSet
from guiapp.session.data.points import GOLDEN


def count_for_test(share: float, rows: int) -> int:
    """Return how many rows a share above 0 takes. That is at least one, but never all of them."""
    return min(max(round(share * rows), 1), max(rows - 1, 0))


def random_test_rows(ids: Ints, y: Bools, share: float, seed: int, earlier: RowSet = NO_ROWS) -> RowSet:
    """Draw a share of the rows at random, with each class in proportion. Every class keeps a row for training.

    The `earlier` test rows come first, so a larger share only adds to them and a smaller one only takes from them.
    """
    shuffled = Stream.TEST_ROWS.generator(seed).permutation(len(y))
    is_earlier = earlier.holds(ids[shuffled])
    queue = np.concatenate([shuffled[is_earlier], shuffled[~is_earlier]])
    # The k-th of a class's n rows is due at (k + 0.5) / n, so the classes are taken in proportion.
    due = np.full(len(y), np.inf)
    for label in (True, False):
        rows = queue[y[queue] == label]
        due[rows[:-1]] = (np.arange(len(rows) - 1) + 0.5) / len(rows)
    drawn = queue[due[queue].argsort(kind="stable")[: count_for_test(share, len(y))]]
    return RowSet(ids[drawn[np.isfinite(due[drawn])]])


def spaced_rows(numbers: Ints, count: int, seed: int) -> Bools:
    """Draw `count` of the rows with these numbers, spread evenly by steps of the golden ratio from a random start."""
    keys = (Stream.EVENLY_SPACED_TEST_ROWS.generator(seed).random() + GOLDEN * numbers) % 1
    drawn = np.zeros(len(numbers), dtype=bool)
    drawn[keys.argsort()[:count]] = True
    return drawn
