"""Any columns of a table as features, from the reader to `fit` and `guiapp.show`."""

import json
import runpy

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

from guiapp.cli.main import main
from guiapp.cli.show import document_from
from guiapp.files.exports.numbers import points_file
from guiapp.files.formats.records import decode, encode
from guiapp.files.importing.opening import dataset_of, names_of, with_columns, with_test, with_validation
from guiapp.files.problems import FileProblem, Unclear
from guiapp.files.tables import ALL, Choice, labelled, matching, read_text, suggest
from guiapp.model import AxisTree, Box, world
from guiapp.session.classify.analysis import analyse
from guiapp.session.data.dataset import Dataset
from guiapp.session.document import Document
from guiapp.session.fairness.looks import opened
from guiapp.session.fairness.recording import recorded
from guiapp.session.paths import put

PETS = """id,name,size,coat,tame,age,note,label
1,Rex,3.5,long,yes,4,,1
2,Tom,1.5,short,no,2,,0
3,Ada,2.5,curly,yes,NA,,1
4,Bo,0.5,Short,no,7,shy,0
5,Cy,4.5,long,,1,,1
6,Di,5.5,curly,no,3,loud,0
7,Ed,6.5,long,yes,3,,1"""
FEATURES = ("size", "coat is curly", "coat is long", "coat is short", "tame is yes", "age")
WEATHER = "sky,wind,air,play\nsun,weak,dry,yes\nrain,strong,wet,no\nsun,strong,dry,yes\nrain,weak,wet,no\n"


def read(text, columns=ALL, **more):
    return labelled(read_text(text), Choice(columns=columns, **more))


def survey(rows=90, seed=0):
    """The class follows a number and a word, with some noise."""
    rng = np.random.default_rng(seed)
    numbers, towns = rng.random((rows, 3)).round(3), rng.choice(["Ayr", "Bath", "Cork"], rows)
    y = (numbers[:, 2] > 0.6) ^ (towns == "Bath") ^ (rng.random(rows) < 0.1)
    lines = [f"{a},{b},{town},{c},{int(label)}" for (a, b, c), town, label in zip(numbers, towns, y, strict=True)]
    return "\n".join(["a,b,town,c,label", *lines])


def test_words_become_yes_no_features_and_what_is_left_out_is_said():
    data = read(PETS)
    assert (data.names, data.yes_no, data.axes) == (FEATURES, (1, 2, 3, 4), (0, 5))
    assert data.X[:3].tolist() == [[3.5, 0, 1, 0, 1, 4], [1.5, 0, 0, 1, 0, 2], [0.5, 0, 0, 1, 0, 7]]
    assert data.skipped == ((4, "“age” is missing"), (6, "“tame” is missing"))
    assert all(f"“{name}”" in " ".join(data.notes) for name in ("id", "name", "note"))
    assert np.array_equal(labelled(read_text(PETS), data.choice).X, data.X)


def test_neither_the_order_of_the_names_nor_the_axes_change_the_features():
    drawn = read(PETS, ("age", "tame", "coat", "size"), x="tame", y="size")
    assert (drawn.names, drawn.axes) == (FEATURES, (4, 0))
    assert read(PETS, ("age", "size")).names == ("age", "size")


@pytest.mark.parametrize(
    ("columns", "more", "cause"),
    [
        (("size",), {}, "at least two features"),
        (("size", "label"), {"label": "label"}, "both a feature and the class"),
        (("size", "age"), {"x": "coat"}, "must be one of those in use"),
        (("size", "sise"), {}, "no column “sise”"),
    ],
)
def test_a_bad_list_of_columns_is_refused(columns, more, cause):
    with pytest.raises(FileProblem, match=cause):
        read(PETS, columns, **more)


def test_too_many_values_are_refused(monkeypatch):
    monkeypatch.setattr("guiapp.files.tables.labelling.MOST_VALUES", 41)
    with pytest.raises(FileProblem, match="6 features × 7 rows is more than the limit of 41"):
        read(PETS)


def test_a_table_of_words_asks_for_its_columns():
    table = read_text(WEATHER)
    with pytest.raises(Unclear) as doubt:
        labelled(table)
    assert doubt.value.topic == "columns"
    data = labelled(table, suggest(table))
    assert (data.names, data.label_name) == (("sky is rain", "wind is strong", "air is dry"), "play")
    assert read(WEATHER.partition("\n")[2], label=4).X.tolist() == data.X.tolist()


def test_columns_chosen_afterwards_give_what_opening_with_them_gives():
    pair = dataset_of(read(PETS, ("size", "age")), "pets")
    later = with_columns(decode(encode(pair), Dataset), pair.columns.mostly_filled)
    direct = dataset_of(read(PETS), "pets")
    assert later.but(remarks=(), columns=None) == direct.but(remarks=(), columns=None)
    assert decode(encode(direct), Dataset) == direct


def test_a_second_file_is_read_with_the_words_of_the_first():
    first = dataset_of(read(PETS), "pets")
    text = "label,age,tame,coat,size\n1,9,no,short,1\n0,8,no,bald,2"
    second = matching(read_text(text), names_of(first))
    assert with_validation(first, second).validation.X.tolist() == [[1, 0, 0, 1, 0, 9], [2, 0, 0, 0, 0, 8]]
    assert "“bald”" in second.notes[0]
    with pytest.raises(FileProblem, match="no column “tame”"):
        matching(read_text(text.replace("tame", "wild")), names_of(first))


def test_exported_points_reopen_with_every_feature():
    data = dataset_of(read(survey()), "survey")
    again = dataset_of(labelled(read_text(points_file(data).decode("utf-8-sig"))), "again")
    assert again.features == data.features
    assert np.array_equal(again.validation.X, data.validation.X) and np.array_equal(again.training.y, data.training.y)


@pytest.mark.parametrize(("coat", "repeats"), [("long", True), ("short", False)])
def test_a_test_row_repeats_another_only_if_its_words_agree_too(coat, repeats):
    first = read(PETS, ("size", "age"))
    text = f"size,coat,tame,age,label\n3.5,{coat},yes,4,1\n9,wiry,no,9,0\n8,bald,no,8,0\n7,bald,no,7,1"
    data = with_test(dataset_of(first, "pets"), matching(read_text(text), first), "test")
    assert analyse(opened(Document(data=data), "classify")).verdict.fair is not repeats


def test_columns_are_a_choice_and_the_axes_are_one_only_for_a_learner_of_two_features():
    def uses(document, path, value):
        return analyse(recorded(document, put(document, path, value))).validation_uses

    start = Document(data=dataset_of(read(survey()), "survey"))
    assert uses(start, "data", with_columns(start.data, (0, 2, 3))) == ("chose the columns",)
    assert uses(start, "data.axes", (5, 0)) == ()
    assert uses(put(start, "classify.learner", Box()), "data.axes", (5, 0)) == ("chose the columns",)


def test_fit_and_its_python_agree_with_the_tree_of_every_feature(tmp_path, capsys):
    table, python, rules = tmp_path / "survey.csv", tmp_path / "tree.py", tmp_path / "rules.txt"
    table.write_text(survey())
    options = ["--columns", "all", "--y", "c", "--python", str(python), "--rules", str(rules), "--json"]
    assert not main(["fit", str(table), *options])
    result, data = json.loads(capsys.readouterr().out), dataset_of(read(survey()), "survey")
    tree = AxisTree().fit(data.training.X, data.training.y)
    assert (result["features"], result["axes"]) == (list(data.features), ["a", "c"])
    assert result["validation_error"] == tree.error(data.validation.X, data.validation.y)
    predict = runpy.run_path(str(python))["predict"]
    assert [predict(*row) for row in data.points.X.tolist()] == tree.predict(data.points.X).tolist()
    assert "town is Bath" in rules.read_text() and "Bath ≤" not in rules.read_text()


def assert_predicts_as_in_the_script(model, X, y):
    document = put(document_from(X, y, model), "data.validation_share", 0.0)
    said = analyse(document).hypothesis.predict(document.data.points.X)
    assert said.tolist() == (model.fit(X, y).predict(X) == 1).tolist()


def test_show_gives_a_model_every_column():
    X, y = world("disc", 0.2, useless=5).sample(80)
    X[:, 0] = np.arange(80)  # It looks like row numbers, but the script uses it.
    assert_predicts_as_in_the_script(SVC(gamma=0.01), X, y.astype(int))


def test_show_gives_words_to_a_model_that_encodes_them():
    rows = [line.split(",") for line in survey().splitlines()[1:]]
    X = np.array([[float(a), town, float(c)] for a, _, town, c, _ in rows], dtype=object)
    encoder = make_column_transformer((OneHotEncoder(), [1]), remainder="passthrough")
    assert_predicts_as_in_the_script(make_pipeline(encoder, LogisticRegression()), X, [int(row[4]) for row in rows])
