"""A legend is a row of keys that say what the lines and symbols mean."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from guiapp.ui.plots.canvas.symbols import draw_symbol
from guiapp.ui.theme import ERROR_STYLES, follow_theme, theme

LINE_STYLES = ("solid", "dashed", "dotted", "dash-dot")


class Key(NamedTuple):
    text: str
    colour: str
    look: str = "solid"
    """The look is a line style, "fill", or the shape of a symbol."""


ERROR_KEYS = {role: Key(role, role, style) for role, style in ERROR_STYLES.items()}
BEST_KEY = Key("best by validation", "validation", "star")
CROSS_KEY = Key("cross-validation", "cross", "dash-dot")
FOLD_KEY = Key("held-out fold", "highlight", "halo")
TEST_KEY = Key("test", "test", "◇")


def _sample_width(key: Key) -> int:
    return theme().scaled(22 if key.look in LINE_STYLES else 13)


def _rows(keys: Sequence[Key], width: float) -> list[list[tuple[Key, float]]]:
    """Return the keys with their widths, broken into rows that fit."""
    metrics = QFontMetricsF(theme().font(0.92))
    rows: list[list[tuple[Key, float]]] = [[]]
    for key in keys:
        wide = _sample_width(key) + 4 + metrics.horizontalAdvance(key.text) + 12
        if rows[-1] and sum(taken for _, taken in rows[-1]) + wide - 12 > width:
            rows.append([])
        rows[-1].append((key, wide))
    return rows


def legend_height(keys: Sequence[Key], width: float) -> int:
    return len(_rows(keys, width)) * theme().scaled(17)


def paint_legend(painter: QPainter, keys: Sequence[Key], area: QRectF) -> None:
    look = theme()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(look.font(0.92))
    for index, line in enumerate(_rows(keys, area.width())):
        x = max(area.left(), area.center().x() - (sum(wide for _, wide in line) - 12) / 2)
        y = area.top() + (index + 0.5) * look.scaled(17)
        for key, wide in line:
            sample = _sample_width(key)
            if key.look in LINE_STYLES:
                painter.setPen(look.pen(key.colour, 2, key.look))
                painter.drawLine(QLineF(x, y, x + sample, y))
            elif key.look == "fill":
                painter.setPen(look.pen("faint"))
                painter.setBrush(look.colour(key.colour))
                painter.drawRect(QRectF(x + 1, y - look.scaled(5), sample - 2, look.scaled(10)))
            else:
                draw_symbol(
                    painter, x + sample / 2, y, key.look, key.colour, 8 if key.look in ("+", "-", "dot") else 11
                )
            painter.setPen(look.colour("muted"))
            painter.drawText(QPointF(x + sample + 4, y + look.type_size * 0.33), key.text)
            x += wide


class Legend(QWidget):
    def __init__(self, keys: Sequence[Key] = ()) -> None:
        super().__init__()
        self.keys = tuple(keys)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        follow_theme(self._restyle)

    def set_keys(self, keys: Sequence[Key]) -> None:
        if tuple(keys) != self.keys:
            self.keys = tuple(keys)
            self._restyle()

    def _restyle(self) -> None:
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, theme().scaled(17))

    def heightForWidth(self, width: int) -> int:
        return legend_height(self.keys, width)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_legend(painter, self.keys, QRectF(self.rect()))
