"""This module holds the points on a plane, and decides which of them are held out for validation."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any, Self

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.streams import Stream
from guiapp.session.data.identity import RowSet, row_ids

MOST_POINTS = 1_000_000
PINNED = -1.0
"""This split key makes a point a validation point whatever the share."""
ASKED = 1.0
"""This split key marks a point whose label was asked of the world. It trains whatever the share."""
PAINTED = -1
"""This is the origin of a point that does not follow a world's sample."""

GOLDEN = (5**0.5 - 1) / 2


def _spread_keys(count: int, seed: int) -> Floats:
    """Return evenly spread numbers in a random order, so that any share holds out just that share."""
    return (Stream.VALIDATION_ROWS.generator(seed).permutation(count) + 0.5) / max(count, 1)


def _stratified(split_keys: Floats, y: Bools) -> Floats:
    """Hand out the same keys again, so that every share holds out each class in proportion, to within one point.

    A class of two or more is on each side that has two points or more. A class of one trains.
    """
    count = len(y)
    rare = y if 2 * y.sum() <= count else ~y
    size = int(rare.sum())
    if not size:
        return split_keys
    # due[k] is how many of the k lowest split keys go to the rarer class.
    due = np.minimum(np.maximum((2 * size * np.arange(count + 1) + count) // (2 * count), 1), size - 1)
    due[:2] = 0
    due[-2 if size > 1 else -1 :] = size
    to_rare, order = np.diff(due) > 0, np.argsort(split_keys)
    handed = np.empty(count)
    handed[order[rare[order]]] = split_keys[order[to_rare]]
    handed[order[~rare[order]]] = split_keys[order[~to_rare]]
    return handed


class Examples:
    """Examples are points with labels. They are compared by their source, so that they are a cheap cache key."""

    def __init__(self, X: Floats, y: Bools, source: Hashable = None) -> None:
        """`source` stands for these very rows. Without one, the examples equal only themselves."""
        self.X, self.y = X, y
        self._source = object() if source is None else source

    def __len__(self) -> int:
        return len(self.y)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Examples) and self._source == other._source

    def __hash__(self) -> int:
        return hash(self._source)


class Points:
    """Points is an immutable set of labelled points, each with an id that it keeps for life.

    Each holds a split key in [0, 1), and is a validation point while its key is below the validation
    share. So moving the share splits them again, and adding or erasing one never changes the role of another.
    """

    def __init__(
        self,
        X: Floats,
        y: Bools,
        split_keys: Floats,
        origins: Ints,
        ids: Ints,
        last_key: float = 0.3,
        erased: tuple[int, ...] = (),
    ) -> None:
        self.X = X  # (m, features)
        self.y = y  # (m,)
        self.split_keys = split_keys  # (m,)
        self.origins = origins  # (m,): the place in the world's sample, or PAINTED
        self.ids = ids  # (m,)
        self.last_key = last_key
        self.erased = erased  # These places lie past the end of the sample, and stay empty if it grows again.
        self._identity = object()
        self._split: tuple[float, Examples, Examples] | None = None
        self._validation_rows: tuple[float, RowSet] | None = None
        self._projection: tuple[tuple[int, int], Points] | None = None

    @classmethod
    def none(cls, features: int = 2) -> Self:
        no_numbers = np.empty(0, dtype=np.int64)
        return cls(np.empty((0, features)), np.empty(0, dtype=bool), np.empty(0), no_numbers, no_numbers)

    @classmethod
    def of(
        cls,
        X: Floats,
        y: Bools,
        seed: int,
        pinned: Bools | None = None,
        sampled: bool = False,
        stratified: bool = False,
        ids: Ints | None = None,
    ) -> Self:
        """Make points with evenly spread split keys. Without `ids`, their values give them their ids."""
        split_keys = np.zeros(len(y)) if pinned is None else np.where(pinned, PINNED, 0.0)
        origins = np.arange(len(y)) if sampled else np.full(len(y), PAINTED)
        if ids is None:
            ids = row_ids(X.tobytes(), len(y))
        return cls(X, y, split_keys, origins, ids).reshuffled(seed, stratified)

    def __len__(self) -> int:
        return len(self.y)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Points)
            and (self.last_key, self.erased) == (other.last_key, other.erased)
            and all(map(np.array_equal, self._columns.values(), other._columns.values()))
        )

    def __hash__(self) -> int:
        return hash((len(self), self.last_key, self.X[:8].tobytes()))

    @property
    def _columns(self) -> dict[str, np.ndarray]:
        return {"X": self.X, "y": self.y, "split_keys": self.split_keys, "origins": self.origins, "ids": self.ids}

    def but(self, **changes: Any) -> Self:
        """Return a copy with some of the constructor's arguments changed."""
        fields: dict[str, Any] = {**self._columns, "last_key": self.last_key, "erased": self.erased}
        return type(self)(**fields | changes)

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self._columns.values())

    @cached_property
    def rows(self) -> RowSet:
        return RowSet(self.ids)

    @property
    def pinned(self) -> Bools:
        """Tell for each point whether a file made it a validation point, whatever the share."""
        return self.split_keys == PINNED

    def held_out(self, share: float) -> Bools:
        return self.split_keys < share

    def validation_rows(self, share: float) -> RowSet:
        known = self._validation_rows
        if known is None or known[0] != share:
            known = self._validation_rows = share, RowSet(self.ids[self.held_out(share)])
        return known[1]

    def split(self, share: float) -> tuple[Examples, Examples]:
        """Return the training and the validation examples. The same share always gives equal ones."""
        known = self._split
        if known is None or known[0] != share:
            held = self.held_out(share)
            training, validation = (
                Examples(self.X.compress(mask, axis=0), self.y[mask], (self._identity, share, role))
                for role, mask in (("training", ~held), ("validation", held))
            )
            known = self._split = share, training, validation
        return known[1], known[2]

    def projected(self, axes: tuple[int, int]) -> "Points":
        """Return these points with only two of their features. The same axes give the same object, and so its fits."""
        known = self._projection
        if known is None or known[0] != axes:
            known = self._projection = axes, self.but(X=self.X.take(axes, axis=1))
        return known[1]

    def reshuffled(self, seed: int, stratified: bool = False) -> Self:
        free = (self.split_keys != PINNED) & (self.split_keys != ASKED)
        split_keys, fresh = self.split_keys.copy(), _spread_keys(int(free.sum()), seed)
        split_keys[free] = _stratified(fresh, self.y[free]) if stratified else fresh
        return self.but(split_keys=split_keys)

    def added(self, X: Floats, y: Bools | bool, split_key: float | None = None, ids: Ints | None = None) -> Self:
        """Return these points and some more, up to the limit. Without `ids`, their values give them their ids."""
        count = min(len(X), MOST_POINTS - len(self))
        if count <= 0:
            return self
        if split_key is None:
            # Steps of the golden ratio keep even a handful of new points close to the share.
            split_keys = (self.last_key + GOLDEN * np.arange(1, count + 1)) % 1
            last_key = float(split_keys[-1])
        else:
            split_keys, last_key = np.full(count, split_key), self.last_key
        if ids is None:
            ids = row_ids(X.tobytes(), count)
        new = Points(X[:count], np.broadcast_to(y, len(X))[:count], split_keys, np.full(count, PAINTED), ids[:count])
        more = self.joined(new)
        more.last_key = last_key
        return self._sharing_with(more)

    def without(self, chosen: Bools) -> Self:
        return self._sharing_with(self.taken(np.flatnonzero(~chosen))) if chosen.any() else self

    def taken(self, rows: Ints) -> Self:
        return self.but(**{name: column.take(rows, axis=0) for name, column in self._columns.items()})

    def joined(self, other: "Points") -> Self:
        theirs = other._columns
        if not len(self):  # No points have any number of features.
            return self.but(**theirs | {"y": other.y.copy()})
        return self.but(**{name: np.concatenate([ours, theirs[name]]) for name, ours in self._columns.items()})

    def holding_out(self, chosen: Bools) -> Self:
        """Make just these the validation points, whatever the share."""
        return self.but(split_keys=np.where(chosen, PINNED, ASKED))

    def unpinned(self, seed: int, stratified: bool = False) -> Self:
        """Free the points that are fixed as validation points, so that the share alone decides."""
        if not self.pinned.any():
            return self
        return self.but(split_keys=np.where(self.pinned, 0.0, self.split_keys)).reshuffled(seed, stratified)

    def _sharing_with(self, other: Self) -> Self:
        """Let `other`, which only gained points or only lost some, keep an unchanged side and so that side's fits."""
        if known := self._split:
            share, sides = known[0], known[1:]
            pairs = zip(sides, other.split(share), strict=True)
            training, validation = (old if len(old) == len(new) else new for old, new in pairs)
            other._split = share, training, validation
        return other

    def moved(self, chosen: Bools, offset: Floats) -> Self:
        X = np.where(chosen[:, None], self.X + offset, self.X)
        return self.but(X=X, origins=np.where(chosen, PAINTED, self.origins))

    def flipped(self, chosen: Bools) -> Self:
        return self.but(y=self.y ^ chosen, origins=np.where(chosen, PAINTED, self.origins))

    def following(self, sample: "Points") -> Self:
        """Give each point that came from a world the place and the label that it has in this sample of the world."""
        sampled = (self.origins != PAINTED) & (self.origins < len(sample))
        X, y, origins = self.X.copy(), self.y.copy(), self.origins[sampled]
        X[sampled], y[sampled] = sample.X.take(origins, axis=0), sample.y.take(origins)
        return self.but(X=X, y=y)

    def resized(self, sample: Self, old_count: int) -> Self:
        """Follow a world's sample, which had `old_count` points. What was painted, moved or erased stays so.

        The sample's points are split as the sample is. A plane that has none of the sample left gets all of it.
        """
        by_hand = self.origins == PAINTED
        missing = np.union1d(np.setdiff1d(np.arange(old_count), self.origins), self.erased).astype(np.int64)
        if by_hand.all() and not self.erased:
            missing = missing[:0]
        kept = sample.taken(np.setdiff1d(np.arange(len(sample)), missing))
        points = kept.joined(self.taken(np.flatnonzero(by_hand)))
        # A point that was moved keeps its place in the sample's order. Painted points come last.
        points = points.taken(np.minimum(points.ids, 0).argsort(kind="stable"))
        return points.but(last_key=self.last_key, erased=tuple(missing[missing >= len(sample)].tolist()))
