"""A table's test rows stay aside, and its other columns can be put on the axes."""

import re

import numpy as np
import pytest

from guiapp.cli.main import main
from guiapp.files.exports.numbers import points_file
from guiapp.files.formats.lab import load_lab
from guiapp.files.formats.records import decode, encode
from guiapp.files.importing.examples import EXAMPLES
from guiapp.files.importing.opening import dataset_of, example_dataset, is_as_read, with_columns, with_validation
from guiapp.files.problems import FileProblem
from guiapp.files.tables import CSV_ENCODING, Choice, labelled, matching, read_text
from guiapp.lessons.catalogue.authoring import scene_of
from guiapp.lessons.definition.scenes import applied
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document

SPLITS = [("train", "validation", "test"), ("train", "train", "test")]


def text(splits, test_seed=0, gaps=False):
    """Sixty rows. Only those marked as test depend on the seed, and they lie far from the rest."""
    rngs, lines = {False: np.random.default_rng(9), True: np.random.default_rng(test_seed)}, ["a,b,c,d,label,split"]
    for row in range(60):
        split = splits[row % 3]
        rng = rngs[split == "test"]
        cells = [*map(str, rng.random(4) + 1000 * (split == "test")), rng.choice(["yes", "no"])]
        if gaps and row % 4 == 0:
            cells[row % 5] = ""
        lines.append(",".join([*cells, split]))
    return "\n".join(lines)


def read(table, x="a", y="b"):
    return labelled(read_text(table), Choice(x, y, "label", "yes"))


@pytest.mark.parametrize("splits", SPLITS)
def test_no_edit_brings_a_test_row_among_the_points(splits):
    first = read(text(splits))
    second = matching(read_text(text(splits, 1)), first)
    data = dataset_of(first, "t.csv")
    assert (len(data.training), len(data.validation)) == ((20, 20) if "validation" in splits else (28, 12))
    for edit, count in (
        (lambda data: data.changing("validation_share", 0.95), 20),
        (lambda data: data.changing("shuffles", 3), 20),
        (lambda data: with_columns(data, (3, 2)), 20),
        (lambda data: dataset_of(labelled(read_text(points_file(data).decode(CSV_ENCODING))), "points.csv"), 20),
        (lambda data: with_validation(data, second), 40),
        (lambda data: with_validation(data, second), 40),
        (lambda data: decode(encode(data), Dataset), 40),
    ):
        data = edit(data)
        assert data.points.X.max() < 1 and max(data.frame) < 2
        assert len(data.test) == count and data.test.X.min() >= 1000


RESULTS_OF_TEST_ROWS = ["(?i)test.error.*", r'"test": \{[^}]*\}', "On the 20 test points.*"]


@pytest.mark.parametrize("splits", SPLITS)
@pytest.mark.parametrize("options", [[], ["--validation", "0.5", "--seed", "3"], ["--json"]])
def test_other_test_rows_change_nothing_else_that_fit_prints(splits, options, tmp_path, capsys):
    printed = []
    for seed in (0, 1):
        (tmp_path / "t.csv").write_text(text(splits, seed), encoding="utf-8")
        columns = ["--x", "a", "--y", "b", "--label", "label", "--positive", "yes"]
        assert not main(["fit", str(tmp_path / "t.csv"), *columns, "--prune", *options])
        output = "".join(capsys.readouterr())
        for result_of_test_rows in RESULTS_OF_TEST_ROWS:
            output = re.sub(result_of_test_rows, "", output)
        printed.append(output)
    assert printed[0] == printed[1] and "20 test rows are set aside" in printed[0]


def test_a_table_of_test_rows_alone_is_refused():
    rows = read(text(["test"] * 3))
    for opening in (lambda: dataset_of(rows, "t.csv"), lambda: with_validation(example_dataset("iris"), rows)):
        with pytest.raises(FileProblem, match="every row as test"):
            opening()


def test_a_lesson_step_holds_only_the_points_on_show():
    data = dataset_of(read(text(SPLITS[0]), "c", "d"), "t.csv")
    again = applied(Document(), scene_of(Document(data=data), {})).data
    assert np.array_equal(again.training.X, data.training.X) and (len(again.test), again.columns) == (0, None)
    with pytest.raises(ValueError, match="cannot set"):
        applied(Document(data=data), {"data.used": [0, 1]})


@pytest.mark.parametrize("splits", [*SPLITS, ("p", "q", "r")])
def test_switching_an_axis_gives_what_opening_those_columns_gives(splits):
    table = text(splits, gaps=True)
    data = dataset_of(read(table), "t.csv", 0.4, 5)
    for axes in ((2, 1), (1, 2), (3, 0), (0, 1)):
        data = with_columns(decode(encode(data), Dataset), axes)
        opened = dataset_of(read(table, *("abcd"[axis] for axis in axes)), "t.csv", 0.4, 5)
        assert data.but(remarks=(), columns=None) == opened.but(remarks=(), columns=None)
        assert data.skipped == opened.skipped > 0
        assert is_as_read(data) and is_as_read(opened)


def test_columns_with_no_row_in_common_are_refused():
    data = dataset_of(read("a,b,c,label\n1.5,2.5,,yes\n3.5,4.5,,no\n5.5,,6.5,no\n7.5,,8.5,yes\n"), "t.csv")
    with pytest.raises(FileProblem, match="each of “b”, “c”"):
        with_columns(data, (1, 2))


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_example_keeps_its_credit_under_other_columns(key):
    data = with_columns(example_dataset(key), (0, 2))
    assert EXAMPLES[key].credit in data.remarks[0] and len(data.points) >= 150


@pytest.mark.parametrize("seed", ["1", "8"])
def test_fit_puts_a_class_of_two_on_both_sides(seed, tmp_path):
    table, session = tmp_path / "t.csv", tmp_path / "t.lab"
    rows = "".join(f"{row}.5,{row % 7}.5,{'+' if row < 2 else '-'}\n" for row in range(20))
    table.write_text(f"a,b,label\n{rows}", encoding="utf-8")
    assert not main(["fit", str(table), "--seed", seed, "--prune", "--save", str(session)])
    data = load_lab(session).data
    assert (data.training.y.sum(), data.validation.y.sum(), len(data.validation)) == (1, 1, 6)
