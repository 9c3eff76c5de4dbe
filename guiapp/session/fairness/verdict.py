"""This module decides whether a test error is fair, and says why not. Nothing else may call an error fair."""

from collections.abc import Sequence
from typing import NamedTuple

from guiapp.model.arrays import Bools
from guiapp.model.evaluation.judging import Judgement
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.identity import shared_count
from guiapp.session.document import Document
from guiapp.session.fairness.looks import after_seeing
from guiapp.session.fairness.repeats import repeated_rows
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.phrases import listed, number, percent

_CHOSEN = (
    "These test rows helped to choose {choices}. A choice fits the accidents of the rows that it sees, so the error on"
    " them tends to be too low."
)
_SEEN = (
    "The errors of {count:,} models have been seen on these test rows. Whichever you keep may only have been lucky, so"
    " its error tends to be too low."
)
_ALSO_A_LOOK = "Another threshold or metric counts as another model."
_REPEATED = (
    "Some test rows ({count:,} of {total:,}) repeat a training or validation row, so a model can get them right from"
    " memory."
)
_ON_THE_OTHERS = "On the other test rows the error is {errors}."
_ONE_CLASS = "The test rows hold only one class, so they cannot show how often the other class is missed."
_UNKNOWN = (
    "It is fair only if nothing was chosen with these rows, and no other model was tried on them. Other runs of the"
    " command line, and older sessions, leave no record of that."
)


class Fairness(NamedTuple):
    fair: bool | None
    """This is None if the program cannot know."""
    label: str
    """These few words follow the error, such as "not fair"."""
    reasons: tuple[str, ...]
    """Each says which condition failed and why that matters, or what is not known."""
    looks: int
    """This many models have had their errors seen on the test rows."""

    @property
    def explanation(self) -> str:
        return " ".join(self.reasons)


def verdict_on(document: Document, page: str, judgements: Sequence[Judgement]) -> Fairness:
    """Check the four conditions for the test errors that are on show together on this page."""
    data, usage = document.data_of(page), after_seeing(document, page, judgements).usage
    looks = usage.looks_at(data.test.rows)
    seen = {model for each in looks for model in each.models}
    shown = {each.model for each in judgements}
    only_look = seen == shown and all(each.seen_first == len(shown) for each in looks)

    reasons = []
    if choices := usage.choices_on(data.test.rows):
        reasons.append(_CHOSEN.format(choices=listed(choices)))
    if not only_look:
        reasons.append(_SEEN.format(count=len(seen)))
        if page != "regression" and (document.classify.choosing.metric, document.classify.threshold) != ("error", None):
            reasons[-1] += f" {_ALSO_A_LOOK}"
    if (repeated := _repeated(data)).any():
        reasons.append(_repeats_text(data, repeated, judgements))
    if isinstance(data, Dataset) and (data.test.y.all() or not data.test.y.any()):
        reasons.append(_ONE_CLASS)

    if len(reasons) == 1 and not only_look:
        return Fairness(False, f"no longer fair: {len(seen):,} looks", tuple(reasons), len(seen))
    if reasons:
        return Fairness(False, "not fair", tuple(reasons), len(seen))
    if shared_count(usage.unrecorded, data.test.rows):
        return Fairness(None, "fairness unknown", (_UNKNOWN,), len(seen))
    return Fairness(True, "fair: 1 look", (), len(seen))


def _repeated(data: Dataset | RegressionState) -> Bools:
    if not isinstance(data, Dataset):
        return repeated_rows(data.points, data.test, None, None)
    test_columns = data.columns if data.test_share else data.test_columns or data.columns
    return repeated_rows(data.points, data.test, data.columns, test_columns)


def _repeats_text(data: Dataset | RegressionState, repeated: Bools, judgements: Sequence[Judgement]) -> str:
    text = _REPEATED.format(count=int(repeated.sum()), total=len(repeated))
    if repeated.all():
        return text
    worded = percent if isinstance(data, Dataset) else number
    errors = [worded(float(each.losses[~repeated].mean())) for each in judgements]
    return f"{text} {_ON_THE_OTHERS.format(errors=listed(errors))}"
