"""This module finds what an edit chose, by comparing the documents before and after it.

A change to any field of a page is a choice unless the field is listed here, so a new setting needs no code.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from guiapp.model.core.learner import Learner
from guiapp.model.settings import settings_of
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.identity import RowSet, shared_count
from guiapp.session.document import Document
from guiapp.session.paths import State
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.sizes import size_phrase

JUDGED_PAGES = ("classify", "compare", "regression")

COLUMNS_IN_USE = "the columns"
PANELS = "the learners on Compare"
STEPS = "how the model was built or pruned"

_DATA_FIELDS = {*Dataset.__struct_fields__, "function", "spacing", "names"}
_VIEW_FIELDS = {
    *("activity", "size_by", "test_open", "truth_hidden", "fold", "study", "samples"),
    *("shelved", "second_plot", "confidence", "node", "ask_first", "measures", "curves"),
    *("preset", "selected", "folds", "counted", "lit", "resample", "resamples", "resample_seed"),
    *("slice_row", "by_useless"),
    *("side_by_side", "residuals", "true_probability"),
}
"""These only change what is on show."""
_STEP_FIELDS = {
    *("by_hand", "tests", "finished", "box", "grow_step", "examples_seen"),
    *("link_step", "prune_step", "ties_prune", "answers", "toggled"),
}
_PHRASES = {"entries": PANELS, "run_step": "where to stop", "strength": "λ", "metric": "the metric"}


def recorded(before: Document, after: Document, in_gesture: bool = False) -> Document:
    """Return the edited document with all that `before` had on record, and with whatever the edit chose.

    A test set stays open only while it has the same rows. Changes to the points wait for the end of a gesture.
    """
    usage = before.usage.merged(after.usage)
    for page in JUDGED_PAGES:
        old, new = before.data_of(page), after.data_of(page)
        choices = list(_changed_settings(getattr(before, page), getattr(after, page)))
        if old is not new and not in_gesture:
            choices += _changed_data(old, new)
            if isinstance(new, Dataset) and _chose_axes(before, after):
                choices.append(COLUMNS_IN_USE)
        if choices and shared_count(old.points.rows, new.points.rows):
            for choice in choices:
                usage = usage.choosing(choice, old.points.rows).choosing(choice, new.points.rows)
                # An open test set shows its points even if no model could be judged, and then no look tells of it.
                if getattr(before, page).test_open and not usage.looks_at(old.test.rows):
                    usage = usage.choosing(choice, old.test.rows)
        is_open = getattr(before, page).test_open and old.test.rows == new.test.rows
        if is_open != getattr(after, page).test_open:
            after = after.but(**{page: getattr(after, page).but(test_open=is_open)})
    return after if usage is after.usage else after.but(usage=usage)


def _changed_settings(old: Any, new: Any) -> Iterator[str]:
    """Name each choice in which two states of one page differ."""
    if old is new:
        return
    for field in old.__struct_fields__:
        if field in _VIEW_FIELDS or field in _DATA_FIELDS or getattr(old, field) == getattr(new, field):
            continue
        if field == "learner":
            yield from _changed_learner(old.learner, new.learner)
        elif field in _STEP_FIELDS:
            yield STEPS
        elif isinstance(getattr(old, field), State):
            yield from _changed_settings(getattr(old, field), getattr(new, field))
        else:
            yield _PHRASES.get(field) or _phrase(new, field)


def _changed_learner(old: Learner, new: Learner) -> Iterator[str]:
    if old.key() != new.key():
        yield "the learner"
        return
    if old.code != new.code:
        yield "the learner's code"
    # A default that only follows the number of features is no choice.
    earlier, present = old.for_features(2).settings, new.for_features(2).settings
    for name in earlier | present:
        if name not in _VIEW_FIELDS and earlier.get(name) != present.get(name):
            yield size_phrase(new) if name == new.size_setting else _phrase(new, name)


def _phrase(record: Any, field: str) -> str:
    setting = settings_of(record.__class__).get(field)
    if setting is None:
        return f"the setting “{field}”"
    return setting.label if len(setting.label) == 1 else f"the {setting.label[0].lower()}{setting.label[1:]}"


def _changed_data(old: Dataset | RegressionState, new: Dataset | RegressionState) -> Iterator[str]:
    """Name what was chosen about a table. Painting on a plane with no table makes data, and chooses nothing."""
    if not (old.title and new.title):
        return
    if old.columns_in_use != new.columns_in_use:
        yield COLUMNS_IN_USE
    elif old.points is not new.points and old.test == new.test and not _same_own_rows(old, new):
        yield "the changes to the points"


def _chose_axes(before: Document, after: Document) -> bool:
    """Tell whether the axes have changed under a learner that sees only them. For any other, they are just a view."""
    if before.data.axes == after.data.axes or before.data.features != after.data.features:
        return False
    if after.page == "compare":
        return not all(entry.learner.many_features for entry in after.compare.entries)
    return after.classify.keeps_to_plane


def _same_own_rows(old: Dataset | RegressionState, new: Dataset | RegressionState) -> bool:
    """Tell whether the points are the same, apart from those that a validation file brought or took away."""
    from_file = RowSet(np.concatenate([data.points.ids[data.points.pinned] for data in (old, new)]))
    first, second = (data.points.without(from_file.holds(data.points.ids)) for data in (old, new))
    return np.array_equal(first.X, second.X) and np.array_equal(first.y, second.y)
