import re

import pytest

from guiapp.files.formats.records import decode, encode
from guiapp.files.importing import opening
from guiapp.files.importing.examples import EXAMPLES
from guiapp.files.importing.opening import dataset_of, example_dataset, names_of, with_validation
from guiapp.files.problems import FileProblem
from guiapp.files.tables import labelled, matching, read_text
from guiapp.session.data.dataset import Dataset

FIRST = "width,height,ripe\n" + "".join(f"{i}.5,{i * i},{'yes' if i % 2 else 'no'}\n" for i in range(10))


def test_a_table_keeps_its_names_and_is_split_by_the_share():
    data = dataset_of(labelled(read_text(FIRST)), "fruit.csv", 0.2, 1)
    assert (data.title, data.features, data.classes) == ("fruit.csv", ("width", "height"), ("yes", "no"))
    assert (len(data.training), len(data.validation), data.world, data.remarks) == (8, 2, None, ())
    assert data.frame.contains(data.points.X).all()


def test_roles_in_the_table_outrank_the_share():
    table = read_text("x,y,label,role\n1,1,1,training\n2,2,0,validation\n3,3,0,training\n")
    data = dataset_of(labelled(table), "roles.csv", 0.9)
    assert data.held_out.tolist() == data.changing("shuffles", 5).held_out.tolist() == [False, True, False]


def test_every_skipped_row_is_listed_by_its_line():
    data = dataset_of(labelled(read_text(FIRST + "NA,1,yes\n" * 1250)), "gaps.csv")
    assert data.remarks[:2] == ("Skipped 1,250 rows:", "Line 12: “width” is missing.")
    assert list(map(int, re.findall(r"\d+", " ".join(data.remarks[1:])))) == list(range(12, 1262))
    assert data.skipped == 1250


def test_a_second_file_gives_the_only_validation_points(monkeypatch):
    first = labelled(read_text(FIRST))
    second = matching(read_text("ripe,height,width\nno,500,-3\nyes,1,2\nno,?,2\n"), first)
    data = with_validation(dataset_of(first, "first.csv"), second, "second.csv")
    assert (data.validation.X.tolist(), data.validation.y.tolist()) == ([[-3, 500], [2, 1]], [False, True])
    assert (data.training.X == first.X).all() and data.frame.contains(data.points.X).all()
    assert data.skipped == 1

    third = matching(read_text("width,height,ripe\n7,7,yes\n"), names_of(data))
    data = with_validation(data, third)
    assert (data.validation.X.tolist(), len(data.training)) == ([[7, 7]], 10)
    assert "replace the 2 validation points" in data.remarks[-1]

    monkeypatch.setattr(opening, "MOST_POINTS", 11)
    with pytest.raises(FileProblem, match="more than 11 rows"):
        with_validation(data, second)


def test_a_file_name_that_is_not_text_can_still_be_saved():
    data = dataset_of(labelled(read_text(FIRST)), "caf\udce9.csv")
    assert decode(encode(data), Dataset).title == "caf?.csv"


@pytest.mark.parametrize("key", EXAMPLES)
def test_examples_carry_their_credit(key):
    data = example_dataset(key)
    assert EXAMPLES[key].credit in data.remarks[0] and len(data.points) >= 150
