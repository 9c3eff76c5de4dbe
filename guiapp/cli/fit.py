"""`overfit-lab fit`: read, fit, export and sum up."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from guiapp.cli.chosen_size import with_chosen_size
from guiapp.cli.loading import check_options, load
from guiapp.cli.option_names import OUTPUTS, REGRESSION, flag
from guiapp.cli.regression import load_regression
from guiapp.cli.system import obstacle
from guiapp.cli.terminal import progress
from guiapp.files.exports import hypotheses, numbers, regression
from guiapp.files.exports.summary import aligned, figures, summary_text, with_notes
from guiapp.files.formats.lab import save_lab
from guiapp.files.problems import quoted
from guiapp.files.storage.atomic import write_atomically
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.classify.analysis import analyse
from guiapp.session.classify.stepping import fully_pruned
from guiapp.session.data.sampled_points import SampledPoints
from guiapp.session.document import Document
from guiapp.session.fairness.looks import after_command, opened
from guiapp.session.text.phrases import one_line

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


class Fitted(NamedTuple):
    document: Document
    """Its test set is as it was found. Figures and other files are made of this, so no test point reaches them."""
    judged: Document
    """Here the test set is open, and this look is counted."""
    exports: dict[str, Callable[[], bytes]]
    figures: Callable[[], dict[str, Any]]
    summary: Callable[[], str]


def _same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def _outputs(arguments: Namespace) -> dict[str, Path]:
    """Return the files to write by their options, or raise ValueError before any work starts."""
    outputs = {name: path for name in OUTPUTS if (path := getattr(arguments, name))}
    taken = {path: "the input" for path in (arguments.file, arguments.validation_file, arguments.test_file) if path}
    if arguments.model and arguments.model.lower().endswith(".py"):
        taken[Path(arguments.model)] = "the learner file"
    for name, path in outputs.items():
        if owner := next((owner for other, owner in taken.items() if _same_file(path, other)), None):
            raise ValueError(f"{flag(name)} would overwrite {owner}, {quoted(path.name)}. Choose another name.")
        if not path.parent.is_dir():
            raise ValueError(f"{flag(name)}: the folder {quoted(path.parent)} does not exist.")
        taken[path] = f"the file of {flag(name)}"
    if arguments.figure and arguments.figure.suffix.lower() not in PICTURE_SUFFIXES:
        raise ValueError(f"--figure must end in .png, .svg or .pdf, unlike {quoted(arguments.figure.name)}.")
    if arguments.animation and arguments.animation.suffix.lower() != ".gif":
        raise ValueError(f"--animation must end in .gif, unlike {quoted(arguments.animation.name)}.")
    if arguments.view not in (None, "list") and not outputs.keys() & {"figure", "curves", "report"}:
        raise ValueError("--view chooses what --figure, --curves or --report shows. Add one of them.")
    return outputs


def _check_points(data: SampledPoints, arguments: Namespace) -> None:
    # A session may be wanted for another page's views alone.
    if not len(data.points if arguments.choose == "cross-validation" else data.training) and not arguments.view:
        cause = "all its points are held out for validation" if len(data.points) else "it has no points"
        raise ValueError(f"There is nothing to fit in {quoted(arguments.file.name)}: {cause}.")
    for name in ("prune", "pruning_pdf"):
        if getattr(arguments, name) and not len(data.validation):
            raise ValueError(f"{flag(name)} needs validation points. Raise --validation, or give --validation-file.")


def _drawn(document: Document, arguments: Namespace) -> dict[str, bytes]:
    if not (arguments.view or arguments.figure or arguments.pruning_pdf or arguments.report or arguments.animation):
        return {}
    _need_qt()
    from guiapp.cli.views import drawn

    return drawn(document, arguments)


def _need_qt() -> None:
    if reason := obstacle(window=False):
        raise ValueError(reason)


def _resealed_if_redrawn(document: Document, arguments: Namespace) -> Document:
    """Seal a test set that this command draws or reads, even if the session's own was open."""
    return document.resealed() if "test" in arguments or arguments.test_file else document


def _fitted(arguments: Namespace) -> Fitted:
    """Read the points, choose the size, fit, and judge on the test set."""
    page = "regression" if arguments.model == REGRESSION else "classify"
    with progress("Reading"):
        document = load_regression(arguments) if page == "regression" else load(arguments)
    document = _resealed_if_redrawn(document, arguments)
    _check_points(document.data_of(page), arguments)
    with progress("Fitting"):
        document = with_chosen_size(document, page, arguments)
        document = fully_pruned(document) if arguments.prune else document
        if "threshold" in arguments:
            _check_threshold(document, arguments.threshold)
        fitted = _judged_regression(document) if page == "regression" else _judged_classifier(document)
    curves = partial(numbers.error_curves_file, Procedure.of(document, page))
    return fitted._replace(exports=fitted.exports | {"curves": curves})


def _check_threshold(document: Document, threshold: float) -> None:
    score, title = analyse(document).scorer.score, document.classify.learner.title
    if score is None:
        raise ValueError(f"--threshold needs a score, but this fit of {quoted(title)} gives only labels.")
    if score.is_probability and threshold > 1:
        raise ValueError(f"--threshold {threshold:g} is above every score of {quoted(title)}, which run from 0 to 1.")


def _judged_classifier(document: Document) -> Fitted:
    analysis, judged = analyse(document), opened(document, "classify")
    final = analysis if judged is document else analyse(judged)
    judged = after_command(judged, "classify", final.test)
    final = replace(final, document=final.document.but(usage=judged.usage))
    print(getattr(analysis.detail, "output", ""), end="", file=sys.stderr)  # what an outside learner printed
    exports = {
        "points": lambda: numbers.points_file(document.data),
        "rules": lambda: hypotheses.rules_file(analysis),
        "python": lambda: hypotheses.python_file(analysis),
        "graphviz": lambda: hypotheses.graphviz_file(analysis),
    }
    return Fitted(document, judged, exports, lambda: figures(final), lambda: summary_text(final))


def _judged_regression(document: Document) -> Fitted:
    state, judged = document.regression, opened(document, "regression")
    curve = regression.fit_of(judged.regression)
    judged = after_command(judged, "regression", curve.test)
    exports = {
        "points": lambda: numbers.regression_points_file(state),
        "rules": lambda: hypotheses.regression_rules_file(document),
        "python": lambda: hypotheses.regression_python_file(document),
    }
    summary = with_notes(aligned(regression.summary_rows(judged, curve)), regression.notes(state, curve))
    return Fitted(document, judged, exports, lambda: regression.figures(judged, curve), lambda: summary)


def _pictures(fitted: Fitted, arguments: Namespace) -> dict[str, bytes]:
    """Draw the pictures that were asked for. Only the report shows the test set opened."""
    if not arguments.report or fitted.judged.is_same_work(fitted.document):
        return _drawn(fitted.document, arguments)
    report = _drawn(fitted.judged, Namespace(**vars(arguments) | dict.fromkeys(OUTPUTS.keys() - {"report"})))
    return report | _drawn(fitted.document, Namespace(**vars(arguments) | {"report": None}))


def fit(arguments: Namespace) -> int:
    outputs = _outputs(arguments)
    check_options(arguments)
    fitted = _fitted(arguments)
    if arguments.view == "list":
        _need_qt()
        from guiapp.cli.views import view_names

        print("\n".join(view_names(fitted.document, arguments)))
        return 0

    # All are made before any is written, so that a refusal leaves no half of a set.
    made = _pictures(fitted, arguments)
    for name in outputs.keys() & fitted.exports.keys() - made.keys():
        with progress(f"Exporting {name}"):
            made[name] = fitted.exports[name]()
    for name, path in outputs.items():
        with progress("Writing"):
            if name == "save":
                save_lab(path, fitted.judged)
            else:
                write_atomically(path, made[name])

    if arguments.json:
        print(json.dumps(fitted.figures(), indent=2))
    else:
        written = [one_line(f"Wrote {path}") for path in outputs.values()]
        print("\n\n".join(filter(None, [fitted.summary(), "\n".join(written)])))
    return 0
