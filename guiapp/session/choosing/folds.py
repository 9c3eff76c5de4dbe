"""The cross-validation curve of all but the test points, and the folds behind it."""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.learner import CannotFit
from guiapp.model.core.sweep import Size
from guiapp.model.evaluation.choosing import CrossValidationCurve, Sized, cross_validation_curve, deal_folds
from guiapp.model.evaluation.choosing_study import Study, choosing_study
from guiapp.model.worlds.functions import CurveWorld
from guiapp.model.worlds.world import World
from guiapp.session.cache import cached
from guiapp.session.data.points import Points

MOST_FOLDS = 5000
MOST_SECONDS = 300
_USUAL_SHARE = 0.3


class Folding(NamedTuple):
    """All that a curve depends on."""

    learner: Sized
    points: Points
    folds: int
    seed: int
    classes: bool = True
    """The points are labelled. Otherwise each is an x and a t."""
    sizes: tuple[Size, ...] | None = None
    """None leaves them to the learner."""

    @property
    def examples(self) -> tuple[Floats, Any]:
        X = self.points.X
        return (X, self.points.y) if self.classes else (X[:, 0], X[:, 1])


def _check_work(learner: Sized, m: int, folds: int) -> None:
    if (seconds := folds * learner.sweep_seconds(m - m // folds)) > MOST_SECONDS:
        most = int(MOST_SECONDS / learner.sweep_seconds(m))
        advice = f"Use at most {most:,} folds, or fewer points." if most > 1 else "Use fewer points."
        raise CannotFit(f"{folds:,} folds of {m:,} points would take roughly {seconds / 60:,.0f} minutes. {advice}")


def _check(question: Folding) -> None:
    if len(question.points) < 2:
        raise CannotFit("Cross-validation needs at least two points.")
    if question.folds > MOST_FOLDS:
        raise CannotFit(f"{question.folds:,} folds would take too long. The limit is {MOST_FOLDS:,}.")
    _check_work(question.learner, len(question.points), question.folds)


@cached(2)
def curve_of(question: Folding) -> CrossValidationCurve:
    _check(question)
    learner, _, folds, seed, _, sizes = question
    return cross_validation_curve(learner, *question.examples, folds, seed, values=sizes)


class Folds(NamedTuple):
    question: Folding
    curve: CrossValidationCurve
    size: Size
    errors: Floats
    """(folds,): at the size that the learner is set to."""


def folds_at(question: Folding, size: Size) -> Folds:
    curve = curve_of(question)
    if size in curve.complexity.tolist():
        return Folds(question, curve, size, curve.errors[:, curve.index(size)])
    return Folds(question, curve, size, _errors_at(question, size))


@cached(2)
def _errors_at(question: Folding, size: Size) -> Floats:
    learner, _, folds, seed, _, _ = question
    return cross_validation_curve(learner, *question.examples, folds, seed, values=[size]).errors[:, 0]


@cached(2)
def without_fold(points: Points, folds: int, seed: int, fold: int) -> Points:
    """With that fold, counted from 1, as the validation points. Points that have no classes are all −."""
    return points.holding_out(deal_folds(points.y, folds, seed) == fold - 1)


class StudyQuestion(NamedTuple):
    learner: Sized
    world: World | CurveWorld
    m: int
    held_out: int
    folds: int
    repeats: int
    seed: int
    sizes: tuple[Size, ...] | None


def study_question(folding: Folding, world: World | CurveWorld, share: float, repeats: int) -> StudyQuestion:
    """Samples as large as the one on show. Its single split holds out the validation share, or 30 % if that is 0."""
    m = len(folding.points)
    held_out = int(np.clip(round((share or _USUAL_SHARE) * m), 1, max(m - 1, 1)))
    return StudyQuestion(folding.learner, world, m, held_out, folding.folds, repeats, folding.seed, folding.sizes)


def studied(question: StudyQuestion) -> Iterator[tuple[StudyQuestion, Study]]:
    """The study so far, a few times a second, and then all of it."""
    if not 2 <= question.folds <= MOST_FOLDS:
        raise CannotFit(f"Cross-validation needs at least two points, and at most {MOST_FOLDS:,} folds.")
    _check_work(question.learner, question.m, question.folds)
    shown = 0.0
    for study in choosing_study(*question):
        if len(study.sizes) == question.repeats or time.monotonic() - shown > 0.2:
            yield question, study
            shown = time.monotonic()


def whole_study(question: StudyQuestion) -> Study:
    return list(studied(question))[-1][1]
