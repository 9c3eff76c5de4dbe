"""The keys, the menus and the small buttons that let a panel fill the window or share it."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QCursor, QHoverEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from guiapp.ui.pages.enlarger import holds
from guiapp.ui.pages.page import Page
from guiapp.ui.pages.panels import SETTINGS, AnyPanel
from guiapp.ui.widgets.basic import Button, boxed, row, shortcut
from guiapp.ui.widgets.collapsing import is_collapsed


class Enlarging(QObject):
    def __init__(self, window: QMainWindow, page: Callable[[], Page], menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._page = window, page
        self._pointed, self._allowed = "", True
        self._under: QWidget | None = None
        self._fill, self._share = menu.addMenu("Fill the &window with"), menu.addMenu("&Share the window with")
        self._fill.aboutToShow.connect(self._list_fills)
        self._share.aboutToShow.connect(self._list_shares)
        menu.aboutToShow.connect(lambda: self._share.setEnabled(page().enlarger.enlarged))
        shortcut(window, "Fill the window with a panel, or go back", ["Z"], lambda: self._toggle(self._nearest()))
        shortcut(window, "Share the window with the next panel", ["Shift+Z"], self._share_with_next)

    def watch(self, page: Page) -> None:
        page.setAttribute(Qt.WidgetAttribute.WA_Hover)
        page.installEventFilter(self)
        page.enlarger.changed.connect(self._hide)

    def allow(self, allowed: bool) -> None:
        """Allow or forbid enlarging. While it is forbidden, the page stays whole."""
        self._allowed = allowed
        if not allowed:
            self._page().enlarger.choose(())

    def _figures(self) -> dict[str, AnyPanel]:
        panels = self._page().enlarger.all() if self._allowed else {}
        return {name: panel for name, panel in panels.items() if name != SETTINGS}

    def _holding(self, widget: QWidget | None) -> str:
        """Return the id of the panel that holds a widget or, failing that, of the first that lies in the same box."""
        figures = {name: panel.view for name, panel in self._figures().items() if not is_collapsed(panel.view)}
        while widget and self._page().splitter.isAncestorOf(widget):
            if names := [name for name, view in figures.items() if holds(widget, view)]:
                return names[0]
            widget = widget.parentWidget()
        return ""

    def _nearest(self) -> str:
        pointed = self._window.childAt(self._window.mapFromGlobal(QCursor.pos()))
        near = self._pointed or self._holding(pointed) or self._holding(self._window.focusWidget())
        return near or next(iter(self._figures()), "")

    def _toggle(self, name: str) -> None:
        panels = self._page().enlarger
        panels.choose(() if panels.enlarged or not name else [name])

    def _share_with_next(self) -> None:
        panels = self._page().enlarger
        first, *second = panels.chosen or [self._nearest()]
        if not first:
            return
        others = [*(name for name in panels.all() if name != first), ""]
        following = others[others.index(second[0]) + 1] if second and second[0] in others else others[0]
        panels.choose(list(filter(None, [first, following])))

    def _list(self, menu: QMenu, entries: list[tuple[str, tuple[str, ...]]]) -> None:
        menu.clear()
        panels = self._page().enlarger
        for text, names in entries:
            action = menu.addAction(text.replace("&", "&&"), partial(panels.choose, names))
            action.setCheckable(True)
            action.setChecked(names == panels.chosen)

    def _list_fills(self) -> None:
        fills = [(panel.title, (panel.id,)) for panel in self._figures().values()]
        self._list(self._fill, [("The whole page\tZ", ()), *fills])

    def _list_shares(self) -> None:
        enlarger = self._page().enlarger
        first = enlarger.chosen[:1]
        others = [(panel.title, (*first, panel.id)) for panel in enlarger.all().values() if panel.id not in first]
        self._list(self._share, [("No other panel", first), *others])

    @cached_property
    def _buttons(self) -> tuple[QWidget, Button, Button, Button]:
        """Make the buttons at the first hover, so that the first window has none of them."""
        share, fill, back = (
            Button(text, tip, act, icon=name, kind="link", name=name, compact=True)
            for text, tip, act, name in (
                ("Share the window", "Share the window with another panel. (Shift+Z)", None, "share"),
                ("Enlarge", "Fill the window with this panel. (Z)", lambda: self._toggle(self._pointed), "enlarge"),
                ("Whole page", "Show the whole page again. (Z)", lambda: self._toggle(""), "shrink"),
            )
        )
        share.clicked.connect(lambda: self._share.popup(share.mapToGlobal(share.rect().bottomLeft())))
        self._share.setEnabled(True)
        for button in (share, fill, back):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        bar = boxed(row(share, fill, back, spacing=0, margin=1), "inset")
        bar.hide()
        return bar, share, fill, back

    def _hide(self) -> None:
        if self._pointed:
            self._buttons[0].hide()
        self._pointed, self._under = "", None

    def _hover(self, place: QPoint) -> None:
        page = self._page()
        under = page.childAt(place)
        if under is self._under or (self._pointed and under and holds(self._buttons[0], under)):
            return
        self._hide()
        self._under, self._pointed = under, self._holding(under)
        if self._pointed:
            (bar, share, fill, back), view = self._buttons, self._figures()[self._pointed].view
            bar.setParent(page)
            for button in (share, fill, back):
                button.setVisible(page.enlarger.enlarged != (button is fill))
            self._share.setEnabled(True)
            bar.adjustSize()
            # A frame has its own controls along the top.
            down = view.height() - bar.height() - 2 if view.property("kind") == "panel" else 0
            bar.move(view.mapTo(page, QPoint(view.width() - bar.width() - 1, down)))
            bar.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.HoverMove and isinstance(event, QHoverEvent):
            if self._page().workspace.history.in_gesture:
                self._hide()
            else:
                self._hover(event.position().toPoint())
        elif kind in (QEvent.Type.HoverLeave, QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Hide):
            self._hide()
        return False
