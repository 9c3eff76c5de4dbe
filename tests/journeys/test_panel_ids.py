"""Decks, lessons and exports go by a panel's id, so they work whatever its title is."""

from argparse import Namespace
from pathlib import Path

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from guiapp.cli.views import drawn
from guiapp.files.formats.deck import Layout, TreeZoom, load_deck
from guiapp.files.formats.panel_titles import panel_id
from guiapp.lessons.catalogue.decks import shipped_decks
from guiapp.lessons.catalogue.library import load_lesson, parse
from guiapp.lessons.definition.scenes import applied
from guiapp.lessons.exercises.student_seeds import assign_seed
from guiapp.lessons.work.outlines import edition, outline_of
from guiapp.model import Box, Forest, Perceptron
from guiapp.model.geometry import Rect
from guiapp.session.document import PAGES, first_scene
from guiapp.session.paths import put
from guiapp.ui.features.export.figures import figure_of
from guiapp.ui.features.export.formats import svg_of
from guiapp.ui.features.export.slides import ids_on_show
from guiapp.ui.features.lessons.step_overlay import StepOverlay
from guiapp.ui.pages.bounds.page import BoundsPage
from guiapp.ui.pages.capacity.page import CapacityPage
from guiapp.ui.pages.experiments.view import Plot
from guiapp.ui.pages.layouts import layout_of, restore_layout
from guiapp.ui.pages.panels import Panel
from guiapp.ui.widgets.basic import Figure, Message
from guiapp.ui.widgets.collapsing import Collapsed, is_collapsed
from guiapp.ui.widgets.stepper import Stepper
from tests.journeys.user import settle


@pytest.fixture
def retitled(monkeypatch):
    """Every panel's title is written backwards."""
    title = Panel.title
    monkeypatch.setattr(Panel, "title", title.setter(lambda panel, text: title.fset(panel, text[::-1])))


def scenes_of_every_page():
    start = put(put(first_scene(), "bounds.trials", 100), "bias_variance.repeats", 10)
    yield from (start.but(page=key) for key in PAGES)
    for activity in ("links", "choose"):
        yield put(start, "classify.activity", activity)
    yield put(start.but(page="regression"), "regression.side_by_side", True)
    for page in (BoundsPage, CapacityPage):
        for experiment in page.specs:
            yield put(start.but(page=page.key), f"{page.key}.experiment", experiment)


def test_ids_are_unique_on_a_page_and_each_old_title_leads_to_its_panel(user):
    for document in scenes_of_every_page():
        user.window.workspace.load(document)  # The panels are there before any result is.
        panels = user.page.list_panels()
        assert len({panel.id for panel in panels}) == len(panels)
        for panel in user.page.exportable().values():
            assert panel.title and panel_id(panel.title, document) in (panel.id, panel.title)
            assert panel.view.isVisible() and user.page.isAncestorOf(panel.box), panel.id


def test_a_page_declares_each_number_message_stepper_and_plot_that_it_shows(user):
    regression = first_scene().but(page="regression")
    more = [put(regression, "regression.activity", activity) for activity in ("descend", "choose")]
    more += [put(first_scene(), "classify.activity", activity) for activity in ("grow", "prune", "threshold")]
    more += [put(first_scene(), "classify.learner", kind()) for kind in (Forest, Perceptron)]

    def on_show(widgets):
        return [each for each in widgets if each and each.isVisible()]

    for document in (*scenes_of_every_page(), *more):
        user.window.workspace.load(document)
        page, declared = user.page, user.page.readouts()
        assert on_show(declared.numbers) == on_show(page.findChildren(Figure))
        # Messages are declared in order of importance, which need not be their order on the page.
        assert sorted(on_show(declared.messages), key=id) == sorted(on_show(page.findChildren(Message)), key=id)
        assert on_show([declared.stepper]) == on_show(page.findChildren(Stepper))
        if isinstance(page, BoundsPage | CapacityPage):
            assert set(page.view.plots) == set(on_show(page.findChildren(Plot)))


def test_a_layout_keeps_the_choice_in_a_declared_list(user):
    points = [[0.5, 100, "+"], [0.2, 40, "-"], [0.8, 160, "-"]]
    scene = {"data.training": points, "classify.learner.model": Box().key(), "classify.activity": "versions"}
    user.start_from(applied(first_scene(), scene))
    members = user.page.activity.member
    restore_layout(user.page, Layout(picks={members.objectName(): 1}))
    assert members.currentIndex() == 1 and layout_of(user.page).picks == {members.objectName(): 1}


def test_the_shipped_decks_enlarge_their_panels_whatever_the_titles(retitled, new_user):
    user = new_user()
    for scene in (scene for deck in shipped_decks() for scene in deck.built()):
        user.window.workspace.load(scene.document)
        restore_layout(user.page, scene.layout)
        layout = layout_of(user.page)
        assert (layout.panels, layout.layers_off) == (scene.layout.panels, scene.layout.layers_off), scene.title
        for panel in user.page.exportable().values():
            assert is_collapsed(panel.view) == (bool(layout.panels) and panel.id not in layout.panels), scene.title


def test_a_deck_that_names_panels_by_their_titles_is_converted_as_it_loads(retitled, new_user):
    zoom, tree = Rect(0.2, 0.6, 50, 150), TreeZoom(zoom=2)
    deck, user = load_deck(Path(__file__).with_name("titles-2.0.0.deck")), new_user()
    new = Layout(panels=("plane", "size_plot"), zooms={"plane": zoom}, trees={"diagram": tree}, layers_off=("truth",))
    assert deck[0].layout == new
    for scene, ids in zip(deck, [new.panels, ("alpha_plot", "settings"), ("plane_b", "comparison")], strict=True):
        user.start_from(scene.document)
        restore_layout(user.page, scene.layout)
        assert user.page.enlarger.chosen == ids


TITLED_LESSON = """
id = "titled"
title = "Titles"
scene = { page = "regression" }

[[step]]
id = "first"
title = "First"
text = "Look."
point = "Error by degree"
cover = ["Regression plane", "regression.degree", "verdict"]
predict = { ask = "Which?", choices = ["One", "Two"], answer = 1, cover = ["Error by degree"] }
question = { ask = "How many?", answer = 2 }

[[step]]
id = "last"
title = "Last"
text = "Look again."
scene = { page = "classify", classify.activity = "links" }
closing = true
shows = ["Error by α", "plane"]
question = { ask = "How many?", answer = 3 }
"""


def test_a_lesson_that_names_panels_by_their_titles_is_converted_as_it_loads(tmp_path):
    (path := tmp_path / "titled.toml").write_text(TITLED_LESSON, encoding="utf-8")
    lesson, as_written = load_lesson(path), parse(path.read_bytes(), path.name)
    first, last = lesson.steps
    assert (first.point, first.predict.cover, last.shows) == ("size_plot", ("size_plot",), ("alpha_plot", "plane"))
    assert first.cover == ("plane", "regression.degree", "verdict")
    assert (edition(lesson), outline_of(lesson)) == (edition(as_written), outline_of(as_written))
    assert assign_seed(lesson, "Ada").seed == assign_seed(as_written, "Ada").seed


def test_a_lesson_covers_or_shows_a_panel_whatever_its_title(retitled, new_user):
    name, user = "size_plot", new_user(first_scene().but(page="regression"))
    overlay, chart = StepOverlay(user.window), user.page.chart
    assert chart.accessibleName() == "eerged yb rorrE"
    overlay.show(cover=[name], words="Predict first")
    settle()
    assert user.window.childAt(chart.mapTo(user.window, chart.rect().center())).objectName() == "cover"
    overlay.show(only=[name], words="Hidden")
    settle()
    assert not overlay.lost and chart.viewport().visibleRegion().boundingRect() == chart.rect() and chart.width() > 900
    assert user.page.single.plane.viewport().visibleRegion().isEmpty() and user.page.message.visibleRegion().isEmpty()
    overlay.close()
    settle()
    assert user.window.size() == QSize(1280, 680)
    assert user.page.single.plane.width() > chart.width() > 300


def test_showing_only_the_plane_leaves_the_window_its_size(user):
    overlay = StepOverlay(user.window)
    for only in (["plane", "diagram"], ["plane", "figure=training"], None):
        overlay.show(only=only)
        settle()
        assert user.window.minimumSizeHint().height() < 560 and user.window.size() == QSize(1280, 680)
        assert is_collapsed(user.page.plots) == bool(only) and not is_collapsed(user.page.middle.legend)


def test_a_collapsed_widget_gets_its_limits_back_unless_its_owner_has_set_others(qapp):
    widget = QWidget()
    widget.setMinimumSize(30, 20)
    collapsed = Collapsed(widget)
    assert widget.maximumSize() == QSize(0, 0) and not collapsed.resized
    widget.setFixedHeight(50)
    assert collapsed.resized
    collapsed.restore()
    assert widget.minimumSize() == QSize(30, 50) and widget.maximumWidth() > 1000 and not is_collapsed(widget)


def test_a_figure_has_its_panels_title_and_caption(retitled, new_user):
    user = new_user(put(first_scene().but(page="bounds"), "bounds.trials", 100))
    panel = user.page.exportable()["chosen_trial"]
    lines = [line.text for line in figure_of(user.page, "chosen_trial").lines]
    assert lines[0] == "lairt nesohc ehT" and panel.caption in lines[1:]
    user.keys("Ctrl+2")
    for each in user.page.exportable().values():
        assert svg_of(figure_of(user.page, each.id), each.title).count(b"<text") > 5
    assert ids_on_show(user.page) == ["all_planes", "comparison"]
    assert "Training" in figure_of(user.page, "plane_a").lines[-1].text.title()


@pytest.mark.parametrize(
    ("view", "words"),
    [("regression/error by degree", "eerged yb"), ("regression/size_plot", "eerged yb"), ("tree", "yes goes left")],
)
def test_view_takes_an_id_or_a_name_from_the_manual_whatever_the_titles(retitled, qapp, tmp_path, view, words):
    (file := tmp_path / "lecture.lab").touch()
    asked = Namespace(
        file=file,
        model="tree",
        view=view,
        figure=Path("a.svg"),
        pruning_pdf=None,
        report=None,
        curves=None,
    )
    assert words in drawn(first_scene(), asked)["figure"].decode()
