"""Decks: building, saving, presenting and exporting them, and animations."""

import os
import re
import time
from argparse import Namespace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QPointF, QSize
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from guiapp.cli.views import drawn
from guiapp.files.formats.deck import Scene, load_deck, save_deck
from guiapp.files.problems import FileProblem
from guiapp.lessons.catalogue.decks import shipped_decks
from guiapp.model.core.registry import learner_kind
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from guiapp.ui.features.decks import deck_file, editor
from guiapp.ui.features.decks.unsaved import abandoned_decks
from guiapp.ui.features.export import exporter
from guiapp.ui.features.export.animation import animation_script
from guiapp.ui.features.export.figures import figure_of
from guiapp.ui.features.export.offscreen import run_now
from guiapp.ui.features.files import save_state
from guiapp.ui.pages.layouts import layout_of, messages_of
from guiapp.ui.theme import theme
from guiapp.ui.widgets.collapsing import is_collapsed
from guiapp.ui.widgets.dialogs import Role
from tests.journeys.user import LEFT, settle


@pytest.fixture
def lecturer(user, qtbot):
    user.editor = user.window.decks.editor

    def rest():
        qtbot.waitUntil(lambda: not user.editor.stage.waiting, timeout=30_000)
        settle()

    def press(*keys):
        for key in keys:
            user.keys(key)
            rest()

    def pick(index):
        strip = user.editor.thumbnails
        QTest.mouseClick(strip.viewport(), LEFT, pos=strip.visualItemRect(strip.item(index)).center())
        rest()

    user.rest, user.press, user.pick = rest, press, pick
    yield user
    user.editor._drawing.stop()


def answer(monkeypatch, role):
    asked = []
    for module in (deck_file, editor):
        monkeypatch.setattr(module, "ask_role", lambda parent, heading, *_: asked.append(heading) or role)
    return asked


def test_a_saved_scene_restores_its_page_zoom_step_and_layout(lecturer, monkeypatch, tmp_path):
    user = lecturer
    user.click("classify.activity=prune")
    user.press("PgDown", "PgDown", "Ctrl+D")
    page = user.page
    page.enlarger.choose(["plane", "diagram"])
    page.splitter.setSizes([300, 700])
    settle()
    page.plane.zoom(2)
    page.diagram.zoom_by(2)
    page.middle.layers["truth"].setChecked(False)
    settle()
    document, layout = user.document, layout_of(page)
    user.press("Ctrl+D", "Ctrl+3", "Ctrl+D")
    monkeypatch.setattr(deck_file, "ask_save", lambda *_: tmp_path / "talk.deck")
    user.click("deck=save")
    user.click("deck=close")
    user.window.filing.open_path(tmp_path / "talk.deck")
    settle()
    user.rest()
    assert len(user.editor.deck) == 3 and not page.enlarger.enlarged and page.plane.view == page.plane.frame
    user.pick(1)
    restored = layout_of(page)
    assert user.document.classify == document.classify and user.page is page
    assert (restored.panels, restored.zooms, restored.layers_off) == (layout.panels, layout.zooms, layout.layers_off)
    assert restored.shares[0] == pytest.approx(layout.shares[0], abs=0.002)
    assert restored.trees["diagram"].zoom == layout.trees["diagram"].zoom > 1
    assert restored.trees["diagram"].corner == pytest.approx(layout.trees["diagram"].corner, abs=0.005)


def test_scenes_are_renamed_moved_deleted_and_brought_back(lecturer):
    user = lecturer
    user.press("Ctrl+D", "Ctrl+3", "Ctrl+D")
    user.click("deck=rename")
    QTest.keyClicks(user.find("scene_title"), "<b>Curves")
    user.keys("Return", on=user.find("scene_title"))
    user.click("deck=earlier")
    assert [scene.title for scene in user.editor.deck] == ["<b>Curves", "Classify"]
    strip = user.editor.thumbnails
    for _ in range(2):
        before = user.editor.deck
        user.drag_pixels(strip, [QPointF(strip.visualItemRect(strip.item(at)).center()) for at in (1, 0)])
        assert user.editor.deck == before[::-1]
    user.click("deck=delete")
    assert [scene.title for scene in user.editor.deck] == ["Classify"]
    user.click("deck=undo")
    assert len(user.editor.deck) == 2 and user.window.height() == 680


def test_presenting_changes_neither_the_deck_nor_the_work(lecturer, monkeypatch):
    user, asked = lecturer, answer(monkeypatch, Role.RejectRole)
    user.click("classify.activity=prune")
    user.press("Ctrl+D", "Ctrl+3", "Ctrl+D")
    deck, own = user.editor.deck, user.document
    user.press("F5", "PgDown")
    user.drag(user.page.plane, (0.5, 100))
    assert user.document.classify.prune_step == 2 and user.document.data is deck[0].document.data
    user.press("B")
    user.drag(user.page.plane, (0.5, 100))
    assert len(user.document.data.points) > 300
    user.press("Home")
    assert user.document == deck[0].document
    user.press("Down")
    assert user.document.page == "regression"
    user.press("Esc")
    assert user.editor.deck is deck and not asked and theme().name == "light"
    answer(monkeypatch, Role.DestructiveRole)
    user.click("deck=close")
    assert user.document == own
    user.press("Ctrl+1")
    assert not any(map(is_collapsed, user.window.findChildren(QWidget))) and user.find("tool=brush").isChecked()


@pytest.mark.parametrize("written", shipped_decks(), ids=lambda deck: deck.title)
def test_page_down_alone_gives_a_shipped_deck(lecturer, qtbot, written):
    user, deck = lecturer, written.built()
    user.editor.file.start(deck)
    user.press("F5")
    presenter, seen, noticed = user.editor.presenter, [], {}
    user.window.showNormal()
    user.window.resize(QSize(1280, 720))
    while "end" not in presenter.place.text():
        if presenter.index not in seen:
            seen.append(presenter.index)
            wanted = presenter.scene.layout.panels
            qtbot.waitUntil(lambda: all(name in user.page.enlarger.all() for name in wanted))  # noqa: B023
            assert user.page.enlarger.chosen == wanted
        said = [each.body.text() for each in messages_of(user.page) if not is_collapsed(each)]
        assert not re.search(r"(?i)\b(click|drag|wheel|hover|press)\b", " ".join(said))
        assert noticed.setdefault(presenter.index, presenter.notice.isVisible()) == presenter.notice.isVisible()
        user.press("PgDown")
    assert seen == list(range(len(deck)))
    user.press("Esc")


def test_changes_to_a_scene_are_not_given_up_unasked(lecturer, monkeypatch):
    user = lecturer
    user.press("Ctrl+D", "Ctrl+D")
    user.pick(0)
    user.slide("data.noise", 0.3)
    asked = answer(monkeypatch, Role.RejectRole)
    user.pick(1)
    assert asked and user.document.data.noise == 0.3 and not user.window.close()
    answer(monkeypatch, Role.AcceptRole)
    user.pick(1)
    assert [scene.document.data.noise for scene in user.editor.deck] == [0.3, 0.15]


def test_an_unsaved_deck_outlives_its_window(lecturer, monkeypatch):
    user = lecturer
    user.press("Ctrl+D")
    user.pick(0)
    user.slide("data.noise", 0.3)
    user.editor.file.timer.timeout.emit()
    settle()
    assert not abandoned_decks()
    user.editor.file._copy._lock.unlock()  # as the death of its process would
    (copy,) = abandoned_decks()
    assert [scene.document.data.noise for scene in load_deck(copy.path)] == [0.15, 0.3]


def three_scenes(user):
    noises = (0.05, 0.1, 0.2)
    user.editor.file.start(tuple(Scene(document=put(first_scene(), "data.noise", noise)) for noise in noises))
    user.rest()


def noises_of(user):
    return [scene.document.data.noise for scene in user.editor.deck]


def drag_last_scene_to_the_front(user):
    strip = user.editor.thumbnails
    user.drag_pixels(strip, [QPointF(strip.visualItemRect(strip.item(at)).center()) for at in (2, 0)])


@pytest.mark.parametrize(
    ("steps", "noises"),
    [
        (["deck=later", "deck=undo"], [0.3, 0.1, 0.2]),
        (["deck=later", "deck=update", "deck=undo"], [0.1, 0.3, 0.2]),
        ([drag_last_scene_to_the_front], [0.2, 0.3, 0.1]),
    ],
)
def test_update_replaces_the_scene_on_show_wherever_it_has_gone(lecturer, monkeypatch, steps, noises):
    user = lecturer
    three_scenes(user)
    for step in steps:
        user.click(step) if isinstance(step, str) else step(user)
    user.slide("data.noise", 0.3)
    answer(monkeypatch, Role.AcceptRole)
    user.pick(noises.index(0.3))
    assert noises_of(user) == noises
    assert user.editor.index == noises.index(0.3) and user.document.data.noise == 0.3


def test_undoing_an_added_scene_leaves_none_to_update(lecturer):
    three_scenes(lecturer)
    lecturer.click("deck=add")
    lecturer.click("deck=undo")
    assert noises_of(lecturer) == [0.05, 0.1, 0.2] and not lecturer.find("deck=update").isEnabled()


def test_another_computer_offers_an_unsaved_deck_once_its_lock_is_no_longer_renewed(lecturer, monkeypatch):
    user, file = lecturer, lecturer.editor.file
    user.press("Ctrl+D")
    file.timer.timeout.emit()
    settle()
    lock, long_ago = file._copy.path.with_suffix(".lock"), (time.time() - 90,) * 2
    os.utime(lock, long_ago)
    file.renewal.timeout.emit()
    assert file.renewal.isActive() and time.time() - lock.stat().st_mtime < 30

    theirs = lock.with_name("theirs.lock")
    save_deck(theirs.with_suffix(".deck"), (Scene(title="Theirs", document=first_scene()),))
    theirs.write_text("4242\npython\nanother-computer\nanother-id\nanother-boot\n")
    assert not abandoned_decks()
    os.utime(theirs, long_ago)
    monkeypatch.setattr(file, "may_discard", lambda: True)
    answer(monkeypatch, Role.AcceptRole)
    user.window.decks.offer_recovery()
    settle()
    assert [scene.title for scene in user.editor.deck] == ["Theirs"]
    assert list(lock.parent.glob("*.deck")) == [file._copy.path] and load_deck(file._copy.path)[0].title == "Theirs"


def test_opening_and_presenting_a_deck_runs_no_learner(lecturer, tmp_path):
    user, mark = lecturer, tmp_path / "ran"
    source = f"open({str(mark)!r}, 'w').close()\ndef fit(X, y):\n    return lambda X: X[:, 0] > 0\n"
    document = put(first_scene(), "classify.learner", learner_kind("mine.py")().but(source=source))
    save_deck(tmp_path / "code.deck", (Scene(document=document),))
    user.window.filing.open_path(tmp_path / "code.deck")
    settle()
    user.press("F5", "PgDown", "Esc")
    assert user.document.classify.learner.code == source and not mark.exists()


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (b'"version":2', b'"version":9', "newer"),
        (b"overfit-lab-deck", b"other", "not an Overfit Lab deck"),
        (b'"vary":"data.noise"', b'"vary":"data.nothing"', "no setting"),
        (b'"values":[0.2]', b'"values":[7]', "must be a number"),
    ],
)
def test_a_bad_deck_is_refused(tmp_path, old, new, complaint):
    path = tmp_path / "bad.deck"
    save_deck(path, (Scene(document=first_scene(), vary="data.noise", values=(0.2,)),))
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(FileProblem, match=complaint):
        load_deck(path)


def test_a_deck_is_a_pdf_with_a_page_for_each_stop(lecturer, qtbot, monkeypatch, tmp_path):
    deck, path = shipped_decks()[1].built()[3:5], tmp_path / "talk.pdf"
    monkeypatch.setattr(exporter, "ask_save", lambda *_: path)
    lecturer.editor.file.start(deck)
    lecturer.editor.export()
    qtbot.waitUntil(path.exists, timeout=60_000)
    assert path.read_bytes().count(b"/Type /Page\n") == 5 + 1


def frames_of(data):
    return [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(Image.open(BytesIO(data)))]


def test_fit_animates_the_pruning_or_the_sizes(qapp):
    document = put(first_scene(), "classify.learner.max_depth", 2)
    wanted = Namespace(
        animation="out.gif", model=None, prune=True, pruning_pdf=None, view=None, figure=None, report=None
    )
    frames = frames_of(drawn(document, wanted)["animation"])
    assert len(frames) == 4  # three splits, and the start
    assert all((frame[0] == 255).all() for frame in frames)
    wanted.prune = False
    assert len(frames_of(drawn(document, wanted)["animation"])) == 13  # depths 0 to 12, where the tree is whole


def test_a_sweep_keeps_its_axes_though_the_window_would_move_them(new_user):
    user = new_user(first_scene().but(page="regression"))
    user.page.enlarger.choose(["size_plot"])
    (sweep,) = (each for each in user.window.exporting.exporter.animations() if "oise" in each.title)
    sweep = sweep._replace(values=[0.05, 0.3, 0.9])
    first, *others = frames_of(run_now(animation_script(sweep))())
    assert len(others) == 2 and all((each != first).any() for each in others)
    for each in others:
        assert (each[-300:, :58] == first[-300:, :58]).all()  # the y axis


def test_an_exported_chart_names_its_cursor(user):
    marks = figure_of(user.page, "size_plot").body.marks
    assert "depth 12" in [getattr(mark, "text", "") for mark in marks]


def test_saving_under_a_scene_speaks_of_no_lesson(lecturer, monkeypatch, tmp_path):
    user, said = lecturer, []
    user.press("Ctrl+D")
    user.pick(0)
    user.window.workspace.said.connect(said.append)
    monkeypatch.setattr(save_state, "ask_save", lambda _, title, *rest: said.append(title) or tmp_path / "own.lab")
    user.press("Ctrl+S")
    assert len(said) == 2 and all("your own work" in each and "lesson" not in each for each in said)
