"""The declaration of a panel, which is all that enlarging, lessons, decks, exports and `--view` know of it.

To add a chart to a page, declare it, place it, and name it in the page's `list_panels`:

    self.roc = Panel("roc_plot", Chart("ROC curve", "false positive rate", "true positive rate"))
    layout.addWidget(self.roc.under_heading())
"""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QWidget

from guiapp.ui.widgets.basic import Figure, Label, Line, Part, boxed, column, row

SETTINGS, NOTES = "settings", "notes"
"""The ids of the left column, and of a page's frame that holds no figure."""

View = TypeVar("View", bound=QWidget)


def capitals(text: str) -> str:
    """Return a heading's text in capitals. Symbols stay as they are, since γ is not Γ."""
    return "".join(letter.upper() if letter.isascii() else letter for letter in text)


class Panel(Generic[View]):
    """A panel is a part of a page that can fill the window. Files keep its id, so that must never change."""

    def __init__(
        self,
        id: str,
        view: View,
        title: str = "",
        *,
        caption: str = "",
        box: QWidget | None = None,
        legend: QWidget | None = None,
        is_figure: bool = True,
    ) -> None:
        """Declare a view as a panel. A view that was made with a name, as a canvas is, needs no `title`."""
        self.id, self.view = id, view
        self.box = box or view
        """The view with whatever makes way with it when another panel is enlarged, such as its heading."""
        self.legend = legend
        """It stays beside the view when a lesson shows nothing else."""
        self.is_figure = is_figure
        """It can be exported."""
        self.figure_title = ""
        """The title of an exported figure, where that says more than the title in the menus."""
        self.numbers: Sequence[Figure] = ()
        """The headline numbers that an exported figure repeats."""
        self.parts: Sequence[AnyPanel] = ()
        """The panels within this one. It is exported as a grid of them."""
        self.heading: Label | None = None
        self._caption_line: Line | None = None
        view.setObjectName(id)
        self.title, self.caption = title or view.accessibleName(), caption

    @property
    def title(self) -> str:
        """The title stands in the menus, in the heading, on an exported figure and in a screen reader."""
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        self._title = title
        self.view.setAccessibleName(title)
        self.set_heading(title)

    @property
    def caption(self) -> str:
        """The caption is the line under the title that is needed to read the figure."""
        return self._caption

    @caption.setter
    def caption(self, caption: str) -> None:
        self._caption = caption
        if self._caption_line:
            self._caption_line.setText(caption)

    def set_heading(self, text: str) -> None:
        """Put other words than the title over the view, such as how many trials are done."""
        if self.heading:
            self.heading.setText(capitals(text))

    def under_heading(self, *beside: Part, captioned: bool = False, wrap: bool = False) -> QWidget:
        """Return a new box with the heading, any controls beside it, the caption, the view and its legend."""
        self.heading = Label(kind="heading", wrap=True) if wrap else Line(kind="heading")
        self.set_heading(self.title)
        layout = column(row((self.heading, 1), *beside, spacing=4), spacing=2)
        if captioned:
            self._caption_line = Line(self.caption, "muted")
            layout.addWidget(self._caption_line)
        layout.addWidget(self.view, 1)
        if self.legend:
            layout.addWidget(self.legend)
        self.box = boxed(layout)
        return self.box


AnyPanel = Panel[Any]
