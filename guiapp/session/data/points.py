"""The points on a plane, and which of them are held out for validation."""

from typing import Self

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints

MOST_POINTS = 1_000_000
PINNED = -1.0
"""The ticket of a point that is a validation point whatever the share."""
ASKED = 1.0
"""The ticket of a point whose label was asked of the world. It is a training point whatever the share."""
PAINTED = -1
"""The origin of a point that the user made or changed."""

GOLDEN = (5**0.5 - 1) / 2


def _tickets(count: int, seed: int) -> Floats:
    """Evenly spread and in random order, so that any share holds out just that share."""
    return (np.random.default_rng([seed, 1]).permutation(count) + 0.5) / max(count, 1)


def _stratified(tickets: Floats, y: Bools) -> Floats:
    """The same tickets, handed out so that every share holds out each class in proportion, to within one point.

    A class of two or more is on each side that has two points or more. A class of one trains.
    """
    count = len(y)
    rare = y if 2 * y.sum() <= count else ~y
    size = int(rare.sum())
    if not size:
        return tickets
    # due[k]: how many of the k lowest tickets go to the rarer class.
    due = np.minimum(np.maximum((2 * size * np.arange(count + 1) + count) // (2 * count), 1), size - 1)
    due[:2] = 0
    due[-2 if size > 1 else -1 :] = size
    to_rare, order = np.diff(due) > 0, np.argsort(tickets)
    handed = np.empty(count)
    handed[order[rare[order]]] = tickets[order[to_rare]]
    handed[order[~rare[order]]] = tickets[order[~to_rare]]
    return handed


class Examples:
    """Points with labels. Compared by identity, so that it is a cheap cache key."""

    def __init__(self, X: Floats, y: Bools) -> None:
        self.X, self.y = X, y

    def __len__(self) -> int:
        return len(self.y)


class Points:
    """An immutable set of labelled points.

    Each holds a ticket in [0, 1), and is a validation point while its ticket is below the validation
    share. So moving the share re-splits them, and adding or erasing one never changes the role of another.
    """

    def __init__(self, X: Floats, y: Bools, tickets: Floats, origins: Ints, last_ticket: float = 0.3) -> None:
        self.X = X  # (m, 2)
        self.y = y  # (m,)
        self.tickets = tickets  # (m,)
        self.origins = origins  # (m,): the place in the world's sample, or PAINTED
        self.last_ticket = last_ticket
        self._split: tuple[float, Examples, Examples] | None = None
        self._resampled_from: tuple[Self, int] | None = None

    @classmethod
    def none(cls) -> Self:
        return cls.dealt(np.empty((0, 2)), np.empty(0, dtype=bool), 0)

    @classmethod
    def dealt(
        cls,
        X: Floats,
        y: Bools,
        seed: int,
        pinned: Bools | None = None,
        sampled: bool = False,
        stratified: bool = False,
    ) -> Self:
        """These points with evenly spread tickets, so that any share holds out just that share."""
        tickets = np.zeros(len(y)) if pinned is None else np.where(pinned, PINNED, 0.0)
        origins = np.arange(len(y)) if sampled else np.full(len(y), PAINTED)
        return cls(X, y, tickets, origins).reshuffled(seed, stratified)

    def __len__(self) -> int:
        return len(self.y)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Points)
            and self.last_ticket == other.last_ticket
            and all(map(np.array_equal, self._columns, other._columns))
        )

    def __hash__(self) -> int:
        return hash((len(self), self.last_ticket, self.X[:8].tobytes()))

    @property
    def _columns(self) -> tuple[np.ndarray, ...]:
        return self.X, self.y, self.tickets, self.origins

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self._columns)

    def held_out(self, share: float) -> Bools:
        return self.tickets < share

    def split(self, share: float) -> tuple[Examples, Examples]:
        """The training and the validation examples."""
        known = self._split
        if known is None or known[0] != share:
            held = self.held_out(share)
            training, validation = (Examples(self.X.compress(mask, axis=0), self.y[mask]) for mask in (~held, held))
            known = self._split = share, training, validation
        return known[1], known[2]

    def reshuffled(self, seed: int, stratified: bool = False) -> Self:
        free = (self.tickets != PINNED) & (self.tickets != ASKED)
        tickets, fresh = self.tickets.copy(), _tickets(int(free.sum()), seed)
        tickets[free] = _stratified(fresh, self.y[free]) if stratified else fresh
        return type(self)(self.X, self.y, tickets, self.origins, self.last_ticket)

    def added(self, X: Floats, y: Bools | bool, ticket: float | None = None, origins: Ints | None = None) -> Self:
        count = min(len(X), MOST_POINTS - len(self))
        if count <= 0:
            return self
        # Steps of the golden ratio keep even a handful of new points close to the share.
        tickets = (self.last_ticket + GOLDEN * np.arange(1, count + 1)) % 1
        more = type(self)(
            np.concatenate([self.X, X[:count]]),
            np.concatenate([self.y, np.broadcast_to(y, len(X))[:count]]),
            np.concatenate([self.tickets, tickets if ticket is None else np.full(count, ticket)]),
            np.concatenate([self.origins, np.full(count, PAINTED) if origins is None else origins[:count]]),
            float(tickets[-1]) if ticket is None else self.last_ticket,
        )
        return self._sharing_with(more)

    def without(self, chosen: Bools) -> Self:
        return self._sharing_with(self.taken(np.flatnonzero(~chosen))) if chosen.any() else self

    def taken(self, rows: Ints) -> Self:
        X, y, tickets, origins = (column.take(rows, axis=0) for column in self._columns)
        return type(self)(X, y, tickets, origins, self.last_ticket)

    def joined(self, other: "Points") -> Self:
        X, y, tickets, origins = map(np.concatenate, zip(self._columns, other._columns, strict=True))
        return type(self)(X, y, tickets, origins, self.last_ticket)

    def holding_out(self, chosen: Bools) -> Self:
        """With just these as the validation points, whatever the share."""
        return type(self)(self.X, self.y, np.where(chosen, PINNED, ASKED), self.origins, self.last_ticket)

    def unpinned(self, seed: int, stratified: bool = False) -> Self:
        """With no point fixed as a validation point, so that the share alone decides."""
        if not (pinned := self.tickets == PINNED).any():
            return self
        free = type(self)(self.X, self.y, np.where(pinned, 0.0, self.tickets), self.origins, self.last_ticket)
        return free.reshuffled(seed, stratified)

    def _sharing_with(self, other: Self) -> Self:
        """`other` only gained points, or only lost some. An unchanged side keeps its identity, and so its fits."""
        if known := self._split:
            share, sides = known[0], known[1:]
            pairs = zip(sides, other.split(share), strict=True)
            training, validation = (old if len(old) == len(new) else new for old, new in pairs)
            other._split = share, training, validation
        return other

    def moved(self, chosen: Bools, offset: Floats) -> Self:
        return self._changed(chosen, np.where(chosen[:, None], self.X + offset, self.X), self.y)

    def flipped(self, chosen: Bools) -> Self:
        return self._changed(chosen, self.X, self.y ^ chosen)

    def _changed(self, chosen: Bools, X: Floats, y: Bools) -> Self:
        return type(self)(X, y, self.tickets, np.where(chosen, PAINTED, self.origins), self.last_ticket)

    def resampled(self, X: Floats, y: Bools, seed: int, old_count: int, refill: bool) -> Self:
        """Follow a world's sample that had `old_count` points. What was painted, moved or erased stays so.

        A run of these calls always starts again from the points before the first, so the way taken leaves no trace.
        A sample of another size is split as `dealt` splits it. With `refill`, a plane that has none of the sample left
        gets all of it.
        """
        start, count = self._resampled_from or (self, old_count)
        if refill and (start.origins == PAINTED).all():
            count = 0
        fresh = np.arange(count, len(y))
        points = start.without(start.origins >= len(y)).added(X[fresh], y[fresh], 0.0, fresh)
        sampled = points.origins != PAINTED
        places, labels, tickets = points.X.copy(), points.y.copy(), points.tickets.copy()
        origins = points.origins[sampled]
        labels[sampled] = y.take(origins)
        places[sampled] = X.take(origins, axis=0)
        if count != len(y):
            tickets[sampled] = _tickets(len(y), seed).take(origins)
        followed = type(self)(places, labels, tickets, points.origins, points.last_ticket)
        followed._resampled_from = start, count
        return followed
