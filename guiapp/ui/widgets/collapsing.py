"""Gives a widget no room, as a splitter does to a collapsed child.

Unlike a hidden widget, a collapsed one goes on working: its keys act, its results arrive, it can be exported, and
its owner can show and hide it as usual.
"""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy, QWidget

_NOTHING = QSize(0, 0)


class Collapsed:
    """Keeps the size limits of one collapsed widget, to give them back."""

    def __init__(self, widget: QWidget) -> None:
        self._widget = widget
        self._least, self._most, self._policy = widget.minimumSize(), widget.maximumSize(), widget.sizePolicy()
        widget.setProperty("collapsed", True)
        widget.setSizePolicy(QSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed))
        widget.setFixedSize(_NOTHING)

    @property
    def resized(self) -> bool:
        """The widget's owner has set new limits since, as some do when the theme changes."""
        return self._widget.maximumSize() != _NOTHING

    def restore(self) -> None:
        """Give back the old limits, except where the owner has set new ones."""
        widget = self._widget
        widget.setProperty("collapsed", False)
        widget.setSizePolicy(self._policy)
        if widget.maximumWidth() == 0:
            widget.setMaximumWidth(self._most.width())
            widget.setMinimumWidth(self._least.width())
        if widget.maximumHeight() == 0:
            widget.setMaximumHeight(self._most.height())
            widget.setMinimumHeight(self._least.height())


def is_collapsed(widget: QWidget | None) -> bool:
    """Return whether the widget is collapsed, or lies within one that is."""
    return widget is not None and (bool(widget.property("collapsed")) or is_collapsed(widget.parentWidget()))
