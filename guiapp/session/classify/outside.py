"""This module fits an outside learner, and checks it against one of ours."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.hypothesis import completed
from guiapp.model.outside.starters import our_decisions, our_learner
from guiapp.session.choosing.evaluation import fitted
from guiapp.session.classify.stage import Stage
from guiapp.session.data.plane import median_row
from guiapp.session.document import Document
from guiapp.session.text.phrases import counted
from guiapp.session.text.sizes import size_text

_PLACES = 30
"""A check also looks at a grid of this many places each way. Hand-ins record the labels there, so it is fixed."""


@dataclass(frozen=True, eq=False)
class OutsideStage(Stage):
    @property
    def output(self) -> str:
        """Return what the learner's code has printed."""
        return getattr(self.hypothesis, "output", "")


def outside_stage(document: Document) -> OutsideStage:
    return OutsideStage(fitted(document.classify.learner, document.data.training))


class Agreement(NamedTuple):
    verdict: str
    points: Floats
    """The two learners label these (n, 2) data points differently."""
    places: Floats
    """They also differ at these (n, 2) places of a grid over the plane."""


def checked_grid(document: Document) -> Floats:
    """Return the places, besides the points, at which both a check and a coding step compare labels."""
    data = document.data
    return completed(data.frame.centres(_PLACES), median_row(data.training), data.axes)


def check_against(document: Document, starter: str) -> Agreement:
    """Compare the Classify page's learner with the built-in twin of a starter, on the same training points."""
    data, learner, nowhere = document.seen_by_classify.data, document.classify.learner, np.empty((0, 2))
    if not len(data.training):
        return Agreement("There are no training points to check with.", nowhere, nowhere)
    theirs = fitted(learner, data.training)
    try:
        twin = our_learner(starter, learner.settings)
        ours = our_decisions(starter, twin, data.training.X, data.training.y)
    except ValueError as refusal:
        return Agreement(f"Ours cannot be fitted with these settings: {refusal}", nowhere, nowhere)
    grid = checked_grid(document.seen_by_classify)
    points, places = (data.places(X[theirs.decide(X) != ours(X)]) for X in (data.points.X, grid))
    reference = "ours"
    if twin.size_setting and twin.size is not None:
        reference = f"ours with {size_text(twin, twin.size)}"
    all_points = counted(len(data.points), "point")
    if len(points) or len(places):
        verdict = (
            f"It differs from {reference} at {len(points):,} of the {all_points} and "
            f"{len(places):,} of {len(grid):,} other places. They are lit on the plane."
        )
    else:
        verdict = f"It agrees with {reference} at all {all_points} and {len(grid):,} other places."
    return Agreement(verdict, points, places)
