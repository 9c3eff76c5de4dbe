"""What the window does for macOS's sake, and the notices in About."""

import sys

import pytest
from PySide6.QtCore import Qt, QTranslator
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtTest import QTest

from guiapp.files.storage import places
from guiapp.ui.shell.preferences import Preferences, load_preferences, save_preferences
from guiapp.ui.shell.qt import application
from tests.journeys.user import settle


class OtherKeyNames(QTranslator):
    """Qt asks it for the native names, except on macOS, which has signs."""

    def isEmpty(self):
        return False

    def translate(self, context, text, *rest):
        return {"Ctrl": "Strg", "Shift": "Umschalt"}.get(text) if context == "QShortcut" else None


@pytest.fixture
def other_key_names(qapp):
    names = OtherKeyNames()
    qapp.installTranslator(names)
    yield ("⌘", "⇧") if sys.platform == "darwin" else ("Strg+", "Umschalt+")
    qapp.removeTranslator(names)


def test_tooltips_and_the_shortcut_sheet_use_the_systems_key_names(other_key_names, new_user):
    (ctrl, shift), user = other_key_names, new_user()
    assert f"({ctrl}O)" in user.find("open").toolTip()
    user.keys("Ctrl+/")
    sheet = user.window.help.sheet.browser.toPlainText()
    assert f"{ctrl}S" in sheet and f"{shift}Arrows" in sheet and "Ctrl" not in sheet


def test_tab_reaches_every_control_whatever_the_system_prefers(qapp):
    qapp.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusTextControls)
    application.__wrapped__()
    assert qapp.styleHints().tabFocusBehavior() == Qt.TabFocusBehavior.TabFocusAllControls


def test_a_file_dropped_on_the_icon_opens_unless_it_is_an_argument(qapp, user, tmp_path, monkeypatch):
    table = tmp_path / "fruit.csv"
    table.write_text("x,y,sweet\n1,2,yes\n3,4,no\n", encoding="utf-8")
    titles = []
    for arguments in (["overfit-lab", str(table)], ["overfit-lab"]):
        monkeypatch.setattr(sys, "orig_argv", arguments)
        qapp.sendEvent(qapp, QFileOpenEvent(str(table)))
        settle()
        titles.append(user.document.data.title)
    assert titles == ["", "fruit.csv"]


def test_about_leads_to_the_licences(user):
    next(action for action in user.window.menus["Help"].actions() if "About" in action.text()).trigger()
    about = user.window.help.sheet.browser
    assert "MIT licence" in about.toPlainText()
    QTest.keyClick(about, Qt.Key.Key_Tab)
    QTest.keyClick(about, Qt.Key.Key_Return)
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in user.window.help.sheet.browser.toPlainText()


def test_a_second_system_user_keeps_preferences_of_their_own(home, monkeypatch):
    save_preferences(Preferences(theme="dark"))
    with monkeypatch.context() as patch:
        patch.setattr(places, "_is_taken", lambda path: True)
        save_preferences(Preferences(theme="projector"))
        assert load_preferences().theme == "projector"
    assert b"dark" in (home / "preferences.json").read_bytes()
