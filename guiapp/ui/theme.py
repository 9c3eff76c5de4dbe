"""A theme holds the colours, type and line weights. Views name a colour by its role and look it up when they paint."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPalette, QPen
from PySide6.QtWidgets import QApplication, QWidget


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    colours: dict[str, str]
    type_size: int = 12
    """The height of ordinary type is this many pixels."""
    weight: float = 1.0
    """Lines and symbols are scaled by this factor."""

    # These are asked for many times a frame, so each is made once and handed out as a copy.

    def colour(self, role: str, alpha: float = 1.0) -> QColor:
        return QColor(_colour(self.colours[role], alpha))

    def pen(self, role: str, width: float = 1.0, style: str = "solid", alpha: float = 1.0) -> QPen:
        return QPen(_pen(self.colours[role], width * self.weight, style, alpha))

    def font(self, scale: float = 1.0, bold: bool = False) -> QFont:
        return QFont(_font(round(self.type_size * scale), bold))

    def scaled(self, pixels: float) -> int:
        """Scale a length that was chosen for 12-pixel type to this theme's type."""
        return round(pixels * self.type_size / 12)


@lru_cache(maxsize=512)
def _colour(name: str, alpha: float) -> QColor:
    colour = QColor(name)
    colour.setAlphaF(alpha)
    return colour


@lru_cache(maxsize=512)
def _pen(name: str, width: float, style: str, alpha: float) -> QPen:
    pen = QPen(_colour(name, alpha), width)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if style != "solid":
        pen.setDashPattern(_DASHES[style])
    return pen


@cache
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont(QApplication.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


_DASHES = {"dashed": [4.0, 2.0], "dotted": [1.2, 1.4], "dash-dot": [5.0, 1.6, 1.2, 1.6]}

_LIGHT = {
    "window": "#f1f3f6",
    "panel": "#ffffff",
    "inset": "#f3f5f8",
    "border": "#d5dae2",
    "grid": "#e8ebf0",
    "faint": "#aab2c0",
    "muted": "#586173",
    "text": "#1a2030",
    "accent": "#1b63c5",
    "accent_fill": "#e3edfb",
    "positive": "#b25200",
    "negative": "#5443b5",
    "positive_fill": "#f9d9b4",
    "negative_fill": "#f1effb",
    "undecided_fill": "#d3d7de",
    "training": "#1b63c5",
    "validation": "#07785a",
    "true": "#c62828",
    "cross": "#a81e8a",
    "test": "#6e6100",
    "highlight": "#ffd43b",
}
_DARK = {
    "window": "#14171d",
    "panel": "#1e222b",
    "inset": "#282d38",
    "border": "#3c4352",
    "grid": "#2d323e",
    "faint": "#667085",
    "muted": "#a9b2c3",
    "text": "#eef1f6",
    "accent": "#79b0ff",
    "accent_fill": "#263752",
    "positive": "#ffab52",
    "negative": "#b5a8ff",
    "positive_fill": "#573c20",
    "negative_fill": "#23233b",
    "undecided_fill": "#454b58",
    "training": "#79b0ff",
    "validation": "#4fd6a6",
    "true": "#ff8585",
    "cross": "#f592dd",
    "test": "#dfd062",
    "highlight": "#8f7400",
}
_PROJECTOR = _LIGHT | {
    "text": "#000000",
    "muted": "#343b49",
    "border": "#9aa3b2",
    "faint": "#7d8798",
    "grid": "#d8dce4",
}

THEMES = {
    "light": Theme("light", _LIGHT),
    "dark": Theme("dark", _DARK),
    "projector": Theme("projector", _PROJECTOR, type_size=14, weight=1.5),
}

ERROR_STYLES = {"training": "solid", "validation": "dashed", "true": "dotted"}
"""Each of the three errors is always drawn in this style of line."""


class _CurrentTheme(QObject):
    changed = Signal()
    current = THEMES["light"]


@cache
def _current_theme() -> _CurrentTheme:
    return _CurrentTheme()


_override: ContextVar[Theme | None] = ContextVar("theme", default=None)


def theme() -> Theme:
    return _override.get() or _current_theme().current


@contextmanager
def using_theme(wanted: str | Theme) -> Iterator[None]:
    """Paint in another theme on this thread, while the window keeps its own."""
    token = _override.set(THEMES[wanted] if isinstance(wanted, str) else wanted)
    try:
        yield
    finally:
        _override.reset(token)


def follow_theme(restyle: Callable[[], None]) -> None:
    """Call a widget's method now, and again whenever the theme changes."""
    _current_theme().changed.connect(restyle)
    restyle()


@cache
def enlarged(base: Theme, type_size: int) -> Theme:
    return replace(base, type_size=type_size, weight=base.weight * type_size / base.type_size)


def fit_theme(width: int, height: int, roomy: bool = False) -> None:
    """The projector theme's type grows with the window, so that it is as large from the back of any room.

    A window is `roomy` when it shows only one or two panels.
    """
    base = THEMES["projector"]
    size = max(base.type_size, min(width // 64, height // 36) if roomy else min(width // 98, height // 52))
    if theme().name == base.name and theme().type_size != size:
        apply_theme(enlarged(base, size))


def apply_theme(wanted: str | Theme) -> None:
    chosen = _current_theme().current = THEMES[wanted] if isinstance(wanted, str) else wanted
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    role = QPalette.ColorRole
    palette = QPalette(chosen.colour("panel"), chosen.colour("window"))
    for colour, roles in {
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "panel": (role.Base, role.HighlightedText, role.ToolTipBase),
        "inset": (role.AlternateBase,),
        "accent": (role.Highlight, role.Link, role.Accent),
        "muted": (role.PlaceholderText,),
    }.items():
        for each in roles:
            palette.setColor(each, chosen.colour(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, chosen.colour("faint"))
    application.setPalette(palette)
    application.setFont(chosen.font())
    _current_theme().changed.emit()


@cache
def _style_sheet(look: Theme) -> str:
    styles = files("guiapp_resources") / "styles"
    sizes = {"type": look.type_size, "small": look.scaled(11), "large": look.scaled(15), "huge": look.scaled(20)}
    sizes["padding"] = 8 if look.type_size == 12 else look.type_size // 3 + 1  # large type needs the room
    sizes["focused_padding"] = sizes["padding"] - 1
    handle = look.scaled(7)  # a slider's, from its centre
    sizes |= {"handle": handle, "handle_width": 2 * handle - 4, "overhang": handle - 2, "track": 2 * handle + 2}
    sheet = Template((styles / "window.qss").read_text(encoding="utf-8"))
    return sheet.substitute(look.colours | sizes, folder=str(styles).replace("\\", "/"))


class Styler(QObject):
    """A styler keeps a top-level widget, and all within it, in the theme.

    A style sheet on the application would do the same, but nearly doubles the time that a page takes to build.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        follow_theme(self._restyle)

    def _restyle(self) -> None:
        self._window.setStyleSheet(_style_sheet(theme()))
