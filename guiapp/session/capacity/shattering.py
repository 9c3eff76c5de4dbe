"""Shatter, the game and Growth: what one space can do with a few points."""

from dataclasses import dataclass

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.geometry import Rect
from guiapp.model.theory import counting
from guiapp.model.theory.shattering.arrangements import MOST_POINTS, SIDE, Places, with_most_labellings
from guiapp.model.theory.shattering.conflicts import smallest_conflict
from guiapp.model.theory.shattering.spaces import SPACES, Labellings, labels_of
from guiapp.session.cache import cached
from guiapp.session.capacity.reasons import NAMES, Reason, reason_for
from guiapp.session.capacity.state import CapacityState

PICTURE = Rect(-3, SIDE + 3, -3, SIDE + 3)
BOARD = Rect(-3.5, SIDE + 3.5, -2, SIDE + 2)
"""The plane. It has the shape of an exported one, so that discs are round there too."""
MOST_PICTURES = 64

_AROUND_BOARD = Rect(-5, SIDE + 5, -5, SIDE + 5)


@dataclass(frozen=True, eq=False)
class Shattering:
    """It holds the possible and impossible labellings of some points, and one labelling in full."""

    space: str
    X: Floats
    possible: Ints
    impossible: Ints
    labelling: int
    region: list[Floats]
    """Where a hypothesis that gives the labelling says +."""
    reason: Reason | None
    """Why no hypothesis gives the labelling, if none does."""

    @property
    def m(self) -> int:
        return len(self.X)

    @property
    def labels(self) -> Bools:
        return labels_of(self.labelling, self.m)

    @property
    def d(self) -> int:
        return SPACES[self.space].vc_dimension

    @property
    def most(self) -> int:
        """The number of labellings of the best m points."""
        return SPACES[self.space].growth(self.m)

    @property
    def shattered(self) -> bool:
        return not len(self.impossible)


@dataclass(frozen=True, eq=False)
class Pictures:
    shattering: Shattering
    listed: Ints
    """Every labelling or, if they are too many, the impossible ones."""
    first: int
    shown: Ints
    """The labellings from `first` on that fit on a page."""
    labels: Bools
    """(shown, m): the labels in each picture."""
    regions: list[list[Floats] | None]
    """The + region of each picture, or None if its labelling is impossible."""


@dataclass(frozen=True, eq=False)
class GrowthFunction:
    shattering: Shattering
    sizes: Ints
    yours: Floats
    """The number of labellings of the first 1, 2, … of the points."""
    most: Floats
    sauer: Floats
    every: Floats


@cached(4)
def labellings_of(space: str, places: Places) -> Labellings:
    return SPACES[space].label(np.array(places, dtype=float))


def shattering(space: str, places: Places, labelling: int | None) -> Shattering:
    """Find all labellings of some points, and the hypothesis for one of them or the reason why there is none.

    With no `labelling`, it takes the first impossible one. If all are possible, every other point is +.
    """
    found, count = labellings_of(space, places), 1 << len(places)
    impossible = np.setdiff1d(np.arange(count), found.possible, assume_unique=True)
    if labelling is None:
        labelling = int(impossible[0]) if len(impossible) else 0b0101010101
    labelling %= count
    if conflict := smallest_conflict(found, labelling):
        return Shattering(
            space, found.X, found.possible, impossible, labelling, [], reason_for(space, found.X, conflict)
        )
    # Each place where a point can be lies on the lines, so no point is drawn on the wrong side.
    (region,) = found.regions(np.array([labelling]), _AROUND_BOARD, 3 * int(_AROUND_BOARD.span[0]) + 1)
    return Shattering(space, found.X, found.possible, impossible, labelling, region, None)


def pictures(space: str, places: Places, labelling: int | None) -> Pictures:
    """Return the page of pictures that holds the chosen labelling."""
    result, count = shattering(space, places, labelling), 1 << len(places)
    listed = np.arange(count) if count <= MOST_PICTURES else result.impossible
    first = min(int(listed.searchsorted(result.labelling)), len(listed) - 1) // MOST_PICTURES * MOST_PICTURES
    shown = listed[first : first + MOST_PICTURES]
    drawn = np.intersect1d(shown, result.possible)
    found = labellings_of(space, places).regions(drawn, PICTURE, int(PICTURE.span[0]) + 1)
    regions = dict(zip(drawn.tolist(), found, strict=True))
    return Pictures(result, listed, first, shown, labels_of(shown, result.m), [*map(regions.get, shown.tolist())])


def growth(space: str, places: Places, labelling: int | None) -> GrowthFunction:
    result, sizes = shattering(space, places, labelling), range(1, MOST_POINTS + 1)
    return GrowthFunction(
        result,
        np.array(sizes),
        np.array([len(np.unique(result.possible % (1 << m))) for m in sizes[: result.m]], dtype=float),
        np.array([SPACES[space].growth(m) for m in sizes], dtype=float),
        np.array([counting.sauer(m, result.d) for m in sizes], dtype=float),
        2.0 ** np.array(sizes),
    )


def labellings_table(space: str, places: Places) -> tuple[list[str], list[list[int | str]]]:
    """Return a heading, and a row for each labelling, in which + is 1 and − is 0."""
    possible, m = set(labellings_of(space, places).possible.tolist()), len(places)
    heading = [f"{name} ({x}, {y})" for name, (x, y) in zip(NAMES, places, strict=False)]
    rows = enumerate(labels_of(np.arange(1 << m), m).astype(int).tolist())
    return [*heading, f"a {space} gives it"], [[*row, "yes" if at in possible else "no"] for at, row in rows]


_programs_points = cached(4)(with_most_labellings)


def game(state: CapacityState) -> Shattering:
    """The program plays perfectly: it finds an impossible labelling, or places points with the most labellings."""
    if state.role == "place":
        return shattering(state.space, state.game_points, None)
    return shattering(state.space, _programs_points(state.space, state.game_size, state.seed), state.game_labels)


def has_won(state: CapacityState, result: Shattering) -> bool:
    return result.shattered if state.role == "place" else result.reason is not None
