"""These marks shade the plane by the world's true probability of +."""

from functools import lru_cache

from guiapp.model.worlds.world import World
from guiapp.session.shading import Shading, true_probability
from guiapp.ui.pages.classify.confidence import ConfidenceMap, confidence_marks
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.pixmap_cache import CachedPixmap

TRUE_PROBABILITY_KEY = Key("stronger colour is truly likelier", "positive_fill", "fill")

_levels = lru_cache(maxsize=1)(true_probability)


def true_probability_mark(world: World, shading: Shading | None) -> CachedPixmap:
    """Return the shaded plane, with the outline of the model's regions if there are any."""
    return CachedPixmap(confidence_marks(_levels(world), shading) if shading else [ConfidenceMap(_levels(world))])
