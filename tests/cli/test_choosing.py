import json
import shutil

import numpy as np
import pytest

from guiapp.cli.main import main
from guiapp.files.formats.lab import load_lab
from guiapp.model import AxisTree, PolynomialRegression, cross_validation_curve, world
from guiapp.model.worlds.functions import CurveWorld

CROSS = ["--choose", "cross-validation"]


@pytest.fixture
def fit(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status, (out, err) = main(["fit", *words, "--json"]), capsys.readouterr()
        return err if status else json.loads(out)

    return run


def sample(regression, m, seed):
    return np.column_stack((CurveWorld("sine", 0.3) if regression else world("disc", 0.15)).sample(m, seed))


def write(name, rows, roles=None):
    lines = [",".join(map(repr, row[:2])) + "".join(f",{label:.0f}" for label in row[2:]) for row in rows.tolist()]
    header = "a,b,label" if rows.shape[1] == 3 else "a,b"
    if roles is not None:
        header, lines = f"{header},split", [f"{line},{role}" for line, role in zip(lines, roles, strict=True)]
    with open(name, "w", encoding="utf-8") as file:  # noqa: PTH123
        file.write("\n".join([header, *lines]))


@pytest.mark.parametrize("source", ["share", "file", "split"])
@pytest.mark.parametrize(
    "options",
    [
        CROSS,
        ["--prune"],
        ["--size-by", "alpha", *CROSS, "--one-standard-error"],
        ["--model", "neighbours", "--choose", "validation"],
        ["--model", "polynomial", "--size-by", "ridge", *CROSS, "--folds", "3"],
        ["--model", "regression", *CROSS, "--folds", "all"],
        ["--model", "regression", "--degree", "8", "--size-by", "lasso", "--choose", "validation"],
    ],
    ids=" ".join,
)
def test_other_test_rows_change_nothing_but_the_test_error(fit, tmp_path, source, options):
    regression, seed = "regression" in options, len(options) + len(source)
    rows, found = sample(regression, 60, seed), []
    given = {"share": ["--test", "0.25"], "file": ["--test-file", "test.csv"], "split": []}[source]
    is_test = np.arange(60) % 4 == 1
    if source == "share":
        write("t.csv", rows)
        fit("t.csv", *options, *given, "--seed", str(seed), "--save", "t.lab")
        is_test = np.isin(rows[:, 0], load_lab("t.lab").data_on_show.test.X[:, 0])
    for changed in (False, True):
        if changed:
            rows[is_test, :2] = sample(regression, 15, 99)[:, :2] * [3, 50]
            if source != "share":  # A share draws each class in proportion, so there the labels stay.
                rows[is_test, 2:] = 1
        write(
            "t.csv",
            rows[~is_test] if source == "file" else rows,
            np.where(is_test, "test", "train") if source == "split" else None,
        )
        write("test.csv", rows[is_test])
        files = ["--curves", "c.csv", "--python", "h.py"]
        figures = fit("t.csv", *options, *given, "--seed", str(seed), *files)
        # These are verdicts on the test error, so they change with it.
        del figures["test_fair"], figures["test_reasons"]
        figures.get("measures", {}).pop("test", None)
        if figures.get("no_better_than_constant") == "test":
            figures["no_better_than_constant"] = None
        figures["notes"] = [note for note in figures["notes"] if not note.startswith("On the 15 test points")]
        found.append((figures.pop("test_error"), figures, [(tmp_path / name).read_bytes() for name in files[1::2]]))
    assert found[0][1]["test_rows"] == 15 and found[0][0] != found[1][0] and found[0][1:] == found[1][1:]


@pytest.mark.parametrize("regression", [False, True])
def test_it_chooses_refits_and_judges_as_the_model_does(fit, tmp_path, regression):
    rows, test = sample(regression, 120, 0), sample(regression, 40, 1)
    write("t.csv", rows)
    write("test.csv", test)
    model = ["--model", "regression" if regression else "tree"]
    found = fit("t.csv", *model, "--test-file", "test.csv", *CROSS, "--report", "r.html", "--save", "t.lab")
    learner, inputs = (PolynomialRegression(), 0) if regression else (AxisTree(), slice(2))
    best = cross_validation_curve(learner, rows[:, inputs], rows[:, -1]).best
    said = learner.with_size(best).fit(rows[:, inputs], rows[:, -1]).predict(test[:, inputs])
    assert found["settings"][learner.size_setting] == best and found["training_rows"] == 120
    assert found["test_error"] == pytest.approx(np.mean((said - test[:, -1]) ** 2))
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "5-fold cross-validation, by the least mean error" in report and "40 points (from a file)" in report
    assert "interval" in report and fit("t.lab", *model)["test_looks"] == 1
    assert fit("t.lab", *model, "--set", f"{learner.size_setting}=1")["test_looks"] == 2


def test_choosing_by_validation_is_optimistic(fit):
    write("t.csv", sample(False, 120, 0))
    plain, chosen = fit("t.csv"), fit("t.csv", "--choose", "validation")
    assert (plain["optimistic"], plain["test_rows"], plain["test_error"]) == (False, 0, None)
    assert chosen["optimistic"] and chosen["validation_error"] <= plain["validation_error"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--test", "1"], "--test must be"),
        (["--test", "0.2"], "test rows of its own"),
        (["--model", "box", *CROSS], "no size"),
        (["--folds", "3"], "is for --choose cross-validation"),
        ([*CROSS, "--folds", "1"], "--folds must be"),
        ([*CROSS, "--prune"], "needs validation points"),
        (["--choose", "validation", "--validation", "0"], "needs validation points"),
        (["--model", "regression", "--max-depth", "2"], "not for --model regression"),
        (["--model", "regression", "--ridge", "1", "--lasso", "1"], "at most one"),
        (["--test-file", "missing.csv"], "In the test file"),
        (["--test-file", "x.csv", "--points", "x.csv"], "would overwrite"),
    ],
)
def test_slips_are_refused(fit, options, cause):
    write("t.csv", sample(False, 20, 0), ["train", "test"] * 10)
    assert cause in fit("t.csv", *options, *["--x", "a", "--y", "b"])


def test_a_test_file_that_repeats_the_training_rows_is_refused(shell):
    shutil.copy("fruit.csv", "copy.csv")
    assert "cannot give a fair test" in shell.refusal("fit fruit.csv --test-file copy.csv")
