"""A student revises: solved steps, practice and its weak topics."""

import pytest
from PySide6.QtCore import Qt

from guiapp.lessons.practice import Topic, load_topics, save_topics
from guiapp.lessons.work.progress import last_student, progress_path, save_progress
from tests.lessons.solved import solved
from tests.lessons.student import Student


class Reviser(Student):
    @property
    def drawn(self):
        return self.window.lessons.classroom.unmarked.drawn

    def tick(self, key):
        picker = self.find("practice_picker")
        picker.list.setCurrentItem(picker.items[key])
        self.keys("Space", on=picker.list)

    def practise(self, *keys):
        self.lesson_menu("Practise…")
        self.click("tick_none")
        for key in keys:
            self.tick(key)
        self.click("practise")
        self.come_back()


@pytest.fixture
def student(user):
    return Reviser(user)


def test_practice_needs_no_name_works_out_a_miss_and_gives_the_users_work_back(student):
    own = student.document
    student.practise("pruning")
    first = student.drawn
    assert student.document.data.points.split(0)[1].y.size == 0 and first.worked.lines[0] not in student.reads
    student.click("check")
    assert "Now type" in student.hint and not load_topics()
    student.answer("987")
    student.click("check")
    assert all(line in student.reads for line in first.worked.lines) and "too high" in student.hint
    assert student.document.data.points.split(0)[1].y.size > 50
    student.click("new_data")
    assert student.drawn.words != first.words and "0 of 1 right" in student.reads
    student.answer(student.drawn.solution.answer)
    student.keys("Return")
    assert "✓ Right" in student.reads and load_topics() == {"pruning": Topic((False, True))}
    student.click("leave_lesson")
    assert student.document == own and not last_student()


def test_a_task_can_be_practised_and_asking_to_be_shown_is_a_miss(student):
    student.practise("polynomials")
    student.carry_out(student.drawn.solution.changes)
    student.click("check")
    student.click("new_data")
    student.click("show_me")
    assert student.document.regression.degree == student.drawn.solution.changes["regression.degree"]
    assert "One way to do it" in student.reads and load_topics() == {"polynomials": Topic((True, False))}


def test_weak_topics_are_shown_ticked_and_forgotten(student):
    save_topics({"examples": Topic((False, False)), "errors": Topic((True,)), "gone": Topic((False,))})
    student.click("lessons")
    student.click("open_practice")
    student.click("tick_weak")
    items = student.find("practice_picker").items
    assert [key for key, item in items.items() if item.checkState(0) == Qt.CheckState.Checked] == ["examples"]
    assert [items["examples"].text(at) for at in (1, 2)] == ["0 of 2 right", "Weak topic"]
    student.click("practise")
    student.come_back()
    student.click("topics")
    student.click("forget_answers")
    student.click("close_picker")
    student.come_back()
    student.click("show_me")
    assert load_topics() == {"examples": Topic((False,))}


def test_practice_leaves_an_open_marked_question_and_the_progress_as_they_were(student):
    student.start("Ada", "examples")
    student.click(f"step={len(student.exercise.lesson.steps)}")
    marked = student.exercise
    student.click("leave_lesson")
    saved = progress_path("Ada").read_bytes()
    student.practise("examples")
    assert student.drawn.exercise.seed != marked.seed
    student.answer(student.drawn.solution.answer)
    student.click("check")
    assert progress_path("Ada").read_bytes() == saved
    student.start("Ada", "examples")
    student.click(f"step={len(marked.lesson.steps)}")
    assert student.exercise.draw == marked.draw and "0 of 2 right." in student.reads


def test_a_solved_step_keeps_its_text_and_question_and_the_list_says_what_a_lesson_builds_on(student):
    save_progress(solved("Ada", "examples"))
    student.start("Ada", "examples")
    for number in range(1, len(student.exercise.lesson.steps) + 1):
        student.click(f"step={number}")
        words = student.window.lessons.classroom.run.opened.words
        assert all(text.replace("\u00a0", " ") in student.reads for text in (words.text, words.task, words.question))
    student.click("next_step")
    student.click("practise_lesson")
    assert student.drawn.exercise.lesson.id == "examples"
    student.window.lessons.classroom.choose("hoeffding")
    assert "“How many examples are enough?” ✓" in student.text(student.find("picker"))


def test_the_plane_is_large_when_a_page_with_a_warning_is_uncovered(student):
    student.window.resize(1280, 680)
    student.practise("oblique")
    student.click("show_me")
    assert student.find("warnings").height() < 60 and student.find("plane").height() > 350
