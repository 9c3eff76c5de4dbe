"""Printed rules are parsed and carried out, in exact decimals wherever the rule has no logarithm."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest

from guiapp.files.exports.hypotheses import graphviz_file, rules_file
from guiapp.files.exports.report import classify_report
from guiapp.model import AxisTree, Box, NaiveBayes, NearestNeighbours, ObliqueTree, Polynomial
from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import analyse
from guiapp.session.classify.narration import growth_remark, node_text, pruning_remark
from guiapp.session.classify.state import ClassifyState
from guiapp.session.classify.state import Test as Split
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document, first_scene
from guiapp.session.fairness.looks import opened
from guiapp.session.paths import put

NAMES = ("colour", "weight")
LEARNERS = [
    AxisTree(),
    ObliqueTree(),
    Box(),
    Polynomial(1),
    Polynomial(6),
    NaiveBayes(),
    *map(NearestNeighbours, (1, 4)),
]
NUMBER = r"\d[\d.]*(?:e[-+]?\d+)?"


def compiled(text):
    text = text.translate(str.maketrans({"−": "-", "·": "*", "≤": "<="})).replace(" = ", " == ")
    text = re.sub(NUMBER, r"F('\g<0>')", text)
    text = re.sub("[⁰¹²³⁴-⁹]+", lambda up: "**" + "".join(str("⁰¹²³⁴⁵⁶⁷⁸⁹".index(c)) for c in up[0]), text)
    code = compile(text.strip(), "rule", "eval")
    return lambda point: eval(code, {"F": Fraction}, point)


def value(text):
    return compiled(text)({})


def tree_reader(lines):
    line = re.sub(r"^ *(\[depth \d+\] )?(yes: |no: )?", "", next(lines))
    if line.startswith("say"):
        return lambda point: line[4] == "+"
    test, yes, no = compiled(line[:-1]), tree_reader(lines), tree_reader(lines)
    return lambda point: (yes if test(point) else no)(point)


def polynomial_reader(lines):
    u, v = (compiled(line[4:].partition(",")[0]) for line in lines[:2])
    total = compiled("".join(lines[3:]))
    return lambda point: total({"u": u(point), "v": v(point)}) > 0


def bayes_reader(lines):
    def weight(share, *curves):
        found = (re.match(r" +(\w+): mean (\S+), deviation (\S+)", line) for line in curves)
        bells = [(each[1], value(each[2]), value(each[3])) for each in found if each]
        height = math.log(value(share[3:].partition("%")[0]) / math.prod(width for *_, width in bells))
        return lambda point: (
            Fraction(height) - sum(((point[name] - mean) / width) ** 2 / 2 for name, mean, width in bells)
        )

    plus, minus = weight(*lines[1:4]), weight(*lines[4:7])
    return lambda point: plus(point) > minus(point)


def neighbours_reader(lines, stored):
    k = int(re.match(r"Find the (\d*)", lines[0])[1] or 1)
    steps = {name: value(step) for name, step in re.findall(r"(\w+) in steps of (\S+)", "\n".join(lines))}

    def vote(point):
        away = [(sum(((point[n] - other[n]) / step) ** 2 for n, step in steps.items()), y) for other, y in stored]
        last = sorted(away)[k - 1][0]
        nearer, tied = [y for d, y in away if d < last], [y for d, y in away if d == last]
        return sum(nearer) + Fraction((k - len(nearer)) * sum(tied), len(tied)) > Fraction(k, 2)

    return vote


def decimals(X):
    return [{name: Fraction(repr(x)) for name, x in zip(NAMES, row, strict=True)} for row in X.tolist()]


def carried_out(text, X, training):
    lines = [line for line in text.splitlines() if not line.startswith("Except")]
    listed = [
        (compiled(at.replace(",", " and")), say == "+") for say, at in re.findall("Except: say (.) at (.*)", text)
    ]
    if "lways" in lines[0]:
        read = compiled(str("+" in lines[0]))
    elif lines[0] == "Say + if":
        read = compiled(lines[1] + lines[2])
    elif lines[0].startswith("u ="):
        read = polynomial_reader(lines)
    elif "bell" in lines[0]:
        read = bayes_reader(lines)
    elif lines[0].startswith("Find"):
        read = neighbours_reader(lines, list(zip(decimals(training.X), training.y.tolist(), strict=True)))
    else:
        read = tree_reader(iter(lines))
    return [next((say for at, say in listed if at(point)), read(point)) for point in decimals(X)]


def graphviz_lines(dot, node="0"):
    label = re.search(rf'n{node} \[label="(.*?)\\n', dot)[1]
    children = re.findall(rf"n{node} -> n(\d+)", dot)
    return [label + "?", *(line for child in children for line in graphviz_lines(dot, child))]


def check(document):
    analysis, data = analyse(document), document.data
    rules, wanted = (
        rules_file(analysis).decode().partition("\n\n")[2],
        analysis.hypothesis.predict(data.points.X).tolist(),
    )
    assert carried_out(rules, data.points.X, data.training) == wanted
    if isinstance(document.classify.learner, AxisTree | ObliqueTree):
        drawn = "\n".join(graphviz_lines(graphviz_file(analysis).decode()))
        assert carried_out(drawn, data.points.X, data.training) == wanted
    return rules


def table(X, y, held, **state):
    X, y, held = np.array(X, dtype=float), np.array(y, dtype=bool), np.array(held, dtype=bool)
    return Document(data=Dataset.of_table(X, y, 0.0, pinned=held, features=NAMES), classify=ClassifyState(**state))


def test_a_validation_point_beside_the_threshold_adds_a_digit_everywhere():
    document = table([[101.2345, 0], [101.9, 0], [101.58, 0]], [0, 1, 1], [0, 0, 1])
    analysis, test = analyse(document), "colour ≤ 101.57"
    assert check(document).startswith(test + "?")
    assert analysis.hypothesis.rules(NAMES).startswith("colour ≤ 101.6?")
    report = classify_report(analysis)
    assert report.rules.startswith(test) and report.steps.rows[0][1] == test
    assert test in node_text(analysis.hypothesis, 0, analysis.wording)
    grown = analyse(put(put(document, "classify.activity", "grow"), "classify.grow_step", 1))
    assert test in growth_remark(grown.detail, grown.wording, "entropy").title
    pruned = analyse(put(put(document, "classify.activity", "prune"), "classify.prune_step", 1))
    assert test in pruning_remark(pruned.detail, pruned.wording).body


def test_rows_that_are_set_aside_for_testing_count_once_they_are_opened():
    document = table([[101.2345, 0], [101.9, 0]], [0, 1], [0, 0])
    document = put(document, "data.test", table([[101.58, 0]], [1], [0]).data.points)
    assert analyse(document).wording.test(0) == "colour ≤ 101.6"
    analysis = analyse(opened(document, "classify"))
    assert analysis.wording.test(0) == "colour ≤ 101.57" and analysis.rules().startswith("colour ≤ 101.57?")


@pytest.mark.parametrize("learner", [first_scene().classify.learner, *LEARNERS[1:-1]], ids=repr)
def test_the_first_scene(learner):
    rules = check(put(first_scene(), "classify.learner", learner))
    assert "Except" not in rules and not re.search(r"[1-9]\d{8}", rules.replace(".", ""))


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
@pytest.mark.parametrize("seed", range(10))
def test_awkward_scales_with_points_beside_the_boundary(learner, seed):
    rng = np.random.default_rng(seed)
    scale, shift = np.array([(1, 0), (1e-12, 0), (1000, 1.7e9), (1e20, -3e20), (0.7, 101)])[rng.integers(5, size=2)].T
    grid = seed % 3 == 0
    unit = rng.integers(5, size=(50, 2)) / 4 if grid else rng.random((50, 2))
    X, y = unit * scale + shift, (np.hypot(*(unit - 0.4).T) < 0.4) ^ (rng.random(50) < 0.15)
    if grid:
        X = np.array([[float(f"{x:.12g}") for x in row] for row in X])
    h = learner.fit(X[:30], y[:30])
    said = h.predict(X)
    if not grid and said.any() and not said.all():
        plus, minus = rng.choice(X[said], 5), rng.choice(X[~said], 5)
        for _ in range(18):
            middle = (plus + minus) / 2
            side = h.predict(middle)[:, None]
            plus, minus = np.where(side, middle, plus), np.where(side, minus, middle)
        X[40:] = np.vstack([plus, minus])
    check(table(X, y, np.arange(50) >= 30, learner=learner))
    training = table(X[:30], y[:30], [0] * 30).data.training
    assert carried_out(h.rules(NAMES), training.X, training) == said[:30].tolist()


def test_what_was_built_by_hand():
    X, y, held = [[0.1, 1], [0.9, 2], [0.50001, 1.5], [0.12341, 1], [0.8, 1.10001]], [0, 1, 1, 0, 1], [0, 0, 1, 1, 1]
    tests = (Split("", 1, 0, 0.5000141), Split("R", 0.123456, 1, 1.198771))
    assert "colour ≤ 0.50001?" in check(table(X, y, held, activity="build", by_hand=True, tests=tests))
    box = Rect(0.123456, 0.95, 0.5, 3)
    assert "0.12345 ≤ colour ≤ 0.95" in check(table(X, y, held, learner=Box(), activity="build", box=box))


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_one_positive_example_and_a_far_validation_point(learner):
    X = [[0.123456789, 1.1], [0.2, 2], [0.7, 1], [0.05, 0.3], [0.12345, 1.1], [-1e300, 1]]
    check(table(X, [1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1, 1], learner=learner))


def test_a_tie_that_no_digits_settle_is_listed():
    X, y = [[-1, 0], [0, 0], [0, 0], [2, 0], [2, 0], [3, 0], [1, 0]], [0, 0, 0, 1, 1, 1, 0]
    document = table(np.add(X, [9, 0]), y, [0] * 6 + [1], learner=NaiveBayes())
    assert "Except: say − at colour = 10, weight = 0" in check(document)
