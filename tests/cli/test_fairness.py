"""What `fit` calls a fair test, and what it refuses before it starts."""

import shutil

import numpy as np
import pytest
from PIL import Image

from guiapp.cli.main import main
from guiapp.files.formats.lab import load_lab
from guiapp.files.importing.opening import (
    dataset_of,
    regression_of,
    regression_with_test,
    regression_with_validation,
    with_test,
    with_validation,
)
from guiapp.files.problems import FileProblem
from guiapp.files.tables import Labelled, Pair
from guiapp.model import Forest, SupportVectors, cross_validation_curve
from guiapp.session.regression.state import RegressionState
from tests.cli.test_choosing import CROSS, fit, sample, write

__all__ = ["fit"]
MODELS = ["neighbours", "regression"]


def said(capsys, *words):
    assert main(["fit", *words]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("way", ["validation", "cross-validation"])
@pytest.mark.parametrize("name", MODELS)
def test_a_size_chosen_on_the_test_rows_is_not_fair(fit, capsys, name, way):
    model, choose = ["--model", name], ["--choose", way]
    write("t.csv", sample(name == "regression", 80, 0))
    fit("t.csv", *model, *choose, "--save", "all.lab")
    for share in ("0.05", "0.9"):
        assert fit("all.lab", *model, "--test", share)["test_fair"] is False
    size = "k" if name == "neighbours" else "the degree"
    assert f"test rows helped to choose {size}." in said(capsys, "all.lab", *model, "--test", "0.4")
    assert fit("all.lab", *model, "--test", "0.4", *choose)["test_fair"] is False
    write("fresh.csv", sample(name == "regression", 30, 1))
    assert fit("all.lab", *model, "--test-file", "fresh.csv")["test_fair"] is None


def coin_flips(name, seed, rows=60, columns=2):
    """Write a table of random numbers with random labels, half of each class."""
    rng = np.random.default_rng(seed)
    table = np.column_stack([rng.random((rows, columns)).round(6), rng.permutation(rows) % 2])
    header = ",".join([*(f"c{column}" for column in range(columns)), "label"])
    np.savetxt(name, table, "%g", ",", header=header, comments="")
    return table


def test_fit_calls_nothing_fair_that_it_cannot_know_to_be(fit, capsys):
    coin_flips("t.csv", 0)
    runs = [fit("t.csv", "--test", "0.3", "--max-depth", str(depth), "--save", "best.lab") for depth in (1, 2, 3)]
    assert {run["test_fair"] for run in [*runs, fit("best.lab")]} == {None}
    assert "fairness unknown" in (text := said(capsys, "t.csv", "--test", "0.3")) and "leave no record" in text
    assert fit("best.lab", "--max-depth", "1")["test_fair"] is False


def test_the_columns_that_fit_proposes_do_not_flatter_the_test_error(fit):
    errors = []
    for seed in range(16):
        coin_flips("t.csv", seed, rows=40, columns=60)
        proposed = fit("t.csv", "--test", "0.5", "--validation", "0", "--max-depth", "3").splitlines()[-1]
        errors.append(fit(*proposed.split()[2:])["test_error"])
    assert np.mean(errors) == pytest.approx(0.5, abs=0.06)


def test_fit_counts_the_repeated_rows_and_judges_the_others(fit):
    table = coin_flips("t.csv", 0, rows=100)
    write("twice.csv", table.repeat(2, axis=0))
    found = fit("twice.csv", "--test", "0.3", "--validation", "0")
    assert found["test_fair"] is False and "repeat a training or validation row" in found["test_reasons"][0]
    write("t.csv", table)
    write("test.csv", np.vstack([table[:40], [[0.5, 0.5, 1]]]))
    (reason,) = fit("t.csv", "--test-file", "test.csv", "--validation", "0")["test_reasons"]
    assert "(40 of 41)" in reason and reason.endswith(("is 0.0\u00a0%.", "is 100.0\u00a0%."))


def test_fit_says_when_the_test_rows_lack_a_class(fit):
    table = coin_flips("t.csv", 0, rows=40)
    table[:, 2] = np.arange(40) < 2
    write("t.csv", table)
    found = fit("t.csv", "--test", "0.2", "--seed", "4")
    assert (found["positives"], found["test_fair"]) == (2, False) and "only one class" in found["test_reasons"][0]


def test_a_saved_pruning_does_not_reach_a_later_test_set(fit):
    write("t.csv", sample(False, 120, 0))
    fit("t.csv", "--prune", "--save", "p.lab")
    later, plain = fit("p.lab", "--test", "0.4"), fit("t.csv", "--test", "0.4")
    assert (later["leaves"], later["test_error"], later["test_fair"]) == (plain["leaves"], plain["test_error"], None)


@pytest.mark.parametrize("name", MODELS)
def test_looks_follow_what_a_file_holds(fit, name):
    model, other = ["--model", name], ["--set", "k=1" if name == "neighbours" else "degree=1"]
    for seed, file in enumerate(["t.csv", "test.csv"]):
        write(file, sample(name == "regression", 40, seed))
    fit("t.csv", *model, "--test-file", "test.csv", "--save", "a.lab")
    shutil.copy("test.csv", "copy.csv")
    assert fit("a.lab", *model, *other, "--test-file", "copy.csv")["test_looks"] == 2
    write("test.csv", sample(name == "regression", 40, 2))
    assert fit("a.lab", *model, *other, "--test-file", "test.csv")["test_looks"] == 1


@pytest.mark.parametrize("digits", [9, 0], ids=["distinct", "repeated"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("regression", [False, True])
def test_one_file_cannot_both_validate_and_test(regression, order, digits):
    def read(seed):
        X = np.random.default_rng(seed).normal(size=(60, 2)).round(digits)
        return Pair(*X.T, ("a", "b"), (), ()) if regression else Labelled(X, X[:, 0] > 0, ("a", "b"), ("+", "-"))

    data = regression_of(RegressionState(), read(0), "t") if regression else dataset_of(read(0), "t")
    first, second = (
        (regression_with_validation, regression_with_test) if regression else (with_validation, with_test)
    )[::order]
    data = first(data, read(1), "a")
    with pytest.raises(FileProblem, match="fair"):
        second(data, read(1), "b")
    assert len(first(second(data, read(2), "b"), read(1), "a").test) == 60


def test_a_file_with_its_own_split_cannot_both_validate_and_test(fit):
    write("t.csv", sample(False, 40, 0))
    write("v.csv", sample(False, 40, 1), ["validation", "test"] * 20)
    assert "fair test" in fit("t.csv", "--validation-file", "v.csv", "--test-file", "v.csv")


@pytest.mark.parametrize("model", [["--model", "polynomial"], ["--model", "regression"]], ids=" ".join)
def test_an_animation_is_the_same_once_the_test_set_is_open(fit, tmp_path, qapp, model):
    write("t.csv", sample("regression" in model, 30, 0))
    fit("t.csv", *model, "--test", "0.3", "--animation", "sealed.gif", "--save", "t.lab")
    assert fit("t.lab", *model, "--animation", "open.gif")["test_looks"] == 1
    assert (tmp_path / "open.gif").read_bytes() == (tmp_path / "sealed.gif").read_bytes()
    with Image.open("open.gif") as animation:
        assert animation.n_frames > 10


def test_fewer_trees_are_simpler():
    rows = sample(False, 100, 0)
    curve = cross_validation_curve(Forest(25), rows[:, :2], rows[:, 2] > 0)
    assert curve.within_one_error == curve.complexity[curve.mean <= curve.limit].min()


def test_the_size_axis_of_an_outside_model(fit, tmp_path, capsys):
    write("t.csv", sample(False, 40, 0))
    fit("t.csv", "--model", "sklearn.svm.SVC", "--size-by", "gamma", "--choose", "validation", "--save", "t.lab")
    assert load_lab(tmp_path / "t.lab").size_choices[0].setting == "gamma"
    (tmp_path / "mine.py").write_text("def fit(X, y, a=1, size=2):\n    return lambda P: P[:, 0] > a\n")
    fit("t.csv", "--model", "mine.py", "--size-by", "size", "--save", "t.lab")
    assert load_lab(tmp_path / "t.lab").classify.learner.size == 2
    assert "choose from a, size" in fit("t.csv", "--model", "mine.py", "--size-by", "b")
    with pytest.raises(SystemExit):
        raise SystemExit(main(["fit", "--help"]))
    text = "".join(capsys.readouterr().out.split())
    assert all(values in text for values in ("degree|ridge", "max_depth|alpha", "c|gamma", "ridge|lasso"))


def test_long_cross_validation_is_refused_at_once(fit):
    write("t.csv", sample(False, 20_000, 0))
    assert "minutes. Use at most" in fit("t.csv", "--model", "network", *CROSS, "--folds", "100")
    assert SupportVectors().sweep_seconds(4000) > 3 * SupportVectors().sweep_seconds(2000)


@pytest.mark.parametrize("option", ["--rules", "--python"])
def test_what_cannot_be_written_is_refused_before_the_fit(fit, tmp_path, option):
    write("t.csv", sample(False, 20, 0))
    (tmp_path / "mine.py").write_text("def fit(X, y):\n    raise RuntimeError('it ran')\n")
    assert f"leave out {option}" in fit("t.csv", "--model", "mine.py", option, "out.txt")


def test_summaries_name_the_size_plainly(fit, capsys):
    write("t.csv", sample(False, 40, 0))
    text = said(capsys, "t.csv", "--model", "polynomial", "--size-by", "ridge", "--choose", "validation")
    assert "size axis: λ" in text and "it chose λ" in text
    assert "it chose the number of trees" in said(capsys, "t.csv", "--model", "forest", "--choose", "validation")
