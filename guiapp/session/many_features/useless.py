"""This module finds a learner's errors on one sample of a world, as useless features are added to it."""

from contextlib import closing
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.learner import CannotFit
from guiapp.model.core.sweep import SizeSweep
from guiapp.model.evaluation.curves import ErrorCurve, Errors
from guiapp.model.evaluation.metrics import Metric
from guiapp.model.processes.parallel import in_parallel
from guiapp.model.worlds.world import MOST_USELESS
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import Evaluation
from guiapp.session.choosing.procedure import metric_of
from guiapp.session.compare.outcomes import train
from guiapp.session.compare.state import MOST, Entry
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document

COUNTS = (0, 1, 2, 4, 8, 16, 30, MOST_USELESS)
"""A curve has these numbers of useless features, and the number that is set."""


class UselessQuestion(NamedTuple):
    data: Dataset
    truth_hidden: bool
    metric: Metric

    @classmethod
    def of(cls, document: Document, page: str = "classify") -> Self:
        return cls(document.data, document.truth_hidden, metric_of(document, page))


def by_useless(entry: Entry, question: UselessQuestion) -> ErrorCurve | None:
    """Return the errors by the number of useless features, or None without a world or without training points.

    The curve ends early if the learner refuses so many features.
    """
    data, metric = question.data, question.metric
    if not (data.world and len(data.training)):
        return None
    if entry.learner.many_features:
        data = data.changing("axes", (0, 1))
    # Every count takes its features from the widest sample, so the fits are the same whichever count is set.
    widest = question._replace(data=data.changing("useless", MOST_USELESS))
    counts = np.union1d(COUNTS, [data.useless])
    known = _errors_so_far(entry, widest)
    missing = [count for count in counts.tolist() if count not in known]
    found = in_parallel(partial(_errors, entry, widest), missing, entry.learner.sharing)
    errors: list[Errors] = []
    with closing(found):
        for count in counts.tolist():
            each = next(found) if count in missing else known[count]
            if isinstance(each, CannotFit):
                if not errors:
                    raise each
                break
            known[count] = each
            errors.append(each)
    training, validation, true = np.array(errors, dtype=np.float64).T
    return ErrorCurve(counts[: len(errors)], training, _if_known(validation), _if_known(true), None, metric)


def _if_known(errors: Floats) -> Floats | None:
    return None if np.isnan(errors).all() else errors


def is_cut_short(curve: ErrorCurve) -> bool:
    return bool(curve.complexity[-1] < MOST_USELESS)


@cached(2 * MOST)
def _errors_so_far(entry: Entry, widest: UselessQuestion) -> dict[int, Errors]:
    """Return what is known by the number of useless features, so that moving that number needs one fit at most."""
    return {}


def _errors(entry: Entry, widest: UselessQuestion, count: int) -> Errors | CannotFit:
    """Return the errors with so many useless features, or the learner's refusal of them."""
    data = widest.data.changing("useless", count).seen_by(entry.learner)
    evaluation = Evaluation(data.training, data.validation, None if widest.truth_hidden else data.world, widest.metric)
    try:
        hypothesis = train(entry, data.training, data.validation, widest.metric).hypothesis
        return evaluation.along(SizeSweep.of_one(hypothesis), np.array([count])).at(count)
    except CannotFit as refusal:
        return refusal
