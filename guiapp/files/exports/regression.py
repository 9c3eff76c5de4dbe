"""A regression's settings and errors: as numbers for scripts, and as labelled lines for people."""

from typing import Any

from guiapp.files.exports.procedure import (
    Rows,
    choice_rows,
    counts_text,
    judgement_rows,
    procedure_figures,
    procedure_rows,
)
from guiapp.files.problems import FileProblem
from guiapp.session.document import Document
from guiapp.session.fairness.optimism import chosen_on_validation, size_choices
from guiapp.session.regression.fit import Fit, analyse
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.phrases import listed, number


def fit_of(state: RegressionState) -> Fit:
    """Return the fit at the chosen degree, or raise FileProblem."""
    if not (fits := analyse(state.but(side_by_side=False)).fits):
        raise FileProblem("There are no training points, so nothing has been learned.")
    return fits[0]


def result_rows(document: Document, fit: Fit) -> Rows:
    rows = choice_rows(document.regression, size_choices(document, "regression"))
    chosen = chosen_on_validation(document, "regression")
    for role, error in fit.errors._asdict().items():
        if error is not None:
            caveat = f", optimistic: it chose {listed(chosen)}" if role == "validation" and chosen else ""
            rows.append((f"Mean squared {role} error", number(error) + caveat))
    return rows + judgement_rows(document, "regression", fit.test, "Mean squared test error")


def summary_rows(document: Document, fit: Fit) -> Rows:
    state = document.regression
    return [
        ("Data", state.title or ("Sampled from a true function" if state.world else "Painted points")),
        ("Columns", f"x = {state.names[0]}, t = {state.names[1]}"),
        ("Points", counts_text(state)),
        ("Learner", f"Polynomial of {state.description}"),
        *result_rows(document, fit),
    ]


def report_rows(document: Document) -> Rows:
    rows = procedure_rows(document, "regression", size_choices(document, "regression"))
    fits = analyse(document.regression).fits if document.regression.test_open else ()
    return rows + judgement_rows(document, "regression", fits[0].test if fits else None)


def figures(document: Document, fit: Fit) -> dict[str, Any]:
    state, learner = document.regression, document.regression.learner
    return {
        "features": list(state.names),
        "model": "regression",
        "settings": {name: getattr(learner, name) for name in learner.__struct_fields__},
        "optimistic": bool(chosen_on_validation(document, "regression")),
        **procedure_figures(document, "regression", fit.errors, size_choices(document, "regression"), fit.test),
        "equation": fit.equation,
        "notes": notes(state, fit),
    }


def notes(state: RegressionState, fit: Fit) -> list[str]:
    return [*filter(None, [fit.curve.note]), *state.remarks]
