"""The main window: menus, the page on show, and a place for a lesson beside it."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QMenuBar, QWidget

from guiapp.session.document import PAGES, Document
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.page import Page, page_class
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.shell.enlarging import Enlarging
from guiapp.ui.shell.preferences import load_preferences, save_preferences
from guiapp.ui.shell.status import StatusBar
from guiapp.ui.theme import THEMES, Styler, apply_theme, fit_theme, theme
from guiapp.ui.widgets.basic import STRETCH, Button, Segments, boxed, column, in_reading_order, remeasure, row, shortcut
from guiapp.ui.widgets.collapsing import is_collapsed
from guiapp.ui.widgets.controls import Watch
from guiapp.ui.workspace import Workspace

_SMALLEST = QSize(960, 560)


def _tab_stops(parent: QWidget) -> list[QWidget]:
    shown = (widget for widget in in_reading_order(parent) if widget.isEnabled() and not is_collapsed(widget))
    return [widget for widget in shown if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]


class MainWindow(QMainWindow):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.pages: dict[str, Page] = {}
        Styler(self)
        self.workspace = workspace = Workspace(document)
        self.preferences = load_preferences()
        self.close_guards: list[Callable[[], bool]] = []
        """Each is asked before the window closes, and may refuse."""
        self.companion: QWidget | None = None
        self.setWindowTitle("Overfit Lab")

        self.menu_bar = QMenuBar()
        self.menus = {name: self.menu_bar.addMenu(f"&{name}") for name in ("File", "Edit", "View", "Lessons", "Help")}
        tabs = {
            key: Button(spec.title, f"Go to the {spec.title} page. (Ctrl+{index})", name=f"page={key}")
            for index, (key, spec) in enumerate(PAGES.items(), 1)
        }
        self.tabs = Segments(tabs)
        self.tabs.chosen.connect(lambda key: workspace.adjust("page", key))
        self._undo = Button("Undo", "Undo. (Ctrl+Z)", workspace.undo, icon="undo", name="undo", compact=True)
        self._redo = Button("Redo", "Redo. (Ctrl+Y)", workspace.redo, icon="redo", name="redo", compact=True)
        self.header = row(self.menu_bar, STRETCH, self.tabs, STRETCH, self._undo, self._redo, spacing=4, margin=5)
        """Features add their buttons to its right-hand end."""
        self.header.setAlignment(self.menu_bar, Qt.AlignmentFlag.AlignVCenter)
        self._bar = boxed(self.header, "bar")
        self.setMenuWidget(self._bar)
        self._body = row(spacing=8)
        self._body.setContentsMargins(8, 8, 8, 0)
        self.around = column((self._body, 1), spacing=0)
        """Features may put a bar above the page or below it."""
        self.setCentralWidget(boxed(self.around))
        self.status = StatusBar(workspace)
        self.setStatusBar(self.status)

        self._add_commands()
        self._resized = QTimer(self, singleShot=True, interval=200)
        self._resized.timeout.connect(self.fit_theme)
        self.setFocus()  # Otherwise the first button would wear the focus ring before any key is pressed
        self.resize(QSize(1366, 740).boundedTo(self.screen().availableSize() - QSize(4, 32)))  # less the title bar
        self.restoreGeometry(self.preferences.geometry)
        Watch(self, workspace, "page", self._show_page)
        workspace.changed.connect(self._show_history)
        self._show_history()

    @property
    def page(self) -> Page:
        return self.pages[self.workspace.document.page]

    def command(
        self, menu: str, text: str, act: Callable[[], object], keys: Sequence[str | QKeySequence.StandardKey] = ()
    ) -> QAction:
        """Add a command to the end of a menu. Its keys appear on the shortcut sheet."""
        action = shortcut(self, text, keys, act)
        self.menus[menu].addAction(action)
        return action

    def set_companion(self, widget: QWidget | None) -> None:
        """Show a widget in place of every page's left column, or with None go back to those."""
        if self.companion:
            self._body.removeWidget(self.companion)
            self.companion.hide()
        self.companion = widget
        for page in self.pages.values():  # This comes first, or the window would widen to hold both.
            page.enlarger.allow_sidebar(widget is None)
        if widget:
            remeasure(self)
            self._body.insertWidget(0, widget)
            remeasure(widget)
            widget.show()

    def show_bars(self, shown: bool) -> None:
        """Show or hide the menus and tabs above the page, and the status bar below it. Their keys work either way."""
        self._bar.setVisible(shown)
        self.status.setVisible(shown)

    def _add_commands(self) -> None:
        workspace, standard = self.workspace, QKeySequence.StandardKey
        self._undo_action = self.command("Edit", "&Undo", workspace.undo, ["Ctrl+Z"])
        self._redo_action = self.command("Edit", "&Redo", workspace.redo, ["Ctrl+Y", "Ctrl+Shift+Z"])
        self.menus["Edit"].addSeparator()
        for index, (key, spec) in enumerate(PAGES.items(), 1):
            self.command("View", spec.title, self.tabs.buttons[key].click, [f"Ctrl+{index}"])
        self.menus["View"].addSeparator()
        self._enlarging = Enlarging(self, lambda: self.page, self.menus["View"])
        self.menus["View"].addSeparator()
        group = QActionGroup(self)
        for name in THEMES:
            action = self.command("View", f"&{name.capitalize()} theme", partial(self.choose_theme, name))
            action.setCheckable(True)
            action.setChecked(name == theme().name)
            group.addAction(action)
        self.menus["View"].addSeparator()
        self.command("View", "&Full screen", self.toggle_full_screen, ["F11", standard.FullScreen])
        shortcut(self, "Go to the next panel", ["F6"], self._next_panel)
        shortcut(self, "Cancel the drag or the work, show the whole page or leave full screen", ["Esc"], self._escape)

    def choose_theme(self, name: str) -> None:
        apply_theme(name)
        self.fit_theme()

    def fit_theme(self) -> None:
        # Type that grows with the window must not keep it from shrinking: the type follows it down.
        self.setMinimumSize(_SMALLEST if theme().name == "projector" else QSize(0, 0))
        self.layout().invalidate()  # type: ignore[union-attr]
        # The top bar would not fit in the larger type.
        is_roomy = self.page.enlarger.enlarged and self.companion is None and self._bar.isHidden()
        fit_theme(self.width(), self.height(), is_roomy)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized.start()

    def focusNextPrevChild(self, forward: bool) -> bool:
        if (
            (focused := self.focusWidget())
            and not focused.isVisible()
            and focused.focusPolicy() & Qt.FocusPolicy.ClickFocus
        ):
            self.setFocus()  # something that was clicked has gone; a ring on its neighbour would be a surprise
            return True
        # Pages and panels are built as they are needed, so the order of making is not the order on screen.
        for first, second in pairwise(_tab_stops(self)):
            self.setTabOrder(first, second)
        return super().focusNextPrevChild(forward)

    def _next_panel(self) -> None:
        """Move the focus to the first control of the next panel, or to the plane if it has one."""
        panels = [each for each in in_reading_order(self) if each.property("kind") in ("bar", "panel")]
        panels = [panel for panel in panels if _tab_stops(panel)]
        here = [index for index, panel in enumerate(panels) if panel.isAncestorOf(self.focusWidget() or self)]
        stops = _tab_stops(panels[(max(here, default=0) + 1) % len(panels)])
        next((stop for stop in stops if isinstance(stop, Plane)), stops[0]).setFocus(Qt.FocusReason.TabFocusReason)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _escape(self) -> None:
        if self.workspace.history.in_gesture:
            self.workspace.cancel()
        elif self.status.progress.isVisible():
            self.status.stop_work()
        elif self.page.enlarger.enlarged:
            self.page.enlarger.choose()
        elif self.isFullScreen():
            self.toggle_full_screen()

    def _show_page(self, key: str) -> None:
        self.tabs.show_value(key)
        self.workspace.said.emit("")
        self.workspace.summarised.emit("")
        for other, page in self.pages.items():
            if other != key:
                page.hide()
        if key not in self.pages:
            page = self.pages[key] = page_class(key)(self.workspace)
            page.hide()  # Otherwise the layout would show it before it is arranged
            self._body.addWidget(page, 1)
            remeasure(page)
            page.enlarger.allow_sidebar(self.companion is None)
            page.enlarger.changed.connect(self._refit_soon)
            self._enlarging.watch(page)
            page.splitter.restoreState(self.preferences.splitters.get(key, b""))
        self.pages[key].show()
        self._refit_soon()

    def _refit_soon(self) -> None:
        if theme().name == "projector":
            self._resized.start()

    def _show_history(self) -> None:
        history = self.workspace.history
        for button, action, word, entries in (
            (self._undo, self._undo_action, "&Undo", history.done),
            (self._redo, self._redo_action, "&Redo", history.undone),
        ):
            button.setEnabled(bool(entries))
            action.setEnabled(bool(entries))
            action.setText(f"{word} {entries[-1].label.lower()}" if entries else word)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.commit()
        if not all(guard() for guard in self.close_guards):
            event.ignore()
            return
        for runner in self.findChildren(JobRunner):
            runner.forget()
        self.preferences.theme, self.preferences.geometry = theme().name, bytes(self.saveGeometry().data())
        self.preferences.splitters |= {key: page.enlarger.whole_page_state() for key, page in self.pages.items()}
        save_preferences(self.preferences)
