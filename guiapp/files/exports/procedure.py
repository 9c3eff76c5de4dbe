"""What summaries and reports say alike of a classifier and a regression: the split, the choice and the errors."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from guiapp.model.evaluation.curves import Errors
from guiapp.model.evaluation.judging import Judgement
from guiapp.model.evaluation.metrics import ErrorRate
from guiapp.session.choosing.folds import Folds
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.usage import SizeChoice
from guiapp.session.document import Document
from guiapp.session.fairness.looks import is_open
from guiapp.session.fairness.verdict import verdict_on
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.metrics import interval_text, metric_text
from guiapp.session.text.phrases import counted, listed, number, percent

Rows = list[tuple[str, str]]
"""Each row is a label and a value."""


def counts_text(data: Dataset | RegressionState) -> str:
    parts = [f"{len(data.training):,} training", f"{len(data.validation):,} validation"]
    if len(data.test):
        parts.append(f"{len(data.test):,} test")
    return f"{len(data.points) + len(data.test):,}: {', '.join(parts)}"


def choice_rows(data: Dataset | RegressionState, choices: Mapping[str, SizeChoice]) -> Rows:
    """Return a row for each choice. The keys of `choices` are the names of the sizes."""
    rows = []
    for name, choice in choices.items():
        size = "no limit" if choice.size is None else number(choice.size)
        rows.append(("Size chosen", f"{name} = {size}, by {choice.how(len(data.points))}"))
    return rows


def judgement_rows(document: Document, page: str, judgement: Judgement | None, label: str = "") -> Rows:
    """Return a row for the test error with its verdict, and another for the reason if it is not known to be fair."""
    if not judgement:
        return []
    metric, verdict = Procedure.of(document, page).metric, verdict_on(document, page, [judgement])
    details = [counted(judgement.points, "point")]
    if isinstance(metric, ErrorRate):
        details = [f"{round(judgement.error * judgement.points):,} of {judgement.points:,}"]
    if judgement.interval:
        details.append(f"95\u00a0% interval {interval_text(metric, judgement.interval)}")
    text = f"{metric_text(metric, judgement.error)} ({'; '.join(details)}), {verdict.label}"
    rows = [(label or f"Test {metric.name}", text)]
    if verdict.reasons:
        rows.append(("Why", verdict.explanation))
    return rows


def procedure_rows(document: Document, page: str, choices: Mapping[str, SizeChoice]) -> Rows:
    data = document.data_of(page)
    rows = choice_rows(data, choices)
    if chosen := document.usage.choices_on(data.points.rows):
        rows.append(("Chosen on these points", listed(chosen)))
    return [
        *(rows or [("Size chosen", "not by validation or cross-validation")]),
        ("Fitted to", counted(len(data.training), "point")),
        ("Held out for validation", counted(len(data.validation), "point") if len(data.validation) else "none"),
        ("Held out for the test", _test_set_text(document, page) if len(data.test) else "none"),
    ]


def _test_set_text(document: Document, page: str) -> str:
    data = document.data_of(page)
    if data.test_is_given:
        source = "from a file"
    elif data.test_is_fresh:
        source = "fresh draws from the world"
    else:
        source = f"{percent(data.test_share, 0)} of all, drawn with seed {data.test_seed}"
    state = "opened" if is_open(document, page) else "sealed"
    chosen = document.usage.choices_on(data.test.rows)
    use = f"Some of them helped to choose {listed(chosen)}." if chosen else "This fit and its folds do not use them."
    return f"{counted(len(data.test), 'point')} ({source}), {state}. {use}"


def finite(value: float | None) -> float | None:
    """Return the value, with infinity as the largest float, because JSON has no infinity."""
    return None if value is None else float(min(value, np.finfo(float).max))


def procedure_figures(
    document: Document, page: str, errors: Errors, choices: Mapping[str, SizeChoice], judgement: Judgement | None
) -> dict[str, Any]:
    """Return the figures of `fit --json` that every kind of model has."""
    procedure = Procedure.of(document, page)
    data, folds = procedure.data_on_plane, procedure.folds_on_show()
    verdict = verdict_on(document, page, [judgement]) if judgement else None
    last = next(reversed(list(choices.values())), None)
    return {
        "rows": len(data.points) + len(data.test),
        "skipped_rows": data.skipped,
        "training_rows": len(data.training),
        "validation_rows": len(data.validation),
        "test_rows": len(data.test),
        **{f"{role}_error": finite(error) for role, error in errors._asdict().items()},
        "test_error": finite(judgement.error) if judgement else None,
        "test_looks": verdict.looks if verdict else 0,
        "test_fair": verdict.fair if verdict else None,
        "test_reasons": list(verdict.reasons) if verdict else [],
        "chosen_by": last and ("cross-validation" if last.folds else "validation"),
        "cross_validation": _folds_figures(folds) if folds else None,
    }


def _folds_figures(folds: Folds) -> dict[str, Any]:
    curve = folds.curve
    return {
        "folds": len(curve.errors),
        "complexity": curve.complexity.tolist(),
        "mean": list(map(finite, curve.mean)),
        "standard_error": list(map(finite, curve.standard_error)),
        "best": curve.best,
        "within_one_error": curve.within_one_error,
    }
