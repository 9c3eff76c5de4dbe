"""A table's own split, and the columns that are kept for switching an axis."""

from itertools import permutations

import numpy as np
import pytest

from guiapp.files.tables import Choice, labelled, numeric_pair, points_csv, read_text, suggest

ROWS = ["0.5,7.5,yes", "1.5,6.5,no", "2.5,5.5,yes", "3.5,4.5,no", "4.5,3.5,no"]
FOURTH, LAST = [False, False, False, True, False], [False, False, False, False, True]


def table(heading, cells):
    return read_text(f"a,b,ripe,{heading}\n" + "\n".join(map(",".join, zip(ROWS, cells.split(), strict=True))))


def masks(data):
    return tuple(None if mask is None else mask.tolist() for mask in (data.roles, data.test))


@pytest.mark.parametrize(
    ("heading", "cells", "validation", "test"),
    [
        ("split", "train train train validation test", FOURTH, LAST),
        ("Set", "TRAIN Train train Val Test", FOURTH, LAST),
        ("partition", "training training training dev testing", FOURTH, LAST),
        ("anything", "train_set train_set train_set valid_set test_set", FOURTH, LAST),
        ("Usage", "Training Training Training Training PrivateTest", None, LAST),
        ("subset", "train train train train holdout", None, LAST),
        ("role", "train train train val train", FOURTH, None),
        ("split", "NA NA train NA test", None, LAST),
        ("is_test", "0 0 0 0 1", None, LAST),
        ("isTrain", "True True True True False", None, LAST),
        ("train", "T T T T F", None, LAST),
        ("test", "no no no no yes", None, LAST),
        ("is_valid", "False False False True False", FOURTH, None),
        ("is_train,is_val", "1,0 1,0 1,0 0,1 0,0", FOURTH, LAST),
        ("is_train,is_val,is_test", "1,0,0 1,0,0 1,0,0 0,1,0 0,0,1", FOURTH, LAST),
    ],
)
def test_a_split_is_honoured_and_is_never_a_feature_or_the_class(heading, cells, validation, test):
    found = table(heading, cells)
    data = labelled(found)
    assert masks(data) == (validation, test)
    assert (data.choice, suggest(found), data.columns) == (Choice("a", "b", "ripe", "yes"), data.choice, None)
    assert "own split" in data.notes[-1]


def test_a_stray_role_is_skipped_and_does_not_hide_the_split():
    data = labelled(table("split", "train trian train val test"))
    assert data.skipped == ((3, "“split” is “trian”, not training, validation or test"),)
    assert masks(data) == (FOURTH[1:], LAST[1:])


def test_numbered_parts_are_set_aside_with_a_note():
    data = labelled(table("fold", "0 1 2 0 1"))
    assert masks(data) == (None, None) and "do not say which rows" in data.notes[0]


def test_a_result_called_test_is_a_class():
    data = labelled(read_text("glucose,bmi,test\n1.5,2.5,0\n2.5,3.5,0\n3.5,4.5,1\n"))
    assert (data.label_name, masks(data)) == ("test", (None, None))
    assert masks(labelled(table("test", "0 0 0 0 1"), Choice(label="test"))) == (None, None)


def test_the_last_attribute_of_arff_may_be_the_split():
    head = (
        "@relation r\n@attribute a real\n@attribute b real\n@attribute c {yes,no}\n@attribute set {train,test}\n@data\n"
    )
    data = labelled(read_text(head + "1,2,yes,train\n3,4,no,test\n"))
    assert (data.label_name, masks(data)) == ("c", (None, [False, True]))


def test_regression_marks_the_test_rows():
    pair = numeric_pair(read_text("x,t,split\n1,2,train\n3,4,test\n5,6,train\n"))
    assert pair.x.tolist() == [1, 3, 5] and pair.test.tolist() == [False, True, False] and pair.roles is None


@pytest.mark.parametrize("validation", [FOURTH, [False] * 5])
def test_exported_test_rows_reopen(validation):
    text = points_csv(np.arange(10.0).reshape(5, 2), *np.array([LAST, validation, LAST]), "xy", "+−")
    assert masks(labelled(read_text(text))) == (validation, LAST)


def test_the_kept_columns_give_the_points_that_the_file_gives():
    random = np.random.default_rng(0)
    kinds = [["1,5", "2", "-3,25", "7", "NA"]] * 4 + [["yes", "no", "no", "?"], ["train", "val", "test", "junk", ""]]
    rows = [";".join([str(row), *(random.choice(kind) for kind in kinds)]) for row in range(200)]
    found = read_text("\n".join(["id;a;b;c;d;label;split", *rows, "1;2"]))
    kept = labelled(found, Choice("b", "d")).columns
    assert (kept.names, kept.used) == (("a", "b", "c", "d"), (1, 3))
    for pair in permutations(range(4), 2):
        data, points = labelled(found, Choice(*(kept.names[at] for at in pair))), kept.values[:, pair]
        whole = ~np.isnan(points).any(axis=1)
        for ours, theirs in ((points, data.X), (kept.y, data.y), (kept.roles, data.roles), (kept.test, data.test)):
            assert ours[whole].tolist() == theirs.tolist()


def test_the_kept_columns_are_bounded_and_leave_out_doubtful_numbers(monkeypatch):
    found = read_text("a\tb\tc\td\te\tlabel\n1,234\t1\t2\t3\t4\t+\n2,500\t5\t6\t7\t8\t-\n")
    assert labelled(found, Choice("d", "e")).columns.names == ("b", "c", "d", "e")
    monkeypatch.setattr("guiapp.files.tables.labelling.MAX_KEPT_CELLS", 6)
    assert labelled(found, Choice("d", "e", decimal=",")).columns.names == ("a", "d", "e")
