"""An instructor marks a class in the window."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.marking.download_grading import grade
from tests.lessons.archives import CANVAS, download, work
from tests.lessons.student import Student

pytestmark = pytest.mark.usefixtures("fixed_lessons")


class Marker(Student):
    def grade(self, path):
        with self.answering(path):
            self.lesson_menu("Grade a folder of hand-ins…" if path.is_dir() else "Grade a ZIP from Canvas or Moodle…")
        self.to_marks()

    def to_marks(self):
        self.find("grades").activateWindow()
        QTest.qWait(10)

    def write(self, text, *keys):
        for letter in text:  # the first letter opens an editor, which takes the rest
            QTest.keyClick(QApplication.focusWidget(), letter)
        self.keys(*keys)

    def column(self, name, at):
        table = self.find(name)
        return [table.item(row, at).text() for row in range(table.rowCount())]


@pytest.fixture
def marker(user):
    return Marker(user)


@pytest.fixture
def archive(tmp_path):
    files = {"lovelaceada_11_901_a.handin": work("Ada Lovelace", 2, "<b>Hm"), "w.handin": work("Wei Chen")}
    return download(tmp_path, files)


def test_a_folder_to_a_table(marker, tmp_path):
    (tmp_path / "a.handin").write_bytes(work("Ada", 2))
    (tmp_path / "b.handin").write_text("", encoding="utf-8")
    marker.grade(tmp_path)
    remarks = marker.find("remarks").toPlainText()
    assert "The error that matters" in remarks and "“b.handin” is empty" in remarks
    marker.write("-1")
    with marker.answering(tmp_path / "marks.csv"):
        marker.click("save_marks")
    assert "Ada,1,45" in (tmp_path / "marks.csv").read_text(encoding="utf-8-sig")


def test_marks_and_comments_by_keyboard_survive_and_reach_the_gradebook(marker, archive, tmp_path):
    marker.grade(archive)
    marker.click("choose_lessons")
    marker.click("assigned=errors")
    marker.click("assign")
    marker.to_marks()
    marker.keys("Ctrl+2")
    assert "Explain: <b>Hm" in marker.column("answers", 1)[0]
    marker.keys("Ctrl+PgDown")
    marker.write("7", "Return")
    assert "“7” is not a number from 0 to 1" in marker.text() and marker.column("answers", 2) == ["0", "1"]
    marker.write("0.25", "Return")
    marker.write("0", "Return")
    assert marker.column("answers", 2) == ["0.25 (yours)", "0 (yours)"]
    marker.keys("Del", "Up", "Right", "Esc")
    marker.write("Nearly.")
    marker.click("close_marks")
    assert not marker.sees("grades")

    marker.come_back()
    marker.grade(archive)
    assert marker.column("student_marks", 1) == ["2.25", "3"]
    with marker.answering(tmp_path):
        marker.click("write_feedback")
    assert "Nearly." in (tmp_path / "Feedback Ada Lovelace 11.html").read_text(encoding="utf-8")
    (book := tmp_path / "grades.csv").write_text(CANVAS, encoding="utf-8")
    marker.click("marks=gradebook")
    with marker.answering(book):
        marker.click("open_gradebook")
    assert not marker.find("save_marks").isEnabled()
    marker.choose("gradebook_column", 6)
    assert marker.column("gradebook", 0) == ["Ambiguous", "Missing", "Missing", "Missing", "Filled"]
    marker.to_marks()
    marker.find("gradebook").setFocus()
    marker.write("14", "Return")
    with marker.answering(out := tmp_path / "out.csv"):
        marker.click("save_marks")
    assert out.read_text(encoding="utf-8") == CANVAS.replace(",,80", ",7.5,80").replace("B,,,", "B,,10,")


def test_the_marks_make_way_for_a_hand_in_and_come_back(marker, archive):
    marker.grade(archive)
    marker.click("open_hand_in")
    assert not marker.sees("grades") and "2 of 3" in marker.listed()
    marker.click("close_picker")
    marker.to_marks()
    marker.keys("Ctrl+2", "Ctrl+PgDown", "Ctrl+O")
    assert not marker.sees("grades") and "Hand-in of Ada" in marker.reads and "Not solved: 1" in marker.reads
    marker.click("leave_lesson")
    assert marker.sees("answers")


def test_changes_that_cannot_be_saved_are_not_lost(marker, archive):
    marker.grade(archive)
    marker.write("2", "Return", "Up")
    (path := archive.with_name("submissions.zip.marking.json")).unlink()
    path.mkdir()
    marker.write("1", "Return")
    assert "not being saved" in marker.dismiss()
    with marker.answering("Cancel"):
        marker.click("close_marks")
    path.rmdir()
    marker.click("close_marks")
    assert grade(archive, shipped()).corrections.of("ada lovelace (11)").adjustment == 1


def test_a_gradebook_waits_for_the_lessons_the_column_and_the_points(marker, archive, tmp_path):
    (book := tmp_path / "class.csv").write_text("Name\nAda Lovelace\nWei Chen\n", encoding="utf-8")
    marker.grade(archive)
    marker.click("marks=gradebook")
    with marker.answering(book):
        marker.click("open_gradebook")
    assert not marker.find("assign").isEnabled() and "started by 2 of 2" in marker.text(marker.find("assign").window())
    marker.click("assigned=errors")
    marker.click("assign")
    marker.to_marks()

    def name_the_column():
        dialog = QApplication.activeModalWidget()
        dialog.setTextValue("Lab 1")
        dialog.accept()

    QTimer.singleShot(0, name_the_column)
    marker.click("new_column")
    assert "How many points is “Lab 1” worth?" in marker.text() and not marker.find("save_marks").isEnabled()
    marker.find("gradebook_points").selectAll()
    QTest.keyClicks(marker.find("gradebook_points"), "30")
    with marker.answering(out := tmp_path / "out.csv"):
        marker.click("save_marks")
    assert out.read_text(encoding="utf-8") == "Name,Lab 1\nAda Lovelace,20\nWei Chen,30\n"


def test_the_saved_marks_have_what_another_marker_did_meanwhile(marker, archive, tmp_path):
    marker.grade(archive)
    other = grade(archive, shipped()).corrections
    other.correct("ada lovelace (11)", comment="Theirs.")
    other.save()
    marker.keys("Right")
    marker.write("Ours.", "Return")
    other.correct("wei chen", adjustment=-1)
    other.save()
    with marker.answering(out := tmp_path / "marks.csv"):
        marker.click("save_marks")
    assert "Theirs. / Ours." in out.read_text(encoding="utf-8") and "Wei Chen,2," in out.read_text(encoding="utf-8")


@pytest.mark.parametrize(("answer", "adjustment"), [("new", ""), ("submissions.zip.marking.json", "−2")])
def test_other_hand_ins_under_the_same_name_are_asked_about_once(marker, archive, tmp_path, answer, adjustment):
    earlier = grade(archive, shipped()).corrections
    earlier.correct("ada lovelace (11)", adjustment=-2)
    earlier.save()
    download(tmp_path, {"lovelaceada_11_950_a.handin": work("Ada Lovelace")})
    with marker.answering(archive):
        marker.lesson_menu("Grade a ZIP from Canvas or Moodle…")
    assert not marker.sees("grades") and not marker.find("use_marking").isEnabled()
    marker.click(f"marking={answer}")
    marker.click("use_marking")
    marker.to_marks()
    assert marker.column("student_marks", 2) == [adjustment]
    marker.click("close_marks")
    assert bool(grade(archive, shipped()).corrections.students) == bool(adjustment)


def test_a_marker_sees_which_lessons_another_marker_replaced(marker, archive):
    marker.grade(archive)
    for lesson in ("errors", list(shipped())[-1]):
        other = grade(archive, shipped())
        other.assign([lesson])
        other.corrections.save()
    marker.click("marks=answers")
    marker.click("marks=students")
    assert "The earlier choice of lessons (errors) was replaced." in marker.find("remarks").toPlainText()
