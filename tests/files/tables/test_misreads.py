"""Tables that are easily taken for something else."""

import bz2
import gzip
import io
import itertools
import lzma
import random
import zipfile

import numpy as np
import pytest
from scipy.io import savemat

from guiapp.files.importing.previewing import Origin, first_look
from guiapp.files.problems import FileProblem, Unclear
from guiapp.files.tables import Choice, labelled, matching, read_table, read_text, suggest

POINTS = [[1.5, 7.2], [6.2, 2.2]]


def read(text, **choice):
    return labelled(read_text(text.replace(" / ", "\n")), Choice(**choice))


def doubt(text, **choice):
    with pytest.raises(Unclear) as caught:
        read(text, **choice)
    return caught.value.topic, caught.value.candidates


@pytest.mark.parametrize("word", ["target", "outcome", "Label", "class"])
def test_a_class_may_be_named_like_a_heading(word):
    data = read(f"result,ratio,debt / {word},9.0,22.5 / bad,5.4,21.3 / good,6.9,8.9", positive=word)
    assert (data.names, data.y.tolist()) == (("ratio", "debt"), [True, False, False])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",0,1,2 / 0,1.5,7.2,0 / 1,6.2,2.2,1", ("0", "1")),
        (",0,1,kind / 0,1.5,7.2,no / 1,6.2,2.2,yes", ("0", "1")),
        ("Unnamed: 0,0,1,2 / 0,1.5,7.2,0 / 1,6.2,2.2,1", ("0", "1")),
        ("0,1,2 / 1.5,7.2,0 / 6.2,2.2,1", ("column 1", "column 2")),
        ("0,1,target / 1.5,7.2,0 / 6.2,2.2,1", ("0", "1")),
        ("0,1,y / 1.5,7.2,0 / 6.2,2.2,1", ("0", "1")),
        ("2019,2020,ok / 1.5,7.2,0 / 6.2,2.2,1", ("2019", "2020")),
        ("2019,2020,ok / 1.5,7.2,no / 6.2,2.2,yes", ("2019", "2020")),
        ("Sales / ok,2010,2020 / no,1.5,7.2 / yes,6.2,2.2", ("2010", "2020")),
        ("size,2020,ok / 1.5,7.2,no / 6.2,2.2,yes", ("size", "2020")),
        ("# of rooms,price,label / 1.5,7.2,0 / 6.2,2.2,1", ("# of rooms", "price")),
        ("# rooms,# baths,label / 1.5,7.2,0 / 6.2,2.2,1", ("# rooms", "# baths")),
        ("% fat,#legs,label / 1.5,7.2,0 / 6.2,2.2,1", ("% fat", "#legs")),
        ("idx,a,b,label / 1,1.5,7.2,0 / 2,6.2,2.2,1", ("a", "b")),
        ("row.names,a,b,label / 1,1.5,7.2,0 / 2,6.2,2.2,1", ("a", "b")),
        (",Unnamed: 0,a,b,PassengerId,label / 0,0,1.5,7.2,17,0 / 1,1,6.2,2.2,12,1", ("a", "b")),
        ("0 qid:1 1:1.5 2:7.2 / 1 qid:2 1:6.2 2:2.2 # doc", ("feature 1", "feature 2")),
    ],
)
def test_headings_and_row_numbers_are_not_data(text, names):
    data = read(text)
    assert (data.X.tolist(), data.y.tolist(), data.names, data.skipped) == (POINTS, [False, True], names, ())


@pytest.mark.parametrize(
    "text",
    [
        "2019,2020,1\n1.5,7.2,0\n6.2,2.2,1",
        "1,2,3\n1.5,7.2,3\n6.2,2.2,1",
        "450,700,ok\n1.5,7.2,no\n6.2,2.2,yes",
        "1.1,2.5,target\n1.5,7.2,no\n6.2,2.2,yes",
    ],
)
def test_a_row_that_could_be_either_is_asked_about(text):
    assert doubt(text) == ("header", ("yes", "no"))
    table = read_text(text, header=True)
    assert labelled(table, suggest(table)).X.tolist() == POINTS
    table = read_text(text, header=False)
    assert len(labelled(table, suggest(table)).y) == 3


@pytest.mark.parametrize("first", ["0,1,yes", "1,2,no", "0,0,no", "30,40,yes"])
def test_a_first_example_of_whole_numbers_stays_an_example(first):
    assert len(read(f"{first} / 1.5,7.2,no / 6.2,2.2,yes").y) == 3


def test_a_first_column_that_counts_is_set_aside_unless_it_is_needed():
    rows = "".join(f"{n},{n * 7 % 5}.5,{n * 3 % 7}.5,{'+-'[n % 2]}\n" for n in range(1, 13))
    assert read("patient,a,b,c\n" + rows).names == ("a", "b")
    assert read("patient,a,b,c\n" + rows, x="patient", y="b").X[-1, 0] == 12
    assert doubt("day,a,b,c\n" + rows) == ("x", ("day", "a", "b"))


@pytest.mark.parametrize("form", ["2024-01-0{}", "0{}/01/2024", "{} Jan 2024", "2024-01-0{} 10:30:00", "10:3{}"])
@pytest.mark.parametrize("heading", ["label", "rain"])
def test_dates_are_neither_numbers_nor_classes(form, heading):
    text = f"day,temp,{heading}\n" + "".join(f"{form.format(n)},{n}.5,{n % 2}\n" for n in range(1, 6))
    with pytest.raises(FileProblem, match=r"“day” holds dates.*not numbers"):
        first_look(Origin(text=text))


@pytest.mark.parametrize("count", [4, 60])
def test_names_are_not_taken_for_the_class(count):
    text = "mpg,power,origin,name\n" + "".join(f"{n}.5,{n * 3}.5,{n % 3 + 1},car {n % 50}\n" for n in range(count))
    assert doubt(text) == ("label", ("origin", "name"))
    assert suggest(read_text(text)).label == "origin"
    assert read(text, label="name", x=1, y=2, positive="car 1").y[1]


@pytest.mark.parametrize("name", ["temp °C", "tamaño", "price £", "Färbung Größe süß"])
def test_an_unsure_encoding_is_asked_about(name, saved):
    path = saved((f"{name},b,label\n" + "1.5,7.2,0\n6.2,2.2,1\n" * 20).encode("cp1252"))
    table = read_table(path)
    with pytest.raises(Unclear, match="windows-1252") as caught:
        labelled(table)
    assert caught.value.topic == "encoding" and name in str(caught.value)
    assert table.encoding == "windows-1252"
    assert labelled(read_table(path, encoding="windows-1252")).names == (name, "b")


def test_an_unsure_encoding_is_no_matter_where_its_letters_are_not_used(saved):
    table = read_table(saved(("# at 20 °C\na,b,label\n" + "1.5,7.2,0\n6.2,2.2,1\n" * 20).encode("cp1252")))
    assert table.encoding_unsure and len(labelled(table).y) == len(matching(table, labelled(table)).y) == 40


@pytest.mark.parametrize(
    ("delimiter", "cells"),
    [(",", ["46.5%", "-0.7%", "0"]), (";", ["46,5 %", "(0,7\u00a0%)", "0 %"]), ("\t", ["46,500%", "−0,7%", "0%"])],
)
def test_per_cents_are_the_numbers_that_a_workbook_holds(delimiter, cells):
    rows = [["share", "b", "label"], *([cell, "3", label] for cell, label in zip(cells, "101", strict=True))]
    data = read("\n".join(map(delimiter.join, rows)))
    assert (data.X[:, 0].tolist(), data.skipped) == ([0.465, -0.007, 0], ())


def test_a_number_without_the_per_cent_sign_of_its_column_is_not_guessed():
    with pytest.raises(FileProblem, match="line 3, “52” has no per cent sign"):
        read("a,b,label / 46%,1,0 / 52,2,1 / 7%,3,1")


def test_a_comment_that_cannot_be_windows_1252_does_not_stop_the_reading(saved):
    table = read_table(saved(("# 色\na,b,label\n" + "1.5,7.2,0\n6.2,2.2,1\n" * 20).encode("shift_jis")))
    assert len(labelled(table).y) == 40


def test_arff_follows_its_own_rules():
    head = "@relation r % about\n@attribute a real % cm\n@attribute \"b c\" real\n@attribute k {a,'b, c'}\n@data % go\n"
    rows = ["1,2,a % checked", "1,2,a,{5}", "1,2,'a'", '1,2,"a" , {0.5} % it\'s', "1,2,'b, c'", '1,2,"b, c"', "% end"]
    data = read(head + "\n".join([*rows, r"1,2,'50% \'x\''"]), positive="a")
    assert (data.names, data.classes, data.skipped) == (("a", "b c"), ("a", "b, c", "50% 'x'"), ())
    assert data.y.tolist() == [True] * 4 + [False] * 3 and "weights" in data.notes[0]
    assert read(head + "1 2 'b, c' % x, y\n3 4 a {2}\n", positive="a").classes == ("b, c", "a")


def zipped(stream, member):
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(member, "1,2,+")


@pytest.mark.parametrize(
    ("write", "kind"),
    [
        (lambda stream: stream.write(gzip.compress(b"1,2,+")), "gzip"),
        (lambda stream: stream.write(bz2.compress(b"1,2,+")), "bzip2"),
        (lambda stream: stream.write(lzma.compress(b"1,2,+")), "xz"),
        (lambda stream: np.savez(stream, X=POINTS), "NumPy arrays"),
        (lambda stream: np.save(stream, POINTS), "NumPy array"),
        (lambda stream: savemat(stream, {"X": POINTS}), "MATLAB"),
        (lambda stream: zipped(stream, "table.csv"), "ZIP archive"),
        (lambda stream: zipped(stream, "word/document.xml"), "Word"),
        (lambda stream: stream.write(b"size,mass,ok\n1cm,2g,yes\n3cm,4g,no\n5cm,6g,no\n"), "no rows of numbers"),
        (lambda stream: stream.write(b"mass,doors,ok\n1 t,2,a\n2 t,4,b\n"), "two columns of numbers"),
    ],
)
def test_what_is_no_table_of_numbers_is_named_at_once(write, kind, saved):
    stream = io.BytesIO()
    write(stream)
    with pytest.raises(FileProblem, match=kind) as caught:
        first_look(Origin(saved(stream.getvalue())))
    assert not isinstance(caught.value, Unclear)


def test_a_column_that_mixes_per_cents_with_plain_numbers_is_not_offered_as_an_axis():
    data = read("a,b,c,d,label / 46%,1.5,2.5,3.5,0 / 52,2.5,1.5,4.5,1", x="b", y="c")
    assert data.columns.names == ("b", "c", "d")


def test_years_above_small_whole_numbers_are_a_header():
    assert read("2019,2020,ok / 1,7,no / 6,2,yes").names == ("2019", "2020")


@pytest.mark.parametrize("first", ["400,450,500,ok", "10,20,30,40", "size,1,2,ok", "10,20,7,target"])
def test_equal_steps_or_a_word_above_numbers_are_not_silently_an_example(first):
    rows = ["310,720,45,cat", "25,4,880,dog", "640,95,300,fox"] * (1 if "size" in first or "target" in first else 3)
    assert doubt(" / ".join([first, *rows])) == ("header", ("yes", "no"))


@pytest.mark.parametrize("header", [[], ["price,doors,persons,safety,class"]])
@pytest.mark.parametrize("seed", [None, *range(6)])
def test_a_few_values_of_which_some_are_words_become_yes_no_features(header, seed):
    cars = list(
        itertools.product(["high", "low"], ["2", "3", "4", "5more"], ["2", "4", "more"], ["low", "med", "high"])
    )
    if seed is not None:
        random.Random(seed).shuffle(cars)
    rows = [",".join([*car, "unacc" if car[2] == "2" else "acc"]) for car in cars]
    data = read(" / ".join(header + rows), columns="all", label=5, positive="acc")
    assert (data.X.shape, data.skipped) == ((72, 1 + 4 + 3 + 3), ())
    assert data.words[1:3] == (("2", "3", "4", "5more"), ("2", "4", "more"))
    assert data.X[:, 4].tolist() == [car[1] == "5more" for car in cars]


@pytest.mark.parametrize("odd", [["?"] * 3, ["-"] * 3, ["n.d."] * 3, ["Unknown"] * 3, ["4x"]])
def test_marks_of_a_missing_value_and_slips_leave_a_column_numeric(odd):
    rows = [f"{cell},{at}.5,{at % 2}" for at, cell in enumerate(["2", "3", "4"] * 5 + odd)]
    data = read(" / ".join(["doors,mass,label", *rows]), columns="all")
    assert (data.names, len(data.skipped)) == (("doors", "mass"), len(odd))
