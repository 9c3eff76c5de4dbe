"""From an archive to marks, corrections and feedback."""

import zipfile

import pytest

from guiapp.files.problems import FileProblem
from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.marking import saving, submissions
from guiapp.lessons.marking.accounts import Account, account_in
from guiapp.lessons.marking.download_grading import grade
from guiapp.lessons.marking.submissions import read_submissions
from guiapp.lessons.work.hand_in import save_hand_in
from tests.lessons.archives import download, work, zipped
from tests.lessons.solved import SAMPLES, solved

pytestmark = pytest.mark.usefixtures("fixed_lessons")


@pytest.mark.parametrize(
    ("file", "account"),
    [
        ("lovelaceada_11_901_Ada-1.handin", Account("Canvas", "11", "lovelaceada")),
        ("week/núñezjosé_LATE_12_902_a_7_888_b.handin", Account("Canvas", "12", "núñezjosé", True)),
        ("bob_12_902_Ada_11_assignsubmission_file_x.handin", Account("Canvas", "12", "bob")),
        ("Ada Lovelace_11_assignsubmission_file_/bob_12_902_a.handin", Account("Moodle", "11", "Ada Lovelace")),
        ("Ada_11_assignsubmission_file_bob_12_902_a.handin", Account("Moodle", "11", "Ada")),
        ("tan_wei14_question_90210_905_bob_12_902_a.handin", Account("Canvas", "14", "tan_wei")),
        ("bob_12_902_tan_wei14_question_90210_905_a.handin", Account("Canvas", "12", "bob")),
        ("anon_12345_902_a.handin", None),
        ("LATE_anon_x7Yq2_902_a.handin", None),
        ("ada_2027_01_04.handin", None),
    ],
)
def test_the_account_is_never_taken_from_the_students_part_of_a_name(file, account):
    assert account_in(file) == account


def test_an_untidy_archive_costs_only_its_bad_files_and_writes_nothing(tmp_path):
    files = {
        "ada_11_901_Ada.handin.txt": work("Ada"),
        "bob_LATE_12_902_lab.zip": zipped({"lab/Bob.handin": work("Bob", 2), "__MACOSX/lab/._Bob.handin": b"\0"}),
        "../../cy_13_903_Cy.handin": work("Cy"),
        "di_14_904_Di.handin.html": b"<p>",
        "ed_15_905_Ed.handin": work("Ada")[:99],
        "flo_16_906_lab.zip": b"not an archive",
        "gus_17_907_big.handin": b" " * 20_000_001,
        "hal_18_908_deep.zip": zipped({"deeper.zip": zipped({"a.handin": work("Ada")})}),
        "ivy_19_909_many.zip": zipped({f"{count}.txt": b"" for count in range(201)}),
    }
    grades = grade(path := download(tmp_path, files), shipped(), ["errors"])
    assert [(each.name, each.account.id, grades.total(each)) for each in grades.students] == [
        ("Ada", "11", 3),
        ("Bob", "12", 2),
        ("Cy", "13", 3),
    ]
    assert grades.notes(grades.students[1]) == ["It was handed in late."]
    for said in (
        "“di” (14) holds no",
        "before its end",
        "lab.zip” is damaged",
        "limit of 20 MB",
        "deeper",
        "200 files",
    ):
        assert said in " ".join(grades.problems)
    assert list(tmp_path.glob("*submissions*")) == [path] and not list(tmp_path.parent.parent.glob("cy_*"))


def test_damage_within_an_archive_is_told(tmp_path):
    data = zipped({"a.handin": work("Ada"), "b.handin": work("Bob")}, zipfile.ZIP_STORED)
    (path := tmp_path / "a.zip").write_bytes(data.replace(b'"Ada"', b'"Eve"'))
    found, problems = read_submissions(path)
    assert [each.file for each in found] == ["b.handin"] and "“a.handin” is damaged" in problems[0]
    path.write_bytes(zipped({"a.handin": work("Ada")}, zipfile.ZIP_BZIP2))
    assert "unusual way" in read_submissions(path).problems[0]
    path.write_bytes(data[:-40])
    with pytest.raises(FileProblem, match="damaged"):
        read_submissions(path)


@pytest.mark.parametrize("suffix", ["handin", "txt"])
@pytest.mark.parametrize("limit", ["MOST_FILES", "MOST_UNPACKED_BYTES", "MOST_ARCHIVE_BYTES"])
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit, suffix):
    monkeypatch.setattr(submissions, limit, 1)
    with pytest.raises(FileProblem, match="limit"):
        read_submissions(download(tmp_path, {f"a.{suffix}": work("Ada"), f"b.{suffix}": work("Bob")}))


def test_a_hand_in_of_version_1_keeps_its_marks_in_an_archive(tmp_path):
    path = download(tmp_path, {"zoe_11_901_a.handin": (SAMPLES / "version-1.handin").read_bytes()})
    grades = grade(path, shipped())
    assert grades.total(grades.students[0]) == 45


def test_only_the_lessons_that_were_set_count(tmp_path):
    save_hand_in(tmp_path / "a.handin", solved("Ada", "errors", "parts"))
    grades = grade(tmp_path, shipped(), ["errors", "depth", "errors"])
    assert grades.header[3:5] == ["errors (of 3)", "depth (of 3)"] and grades.rows[0][:6] == ["Ada", 3, 6, 3, 0, 3]
    with pytest.raises(FileProblem, match="no lesson “nope”"):
        grade(tmp_path, shipped(), ["nope"])


def test_corrections_survive_grading_again_and_tell_of_changed_work(tmp_path):
    path = download(tmp_path, {"ada_11_901_a.handin": work("Ada", 2), "bob_12_902_b.handin": work("Bob")})
    grades = grade(path, shipped())
    ada, bob = grades.students
    grades.assign(["errors"])
    grades.correct_step(ada, grades.questions[1], mark=0.5, comment="Close.")
    grades.corrections.correct(bob.key, adjustment=5)
    other_marker = grade(path, shipped()).corrections
    other_marker.correct(ada.key, adjustment=-1, comment="=1+1")
    other_marker.save()
    grades.corrections.save()

    again = grade(path, shipped())
    assert [row[:3] for row in again.rows] == [["Ada", 1.5, 3], ["Bob", 3, 3]]
    saving.save_marks(tmp_path / "marks.csv", again)
    assert ",-1,'=1+1" in (tmp_path / "marks.csv").read_text(encoding="utf-8-sig")
    assert "changed since" not in " ".join(again.notes(again.students[0]))

    path = download(tmp_path, {"ada_LATE_11_950_a-1.handin": work("Ada")})
    later = grade(path, shipped(), marking=grades.corrections.path)
    assert later.rows[0][1] == 1.5 and "errors/true has changed since" in later.notes(later.students[0])[-1]
    assert "“bob (12)” are kept" in later.problems[0]


def test_a_damaged_marking_file_is_never_replaced_and_edits_wait(tmp_path):
    (tmp_path / "a.handin").write_bytes(work("Ada"))
    corrections = grade(tmp_path, shipped()).corrections
    corrections.assign(["errors"])
    corrections.save()
    corrections.correct("ada", comment="Good.")
    corrections.path.write_text("{", encoding="utf-8")
    for attempt in (corrections.save, lambda: grade(tmp_path, shipped())):
        with pytest.raises(FileProblem, match=r"marking\.json” is damaged"):
            attempt()
    assert corrections.path.read_text(encoding="utf-8") == "{"
    corrections.path.unlink()
    corrections.save()
    assert grade(tmp_path, shipped()).corrections.of("ada").comment == "Good."


def test_feedback_is_each_students_own_and_text_stays_text(tmp_path):
    files = {"a.handin": work("../<i>Ada", 2, "<script>x"), "b.handin": work("i Ada", 3, "Mine alone.")}
    grades = grade(download(tmp_path, files), shipped(), ["errors", "parts"], summarise=True)
    grades.correct_step(grades.students[0], grades.questions[1], mark=0.5, comment="<b>Close")
    saving.save_feedback(folder := tmp_path / "feedback", grades)
    saving.save_answers(tmp_path / "answers.html", grades)
    assert {path.name for path in folder.iterdir()} == {"Feedback i Ada.html", "Feedback i Ada (2).html"}
    page, answers = (each.read_text("utf-8") for each in (folder / "Feedback i Ada.html", tmp_path / "answers.html"))
    assert "2.5 out of 6" in page and "no work on this lesson" in page and "Mine alone." not in page
    assert "Mine alone." in answers
    for text in (page, answers):
        assert "&lt;script&gt;x" in text and "&lt;b&gt;Close" in text and "<script" not in text and "<i>" not in text


def test_a_step_that_cannot_be_worded_keeps_the_students_text(tmp_path, monkeypatch):
    def fail(exercise):
        raise ValueError("no such scene")

    monkeypatch.setattr("guiapp.lessons.work.summaries.wording", fail)
    grades = grade(download(tmp_path, {"a.handin": work("Ada")}), shipped(), summarise=True)
    assert grades.answers(grades.questions[0])[0].summary.entries[-1].given == "Because."
