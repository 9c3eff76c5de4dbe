import json
from typing import NamedTuple

import numpy as np
import pytest

from guiapp.cli.main import main
from guiapp.files.formats.lab import save_lab
from guiapp.model import world
from guiapp.session.document import first_scene


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


class Shell:
    """Runs the command in a folder that holds fruit.csv and scene.lab."""

    def __init__(self, capsys):
        self.capsys = capsys
        self.X, self.y = world("disc", noise=0.15).sample(80, seed=1)

    def __call__(self, line):
        return Outcome(main(line.split() if isinstance(line, str) else line), *self.capsys.readouterr())

    def fit(self, line):
        status, out, err = self(f"fit {line} --json")
        assert (status, err) == (0, "")
        return json.loads(out)

    def refusal(self, line):
        status, out, err = self(line)
        assert status != 0 and not out
        assert err.startswith("overfit-lab: ") and err.count("\n") == 1
        return err


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shell = Shell(capsys)
    np.savetxt(
        "fruit.csv", np.column_stack([shell.X, shell.y]), "%.17g", ",", header="colour,weight,sweet", comments=""
    )
    save_lab("scene.lab", first_scene())
    return shell
