"""The ROC curves, or the precision–recall curves, of the learners on the Compare page."""

from collections.abc import Sequence
from typing import NamedTuple

from guiapp.model.arrays import Floats
from guiapp.session.compare.outcomes import Outcome
from guiapp.session.compare.state import LETTERS
from guiapp.session.threshold.curves import BEST, CurveKind, score_curves
from guiapp.session.threshold.measures import measures_by_role


class PanelCurve(NamedTuple):
    panel: int | None
    """None stands for the best possible curve."""
    caption: str
    line: Floats
    place: tuple[float, float] | None
    """The learner's own threshold lies here."""


def panel_curves(outcomes: Sequence[Outcome | None], kind: CurveKind, role: str) -> list[PanelCurve]:
    """Return the curve of each panel that has one on the points of this role, and in a world the best possible."""
    curves, best = [], None
    for index, outcome in enumerate(outcomes):
        if outcome is None or not len(outcome.question.training):
            continue
        rankings = score_curves(outcome.hypothesis, outcome.evaluation).rankings
        if role in rankings and kind.area(ranking := rankings[role]) is not None:
            place = kind.place(measures_by_role(outcome.hypothesis, outcome.evaluation)[role])
            curves.append(PanelCurve(index, kind.caption(LETTERS[index], ranking), kind.curve(ranking).line, place))
            best = rankings.get(BEST)
    if best and kind.area(best) is not None:
        curves.append(PanelCurve(None, kind.caption("best possible", best), kind.curve(best).line, None))
    return curves
