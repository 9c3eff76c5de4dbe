"""The titles by which version 2.0.0 named panels and layers in decks, lesson files and `--view`, with their ids.

This is a record of that release. A new panel, or a new title for an old one, changes nothing here.
"""

import re

from guiapp.session.document import Document

LAYER_IDS = {
    "Regions": "regions",
    "Misclassified points": "wrong",
    "Validation points": "validation",
    "True boundary": "truth",
}

_PANEL_IDS = {
    "settings": "settings",
    "notes": "notes",
    # Classify and Regression
    "plane": "plane",
    "regression plane": "plane",
    "tree": "diagram",
    "tree diagram": "diagram",
    "error by model size": "size_plot",
    "error by trees": "size_plot",
    "second plot": "second_plot",
    "error by training examples": "second_plot",
    "error by edit": "second_plot",
    "error by growth step": "second_plot",
    "error by pruning step": "second_plot",
    "error by round": "run_plot",
    "error by epoch": "run_plot",
    "error by penalty": "penalty_plot",
    "coefficient paths": "paths_plot",
    "gain by angle": "angle_plot",
    "this tree and its sample": "sample_plot",
    "margins of the training points": "margin_plot",
    "what each unit has learnt": "unit_plot",
    "cross-validation error": "cross_validation_plot",
    "errors of the folds": "folds_plot",
    "sizes chosen": "chosen_sizes_plot",
    "true and reported errors": "reported_errors_plot",
    "residuals": "residual_plot",
    # Compare
    "all panels": "all_planes",
    "table of errors": "comparison",
    # Bias and variance
    "the fits": "fits",
    "where the error lies": "error_by_x_plot",
    "last fit": "last_fit",
    "mean fit": "mean_fit",
    "bias²": "bias_map",
    "variance": "variance_map",
    # Bounds and Capacity
    "all the trials": "trials_plot",
    "the chosen trial": "chosen_trial",
    "survival by number of examples": "survival_plot",
    "the tail against the bound": "tail_plot",
    "gap by hypotheses": "hypotheses_plot",
    "mean error by examples": "examples_plot",
    "gap by examples": "examples_plot",
    "the bound at other sizes": "bound_plot",
    "count": "count_plot",
    "sufficient examples": "sufficient_plot",
    "all the trees": "all_trees",
    "labellings": "labellings",
    "the points": "board",
    "labellings by number of points": "growth_plot",
    "failures by number of examples": "failures_plot",
    "training error by size": "training_plot",
    "gap by size": "gap_plot",
    "real labels": "real_labels",
    "shuffled labels": "shuffled_labels",
    "errors, median of 40 samples": "descent_plot",
    "norm of the coefficients, median": "norm_plot",
    "the fit to one sample": "sample_fit",
}


def panel_id(name: str, document: Document) -> str:
    """Return the id of the panel that had this title on the document's page. Any other name comes back as it is."""
    title = name.casefold()
    ids = _PANEL_IDS | _size_plots(document)
    if title in ids:
        return ids[title]
    if found := re.fullmatch(r"degree (\d+)", title):
        return f"degree_{found[1]}"
    if found := re.fullmatch(r"([a-f])\. .*|plane ([a-f])", title):
        return f"plane_{found[1] or found[2]}"
    return name


def _size_plots(document: Document) -> dict[str, str]:
    """Return the ids of the plots whose titles depended on what the document showed."""
    if document.page == "classify" and document.classify.activity == "links":
        return {"error by α": "alpha_plot", "error by leaves": "leaves_plot"}
    learner = document.regression.learner if document.page == "regression" else document.classify.learner
    title = f"error by {learner.size_name}".casefold()
    return {} if title in _PANEL_IDS else {title: "size_plot"}
