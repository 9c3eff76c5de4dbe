import numpy as np
import pytest

from guiapp.files.exports import hypotheses
from guiapp.files.exports.report import classify_report
from guiapp.files.exports.summary import figures, size_and_errors_text, summary_text
from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.model import AxisTree, NearestNeighbours, Polynomial
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.classify.analysis import analyse
from guiapp.session.classify.optimism import choices_after_pick
from guiapp.session.classify.stepping import fully_pruned
from guiapp.session.compare.outcomes import outcomes
from guiapp.session.compare.state import Entry
from guiapp.session.compare.table import footnote, is_optimistic
from guiapp.session.data.points import Points
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from guiapp.session.regression import fit as regression
from guiapp.session.regression.state import RegressionState


def picked(learner=None, off=0):
    document = put(first_scene(), "classify.learner", learner or AxisTree())
    curve = Procedure.of(document).size_curve()
    document = put(document, "classify.learner", document.classify.learner.with_size(curve.best + off))
    return put(document, "classify.choices", choices_after_pick(document, curve))


def marked(document):
    return bool(analyse(document).validation_uses)


@pytest.mark.parametrize("learner", [AxisTree(), Polynomial(), NearestNeighbours()])
def test_only_picking_the_starred_size_marks_it(learner):
    assert marked(picked(learner)) and not marked(picked(learner, off=1))
    assert not marked(put(first_scene(), "classify.learner", picked(learner).classify.learner))


def test_a_degree_is_not_taken_for_an_equal_penalty():
    document = picked(Polynomial())
    degree = document.classify.learner.degree
    assert marked(put(document, "classify.learner.size_by", "ridge"))
    assert not marked(put(document, "classify.learner", Polynomial(degree + 1, float(degree), size_by="ridge")))


def test_the_mark_stays_with_the_choice(tmp_path):
    document = picked()
    save_lab(tmp_path / "a.lab", document)
    assert load_lab(tmp_path / "a.lab") == document
    assert marked(put(document, "data.points", document.data.points.added(np.array([[0.5, 90]]), True)))
    assert marked(put(document, "data.shuffles", 5))
    assert analyse(fully_pruned(document)).validation_uses == ("chose the depth", "guided the pruning")
    assert marked(put(fully_pruned(document), "classify.activity", "fit"))
    away = put(document, "classify.learner", Polynomial())
    assert not marked(away) and marked(put(away, "classify.learner", document.classify.learner))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("data.seed", 10),
        ("data.world_name", "box"),
        ("data.validation_share", 0.0),
        ("data.points", Points.dealt(np.arange(20.0).reshape(10, 2), np.arange(10) > 4, 0)),
        ("classify.learner.max_depth", 12),
        ("classify.activity", "build"),
        ("classify.activity", "grow"),
    ],
)
def test_other_points_and_other_hypotheses_are_not_marked(path, value):
    assert not marked(put(picked(), path, value))


@pytest.mark.parametrize(
    ("document", "mark"), [(picked, True), (lambda: fully_pruned(first_scene()), True), (first_scene, False)]
)
def test_every_export_agrees(document, mark):
    analysis = analyse(document())
    files = (hypotheses.rules_file, hypotheses.python_file, hypotheses.graphviz_file)
    texts = [summary_text(analysis), size_and_errors_text(analysis), str(classify_report(analysis).tables)]
    assert {"optimistic" in text for text in texts + [file(analysis).decode() for file in files]} == {mark}
    assert figures(analysis)["optimistic"] is mark


def test_compare_knows_the_size_that_was_chosen_on_classify():
    document = picked()
    document = put(document, "compare.entries", (Entry(document.classify.learner), Entry(AxisTree())))
    assert [is_optimistic(document, outcome) for outcome in outcomes(document)] == [True, False]
    assert "Optimistic" in footnote(document, outcomes(document))


def test_the_starred_degree_of_a_regression():
    shown = regression.analyse(RegressionState())
    opened = RegressionState(degree=shown.best_degree("validation"))
    state = put(opened, "choices", regression.choices_after_pick(opened, shown.plotted))
    cases = ((state, True), (put(state, "noise", 0.31), True), (opened, False), (put(state, "seed", 1), False))
    for each, mark in (*cases, (put(state, "degree", 15), False)):
        for file in (hypotheses.regression_rules_file, hypotheses.regression_python_file):
            assert (b"optimistic" in file(each)) == mark
