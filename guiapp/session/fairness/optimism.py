"""This module says what the validation points helped to choose. If anything, their error tends to be optimistic."""

from typing import Any

from guiapp.model.core.learner import Learner
from guiapp.model.settings import settings_of
from guiapp.session.data.identity import shared_count
from guiapp.session.data.usage import SizeChoice
from guiapp.session.document import Document
from guiapp.session.fairness.recording import STEPS
from guiapp.session.text.sizes import size_phrase

OPTIMISTIC = "Validation, optimistic on average"
"""This is the caption of such an error. On one sample, the true error beside it may well be lower."""
SHORTER_CAPTIONS = {OPTIMISTIC: "Validation, likely low"}


def chosen_on_validation(document: Document, page: str) -> tuple[str, ...]:
    """List what was chosen while any of this page's validation points were in use.

    The steps of an activity are left out. They end with the activity, whose `Stage` says if validation guided them.
    """
    data = document.data_of(page)
    if not document.usage.uses:
        return ()
    choices = document.usage.choices_on(data.points.validation_rows(data.validation_share))
    return tuple(choice for choice in choices if choice != STEPS)


def with_size_choice(document: Document, page: str, folds: int = 0, rule: str = "best") -> Document:
    """Record that this many folds, or else the validation points, have just chosen the size of this page's learner."""
    learner, rows = getattr(document, page).learner, document.data_of(page).points.rows
    metric = getattr(document, page).choosing.metric
    new = SizeChoice(_model_name(learner), learner.size_setting, learner.size, rows, folds, rule, metric)
    others = tuple(old for old in document.size_choices if (old.model, old.setting) != (new.model, new.setting))
    return document.but(size_choices=(*others, new), usage=document.usage.choosing(size_phrase(learner), rows))


def with_threshold_choice(document: Document, threshold: float) -> Document:
    """Set the threshold that the points have picked. That is a choice even if it was already set."""
    usage = document.usage.choosing("the threshold", document.data.points.rows)
    return document.but(classify=document.classify.but(threshold=threshold), usage=usage)


def size_choices(document: Document, page: str) -> dict[str, SizeChoice]:
    """Return the recorded choices that gave this page's learner its present sizes, by the names of the sizes."""
    learner, found = getattr(document, page).learner, {}
    for choice in document.size_choices:
        sized = _sized_by(learner, choice.setting) if choice.model == _model_name(learner) else None
        if sized and sized.size == choice.size and shared_count(choice.rows, document.data_of(page).points.rows):
            found[sized.size_name] = choice
    return found


def _model_name(learner: Any) -> str:
    return learner.key() if isinstance(learner, Learner) else "regression"


def _sized_by(learner: Any, setting: str) -> Any:
    """Return the learner with this setting as its size, or None if that setting cannot be its size."""
    if learner.size_setting == setting:
        return learner
    axis = settings_of(learner.__class__).get("size_by")
    return learner.but(size_by=setting) if axis and setting in dict(axis.choices) else None
