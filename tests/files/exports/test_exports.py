import csv
import re
from html import unescape

import numpy as np
import pytest

from guiapp.files.exports import hypotheses, numbers, report
from guiapp.files.problems import FileProblem
from guiapp.files.tables import numeric_pair, read_text
from guiapp.model import AxisTree, PolynomialRegression, prune
from guiapp.model.core.registry import LEARNERS
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.classify.analysis import analyse
from guiapp.session.classify.stepping import fully_pruned
from guiapp.session.data.dataset import ClassNames
from guiapp.session.document import Document, first_scene
from guiapp.session.paths import put
from guiapp.session.regression.state import RegressionState

AWKWARD = first_scene().but(
    data=first_scene().data.but(
        title="coding: utf-7",
        features=('a"\nraise SystemExit\r"""', "<b>&lt;\\N\\"),
        classes=ClassNames("=1+1", "no\\"),
    )
)


def rows_of(data):
    return list(csv.reader(data.decode("utf-8-sig").splitlines()))


def predictor(source):
    module = {}
    exec(compile(source, "model.py", "exec"), module)
    return module["predict"]


@pytest.mark.parametrize("model", LEARNERS)
def test_python_predicts_as_the_hypothesis_does_whatever_the_names(model):
    analysis = analyse(put(AWKWARD, "classify.learner", LEARNERS[model]()))
    predict = predictor(hypotheses.python_file(analysis))
    X = np.concatenate([AWKWARD.data.points.X, np.random.default_rng(0).random((100, 2)) * (1, 200)])
    assert [predict(*point) for point in X.tolist()] == analysis.hypothesis.predict(X).tolist()


@pytest.mark.parametrize("degree", [0, 3, 12])
def test_python_follows_a_regression_curve(degree):
    state = RegressionState(degree=degree)
    curve = PolynomialRegression(degree=degree).fit(*state.points.split(state.validation_share)[0].X.T)
    predict, xs = predictor(hypotheses.regression_python_file(Document(regression=state))), np.linspace(-1, 1, 21)
    assert [predict(x) for x in xs.tolist()] == pytest.approx(curve.predict(xs), rel=1e-8)


def test_graphviz_holds_the_pruned_tree_with_names_escaped():
    analysis = analyse(fully_pruned(AWKWARD))
    dot = hypotheses.graphviz_file(analysis).decode()
    labels = re.findall(r'^ {4}n\d+ \[label="((?:[^"\\]|\\.)*)"(?:, fillcolor="#\w+")?\];$', dot, re.MULTILINE)
    assert len(labels) == 2 * analysis.hypothesis.leaf_count - 1 == dot.count(" -> ") + 1
    assert any(label.startswith(r"<b>&amp;lt;\\N\\ ≤ ") for label in labels)
    assert all(line.startswith("// ") for line in dot.partition("digraph")[0].splitlines())


def test_rules_have_a_line_for_each_node():
    analysis = analyse(AWKWARD)
    rules = hypotheses.rules_file(analysis).decode().partition("\n\n")[2]
    assert len(rules.splitlines()) == 2 * analysis.hypothesis.leaf_count - 1
    with pytest.raises(FileProblem, match="no training points"):
        hypotheses.rules_file(analyse(Document()))


def test_curves_share_a_column_of_x_and_keep_gaps_and_stairs():
    stairs = ("=a", np.array([1.0, 2, 2]), np.array([0.1, 0.1, 1 / 3]))
    other = ("b", np.array([2.0, 2.5]), np.array([np.nan, 7]))
    assert rows_of(numbers.curves_file("m", [stairs, other])) == [
        ["m", "'=a", "b"],
        ["1", "0.1", ""],
        ["2", "0.1", ""],
        ["2", repr(1 / 3), ""],
        ["2.5", "", "7.0"],
    ]


def test_a_learner_of_one_size_gives_its_learning_curve():
    document = put(first_scene(), "classify.learner", LEARNERS["bayes"]())
    header, *_, last = rows_of(numbers.error_curves_file(Procedure.of(document)))
    assert header == ["training examples", "training", "validation", "true"]
    assert list(map(float, last)) == pytest.approx([len(document.data.training), *analyse(document).errors])


def test_regression_points_reopen_exactly():
    state = RegressionState()
    data = numbers.regression_points_file(state)
    pair = numeric_pair(read_text(data.decode("utf-8-sig")))
    assert np.array_equal(np.column_stack([pair.x, pair.y]), state.points.X)
    assert [row[2] == "validation" for row in rows_of(data)[1:]] == state.points.held_out(0.3).tolist()


def test_the_report_lists_the_steps_of_pruning(monkeypatch):
    training, validation = AWKWARD.data.training, AWKWARD.data.validation
    pruning = prune(AxisTree(max_depth=12).fit(training.X, training.y), validation.X, validation.y)
    made = report.classify_report(analyse(fully_pruned(AWKWARD)))
    expected = [(str(s.subtree_mistakes), str(s.leaf_mistakes), "prune" if s.pruned else "keep") for s in pruning.steps]
    assert [row[3:6] for row in made.steps.rows] == expected
    assert made.steps.rows[-1][6] == str(pruning.tree.leaf_count)
    page = report.report_file(made, []).decode()
    assert "<b>" not in page and AWKWARD.data.features[1] in unescape(page)

    monkeypatch.setattr(report, "MOST_STEPS", 5)
    unpruned = report.classify_report(analyse(AWKWARD)).steps
    assert unpruned.rows == made.steps.rows[-5:]
    assert "would take" in unpruned.lead and "last 5 steps" in unpruned.lead
