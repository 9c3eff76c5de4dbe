import re
import runpy
import threading

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from guiapp.cli.main import main
from guiapp.files.formats.lab import save_lab
from guiapp.files.tables import Choice, labelled, read_table
from guiapp.model.progress import checkpoint
from guiapp.session.classify.analysis import analyse
from guiapp.session.document import PAGES
from guiapp.ui.features.export.curves import curves_of, has_curves
from guiapp.ui.features.export.figures import figure_of
from guiapp.ui.features.export.formats import image_of, svg_of
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.bounds.page import VIEWS
from guiapp.ui.theme import apply_theme, theme
from tests.journeys.filing_user import FilingUser
from tests.journeys.user import LEFT, settle


@pytest.fixture
def user(new_user):
    return FilingUser(new_user())


def export(user, path, *items):
    with user.answering(path):
        user.menu("Export", *items)
    return path


def greys(image):
    image = image.convertToFormat(QImage.Format.Format_Grayscale8)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)
    return rows[:, : image.width()].astype(float)


def test_an_edit_does_not_change_a_figure_that_waits_to_be_drawn(user):
    figure = figure_of(user.page, "plane")
    before = image_of(figure, 1)
    user.drag(user.page.plane, (0.1, 20), (0.9, 20))
    assert image_of(figure, 1) == before != image_of(figure_of(user.page, "plane"), 1)


def test_a_figure_is_the_command_lines_whatever_the_theme_the_size_and_the_pointer(user, tmp_path):
    save_lab(tmp_path / "scene.lab", user.document)
    assert main(["fit", str(tmp_path / "scene.lab"), "--figure", str(tmp_path / "plain.png")]) == 0
    apply_theme("dark")
    user.window.resize(1500, 900)
    plane = user.find("plane")
    user.keys("Left", on=plane)
    user.move(plane, (0.5, 100))
    assert plane.marks("tool") and plane.marks("crosshair")
    with user.answering(tmp_path / "window"):
        user.keys("Ctrl+E")
    exported = QImage(str(tmp_path / "window.png"))
    assert exported == QImage(str(tmp_path / "plain.png"))
    assert exported.pixelColor(1, 1).name() == "#ffffff" and theme().name == "dark"
    assert user.news == "Exported “window.png”."


@pytest.mark.parametrize("name", ["plane", "diagram", "size_plot"])
def test_twice_the_size_has_the_same_layout(user, name):
    figure = figure_of(user.page, name)
    once, twice = greys(image_of(figure, 1)), greys(image_of(figure, 2))
    assert twice.shape == (2 * once.shape[0], 2 * once.shape[1])

    def blocks(pixels, side):
        rows, columns = np.array(pixels.shape) // side
        return pixels[: rows * side, : columns * side].reshape(rows, side, columns, side).mean(axis=(1, 3))

    assert np.corrcoef(blocks(once, 8).ravel(), blocks(twice, 16).ravel())[0, 1] > 0.97


def test_copy_figure(user):
    user.keys("Ctrl+Shift+C")
    plane = QApplication.clipboard().image()
    user.menu("Export", "Copy figure", "Error by depth")
    chart = QApplication.clipboard().image()
    assert plane.width() == chart.width() > 1500 and plane.height() > chart.height()
    assert user.news == "Copied “Error by depth”."
    QApplication.clipboard().clear()


def test_numbers_and_hypotheses_from_the_menu(user, tmp_path):
    user.window.workspace.set("classify.learner.max_depth", 3, "Depth")
    data, tree = user.paint().data, analyse(user.document).hypothesis
    points = labelled(read_table(export(user, tmp_path / "points.csv", "Points as CSV…")), Choice())
    assert all(map(np.array_equal, (points.X, points.y, points.roles), (data.points.X, data.points.y, data.held_out)))
    predict = runpy.run_path(export(user, tmp_path / "model.py", "Python function…"))["predict"]
    assert [predict(*point) for point in points.X.tolist()] == tree.predict(points.X).tolist()
    for name, items, expected in (
        ("rules.txt", ["Rules in plain words…"], tree.rules(data.features, data.validation.X)),
        ("tree.dot", ["Tree for Graphviz…"], analyse(user.document).wording.test(0)),
        ("curves.csv", ["Curves as CSV", "Error by depth…"], "depth,training,validation,true"),
        ("tree.svg", ["Tree…"], analyse(user.document).wording.test(0)),
        ("report.html", ["Report as HTML…"], "Pruning steps"),
    ):
        assert expected in export(user, tmp_path / name, *items).read_text(encoding="utf-8")
    before = user.document
    pdf = export(user, tmp_path / "pruning.pdf", "Pruning as PDF, a page a step…").read_bytes()
    assert len(re.findall(rb"/Type /Page\s", pdf)) == tree.leaf_count - 1
    assert user.document is before


def test_a_refusal_is_told_and_writes_nothing(user, tmp_path):
    user.window.workspace.set("data.validation_share", 0.0, "Share")
    path = export(user, tmp_path / "pruning.pdf", "Pruning as PDF, a page a step…")
    assert "needs validation points" in user.dismiss()
    assert not path.exists()


def test_a_long_export_leaves_the_window_working_and_can_be_cancelled(user, qtbot, tmp_path, monkeypatch):
    def endless(*_):
        while True:
            checkpoint(0.5)
            threading.Event().wait(0.005)

    path = tmp_path / "pruning.pdf"
    path.write_bytes(b"older")
    monkeypatch.setattr("guiapp.ui.features.export.pruning._slide", endless)
    monkeypatch.setattr("guiapp.ui.features.export.exporter.ask_save", lambda *_: path)
    monkeypatch.setattr("guiapp.ui.shell.status.LONG", 0)
    user.window.exporting.exporter.pruning()
    user.window.workspace.set("classify.learner.max_depth", 1, "Depth")
    qtbot.waitUntil(lambda: user.page.result.analysis.hypothesis.depth == 1 and "Exporting…" in user.text())
    user.click("cancel")
    assert user.news == "The export was cancelled."
    assert path.read_bytes() == b"older" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("cancel", [False, True])
def test_an_export_waits_for_the_pages_work(user, qtbot, tmp_path, monkeypatch, cancel):
    path, exporter, go = tmp_path / "plane.svg", user.window.exporting.exporter, threading.Event()
    monkeypatch.setattr("guiapp.ui.features.export.exporter.ask_save", lambda *_: path)
    JobRunner(user.page, lambda _: None).request(go.wait, 60)
    user.window.workspace.set("classify.learner.max_depth", 1, "Depth")
    exporter.figure("plane")
    if cancel:
        QTest.mouseClick(user.window.status.cancel, LEFT)
    go.set()
    qtbot.waitUntil(lambda: not exporter.busy)
    assert not path.exists() if cancel else "Leaves: 2." in path.read_text(encoding="utf-8")


def test_every_view_of_every_page_exports(user):
    workspace, seen = user.window.workspace, set()
    workspace.set("bounds.trials", 100, "Trials")
    workspace.set("bias_variance.repeats", 10, "Sets")
    scenes = [("page", page) for page in (*PAGES, "bounds")] + [("bounds.experiment", name) for name in VIEWS]
    for path, value in scenes:
        workspace.adjust(path, value)
        settle()
        for name, view in user.page.views().items():
            if (user.document.page, name) not in seen:
                seen.add((user.document.page, name))
                svg = svg_of(figure_of(user.page, name), name)
                assert svg.count(b"<text") > 5 and b"<image" not in svg, name
                assert not has_curves(view) or curves_of(view).count(b"\n") > 2, name
    assert len(seen) > 20
