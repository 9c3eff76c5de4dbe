"""The words and numbers of the Compare page's table."""

from collections.abc import Sequence
from typing import NamedTuple

from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.folds import CrossValidation
from guiapp.model.evaluation.intervals import Interval
from guiapp.model.evaluation.judging import Judgement
from guiapp.model.evaluation.metrics import ErrorRate, Metric
from guiapp.session.choosing.baseline import Baseline, Measured, unbeaten_baseline
from guiapp.session.choosing.procedure import metric_of
from guiapp.session.compare.outcomes import Outcome
from guiapp.session.compare.resampling import Resampled
from guiapp.session.compare.state import LETTERS
from guiapp.session.data.world_settings import SHIFT_REMARKS
from guiapp.session.document import Document
from guiapp.session.fairness.looks import is_open, was_seen
from guiapp.session.fairness.optimism import chosen_on_validation
from guiapp.session.fairness.recording import COLUMNS_IN_USE, PANELS
from guiapp.session.fairness.verdict import Fairness, verdict_on
from guiapp.session.text.metrics import difference_text, metric_text
from guiapp.session.text.phrases import listed, percent
from guiapp.session.text.sizes import fitted_size_text

PENDING = "…"

COLUMNS = {
    "learner": ("Learner", "The panel, its learner and its settings."),
    "size": ("Size", "How large the fitted hypothesis is."),
    "training": ("Training error", "The share of the training points that it gets wrong."),
    "validation": (
        "Validation error (95 % interval)",
        "The share of the validation points that it gets wrong, with Wilson's interval for more points like them.",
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
"""Each column has a heading and a tooltip."""


def headings_for(metric: Metric) -> dict[str, tuple[str, str]]:
    """Return the heading and the tooltip of each column that names the metric. Only the error has an interval."""
    roles = ("training", "validation", "test", "true")
    if isinstance(metric, ErrorRate):
        return {role: COLUMNS[role] for role in roles}
    places = {role: f"on the {role} points" for role in roles} | {"true": "over the whole world"}
    return {role: (role.capitalize(), f"Its {metric.name} {places[role]}.") for role in roles} | {
        "validation": (f"Validation {metric.name}", f"Its {metric.name} {places['validation']}.")
    }


class Cell(NamedTuple):
    text: str
    loss: float | None = None
    """The row with the least of these is the best in its column."""


NOT_FITTED = Cell("not fitted")
"""This stands where the learner refused the work."""

Row = dict[str, Cell]


def table_row(
    document: Document, name: str, outcome: Outcome | None, folds: CrossValidation | None, resampled: Resampled | None
) -> Row:
    """Return the cells of one panel. Whatever is None is still being worked out."""
    metric = metric_of(document, "compare")
    row = dict.fromkeys(COLUMNS, Cell(PENDING if len(document.data.training) else "–")) | {"learner": Cell(name)}
    if outcome and len(outcome.question.training):
        training, _, true = outcome.errors
        row["size"] = Cell(fitted_size_text(outcome.hypothesis) or "–")
        row["training"] = _cell(metric, training)
        row["validation"] = _validation(document, outcome)
        row["true"] = _cell(metric, true)
        if outcome.test:
            row["test"] = Cell(_with_interval(metric, outcome.test.error, outcome.test.interval))
    if not is_open(document, "compare"):
        row["test"] = Cell("not opened here" if was_seen(document, "compare") else "sealed")
    if document.truth_hidden:
        row["true"] = Cell("hidden")
    if len(document.data.points) < document.compare.folds:
        row["cross"] = Cell(f"needs {document.compare.folds} points")
    elif folds:
        text = f"{metric_text(metric, folds.mean)} ± {difference_text(metric, folds.spread)}"
        row["cross"] = Cell(text, metric.loss(folds.mean))
    else:
        row["cross"] = Cell(PENDING)
    if resampled:
        row["variance"] = Cell(percent(resampled.variance), resampled.variance)
    return row


def is_optimistic(document: Document, outcome: Outcome) -> bool:
    """Tell whether the validation points tuned this hypothesis, here or on the Classify page."""
    return outcome.optimistic or _was_chosen(document, outcome.question.entry.learner)


def _was_chosen(document: Document, learner: Learner) -> bool:
    """Tell whether the validation points chose the columns, or chose this learner on the Classify page."""
    chosen = set(chosen_on_validation(document, "compare")) - {PANELS}
    return COLUMNS_IN_USE in chosen or (bool(chosen) and learner == document.classify.learner)


def _cell(metric: Metric, value: float | None) -> Cell:
    return Cell(metric_text(metric, value), None if value is None else metric.loss(value))


def _with_interval(metric: Metric, value: float | None, interval: Interval | None) -> str:
    if interval is None:
        return metric_text(metric, value)
    low, high = interval
    digits = 1 if high - low < 0.06 else 0
    return f"{metric_text(metric, value)} ({100 * low:.{digits}f}–{100 * high:.{digits}f})"


def _validation(document: Document, outcome: Outcome) -> Cell:
    if not len(outcome.question.validation):
        return Cell("no validation points")
    metric, value = outcome.question.evaluation.metric, outcome.errors.validation
    text = _with_interval(metric, value, outcome.interval)
    return _cell(metric, value)._replace(text=f"{text} optimistic" if is_optimistic(document, outcome) else text)


def leaders(rows: Sequence[Row], column: str) -> list[int]:
    """Return the best rows in a column, once all are known, unless they all tie."""
    losses = [loss for row in rows if (loss := row[column].loss) is not None]
    if len(losses) < len(rows):
        return []
    best = [index for index, loss in enumerate(losses) if loss <= min(losses) + 1e-12]
    return best if len(best) < len(rows) else []


def _fairness_text(verdict: Fairness) -> str:
    if verdict.fair:
        return "The test errors are fair: 1 look. Picking a learner by them would end that."
    if verdict.fair is None:
        return f"The test errors may or may not be fair. {verdict.explanation}"
    return f"The test errors are {verdict.label}. {verdict.explanation}"


def _unbeaten_baseline(outcome: Outcome, judgements: Sequence[Judgement]) -> Baseline | None:
    question, errors = outcome.question, outcome.errors
    training = Measured(question.training.y, errors.training)
    validation = Measured(question.validation.y, errors.validation)
    test = None
    if question.test and outcome.test and any(each is outcome.test for each in judgements):  # It is on show.
        test = Measured(question.test[0].y, outcome.test.error)
    return unbeaten_baseline(question.evaluation.metric, training, validation, test)


def _baseline_remarks(outcomes: Sequence[Outcome | None], judgements: Sequence[Judgement]) -> list[str]:
    """Name the panels that do no better than always saying the commoner class."""
    letters: dict[Baseline, list[str]] = {}
    for letter, outcome in zip(LETTERS, outcomes, strict=False):
        if outcome and (baseline := _unbeaten_baseline(outcome, judgements)):
            letters.setdefault(baseline, []).append(letter)
    return [
        baseline.remark(f"panel {found[0]} does" if len(found) == 1 else f"panels {listed(found)} do")
        for baseline, found in letters.items()
    ]


def footnote(document: Document, outcomes: Sequence[Outcome | None], judgements: Sequence[Judgement] = ()) -> str:
    """Say what a reader must know about these numbers, the most pressing first."""
    state, data = document.compare, document.data
    notes = _baseline_remarks(outcomes, judgements)
    if document.known_world and data.is_shifted:
        notes.append(SHIFT_REMARKS[data.shift])
    notes += [outcome.hypothesis.note for outcome in outcomes if outcome and outcome.hypothesis.note]
    if judgements:
        notes.insert(0, _fairness_text(verdict_on(document, "compare", judgements)))
    if state.resample and len(data.training):
        kind = "fresh samples of the world" if document.known_world else "bootstrap draws from these points"
        notes.append(f"Lines: fits to {state.resamples} {kind}.")
    if any(entry.tuning != "none" or _was_chosen(document, entry.learner) for entry in state.entries):
        notes.append(
            "Optimistic on average: these validation points also pruned it, or chose its settings or the columns."
            if len(data.validation)
            else "Pruning and choosing a size need validation points: raise the validation share."
        )
    guide = "Bold is the best in its column. Click a panel's title for its settings, or a matrix cell for its points."
    return "  ".join(dict.fromkeys(notes)) or guide
