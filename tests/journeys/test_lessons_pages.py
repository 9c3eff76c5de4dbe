"""The page beside a lesson says what it shows."""

from guiapp.ui.plots.canvas.marks import Text
from tests.lessons.student import Student


def test_beside_work_by_hand_the_curves_are_said_to_be_the_learners(user):
    student = Student(user)
    student.start("Ada", "parts")
    assert "automatic learner" in student.find("whose_curves").text() and student.sees("whose_curves")
    student.click("step=3")
    assert not student.sees("whose_curves")


def test_with_no_validation_points_the_best_depth_by_true_error_is_written_on_its_plot(user):
    student = Student(user)
    student.start("Ada", "depth")
    student.click("step=3")
    student.predict(3)
    student.solve()
    best = student.exercise.facts(student.exercise.solve().changes).value("best_true_size")
    assert [mark.text for mark in student.called("size_plot").marks("best") if isinstance(mark, Text)] == [str(best)]


def test_the_next_example_stays_on_show_with_the_version_space(user):
    student = Student(user)
    student.start("Ada", "versions")
    student.click("step=4")
    student.miss()
    keys = student.find("plane").keys
    assert {"validation", "G"} <= {key.text for key in keys}
