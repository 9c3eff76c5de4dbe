"""This module opens the help pages from the menu, and the glossary from any term in the window."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenu, QWidget

from guiapp.ui.features.help.sheets import GlossarySheet, HelpSheet, about_page, notices_page, shortcut_page
from guiapp.ui.features.lessons import Lessons
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.glossary import terms_in
from guiapp.ui.widgets.tour import TOUR


def terms_of(widget: QWidget | None) -> list[str]:
    """Return the terms in a widget's text or, if it has none, in that of the control that it is part of."""
    while widget and not widget.isWindow():
        shown = widget.text() if isinstance(widget, QLabel | QAbstractButton) else ""
        if terms := terms_in(f"{shown} {widget.accessibleName()} {widget.accessibleDescription()}"):
            return terms
        widget = widget.parentWidget()
    return []


class Help:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.sheet: HelpSheet | None = None
        window.command("Help", "Take the &tour", self._take_tour).setObjectName(TOUR)
        window.command("Help", "&Glossary", self._look_up_nearest, ["F1"])
        window.command("Help", "&Formulas", self._show_formulas)
        window.command("Help", "&Keyboard shortcuts", self._show_shortcuts, ["Ctrl+/"])
        window.command("Help", "&About Overfit Lab", self._show_about)
        # A right click that no control wants rises to the window.
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        window.customContextMenuRequested.connect(self._offer_terms)

    def _take_tour(self) -> None:
        if lessons := self._window.findChild(Lessons):
            lessons.classroom.take_tour()

    def look_up(self, term: str | None) -> None:
        self._open(GlossarySheet(self._window, term)).browser.scrollToAnchor(term or "")

    def _show_formulas(self) -> None:
        sheet = GlossarySheet(self._window, None)
        sheet.turn_to("formulas")
        self._open(sheet)

    def _look_up_nearest(self) -> None:
        pointed = self._window.childAt(self._window.mapFromGlobal(QCursor.pos()))
        self.look_up(next(iter(terms_of(pointed) or terms_of(QApplication.focusWidget())), None))

    def _offer_terms(self, place: QPoint) -> None:
        if terms := terms_of(self._window.childAt(place)):
            menu = QMenu(self._window)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for term in terms[:8]:
                menu.addAction(f"Look up “{term}”", partial(self.look_up, term))
            menu.popup(self._window.mapToGlobal(place))

    def _show_shortcuts(self) -> None:
        title = self._window.workspace.document.spec.title
        self._show("Keyboard shortcuts", shortcut_page(self._window, self._window.page, title))

    def _show_about(self) -> None:
        browser = self._show("About Overfit Lab", about_page(), (520, 270)).browser
        browser.anchorClicked.connect(lambda: self._show("Licences and notices", notices_page(), (720, 460)))

    def _show(self, title: str, page: str, size: tuple[int, int] = (520, 460)) -> HelpSheet:
        return self._open(HelpSheet(self._window, title, page, size))

    def _open(self, sheet: HelpSheet) -> HelpSheet:
        if self.sheet:
            self.sheet.close()
            self.sheet.deleteLater()
        self.sheet = sheet
        self.sheet.show()
        return self.sheet
