"""Lets one panel of any page fill the window, or two share it, by collapsing the others."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QSplitter, QSplitterHandle, QWidget

from guiapp.ui.pages.panels import SETTINGS, AnyPanel, Panel
from guiapp.ui.widgets.collapsing import Collapsed, is_collapsed

Shares = Sequence[Sequence[float]]
"""How each of a page's splitters divides its room."""


def holds(outer: QWidget, inner: QWidget) -> bool:
    return outer is inner or outer.isAncestorOf(inner)


def all_but(kept: Sequence[QWidget], within: QWidget) -> Iterator[QWidget]:
    """Yield the largest widgets within one that hold none of those that are kept."""
    for child in within.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if child in kept or child.isWindow() or isinstance(child, QSplitterHandle):
            continue
        if any(child.isAncestorOf(each) for each in kept):
            yield from all_but(kept, child)
        else:
            yield child


class Enlarger(QObject):
    changed = Signal()

    def __init__(
        self, page: QWidget, sidebar: QWidget, splitter: QSplitter, list_panels: Callable[[], list[AnyPanel]]
    ) -> None:
        super().__init__(page)
        self._page, self._splitter, self._list_panels = page, splitter, list_panels
        self._settings = Panel(SETTINGS, sidebar, "Settings", is_figure=False)
        self.chosen: tuple[str, ...] = ()
        """The ids of the enlarged panels."""
        self._collapsed: dict[QWidget, Collapsed] = {}
        self._whole_page: dict[QSplitter, tuple[Qt.Orientation, list[int]]] = {}
        """How the splitters were before anything was collapsed."""
        self._sidebar_allowed = True
        self._left_out: Callable[[], Sequence[QWidget]] | None = None
        self._soon = QTimer(self, singleShot=True, interval=40)
        self._soon.timeout.connect(self.arrange)

    def all(self) -> dict[str, AnyPanel]:
        """Return the panels that the whole page would show now, by id."""
        panels = [*self._list_panels(), self._settings] if self._sidebar_allowed else self._list_panels()
        return {panel.id: panel for panel in panels}

    @property
    def enlarged(self) -> bool:
        return bool(self.chosen)

    @property
    def shares(self) -> tuple[tuple[float, ...], ...]:
        sizes = [splitter.sizes() for splitter in self._page.findChildren(QSplitter)]
        return tuple(tuple(round(size / max(sum(each), 1), 4) for size in each) for each in sizes)

    def choose(self, ids: Sequence[str] = (), shares: Shares = ()) -> None:
        """Enlarge the panels with these ids. With none, the whole page comes back."""
        self._collapse([])
        self.chosen = tuple(ids)
        self.arrange()
        for splitter, parts in zip(self._page.findChildren(QSplitter), shares, strict=False):
            if len(parts) == splitter.count() and any(parts):
                splitter.setSizes([round(part * sum(splitter.sizes())) for part in parts])
        self.changed.emit()

    def allow_sidebar(self, allowed: bool) -> None:
        self._sidebar_allowed = allowed
        self.arrange()

    def leave_out(self, widgets: Callable[[], Sequence[QWidget]] | None) -> None:
        """Also collapse the widgets that this function lists. It is asked again whenever the page changes."""
        self._left_out = widgets
        self.arrange()

    def follow(self) -> None:
        """Arrange the page again soon, since panels come and go with the document."""
        if (self.chosen or self._left_out) and not self._soon.isActive():
            self._soon.start()

    def arrange(self) -> None:
        panels, was_enlarged = self.all() if self.chosen else {}, self.enlarged
        if self._page.isVisible():  # A hidden page does not follow the document, so its panels may be out of date.
            self.chosen = tuple(each for each in self.chosen if each in panels)
        self._settings.view.setVisible(self._sidebar_allowed and (not self.chosen or SETTINGS in self.chosen))
        panels.pop(SETTINGS, None)
        kept = [panels[each].view for each in self.chosen if each in panels]
        others = [
            self._largest_without(kept, panel.box)
            for panel in panels.values()
            if kept and not any(holds(panel.box, view) or holds(view, panel.box) for view in kept)
        ]
        left_out = self._left_out() if self._left_out else ()
        if self._collapse([*others, *left_out]):
            self._divide()
        if self.enlarged != was_enlarged:
            self.changed.emit()

    def _largest_without(self, kept: list[QWidget], box: QWidget) -> QWidget:
        """Return the largest widget around a box that holds no kept view. Legends and steppers beside those stay."""
        while (parent := box.parentWidget()) and not any(holds(parent, view) for view in kept):
            box = parent
        return box

    def _collapse(self, widgets: list[QWidget]) -> bool:
        """Collapse just these widgets, and return whether the splitters have to be divided afresh."""
        in_splitters = any(isinstance(each.parent(), QSplitter) for each in widgets)
        if in_splitters and not self._whole_page:
            self._whole_page = {each: (each.orientation(), each.sizes()) for each in self._page.findChildren(QSplitter)}
        restored = [widget for widget, state in self._collapsed.items() if widget not in widgets or state.resized]
        for widget in restored:
            self._collapsed.pop(widget).restore()
        new = [widget for widget in dict.fromkeys(widgets) if widget not in self._collapsed]
        self._collapsed |= {widget: Collapsed(widget) for widget in new}
        if not in_splitters:
            for splitter, (orientation, sizes) in self._whole_page.items():
                splitter.setOrientation(orientation)
                splitter.setSizes([size or max(sizes) for size in sizes])
            self._whole_page = {}
        return any(isinstance(each.parent(), QSplitter) for each in (*restored, *new))

    def _divide(self) -> None:
        """Give each splitter's room to what is left in it. Two that are left go side by side, with half each."""
        for splitter in self._whole_page:
            children = [splitter.widget(at) for at in range(splitter.count())]
            wanted = [bool(child and not child.isHidden() and not is_collapsed(child)) for child in children]
            if sum(wanted) > 1:
                splitter.setOrientation(Qt.Orientation.Horizontal)
            if any(wanted):
                splitter.setSizes([10_000 if each else 0 for each in wanted])

    def whole_page_state(self) -> bytes:
        """Return the saved state of the main splitter as it is when nothing is enlarged."""
        self.choose()
        return bytes(self._splitter.saveState().data())
