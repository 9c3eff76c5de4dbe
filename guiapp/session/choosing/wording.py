"""What the Choose activity says about its curve, its folds and its study."""

from typing import NamedTuple

import numpy as np

from guiapp.model.arrays import Floats, Ints
from guiapp.model.core.sweep import Size
from guiapp.model.evaluation.choosing import Sized
from guiapp.model.evaluation.choosing_study import Study
from guiapp.session.choosing.folds import Folds, StudyQuestion
from guiapp.session.data.choices import folds_name
from guiapp.session.data.sealing import error_text
from guiapp.session.text.phrases import counted, number
from guiapp.session.text.sizes import size_text as exact_size_text


def size_text(learner: Sized, size: Size) -> str:
    """Word a size with at most three significant digits."""
    return exact_size_text(learner, float(f"{size:.3g}") if isinstance(size, float) else size)


def curve_remark(folds: Folds) -> tuple[str, str]:
    question, curve = folds.question, folds.curve
    learner, at, share = question.learner, curve.index(curve.best), question.classes
    spread = f"{100 * curve.standard_error[at]:.1f}" if share else number(curve.standard_error[at], 2)
    best, simplest = size_text(learner, curve.best), size_text(learner, curve.within_one_error)
    simpler = (
        "No simpler model is that close."
        if curve.best == curve.within_one_error
        else f"The simplest model that is so close has {simplest}."
    )
    return (
        f"Least mean error: {error_text(curve.mean[at], share)} ± {spread}, with {best}",
        f"The ± is one standard error. {simpler} "
        f"The folds hold all {len(question.points):,} points that are not test points.",
    )


def fold_remark(folds: Folds, done: int) -> tuple[str, str]:
    """After that many folds."""
    question, errors = folds.question, folds.errors
    size, m = size_text(question.learner, folds.size), len(question.points)
    if not done:
        title = f"{m:,} points are divided into {len(errors):,} folds"
        return title, f"Step forward to hold out each fold in turn, and fit {size} to the others."
    mean = error_text(mean_so_far(folds, done), question.classes)
    held = m // len(errors) + (done <= m % len(errors))
    return (
        f"Fold {done:,} of {len(errors):,}: its error is {error_text(errors[done - 1], question.classes)}",
        f"The model with {size} is fitted to the other {counted(m - held, 'point')}, and judged on the {held:,} "
        f"that {'is' if held == 1 else 'are'} lit. The mean so far is {mean}.",
    )


def mean_so_far(folds: Folds, done: int) -> float:
    return float(folds.errors[:done].mean())


class Way(NamedTuple):
    """One way of choosing, over all the samples."""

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


def ways_of(question: StudyQuestion, study: Study, share: bool) -> list[Way]:
    """Squared errors have wild outliers, so theirs are medians. Those of shares are means."""
    names = "Single split", folds_name(question.folds, question.m).capitalize(), "1 standard error"
    ways: list[Way] = []
    for name, sizes, reported, true in zip(names, *(each.T for each in study), strict=True):
        low, high = (number(end) for end in np.quantile(sizes, [0.1, 0.9], method="inverted_cdf"))
        held_out = f", {question.held_out:,} held out" * (not ways)
        spread = f"{name}{held_out}: 80\u00a0% {f'at {low}' if low == high else f'from {low} to {high}'}"
        said, real = (float(np.mean(each) if share else np.median(each)) for each in (reported, true))
        gap = f"{abs(round(100 * real, 1) - round(100 * said, 1)):.1f}" if share else number(abs(real - said), 2)
        verdict = f"{'optimistic' if real >= said else 'pessimistic'} by {gap}"
        errors = f"{name}: true {error_text(real, share)}, reported {error_text(said, share)}, {verdict}"
        chosen, counts = np.unique(sizes, return_counts=True)
        ways.append(Way(name, chosen, counts, spread, reported, true, said, real, errors))
    return ways


def study_remark(question: StudyQuestion, ways: list[Way], share: bool) -> tuple[str, str]:
    least, done = min(way.typical_true for way in ways), len(ways[0].true)
    winners = ", ".join(way.name.lower() for way in ways if way.typical_true == least)
    return (
        f"Least {'mean' if share else 'median'} true error: {winners}",
        f"On each of {counted(done, 'fresh sample')} of {question.m:,} points, each way picks a size "
        "and refits to all. It reports the error that it picked by.",
    )
