"""Nothing that a marker types is lost, whatever another marker does."""

import csv
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from guiapp.lessons.catalogue.library import shipped
from guiapp.lessons.marking import marking_file
from guiapp.lessons.marking.download_grading import grade
from guiapp.lessons.marking.saving import save_marks
from tests.lessons.archives import download, work

pytestmark = pytest.mark.usefixtures("fixed_lessons")

FIELDS = [("", "comment"), ("", "adjustment"), ("", "identity"), ("errors/true", "comment"), ("errors/true", "mark")]


@pytest.fixture
def archive(tmp_path):
    return download(tmp_path, {"a.handin": work("Ada"), "b.handin": work("Bob")})


def value_of(grades, student, place, name):
    correction = grades.corrections.of(student)
    return getattr(correction.steps.get(place) if place else correction, name, None)


@pytest.mark.parametrize("seed", range(12))
def test_what_each_marker_last_typed_survives_or_is_shown_as_replaced(archive, tmp_path, seed):
    chance, typed = random.Random(seed), {}
    windows = [grade(archive, shipped(), ["errors"]) for _ in range(2)]
    for turn in range(1, 41):
        who, action = chance.randrange(2), chance.choice(["type", "type", "type", "save", "reload", "export"])
        grades = windows[who]
        if action == "type":
            student, (place, name) = chance.choice(["ada", "bob"]), chance.choice(FIELDS)
            value = f"<{turn}>" if name in ("comment", "identity") else chance.choice([0.25, 0.5, 0.75])
            if chance.random() < 0.15:
                value = {"mark": None, "adjustment": 0.0}.get(name, "")
            grades.corrections.correct(student, place, **{name: value})
            typed[who, student, place, name] = value
        elif action == "save":
            grades.corrections.save()
        else:
            grades.reload()
        if action == "export":
            save_marks(tmp_path / "marks.csv", grades)
    for grades in windows:
        grades.corrections.save()

    for grades in (*windows, grade(archive, shipped(), ["errors"])):
        grades.reload()
        save_marks(tmp_path / "marks.csv", grades)
        with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
            notes = {row["student"].lower(): row["notes"] for row in csv.DictReader(file)}
        for (_, student, place, name), value in typed.items():
            now = value_of(grades, student, place, name)
            if value and now != value and not (name == "comment" and value in (now or "")):
                earlier = [note for note in notes[student].split("The earlier ") if note.startswith(name)]
                assert any(str(value) in note and ("errors/true" in note) == bool(place) for note in earlier)


def test_two_comments_at_once_are_joined_and_ones_own_second_thoughts_leave_no_note(archive):
    first, second = (grade(archive, shipped()) for _ in range(2))
    for grades, comment, adjustment in ((first, "Draft.", -3), (first, "Clear.", -2), (second, "Late.", -1)):
        grades.corrections.correct("ada", comment=comment, adjustment=adjustment)
        grades.corrections.save()
    assert first.reload() and first.corrections.of("ada").comment == "Clear. / Late."
    assert first.notes(first.students[0]) == ["The earlier adjustment −2 was replaced."]


def test_markers_who_save_at_the_same_moment_take_turns(archive):
    def mark(corrections, name):
        for count in range(15):
            corrections.correct(f"{name} {count}", adjustment=1)
            corrections.save()

    with ThreadPoolExecutor() as pool:
        list(pool.map(mark, [grade(archive, shipped()).corrections for _ in "ab"], "ab"))
    assert len(grade(archive, shipped()).corrections.students) == 30


def test_a_lock_from_a_crash_does_not_stop_the_saving(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(marking_file, "_LOCK_SECONDS", 0.01)
    (lock := tmp_path / ".marking.json.lock").touch()
    grades = grade(archive, shipped())
    grades.assign(["errors"])
    grades.corrections.save()
    assert grade(archive, shipped()).assigned == ("errors",) and not lock.exists()


@pytest.mark.parametrize("has_seen_ours", [False, True])
def test_lessons_that_another_marker_replaces_are_shown_as_replaced(archive, has_seen_ours):
    first, second, third = list(shipped())[:3]
    ours, theirs = grade(archive, shipped()), grade(archive, shipped())
    for lessons in ([third], [first, second]):
        ours.assign(lessons)
        ours.corrections.save()
    assert not ours.lesson_notes
    if has_seen_ours:
        theirs.reload()
    for lessons in ([second, first], [third]):
        theirs.assign(lessons)
    theirs.corrections.save()
    assert ours.reload() and ours.assigned == (third,)
    assert ours.lesson_notes == [f"The earlier choice of lessons ({second}, {first}) was replaced."]
    assert grade(archive, shipped()).lesson_notes == ours.lesson_notes
