"""What the Choose activity says about its curve, its folds and its study."""

from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.core.sweep import Size
from guiapp.model.evaluation.choosing_study import ChoosingStudy
from guiapp.model.evaluation.inputs import AnyModel
from guiapp.model.evaluation.metrics import SQUARED_ERROR
from guiapp.model.worlds.world import World
from guiapp.session.choosing.baseline import TRY_THRESHOLD, baseline_of_folds
from guiapp.session.choosing.folds import Folds, StudyQuestion
from guiapp.session.data.usage import folds_name
from guiapp.session.text.metrics import best_word, difference_text, metric_text
from guiapp.session.text.phrases import counted, number
from guiapp.session.text.sizes import size_text


def short_size_text(learner: AnyModel, size: Size) -> str:
    """Word a size with at most three significant digits."""
    return size_text(learner, float(f"{size:.3g}") if isinstance(size, float) else size)


def curve_remark(folds: Folds) -> tuple[str, str]:
    """Return a title and a few sentences about the whole curve. They claim nothing of sizes that were not tried."""
    learner, curve, metric = folds.question.learner, folds.curve, folds.curve.metric
    at = curve.index(curve.best)
    mean, spread = metric_text(metric, curve.mean[at]), difference_text(metric, curve.standard_error[at])
    best, simplest = short_size_text(learner, curve.best), short_size_text(learner, curve.within_one_error)
    title = f"{best_word(metric).capitalize()} mean {metric.name}: {mean} ± {spread}, with {best}"
    baseline = baseline_of_folds(folds)
    if baseline and baseline.is_as_good_as(curve.mean[at]):
        return title, baseline.remark("every size tried does")
    if baseline and baseline.is_as_good_as(curve.mean[curve.index(curve.within_one_error)]):
        return title, baseline.remark(f"the simplest model within one standard error, with {simplest}, does")
    if curve.best == curve.within_one_error:
        simpler = "Of the sizes tried, no simpler one is that close."
    else:
        simpler = f"Of the sizes tried, the simplest that is so close is {simplest}."
    if baseline and baseline.calls_for_threshold:
        return title, f"The ± is one standard error. {simpler} {TRY_THRESHOLD} Threshold is in the list of modes."
    return (
        title,
        f"The ± is one standard error. {simpler} "
        f"The folds hold all {len(folds.question.points):,} points that are not test points.",
    )


def fold_remark(folds: Folds, done: int) -> tuple[str, str]:
    """Return a title and a sentence or two for when that many folds have been held out."""
    question, errors, metric = folds.question, folds.errors, folds.question.metric
    size, m = short_size_text(question.learner, folds.size), len(question.points)
    if not done:
        title = f"{m:,} points are divided into {len(errors):,} folds"
        return title, f"Step forward to hold out each fold in turn, and fit {size} to the others."
    held = len(range(done - 1, m, len(errors)))  # The points are shared out to the folds in turn.
    lit = "the 1 that is lit" if held == 1 else f"the {held:,} that are lit"
    return (
        f"Fold {done:,} of {len(errors):,}: its {metric.name} is {metric_text(metric, errors[done - 1])}",
        f"The model with {size} is fitted to the other {counted(m - held, 'point')}, and judged on {lit}. "
        f"The mean so far is {metric_text(metric, mean_so_far(folds, done))}.",
    )


def mean_so_far(folds: Folds, done: int) -> float:
    return float(folds.errors[:done].mean())


class Way(NamedTuple):
    """This sums up one way of choosing over all the samples."""

    name: str
    sizes: Floats
    counts: Ints
    """How often each of those sizes was chosen."""
    sizes_text: str
    reported: Floats
    true: Floats
    typical_reported: float
    typical_true: float
    errors_text: str


def ways_of(question: StudyQuestion, study: ChoosingStudy) -> list[Way]:
    """Sum up each way. Squared errors have outliers, so they are summed up by their median and not their mean."""
    metric = question.metric
    typical = np.median if metric == SQUARED_ERROR else np.mean
    names = "Single split", folds_name(question.folds, question.m).capitalize(), "1 standard error"
    labels = f"Single split, {question.held_out:,} held out", *names[1:]
    ways = []
    for name, label, sizes, reported, true in zip(names, labels, *(each.T for each in study), strict=True):
        said, real = float(typical(reported)), float(typical(true))
        chosen, counts = np.unique(sizes, return_counts=True)
        sizes_text, errors_text = _sizes_text(label, sizes), _errors_text(name, question, said, real)
        ways.append(Way(name, chosen, counts, sizes_text, reported, true, said, real, errors_text))
    return ways


def _sizes_text(label: str, sizes: Floats) -> str:
    low, high = (number(end) for end in np.quantile(sizes, [0.1, 0.9], method="inverted_cdf"))
    return f"{label}: 80\u00a0% at {low}" if low == high else f"{label}: 80\u00a0% from {low} to {high}"


def _is_shifted(question: StudyQuestion) -> bool:
    return isinstance(question.world, World) and question.world.shift is not None


def _errors_text(name: str, question: StudyQuestion, reported: float, true: float) -> str:
    metric = question.metric
    # The gap between two shares is that of the figures as they are shown.
    gap = abs(round(100 * true, 1) - round(100 * reported, 1)) / 100 if metric.is_share else abs(true - reported)
    bias = "optimistic" if metric.loss(true) >= metric.loss(reported) else "pessimistic"
    if _is_shifted(question):  # The gap is then not the fault of choosing alone.
        bias = "off"
    return (
        f"{name}: true {metric_text(metric, true)}, reported {metric_text(metric, reported)}, "
        f"{bias} by {difference_text(metric, gap)}"
    )


def study_remark(question: StudyQuestion, ways: list[Way]) -> tuple[str, str]:
    metric, done = question.metric, len(ways[0].true)
    best = min((way.typical_true for way in ways), key=metric.loss)
    winners = ", ".join(way.name.lower() for way in ways if way.typical_true == best)
    average = "median" if metric == SQUARED_ERROR else "mean"
    shift = " The world is shifted, so the gaps come from the shift too." if _is_shifted(question) else ""
    return (
        f"{best_word(metric).capitalize()} {average} true {metric.name}: {winners}",
        f"On each of {counted(done, 'fresh sample')} of {question.m:,} points, each way picks a size "
        f"and refits to all. It reports the {metric.name} that it picked by.{shift}",
    )
