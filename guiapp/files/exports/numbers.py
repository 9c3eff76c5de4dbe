"""Points and curves as CSV."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from guiapp.files.problems import FileProblem
from guiapp.files.tables import CSV_ENCODING, csv_text, points_csv
from guiapp.model.arrays import Floats
from guiapp.session.choosing.curves import by_examples
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.data.dataset import Dataset
from guiapp.session.regression.state import RegressionState

NamedCurve = tuple[str, Floats, Floats]
"""A curve has a name, x and y."""


def points_file(data: Dataset) -> bytes:
    """Return the points as CSV. Test rows come last, and are marked so that they are set aside again."""
    points, test = data.points, data.test
    X, y = np.concatenate([points.X, test.X]), np.concatenate([points.y, test.y])
    held, is_test = np.pad(data.held_out, (0, len(test))), np.arange(len(y)) >= len(points)
    return points_csv(X, y, held, is_test, data.features, data.classes).encode(CSV_ENCODING)


def regression_points_file(state: RegressionState) -> bytes:
    roles = [*np.where(state.held_out, "validation", "training"), *["test"] * len(state.test)]
    X = np.concatenate([state.points.X, state.test.X])
    return csv_text([*state.names, "role"], zip(*X.T, roles, strict=True)).encode(CSV_ENCODING)


def _visits(xs: Floats) -> Iterator[tuple[float, int]]:
    """Yield each x, and how often it came before: a staircase has two heights at one x."""
    seen: Counter[float] = Counter()
    for x in xs.tolist():
        yield x, seen[x]
        seen[x] += 1


def curves_file(x_name: str, curves: Sequence[NamedCurve]) -> bytes:
    """Return a column for x and one for each curve, which is empty where the curve has no value."""
    columns = [dict(zip(_visits(x), y.tolist(), strict=True)) for _, x, y in curves]
    rows = [
        [int(x) if float(x).is_integer() and abs(x) < 1e15 else x, *(column.get((x, visit)) for column in columns)]
        for x, visit in sorted({place for column in columns for place in column})
    ]
    return csv_text([x_name, *(name for name, _, _ in curves)], rows).encode(CSV_ENCODING)


def error_curves_file(procedure: Procedure) -> bytes:
    """Return the curve by size that is on show or, if the learner has only one size, the learning curve."""
    name = procedure.learner.size_name
    if folds := procedure.folds_on_show():
        x, mean, spread = folds.curve.complexity.astype(float), folds.curve.mean, folds.curve.standard_error
        return curves_file(name, [("cross-validation", x, mean), ("standard error", x, spread)])
    if (curve := procedure.size_curve()) is None:
        name, curve = "training examples", by_examples(procedure.learner, procedure.evaluation)
    if curve is None:
        raise FileProblem("There are no training points, so there are no curves.")
    x = curve.complexity.astype(float)
    return curves_file(name, [(role, x, values) for role, values in curve.by_role.items()])
