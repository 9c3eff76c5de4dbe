"""The version space of boxes: all the closed, upright rectangles that agree with every example."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from guiapp.model.arrays import Bools, Floats, Ints, as_examples, as_points
from guiapp.model.geometry import Rect
from guiapp.model.progress import checkpoint

MOST_GENERAL = 5000
"""G can hold a number of boxes that is quadratic in the negatives. No more than this are listed."""

MOST_LONE_NEGATIVES = 200
"""With no positive, G is every largest gap among the negatives. Past this many negatives, none is listed."""

_QUADRANTS = np.array([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]])
"""They go anticlockwise. Multiplying by a row mirrors that quadrant into the upper right."""


class VersionSpace:
    def __init__(self, X: Floats, y: Bools) -> None:
        self._X, self._y = X.copy(), y.copy()
        self._negatives = X[~y]
        self.specific = Rect.around(X[y]) if y.any() else None
        """S, the tightest box around the positives. None is the empty box."""
        self.is_empty = bool(self.specific and self.specific.contains(self._negatives).any())

    @cached_property
    def culprits(self) -> Ints:
        """The examples that leave no consistent box: the negatives inside S, and a positive on each of its sides."""
        if not (self.is_empty and self.specific):
            return np.zeros(0, dtype=np.intp)
        positives = np.flatnonzero(self._y)
        sides = positives[np.append(self._X[positives].argmin(axis=0), self._X[positives].argmax(axis=0))]
        return np.union1d(sides, np.flatnonzero(~self._y & self.specific.contains(self._X)))

    def classify(self, X: ArrayLike) -> Ints:
        """Return +1 or −1 where all consistent boxes agree, and 0 where they differ."""
        points = as_points(X)
        self._need_a_box()
        if self.specific is None:
            # Some box holds any one point alone, unless that point is a known negative.
            return -np.isin(points @ [1, 1j], self._negatives @ [1, 1j]).astype(np.intp)
        verdicts = self.specific.contains(points).astype(np.intp)
        for mirror, corners in zip(_QUADRANTS, self._staircases, strict=True):
            step = np.searchsorted(corners[:, 0], points[:, 0] * mirror[0], side="right") - 1
            verdicts[points[:, 1] * mirror[1] >= corners[step, 1]] = -1
        return verdicts

    def surely_negative(self, view: Rect) -> list[Floats]:
        """Return the region that every consistent box calls −, as rings to fill by the even-odd rule.

        There are none before the first positive, or once the space is empty.
        """
        if self.specific is None or self.is_empty or not len(self._negatives):
            return []
        outline = []
        for mirror, corners in zip(_QUADRANTS, self._staircases, strict=True):
            # Across from each corner, then down to the next: every x but the first and y but the last, twice over.
            path = np.column_stack([corners[:, 0].repeat(2)[2:-1], corners[:, 1].repeat(2)[1:-2]]) * mirror
            outline.append(path[::-1] if mirror.prod() > 0 else path)
        return [view.corners(), np.clip(np.concatenate(outline), view.low, view.high)]

    def undecided_share(self, view: Rect) -> float:
        """Return the share of a view's area on which the consistent boxes differ."""
        self._need_a_box()
        if self.specific is None:
            return 1.0
        # All that is not surely −, as upright strips that meet at a corner of S.
        strips = []
        for mirror, corners in zip(_QUADRANTS, self._staircases, strict=True):
            origin = self.specific.low * mirror
            x, top = np.maximum(corners[:, 0], origin[0]), corners[:-1, 1]
            sides = np.stack([x[:-1], x[1:], np.full(len(top), origin[1]), top], axis=1) * mirror.repeat(2)
            strips.append(np.sort(sides.reshape(-1, 2, 2)).reshape(-1, 4))
        low, high = view.low / 2, view.high / 2
        ends = np.clip(np.concatenate([[self.specific], *strips]).reshape(-1, 2, 2) / 2, low[:, None], high[:, None])
        shares = ((ends[:, :, 1] - ends[:, :, 0]) / np.where(high > low, high - low, np.inf)).prod(axis=1)
        return float(np.clip(shares[1:].sum() - shares[0], 0.0, 1.0))

    def after(self, k: int) -> "VersionSpace":
        """Return the version space of the first k examples."""
        return VersionSpace(self._X[:k], self._y[:k])

    @property
    def general(self) -> list[Rect]:
        """G, the maximal consistent boxes. Each edge is infinite, or runs up to a negative and excludes it."""
        return self._general[0]

    @property
    def general_is_complete(self) -> bool:
        """It is False when G has too many members to list them all. Nothing else depends on the list."""
        return self._general[1]

    @cached_property
    def _general(self) -> tuple[list[Rect], bool]:
        if self.is_empty:
            return [], True
        if self.specific is None and len(self._negatives) > MOST_LONE_NEGATIVES:
            return [], False
        limits = self._negatives[self._is_limit(self._negatives)] if self.specific else self._negatives
        boxes = list(islice(_maximal_boxes(np.unique(limits, axis=0), self.specific), MOST_GENERAL + 1))
        return sorted(boxes[:MOST_GENERAL]), len(boxes) <= MOST_GENERAL

    @cached_property
    def _staircases(self) -> list[Floats]:
        """For each mirrored quadrant, (steps, 2) corners, x rising and y falling. All beyond a corner is surely −.

        A negative that is level with S on one axis rules out a half-plane, so its corner has −∞ on that axis.
        """
        assert self.specific
        staircases = []
        for mirror in _QUADRANTS:
            checkpoint()
            mirrored_corners = [self.specific.low * mirror, self.specific.high * mirror]
            (s_left, s_bottom), (s_right, s_top) = np.sort(mirrored_corners, axis=0)
            x, y = self._negatives[:, 0] * mirror[0], self._negatives[:, 1] * mirror[1]
            in_quadrant = (x >= s_left) & (y >= s_bottom)
            x, y = x[in_quadrant], y[in_quadrant]
            # No box can pass the nearest negative that is straight to the right of S, or straight above it.
            right = x[y <= s_top].min(initial=np.inf)
            top = y[x <= s_right].min(initial=np.inf)
            nearer = (x < right) & (y < top)
            x, y = x[nearer], y[nearer]
            left_to_right = np.column_stack([x, y])[np.lexsort([y, x])]
            corners = np.concatenate([[[-np.inf, top]], left_to_right, [[right, -np.inf]]])
            # A corner makes a step only if it is lower than every corner to its left.
            heights = corners[:, 1]
            is_step = np.append(True, heights[1:] < np.minimum.accumulate(heights[:-1]))
            staircases.append(corners[is_step])
        return staircases

    def _is_limit(self, X: Floats) -> Bools:
        """Return which of these negatives lie on the border of the surely − region, not beyond it."""
        on_border = np.ones(len(X), dtype=np.bool_)
        for mirror, corners in zip(_QUADRANTS, self._staircases, strict=True):
            step = np.searchsorted(corners[:, 0], X[:, 0] * mirror[0], side="left") - 1
            on_border &= X[:, 1] * mirror[1] <= corners[step, 1]
        return on_border

    def _need_a_box(self) -> None:
        if self.is_empty:
            raise ValueError("The version space is empty: no box agrees with all the examples.")


def _maximal_boxes(negatives: Floats, specific: Rect | None) -> Iterator[Rect]:
    """From each possible left edge, sweep right through the sorted negatives, narrowing the box at each."""
    x, y = negatives.T
    if specific:
        starts = [(left, specific.bottom, specific.top) for left in [-np.inf, *np.unique(x[x < specific.left])]]
    else:
        # The box passes level with the negative that stops it on the left, or else through some gap between rows.
        gaps = np.nextafter(np.append(-np.inf, np.unique(y)), np.inf)
        starts = [(-np.inf, gap, gap) for gap in gaps] + list(zip(x, y, y, strict=True))
    found = set()
    for left, low, high in starts:
        checkpoint()
        # rights, floors, ceilings: (negatives ahead + 1,), the box just before it reaches each one.
        ahead = y[x > left]
        rights = np.append(x[x > left], np.inf)
        floors = np.maximum.accumulate(np.append(-np.inf, np.where(ahead <= high, ahead, -np.inf)))
        ceilings = np.minimum.accumulate(np.append(np.inf, np.where(ahead >= low, ahead, np.inf)))
        # Negatives in one column are reached together.
        first = np.searchsorted(rights, rights)
        floors, ceilings = floors[first], ceilings[first]
        stopped = np.append((ahead > floors[:-1]) & (ahead < ceilings[:-1]), True)
        behind = y[x == left]
        backed = (np.searchsorted(behind, ceilings) > np.searchsorted(behind, floors, side="right")) | (left == -np.inf)
        holds = (floors < low) & (ceilings > high) & (rights > (specific.right if specific else left))
        for right, bottom, top in np.column_stack([rights, floors, ceilings])[stopped & backed & holds].tolist():
            if (box := Rect(float(left), right, bottom, top)) not in found:
                found.add(box)
                yield box


def version_space(X: ArrayLike, y: ArrayLike) -> VersionSpace:
    return VersionSpace(*as_examples(X, y))
