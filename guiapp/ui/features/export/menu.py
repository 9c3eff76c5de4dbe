"""File ▸ Export, Edit ▸ Copy figure and the Export button. What does the exporting is imported on first use."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.basic import Button, shortcut

if TYPE_CHECKING:
    from guiapp.ui.features.export.exporter import Exporter


class Exporting(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window = window
        self.menu = window.menus["File"].addMenu("&Export")
        self.menu.aboutToShow.connect(self._list_exports)
        self.copies = window.menus["Edit"].addMenu("Copy &figure")
        self.copies.aboutToShow.connect(self._list_copies)
        shortcut(window, "Export the page's first figure", ["Ctrl+E"], lambda: self.exporter.figure(self._first()))
        shortcut(window, "Copy the page's first figure", ["Ctrl+Shift+C"], lambda: self.exporter.copy(self._first()))
        tip = "Save a figure, the numbers, the hypothesis or a report."
        button = Button("Export", tip, icon="export", name="export")
        button.setMenu(self.menu)
        window.header.addWidget(button)

    @cached_property
    def exporter(self) -> "Exporter":
        from guiapp.ui.features.export.exporter import Exporter

        return Exporter(self.window)

    def _first(self) -> str:
        return next(iter(self.window.page.exportable()), "")

    def _list_views(self, menu: QMenu, act: Callable[[str], None], ending: str, keys: str) -> None:
        for index, panel in enumerate(self.window.page.exportable().values()):
            text = f"{panel.title}{ending}\t{keys}" if index == 0 else f"{panel.title}{ending}"
            _add(menu, text, partial(act, panel.id))

    def _list_copies(self) -> None:
        self.copies.clear()
        self._list_views(self.copies, self.exporter.copy, "", "Ctrl+Shift+C")

    def _list_exports(self) -> None:
        menu, exporter, page = self.menu, self.exporter, self.window.page
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        menu.addAction("Figure, as PNG, SVG or PDF").setEnabled(False)
        self._list_views(menu, exporter.figure, "…", "Ctrl+E")
        self._list_views(menu.addMenu("Copy figure"), exporter.copy, "", "Ctrl+Shift+C")
        menu.addSeparator()
        if charts := exporter.charts():
            curves = menu.addMenu("Curves as CSV")
            for panel in charts:
                _add(curves, f"{panel.title}…", partial(exporter.curves, panel.id))
        for export in page.exports():
            _add(menu, export.text, partial(exporter.file, export))
        if page.prunable:
            _add(menu, "Pruning as PDF, a page a step…", exporter.pruning)
        if animations := exporter.animations():
            moving = menu.addMenu("Animation as GIF")
            for animation in animations:
                _add(moving, f"{animation.title}…", partial(exporter.animation, animation))
        menu.addSeparator()
        _add(menu, "Report as HTML…", exporter.report)


def _add(menu: QMenu, text: str, act: Callable[[], None]) -> None:
    menu.addAction(text.replace("&", "&&")).triggered.connect(lambda: act())
