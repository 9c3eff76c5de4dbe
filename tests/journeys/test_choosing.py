import json

import numpy as np
import pytest

from guiapp.cli.main import main
from guiapp.files.formats.lab import load_lab, save_lab
from guiapp.files.importing.opening import example_dataset
from guiapp.model import AxisTree
from guiapp.model.core.registry import LEARNERS
from guiapp.session.document import Document, first_scene
from guiapp.session.paths import put
from guiapp.session.text.phrases import percent
from guiapp.ui.features.lessons.controls import lesson_control
from tests.journeys.user import settle

PAGES = [("classify", "data", "classify.learner.max_depth"), ("regression", "regression", "regression.degree")]


def figure(user):
    found = user.find("figure=test")
    return found.caption.text(), found.value.text()


@pytest.mark.parametrize(("page", "owner", "size"), PAGES)
def test_the_looks_are_counted_and_never_forgotten(new_user, tmp_path, page, owner, size):
    user = new_user(first_scene().but(page=page))
    plane = user.page.views()["plane"]
    assert not user.sees("figure=test")
    user.unfold()
    user.slide(f"{owner}.test_share", 0.2)
    assert "sealed" in figure(user)[0] and figure(user)[1] == "–" and not plane.marks("test")
    user.slide(size, 4)
    user.click("open_test")
    first = figure(user)
    assert first[0] == "Test error, fair: 1 look" and "95 % interval" in user.text() and plane.marks("test")
    user.slide(size, 1)
    assert figure(user)[0] == "Test error, no longer fair: 2 looks"
    user.keys("Ctrl+Z")
    assert figure(user) == ("Test error, no longer fair: 2 looks", first[1])
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z")
    save_lab(tmp_path / "a.lab", user.window.workspace.document)
    user = new_user(load_lab(tmp_path / "a.lab"))
    plane = user.page.views()["plane"]
    user.click("open_test")
    assert figure(user)[0] == "Test error, no longer fair: 3 looks" and not user.sees("open_test")
    user.click("new_sample")
    assert "sealed" in figure(user)[0] and not plane.marks("test")


def test_opening_leaves_a_pruning_where_it_is(new_user):
    document = put(put(first_scene(), "data.test_share", 0.2), "classify.activity", "prune")
    user = new_user(put(document, "classify.prune_step", 5))
    user.click("open_test")
    assert user.document.classify.prune_step == 5 and figure(user)[0].endswith("fair: 1 look")


def test_compare_spends_one_look_on_all_its_panels(new_user):
    user = new_user(put(first_scene(), "data.test_share", 0.2).but(page="compare"))
    table, test = user.page.table, user.document.data.test
    assert [row["test"].text() for row in table.cells] == ["sealed"] * 3
    user.click("open_test")
    for row, panel in zip(table.cells, user.page.panels, strict=True):
        assert row["test"].text().startswith(percent(panel.outcome.hypothesis.error(test.X, test.y)))
    assert "are fair: 1 look" in table.long_note.text()
    user.choose("compare.preset", "depths")
    assert "no longer fair: 5 looks" in user.text()  # Depth 12 is the unpruned tree again.


@pytest.mark.parametrize(("page", "owner", "size"), PAGES)
def test_watching_the_folds_builds_the_mean(new_user, page, owner, size):
    user = new_user(first_scene().but(page=page))
    user.click(f"{page}.activity=choose")
    user.slide(f"{page}.choosing.folds", 3)
    panel, held = user.find("cross_validation_plot").parent().parent(), []
    user.click("first")
    for fold, error in enumerate(panel.folds.errors, 1):
        user.click("forward")
        shown = user.page.middle if page == "classify" else user.page.single
        caption, value = (
            each.text() for each in (shown.figures["validation"].caption, shown.figures["validation"].value)
        )
        assert caption == f"Error on fold {fold}" and panel.message.title.text().endswith(value)
        assert panel.row.marks("folds")[1].places[-1, 0] == error
        held += shown.plane.marks("activity" if page == "classify" else "fold")[0].places.tolist()
    assert sorted(held) == sorted(user.window.workspace.get(owner).points.X.tolist())
    user.click("forward")
    assert panel.row.marks("folds")[-1].value == pytest.approx(np.mean(panel.folds.errors))

    user.click(f"{page}.choosing.study")
    assert "100 fresh samples" in user.text() and len(user.page.views()) == 3
    assert sum("istic by" in getattr(mark, "text", "") for mark in panel.errors.marks("ways")) == 3


@pytest.mark.parametrize(("page", "owner", "size"), PAGES)
def test_the_star_of_the_folds_makes_the_validation_error_optimistic(new_user, page, owner, size):
    user = new_user(put(put(first_scene().but(page=page), size, 12), f"{page}.activity", "choose"))
    chart = user.find("cross_validation_plot")
    assert "Validation, optimistic" not in user.text()
    user.drag(chart, chart.marks("best")[-1].places[0])
    assert "Validation, optimistic" in user.text()


def test_every_learner_with_a_size_can_take_a_choice(new_user):
    user = new_user(put(first_scene(), "data.examples", 40))
    for key, kind in LEARNERS.items():
        user.window.workspace.set("classify.learner", kind(), "Learner")
        settle()
        assert user.sees("classify.activity=choose") == bool(kind().size_setting), key
        if kind().size_setting:
            user.click("classify.activity=choose")
            size = user.page.activity.panel.folds.curve.within_one_error
            user.click("take=within_one_error")
            assert user.document.classify.learner.size == size and len(user.document.data.training) == 40
            assert user.page.activity.panel.folds.curve.within_one_error == size
            assert user.window.minimumSizeHint().width() <= 1280 and user.window.minimumSizeHint().height() <= 680


def test_the_window_and_fit_choose_and_judge_alike(new_user, tmp_path, capsys):
    document = put(Document(data=example_dataset("penguins")), "classify.learner", AxisTree())
    save_lab(tmp_path / "penguins.lab", document)
    user = new_user(document)
    user.unfold()
    user.slide("data.test_share", 0.2)
    user.click("classify.activity=choose")
    user.click("take=best")
    user.click("open_test")
    assert not main(["fit", str(tmp_path / "penguins.lab"), "--test", "0.2", "--choose", "cross-validation", "--json"])
    found = json.loads(capsys.readouterr().out)
    assert found["settings"]["max_depth"] == user.document.classify.learner.max_depth is not None
    assert figure(user) == ("Test error, fair: 1 look", percent(found["test_error"]))


@pytest.mark.parametrize("page", ["classify", "regression"])
def test_a_test_file_is_sealed(new_user, tmp_path, monkeypatch, page):
    user = new_user(first_scene().but(page=page))
    before, path = user.document.data_on_show, tmp_path / "test.csv"
    path.write_text("t,x,weight,colour,label\n1,0.5,900,0.5,Sweet\n2,0.7,20,0.1,Not sweet\n", encoding="utf-8")
    for module in ("importer", "pair"):
        monkeypatch.setattr(f"guiapp.ui.features.files.{module}.ask_open", lambda *_: path)
    next(each for each in user.window.menus["File"].actions() if "&test file" in each.text()).trigger()
    settle()
    data = user.document.data_on_show
    assert data.test.X[:, 1].tolist() == ([900, 20] if page == "classify" else [1, 2])
    assert (data.points, data.frame) == (before.points, before.frame) and "sealed: 2 points" in figure(user)[0]
    user.click("open_test")
    assert user.page.views()["plane"].view.contains(data.test.X).all()


def test_any_control_that_sets_the_starred_size_marks_it(user):
    slider = lesson_control(user.window.workspace, "classify.learner.max_depth")
    user.page.sidebar.layout().addWidget(slider)
    settle()
    user.slide(slider, user.find("size_plot").curve.best)
    assert "Validation, optimistic" in user.text()
    user.unfold()
    user.click("classify.learner.size_by=alpha")
    assert "Validation, optimistic" in user.text()
