"""Every row has an id, which stays the same whichever columns are in use and whatever role the row has.

An id joins a digest of the row's source, such as a table, to the row's number in that source. So the same table gives
the same ids each time that it is opened.
"""

import zlib
from functools import cached_property, lru_cache

import numpy as np

from guiapp.model.arrays import Bools, Ints

_ROW_BITS = 21
"""There is room for more rows than a plane may hold, and the whole id still fits a JSON number exactly."""


def row_ids(source: str | bytes, count: int) -> Ints:
    """Return the ids of a source's first rows. The source is given by its name or by its contents."""
    digest = zlib.crc32(source.encode(errors="replace") if isinstance(source, str) else source)
    return (digest << _ROW_BITS) + np.arange(count, dtype=np.int64)


def sample_ids(source: str, count: int) -> Ints:
    """Return the ids of the first points of a world's sample. These ids alone are negative."""
    return row_ids(source, count) - 2**53


class RowSet:
    """A RowSet is an immutable set of row ids."""

    def __init__(self, ids: Ints) -> None:
        ordered = np.sort(ids, kind="stable")
        is_first = np.ones(len(ordered), dtype=bool)
        is_first[1:] = ordered[1:] != ordered[:-1]
        self.ids = ordered[is_first].astype(np.int64)

    def __len__(self) -> int:
        return len(self.ids)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, RowSet) and np.array_equal(self.ids, other.ids))

    def __hash__(self) -> int:
        return hash((len(self), self.ids[:16].tobytes()))

    def __repr__(self) -> str:
        return f"<{len(self)} rows>"

    def holds(self, ids: Ints) -> Bools:
        """Tell for each id whether it is in the set."""
        if not len(self):
            return np.zeros(len(ids), dtype=bool)
        return self.ids.take(self.ids.searchsorted(ids), mode="clip") == ids

    @cached_property
    def without_samples(self) -> "RowSet":
        """Return the rows that are not from a world's sample."""
        return RowSet(self.ids[self.ids >= 0])


NO_ROWS = RowSet(np.empty(0, dtype=np.int64))


# A slider asks the same two questions at each move, and a table may have a million rows.
@lru_cache(maxsize=16)
def shared_count(first: RowSet, second: RowSet) -> int:
    """Count the rows that are in both sets."""
    return int(first.holds(second.ids).sum())


def union(first: RowSet, second: RowSet) -> RowSet:
    if shared_count(first, second) == len(second):
        return first
    return RowSet(np.concatenate([first.ids, second.ids]))
