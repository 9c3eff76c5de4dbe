"""`fit` reports the weights that the two linear learners find."""

import json

import pytest

from guiapp.cli.main import main


def fitted(tmp_path, capsys, *options):
    (table := tmp_path / "three.csv").write_text("a,b,label\n3,3,1\n4,3,1\n1,1,0\n")
    assert main(["fit", str(table), "--validation", "0", "--standardise", "no", "--json", *options]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_worked_perceptron(tmp_path, capsys):
    figures = fitted(tmp_path, capsys, "--model", "perceptron")
    assert (figures["weights"], figures["bias"], figures["updates"]) == ([1, 1], -3, 7)


def test_one_step_of_logistic_regression(tmp_path, capsys):
    figures = fitted(tmp_path, capsys, "--model", "logistic", "--epochs", "1", "--learning-rate", "6")
    assert [*figures["weights"], figures["bias"]] == pytest.approx([6, 5, 1])
