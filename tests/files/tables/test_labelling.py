import pytest

from guiapp.files.importing.examples import EXAMPLES
from guiapp.files.problems import FileProblem, Unclear
from guiapp.files.tables import Choice, labelled, matching, numeric_pair, read_text, skipped_summary, suggest

BIRDS = "kind,sex,bill,wing,mass\nA,f,1.5,10.5,7.5\nB,m,2.5,20.5,8.5\nC,f,3.5,30.5,9.5\na,m,4.5,40.5,6.5\n"


def read(text, **choice):
    return labelled(read_text(text), Choice(**choice))


def doubt(text, **choice):
    with pytest.raises(Unclear) as caught:
        read(text, **choice)
    return caught.value.topic, caught.value.candidates


def test_a_missing_value_does_not_shift_the_labels():
    data = read("1,1,+\nNA,2,+\n3,3,−\n")
    assert (data.X.tolist(), data.y.tolist()) == ([[1, 1], [3, 3]], [True, False])
    assert skipped_summary(data.skipped) == "Skipped 1 row (line 2: “column 1” is missing)."


def test_every_skipped_row_has_its_line_and_reason():
    good = "".join(f"{n},2,+\n" for n in range(9))
    data = read(f"x,y,c\nabc,?,+\n\n1,inf,-\n1,2,?\n1,2\n1,2,5,+\n1_0,2,-\n{good}9,9,-\n99,99,Total\n")
    assert len(data.y) == 10
    assert data.skipped == (
        (2, "“x” is “abc”, not a finite number"),
        (4, "“y” is “inf”, not a finite number"),
        (5, "“c” is missing"),
        (6, "has 2 values, not 3"),
        (7, "has 4 values, not 3"),
        (8, "“x” is “1_0”, not a finite number"),
        (19, "is a total, not an example"),
    )


def test_a_spoilt_first_row_without_a_header_is_counted():
    assert [row.line for row in read("NA,NA,+\n?,2,-\n1,2,+\n3,4,-\n").skipped] == [1, 2]


def test_close_and_huge_values_are_exact():
    data = read("1700000001,1.2e308,−\n1700000002,1.6e308,+\n")
    assert data.X.tolist() == [[1700000001, 1.2e308], [1700000002, 1.6e308]]


def test_markup_in_names_stays_text():
    data = read("a<b,<i>y,class\n1,2,<5\n3,4,=1+1\n", positive="=1+1")
    assert (data.names, data.class_names) == (("a<b", "<i>y"), ("=1+1", "<5"))


@pytest.mark.parametrize("pair", ["+ -", "+ −", "1 0", "1.0 -1", "+1 −1", "Yes NO", "TRUE false", "pos neg"])
def test_usual_pairs_need_no_choice(pair):
    plus, minus = pair.split()
    data = read(f"x,y,z\n5,7,{minus}\n6,8,{plus}\n")
    assert (data.y.tolist(), data.class_names) == ([False, True], (plus, minus))


def test_spellings_of_a_class_are_one_class():
    assert read("x,y,z\n.1,.2,1\n.3,.4,1.0\n.5,.6,2\n", positive="+1").y.tolist() == [True, True, False]


def test_one_class_only():
    assert read("1,2,+\n").y.tolist() == [True]
    assert read("1.5,2,0\n2.5,4,0\n").class_names == ("1", "0")
    table = read_text("1,2,no\n3,4,no\n")
    assert labelled(table, suggest(table)).y.tolist() == [False, False]
    assert doubt("1,2,pear\n3,4,pear\n") == ("positive", ("pear",))


def test_each_doubt_lists_its_candidates():
    assert doubt(BIRDS) == ("label", ("kind", "sex"))
    assert doubt(BIRDS, label="kind") == ("x", ("bill", "wing", "mass"))
    assert doubt(BIRDS, label="kind", x="wing") == ("y", ("bill", "mass"))
    assert doubt(BIRDS, label="kind", x=3, y=4) == ("positive", ("A", "B", "C"))
    assert doubt(BIRDS, label="kind", x=3, y=4, positive="D") == ("positive", ("A", "B", "C"))
    assert doubt(BIRDS, label="kind", x="sex")[0] == "x"
    assert doubt(BIRDS, label=9)[0] == "label"
    assert doubt("0,0,0\n0,1,1\n1,0,1\n1,1,0\n")[0] == "label"
    assert doubt("a,a,c\n1,2,+\n3,4,-\n", x="a") == ("x", ("1", "2"))


def test_one_class_against_the_rest():
    data = read(BIRDS, x="MASS", y="3", label=1, positive="a")
    assert (data.X[0].tolist(), data.y.tolist()) == ([7.5, 1.5], [True, False, False, True])
    assert (data.class_names, data.choice) == (("A", "not A"), Choice("mass", "bill", "kind", "A"))


def test_a_suggestion_is_whole_and_keeps_what_is_valid():
    table = read_text(BIRDS)
    assert suggest(table) == Choice("bill", "wing", "kind", "A")
    assert suggest(table, Choice(x="nothing", y="bill", label="sex", positive="M")) == Choice(
        "wing", "bill", "sex", "m"
    )


def test_ambiguous_numbers_are_asked_about():
    text = "x\ty\tc\n1,234\t5\t+\n2,500\t6\t-\n"
    with pytest.raises(Unclear, match="line 2, “1,234”"):
        read(text)
    assert read(text, decimal=",").X[:, 0].tolist() == [1.234, 2.5]
    assert read(text, decimal=".").X[:, 0].tolist() == [1234, 2500]
    assert doubt("x;y;c\n1.234;5;+\n987;6;-\n")[0] == "decimal"


@pytest.mark.parametrize("mark", ".,")
def test_another_column_does_not_settle_what_looks_like_thousands(mark):
    text = "x;y;c\n1.200;0.5;+\n980;6;-\n".replace(".", mark)
    assert doubt(text)[0] == "decimal"
    assert read(text.replace("980", f"9{mark}800")).X[:, 0].tolist() == [1.2, 9.8]


def test_other_numbers_settle_the_decimal_mark():
    assert read("x;y;c\n1,234;0,5;+\n2,500;6;-\n").X[:, 0].tolist() == [1.234, 2.5]
    data = read("x\ty\tc\n1,234\t0.5\t+\n2,500\t6\t-\n")
    assert data.X[:, 0].tolist() == [1234, 2500]
    assert "as thousands" in data.notes[0]


def test_a_second_file_is_read_like_the_first():
    first = read(BIRDS, x="mass", y="bill", label="kind", positive="B")
    second = matching(read_text("Bill,KIND,mass\n1,b,2\n3,D,4\n"), first)
    assert (second.X.tolist(), second.y.tolist()) == ([[2, 1], [4, 3]], [True, False])
    assert matching(read_text("C,f,1,2,3\nA,m,4,5,6\n"), first).X.tolist() == [[3, 1], [6, 4]]
    with pytest.raises(FileProblem, match="no column “mass”"):
        matching(read_text("bill,wing,kind\n1,2,B\n"), first)
    with pytest.raises(FileProblem, match="those of the first file"):
        matching(read_text("bill,mass,kind\n1,2,X\n3,4,Y\n"), first)


def test_a_second_file_may_spell_a_usual_pair_otherwise():
    first = read("x,y,c\n1,2,yes\n3,4,no\n", positive="no")
    assert matching(read_text("x,y,c\n1,2,1\n3,4,0\n"), first).y.tolist() == [False, True]


def test_numeric_pair_asks_when_there_are_more_than_two():
    assert numeric_pair(read_text(BIRDS), "wing", 3).y.tolist() == [1.5, 2.5, 3.5, 4.5]
    with pytest.raises(Unclear):
        numeric_pair(read_text(BIRDS))


@pytest.mark.parametrize(("key", "counts"), [("penguins", (333, 165, 11)), ("iris", (150, 50, 0))])
def test_the_examples_load(key, counts):
    data = EXAMPLES[key].load()
    assert (len(data.y), data.y.sum(), len(data.skipped)) == counts
