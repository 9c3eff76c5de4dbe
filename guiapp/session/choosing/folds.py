"""The cross-validation curve of all but the test points, the folds behind it, and the study of ways to choose."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from guiapp.model.arrays import Floats
from guiapp.model.core.learner import CannotFit
from guiapp.model.core.sweep import Size
from guiapp.model.evaluation.choosing_study import ChoosingStudy, choosing_study
from guiapp.model.evaluation.curves import AnyWorld
from guiapp.model.evaluation.folds import CrossValidationCurve, FoldResults, fold_numbers, fold_results_by_size
from guiapp.model.evaluation.inputs import AnyModel, SizeAxis
from guiapp.model.evaluation.metrics import Metric
from guiapp.model.evaluation.results import Results
from guiapp.model.worlds.world import World
from guiapp.session.cache import cached
from guiapp.session.choosing.curves import usual_sizes
from guiapp.session.choosing.evaluation import data_for
from guiapp.session.data.points import Points

MOST_FOLDS = 5000
MOST_SECONDS = 300
_SECONDS_BETWEEN_UPDATES = 0.2


class FoldsQuestion(NamedTuple):
    """This holds all that a cross-validation curve depends on, apart from the size that the learner is set to."""

    learner: AnyModel
    points: Points
    folds: int
    seed: int
    metric: Metric
    kept: Size = None
    """This size is tried as well as the usual ones."""


class Folds(NamedTuple):
    question: FoldsQuestion
    curve: CrossValidationCurve
    size: Size
    """The learner is set to this size."""
    errors: Floats
    """(folds,): the metric on each fold at that size."""
    unusual: tuple[Size, ...] = ()
    """These sizes are on the curve only because they were set or kept."""


def _refuse_too_much_work(learner: AnyModel, m: int, folds: int, features: int) -> None:
    if m < 2:
        raise CannotFit("Cross-validation needs at least two points.")
    if folds > MOST_FOLDS:
        raise CannotFit(f"{folds:,} folds would take too long. The limit is {MOST_FOLDS:,}.")
    pairs = features / 2  # The learner's estimate is for two features.
    if (seconds := folds * pairs * learner.sweep_seconds(m - m // folds)) > MOST_SECONDS:
        most = int(MOST_SECONDS / (pairs * learner.sweep_seconds(m)))
        advice = f"Use at most {most:,} folds, or fewer points." if most > 1 else "Use fewer points."
        raise CannotFit(f"{folds:,} folds of {m:,} points would take roughly {seconds / 60:,.0f} minutes. {advice}")


@cached(2)
def _results_by_size(learner: AnyModel, points: Points, folds: int, seed: int, needs: type[Results]) -> FoldResults:
    _refuse_too_much_work(learner, len(points), folds, points.X.shape[1])
    data = data_for(learner, points)
    return fold_results_by_size(SizeAxis(learner, values=usual_sizes(learner, data)), data, folds, seed, needs)


@cached(4)
def _results_at(
    size: Size, learner: AnyModel, points: Points, folds: int, seed: int, needs: type[Results]
) -> FoldResults:
    return fold_results_by_size(SizeAxis(learner, values=[size]), data_for(learner, points), folds, seed, needs)


def folds_at(question: FoldsQuestion, size: Size) -> Folds:
    """Cross-validate the usual sizes and this one. A size of None is tried, but has no place on the curve."""
    learner, points, folds, seed, metric, kept = question

    def curve_at(one: Size) -> CrossValidationCurve:
        return _results_at(one, learner, points, folds, seed, metric.needs).curve(metric)

    curve = _results_by_size(learner, points, folds, seed, metric.needs).curve(metric)
    unusual = tuple({size, kept} - {None, *curve.complexity.tolist()})
    for one in unusual:
        curve = curve.joined(curve_at(one))
    errors = curve_at(None).errors[:, 0] if size is None else curve.errors[:, curve.index(size)]
    return Folds(question, curve, size, errors, unusual)


@cached(2)
def without_fold(points: Points, folds: int, seed: int, fold: int) -> Points:
    """Return the points with that fold, counted from 1, as the validation points."""
    return points.holding_out(fold_numbers(points.y, folds, seed) == fold - 1)


class StudyQuestion(NamedTuple):
    """These are the arguments of `choosing_study`."""

    learner: AnyModel
    world: AnyWorld
    m: int
    held_out: int
    folds: int
    repeats: int
    seed: int
    sizes: tuple[Size, ...] | None
    metric: Metric


def study_in_steps(question: StudyQuestion) -> Iterator[tuple[StudyQuestion, ChoosingStudy]]:
    """Yield the study so far a few times a second, and then all of it."""
    features = question.world.feature_count if isinstance(question.world, World) else 2
    _refuse_too_much_work(question.learner, question.m, question.folds, features)
    shown = 0.0
    for study in choosing_study(*question):
        if len(study.sizes) == question.repeats or time.monotonic() - shown > _SECONDS_BETWEEN_UPDATES:
            yield question, study
            shown = time.monotonic()


def whole_study(question: StudyQuestion) -> ChoosingStudy:
    *_, (_, study) = study_in_steps(question)
    return study
