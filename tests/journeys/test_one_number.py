"""For every learner, the read-out, the curve, Compare, `fit` and the exports give the same errors."""

import csv
import json

import pytest

from guiapp.cli.main import main
from guiapp.files.formats.lab import save_lab
from guiapp.model import AxisTree, Polynomial, SupportVectors, cross_validation
from guiapp.model.core.registry import LEARNERS, learner_kind
from guiapp.session.compare.outcomes import outcomes
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from guiapp.session.regression.state import RegressionState
from guiapp.session.text.phrases import number, percent

ROLES = ("training", "validation", "true")
NEIGHBOURS = "sklearn.neighbors.KNeighborsClassifier"
OFF_THE_GRID = {
    "tree by α": AxisTree(alpha=0.013, size_by="alpha"),
    "tree too deep": AxisTree(max_depth=20),
    "polynomial by λ": Polynomial(4, ridge=0.02, size_by="ridge"),
    "C past the end": SupportVectors(kernel="linear", c=1000.0, size_by="c"),
}


def learner_called(name):
    """Return the learner, at a size that its usual curve leaves out if there is one."""
    if name in OFF_THE_GRID:
        return OFF_THE_GRID[name]
    learner = learner_kind(name)()
    if name == NEIGHBOURS or not learner.size_setting:
        return learner
    left_out = [size for size in learner.size_range.stops() if size and size not in learner.sizes(42)]
    return learner.with_size(left_out[0] if left_out else 3)


def scene_with(learner):
    document = put(put(first_scene(), "data.examples", 60), "classify.learner", learner)
    return put(put(document, "compare.entries.0.tuning", "none"), "compare.entries.0.learner", learner)


def drawn_at(chart, size):
    return [value for key, x, y in chart.series if key.text in ROLES for value in y[x == size]]


def from_the_command(document, tmp_path, capsys, *options):
    """Return what `fit --json` prints, the rows of --curves by their size, and the summary."""
    save_lab(tmp_path / "scene.lab", document)
    command = ["fit", str(tmp_path / "scene.lab"), *options]
    assert main([*command, "--json", "--curves", str(tmp_path / "curves.csv")]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert main(command) == 0
    _, *rows = csv.reader((tmp_path / "curves.csv").read_text(encoding="utf-8-sig").splitlines())
    return printed, {float(x): list(map(float, values)) for x, *values in rows}, capsys.readouterr().out


@pytest.mark.parametrize("name", [*LEARNERS, *OFF_THE_GRID, NEIGHBOURS])
def test_a_classifier_has_one_number_everywhere(new_user, tmp_path, capsys, name):
    learner = learner_called(name)
    document = scene_with(learner)
    data, user = document.data, new_user(document)
    h = learner.fit(data.training.X, data.training.y)
    errors = [(h.predict(part.X) != part.y).mean() for part in (data.training, data.validation)]
    errors.append(data.world.true_error(h))
    same = pytest.approx(errors, abs=1e-9)

    assert [user.find(f"figure={role}").value.text() for role in ROLES] == list(map(percent, errors))
    size = learner.size if learner.size_setting else len(data.training)
    if learner.size_setting:
        chart = user.find("size_plot" if user.sees("size_plot") else "run_plot")
        assert chart.marks("now")[0].value == size
    else:
        chart = user.page.plots.second
    assert drawn_at(chart, size) == same
    assert list(outcomes(document)[0].errors) == same

    printed, curves, summary = from_the_command(document, tmp_path, capsys)
    assert [printed[f"{role}_error"] for role in ROLES] == same
    assert curves[size] == same
    assert all(percent(error) in summary for error in errors)


@pytest.mark.parametrize(
    "settings",
    [
        {"degree": 6},
        {"degree": 9, "penalty": "ridge"},
        *({"penalty": penalty, "strength": 0.037, "size_by": "strength"} for penalty in ("ridge", "lasso")),
    ],
    ids=str,
)
def test_a_regression_has_one_number_everywhere(new_user, tmp_path, capsys, settings):
    state = RegressionState(**settings)
    document = first_scene().but(page="regression", regression=state)
    user, curve = new_user(document), state.learner.fit(*state.training.X.T)
    errors = [((curve.predict(part.X[:, 0]) - part.X[:, 1]) ** 2).mean() for part in (state.training, state.validation)]
    errors.append(float(state.world.true_errors(curve.at)))
    same = pytest.approx(errors, rel=1e-7)

    assert [user.page.single.figures[role].value.text() for role in ROLES] == list(map(number, errors))
    assert drawn_at(user.page.chart, state.learner.size) == same
    printed, curves, summary = from_the_command(document, tmp_path, capsys, "--model", "regression")
    assert [printed[f"{role}_error"] for role in ROLES] == same
    assert curves[state.learner.size] == same
    assert all(number(error) in summary for error in errors)


def test_choose_tries_the_size_that_is_set_and_claims_nothing_of_others(new_user):
    learner = learner_called("neighbours")
    document = put(scene_with(learner), "classify.activity", "choose")
    user, points = new_user(document), document.data.points
    chart = user.find("cross_validation_plot")
    (series,) = chart.series
    assert series.y[series.x == learner.size] == pytest.approx([cross_validation(learner, points.X, points.y).mean])
    _, dots = chart.marks("series")
    assert dots.places[:, 0].tolist() == series.x.tolist()
    assert "Of the sizes tried" in user.text()
