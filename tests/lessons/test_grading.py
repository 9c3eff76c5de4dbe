import csv
import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guiapp.files.problems import FileProblem
from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.lesson_run import begin
from guiapp.lessons.marking.download_grading import grade
from guiapp.lessons.marking.saving import save_marks
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.hand_in import HandIn, load_hand_in, save_hand_in
from guiapp.lessons.work.progress import load_progress, progress_path, save_progress
from guiapp.lessons.work.report import report
from tests.lessons.solved import SAMPLES, dealt, solved, with_step

pytestmark = pytest.mark.usefixtures("fixed_lessons")


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.handin")), ids=lambda path: path.name)
def test_kept_samples_open_as_hand_ins_and_as_progress_with_full_marks(path):
    hand_in = load_hand_in(path)
    marks = mark(hand_in, shipped())
    assert marks.total == 45 and all(map(all, marks.passed.values()))
    progress_path(hand_in.student).parent.mkdir()
    shutil.copy(path, progress_path(hand_in.student))
    assert load_progress(hand_in.student) == (hand_in, "")


def test_stored_verdicts_count_for_nothing():
    honest = solved("Ada", "depth")
    assert mark(with_step(honest, "depth", "choose", passed=False), shipped()).total == 3
    for forged in ({"changes": {}}, {"answer": "999"}, {"changes": {"classify.learner.max_depth": 19}}):
        assert mark(with_step(honest, "depth", "choose", **forged), shipped()).passed["depth"] == [True, False, True]


@pytest.mark.parametrize(
    "extra",
    [
        {"data.world_name": "box"},
        {"data.seed": 1},
        {"data.noise": 0},
        {"data.validation_share": 0.1},
        {"data.validation": []},
    ],
)
def test_a_state_that_changed_the_problem_gets_no_mark(extra):
    honest = solved("Ada", "challenge")
    changes = honest.lessons["challenge"].steps["small"].changes | extra
    marks = mark(with_step(honest, "challenge", "small", changes=changes), shipped())
    assert marks.passed["challenge"] == [True, False, True] and f"changes `{next(iter(extra))}`" in marks.notes[0]


def test_a_neighbours_work_under_a_new_name(tmp_path):
    copied = solved("Ada", "pruning", "errors").but(student="Bob")
    marks = mark(copied, shipped())
    assert marks.total == 0 and "another name's data" in marks.notes[0]
    save_hand_in(tmp_path / "bob.handin", copied)
    assert not grade(tmp_path, shipped()).hardest()
    assert begin(shipped()["errors"], "Bob", copied.lessons["errors"]).seed == dealt("errors", "Bob").seed
    # Even with Bob's own seed written in, Ada's numbers are not his.
    reseeded = copied.lessons["errors"].but(seed=dealt("errors", "Bob").seed)
    assert mark(copied.but(lessons={"errors": reseeded}), shipped()).total < 3


_SCALARS = (
    st.none()
    | st.booleans()
    | st.integers(-3, 30)
    | st.floats(allow_nan=False)
    | st.sampled_from(["", "L", "+", "none"])
)
_ROWS = st.lists(
    st.tuples(st.sampled_from(["", "L", "RR", "?"]), *[st.floats(allow_nan=False)] * 3).map(list), max_size=3
)
_KEYS = {
    ("tree-by-hand", "first"): ["classify.tests", "classify.tests.0", "classify.tests.0.up"],
    ("parts", "search"): ["classify.box", "classify.box.left"],
    ("parts", "space"): ["data.training", "data.validation", "data.points", "data.points.X"],
    ("versions", "ask"): ["data.ask", "data.ask.0"],
    ("pruning", "judge"): ["classify.answers", "classify.prune_step"],
}


@settings(max_examples=100)
@given(
    st.data(), st.sampled_from(list(_KEYS)), _ROWS | st.recursive(_SCALARS, lambda inner: st.lists(inner, max_size=4))
)
def test_nonsense_in_one_step_costs_only_that_step(data, place, value):
    key = data.draw(st.sampled_from(_KEYS[place]))
    spoilt = with_step(solved("Ada", place[0]), *place, changes={key: value})
    assert mark(spoilt, shipped()).passed[place[0]].count(False) <= 1
    assert "Ada" in report(spoilt, {place[0]: shipped()[place[0]]})


def test_a_class_with_damaged_and_duplicate_files(tmp_path):
    (tmp_path / "bob").mkdir()
    save_hand_in(
        tmp_path / "z early.handin",
        with_step(solved("ada ", "errors"), "errors", "true", answer="", passed=False, evidence=None),
    )
    save_hand_in(tmp_path / "ada.handin", solved("Ada", "errors", "parts"))
    save_hand_in(
        tmp_path / "bob" / "attachment.dat",
        with_step(solved("Bob", "errors"), "errors", "true", answer="1", wrong_tries=4),
    )
    save_hand_in(tmp_path / "sum.handin", with_step(solved("=1+1", "parts"), "parts", "space", wrong_tries=2))
    whole = (tmp_path / "ada.handin").read_bytes()
    shutil.copy(tmp_path / "sum.handin", tmp_path / "z renamed.handin")
    spoilt = {
        "cut.handin": whole[:300],
        "empty.handin": b"",
        "new.handin": whole.replace(b'"version":3', b'"version":9'),
        "nameless.handin": whole.replace(b'"Ada"', b'" "'),
        "essay.docx": b"PK",
    }
    for name, data in (spoilt | {"ada.handin.html": b"<p>", ".DS_Store": b""}).items():
        (tmp_path / name).write_bytes(data)

    grades = grade(tmp_path, shipped())
    assert [problem.split("”")[0][1:] for problem in grades.problems] == sorted(spoilt)
    assert "“z renamed.handin” has this name too" in grades.students[0].file_notes[0]
    assert "“z early.handin” has this name too" in grades.students[1].file_notes[0]
    assert [(each.question.step.id, each.unsolved, each.wrong_tries) for each in grades.hardest()] == [
        ("true", 1, 4),
        ("space", 0, 2),
    ]
    save_marks(tmp_path / "marks.csv", grades)
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[:7] for row in csv.reader(file)] == [
            ["student", "marks", "out of", "errors (of 3)", "parts (of 3)", "explanations", "file"],
            ["'=1+1", "3", "45", "0", "3", "3", "sum.handin"],
            ["Ada", "6", "45", "3", "3", "6", "ada.handin"],
            ["Bob", "2", "45", "2", "0", "3", "bob/attachment.dat"],
        ]
    with pytest.raises(FileProblem):
        save_marks(tmp_path / "ada.handin", grades)


def test_the_report_keeps_a_students_words_as_text():
    page = report(with_step(solved("<i>Ada</i>", "errors"), "errors", "true", words="<script>x</script>"), shipped())
    assert "&lt;script&gt;x" in page and "<script" not in page and "<i>" not in page
    assert "Steps solved: 3." in page and "3 of 3" in page and "Maximum depth: no limit" in page


def test_two_windows_keep_each_others_progress():
    whole = solved("Ada", "errors")
    save_progress(whole)
    save_progress(solved("ADA", "parts"))
    save_progress(with_step(whole, "errors", "true", passed=False, changes={}, evidence=None))
    assert mark(load_progress("Ada")[0], shipped()).total == 6 and not load_progress("Bob")[0].lessons


def test_damaged_progress_is_kept_and_told_of():
    save_progress(solved("Ada", "errors"))
    path = progress_path("Ada")
    path.write_bytes(cut := path.read_bytes()[:200])
    progress, news = load_progress("Ada")
    save_progress(progress)
    assert not progress.lessons and "stops before its end" in news
    assert [kept.read_bytes() for kept in path.parent.glob("*.unread")] == [cut]


def test_work_that_would_not_open_never_replaces_work_that_does(tmp_path):
    save_hand_in(path := tmp_path / "a.handin", HandIn(student="Ada"))
    with pytest.raises(FileProblem):
        save_hand_in(path, with_step(solved("Ada", "errors"), "errors", "true", words="x" * 6000))
    assert json.loads(path.read_bytes())["lessons"] == {}


def test_work_on_an_earlier_edition_is_checked_afresh_and_keeps_its_words():
    earlier = with_step(solved("Ada", "errors"), "errors", "true", answer="1")
    work = earlier.lessons["errors"].but(edition="older")
    assert "has changed since" in mark(earlier.but(lessons={"errors": work}), shipped()).notes[-1]
    steps = begin(shipped()["errors"], "Ada", work).steps.values()
    assert [(step.passed, step.words) for step in steps] == [
        (True, "Because."),
        (False, "Because."),
        (True, "Because."),
    ]
