"""Every page, in every theme, is whole, named, legible and within reach of the keyboard."""

import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QScrollArea, QSplitterHandle, QWidget

from guiapp import __version__
from guiapp.model.core.registry import LEARNERS
from guiapp.session.bounds.state import EXPERIMENTS
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from guiapp.ui.shell.error_dialog import ErrorDialog
from guiapp.ui.shell.preferences import load_preferences
from guiapp.ui.theme import THEMES, apply_theme, theme
from guiapp.ui.widgets.basic import Line, in_reading_order
from guiapp.ui.widgets.collapsing import is_collapsed
from guiapp.ui.widgets.glossary import terms_in
from tests.journeys.user import settle

BOX, POLYNOMIAL = (first_scene().classify.learner_called(key) for key in ("box", "polynomial"))
SCENES = [
    *({"classify.activity": activity} for activity in ("fit", "grow", "why", "build")),
    {"classify.activity": "prune", "classify.ask_first": True, "classify.prune_step": 4},
    {"data.world_name": "painted"},
    {"classify.learner": POLYNOMIAL, "truth_hidden": True},
    *({"classify.learner": BOX, "classify.activity": activity} for activity in ("build", "versions")),
    *({"page": "compare", "compare.preset": preset} for preset in ("oblique", "all")),
    {"page": "regression"},
    {"page": "regression", "regression.side_by_side": True},
    {"page": "bias_variance"},
    *({"page": "bounds", "bounds.trials": 100, "bounds.experiment": name} for name, _ in EXPERIMENTS),
]


def visiting_every_scene(user):
    for scene in SCENES:
        document = first_scene()
        for path, value in scene.items():
            document = put(document, path, value)
        user.start_from(document)
        settle()
        yield scene


def controls(window):
    shown = (widget for widget in in_reading_order(window) if widget.isEnabled())
    return [widget for widget in shown if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]


def faults(window):
    """Widgets that stick out of their parents, overlap their siblings, or are too small for their text."""
    widgets = [each for each in in_reading_order(window) if not isinstance(each, QSplitterHandle)]
    widgets = [each for each in widgets if not is_collapsed(each)]
    for widget in widgets:
        name = widget.text() if isinstance(widget, QLabel) else widget.accessibleName() or type(widget).__name__
        scrolls = isinstance(widget.parentWidget().parentWidget(), QScrollArea)
        if not scrolls and not widget.rect().isEmpty() and not widget.parentWidget().rect().contains(widget.geometry()):
            yield f"{name} sticks out"
        siblings = (other for other in widgets if other is not widget and other.parent() is widget.parent())
        if any(other.geometry().intersects(widget.geometry()) for other in siblings):
            yield f"{name} overlaps"
        if isinstance(widget, QLabel) and widget.wordWrap():
            if widget.text() and widget.heightForWidth(widget.width()) > widget.height() + 2:
                yield f"{name} is cut short"
        elif isinstance(widget, QLabel | QAbstractButton) and not isinstance(widget, Line):
            needed = max(map(widget.fontMetrics().horizontalAdvance, widget.text().split("\n")))
            if needed > widget.width() and "<" not in widget.text():
                yield f"{name} is too narrow"


@pytest.mark.parametrize(("name", "size"), [("light", (1280, 680)), ("projector", (1280, 680)), ("dark", (3840, 2100))])
def test_every_page_is_whole(user, name, size):
    apply_theme(name)
    user.window.resize(*size)
    found = {}
    for scene in visiting_every_scene(user):
        grown = [] if user.window.size().toTuple() == size else [f"the window grew to {user.window.size()}"]
        if wrong := [*grown, *faults(user.window)]:
            found[str(scene)] = wrong
        user.window.resize(*size)
    assert not found


def test_no_learner_makes_the_left_column_scroll_in_projector_type(user):
    apply_theme("projector")
    for key in LEARNERS:
        user.click(f"learner={key}")
        assert user.page.sidebar.scroller.verticalScrollBar().maximum() == 0, key


def test_tab_reaches_every_control_in_reading_order_and_each_has_a_name(user):
    for scene in visiting_every_scene(user):
        expected = controls(user.window)
        assert [each for each in expected if not each.accessibleName()] == [], scene
        expected[0].setFocus()
        reached = []
        for _ in expected:
            reached.append(QApplication.focusWidget())
            QTest.keyClick(reached[-1], Qt.Key.Key_Tab)
        assert reached == expected, scene


def luminance(colour):
    linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in QColor(colour).getRgbF()]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def contrast(look, first, second):
    darker, lighter = sorted(luminance(look.colours[role]) for role in (first, second))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("look", THEMES.values(), ids=THEMES)
def test_contrast_meets_wcag_aa(look):
    for ink in ("text", "muted", "accent", "positive", "negative", "training", "validation", "true"):
        for paper in ("panel", "inset", "window"):
            assert contrast(look, ink, paper) >= 4.5, (ink, paper)
    assert contrast(look, "text", "accent_fill") >= 4.5
    for symbol in ("positive", "negative"):
        for region in ("positive_fill", "negative_fill", "undecided_fill"):
            assert contrast(look, symbol, region) >= 3, (symbol, region)


def test_the_theme_and_layout_are_remembered(user, new_user, qtbot):
    next(action for action in user.window.menus["View"].actions() if "Dark" in action.text()).trigger()
    qtbot.waitUntil(lambda: theme().name == "dark" and user.window.updatesEnabled())
    user.page.splitter.setSizes([500, 500])
    sizes = user.page.splitter.sizes()
    user.window.close()
    assert load_preferences().theme == "dark"
    assert new_user().page.splitter.sizes() == pytest.approx(sizes, abs=8)


@pytest.mark.parametrize(
    "damage", [b"\x00\xff{", b'{"theme": 3}', b'{"geometry": "AAAA", "splitters": {"classify": "AA=="}}']
)
def test_damaged_preferences_do_no_harm(home, new_user, damage):
    (home / "preferences.json").write_bytes(damage)
    assert new_user().page.plane.width() > 400


def test_f6_reaches_the_plane_and_the_activities_and_enter_presses(user):
    user.keys("F6", "F6")
    assert user.page.plane.hasFocus()
    user.keys("F6", "Tab", "Return")
    assert user.document.classify.activity == "grow"


def test_full_screen(user):
    user.keys("F11")
    assert user.window.isFullScreen()
    user.keys("Esc")
    assert not user.window.isFullScreen()


def test_a_right_click_on_a_term_leads_to_the_glossary(user):
    caption = user.find("figure=true").caption
    place = caption.mapTo(user.window, QPoint(5, 5))
    QApplication.sendEvent(caption, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(5, 5), place))
    user.keys("Down", "Return", on=QApplication.activePopupWidget())
    browser = user.window.help.sheet.browser
    assert "True error" in browser.toPlainText()
    assert browser.verticalScrollBar().value() > 0
    assert terms_in("Maximum depth, then k-fold cross-validation") == ["Depth", "Cross-validation"]


def test_the_shortcut_sheet_and_about(user):
    user.keys("Ctrl+/")
    sheet = user.window.help.sheet.browser.toPlainText()
    assert all(text in sheet for text in ("Ctrl+Z", "Ctrl+S", "Brush tool", "Step forward", "Shift+Space"))
    user.window.menus["Help"].actions()[-1].trigger()
    assert __version__ in user.window.help.sheet.browser.toPlainText()


def test_an_unexpected_error_keeps_the_work_and_offers_details(user, home, monkeypatch):
    user.drag(user.page.plane, (0.5, 100))
    painted, dialog = user.document, ErrorDialog(user.window, user.window.filing.autosave_now)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", dialog.report)
        patch.setattr("guiapp.ui.pages.classify.page.picture_of", lambda *_: 1 / 0)
        user.keys("+", on=user.page.plane)
    assert dialog.isVisible() and user.document is painted and list(home.rglob("*.lab"))
    user.click(dialog.findChild(QWidget, "copy_details"))
    assert "ZeroDivisionError" in QApplication.clipboard().text()


def test_a_hidden_page_takes_on_a_new_theme_and_keeps_its_tool_view_and_layout(user):
    user.click("page=compare")
    user.click("tool=erase")
    plane = user.page.panels[0].plane
    plane.zoom(2)
    view = plane.view
    user.click("page=regression")
    user.page.splitter.setSizes([500, 500])
    sizes = user.page.splitter.sizes()
    user.click("page=classify")
    apply_theme("dark")
    user.click("page=compare")
    assert user.page.window() is user.window and plane.view == view and user.find("tool=erase").isChecked()
    table = user.page.table
    assert table.grab().toImage().pixelColor(table.width() // 2, 3) == theme().colour("panel")
    user.click("page=regression")
    assert user.page.splitter.sizes() == sizes
