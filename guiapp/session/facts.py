"""A fact is a number that a lesson may check and quote. Each page reads its own from the analysis that it draws."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from guiapp.session.data.points import Examples, Points
from guiapp.session.document import Document

SHARE, COUNT, NUMBER, SHAPE = "share", "count", "number", "shape"
"""A share is shown as a percentage. A shape is no number, and serves only in solutions."""
WORDS = "words"
"""A fact of this kind, such as the terms of a sum, can be quoted in a text but not used in a formula."""


class Reading:
    """A Reading makes each analysis of one document when a fact first needs it. A page's facts.py adds its own."""

    def __init__(self, document: Document, start: Document, panel: int = 0) -> None:
        self.document, self.start, self.panel = document, start, panel
        self.owner = document.data_on_show

    @cached_property
    def training(self) -> Examples:
        return self.owner.points.split(self.owner.validation_share)[0]

    @cached_property
    def validation(self) -> Examples:
        return self.owner.points.split(self.owner.validation_share)[1]

    @cached_property
    def kept(self) -> int:
        return len(_rows(self.owner.points) & _rows(self.start.but(page=self.document.page).data_on_show.points))


def _rows(points: Points) -> set[tuple[float, ...]]:
    return set(map(tuple, np.column_stack([points.X, points.y]).tolist()))


class Fact(NamedTuple):
    kind: str
    read: Callable[[Any], Any]
    """This takes a Reading. If the fact does not apply, it gives None or finds no attribute."""


POINTS = {
    "training_points": Fact(COUNT, lambda r: len(r.training)),
    "validation_points": Fact(COUNT, lambda r: len(r.validation)),
    "test_points": Fact(COUNT, lambda r: len(r.owner.test)),
    "points_kept": Fact(COUNT, lambda r: r.kept),
    "points_added": Fact(COUNT, lambda r: len(r.owner.points) - r.kept),
}
