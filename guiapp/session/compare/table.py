"""The words and numbers of the Compare page's table."""

from collections.abc import Sequence
from typing import NamedTuple

from guiapp.model.evaluation.errors import CrossValidation, Interval
from guiapp.session.classify.choosing import is_open, looks_of
from guiapp.session.classify.optimism import chosen_on_test_rows, size_was_chosen
from guiapp.session.compare.outcomes import Outcome
from guiapp.session.compare.resampling import Resampled
from guiapp.session.data.sealing import Looks, fairness_text
from guiapp.session.document import Document
from guiapp.session.text.phrases import percent
from guiapp.session.text.sizes import fitted_size_text

PENDING = "…"

# key: (heading, tooltip)
COLUMNS = {
    "learner": ("Learner", "The panel, its learner and its settings."),
    "size": ("Size", "How large the fitted hypothesis is."),
    "training": ("Training error", "The share of the training points that it gets wrong."),
    "validation": (
        "Validation error (95 % interval)",
        "The share of the validation points that it gets wrong, with Wilson's interval for the true error.",
    ),
    "test": (
        "Test error (95 % interval)",
        "The share of the test points that it gets wrong, with Wilson's interval. No fit uses them.",
    ),
    "true": ("True error", "Its error over the whole world, label noise included."),
    "cross": (
        "Cross-validation",
        "The points are cut into folds, and each fold tests a fit to the others: the mean error ± its standard"
        " deviation over the folds. Any pruning or choosing is done afresh without the fold.",
    ),
    "variance": (
        "Variance",
        "The mean of p(1 − p), where p is the share of the resampled fits that say +. It is 0 when they all agree.",
    ),
}


class Cell(NamedTuple):
    text: str
    error: float | None = None
    """What the rows are ranked by."""


NOT_FITTED = Cell("not fitted")
"""Where the learner refused the work."""

Row = dict[str, Cell]


def table_row(
    document: Document, name: str, outcome: Outcome | None, folds: CrossValidation | None, resampled: Resampled | None
) -> Row:
    """Whatever is None is still being worked out."""
    row = dict.fromkeys(COLUMNS, Cell(PENDING if len(document.data.training) else "–")) | {"learner": Cell(name)}
    if outcome and len(outcome.trial.training):
        training, _, true = outcome.errors
        row["size"] = Cell(fitted_size_text(outcome.hypothesis) or "–")
        row["training"] = Cell(percent(training), training)
        row["validation"] = _validation(document, outcome)
        row["true"] = Cell(percent(true), true)
        if outcome.test and outcome.test.interval:
            row["test"] = Cell(_with_interval(outcome.test.error, outcome.test.interval))
    if not is_open(document, "compare"):
        row["test"] = Cell("not opened here" if looks_of(document) else "sealed")
    if document.truth_hidden:
        row["true"] = Cell("hidden")
    if len(document.data.points) < document.compare.folds:
        row["cross"] = Cell(f"needs {document.compare.folds} points")
    else:
        row["cross"] = Cell(f"{percent(folds.mean)} ± {100 * folds.spread:.1f}", folds.mean) if folds else Cell(PENDING)
    if resampled:
        row["variance"] = Cell(percent(resampled.variance), resampled.variance)
    return row


def is_optimistic(document: Document, outcome: Outcome) -> bool:
    """The validation points tuned this hypothesis, or chose its size on the Classify page."""
    return outcome.optimistic or size_was_chosen(document, outcome.trial.entry.learner)


def _with_interval(error: float | None, interval: Interval) -> str:
    low, high = interval
    digits = int(high - low < 0.06)
    return f"{percent(error)} ({100 * low:.{digits}f}–{100 * high:.{digits}f})"


def _validation(document: Document, outcome: Outcome) -> Cell:
    if outcome.interval is None:
        return Cell("no validation points")
    text = _with_interval(outcome.errors.validation, outcome.interval)
    return Cell(text + " optimistic" * is_optimistic(document, outcome), outcome.errors.validation)


def leaders(rows: Sequence[Row], column: str) -> list[int]:
    """The rows with the least error in a column, once all are known, unless they all tie."""
    errors = [error for row in rows if (error := row[column].error) is not None]
    if len(errors) < len(rows):
        return []
    least = [index for index, error in enumerate(errors) if error <= min(errors) + 1e-12]
    return least if len(least) < len(rows) else []


def footnote(document: Document, outcomes: Sequence[Outcome | None], looks: Looks | None = None) -> str:
    """What a reader must know about these numbers, the most pressing first."""
    state, data = document.compare, document.data
    notes = [outcome.hypothesis.note for outcome in outcomes if outcome and outcome.hypothesis.note]
    if looks:
        used = chosen_on_test_rows(document, *(entry.learner for entry in state.entries if entry.tuning != "size"))
        caveat = " Picking a learner by them would end that." * (looks.fair and not used)
        notes.insert(0, f"The test errors are {fairness_text(looks, used)}.{caveat}")
    if state.resample and len(data.training):
        kind = "fresh samples of the world" if document.known_world else "bootstrap draws from these points"
        notes.append(f"Lines: fits to {state.resamples} {kind}.")
    if any(entry.tuning != "none" or size_was_chosen(document, entry.learner) for entry in state.entries):
        notes.append(
            "Optimistic: these validation points also pruned it or chose its size."
            if len(data.validation)
            else "Pruning and choosing a size need validation points: raise the validation share."
        )
    guide = "Bold is the least in its column. Click a panel's title for its settings, or a matrix cell for its points."
    return "  ".join(dict.fromkeys(notes)) or guide
