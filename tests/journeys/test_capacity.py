import csv
import html
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.lessons.catalogue.library import load_lesson
from guiapp.lessons.exercises.student_seeds import assign
from guiapp.lessons.work.grading import mark
from guiapp.lessons.work.progress import load_progress
from guiapp.model import NaiveBayes, NearestNeighbours
from guiapp.model.core.learner import CannotFit
from guiapp.session.capacity.state import EXPERIMENTS, CapacityState
from guiapp.session.document import Document
from guiapp.ui.features.export.reports import report_job
from guiapp.ui.theme import apply_theme
from tests.journeys.filing_user import FilingUser
from tests.journeys.user import RIGHT, settle
from tests.lessons.student import Student


@pytest.fixture
def user(new_user):
    return FilingUser(new_user(Document(page="capacity", capacity=CapacityState(trials=200))))


def turn_to(user, experiment):
    user.click(f"capacity.experiment={experiment}")
    return user.page.view


def said(user, name="verdict"):
    return user.text(user.find(name))


def figures(view):
    return [figure.value.text().replace("\u00a0", " ") for figure in view.figures]


def test_the_pictures_follow_a_drag_and_say_why(user):
    view, board = user.page.view, user.find("board")
    user.click("capacity.space=box")
    user.click("on_a_grid")
    assert figures(view) == ["10", "6", "16"]
    user.drag_pixels(view.gallery, [view.gallery.pixel_of(0b1001)])
    assert "Any box around A and D also holds" in said(user, "why")
    corners = user.document.capacity.points
    for corner, place in zip(corners[:3], [(15, 28), (28, 16), (2, 14)], strict=True):
        user.drag(board, corner, place)
    user.drag(board, corners[3], (16, 2), release=False)
    assert "Boxes shatter these 4 points" in said(user) and None not in view.gallery.pictures.regions
    user.keys("Esc")
    assert user.document.capacity.points[3] == corners[3]
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.document.capacity.points == corners


def test_points_are_added_removed_and_labelled_on_the_plane(user):
    view, board = user.page.view, user.find("board")
    user.drag(board, (7, 22), (22, 25))
    assert len(set(user.document.capacity.points)) == 4
    user.drag(board, (7, 22), button=RIGHT)
    assert figures(view)[0] == "8"
    user.click("in_a_row")
    assert figures(view)[0] == "6" and "B lies between A and C" in said(user, "why")
    user.drag(board, user.document.capacity.points[0])
    assert "A line gives this labelling" in said(user, "why")
    for x in range(1, 30, 4):
        user.drag(board, (x, 3 + x % 3))
    assert len(user.document.capacity.points) == 10 and not user.find("add_point").isEnabled()
    user.click("on_a_circle")
    assert figures(view) == ["92", "932", "1,024"]
    user.click("forward_pictures")
    assert "IMPOSSIBLE LABELLINGS 65 TO 128 OF 932" in user.text()
    view.gallery.setFocus(Qt.FocusReason.TabFocusReason)
    user.keys("Left")
    assert view.plot.result.labelling == view.plot.result.impossible[63]


def test_both_sides_of_the_game(user):
    view, board = turn_to(user, "game"), user.find("board")
    assert "The program wins" in said(user)
    user.drag(board, (15, 15), (15, 25))
    assert "You win" in said(user) and "at least 3" in said(user)
    user.click("add_point")
    assert "every set fails" in said(user)
    user.click("capacity.role=label")
    assert "The program answers with a line" in said(user) and not user.sees("add_point")
    result = view.plot.result
    user.drag(board, result.X[0], (0, 0))
    assert (view.plot.result.X == result.X).all()
    for point in range(4):
        if result.impossible[0] >> point & 1:
            user.drag(board, result.X[point])
    assert "You win" in said(user) and "less than 4" in said(user)
    user.slide("capacity.game_size", 3)
    assert "You cannot win" in said(user)


def test_the_growth_curves_part_at_the_vc_dimension(user):
    view = turn_to(user, "growth")
    user.click("capacity.space=box")
    for name in ("add_point", "add_point", "best_places"):
        user.click(name)
    assert figures(view) == ["49", "49", "57", "64"]
    every, sauer, most, yours = (series.y for series in view.chart.series)
    assert (most[:4] == every[:4]).all() and (most[4:] < sauer[4:]).all() and (sauer[4:] < every[4:]).all()
    assert (yours <= most[:6]).all()


def test_the_vc_bound_is_far_above_the_measured_gap(user):
    view = turn_to(user, "vc")
    user.click("capacity.vc_space=stump")
    assert view.formula.sources[-1] == "= 0.4507" and "in 0 of 200 trials" in said(user)
    measured, finite, vc = (series.y for series in view.chart.series)
    assert (measured < finite).all() and (finite < vc).all()
    user.click("worst_trial")
    trial = view.trial.trial
    assert trial.true_error - trial.training_error == pytest.approx(view.run.histogram.values.max())
    user.drag(view.chart, (50, 0.1))
    assert "vacuous" in said(user)


def test_an_empty_strip_is_found_and_grows_rare(user):
    view = turn_to(user, "strips")
    user.click("find_empty_strip")
    assert 0 in [count for _, count in view.trial.trial.strips] and "176 examples, and you have fewer" in said(user)
    user.slide("capacity.strips_m", 500)
    assert "enough" in said(user) and not user.find("find_empty_strip").isEnabled()
    assert view.trial.trial.true_error < 0.1


def test_any_learner_is_fitted_to_noise(user, monkeypatch):
    view = turn_to(user, "noise")
    real, shuffled = view.charts[0].series
    user.drag(view.charts[0], (shuffled.x[-1], 0.2))
    assert "fits pure noise" in said(user) and (real.y[3:8] < shuffled.y[3:8]).all()
    user.click("reshuffle")
    assert view.charts[0].series[1].y.tolist() != shuffled.y.tolist()
    user.window.workspace.set("capacity.learner", NaiveBayes(), "Learner")
    settle()
    assert "little of the noise" in said(user) and "only one size" in view.charts[0].message

    def refuse(*arguments):
        raise CannotFit("Too many points.")

    monkeypatch.setattr(NearestNeighbours, "sweep", refuse)
    user.window.workspace.set("capacity.learner", NearestNeighbours(), "Learner")
    settle()
    assert "Too many points." in said(user) and figures(view) == ["–"] * 3


def test_the_curve_goes_wild_and_calms_and_ridge_removes_the_peak(user):
    view = turn_to(user, "descent")
    user.slide("capacity.terms", 20)
    assert view.fit.training == 0 and view.fit.true > 1e4 and view.fit.norm > 100
    user.drag(view.errors, (1000, 1))
    assert view.fit.terms == 1000 and view.fit.true < 0.3 and "depends on the kind of terms" in said(user)
    user.slide("capacity.ridge", 0.1)
    assert view.errors.series[1].y[3:].max() < 0.15


def test_every_experiment_is_saved_exported_and_fits_the_smallest_window(user, tmp_path):
    user.drag(user.find("board"), (15, 15))
    with user.answering(tmp_path / "labellings.csv"):
        user.menu("Export", "Labellings as CSV…")
    rows = list(csv.reader((tmp_path / "labellings.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 33 and sum(row[-1] == "yes" for row in rows) == len(user.page.view.plot.result.possible)
    apply_theme("projector")
    for experiment, _ in EXPERIMENTS:
        view = turn_to(user, experiment)
        assert user.window.size().toTuple() == (1280, 680)
        assert all(figure.isVisible() and figure.height() >= 100 for figure in user.page.views().values())
        assert view.verdict.body.heightForWidth(view.verdict.body.width()) <= view.verdict.body.height()
        report = report_job(user.page)().decode()
        assert report.count("<img") == len(user.page.views()) and html.escape(view.verdict.title.text()) in report
        save_lab(tmp_path / "work.lab", user.document)
        assert load_lab(tmp_path / "work.lab") == user.document


def test_every_experiment_serves_in_a_lesson(user):
    path, student = Path(__file__).with_name("capacity_lesson.toml"), Student(user)
    lesson = load_lesson(path)
    dealt = assign(lesson, "Ada")
    assert {each.scene.capacity.experiment for each in dealt.exercises} == {key for key, _ in EXPERIMENTS}
    student.open(path)
    student.type("student", "Ada")
    student.click("start")
    student.come_back()
    for exercise, solution in zip(dealt.exercises, dealt.solutions, strict=True):
        student.click("check")
        assert student.hint
        match exercise.step.id:
            case "shatter":
                student.drag(student.find("board"), (15, 15), (15, 25))
            case "game":
                for point, place in enumerate(student.page.view.plot.result.X):
                    if solution.changes["capacity.game_labels"] >> point & 1:
                        student.drag(student.find("board"), place)
            case "growth":
                student.drag(student.find("board"), (1, 1))
                assert student.document.capacity.points == exercise.scene.capacity.points
                student.carry_out(solution.changes)
            case _:
                student.carry_out(solution.changes)
        student.click("check")
        assert "✓ Solved" in student.reads, student.hint
        assert student.window.size().toTuple() == (1280, 680)
        student.click("next_step")
    assert mark(load_progress("Ada")[0], {lesson.id: lesson}).passed == {lesson.id: [True] * len(EXPERIMENTS)}
