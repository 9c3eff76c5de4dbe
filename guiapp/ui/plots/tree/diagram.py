"""The diagram's widget zooms, pans, folds and picks nodes, by mouse or keyboard."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from guiapp.model.arrays import Floats
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.tree.drawing import TreeDrawing, TreeScene, sizes_for
from guiapp.ui.plots.tree.layout import EMPHASIS, full_size, lay_out
from guiapp.ui.theme import enlarged, follow_theme, theme, using_theme
from guiapp.ui.widgets.basic import describe
from guiapp.ui.widgets.controls import claims_moving_key
from guiapp.ui.widgets.gestures import pinch, wheel_turn
from guiapp.ui.widgets.repaints import Repaints

_MARGIN = 3


class TreeDiagram(QWidget):
    hovered = Signal(object)
    """It carries a node, or None."""
    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.scene: TreeScene | None = None
        self.lit: list[int] = []
        self.folded: set[str] = set()
        """Folds are kept as paths, so that they outlive a refit."""
        self.zoom = 1.0
        self._offset: Floats = np.zeros(2)
        self._size: Floats = np.ones(2)
        self._drawing: TreeDrawing | None = None
        self._look = theme()
        self._hovered: int | None = None
        self._held: tuple[QPointF, Floats] | None = None
        self._panned = False
        self.repaints = Repaints(self, self.update)
        describe(self, "Tree diagram")
        self.setAccessibleDescription("The arrow keys move between nodes, Enter clicks one and Space folds it.")
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumHeight(70)
        follow_theme(self._invalidate)

    @property
    def keys(self) -> tuple[Key, ...]:
        return self.scene.keys if self.scene else ()

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def show_scene(self, scene: TreeScene | None) -> None:
        old, self.scene = self.scene, scene
        self._invalidate()
        if not (scene and old and scene.tree.grown is old.tree.grown) or not scene.tree.reachable[self._hovered or 0]:
            self.lit = []
            self._hover(None)
        if scene and scene.spotlight is not None and (old is None or old.spotlight != scene.spotlight):
            path = scene.tree.path(scene.spotlight)
            self.folded = {fold for fold in self.folded if not path.startswith(fold)}
            self._reveal(scene.spotlight)

    def light(self, path: list[int]) -> None:
        if path != self.lit:
            self.lit = path
            self.update()

    def fold(self, node: int) -> None:
        if self.scene and self.scene.tree.split[node]:
            self.folded ^= {self.scene.tree.path(node)}
            self._invalidate()

    def zoom_by(self, factor: float, pixel: QPointF | None = None) -> None:
        """Zoom about a pixel or, with none, about the spotlit node, or else the top."""
        if not (self.scene and self.drawing):
            return
        if pixel:
            anchor = np.array([pixel.x(), pixel.y()])
        else:
            anchor = np.array([self.width() / 2, self.height() / 2 if self._offset[1] else 0.0])
        share = (anchor + self._offset) / self._size
        most = (full_size(self.scene.outline, sizes_for(self.scene)) / self._room()).max()
        self.zoom = max(1.0, min(self.zoom * factor, float(most)))
        self._invalidate()
        if self.drawing:
            self._pan_to(share * self._size - anchor)
        if pixel is None and self.scene.spotlight is not None:
            self._reveal(self.scene.spotlight)

    def fit(self) -> None:
        self.zoom, self.folded = 1.0, set()
        self._invalidate()

    @property
    def corner(self) -> tuple[float, float]:
        """Return the top left of what is in view, as shares of the whole diagram."""
        across, down = (self._offset / self._size).tolist() if self.drawing else (0.0, 0.0)
        return across, down

    def look_at(self, zoom: float, corner: tuple[float, float], folded: set[str]) -> None:
        self.zoom, self.folded = zoom, folded
        self._invalidate()
        if self.drawing:
            self._pan_to(self._size * corner)

    def pixel_of(self, node: int) -> QPointF:
        assert self.drawing
        return QPointF(*(self.drawing.layout.centres[self.drawing.index[node]] - self._offset + _MARGIN))

    @property
    def drawing(self) -> TreeDrawing | None:
        if self._drawing is None and (scene := self.scene):
            found = (scene.outline.node_at(path) for path in self.folded)
            folded = np.array([node for node in found if node is not None and scene.tree.split[node]], dtype=np.intp)
            shown = scene.outline.collapsed(folded) if len(folded) else scene.outline
            room, self._look = self._room(), theme()
            if theme().name == "projector":  # a small tree takes up the spare room, for the back of the hall
                spare = float((room / full_size(shown, sizes_for(scene))).min()) / EMPHASIS**0.5
                self._look = enlarged(theme(), round(theme().type_size * min(max(spare, 1), EMPHASIS)))
            with using_theme(self._look):
                sizes = sizes_for(scene)
            self._size = np.maximum(room, np.minimum(room * self.zoom, full_size(shown, sizes)))
            width, height = self._size.tolist()
            layout = lay_out(shown, width, height, sizes, folded, scene.spotlight, scene.wording.questions)
            self._drawing = TreeDrawing(scene, layout, folded)
            self._offset = np.clip(self._offset, 0, self._size - room)
        return self._drawing

    def _room(self) -> Floats:
        return np.maximum([self.width() - 2.0 * _MARGIN, self.height() - 2.0 * _MARGIN], 10)

    def _invalidate(self) -> None:
        self._drawing = None
        self.repaints.ask()

    def _pan_to(self, offset: Floats) -> None:
        self._offset = np.clip(offset, 0, self._size - self._room())
        self.update()

    def _reveal(self, node: int) -> None:
        if self.zoom > 1 and (drawing := self.drawing) and drawing.index[node] >= 0:
            centre, room = drawing.layout.centres[drawing.index[node]], self._room()
            self._pan_to(np.clip(self._offset, centre - room * 0.65, centre - room * 0.25))

    def _node_at(self, pixel: QPointF) -> int | None:
        node = self.drawing.node_near(pixel + QPointF(*(self._offset - _MARGIN))) if self.drawing else None
        return node if node is not None and self.scene and self.scene.tree.reachable[node] else None

    def _counts_at(self, pixel: QPointF) -> str:
        if not self.scene or (node := self._node_at(pixel)) is None:
            return ""
        negatives, positives = self.scene.tree.counts[node].tolist()
        return (
            f"<qt><b>{positives}+ {negatives}−</b> counts the training points that reach this node: "
            f"{positives:,} with the label + and {negatives:,} with the label −.</qt>"
        )

    def _hover(self, node: int | None) -> None:
        if node != self._hovered:
            self._hovered = node
            self.light(self.scene.tree.lineage(node) if self.scene and node is not None else [])
            self.hovered.emit(node)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().colour("panel"))
            if drawing := self.drawing:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                with using_theme(self._look):
                    drawing.paint(painter, QRectF(self.rect()).translated(*np.rint(self._offset - _MARGIN)), self.lit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._invalidate()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if turn := wheel_turn(event):
            self.zoom_by(1.002**turn, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held, self._panned = (event.position(), self._offset), False

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held and (self._panned or (event.position() - self._held[0]).manhattanLength() > 4):
            self._panned, shift = True, event.position() - self._held[0]
            self._pan_to(self._held[1] - (shift.x(), shift.y()))
        else:
            self._hover(self._node_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._held = self._held and not self._panned, None
        if clicked and (node := self._node_at(event.position())) is not None:
            if event.button() == Qt.MouseButton.RightButton or (self.drawing and node in self.drawing.folded):
                self.fold(node)
            else:
                self.clicked.emit(node)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._hover(0 if self.scene else None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hover(None)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self._counts_at(QPointF(event.pos())), self)
            return True
        if pinched := pinch(event, self):
            self.zoom_by(*pinched)
        return bool(pinched) or claims_moving_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self.scene and (drawing := self.drawing)):
            event.ignore()
            return
        tree, node, key = self.scene.tree, self._hovered or 0, Qt.Key
        order = drawing.layout.nodes[tree.reachable[drawing.layout.nodes]].tolist()
        at = order.index(node) if node in order else 0
        moves = {
            key.Key_Up.value: int(tree.parent[node]),
            key.Key_Down.value: int(tree.left[node]),
            key.Key_Left.value: order[max(at - 1, 0)],
            key.Key_Right.value: order[min(at + 1, len(order) - 1)],
        }
        if event.key() in moves:
            self._hover(moves[event.key()] if moves[event.key()] in order else order[at])
            self._reveal(self._hovered or 0)
        elif event.key() in (key.Key_Return, key.Key_Enter):
            self.clicked.emit(node)
        elif event.key() == key.Key_Space:
            self.fold(node)
        elif event.key() in (key.Key_Plus, key.Key_Equal, key.Key_Minus):
            self.zoom_by(1 / 1.5 if event.key() == key.Key_Minus else 1.5)
            self._reveal(node)
        else:
            event.ignore()
