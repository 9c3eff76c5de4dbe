"""The curves by model size and by number of examples, for classifiers and for regression.

The fits and their results are remembered apart from the metric, and apart from the size that the learner is set to.
So moving the size or a threshold fits no curve again.
"""

from collections.abc import Sequence
from typing import Any

from guiapp.model.core.learner import Learner
from guiapp.model.core.sweep import Size, SizeSweep, size_array
from guiapp.model.evaluation.curves import (
    AnyWorld,
    ErrorCurve,
    LearningResults,
    RoleResults,
    learning_results,
    results_by_role,
)
from guiapp.model.evaluation.inputs import AnyModel, Data, fit_once
from guiapp.model.evaluation.results import Results
from guiapp.model.learners.regression import PolynomialRegression, strengths_for
from guiapp.model.learners.trees import TreeLearner
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import Evaluation, data_for, fitted
from guiapp.session.classify.state import is_one_run
from guiapp.session.data.points import Examples


@cached(8)
def at_any_size(learner: AnyModel) -> AnyModel:
    """Return the learner at a fixed size, so that all its sizes share one remembered curve."""
    if isinstance(learner, Learner) and is_one_run(learner):  # Its curve ends at the size that it is set to.
        return learner
    return learner.with_size(learner.sizes(1)[0])


def usual_sizes(learner: AnyModel, data: Data) -> Sequence[Size] | None:
    """Return the values of a regression's λ that suit these points. None leaves the sizes to the learner."""
    if isinstance(learner, PolynomialRegression) and learner.size_by != "degree":
        return strengths_for(learner, *data)
    return None


def size_fits(learner: AnyModel, training: Examples) -> Any:
    """Return the fits at the usual sizes."""
    return _size_fits(at_any_size(learner), training)


@cached(2)
def _size_fits(learner: AnyModel, training: Examples) -> Any:
    data = data_for(learner, training)
    return learner.sweep(*data, usual_sizes(learner, data))


@cached(8)
def _results(
    learner: AnyModel,
    every_size: bool,
    training: Examples,
    validation: Examples,
    world: AnyWorld | None,
    needs: type[Results],
) -> tuple[Sequence[Size], RoleResults]:
    """Return the usual sizes, or only the learner's own, and the results of the fits at those sizes."""
    sides = data_for(learner, training), data_for(learner, validation)
    if every_size:
        fits = _size_fits(learner, training)
    elif isinstance(learner, Learner):
        fits = SizeSweep([learner.size], [fitted(learner, training)])  # This is the fit of the read-out.
    else:
        fits = fit_once(learner, *sides[0])
    return fits.sizes, results_by_role(fits, *sides, world, needs)


def _curve(learner: AnyModel, every_size: bool, evaluation: Evaluation) -> ErrorCurve:
    training, validation, world, metric = evaluation
    sizes, results = _results(learner, every_size, training, validation, world, metric.needs)
    return results.curve(size_array(sizes), metric).with_best(learner.larger_is_simpler)


def by_usual_sizes(learner: AnyModel, evaluation: Evaluation) -> ErrorCurve | None:
    """Return the curve over the usual sizes, or None if the learner has no size or there are no training points."""
    if not (learner.size_setting and len(evaluation.training)):
        return None
    return _curve(at_any_size(learner), True, evaluation)


def by_size(learner: AnyModel, evaluation: Evaluation) -> ErrorCurve | None:
    """Return the curve over the usual sizes and the learner's own, so that it passes through the read-out."""
    curve = by_usual_sizes(learner, evaluation)
    if curve is None or learner.size is None or learner.size in curve.complexity:
        return curve
    return curve.joined(_curve(learner, False, evaluation))


def place_on_curve(learner: AnyModel, curve: ErrorCurve) -> Size:
    """Return the size on the curve that stands for the learner as it is set, or None if there is none.

    A tree with no limit is the last on its curve. Another learner's None, such as a gamma of "scale", has no place.
    """
    if learner.size is None and isinstance(learner, TreeLearner) and len(curve.complexity):
        return curve.complexity[-1].item()
    return learner.size


def by_examples(learner: AnyModel, evaluation: Evaluation) -> ErrorCurve | None:
    """Return the learning curve, or None if there are no training points."""
    training, validation, world, metric = evaluation
    if not len(training):
        return None
    return _learning_results(learner, training, validation, world, metric.needs).curve(metric)


@cached(2)
def _learning_results(
    learner: AnyModel, training: Examples, validation: Examples, world: AnyWorld | None, needs: type[Results]
) -> LearningResults:
    return learning_results(learner, data_for(learner, training), data_for(learner, validation), world, 0, needs)
