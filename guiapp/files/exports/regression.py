"""A regression's settings and errors: as numbers for scripts, and as labelled lines for people."""

from typing import Any

from guiapp.files.exports.procedure import (
    Rows,
    choice_rows,
    counts_text,
    finite,
    judgement_rows,
    procedure_figures,
    procedure_rows,
)
from guiapp.files.problems import FileProblem
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.data.sealing import Looks
from guiapp.session.regression.fit import Fit, analyse, size_choices
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.phrases import number


def fit_of(state: RegressionState) -> Fit:
    """Return the fit at the chosen degree, or raise FileProblem."""
    if not (fits := analyse(state.but(side_by_side=False)).fits):
        raise FileProblem("There are no training points, so nothing has been learned.")
    return fits[0]


def looks_after(state: RegressionState, fit: Fit) -> Looks | None:
    return state.test_looks.seeing([fit.test.model]) if state.test_looks and fit.test else None


def result_rows(state: RegressionState, fit: Fit) -> Rows:
    caveat = {"validation": f", optimistic: it chose {fit.chosen}" * fit.optimistic}
    errors = {role: error for role, error in fit.errors._asdict().items() if error is not None}
    return [
        *choice_rows(state, size_choices(state, fit.degree)),
        *((f"Mean squared {role} error", number(error) + caveat.get(role, "")) for role, error in errors.items()),
        *(("Mean squared test error", text) for _, text in judgement_rows(state, fit.test, looks_after(state, fit))),
    ]


def summary_rows(state: RegressionState, fit: Fit) -> Rows:
    return [
        ("Data", state.title or ("Sampled from a true function" if state.world else "Painted points")),
        ("Columns", f"x = {state.names[0]}, t = {state.names[1]}"),
        ("Points", counts_text(state)),
        ("Learner", f"Polynomial of {state.description}"),
        *result_rows(state, fit),
    ]


def report_rows(state: RegressionState) -> Rows:
    rows = procedure_rows(state, size_choices(state, state.degree), state.test_looks is not None)
    fit = next(iter(analyse(state).fits), None) if state.test_looks else None
    return rows + (judgement_rows(state, fit.test, looks_after(state, fit)) if fit else [])


def figures(state: RegressionState, fit: Fit) -> dict[str, Any]:
    learner, choices = state.learner, size_choices(state, fit.degree)
    folds = Procedure.of_regression(state).folds_on_show()
    return {
        "rows": len(state.points) + len(state.test),
        "skipped_rows": state.skipped,
        "training_rows": len(fit.training),
        "validation_rows": len(fit.validation_residuals),
        "features": list(state.names),
        "model": "regression",
        "settings": {name: getattr(learner, name) for name in learner.__struct_fields__},
        **{f"{role}_error": finite(error) for role, error in fit.errors._asdict().items()},
        "optimistic": fit.optimistic,
        **procedure_figures(state, choices, folds, fit.test, looks_after(state, fit)),
        "equation": fit.equation,
        "notes": notes(state, fit),
    }


def notes(state: RegressionState, fit: Fit) -> list[str]:
    return [*filter(None, [fit.curve.note]), *state.remarks]
