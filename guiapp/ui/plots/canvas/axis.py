"""An axis has round ticks that never crowd, and no multiplier in its label."""

import html
import math
from itertools import pairwise
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from guiapp.model.notation import raised
from guiapp.ui.theme import Theme, theme


def round_ticks(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    rough = (high - low) / max(most, 1)
    decade = 10.0 ** math.floor(math.log10(rough))
    step = next(lead * decade for lead in (1, 2, 5, 10, 20) if lead * decade >= rough * 0.999)
    if whole:
        step = max(step, 1.0)
    return [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def log_ticks(low: float, high: float, most: int) -> list[float]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for leads in ((1, 2, 5), (1, 3), (1,)):
        ticks = [lead * 10.0**decade for decade in decades for lead in leads]
        ticks = [tick for tick in ticks if low * 0.999 <= tick <= high * 1.001]
        if len(ticks) <= most + 1:
            break
    return ticks[:: math.ceil(len(ticks) / (most + 1))] if len(ticks) > 1 else round_ticks(low, high, most) or ticks


def _tick_texts(values: list[float], log: bool) -> list[str]:
    """Write the ticks with just enough digits to tell them apart, and all in one style."""
    largest = max(map(abs, values), default=0)
    step = abs(values[1] - values[0]) if len(values) > 1 else largest
    if log and (largest >= 1e5 or min(values, default=1) < 1e-4):
        return [_power_text(value) for value in values]
    digits = min(17, 2 + math.ceil(math.log10(largest / step))) if step and not log else 4
    if largest >= 1e7 and digits < 7:
        return [_power_text(value, digits) for value in values]
    texts = (f"{value:.0f}" if abs(value) >= 10**digits else f"{value + 0.0:.{digits}g}" for value in values)
    return [text.replace("e-0", "e-").replace("-", "−") for text in texts]


def _power_text(value: float, digits: int = 3) -> str:
    if not value:
        return "0"
    lead, exponent = f"{value:.{digits - 1}e}".split("e")
    factor, power = f"{float(lead):.{digits}g}".replace("-", "−"), f"10{raised(int(exponent))}"
    return power if factor == "1" else f"{factor}·{power}"


class Axis:
    """An axis works out its ticks, their labels and the room that they need."""

    def __init__(self, view: pg.GraphicsView, side: str) -> None:
        self._view, self._side = view, side
        self.item: _AxisItem | None = None
        """It is slow to make, so that waits until it has something to show."""
        self.thickness = 1
        self.upright = side == "left"
        self.log = self.percent = self.whole = self.bare = False
        self.gap = 0
        """This many pixels are left free between the plot and the tick labels."""
        self.ticks: list[float] = []
        self.title = ""
        self._shown: tuple[Any, ...] = ()
        self._room = 0.0
        self.overhang = 0.0
        """The last label reaches this far past the end."""
        self.underhang = 0.0
        """The first label reaches this far past the start."""
        self._labels: list[tuple[float, str]] = []
        self._drawn = self._labels

    def show_range(self, low: float, high: float, pixels: float) -> None:
        """Show this range on an axis that is this many pixels long, and work out the room that the axis needs."""
        look = theme()
        style = (look, self.title, self.log, self.percent, self.whole, self.bare, self.gap)
        wanted = (low, high, pixels, *style)
        if wanted == self._shown:
            return
        restyle, self._shown = style != self._shown[3:], wanted
        metrics = QFontMetricsF(look.font(0.92))
        places, texts, widest = self._choose_ticks(low, high, pixels, metrics)
        self._labels = [] if self.bare else list(zip(places, texts, strict=True))

        # A label is centred on its tick, so half of it may reach past an end of the axis.
        self.overhang = self.underhang = 0.0
        if texts:
            self.overhang = metrics.horizontalAdvance(texts[-1]) / 2 - (1 - places[-1]) * pixels
        if texts and not self.bare:
            first = metrics.height() if self.upright else metrics.horizontalAdvance(texts[0])
            self.underhang = first / 2 - places[0] * pixels

        # The room only grows, so that the plot does not twitch as its labels change.
        if restyle:
            self._room = 0.0
        self._room = max(self._room, widest if self.upright else metrics.height())
        title_height = metrics.height() + 4 if self.title else 0
        self.thickness = 1 if self.bare else math.ceil(self._room + self.gap + 7 + title_height)
        self._update_item(restyle)

    def _choose_ticks(
        self, low: float, high: float, pixels: float, metrics: QFontMetricsF
    ) -> tuple[list[float], list[str], float]:
        """Set as many ticks as have room. Return their places from 0 to 1, their labels, and the widest one's width."""
        log = self.log and low > 0  # a chart may be made logarithmic before it has anything to show
        scale = math.log10 if log else float
        pixels_per_tick = theme().scaled(20 if self.upright else 38)
        most = max(2, min(8, int(pixels / pixels_per_tick)))
        while True:
            self.ticks = log_ticks(low, high, most) if log else round_ticks(low, high, most, self.whole)
            if self.percent:
                texts = [f"{text}%" for text in _tick_texts([100 * tick for tick in self.ticks], log)]
            else:
                texts = _tick_texts(self.ticks, log)
            widest = max(map(metrics.horizontalAdvance, texts), default=0.0)
            shares = ((scale(tick) - scale(low)) / (scale(high) - scale(low)) for tick in self.ticks)
            places = [min(max(share, 0), 1) for share in shares]
            # The gaps are uneven on a logarithmic axis. Labels can collide only when they are side by side.
            least_gap = min((after - before for before, after in pairwise(places)), default=math.inf)
            if self.upright or most <= 1 or widest + 10 <= least_gap * pixels:
                return places, texts, widest
            most -= 1

    def _update_item(self, restyle: bool) -> None:
        """Pass the labels and the thickness to the item that draws them, and make that item if it is now needed."""
        if not (self.item or self.bare):
            self.item = _AxisItem(self._side)
            self._view.addItem(self.item)
        if self.item:
            if restyle:
                self.item.restyle("" if self.bare else self.title, self.gap)
            self._drawn = self._labels
            self.item.setTicks([self._labels])
            if self.upright:
                self.item.setWidth(self.thickness)
            else:
                self.item.setHeight(self.thickness)

    def shift_first_label(self, share: float) -> None:
        """Move the first label along the axis, by this share of its length."""
        if self.item and self._labels:
            (place, text), *others = self._labels
            if (labels := [(place + share, text), *others]) != self._drawn:
                self._drawn = labels
                self.item.setTicks([labels])

    def place(self, rect: QRectF) -> None:
        if self.item:
            self.item.setGeometry(rect)


class _AxisItem(pg.AxisItem):
    """Its own range is always 0 to 1, and the ticks are placed along that."""

    def __init__(self, side: str) -> None:
        super().__init__(side, pen=pg.mkPen(None), maxTickLength=0)
        self.autoSIPrefix = False
        self.setStyle(tickAlpha=0)  # or a tick of no length would leave a dot
        self._style: tuple[Theme, int] | None = None

    def restyle(self, title: str, gap: int) -> None:
        look = theme()
        if (look, gap) != self._style:
            self._style = look, gap
            self.setTextPen(look.colour("muted"))
            self.setStyle(tickFont=look.font(0.92), tickTextOffset=4 + gap, hideOverlappingLabels=False)
            self.label.setFont(look.font())
        self.setLabel(html.escape(title), color=look.colours["muted"])
        self.resizeEvent()  # pyqtgraph centres a new title only when the axis is resized

    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        if self.label is not None and self.orientation == "bottom":
            self.label.setPos(self.label.pos() - QPointF(0, 2))

    def boundingRect(self) -> QRectF:
        # End labels reach past the axis; staying off the plot spares a repaint whenever the plot changes.
        rect = QRectF(QPointF(), self.size())
        up, across = theme().scaled(12), theme().scaled(60)
        return rect.adjusted(0, -up, -3, up) if self.orientation == "left" else rect.adjusted(-across, 3, across, 0)
