"""A hand-in from 1.0.2 keeps its marks, its total and its text, although the lessons have been rewritten."""

import json
import shutil

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.marking.grades import grade
from guiapp.lessons.marking.saving import feedback_page
from guiapp.lessons.work.hand_in import load_hand_in, save_hand_in
from guiapp.lessons.work.merging import merged
from guiapp.lessons.work.report import report
from tests.lessons.solved import SAMPLES, solved

OLD = SAMPLES / "version-1.handin"


def totals(grades):
    return [(grades.total(each), grades.full_marks(each)) for each in grades.students]


def test_marks_stay_out_of_the_same_total(tmp_path):
    shutil.copy(OLD, tmp_path)
    assert totals(grade(tmp_path, shipped())) == [(45, 45)]
    grades = grade(tmp_path, shipped(), ["depth"], summarise=True)
    assert grades.header[:4] == ["student", "marks", "out of", "depth (of 3)"] and grades.rows[0][1:4] == [3, 3, 3]
    assert "3 out of 3" in feedback_page(grades, grades.students[0])

    save_hand_in(tmp_path / "ada.handin", solved("Ada", "depth"))
    grades = grade(tmp_path, shipped(), ["depth"])
    assert totals(grades) == [(4, 4), (3, 3)] and grades.header[3:5] == ["depth (of 4)", "depth, 1.0.2 (of 3)"]
    assert "1.0.2, so the marks are out of 3" in grades.notes(grades.students[1])[0]


def test_partly_solved_work_keeps_its_marks(tmp_path):
    shutil.copy(SAMPLES / "partly-solved" / "version-1.handin", tmp_path)
    assert totals(grade(tmp_path, shipped())) == [(8, 45)]


def test_a_start_on_the_new_lesson_lowers_no_mark(tmp_path):
    old = load_hand_in(OLD)
    new = solved(old.student, "depth").lessons["depth"]
    begun = old.but(lessons={"depth": new.but(steps={"room": new.steps["room"]})})
    save_hand_in(tmp_path / "a.handin", merged(begun, old))
    assert totals(grade(tmp_path, shipped(), ["depth"])) == [(3, 3)]


def test_a_claim_of_passed_earns_nothing(tmp_path):
    saved = json.loads(OLD.read_bytes())
    saved["lessons"]["depth"]["steps"]["noise"]["answer"] = "999"
    saved["lessons"]["depth"]["steps"]["invented"] = {"passed": True}
    (tmp_path / "a.handin").write_text(json.dumps(saved), encoding="utf-8")
    assert totals(grade(tmp_path, shipped(), ["depth"])) == [(2, 3)]


def test_its_text_stands_under_the_old_questions():
    page = report(load_hand_in(OLD), shipped())
    assert "What were the other leaves for?" in page and page.count("Because.") == 45
