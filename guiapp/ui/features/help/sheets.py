"""Each help page is a small window of text."""

import html
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QTextBrowser, QWidget

from guiapp import __version__
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import Button, Segments, column, describe, native_keys, row
from guiapp.ui.widgets.glossary import glossary, search
from guiapp.ui.widgets.stepper import MOVES, Stepper

_FOCUSED_KEYS = {
    "While stepping": tuple((", ".join(keys), text) for text, keys in MOVES.values()),
    "On the plane (Tab to reach it)": (
        ("Arrows, Alt+Arrows", "Move the crosshair, in large or small steps"),
        ("Space, Shift+Space", "Click with the left or the right button"),
        ("Shift+Arrows", "Drag"),
        ("+, −", "Zoom"),
    ),
    "On the tree": (
        ("Arrows", "Go from node to node"),
        ("Enter", "Click the node"),
        ("Space", "Fold it"),
        ("+, −", "Zoom"),
    ),
    "On a plot": (("Left, Right", "Read out the values"), ("Enter", "Move the marker there")),
    "With the mouse": (
        ("Right button", "Paint the other class; fold a node; look up a term"),
        ("Wheel", "Zoom"),
        ("Middle button", "Pan"),
    ),
}


class HelpSheet(QDialog):
    def __init__(self, parent: QWidget, title: str, page: str, size: tuple[int, int]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.browser = QTextBrowser(openLinks=False)
        self.browser.document().setDocumentMargin(12)
        self.browser.setHtml(page)
        describe(self.browser, title)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self._column = column(self.browser, buttons, margin=10)
        self.setLayout(self._column)
        self.resize(*map(theme().scaled, size))


class GlossarySheet(HelpSheet):
    def __init__(self, parent: QWidget, chosen: str | None) -> None:
        super().__init__(parent, "Glossary", _glossary_page(glossary(), chosen), (520, 460))
        self.query = QLineEdit(placeholderText="Search the glossary", maxLength=100)
        self.query.setObjectName("glossary_search")
        describe(self.query, "Search the glossary")
        self.query.textChanged.connect(self._search)
        self._page = "terms"
        self._pages = Segments(
            {
                "terms": Button("Terms", "Show what each term means.", name="glossary=terms"),
                "formulas": Button("Formulas", "Show the formulas of the lessons.", name="glossary=formulas"),
            }
        )
        self._pages.show_value(self._page)
        self._pages.chosen.connect(self.turn_to)
        self._column.insertLayout(0, row((self.query, 1), self._pages))
        self.setTabOrder(self.query, self.browser)
        self.query.setFocus()

    def turn_to(self, page: str) -> None:
        """Show the page "terms" or the page "formulas"."""
        self._page = page
        self._pages.show_value(page)
        self._search(self.query.text())

    def _search(self, query: str) -> None:
        if self._page == "formulas":
            from guiapp.ui.features.help.formulas import formula_page  # Importing it at the top would slow the start.

            page = formula_page(query)
        else:
            found = search(query) if query else list(glossary())
            page = _glossary_page(found) if found else ""
        self.browser.setHtml(page or "<p>No entry has these words. Try a shorter one.</p>")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.browser.keyPressEvent(event)  # The entries scroll while the search box has the focus.
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # These would close the glossary.
            super().keyPressEvent(event)


def _glossary_page(names: Iterable[str], chosen: str | None = None) -> str:
    lit = f' bgcolor="{theme().colours["accent_fill"]}"'
    rows = (
        f'<tr><td{lit if name == chosen else ""}><a name="{html.escape(name)}"><b>{html.escape(name)}</b></a><br>'
        f"{html.escape(glossary()[name].text)}</td></tr>"
        for name in names
    )
    return f'<table cellpadding="6" width="100%">{"".join(rows)}</table>'


def shortcut_page(window: QWidget, page: QWidget, page_title: str) -> str:
    """Return the shortcut sheet as HTML. It is made from the actions themselves, so it cannot go out of date."""

    def listed(actions: Iterable[QAction]) -> list[tuple[str, str]]:
        native = QKeySequence.SequenceFormat.NativeText
        rows = {}
        for action in actions:
            if keys := ", ".join(key.toString(native) for key in action.shortcuts()):
                rows[keys] = (action.data() or action.text()).replace("&", "").rstrip("…")
        return list(rows.items())

    on_page = [action for action in page.findChildren(QAction) if not isinstance(action.parent(), Stepper)]
    everywhere = [action for action in window.findChildren(QAction) if action.parent() is window]
    groups = {"Everywhere": listed(everywhere), f"On the {page_title} page": listed(on_page)}
    groups |= {title: [(native_keys(keys), text) for keys, text in rows] for title, rows in _FOCUSED_KEYS.items()}
    lines = []
    for title, rows in groups.items():
        if rows:
            lines.append(f'<tr><td colspan="2"><h4>{title}</h4></td></tr>')
            lines += [f"<tr><td>{html.escape(keys)}</td><td>{html.escape(text)}</td></tr>" for keys, text in rows]
            lines.append("<tr><td></td></tr>")
    return f'<table cellpadding="2" width="100%">{"".join(lines)}</table>'


def about_page() -> str:
    return (
        f"<h2>Overfit Lab {__version__}</h2><p>Why machines can learn, and why they overfit.</p>"
        "<p>Copyright the Overfit Lab contributors. It is free software under the MIT licence, "
        "and it uses no network.</p>"
        "<p>It is built on Python, NumPy, SciPy, scikit-learn, pyqtgraph and Qt (PySide6). Qt is under the GNU LGPL. "
        '<a href="notices">Read all licences and notices.</a></p>'
        "<p>The penguins were measured by Kristen Gorman and Palmer Station LTER. "
        "The irises were measured by Edgar Anderson and published by R. A. Fisher.</p>"
    )


def notices_page() -> str:
    from guiapp.files.notices import notices  # Reading the packages' metadata would slow the start.

    return f'<pre style="white-space: pre-wrap">{html.escape(notices())}</pre>'
