import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from guiapp import __version__
from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.model import AxisTree, prune
from guiapp.model.core.registry import LEARNERS
from guiapp.session.classify.analysis import analyse
from guiapp.session.document import Document, first_scene


@pytest.mark.parametrize("model", LEARNERS)
def test_the_errors_are_those_of_the_learner_on_the_saved_split(shell, model):
    found = shell.fit(f"fruit.csv --model {model} --save out.lab")
    held = load_lab("out.lab").data.held_out
    wrong = LEARNERS[model]().fit(shell.X[~held], shell.y[~held]).predict(shell.X) != shell.y
    assert (found["rows"], found["positives"], found["skipped_rows"], held.sum()) == (80, shell.y.sum(), 0, 24)
    assert (found["training_error"], found["validation_error"]) == (wrong[~held].mean(), wrong[held].mean())
    assert ("leaves" in found) == (model in ("tree", "oblique", "forest"))
    assert shell.fit("out.lab") == found


def test_pruning_describes_and_saves_the_pruned_tree(shell):
    found = shell.fit("fruit.csv --prune --seed 3 --validation 40% --save out.lab")
    held = load_lab("out.lab").data.held_out
    full = AxisTree().fit(shell.X[~held], shell.y[~held])
    pruned = prune(full, shell.X[held], shell.y[held]).tree
    assert held.sum() == 32
    assert found["leaves"] == pruned.leaf_count < full.leaf_count == found["leaves_before_pruning"]
    assert shell.fit("out.lab") == found
    assert found["optimistic"] is True and "optimistic" in shell("fit out.lab").out
    assert shell.fit("fruit.csv --max-depth 2")["optimistic"] is False
    assert shell.fit("out.lab --max-depth 1")["leaves"] == 2


def test_a_session_brings_its_settings_and_options_override_them(shell):
    found = shell.fit("scene.lab")
    assert [found[f"{role}_error"] for role in ("training", "validation", "true")] == list(
        analyse(first_scene()).errors
    )
    changed = shell.fit("scene.lab --max-depth none --criterion gini --validation 0")
    assert changed["settings"] == found["settings"] | {"max_depth": None, "criterion": "gini"}
    assert (changed["training_error"], changed["validation_error"]) == (0, None)


@pytest.mark.parametrize("first", ["fruit.csv", "saved.lab"])
def test_a_second_file_is_the_validation_set(shell, first):
    shell.fit("fruit.csv --save saved.lab")
    Path("test.csv").write_text("sweet,weight,colour\n1,100,0.5\n1,5,0.02\nNA,3,0.3\n0,190,0.97\n", encoding="utf-8")
    found = shell.fit(f"{first} --validation-file test.csv --max-depth 4")
    said = AxisTree(max_depth=4).fit(shell.X, shell.y).predict([[0.5, 100], [0.02, 5], [0.97, 190]])
    assert (found["training_rows"], found["validation_rows"], found["skipped_rows"]) == (80, 3, 1)
    assert found["validation_error"] == np.mean(said != [True, True, False])


def test_exported_points_keep_their_roles_unless_a_share_is_given(shell):
    found, again = shell.fit("fruit.csv --seed 5 --points out.csv"), shell.fit("out.csv")
    assert all(found[key] == again[key] for key in ("training_error", "validation_error", "leaves", "positives"))
    afresh = shell.fit("out.csv --validation 0")
    assert afresh["validation_error"] is None and "afresh" in afresh["notes"][0]


@pytest.mark.parametrize("middle", ["train", "val"])
@pytest.mark.parametrize("options", ["", "--validation 0", "--validation 0.5 --prune", "--seed 4"])
def test_the_test_rows_of_a_table_never_train_or_validate(shell, middle, options):
    roles = ["train"] * 50 + [middle] * 10 + ["test"] * 20
    rows = [f"{a},{b},{int(y)},{role}" for (a, b), y, role in zip(shell.X, shell.y, roles, strict=True)]
    Path("split.csv").write_text("\n".join(["a,b,label,split", *rows]), encoding="utf-8")
    shell.fit(f"split.csv {options} --save out.lab")
    shell.fit("out.lab --validation 0.2 --save again.lab")
    for name in ("out.lab", "again.lab"):
        data = load_lab(name).data
        assert (data.points.X.tolist(), data.test.X.tolist()) == (shell.X[:60].tolist(), shell.X[60:].tolist())


def test_a_share_in_place_of_a_table_s_roles_keeps_each_class_in_proportion(shell):
    rows = [f"{n}.5,{n % 7}.5,{int(n < 4)},{('train', 'val')[n % 2]}" for n in range(40)]
    Path("rare.csv").write_text("\n".join(["a,b,label,split", *rows]), encoding="utf-8")
    for seed in range(8):
        shell.fit(f"rare.csv --validation 0.25 --seed {seed} --save out.lab")
        assert load_lab("out.lab").data.validation.y.sum() == 1


def test_a_skipped_row_is_reported_with_its_line(shell):
    Path("gap.csv").write_text("a,b,c\n1,1,+\nNA,2,+\n3,3,-\n", encoding="utf-8")
    assert "Line 3" in shell("fit gap.csv --validation 0").out
    assert shell.fit("gap.csv --validation 0")["positives"] == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit", "FILE"),
        ("fitt fruit.csv", "not a command"),
        ("nothing.csv", "neither a file nor a command"),
        ("fit nothing.csv", "does not exist"),
        ("fit fruit.csv --model jungle", "jungle"),
        ("fit fruit.csv --degree 3", "--degree is for --model polynomial or svm, not tree"),
        ("fit fruit.csv --model box --prune", "--prune is for trees"),
        ("fit fruit.csv --model polynomial --degree 99", "--degree must be a whole number from 1 to 12"),
        ("fit fruit.csv --max-depth deep", "--max-depth must be a whole number"),
        ("fit fruit.csv --validation 30", "--validation must be a number from 0 to 0.95"),
        ("fit fruit.csv --validation nan", "--validation must be"),
        (f"fit fruit.csv --seed {10**400}", "--seed must be"),
        ("fit fruit.csv --validation 0 --prune", "needs validation points"),
        ("fit fruit.csv --validation 0.2 --validation-file fruit.csv", "not allowed with"),
        ("fit fruit.csv --validation-file nothing.csv", "In the validation file"),
        ("fit scene.lab --x colour", "is a session"),
        ("fit blank.lab", "it has no points"),
        ("fit fruit.csv --figure out.gif", ".png, .svg or .pdf"),
        ("fit fruit.csv --rules nowhere/out.txt", "does not exist"),
        ("fit fruit.csv --rules out --python out", "would overwrite the file of --rules"),
        ("fit fruit.csv --view tree", "--figure"),
    ],
    ids=lambda value: value[:50],
)
def test_a_mistake_gets_one_line_that_names_the_cause(shell, line, cause):
    save_lab("blank.lab", Document())
    assert cause in shell.refusal(line)


def pasted(shell, words):
    """The message that these words get, and what its last line prints when it is run."""
    status, out, message = shell(words)
    assert status == 1 and not out
    program, *command = shlex.split(message.splitlines()[-1])
    status, out, err = shell(command)
    assert (program, status, err) == ("overfit-lab", 0, "")
    return message, json.loads(out)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--x size", "“colour”, “weight”"),
        ("--positive ripe", "Say which with --positive"),
        ("--encoding morse", "morse"),
        ("--label ripe --decimal x", "no column “ripe”"),
    ],
)
def test_a_wrong_answer_is_named_and_put_right(shell, options, cause):
    message, found = pasted(shell, f"fit fruit.csv --json {options}")
    assert cause in message and found == shell.fit("fruit.csv")


def test_one_message_asks_everything_and_ends_in_a_command_that_keeps_the_other_options(shell):
    rows = [
        f"{n % 7 + 1},{n % 5}00;{n * 7 % 11};{n + 1},250;{'ab'[n % 3 == 0]};{('-x y', 'z')[n > 19]}" for n in range(40)
    ]
    Path("my 'table'.csv").write_text("\n".join(["temp °C;b;it's $HOME;sex;kind", *rows]), encoding="cp1252")
    options = shlex.split("--json --max-depth none --min-leaf 2 --validation 25% --prune --rules 'my rules.txt'")
    message, found = pasted(shell, ["fit", "my 'table'.csv", *options])
    for option in ("--encoding", "--label", "--x and --y", "--positive", "--decimal"):
        assert message.count(f"Say which with {option}.") == 1
    assert (found["validation_rows"], found["settings"]["min_leaf"], found["positives"]) == (10, 2, 20)
    assert "it's $HOME" in Path("my rules.txt").read_text(encoding="utf-8-sig")  # the column that separates


def test_the_sheet_and_the_header_are_asked_about_with_the_rest(shell):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Later")):
        for cells in ((2019, 2020, "a"), (1.5, 2.5, "a"), (3.5, 4.5, "b")):
            sheet.append(cells)
    book.save("book.xlsx")
    message, found = pasted(shell, "fit book.xlsx --json --validation 0")
    assert all(f"with {option}." in message for option in ("--sheet", "--header", "--positive"))
    assert (found["rows"], shell.fit("book.xlsx --sheet 1 --header no --positive a")["rows"]) == (2, 3)


def test_numbers_may_be_typed_as_in_the_window(shell):
    assert shell.fit("fruit.csv --validation 0,25 --seed 1e3") == shell.fit("fruit.csv --validation .25 --seed 1000")
    shell.fit(f"fruit.csv --seed {2**62 + 1} --save out.lab")
    assert load_lab("out.lab").data.shuffles == 2**62 + 1


def test_no_export_overwrites_an_input_by_any_name(shell):
    before = Path("fruit.csv").read_bytes()
    os.link("fruit.csv", "twin.csv")
    for line in ("fruit.csv --points ./fruit.csv", "fruit.csv --curves twin.csv", "scene.lab --save scene.lab"):
        assert "would overwrite the input" in shell.refusal(f"fit {line}")
    assert "would overwrite the input" in shell.refusal("fit scene.lab --validation-file fruit.csv --points fruit.csv")
    assert Path("fruit.csv").read_bytes() == before


def test_version_and_help(shell):
    assert shell("--version") == (0, f"Overfit Lab {__version__}\n", "")
    assert "fit" in shell("--help").out
    assert all(option in shell("fit --help").out for option in ("--k", "--min-leaf", "--pruning-pdf", "--sheet"))


def test_a_file_alone_opens_the_window_on_it(shell, monkeypatch):
    opened = []
    monkeypatch.setattr("guiapp.ui.application.run", lambda path: opened.append(path) or 0)
    assert shell("fruit.csv").status == shell("").status == 0
    assert opened == [Path("fruit.csv"), None]


def test_ctrl_c_stops_quietly(shell, monkeypatch):
    def interrupt(document):
        raise KeyboardInterrupt

    monkeypatch.setattr("guiapp.cli.fit.analyse", interrupt)
    assert shell("fit fruit.csv") == (130, "", "overfit-lab: Stopped.\n")


def test_a_plain_console_gets_plain_signs_and_qt_is_not_loaded(shell):
    code = "import sys; from guiapp.cli.main import main; main(); sys.exit('PySide6' in sys.modules)"
    arguments = ["fit", "fruit.csv", "--rules", "a", "--curves", "b", "--graphviz", "c", "--points", "d"]
    plain = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, env=plain)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"- is 0" in done.stdout and b"0.0 % (0 of 56)" in done.stdout


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe in another way")
def test_a_closed_pipe_stops_quietly(shell):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "guiapp", "fit", "fruit.csv"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
