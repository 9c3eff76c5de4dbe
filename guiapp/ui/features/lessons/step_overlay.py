"""Prepares the page for a step: hides unused controls, draws a ring round one, and covers what shows the answer."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from guiapp.lessons.definition.lesson import Step
from guiapp.lessons.definition.scenes import ASK, VIEW_ONLY, changes_only, is_allowed
from guiapp.session.document import Document
from guiapp.session.paths import get
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.advice import advice_remover
from guiapp.ui.pages.enlarger import all_but, holds
from guiapp.ui.pages.page import Page
from guiapp.ui.plots.plane.paint_bar import PaintBar
from guiapp.ui.plots.plane.tool import Pan
from guiapp.ui.shell.enlarging import Enlarging
from guiapp.ui.shell.status import StatusBar
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import Button, Label, Line, Message
from guiapp.ui.widgets.controls import Watch

_TOOL_PATHS = (ASK, "classify.box", "classify.tests")
# What the pages' buttons change, where their names do not say.
_CHANGED_BY = {
    "draw_one": ("bias_variance.drawn",),
    "draw_all": ("bias_variance.drawn",),
    "reveal": ("truth_hidden",),
    "resample_again": ("compare.resample_seed",),
    "remove": ("compare.entries",),
    "guessing_game": ("data",),
    "world_notice": ("data.world_name",),
    "true_box": ("data.world_name",),
    "take_tool": _TOOL_PATHS,
    "take_threshold": ("classify.threshold",),
    "reset_threshold": ("classify.threshold",),
    "picture": ("classify.slice_row",),
    "best_axes": ("data.axes",),
    "tools": ("data.points", "regression.points"),
    "classes": ("data.points",),
}
_KEPT_IN_VIEW = ("reveal", "classify.measures.plot")
"""These are locked but not hidden. Reveal shows why there is no true error, and the list of plots is a plot's title."""
_COPYING_KEYS = ("Ctrl+E", "Ctrl+Shift+C", "Ctrl+D")
"""The keys that would take a figure from under the cover."""
_MARGIN = 4
_REST_HIDDEN = "The rest of the page appears when you have answered."


def offer_activity_tool(window: MainWindow) -> None:
    """Put the tool of the Classify page's activity in the user's hand, if it has one."""
    if activity := getattr(window.pages.get("classify"), "activity", None):
        activity.tool_wanted.emit()


class Ring(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("ring")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # With a hole in it, painting on the plane does not repaint the ring.
        self.setMask(QRegion(self.rect()) - QRegion(self.rect().adjusted(7, 7, -7, -7)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for role, width in (("highlight", 3.5), ("text", 0.8)):
                painter.setPen(theme().pen(role, width / theme().weight))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(2, 2, -2, -2), 7, 7)


class Cover(Label):
    def __init__(self, parent: QWidget, words: str) -> None:
        super().__init__(words, "inset", wrap=True)
        self.setParent(parent)
        self.setObjectName("cover")
        self.setMargin(4)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._words = words

    def lie_on(self, area: QRect) -> None:
        """Take this area. If the words do not fit in it, one word stands for them and they become the tooltip."""
        if area.size() != self.size():
            self.ensurePolished()
            self.setMargin(4)
            self.setText(self._words)
            is_small = self.heightForWidth(area.width()) > area.height()
            if is_small:
                self.setMargin(0)
                self.setText("Hidden")
            self.setToolTip(self._words if is_small else "")
        self.setGeometry(area)


class StepOverlay(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._locked: dict[QWidget, bool] = {}
        """The disabled controls, each with whether the page wanted it shown when it was hidden here."""
        self._overlays: list[tuple[QWidget, Sequence[str]]] = []
        self._free: Sequence[str] | None = None
        """The paths that the step leaves free. With None, no step is open."""
        self._reworded: list[Label] = []
        self._point = ""
        self._cover: Sequence[str] = ()
        self._only: Sequence[str] | None = None
        self._narrowed: tuple[Page, Cover] | None = None
        """The page that shows only some of its parts, and the line above it that says so."""
        # A target can move, scroll, appear or be rebuilt in too many ways to watch for each.
        self._timer = QTimer(self, interval=120)
        self._timer.timeout.connect(self._place)

    def allow(self, free: Sequence[str]) -> None:
        """Leave on the page only what changes these paths."""
        window, page = self._window, self._window.page
        for key, tab in window.tabs.buttons.items():
            if key != window.workspace.document.page:
                self._lock(tab, hide=False)
        paints = any(is_allowed(path, free) for path in _CHANGED_BY["tools"])
        for bar in page.findChildren(PaintBar):
            bar.pinned.setChecked(False)
            bar.classes.choose("positive")
            bar.choose("brush")
            if not paints:
                bar.lend(Pan(), "Wheel to zoom, drag to pan.")
        if any(is_allowed(path, free) for path in _TOOL_PATHS):
            offer_activity_tool(window)
        for widget in page.findChildren(QWidget):
            paths = self._changed_by(widget.objectName())
            if paths and not page.sidebar.isAncestorOf(widget) and not any(is_allowed(path, free) for path in paths):
                self._lock(widget, hide=widget.objectName() not in _KEPT_IN_VIEW)
        self._free, window.workspace.is_locked = free, self._is_locked
        self._reword()

    def _is_locked(self, path: str, changed: Document) -> bool:
        """Keep a plot, which stays enabled so that it can be read, from changing what the step keeps fixed."""
        free = self._free or ()
        return not (is_allowed(path, free) or changes_only(free, self._window.workspace.document, changed))

    def _reword(self) -> None:
        """Keep the page from advising what the step has locked or covered."""
        for label in filter(isValid, self._reworded):
            label.reword(None)
        self._reworded = []
        if self._free is not None:
            remover = advice_remover(self._free, self._is_in_sight)
            self._reworded = [*self._window.page.splitter.findChildren(Label), self._window.status.summary]
            for label in self._reworded:
                label.reword(remover)

    def _is_in_sight(self, name: str) -> bool:
        parts = self._named(name)

        def lies_in(names: Sequence[str]) -> bool:
            return any(holds(outer, part) for each in names for outer in self._named(each) for part in parts)

        return not lies_in(self._cover) and (self._only is None or lies_in(self._only))

    def _changed_by(self, name: str) -> Sequence[str]:
        if paths := _CHANGED_BY.get(name.partition("=")[0]):
            return paths
        try:
            get(self._window.workspace.document, name)
        except LookupError:
            return ()
        return (name,) if "." in name and name not in VIEW_ONLY else ()

    def _lock(self, widget: QWidget, hide: bool) -> None:
        self._locked.setdefault(widget, False)
        widget.setEnabled(False)
        if hide:
            self._hide(widget)
            widget.installEventFilter(self)

    def _hide(self, widget: QWidget) -> None:
        if not widget.isHidden():
            self._locked[widget] = True
            widget.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A page shows some of its buttons afresh with each result.
        if event.type() == QEvent.Type.ShowToParent and isinstance(watched, QWidget):
            self._hide(watched)
        return False

    def show(
        self, point: str = "", cover: Sequence[str] = (), words: str = "", only: Sequence[str] | None = None
    ) -> None:
        """Ring and cover parts of the page. With `only`, all the rest goes, and so does the status bar's summary."""
        for overlay, _ in self._overlays:
            overlay.hide()
            overlay.deleteLater()
        self._point, self._cover, self._only = point, cover, only
        self._overlays = [(Cover(self._window, words), [name]) for name in cover]
        if only is not None and not only:
            self._overlays.append((Cover(self._window, words), ["page"]))
        for status in self._window.findChildren(StatusBar):
            status.summary.setVisible(only is None)
        for enlarging in self._window.findChildren(Enlarging):
            enlarging.allow(only is None)
        for action in self._window.findChildren(QAction):
            if action.shortcut().toString() in _COPYING_KEYS:
                action.setEnabled(only is None)
        self._reword()
        self._narrow()
        if point:
            self._overlays.append((Ring(self._window), [point]))
        self._follow_parts()

    def show_ring(self, names: Sequence[str]) -> None:
        """Draw one ring round all these parts of the window, and cover nothing."""
        self.show()
        self._overlays = [(Ring(self._window), names)]
        self._follow_parts()

    def _follow_parts(self) -> None:
        self._timer.stop()
        if self._overlays or self._narrowed:
            for runner in self._window.page.findChildren(JobRunner):  # a result may bring what is to be covered
                runner.finished.connect(self._place, Qt.ConnectionType.UniqueConnection)
            self._timer.start()
            self._place()
            QTimer.singleShot(0, self, self._place)

    def show_question(self, step: Step) -> None:
        """Ring and cover what a step declares for the time until it is answered."""
        if not step.closing:
            self.show(step.point, step.cover, "Hidden until you have solved this step")
        elif step.shows:
            self.show(step.point, step.cover, "Hidden until you have answered", only=step.shows)
        else:
            words = "All that you need is on the left. The page appears when you have answered."
            self.show(step.point, step.cover, words, only=())

    def _narrow(self) -> None:
        """Leave on the page only the parts that a closing question shows, or bring all the rest back."""
        if self._narrowed:
            page, notice = self._narrowed
            page.enlarger.leave_out(None)
            notice.hide()
            notice.deleteLater()
            self._narrowed = None
        if self._only:
            page, notice = self._narrowed = self._window.page, Cover(self._window, _REST_HIDDEN)
            page.around.insertWidget(0, notice)
            notice.show()
            page.enlarger.leave_out(lambda: list(all_but(self._parts_to_show(page), page.splitter)))

    def _parts_to_show(self, page: Page) -> list[QWidget]:
        """Return what a closing question shows. A panel cannot be read without its legend, so that stays too."""
        parts = [widget for name in self._only or () for widget in self._named(name) if widget.isVisibleTo(page)]
        return parts + [panel.legend for panel in page.list_panels() if panel.view in parts and panel.legend]

    @property
    def hides_page(self) -> bool:
        return self._only is not None

    @property
    def lost(self) -> list[str]:
        """Return the names to be ringed or shown that nothing in the window has."""
        return [name for name in (self._point, *(self._only or ())) if name and not self._named(name)]

    def _named(self, name: str) -> list[QWidget]:
        """Return the panel with this id, or the controls with this object name or this name for a screen reader."""
        window = self._window
        if name == "page":
            return [window.page]
        if name == "verdict":
            return list(window.page.findChildren(Message))
        if panels := [panel.view for panel in window.page.list_panels() if panel.id == name]:
            return panels
        places = [place for place in (window.companion, window.page) if place]
        found = [widget for place in places for widget in place.findChildren(QWidget, name)]
        found = found or [widget for widget in window.page.findChildren(QWidget) if widget.accessibleName() == name]
        found = found or [button for button in window.findChildren(Button, name) if window.header.indexOf(button) >= 0]
        return sorted(found, key=lambda widget: isinstance(widget, Line))  # a control goes before its caption

    def _place(self) -> None:
        if self._narrowed:
            self._narrowed[0].enlarger.arrange()
        for overlay, names in self._overlays:
            area = self.area_of(names)
            if isinstance(overlay, Cover):
                overlay.lie_on(area)
            else:
                overlay.setGeometry(area.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN))
            if overlay.isVisible() == area.isEmpty():
                overlay.setVisible(not area.isEmpty())
                overlay.raise_()

    def area_of(self, names: Sequence[str]) -> QRect:
        """Return the smallest rectangle of the window that holds these parts."""
        area = QRect()
        for name in names:
            if target := next((widget for widget in self._named(name) if widget.isVisible()), None):
                area |= _area(target, self._window)
        return area

    def clear(self) -> None:
        self._free = self._window.workspace.is_locked = None
        self.show()
        for widget, hidden in self._locked.items():
            widget.removeEventFilter(self)
            widget.setEnabled(True)
            if hidden:
                widget.show()
            # The document may have its own reason to disable or hide the control.
            for watch in widget.findChildren(Watch, options=Qt.FindChildOption.FindDirectChildrenOnly):
                watch.show_again()
        self._locked = {}
        for page in self._window.pages.values():
            for bar in page.findChildren(PaintBar):
                bar.choose("brush")

    def close(self) -> None:
        self.clear()
        self.deleteLater()


def _area(widget: QWidget, window: QWidget) -> QRect:
    """Return the part of a widget that no scrolling hides, in the window's pixels."""
    area, holder = window.rect(), widget
    while holder is not window and (parent := holder.parentWidget()):
        area &= QRect(holder.mapTo(window, QPoint()), holder.size())
        holder = parent
    return area
