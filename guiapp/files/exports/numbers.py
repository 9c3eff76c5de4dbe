"""Points and curves as CSV."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from guiapp.files.problems import FileProblem
from guiapp.files.tables import CSV_ENCODING, csv_text, points_csv
from guiapp.model.arrays import Floats
from guiapp.model.evaluation.choosing import CrossValidationCurve
from guiapp.session.choosing.folds import curve_of
from guiapp.session.classify.choosing import curve_on_show
from guiapp.session.classify.curves import by_examples, by_size, example_question, size_question
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.regression import fit as regression
from guiapp.session.regression.state import RegressionState

Curve = tuple[str, Floats, Floats]
"""A name, x and y."""


def points_file(data: Dataset) -> bytes:
    """Test rows come last, marked so that they are set aside again when the file is opened."""
    points, test = data.points, data.test
    X, y = np.concatenate([points.X, test.X]), np.concatenate([points.y, test.y])
    held, is_test = np.pad(data.held_out, (0, len(test))), np.arange(len(y)) >= len(points)
    return points_csv(X, y, held, is_test, data.features, data.classes).encode(CSV_ENCODING)


def regression_points_file(state: RegressionState) -> bytes:
    roles = [*np.where(state.held_out, "validation", "training"), *["test"] * len(state.test)]
    X = np.concatenate([state.points.X, state.test.X])
    return csv_text([*state.names, "role"], zip(*X.T, roles, strict=True)).encode(CSV_ENCODING)


def _visits(xs: Floats) -> Iterator[tuple[float, int]]:
    """Each x, and how often it came before: a staircase has two heights at one x."""
    seen: Counter[float] = Counter()
    for x in xs.tolist():
        yield x, seen[x]
        seen[x] += 1


def curves_file(x_name: str, curves: Sequence[Curve]) -> bytes:
    """A column for x and one for each curve, which is empty where the curve has no value."""
    columns = [dict(zip(_visits(x), y.tolist(), strict=True)) for _, x, y in curves]
    rows = [
        [int(x) if float(x).is_integer() and abs(x) < 1e15 else x, *(column.get((x, visit)) for column in columns)]
        for x, visit in sorted({place for column in columns for place in column})
    ]
    return csv_text([x_name, *(name for name, _, _ in curves)], rows).encode(CSV_ENCODING)


def _cross_validation_file(name: str, curve: CrossValidationCurve) -> bytes:
    x = curve.complexity.astype(float)
    return curves_file(name, [("cross-validation", x, curve.mean), ("standard error", x, curve.standard_error)])


def regression_curves_file(state: RegressionState) -> bytes:
    if state.is_choosing:
        return _cross_validation_file(state.learner.size_name, curve_of(regression.folding(state)))
    sizes, errors, _ = regression.analyse(state).plotted
    x = np.array(sizes, dtype=float)
    return curves_file(state.learner.size_name, [(role, x, y) for role, y in errors.items()])


def error_curves_file(document: Document) -> bytes:
    """The errors by model size or, if the learner has only one size, by the number of training examples."""
    if folds := curve_on_show(document):
        return _cross_validation_file(document.classify.learner.size_name, folds)
    name, curve = document.classify.learner.size_name, by_size(*size_question(document))
    if curve is None:
        name, curve = "training examples", by_examples(*example_question(document))
    if curve is None:
        raise FileProblem("There are no training points, so there are no curves.")
    errors = {"training": curve.training, "validation": curve.validation, "true": curve.true}
    x = curve.complexity.astype(float)
    return curves_file(name, [(role, x, y) for role, y in errors.items() if y is not None])
