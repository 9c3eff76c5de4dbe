import csv
import io

import pytest

from guiapp.files.problems import FileProblem, Unclear
from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.marking.download_grading import grade
from guiapp.lessons.marking.gradebook import read_gradebook
from guiapp.lessons.marking.matching import fill
from tests.lessons.archives import CANVAS, WORKSHEET, download, work

pytestmark = pytest.mark.usefixtures("fixed_lessons")


@pytest.fixture
def book(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "grades.csv").write_bytes(text.encode(encoding))
        return read_gradebook(path)

    return read


@pytest.fixture
def graded(tmp_path):
    return lambda files: grade(download(tmp_path, files), shipped(), ["errors"])


def results(filling):
    return sorted((each.outcome.name, each.who, each.mark) for each in filling.matches)


def test_canvas_changes_in_the_marks_alone(book, graded):
    grades = graded(
        {
            "lovelaceada_11_901_a.handin": work("Ada"),
            "bakerbob_LATE_12_902_b-1.handin": work("s2041", 2),
            "chenwei_13_903_w.handin": work("Wei Chen"),
            "chenwei_14_904_w.handin": work("Wei Chen", 2),
        }
    )
    canvas = book(CANVAS)
    filling = fill(grades, canvas, canvas.column("lab 1"))
    expected = CANVAS.replace(",,80", ",10,80").replace(",,90", ",6.67,90")
    assert filling.data().decode() == expected.replace("edu,A,,,", "edu,A,,10,").replace("edu,B,,,", "edu,B,,6.67,")
    assert len(filling.matches) == 4 and "“Lab 1 (5501)”" in filling.summary and "10 points" in filling.summary


def test_a_column_is_never_guessed(book):
    for text, wanted in ((CANVAS, ""), (CANVAS, "Current Score"), (CANVAS, "ID"), ("name,group\nAda,3\n", "")):
        with pytest.raises(Unclear):
            book(text).column(wanted)
    assert book(CANVAS).column("5501") == 6 and book(CANVAS.replace("Quiz (77)", "Notes")).column() == 6


@pytest.mark.parametrize("name", ["ada  LOVELACE", "Lovelace, Adá", "00123", "ADA@example.edu"])
def test_a_plain_file_matches_by_name_id_or_email(book, graded, name):
    assert fill(graded({"a.handin": work(name)}), book(CANVAS), 6).matches[-1].row.account_id == "11"


@pytest.mark.parametrize(
    ("files", "outcomes"),
    [
        ({"a.handin": "Ada"}, ["UNMATCHED"]),
        ({"a.handin": "Wei Chen"}, ["AMBIGUOUS"]),
        ({"a.handin": "Bob Baker", "b.handin": "s2041"}, ["AMBIGUOUS"] * 2),
        ({"bakerbob_12_902_a.handin": "Ada Lovelace"}, ["AMBIGUOUS"]),
        ({"bakerbob_12_902_a.handin": "Ada", "lovelaceada_11_901_a.handin": "Ada"}, ["AMBIGUOUS"] * 2),
        ({"lovelaceada_55_902_a.handin": "Ada Lovelace"}, ["UNMATCHED"]),
    ],
)
def test_a_student_is_never_guessed(book, graded, files, outcomes):
    filling = fill(graded({file: work(name) for file, name in files.items()}), book(CANVAS), 6)
    assert [each.outcome.name for each in filling.matches] == outcomes + ["MISSING"] * 4
    assert filling.data().decode() == CANVAS


def test_the_marker_settles_a_doubt(book, graded):
    grades = graded({"a.handin": work("Wei Chen")})
    grades.corrections.correct(grades.students[0].key, identity="wei2@example.edu")
    assert fill(grades, book(CANVAS), 6).data().decode() == CANVAS.replace("edu,B,,,", "edu,B,,10,")


def test_moodles_worksheet_and_export(book, graded):
    grades = graded(
        {
            "Ada Lovelace_11_assignsubmission_file/a.handin": work("Ada", 2),
            "Bob Baker_12_assignsubmission_file_b.handin": work("s2041"),
        }
    )
    sheet = book(WORKSHEET)
    filling = fill(grades, sheet, sheet.column())
    assert results(filling) == [("CLOSED", "s2041", ""), ("MISSING", "Wei Chen (13)", ""), ("REMARKED", "Ada", "66.67")]
    expected = WORKSHEET.replace("Submitted,,", "Submitted,66.67,")
    assert list(csv.reader(io.StringIO(filling.data().decode()))) == list(csv.reader(io.StringIO(expected)))

    text = (
        "First name,Last name,ID number,Email address,Assignment: Lab 1 (Real),Course total (Real)\r\n"
        "Ada,Lovelace,,ada@example.edu,-,-\r\nBob,Baker,,s2041@example.edu,1.00,1.00\r\n"
    )
    export = book(text)
    assert export.column() == export.column("Lab 1") == 4
    filling = fill(grades, export, 4, points=30)
    assert filling.data().decode() == text.replace("edu,-", "edu,20").replace("edu,1.00", "edu,30")
    assert "It replaces “1.00”." in [each.reason for each in filling.matches]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_european_export_keeps_its_form(book, graded, encoding):
    text = "Student;ID;Section;Lab (1)\r\n    Points Possible;;;1.000,00\r\nZoë;1;A;\r\nBob;2;A;EX\r\n"
    filling = fill(graded({"z.handin": work("Zoë", 2), "b.handin": work("Bob")}), book(text, encoding), 3)
    assert filling.data() == text.replace("A;\r", "A;666,67\r").encode(encoding)


def test_a_students_formula_does_not_pass_through(book, graded):
    filling = fill(graded({"a.handin": work("=1+1")}), book("name,Online text,mark\n=1+1,@SUM(1),\n"), 2, 3)
    assert filling.data() == b"name,Online text,mark\n'=1+1,'@SUM(1),3\n"
    text = 'name,Online text,mark\nAda,"a\r=1+1",\n'
    assert book(text).with_cells({}) == text.encode()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("PK\3\4\0", "not a CSV"),
        ("x,y\n1,2\n", "names no students"),
        ('name,mark\n"Ada,\nBob,\n', "damaged"),
        ("Student,ID,Section\nAda,1,A\n", "no column for marks"),
        (WORKSHEET.replace('"Maximum Grade"', "Scale"), "scale of words"),
    ],
)
def test_what_is_no_gradebook_is_refused(book, text, said):
    with pytest.raises(FileProblem, match=said):
        book(text)
