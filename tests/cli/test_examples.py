"""Runs every `overfit-lab` example in the manual and in the command's own help."""

import re
import shlex
import shutil
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from guiapp.cli import main
from guiapp.lessons.work.hand_in import save_hand_in
from guiapp.model import world
from tests.lessons.solved import OWN_LESSON, solved
from tests.test_manual import PAGES


def examples(text):
    """Without the comment that may follow. A line with a placeholder in capitals is a synopsis."""
    lines = (re.split(r" {2,}| #", line)[0] for line in re.findall(r"^ *(overfit-lab(?: .*)?)$", text, re.M))
    return [line for line in lines if not re.search(r"\b[A-Z]{4,}\b", line)]


IN_THE_MANUAL = sorted({line for page in PAGES for line in examples(page.read_text(encoding="utf-8"))})


@pytest.fixture
def run(shell, monkeypatch):
    """In a folder with the files that the examples name. The window is not opened, only asked for."""
    for name in ("train.csv", "validation.csv"):
        shutil.copy("fruit.csv", name)
    np.savetxt("test.csv", np.c_[world("disc").sample(30, 5)], "%g", ",", header="colour,weight,sweet", comments="")
    shutil.copy("scene.lab", "lecture.lab")
    Path("penguins.csv").write_bytes((files("guiapp_resources") / "data" / "penguins.csv").read_bytes())
    Path("my_learner.py").write_bytes((files("guiapp_resources") / "starters" / "neighbours.py").read_bytes())
    Path("curve.csv").write_text("x,t\n" + "".join(f"{x},{x * x % 17}\n" for x in range(40)), encoding="utf-8")
    Path("week3.toml").write_text(OWN_LESSON, encoding="utf-8")
    Path("handins").mkdir()
    save_hand_in(Path("handins/Ada Lovelace.handin"), solved("Ada Lovelace", "errors"))
    opened = []
    monkeypatch.setattr(main, "obstacle", lambda window: None)
    monkeypatch.setattr("guiapp.ui.application.run", lambda file: opened.append(file) or 0)

    def run(line):
        opened.clear()
        words = shlex.split(line)[1:]
        status, out, err = shell(words)
        assert (status, err) == (0, ""), line
        assert out or opened, line
        assert all(Path(word).stat().st_size for word in words if re.search(r"\.[a-z]{2,6}$", word)), line

    return run


def test_the_manual_shows_every_command():
    assert {"fit", "lessons", "answers", "check-lesson", "grade"} <= set(" ".join(IN_THE_MANUAL).split())


@pytest.mark.parametrize("line", IN_THE_MANUAL)
def test_an_example_in_the_manual_works(run, line):
    run(line)


@pytest.mark.parametrize("command", ["--help", "fit --help"])
def test_the_examples_in_the_help_work(shell, run, command):
    lines = examples(shell(command).out)
    assert len(lines) > 2
    for line in lines:
        run(line)
