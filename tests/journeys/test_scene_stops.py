"""A scene's stops, its caption, scenes of text, and the notice of new data, in the window and in the handout."""

from msgspec.structs import replace
from PySide6.QtCore import QSize
from PySide6.QtTest import QTest

from guiapp.files.formats.deck import Layout, Scene
from guiapp.lessons.catalogue.decks import shipped_decks
from guiapp.lessons.definition.scenes import applied
from guiapp.session.document import first_scene
from guiapp.ui.features.decks.scene_dialog import SceneDialog
from guiapp.ui.features.export.offscreen import run_now
from guiapp.ui.features.export.slides import deck_slides
from guiapp.ui.theme import THEMES
from tests.journeys.test_decks import lecturer  # noqa: F401
from tests.journeys.user import settle

STOPS = [14, 56, 125, 223, 348, 500]


def scene(changes=None, **fields):
    return Scene(document=applied(first_scene(), changes or {}), **fields)


def network(**fields):
    return scene({"data.examples": 30, "classify.learner.model": "network", "classify.run_step": 0}, **fields)


def give(user, *scenes):
    user.editor.file.start(scenes)
    user.press("F5")
    return user.editor.presenter


def epochs_after(user, key, presses):
    epochs = []
    for _ in range(presses):
        user.press(key)
        epochs.append(user.document.classify.run_step)
    return epochs


def test_a_long_run_takes_a_handful_of_presses_each_way(lecturer):  # noqa: F811
    presenter = give(lecturer, network(), scene())
    assert epochs_after(lecturer, "PgDown", 6) == [*STOPS[:-1], None]
    assert epochs_after(lecturer, "PgUp", 2) == [348, 223]
    lecturer.press("PgDown", "PgDown", "PgDown")
    assert presenter.index == 1


def test_the_author_types_the_stops_and_is_told_of_a_bad_one(lecturer):  # noqa: F811
    user = lecturer
    user.editor.file.start((network(),))
    user.rest()
    user.click("deck=rename")
    dialog = user.window.findChild(SceneDialog)
    dialog.run.setCurrentIndex(dialog.run.findText("Takes “Epoch” to the stops below"))
    assert dialog.stops.text() == ", ".join(map(str, STOPS))
    for typed, complaint in (("3, 501", "“501” cannot be a stop"), (" , ", "Type from 1 to"), ("3, 40;500", "")):
        dialog.problem.clear()
        dialog.stops.selectAll()
        QTest.keyClicks(dialog.stops, typed)
        if complaint:
            user.keys("Return", on=dialog.stops)
            assert complaint in dialog.problem.text() and not user.editor.deck[0].values
    user.keys("Return", on=dialog.stops)
    user.window.activateWindow()
    assert QTest.qWaitForWindowActive(user.window)
    user.press("F5")
    assert epochs_after(user, "PgDown", 3) == [3, 40, 500]


def test_a_caption_shows_its_formulas_and_no_html(lecturer):  # noqa: F811
    presenter = give(lecturer, scene(caption="*So* $x^2$ <img src=a> \\$5"))
    assert presenter.caption.text() == "So x^2 <img src=a> $5"
    assert "<i>So</i> <i>x</i><sup>2</sup> &lt;img" in presenter.caption.property("text")


def test_the_audience_is_told_of_new_data_across_a_scene_of_text(lecturer):  # noqa: F811
    user = lecturer
    text = scene({"data.noise": 0.4}, caption="Only words", text_only=True)
    presenter = give(user, scene(), text, scene({"data.noise": 0}), scene({"data.noise": 0}), text)
    assert not presenter.notice.isVisible() and "Wheel" not in user.text()
    user.press("PgDown")
    assert presenter.text.isVisible() and not user.page.isVisible() and not presenter.notice.isVisible()
    user.press("PgDown", "Home")
    assert presenter.notice.isVisible() and "15\u00a0% → 0\u00a0%" in presenter.notice.text()
    assert user.page.isVisible() and not presenter.text.isVisible()
    user.press("PgDown")
    assert not presenter.notice.isVisible()
    user.press("PgDown", "Esc")
    assert user.page.isVisible() and "Wheel" in user.text()


def test_a_notice_stays_for_the_whole_scene_and_stays_true(lecturer):  # noqa: F811
    user = lecturer
    presenter = give(user, scene({"data.noise": 0.1}), scene({"data.noise": 0}, vary="data.noise", values=(0.2, 0.1)))
    for said in ("10\u00a0% → 0\u00a0%", "10\u00a0% → 20\u00a0%", "the same as in the scene before"):
        user.press("PgDown")
        assert presenter.notice.isVisible() and said in presenter.notice.text()
    user.press("Esc")


def test_advice_on_the_mouse_is_left_out_only_for_an_audience(lecturer):  # noqa: F811
    user, pruning = lecturer, scene({"classify.activity": "prune"})
    give(user, pruning)
    assert "splits to judge" in user.text() and "click any node" not in user.text()
    user.press("Esc")
    assert "click any node" in user.text()
    (slide,) = run_now(deck_slides((replace(pruning, still=True),)))
    assert "splits to judge" in slide.below[0].text and "click any node" not in slide.below[0].text


def test_the_handout_has_each_stop_and_the_notices(qapp):
    plane = Layout(panels=("plane",))
    deck = (network(layout=plane), scene(caption="Words", text_only=True), scene(layout=plane))
    *run, text, last = run_now(deck_slides(deck))
    assert [slide.above[0].text for slide in run] == [f"Epoch: {epoch}" for epoch in (0, *STOPS)]
    assert len({slide.figures[0].lines[0].text for slide in run}) == len(run)
    assert text.middle.text == "Words" and not text.figures
    assert "Examples: 30 → 300" in last.above[0].text


def test_the_handout_counts_each_stop_as_a_look_at_an_open_test_set(qapp):
    opened = {"data.test_share": 0.25, "classify.test_open": True}
    deck = (scene(opened, layout=Layout(panels=("plane",)), vary="classify.learner.max_depth", values=(2, 4)),)
    errors = [slide.figures[0].lines[1].text for slide in run_now(deck_slides(deck))]
    assert "(fair: 1 look)" in errors[0] and "no longer fair: 3 looks" in errors[2]


def test_the_whole_page_of_boosting_leaves_its_charts_room(lecturer, qtbot):  # noqa: F811
    user = lecturer
    give(user, *shipped_decks()[2].built()[3:5])
    user.window.showNormal()
    user.window.resize(QSize(1280, 720))
    user.press("Down", "Z")
    qtbot.waitUntil(lambda: user.editor.presenter._divided_for == THEMES["projector"].type_size)
    settle()
    assert user.window.height() == 720
    assert all(user.page.views()[name].projection.area.height() > 90 for name in ("run_plot", "margin_plot"))


def test_the_window_is_no_wider_after_presenting(lecturer):  # noqa: F811
    user = lecturer
    give(user, scene({"classify.activity": "threshold"}, layout=Layout(panels=("plane", "threshold_plot"))))
    user.window.resize(QSize(1280, 720))
    user.window.fit_theme()
    settle()
    user.press("Esc")
    assert user.window.width() <= 1280
