"""`fit` reports the measures beyond the error, and goes by a metric and a threshold."""

import json

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, precision_score, recall_score, roc_auc_score

from guiapp.cli.main import main
from guiapp.files.formats.lab import load_lab
from guiapp.model import cross_validation_curve, world


@pytest.fixture
def table(tmp_path):
    X, y = world("overlap", positives=0.15).sample(200, 0)
    np.savetxt(path := tmp_path / "rare.csv", np.column_stack([X, y]), "%.8g", ",", header="a,b,label", comments="")
    return path


def run(capsys, table, *options):
    saved = table.with_name("saved.lab")
    assert main(["fit", str(table), "--json", "--save", str(saved), *map(str, options)]) == 0
    return json.loads(capsys.readouterr().out), load_lab(saved)


@pytest.mark.parametrize(
    ("model", "threshold"), [("bayes", 0.2), ("svm", -0.8), ("sklearn.linear_model.LogisticRegression", 0.2)]
)
def test_the_measures_follow_the_threshold(capsys, table, model, threshold):
    found, document = run(capsys, table, "--model", model, "--threshold", threshold, "--test", 0.2, "--metric", "auc")
    data = document.data
    h = document.classify.learner.fit(data.training.X, data.training.y)
    for role in ("training", "validation", "test"):
        X, y = getattr(data, role).X, getattr(data, role).y
        said, measures = h.decision_function(X) > threshold, found["measures"][role]
        expected = recall_score(y, said), precision_score(y, said), 1 - balanced_accuracy_score(y, said)
        assert (measures["recall"], measures["precision"], measures["balanced_error"]) == pytest.approx(expected)
        assert measures["auc"] == pytest.approx(roc_auc_score(y, h.decision_function(X)))
        assert found[f"{role}_error"] == pytest.approx(np.mean(said != y))
    assert found["threshold"] == document.classify.threshold == threshold


def test_what_is_undefined_is_null(capsys, table):
    found, _ = run(capsys, table, "--threshold", 1, "--validation", 0)
    assert found["measures"]["validation"] is found["measures"]["test"] is None
    assert found["measures"]["training"]["precision"] is None and found["measures"]["training"]["recall"] == 0


@pytest.mark.parametrize("metric", ["balanced_error", "cost", "auc"])
def test_the_size_is_chosen_by_the_metric(capsys, table, metric):
    found, document = run(capsys, table, "--choose", "cross-validation", "--metric", metric, "--miss-cost", 8)
    points, learner = document.data.points, document.classify.learner
    curve = cross_validation_curve(learner, points.X, points.y, metric=metric, miss_cost=8)
    assert found["cross_validation"]["mean"] == pytest.approx(curve.mean.tolist()) and learner.max_depth == curve.best


def test_the_summary_and_the_python_file_follow_them(capsys, table):
    path = table.with_name("model.py")
    assert (
        main(["fit", str(table), "--max-depth", "2", "--miss-cost", "5", "--threshold", "-0.1", "--python", str(path)])
        == 0
    )
    text, module = capsys.readouterr().out, {}
    assert "Validation cost" in text and "share of + in the leaf is above −0.1" in text and "recall 100.0" in text
    exec(path.read_text(encoding="utf-8"), module)
    assert module["predict"](0, 0)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--model box --threshold 0.2", "gives only labels"),
        ("--threshold 20", "run from 0 to 1"),
        ("--threshold nan", "must be a number"),
        ("--miss-cost 0", "above 0"),
        ("--threshold 0.2 --prune", "leave out --threshold"),
        ("--model regression --metric auc", "not for --model regression"),
    ],
)
def test_options_that_cannot_work_are_refused(capsys, table, options, words):
    assert main(["fit", str(table), *options.split()]) != 0
    assert words in capsys.readouterr().err
