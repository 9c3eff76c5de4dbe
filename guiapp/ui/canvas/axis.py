"""An axis with round ticks that never crowd, and no multiplier in its label."""

import html
import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from guiapp.ui.theme import theme

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def round_ticks(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    rough = (high - low) / max(most, 1)
    decade = 10.0 ** math.floor(math.log10(rough))
    step = max(next(lead * decade for lead in (1, 2, 5, 10, 20) if lead * decade >= rough * 0.999), float(whole))
    return [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def log_ticks(low: float, high: float, most: int) -> list[float]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for leads in ((1, 2, 5), (1, 3), (1,)):
        ticks = [lead * 10.0**decade for decade in decades for lead in leads]
        ticks = [tick for tick in ticks if low * 0.999 <= tick <= high * 1.001]
        if len(ticks) <= most + 1:
            break
    return ticks[:: math.ceil(len(ticks) / (most + 1))] if len(ticks) > 1 else round_ticks(low, high, most)


def _tick_text(value: float, digits: int, log: bool) -> str:
    if log and not 1e-4 <= value < 1e5 and math.isclose(exponent := round(math.log10(value)), math.log10(value)):
        return "10" + str(exponent).translate(_RAISED)
    text = f"{value:.0f}" if 10**digits <= abs(value) < 1e7 else f"{value + 0.0:.{digits}g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


class Axis(pg.AxisItem):
    """Its own range is always 0 to 1; `show_range` places the ticks along that."""

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=0)
        self.upright = side == "left"
        self.log = self.percent = self.whole = self.bare = False
        self.gap = 0
        """Pixels left free between the plot and the tick labels."""
        self.ticks: list[float] = []
        self.title = ""
        self._shown: tuple[Any, ...] = ()
        self._room = 0.0
        self.enableAutoSIPrefix(False)

    def show_range(self, low: float, high: float, pixels: float) -> None:
        look = theme()
        wanted = (low, high, pixels, look, self.title, self.log, self.percent, self.whole, self.bare, self.gap)
        if wanted == self._shown:
            return
        restyle, self._shown = wanted[3:] != self._shown[3:], wanted
        metrics = QFontMetricsF(look.font(0.92))
        most = max(2, min(8, int(pixels / look.scaled(20 if self.upright else 38))))
        while True:
            self.ticks = log_ticks(low, high, most) if self.log else round_ticks(low, high, most, self.whole)
            texts = self._texts()
            widest = max(map(metrics.horizontalAdvance, texts), default=0.0)
            if self.upright or most <= 1 or (widest + 10) * (len(texts) - 1) <= pixels:
                break
            most -= 1
        scale = math.log10 if self.log else float
        places = [min(max((scale(tick) - scale(low)) / (scale(high) - scale(low)), 0), 1) for tick in self.ticks]
        self.setTicks([[] if self.bare else list(zip(places, texts, strict=True))])
        if restyle:
            self._restyle()
        # The room only grows, so that the plot does not twitch as its labels change.
        self._room = max(0.0 if restyle else self._room, widest if self.upright else metrics.height())
        size = 1 if self.bare else self._room + self.gap + 7 + bool(self.title) * (metrics.height() + 4)
        (self.setWidth if self.upright else self.setHeight)(math.ceil(size))

    def _texts(self) -> list[str]:
        values = [100 * tick if self.percent else tick for tick in self.ticks]
        step = abs(values[1] - values[0]) if len(values) > 1 and not self.log else 0
        largest = max(map(abs, values), default=0)
        digits = min(17, 2 + math.ceil(math.log10(largest / step))) if step and largest else 4
        return [_tick_text(value, digits, self.log) + "%" * self.percent for value in values]

    def _restyle(self) -> None:
        look = theme()
        self.setPen(pg.mkPen(None))
        self.setTextPen(look.colour("muted"))
        self.setStyle(tickFont=look.font(0.92), tickTextOffset=4 + self.gap, hideOverlappingLabels=False)
        self.label.setFont(look.font())
        self.setLabel("" if self.bare else html.escape(self.title), color=look.colours["muted"])

    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        if self.label is not None and not getattr(self, "upright", True):
            self.label.setPos(self.label.pos() - QPointF(0, 2))

    def boundingRect(self) -> QRectF:
        # End labels reach past the axis; staying off the plot spares a repaint whenever the plot changes.
        rect = QRectF(QPointF(), self.size())
        return rect.adjusted(0, -12, -3, 12) if self.orientation == "left" else rect.adjusted(-60, 3, 60, 0)
