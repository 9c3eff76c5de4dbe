"""The buttons' icons are drawn in the theme's colours. An icon font would slow the start and take more memory."""

from functools import cache
from importlib.resources import files

import msgspec
from PySide6.QtGui import QIcon, QPainter, QPixmap

from guiapp.ui.theme import Theme

_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{0}" viewBox="0 0 16 16"><path d="{1}" fill="none" '
    'stroke="black" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


@cache
def _paths() -> dict[str, str]:
    return msgspec.toml.decode((files("guiapp_resources") / "styles/icons.toml").read_bytes(), type=dict[str, str])


@cache
def icon(name: str, look: Theme) -> QIcon:
    made = QIcon()
    for ratio in (1, 2):
        shape = QPixmap()
        shape.loadFromData(_SVG.format(look.scaled(16) * ratio, _paths()[name]).encode(), "SVG")
        for role, mode, state in (
            ("text", QIcon.Mode.Normal, QIcon.State.Off),
            ("panel", QIcon.Mode.Normal, QIcon.State.On),
            ("faint", QIcon.Mode.Disabled, QIcon.State.Off),
        ):
            pixmap = shape.copy()
            with QPainter(pixmap) as painter:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
                painter.fillRect(pixmap.rect(), look.colour(role))
            made.addPixmap(pixmap, mode, state)
    return made
