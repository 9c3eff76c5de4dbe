"""A network is drawn as rows of units, with an edge for each weight. The inputs are at the top."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QImage, QKeyEvent, QMouseEvent, QPainter

from guiapp.model.arrays import Floats
from guiapp.session.inside.network import Wiring
from guiapp.session.text.phrases import one_line
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Mark, Projection, Text, Wash, draw_segments
from guiapp.ui.theme import theme
from guiapp.ui.widgets.controls import claims_moving_key

Unit = tuple[int, int]
"""A unit has a layer, which is 0 for the inputs, and a place in that layer."""

_SIGNS = {1: Key("weight above 0", "positive"), -1: Key("below 0 (thicker is larger)", "negative", "dashed")}
_STROKES = ((0.0, 0.5, 0.12), (0.5, 0.6, 0.3), (1.0, 0.65, 0.6), (2.0, 1.4, 0.85), (4.0, 2.4, 1.0), (8.0, 3.5, 1.0))
"""A weight of at least this size has this width and opacity. The scale is fixed, so that growth can be seen."""
_FEW_EDGES = 60
_ARROWS = {
    Qt.Key.Key_Left.value: (0, -1),
    Qt.Key.Key_Right.value: (0, 1),
    Qt.Key.Key_Up.value: (-1, 0),
    Qt.Key.Key_Down.value: (1, 0),
}


def paint_units(painter: QPainter, outputs: Floats, boxes: Sequence[QRectF]) -> None:
    """Paint in each box one unit's outputs over the plane. They are (units, side, side), within −1 to 1."""
    look, side = theme(), outputs.shape[1]
    outputs = outputs[: len(boxes), ::-1].reshape(-1, side)
    inks = np.array([look.colour(role).getRgb() for role in ("negative", "positive")], dtype=np.uint8)
    rgba = inks.take((outputs > 0).astype(np.intp), axis=0)
    rgba[..., 3] = abs(outputs) * np.where(outputs > 0, 190, 110)  # Unlike strengths tell them apart in grey too.
    pictures = QImage(rgba.data, side, len(rgba), QImage.Format.Format_RGBA8888)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for unit, box in enumerate(boxes):
        painter.drawImage(box, pictures.copy(0, unit * side, side, side))
    painter.setPen(look.pen("faint"))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects(list(boxes))


def unit_boxes(wiring: Wiring, area: QRectF) -> list[list[QRectF]]:
    """Place each layer's units in a row. The inputs and the output are labels, and the others are squares."""
    counts, label_height = [len(names) for names in wiring.names], theme().scaled(17)
    hidden_layers = len(counts) - 2
    free_height = area.height() - 2 * label_height
    # The squares are as large as the widest layer allows, if that leaves gaps for the wires between the layers.
    side_by_width = area.width() / max(counts[1:-1]) - 3
    side_by_height = free_height / (2.4 * hidden_layers + 1)
    side = max(min(side_by_width, side_by_height), 2)
    gap = (free_height - hidden_layers * side - 2) / (hidden_layers + 1)

    rows, top = [], area.top() + 1
    for layer, count in enumerate(counts):
        pitch = area.width() / count
        if 0 < layer <= hidden_layers:
            width = height = side
        else:
            width, height = min(pitch - 3, theme().scaled(110)), label_height
        centres = (area.left() + (unit + 0.5) * pitch for unit in range(count))
        rows.append([QRectF(centre - width / 2, top, width, height) for centre in centres])
        top += height + gap
    return rows


@dataclass(frozen=True, eq=False)
class NetworkMark:
    wiring: Wiring
    only: Unit | None = None
    """Only this unit and its edges are painted."""

    def paint(self, painter: QPainter, projection: Projection) -> None:
        boxes = unit_boxes(self.wiring, projection.area)
        for layer in range(1, len(boxes)):
            self._paint_edges(painter, layer, boxes[layer - 1], boxes[layer])
        for layer, row in enumerate(boxes):
            units = [unit for unit in range(len(row)) if self.only in (None, (layer, unit))]
            if not 0 < layer < len(boxes) - 1:
                for unit in units:
                    self._paint_label(painter, self.wiring.names[layer][unit], row[unit])
            elif units:
                paint_units(painter, self.wiring.maps[layer - 1][units], [row[unit] for unit in units])

    def _paint_edges(self, painter: QPainter, layer: int, above: list[QRectF], below: list[QRectF]) -> None:
        weights = self.wiring.weights_into(layer)
        starts = np.array([(box.center().x(), box.bottom()) for box in above])
        ends = np.array([(box.center().x(), box.top()) for box in below])
        edges = np.stack(np.broadcast_arrays(starts[None], ends[:, None]), axis=2)
        wanted = np.full(weights.shape, self.only is None)
        if self.only and self.only[0] == layer:
            wanted[self.only[1]] = True
        elif self.only and self.only[0] == layer - 1:
            wanted[:, self.only[1]] = True
        strokes = np.searchsorted([least for least, _, _ in _STROKES], abs(weights), side="right") - 1
        for stroke, (_, width, opacity) in enumerate(_STROKES):
            if wanted.sum() <= _FEW_EDGES:  # Faint edges are needed only in a crowd.
                opacity = max(opacity, 0.6)
            for sign, key in _SIGNS.items():
                if len(chosen := edges[wanted & (strokes == stroke) & (np.sign(weights) == sign)]):
                    painter.setPen(theme().pen(key.colour, width, key.look, opacity))
                    draw_segments(painter, chosen)

    def _paint_label(self, painter: QPainter, name: str, box: QRectF) -> None:
        painter.setPen(theme().pen("faint"))
        painter.setBrush(theme().colour("inset"))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(theme().colour("text"))
        painter.setFont(theme().font(0.92))
        name = painter.fontMetrics().elidedText(one_line(name), Qt.TextElideMode.ElideMiddle, int(box.width()) - 2)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)


class NetworkDiagram(Canvas):
    def __init__(self) -> None:
        super().__init__("Weights of the network", "Point at a unit, or press the arrow keys, to read its weights.")
        self.across.bare = self.up.bare = True
        self.keys = tuple(_SIGNS.values())
        self.wiring: Wiring | None = None
        self.readout = ""
        self._unit: Unit | None = None

    def show_wiring(self, wiring: Wiring | None, empty: str) -> None:
        if not (wiring and self.wiring and wiring.names == self.wiring.names):
            self._unit = None
        self.wiring = wiring
        self.set_message("" if wiring else empty)
        self.set_marks("network", [NetworkMark(wiring)] if wiring else [])
        self._read_out(self._unit)

    def _read_out(self, unit: Unit | None) -> None:
        self._unit, self.readout = unit, ""
        marks: list[Mark] = []
        if unit and self.wiring:
            self.readout = self.wiring.unit_text(*unit)
            is_left = 2 * unit[1] + 1 < len(self.wiring.names[unit[0]])
            far_corner = (1 if is_left else 0, 1 if 2 * unit[0] >= len(self.wiring.names) else 0)
            marks = [Wash("panel", 0.8), NetworkMark(self.wiring, unit), Text(far_corner, self.readout, framed=True)]
        self.set_marks("readout", marks, depth=9)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        rows = unit_boxes(self.wiring, self.area) if self.wiring else []
        boxes = {(layer, unit): box for layer, row in enumerate(rows) for unit, box in enumerate(row)}
        under = [unit for unit, box in boxes.items() if box.adjusted(-2, -4, 2, 4).contains(event.position())]
        found = under[0] if under else None
        if found != self._unit:
            self._read_out(found)

    def leaveEvent(self, event: QEvent) -> None:
        self._read_out(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._read_out(None)

    def event(self, event: QEvent) -> bool:
        return claims_moving_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self.wiring and (step := _ARROWS.get(event.key()))):
            event.ignore()
            return
        layer, unit = (self._unit[0] + step[0], self._unit[1] + step[1]) if self._unit else (1, 0)
        layer = min(max(layer, 0), len(self.wiring.names) - 1)
        self._read_out((layer, min(max(unit, 0), len(self.wiring.names[layer]) - 1)))
