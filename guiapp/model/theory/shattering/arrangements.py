"""Ways to place up to ten points at whole coordinates from 0 to SIDE, where rows, grids and circles are exact."""

import math

import numpy as np

from guiapp.model.progress import checkpoint
from guiapp.model.streams import Stream
from guiapp.model.theory.shattering.spaces import SPACES

SIDE = 30
MOST_POINTS = 10

Places = tuple[tuple[int, int], ...]

_AROUND = ((11, 2), (10, 5), (5, 10), (2, 11), (-2, 11), (-5, 10), (-10, 5), (-11, 2))
"""Half of the whole points on x² + y² = 125."""


def in_a_row(m: int) -> Places:
    step = min(7, (SIDE - 2) // max(m - 1, 1))
    start = (SIDE - step * (m - 1)) // 2
    return tuple((start + step * index, SIDE // 2) for index in range(m))


def on_a_grid(m: int) -> Places:
    columns = math.ceil(math.sqrt(m))
    across, up = in_a_row(columns), in_a_row(math.ceil(m / columns))
    return tuple((x, y) for y, _ in reversed(up) for x, _ in across)[:m]


def on_a_circle(m: int) -> Places:
    around = np.vstack([_AROUND, np.negative(_AROUND)]) + SIDE // 2
    return _places(around[np.arange(m) * len(around) // m])


def scattered(m: int, rng: np.random.Generator) -> Places:
    """Place m points at random, but not close together."""
    places: list[tuple[int, int]] = []
    while len(places) < m:
        x, y = rng.integers(2, SIDE - 1, 2).tolist()
        if all(math.dist((x, y), other) >= 5 for other in places):
            places.append((x, y))
    return tuple(places)


def with_most_labellings(space: str, m: int, seed: int = 0) -> Places:
    """Return m points that reach the space's growth function. Each seed gives others."""
    rng = Stream.ARRANGEMENTS.generator(seed, m)
    if space == "box":
        # Two parallel diagonals, each point in a row and a column of its own.
        across, up = np.sort([rng.choice(np.arange(1, SIDE, 3 if m > 7 else 4), m, replace=False) for _ in "xy"])
        return _places(np.column_stack([across, np.roll(up, m // 2)[:: rng.choice([-1, 1])]]))
    while True:  # most points in general position will do
        checkpoint()
        places = scattered(m, rng)
        if len(SPACES[space].label(np.array(places, dtype=float)).possible) == SPACES[space].growth(m):
            return places


def with_one_more(places: Places) -> Places:
    """Add a point where there is most room."""
    free = np.stack(np.meshgrid(*[np.arange(3, SIDE - 2)] * 2), axis=-1).reshape(-1, 2)
    room = np.linalg.norm(free[:, None] - np.array(places), axis=2).min(axis=1)
    return places + _places(free[[room.argmax()]])


def _places(X: np.ndarray) -> Places:
    return tuple((x, y) for x, y in X.tolist())
