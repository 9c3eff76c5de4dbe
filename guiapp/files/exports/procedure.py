"""How a model's size was chosen and what was held out, for summaries and reports."""

from collections.abc import Mapping
from typing import Any

import numpy as np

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
"""(label, value) pairs."""
Data = Dataset | RegressionState


def counts_text(data: Data) -> str:
    training, validation = data.training, data.validation
    test = f", {len(data.test):,} test" * bool(len(data.test))
    return f"{len(data.points) + len(data.test):,}: {len(training):,} training, {len(validation):,} validation{test}"


def choice_rows(data: Data, choices: Mapping[str, SizeChoice]) -> Rows:
    """`choices` are by the name of the size."""
    return [
        (
            "Size chosen",
            f"{name} = {'no limit' if each.size is None else number(each.size)}, by {each.how(len(data.points))}",
        )
        for name, each in choices.items()
    ]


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
    """JSON has no infinity."""
    return None if value is None else float(min(value, np.finfo(float).max))


def procedure_figures(
    document: Document, page: str, choices: Mapping[str, SizeChoice], judgement: Judgement | None
) -> dict[str, Any]:
    """Return the figures about choosing and judging for `fit --json`."""
    folds = Procedure.of(document, page).folds_on_show()
    verdict = verdict_on(document, page, [judgement]) if judgement else None
    last = next(reversed(list(choices.values())), None)
    return {
        "test_rows": len(document.data_of(page).test),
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
