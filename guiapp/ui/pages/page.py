"""What the pages have in common."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from guiapp.session.classify.analysis import Analysis
from guiapp.session.document import Document
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.enlarger import Enlarger
from guiapp.ui.pages.panels import AnyPanel
from guiapp.ui.pages.readouts import Readouts
from guiapp.ui.widgets.basic import column, row
from guiapp.ui.workspace import Workspace


class Export(NamedTuple):
    """A file that a page offers besides its figures, their curves and its report."""

    text: str
    """The entry in the menu."""
    what: str
    """The noun for the dialog's title and the file's name."""
    kinds: dict[str, list[str]]
    write: Callable[[Document], bytes]
    """The function that gives the file's bytes. It runs on a worker."""


class Page(QWidget):
    """Follows the document while it is on show, and does no work while it is not."""

    sidebar: QWidget
    """The left column. A lesson hides it and stands in its place."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        workspace.changed.connect(self.refresh)

    def arrange(self, sidebar: QWidget, *columns: tuple[QWidget, int]) -> None:
        """Lay out the sidebar, and then columns that share the rest of the width in these proportions."""
        self.sidebar = sidebar
        self.splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=8)
        for index, (widget, _) in enumerate(columns):
            self.splitter.addWidget(widget)
            self.splitter.setStretchFactor(index, 1)
        self._usual_sizes = [1000 * share for _, share in columns]
        self.splitter.setSizes(self._usual_sizes)
        self.around = column((self.splitter, 1), spacing=4)
        """A lesson may put a line above the columns."""
        self.setLayout(row(sidebar, (self.around, 1), spacing=8))
        self.enlarger = Enlarger(self, sidebar, self.splitter, self.list_panels)

    def divide_as_usual(self) -> None:
        """Give each part of the whole page the share of the room that it has at first."""
        self.splitter.setSizes(self._usual_sizes)

    def follow(self, document: Document) -> None:
        """Request what this document needs and show what needs no computing."""
        raise NotImplementedError

    def list_panels(self) -> list[AnyPanel]:
        """Return the panels that the page has for its present document, with the main figure first."""
        raise NotImplementedError

    def readouts(self) -> Readouts:
        """Return the headline numbers, the messages and the stepper that the page has for its present document."""
        return Readouts()

    def exportable(self) -> dict[str, AnyPanel]:
        """Return the panels that are figures, by id."""
        return {panel.id: panel for panel in self.list_panels() if panel.is_figure}

    def views(self) -> dict[str, QWidget]:
        """Return the views of the panels that are figures, by id."""
        return {panel.id: panel.view for panel in self.exportable().values()}

    def layers(self) -> dict[str, QAction]:
        """Return the switches for what the page's plane shows, by id."""
        return {}

    def exports(self) -> list[Export]:
        return []

    @property
    def prunable(self) -> bool:
        """The page shows a tree whose pruning can be exported."""
        return False

    @property
    def subject(self) -> str:
        """The subject of the page's exported charts. In the window, the page around them says so."""
        return ""

    def caveat(self, view: QWidget) -> str:
        """Return what an exported view must say to be read rightly."""
        return ""

    def analysis_in(self, view: QWidget) -> Analysis | None:
        """Return the analysis of the one classifier that a view pictures, if any, for the figure's title."""
        return None

    def refresh(self) -> None:
        if self.isVisible():
            self.follow(self.workspace.document)
            self.enlarger.follow()

    def showEvent(self, event: QShowEvent) -> None:
        self.follow(self.workspace.document)
        self.enlarger.follow()

    def hideEvent(self, event: QHideEvent) -> None:
        for runner in self.findChildren(JobRunner):
            if runner.busy:
                runner.forget()


def page_class(key: str) -> type[Page]:
    """Import a page's class: "bias_variance" gives `bias_variance.page.BiasVariancePage`."""
    return resolve_name(f"{__package__}.{key}.page:{key.title().replace('_', '')}Page")
