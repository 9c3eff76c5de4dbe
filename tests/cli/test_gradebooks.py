"""No guessed mark: `grade` on the downloads and gradebooks of Canvas and Moodle, in each of their shapes."""

import csv
import io
import json
import os

import pytest

from guiapp.cli.main import main
from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.marking.download_grading import grade
from tests.lessons.archives import CANVAS, download, work

pytestmark = pytest.mark.usefixtures("fixed_lessons")

ADA, BOB = "Ada Lovelace", "Bob Baker"
TWO = {f"{ADA}_11_assignsubmission_file/a.handin": (ADA, 3), f"{BOB}_12_assignsubmission_file/b.handin": (BOB, 2)}
TWO_IN_CANVAS = {"lovelaceada_11_901_a.handin": (ADA, 3), "bakerbob_12_902_b.handin": (BOB, 2)}
EXPORT = (
    '"First name","Last name","Email address","Assignment: Lab 1 (Real)","Assignment: Lab 1 (Feedback)"\n'
    "Ada,Lovelace,ada@example.edu,-,\nBob,Baker,bob@example.edu,-,\n"
)
ERRORS, LAB = ("--assigned", "errors"), ("--column", "Lab 1")


def worksheet(names=(ADA, BOB), maximum="30.00", groups=(), statuses=()):
    columns = {"Identifier": [f"Participant {11 + at}" for at in range(len(names))]}
    if any(names):
        columns["Full name"] = names
    columns["Status"] = statuses or ["Submitted for grading"] * len(names)
    if groups:
        columns["Group"] = groups
    for heading, text in {"Grade": "", "Maximum grade": maximum, "Feedback comments": ""}.items():
        columns[heading] = [text] * len(names)
    csv.writer(text := io.StringIO()).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return text.getvalue()


class Marker:
    def __init__(self, folder, capsys):
        self.folder, self._capsys, self.said = folder, capsys, ""

    def download(self, files):
        return download(self.folder, {file: work(*done) for file, done in files.items()})

    def run(self, archive, *options):
        """Return the text that was written, or None."""
        (out := self.folder / "out.csv").unlink(missing_ok=True)
        status = main(["grade", str(archive), "--csv", str(out), *map(str, options)])
        self.said = "".join(self._capsys.readouterr())
        assert out.exists() == (status == 0)
        return out.read_bytes().decode("utf-8-sig") if out.exists() else None

    def fill(self, files, book, *options):
        (path := self.folder / "book.csv").write_bytes(book.encode())
        return self.run(self.download(files), "--gradebook", path, *options)

    def correct(self, archive, student, **fields):
        grades = grade(archive, shipped())
        grades.assign(["errors"])
        grades.corrections.correct(student, **fields)
        grades.corrections.save()


@pytest.fixture
def marker(tmp_path, capsys):
    return Marker(tmp_path, capsys)


def column(text, heading="Grade", delimiter=","):
    return [row[heading] for row in csv.DictReader(io.StringIO(text), delimiter=delimiter)]


def canvas_marks(text):
    return column(text, "Lab 1 (5501)")[2:6]


@pytest.mark.parametrize("book", [worksheet(), CANVAS, EXPORT, f"name,Lab 1\n{ADA},\n"])
def test_no_gradebook_is_written_before_the_lessons_are_named(marker, book):
    assert marker.fill(TWO, book, "--points", 10, *(() if "Grade" in book else LAB)) is None
    assert "errors (2)" in marker.said and "--assigned" in marker.said


@pytest.mark.parametrize(
    "book", [EXPORT, f"name,Lab 1\n{ADA},\n", *(CANVAS.replace("10.00", points) for points in ("0.00", "", '"1,000"'))]
)
def test_no_gradebook_is_written_before_the_scale_is_known(marker, book):
    assert marker.fill(TWO, book, *ERRORS, *LAB) is None and "--points" in marker.said
    assert ",77" in marker.fill(TWO, book, *ERRORS, *LAB, "--points", 77)


@pytest.mark.parametrize("maximum", ["30", "30.0", "30.00", "30.000", "30.0000", "30.00000", "30,000"])
def test_moodle_prints_any_number_of_decimals(marker, maximum):
    assert column(marker.fill(TWO, worksheet(maximum=maximum), *ERRORS)) == ["30", "20"]


def test_canvas_groups_thousands(marker):
    book = CANVAS.replace("10.00", '"3,000.00"')
    assert canvas_marks(marker.fill(TWO_IN_CANVAS, book, *ERRORS, *LAB)) == ["3000", "2000", "", ""]


@pytest.mark.parametrize("delimiter", ",;:\t")
def test_moodles_export_gets_a_decimal_point_whatever_its_delimiter(marker, delimiter):
    filled = marker.fill(TWO, EXPORT.replace(",", delimiter), *ERRORS, "--points", 10)
    assert column(filled, "Assignment: Lab 1 (Real)", delimiter) == ["10", "6.67"]


@pytest.mark.parametrize(("red", "blue"), [(501, 502), (15, 11)])
def test_each_member_of_a_moodle_group_gets_its_mark(marker, red, blue):
    files = {f"Red_{red}_assignsubmission_file/a.handin": (ADA, 3), f"Blue_{blue}_assignsubmission_file_b": ("Blue", 2)}
    book = worksheet([ADA, BOB, "Cy Cole", "Di Dunn", "Ed Eze"], groups=["Red", "Red", "Blue", "Blue", "Green"])
    assert column(marker.fill(files, book, *ERRORS)) == ["30", "30", "20", "20", ""]


def test_older_moodle_gives_each_member_a_copy_of_the_groups_work(marker):
    files = {f"Red-{name}_{id}_assignsubmission_file/a.handin": (ADA, 3) for name, id in ((ADA, 11), (BOB, 12))}
    assert column(marker.fill(files, worksheet(groups=["Red", "Red"]), *ERRORS)) == ["30", "30"]


@pytest.mark.parametrize("groups", [(), ("Blue", "Blue"), ("Red 1.1", "Red 11")])
def test_a_groups_number_is_never_taken_for_a_students(marker, groups):
    files = {"Red 11_12_assignsubmission_file/a.handin": ("Red", 3)}
    assert column(marker.fill(files, worksheet(groups=groups), *ERRORS)) == ["", ""]


def test_a_canvas_group_is_marked_for_its_representative_or_for_the_members_named(marker):
    files = {"teamred_12_901_a.handin": (ADA, 3), "teamblue_14_902_b.handin": ("Blue", 2)}
    assert canvas_marks(marker.fill(files, CANVAS, *ERRORS, *LAB)) == ["", "10", "", "6.67"]
    marker.correct(marker.folder / "submissions.zip", "ada lovelace (12)", identity="11; bob@example.edu")
    assert canvas_marks(marker.fill(files, CANVAS, *LAB)) == ["10", "10", "", "6.67"]


def test_namesakes_in_a_canvas_quiz_stay_apart(marker):
    files = {f"chen_wei{id}_question_90210_9{id}_a.handin": ("Wei Chen", marks) for id, marks in ((13, 3), (14, 2))}
    assert canvas_marks(marker.fill(files, CANVAS, *ERRORS, *LAB)) == ["", "", "10", "6.67"]


def test_anonymous_grading_that_is_not_posted_is_named(marker):
    book = "Student,ID,Section,Lab (1)\n,,,Manual Posting (scores hidden from instructors)\n Points Possible,,,10\n"
    book += f"{ADA},11,A,N/A\n"
    assert marker.fill({"anon_aB3xY_901_a.handin": (ADA, 3)}, book, *ERRORS) == book
    assert "anonymous and not yet posted" in marker.said


def test_blind_marking_needs_no_note(marker):
    files = {file.replace(name, "Participant"): (name, marks) for file, (name, marks) in TWO.items()}
    assert column(marker.fill(files, worksheet(["", ""]), *ERRORS)) == ["30", "20"] and "note" not in marker.said


def test_a_name_that_starts_with_a_full_stop_is_no_hidden_folder(marker):
    files = {". Sari_11_assignsubmission_file/a.handin": ("Sari", 3), "._Bob_12_assignsubmission_file_b": (BOB, 3)}
    assert column(marker.fill(files, worksheet([". Sari", BOB]), *ERRORS)) == ["30", ""]


def test_a_draft_waits_for_the_marker_and_late_work_is_named(marker):
    book = worksheet(statuses=["Submitted for grading - 2 days late", "Draft (not submitted)"])
    assert column(marker.fill(TWO, book, *ERRORS)) == ["30", ""]
    assert f"{BOB}: It is a draft" in marker.said and f"{ADA}: It was handed in late" in marker.said
    marker.correct(marker.folder / "submissions.zip", "bob baker (12)", identity="12")
    assert column(marker.fill(TWO, book)) == ["30", "20"]


@pytest.mark.parametrize("start", ["ID,Vollständiger Name,E-Mail-Adresse", "Identificador,Nombre completo,Correo"])
def test_a_worksheet_in_another_language_is_refused_with_the_cure(marker, start):
    book = (
        f'{start},Note,Max\nTeilnehmer/in11,{ADA},a@example.edu,,"10,00"\nTeilnehmer/in12,{BOB},b@example.edu,,"10,00"'
    )
    assert marker.fill(TWO, book, *ERRORS) is None and "Switch Moodle to English" in marker.said


def test_ids_as_pandas_saves_them(marker):
    book = CANVAS.replace(",11,", ",11.0,").replace(",12,", ",12.0,")
    assert canvas_marks(marker.fill(TWO_IN_CANVAS, book, *ERRORS, *LAB)) == ["10", "6.67", "", ""]


@pytest.mark.parametrize("title", ["sep=,\n", "Marks: term 1; group A\n\n", "Student,,,\n"])
def test_lines_above_the_header_are_kept(marker, title):
    clean = marker.fill(TWO_IN_CANVAS, CANVAS, *ERRORS, *LAB)
    assert marker.fill(TWO_IN_CANVAS, title + CANVAS, *ERRORS, *LAB) == title + clean


def test_a_plain_list_gains_the_column_but_an_export_does_not(marker):
    filled = marker.fill(TWO, f"Name,Room\n{ADA},4\n{BOB}\nCy,5\n", *ERRORS, *LAB, "--points", 3)
    assert filled == f"Name,Room,Lab 1\n{ADA},4,3\n{BOB},,2\nCy,5,\n"
    assert marker.fill(TWO, EXPORT, *ERRORS, "--column", "Lab 2", "--points", 3) is None


@pytest.mark.parametrize(
    ("book", "heading"), [(worksheet(), "Feedback comments"), (EXPORT, "Assignment: Lab 1 (Feedback)")]
)
def test_the_comment_fills_moodles_feedback_column_and_stays_text(marker, book, heading):
    marker.correct(archive := marker.download(TWO), "ada lovelace (11)", comment="Good, and clear.")
    marker.correct(archive, "bob baker (12)", comment="=1 if a<b")
    assert column(marker.fill(TWO, book, "--points", 3), heading) == ["Good, and clear.", "<p>=1 if a&lt;b</p>"]


def test_next_weeks_download_does_not_get_last_weeks_marking(marker):
    marker.correct(marker.download(TWO), "ada lovelace (11)", adjustment=-2)
    archive = marker.download({file: (name, marks, "Next week.") for file, (name, marks) in TWO.items()})
    assert marker.run(archive) is None and "submissions.zip.marking.json" in marker.said and "--marking" in marker.said
    assert marker.run(archive, *ERRORS) is None
    assert column(marker.run(archive, "--marking", "new"), "adjustment") == ["0", "0"]
    assert column(marker.run(archive, "--assigned", "parts"), "adjustment") == ["0", "0"]
    assert column(marker.run(archive, "--marking", "submissions.zip.marking.json"), "adjustment") == ["-2", "0"]


def test_the_same_hand_ins_for_other_lessons_are_asked_about(marker):
    marker.correct(archive := marker.download(TWO), "ada lovelace (11)", adjustment=-2)
    assert marker.run(archive, "--assigned", "parts") is None
    assert column(marker.run(archive, "--assigned", "errors,parts"), "adjustment") == ["-2", "0"]


def test_a_list_of_ids_is_not_taken_for_a_worksheet(marker):
    filled = marker.fill({"a.handin": ("stud1", 3)}, "id,year\nstud1,2\nstud2,2\n", *ERRORS, *LAB, "--points", 3)
    assert column(filled, "Lab 1") == ["3", ""]


def test_one_student_who_hands_in_the_same_file_again_does_not_settle_it(marker):
    marker.correct(marker.download(TWO), "ada lovelace (11)", adjustment=-2)
    assert marker.run(marker.download(TWO | {next(iter(TWO)): (ADA, 3, "Next week.")})) is None


@pytest.mark.parametrize("name", ["submissions (1).zip", "lab.zip"])
def test_marking_follows_its_hand_ins_into_a_later_download(marker, name):
    marker.correct(marker.download(TWO), "ada lovelace (11)", adjustment=-2)
    later = marker.download(TWO | {"Cy_13_assignsubmission_file/c.handin": ("Cy", 3)}).rename(marker.folder / name)
    assert column(marker.run(later), "marks") == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("file", "key"), [("ada_11_901_a.handin", "ada (11)"), ("ada11_question_77_901_a", "ada (77)")]
)
def test_a_marking_file_of_the_first_format_keeps_its_text_and_marks(marker, file, key):
    archive = marker.download({file: ("Ada", 3)})
    correction = {"adjustment": -1.0, "comment": "Früh.", "steps": {"errors/true": {"mark": 0.5, "comment": "Near."}}}
    saved = {"format": "overfit-lab-marking", "version": 1, "assigned": ["errors"], "students": {key: correction}}
    (path := marker.folder / "submissions.zip.marking.json").write_text(json.dumps(saved), encoding="utf-8")
    written = marker.run(archive, "--feedback", marker.folder)
    assert [column(written, each) for each in ("marks", "out of", "comment")] == [["1.5"], ["3"], ["Früh."]]
    assert "Near." in (marker.folder / "Feedback Ada 11.html").read_text(encoding="utf-8")
    os.utime(path, (0, archive.stat().st_mtime - 3600))  # The archive is now a later download.
    assert marker.run(archive) is None and marker.run(archive, "--marking", path) == written


def test_one_early_hand_in_does_not_settle_a_whole_class(marker):
    marker.correct(marker.download({next(iter(TWO)): (ADA, 3)}), "ada lovelace (11)", adjustment=-2)
    assert marker.run(marker.download(TWO | {"Cy_13_assignsubmission_file/c.handin": ("Cy", 3)})) is None


def test_rounding_never_passes_the_maximum(marker):
    assert column(marker.fill(TWO, worksheet(maximum="6.666"), *ERRORS)) == ["6.666", "4.44"]


def test_two_maximums_are_no_scale(marker):
    assert marker.fill(TWO, worksheet().replace("30.00", "10.00", 1), *ERRORS) is None and "--points" in marker.said


def test_another_students_name_on_an_upload_is_no_group(marker):
    assert canvas_marks(marker.fill({"lovelaceada_12_901_a.handin": (ADA, 3)}, CANVAS, *ERRORS, *LAB)) == [""] * 4


def test_feedback_in_moodle_is_kept_or_shown_as_replaced(marker):
    marker.correct(marker.download(TWO), "ada lovelace (11)", comment="Ours.")
    filled = marker.fill(TWO, worksheet().replace("30.00,", "30.00,Typed in Moodle."))
    assert column(filled, "Feedback comments") == ["Ours.", "Typed in Moodle."]
    assert f"{ADA}: Your comment replaces the feedback “Typed in Moodle.”" in marker.said


def test_namesakes_stay_apart_when_grading_is_anonymous(marker):
    archive = marker.download({"anon_aB3xY_901_a.handin": (ADA, 3), "LATE_anon_cD4zW_902_a.handin": (ADA, 2)})
    assert column(marker.run(archive, *ERRORS), "marks") == ["3", "2"]
