"""These marks show the labelled points and a hypothesis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QPainter

from guiapp.model.arrays import Bools, Floats
from guiapp.model.core.hypothesis import Overlay
from guiapp.model.worlds.world import World
from guiapp.session.data.dataset import ClassNames
from guiapp.session.data.points import Points
from guiapp.session.many_features.average import Average
from guiapp.session.shading import Shading
from guiapp.session.text.phrases import shortened
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Area, Lines, Mark, Projection, Tiles, Wash
from guiapp.ui.plots.canvas.pixmap_cache import CachedPixmap
from guiapp.ui.plots.canvas.symbols import LARGEST_SPECK, MOST_SYMBOLS, Symbols, draw_specks, speck_size
from guiapp.ui.plots.plane.pictures import ConfidenceMap
from guiapp.ui.theme import theme

VALIDATION_KEY = Key("validation", "muted", "o")
WRONG_KEY = Key("misclassified", "text", "square")
JUDGES_KEY = Key("at this node", "highlight", "halo")
TRUTH_KEY = Key("true boundary", "true", "dotted")
_SHIFT_KEY = Key("shifted world's points", "true", "dot")

_SHIFTED_DOTS = 400
_MOST_DARK_BOXES = 100


def class_keys(classes: ClassNames) -> list[Key]:
    return [
        Key(shortened(name, 24), role, sign) for name, role, sign in zip(classes, classes._fields, "+-", strict=True)
    ]


def _symbol_size(X: Floats, projection: Projection) -> int:
    """Return a size that shrinks as the points in view crowd, down to specks of one or two pixels."""
    count = int(np.count_nonzero(projection.view.contains(X)))
    if count > MOST_SYMBOLS:
        return speck_size(len(X))
    room = projection.area.width() * projection.area.height() / max(count, 1)
    for least_room, size in ((2500, 11), (350, 9), (90, 7)):
        if room > least_room:
            return size
    return 5


def _paint_specks(painter: QPainter, projection: Projection, X: Floats, y: Bools, size: int) -> None:
    inks = np.array([theme().colour(role).rgba() for role in ("negative", "positive")], dtype=np.uint32)
    draw_specks(painter, projection.area, projection.pixels(X), inks.take(y), size)


@dataclass(frozen=True, eq=False)
class Cloud:
    """A cloud shows + and − points. Those that are held out are ringed, and `wrong` places are boxed."""

    X: Floats
    y: Bools
    held_out: Bools
    wrong: Floats | None = None

    def paint(self, painter: QPainter, projection: Projection) -> None:
        size = _symbol_size(self.X, projection)
        if size <= LARGEST_SPECK:
            _paint_specks(painter, projection, self.X, self.y, size)
            return
        seen = projection.view.contains(self.X)
        X, y, held = self.X.compress(seen, axis=0), self.y[seen], self.held_out[seen]
        for ring, group, extra in (("o", held, 3), ("", ~held, 0)):
            Symbols(X.compress(group & ~y, axis=0), ring + "-", "negative", size + extra).paint(painter, projection)
            Symbols(X.compress(group & y, axis=0), ring + "+", "positive", size + extra).paint(painter, projection)
        if self.wrong is not None:
            Mistakes(self.wrong, self.X).paint(painter, projection)


@dataclass(frozen=True, eq=False)
class Mistakes:
    """This mark boxes some places of a cloud, at a size that matches it."""

    places: Floats
    among: Floats

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if (size := _symbol_size(self.among, projection)) > LARGEST_SPECK:
            # Among small points, many boxes in full ink would black them out.
            is_crowd = size <= 7 and np.count_nonzero(projection.view.contains(self.places)) > _MOST_DARK_BOXES
            Symbols(self.places, "square", "faint" if is_crowd else "text", size + 4).paint(painter, projection)


def with_diamonds(among: Floats, test: Floats) -> Floats:
    """Return the places that set the size of the test points. Each of those takes the room of three others."""
    return np.concatenate([among, test, test, test])


@dataclass(frozen=True, eq=False)
class Diamonds:
    """Diamonds show test points, and shrink as they and a cloud crowd the view."""

    points: Points
    among: Floats

    def paint(self, painter: QPainter, projection: Projection) -> None:
        X, y = self.points.X, self.points.y
        size = _symbol_size(with_diamonds(self.among, X), projection)
        if size <= LARGEST_SPECK:
            _paint_specks(painter, projection, X, y, size)
            return
        size += size // 2  # the sign must fit inside
        Symbols(X[~y], "◇-", "negative", size).paint(painter, projection)
        Symbols(X[y], "◇+", "positive", size).paint(painter, projection)


def unsealed(test: Points, among: Points) -> list[Mark]:
    return [Diamonds(test, among.X)] if len(test) else []


@dataclass(frozen=True, eq=False)
class _ShiftedDots:
    places: Floats

    def paint(self, painter: QPainter, projection: Projection) -> None:
        # Larger dots would bury the sample and the test points.
        size = 2 if projection.area.height() > theme().scaled(300) else 1.5
        Symbols(self.places, "dot", "true", size).paint(painter, projection)


def truth_keys(world: World) -> list[Key]:
    """Return the legend's keys for what `true_boundary` draws."""
    line = TRUTH_KEY._replace(text="best possible boundary") if world.overlaps else TRUTH_KEY
    return [line, _SHIFT_KEY] if world.shift else [line]


def true_boundary(world: World) -> CachedPixmap:
    """Return the true boundary, with dots where a shifted world puts its points."""
    return _boundary(world.noiseless)


@lru_cache(maxsize=2)
def _boundary(world: World) -> CachedPixmap:
    dots = [_ShiftedDots(world.probes(_SHIFTED_DOTS)[:, :2])] if world.shift else []
    return CachedPixmap([*dots, Lines(world.boundary(), "true", 1.8, "dotted")])


def fill_marks(shading: Shading) -> list[Mark]:
    if isinstance(shading, Average):
        return [Wash("panel"), ConfidenceMap(shading.agreement)]
    return [Wash("negative_fill"), Tiles(shading.tiles, "positive_fill"), Area(shading.others, "positive_fill")]


def shading_marks(shading: Shading) -> list[Mark]:
    if isinstance(shading, Average):
        return [*fill_marks(shading), Lines(shading.rings, "muted", closed=True)]
    if shading.cuts is not None:
        return [*fill_marks(shading), Lines(shading.cuts, "faint")]
    return [
        Wash("negative_fill"),
        Lines(shading.rings, "muted", closed=True, fill="positive_fill"),
        # A box around a single point has no outline to draw.
        *(Symbols(ring[:1], "handle", "positive", 18) for ring in shading.rings[:1] if (ring == ring[0]).all()),
    ]


def overlay_key(overlay: Overlay) -> Key:
    return Key(overlay.name, "text", "dashed") if overlay.points is None else Key(overlay.name, "highlight", "halo")


def overlay_marks(overlays: Sequence[Overlay]) -> list[Mark]:
    lines = [Lines(list(each.lines), "text", 1.2, "dashed") for each in overlays if each.lines]
    return [*lines, *(Symbols(each.points, "halo", "highlight", 18) for each in overlays if each.points is not None)]
