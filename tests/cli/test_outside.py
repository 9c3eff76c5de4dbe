"""Outside learners from the command line and from a script."""

import json
import subprocess
import sys

import numpy as np
import pytest

from guiapp.cli.main import main
from guiapp.cli.show import dataset_from
from guiapp.model import world
from guiapp.model.outside import learner_file

X, y = world("diagonal").sample(40)


@pytest.fixture
def fit(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.savetxt("a.csv", np.column_stack([X, y]), delimiter=",", header="x,y,label", comments="", fmt="%g")

    def run(*words):
        status = main(["fit", *words, "--json"])
        out, err = capsys.readouterr()
        return json.loads(out) if status == 0 else None, err

    return run


def test_a_classifier_takes_its_settings_by_name_and_is_saved_with_them(fit):
    options = "--model sklearn.svm.SVC --set C=10 --set gamma=auto --set standardise=false --kernel poly --save a.lab"
    found, _ = fit("a.csv", *options.split(), "--set", "max_iter=50")
    assert {"C": 10, "gamma": "auto", "kernel": "poly", "standardise": False}.items() <= found["settings"].items()
    assert fit("a.lab")[0] == found


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--model sklearn.svm.svc", "try sklearn.svm.SVC"),
        ("--model sklearn.svm.SVC --set c=1", "no setting called 'c'; choose from C,"),
        ("--model sklearn.svm.SVC --set C=-1", "must be a float in the range"),
        ("--model sklearn.svm.SVC --set C", "NAME=VALUE"),
        ("--set max_depth=-1", "--set max_depth must be a whole number"),
        ("--model missing.py", "cannot be read"),
        ("--model a.py --python a.py", "would overwrite the learner file"),
    ],
)
def test_slips_are_explained(fit, options, words):
    found, complaint = fit("a.csv", *options.split())
    assert found is None and words in complaint


def test_our_learners_read_a_shared_option_each_in_their_own_way(fit):
    found, _ = fit(
        "a.csv", "--model", "network", "--layers", "16,16", "--epochs", "5", "--seed", "1", "--set", "seed=2"
    )
    assert (found["settings"]["epochs"], found["settings"]["seed"]) == (5, 2)
    assert fit("a.csv", "--model", "svm", "--c", "3", "--size-by", "c")[0]["settings"]["c"] == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_learner_file_runs_only_when_it_is_named(fit, tmp_path, monkeypatch, encoding):
    source = "def fit(X, y, cut=0.5):\r\n    print('é', cut)\r\n    return lambda points: points[:, 0] > cut\r\n"
    (tmp_path / "mine.py").write_bytes(source.encode(encoding))
    found, printed = fit("a.csv", "--model", "mine.py", "--set", "cut=2", "--validation", "0", "--save", "a.lab")
    assert (found["training_error"], found["settings"], printed) == (y.mean(), {"cut": 2}, "é 2.0\n")
    monkeypatch.setattr(learner_file, "_allowed", set())
    assert "never runs code" in fit("a.lab")[1]
    assert fit("a.lab", "--model", "mine.py")[0] == found


class Frame:
    columns = ("name", "length", "width", "height")

    def __array__(self, dtype=None, copy=None):
        return np.array([["a", 1, 0.125, 7], ["b", 2, np.nan, 8], ["c", 3, 1.234, 9], ["d", 4, 2, 5]], dtype=object)


@pytest.mark.parametrize(
    "labels",
    [["cat", "cat", "dog", "cat"], [-1, -1, 1, -1], [False, False, True, False], [0, 1, 2, 1], [1.0, 1.0, 2.0, 1.0]],
)
def test_a_data_frame_lends_its_column_names(labels):
    data = dataset_from(Frame(), labels)
    assert data.features == ("length", "width", "height") and "“name” holds names" in " ".join(data.remarks)
    assert data.points.X.tolist() == [[1, 0.125, 7], [3, 1.234, 9], [4, 2, 5]]
    assert data.points.y.tolist() == [False, True, False]


SCRIPT = """
import gc, guiapp
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from sklearn.svm import SVC
from guiapp.model import world

def look():
    for window in app.topLevelWidgets():
        if window.isVisible() and (result := window.page.result):
            print(len(result.analysis.document.data.points), result.analysis.document.classify.learner.title)
            window.close_guards.clear()
            window.close()

app, timer = QApplication([]), QTimer(interval=50)
timer.timeout.connect(look)
timer.start()
guiapp.show(*world("disc").sample(30), model=SVC())
guiapp.show()
print(gc.isenabled())
"""


def test_a_script_with_no_main_guard_can_show_twice(tmp_path):
    (tmp_path / "lecture.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, tmp_path / "lecture.py"], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.returncode) == ("30 SVC\n300 Tree\nTrue\n", 0), done.stderr
