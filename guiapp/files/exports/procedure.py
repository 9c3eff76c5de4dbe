"""How a model's size was chosen and what was held out, for summaries and reports."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from guiapp.model.evaluation.judging import Judgement
from guiapp.session.choosing.folds import Folds
from guiapp.session.data.choices import SizeChoice
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.sealing import Looks, judgement_text
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.phrases import counted, number, percent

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


def judgement_rows(data: Data, judgement: Judgement | None, looks: Looks | None) -> Rows:
    if not (judgement and looks):
        return []
    return [("Test error", judgement_text(judgement, looks, share=isinstance(data, Dataset)))]


def procedure_rows(data: Data, choices: Mapping[str, SizeChoice], opened: bool) -> Rows:
    training, validation = data.training, data.validation
    source = (
        f"{percent(data.test_share, 0)} of all, drawn with seed {data.test_seed}" if data.test_share else "from a file"
    )
    state = "opened" if opened else "sealed"
    used = any(each.sealed.lacks_rows_of(data) for each in choices.values())
    use = "Some of them helped choose the size." if used else "No fit and no fold used them."
    test = f"{counted(len(data.test), 'point')} ({source}), {state}. {use}"
    return [
        *(choice_rows(data, choices) or [("Size chosen", "not by validation or cross-validation")]),
        ("Fitted to", counted(len(training), "point")),
        ("Held out for validation", counted(len(validation), "point") if len(validation) else "none"),
        ("Held out for the test", test if len(data.test) else "none"),
    ]


def finite(value: float | None) -> float | None:
    """JSON has no infinity."""
    return None if value is None else float(min(value, np.finfo(float).max))


def procedure_figures(
    data: Data,
    choices: Mapping[str, SizeChoice],
    folds: Folds | None,
    judgement: Judgement | None,
    looks: Looks | None,
) -> dict[str, Any]:
    """For `fit --json`. Only `test_error` depends on what the test rows hold."""
    last = next(reversed(list(choices.values())), None)
    return {
        "test_rows": len(data.test),
        "test_error": finite(judgement.error) if judgement else None,
        "test_looks": looks.times if looks else 0,
        "test_fair": looks.fair and not judgement.helped_choose if looks and judgement else None,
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
