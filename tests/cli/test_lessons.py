import json
import subprocess
import sys

import pytest

from guiapp.cli.main import main
from guiapp.lessons.catalogue.library import load_lesson, shipped
from guiapp.lessons.exercises.student_seeds import assign
from guiapp.lessons.marking.download_grading import grade
from guiapp.lessons.work.hand_in import HandIn, save_hand_in
from tests.lessons.archives import CANVAS, download, work
from tests.lessons.solved import OWN_LESSON, dealt, solved, solved_lesson

pytestmark = pytest.mark.usefixtures("fixed_lessons")


def test_lessons_lists_them_without_qt(capsys):
    code = (
        "import sys; from guiapp.cli.main import main; main(['lessons', '--json']); assert 'PySide6' not in sys.modules"
    )
    listed = json.loads(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)
    assert {each["id"] for each in listed} >= shipped().keys() and all(each["title"] for each in listed)
    assert main(["lessons"]) == 0 and "Reduced-error pruning" in capsys.readouterr().out


def test_answers_are_that_students_own(capsys):
    assert main(["answers", "ada", "errors"]) == 0
    assert f"Answer   {dealt('errors', 'Ada').solutions[1].answer}".replace("\u00a0", " ") in capsys.readouterr().out
    assert main(["answers", "Ada", "nope"]) == 1 and "Choose from errors" in capsys.readouterr().err


def test_check_lesson(tmp_path, capsys):
    (good := tmp_path / "good.toml").write_text(OWN_LESSON, encoding="utf-8")
    (bad := tmp_path / "bad.toml").write_text(OWN_LESSON.replace("leaves <=", "leafs <="), encoding="utf-8")
    assert main(["check-lesson", str(bad), str(good), "--students", "3"]) == 1
    said = capsys.readouterr()
    assert "“good.toml” works for all 3 students" in said.out
    assert "“bad.toml”, step 1 (“shallow”), field `try.goals.1.need`" in said.err


@pytest.mark.parametrize(
    "check",
    [
        'question = { ask = "What?", answer = "training_error" }',
        'claims = ["training_error >= 0"]\nquestion = { ask = "What?", answer = "positives" }',
        'controls = ["data.examples"]\n[step.try]\ntext = "Go."\nsolution.data.examples = 50\n'
        'goals = [{ need = "training_error < 0.1", hint = "No." }]',
    ],
)
def test_check_lesson_says_that_a_carried_learner_is_not_run(tmp_path, capsys, check):
    scene = 'scene.classify.learner = { model = "mine.py", source = "def fit(X, y): 1 / 0" }'
    text = f'id = "own"\ntitle = "Own"\n[[step]]\nid = "a"\ntitle = "A"\ntext = "Look."\n{scene}\n{check}'
    (path := tmp_path / "own.toml").write_text(text, encoding="utf-8")
    assert main(["check-lesson", str(path)]) == 1
    said = capsys.readouterr().err
    assert "step 1 (“a”): the scene carries a learner file" in said and "seed" not in said


def test_grade_with_the_instructors_own_lesson(tmp_path, capsys):
    (own := tmp_path / "own.toml").write_text(OWN_LESSON, encoding="utf-8")
    save_hand_in(
        tmp_path / "a.handin", HandIn(student="Ada", lessons={"own": solved_lesson(assign(load_lesson(own), "Ada"))})
    )
    save_hand_in(tmp_path / "b.handin", solved("Bob\x1b[2J", "errors"))
    (tmp_path / "c.handin").write_text("{", encoding="utf-8")
    assert main(["grade", str(tmp_path)]) == 0
    said = capsys.readouterr()
    assert "Lesson own is unknown" in said.out and "--lessons" in said.err and "\x1b" not in said.out
    assert main(["grade", str(tmp_path), "--lessons", str(tmp_path), "--csv", str(tmp_path / "marks.csv")]) == 0
    assert "Not marked:\n  “c.handin” is damaged" in capsys.readouterr().out
    assert "Ada,1,46,0,1,1,a.handin," in (tmp_path / "marks.csv").read_text(encoding="utf-8-sig")


def test_grade_names_what_is_wrong_with_a_folder(tmp_path, capsys):
    for folder, said in ((tmp_path / "none", "does not exist"), (tmp_path, "There is no hand-in")):
        assert main(["grade", str(folder)]) == 1 and said in capsys.readouterr().err


def test_from_an_archive_to_a_gradebook_and_feedback(tmp_path, capsys):
    path = download(tmp_path, {"lovelaceada_11_901_a.handin": work("Ada Lovelace", 2), "w.handin": work("Wei Chen")})
    (book := tmp_path / "grades.csv").write_text(CANVAS, encoding="utf-8")
    corrections = grade(path, shipped()).corrections
    corrections.correct("ada lovelace (11)", "errors/true", mark=0.25, comment="Nearly.")
    corrections.save()
    out, pages = tmp_path / "out.csv", tmp_path / "pages"
    command = ["grade", str(path), "--assigned", "errors", "--gradebook", str(book), "--csv", str(out)]
    assert main(command) == 1 and "“Lab 1 (5501)”. Name it with --column" in capsys.readouterr().err
    assert not out.exists()
    assert main([*command, "--column", "Lab 1", "--feedback", str(pages)]) == 0
    said = capsys.readouterr().out
    assert "Ambiguous:\n  Wei Chen" in said and "Missing:\n  Baker, Bob (12)" in said and "Test" not in said
    assert out.read_text(encoding="utf-8") == CANVAS.replace(",,80", ",7.5,80")
    assert "Nearly." in (pages / "Feedback Ada Lovelace 11.html").read_text(encoding="utf-8")
    for wrong in (["--csv", str(path)], ["--assigned", ","], ["--points", "3"], [*command[4:], "--points", "nan"]):
        assert main(["grade", str(path), *wrong]) == 1
