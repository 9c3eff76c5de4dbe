"""Paints a laid-out tree."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import Stop, Tree
from guiapp.model.learners.trees.wording import Wording
from guiapp.session.classify.narration import sign
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Projection, draw_segments
from guiapp.ui.plots.canvas.symbols import Symbols, draw_symbol
from guiapp.ui.plots.tree.layout import Detail, Sizes, TreeLayout
from guiapp.ui.theme import Theme, theme

_TYPE = 0.88
_GAP = 4
TREE_KEYS = (Key("+ leaf", "positive", "*+"), Key("− leaf", "negative", "*-"), Key("yes goes left", "faint"))
_USELESS_KEY = Key("tests a useless feature", "true", "dotted")


@dataclass(frozen=True, eq=False)
class TreeScene:
    tree: Tree
    wording: Wording
    spotlight: int | None = None
    """This node is under discussion."""
    before: Tree | None = None
    """The extra nodes of this larger tree are drawn faintly, to show what this step has pruned."""
    useless: range = range(0)
    """The tests of these features are marked."""

    @cached_property
    def useless_tests(self) -> Bools:
        return self.outline.tests_of(self.useless)

    @property
    def keys(self) -> tuple[Key, ...]:
        return (*TREE_KEYS, _USELESS_KEY) if self.useless else TREE_KEYS

    @property
    def outline(self) -> Tree:
        return self.before or self.tree

    def samples(self) -> list[str]:
        """Return the first few tests, which set the width of all. A worker can call this to have them ready."""
        return [self.wording.test(node) for node in self.outline.inner_nodes[:12].tolist()]


@lru_cache(maxsize=1024)
def _width(text: str, look: Theme) -> float:
    return QFontMetricsF(look.font(_TYPE)).horizontalAdvance(text)


def _set_opacity(painter: QPainter, opacity: float) -> None:
    painter.setOpacity(opacity)
    # Qt's PDF engine judges the next pen by the old opacity, and writes each of its lines as a long outline.
    painter.setPen(Qt.PenStyle.NoPen)
    painter.drawRect(QRectF())


def sizes_for(scene: TreeScene) -> Sizes:
    look = theme()
    test = min(max((_width(text, look) for text in scene.samples()), default=0), look.scaled(230))
    counts = _width("{}+ {}−".format(*scene.tree.counts[0].tolist()), look)
    leaves = scene.tree.counts[scene.outline.leaves].max(axis=0)
    test = max(test, counts, look.scaled(52)) + 6 + _GAP
    line, dot = look.scaled(12), look.scaled(10)
    leaf = _width("{}+ {}−".format(*leaves.tolist()), look) + _GAP + 2
    return Sizes(
        inner=(dot - 1, test, test + counts + 6, test),
        leaf=(dot, look.scaled(17), look.scaled(17) + leaf, leaf),
        row=(dot, line + look.scaled(12), line + look.scaled(12), 2 * line + look.scaled(15)),
    )


class TreeDrawing:
    """This draws one scene at one size. Places are in pixels from the top left of the whole diagram."""

    def __init__(self, scene: TreeScene, layout: TreeLayout, folded: Ints) -> None:
        self.scene, self.layout, self.folded = scene, layout, folded
        self.index = np.full(len(scene.tree.grown), -1)
        """For each node, this is its place in the layout's arrays, or −1."""
        self.index[layout.nodes] = np.arange(len(layout.nodes))

    def box(self, index: int) -> QRectF:
        """Return the rectangle that a node covers."""
        layout, look = self.layout, theme()
        detail, node = layout.details[index], layout.nodes[index]
        width = max(layout.room[index] - _GAP, 5)
        height = (min(width, look.scaled(7)), look.scaled(16), look.scaled(16), look.scaled(29))[detail]
        if detail == Detail.TEST and not self.scene.outline.split[node]:
            width = height = look.scaled(14)
        x, y = layout.centres[index].tolist()
        if node == self.scene.spotlight:
            height *= layout.emphasis
        return QRectF(x - width / 2, y - height / 2, width, height)

    def node_near(self, pixel: QPointF) -> int | None:
        layout = self.layout
        away = np.abs(layout.centres - (pixel.x(), pixel.y()))
        reach = np.column_stack(
            [layout.room / 2, np.minimum(layout.row_height / 2, theme().scaled(8) + 4 * layout.details)]
        )
        gap = np.maximum(away - reach, 0).sum(axis=1) + away.sum(axis=1) * 1e-3
        return int(layout.nodes[gap.argmin()]) if gap.min() < 4 else None

    def paint(self, painter: QPainter, window: QRectF, lit: list[int]) -> None:
        """Paint the part that is in the `window`, and light up `lit`, which is a path from the root."""
        layout, tree = self.layout, self.scene.tree
        painter.translate(-window.topLeft())
        painter.setFont(theme().font(_TYPE))
        projection = Projection(Rect(window.left(), window.right(), window.bottom(), window.top()), window)
        x, y = layout.centres.T
        near = (y > window.top() - 90) & (y < window.bottom() + 90)
        path = self.index[lit]
        path = path[path >= 0]
        # The nodes that are not in the current tree are drawn first, and faintly.
        in_tree = tree.reachable[layout.nodes]
        layers = [(in_tree, 1.0)] if in_tree.all() else [(~in_tree, 0.3), (in_tree, 1.0)]

        # The edges lie under the nodes. Every node but the root, which is first, has an edge from its parent.
        for in_layer, opacity in layers:
            chosen = near & in_layer
            _set_opacity(painter, opacity)
            self._paint_edges(painter, np.flatnonzero(chosen[1:]) + 1, window)
        if len(path) > 1:
            painter.setPen(theme().pen("accent", 3))
            draw_segments(painter, self._edges_to(path[1:]))

        # An edge may cross the window from far to one side, but a node must be in it.
        near &= (x + layout.room > window.left()) & (x - layout.room < window.right())
        for in_layer, opacity in layers:
            chosen = near & in_layer
            _set_opacity(painter, opacity)
            self._paint_dots(painter, projection, chosen & (layout.details == Detail.DOT))
            for index in np.flatnonzero(chosen & (layout.details > Detail.DOT)).tolist():
                self._paint_node(painter, index)

        if self.scene.spotlight is not None and self.index[self.scene.spotlight] >= 0:
            self._paint_ring(painter, self.index[self.scene.spotlight], "text")
        if len(path):
            self._paint_ring(painter, path[-1], "accent")

    def _paint_ring(self, painter: QPainter, index: int, colour: str) -> None:
        painter.setPen(theme().pen(colour, 2.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(self.box(index).adjusted(-1.5, -1.5, 1.5, 1.5), 5, 5)

    def _edges_to(self, children: Ints) -> Floats:
        """Return the edges to these nodes. One to a leaf ends at its sign, clear of any counts under it."""
        layout = self.layout
        nodes, ends = layout.nodes[children], layout.centres[children]
        ends[~self.scene.outline.split[nodes] & (layout.details[children] > Detail.BESIDE), 1] -= theme().scaled(7.5)
        return np.stack([layout.centres[self.index[self.scene.tree.parent[nodes]]], ends], axis=1)

    def _paint_edges(self, painter: QPainter, children: Ints, window: QRectF) -> None:
        """Paint each edge as thick as the share of the training points that take it."""
        tree, layout = self.scene.tree, self.layout
        nodes = layout.nodes[children]
        edges = self._edges_to(children)
        ends = edges[:, 0, 0], edges[:, 1, 0]
        seen = (np.maximum(*ends) > window.left()) & (np.minimum(*ends) < window.right())
        widths = np.ones(len(nodes))
        widths[:60] = np.rint(1 + 4 * tree.counts[nodes[:60]].sum(axis=1) / max(tree.counts[0].sum(), 1))
        for width in sorted({1.0, *widths[:60].tolist()}):
            # The pen is opaque, because a PDF stores such lines briefly.
            painter.setPen(theme().pen("faint", width if width > 1 else 1 / theme().weight))
            draw_segments(painter, edges[seen & (widths == width)][:4000])

    def _paint_dots(self, painter: QPainter, projection: Projection, chosen: Bools) -> None:
        """Paint the nodes that have no room for words: a dot for a test, and + or − for a leaf."""
        layout, tree = self.layout, self.scene.tree
        nodes, centres = layout.nodes[chosen], layout.centres[chosen]
        is_faint_test = self.scene.outline.split[nodes] & ~tree.reachable[nodes]
        is_test = tree.split[nodes] | is_faint_test
        is_leaf, says_positive = ~is_test, tree.label[nodes]
        size = theme().scaled(7) * 2 / (1 + theme().weight)  # This undoes the growth of symbols with the line weight.
        Symbols(centres[is_test], "dot", "faint", size * 0.7).paint(painter, projection)
        if self.scene.useless:
            is_useless = is_test & self.scene.useless_tests[nodes]
            Symbols(centres[is_useless], "square", "true", size).paint(painter, projection)
        Symbols(centres[is_leaf & says_positive], "+", "positive", size).paint(painter, projection)
        Symbols(centres[is_leaf & ~says_positive], "-", "negative", size).paint(painter, projection)

    def _paint_node(self, painter: QPainter, index: int) -> None:
        node, box, detail = int(self.layout.nodes[index]), self.box(index), self.layout.details[index]
        if node != self.scene.spotlight:
            self._paint_in(painter, node, box, detail)
            return
        painter.save()
        painter.translate(box.topLeft())
        painter.scale(self.layout.emphasis, self.layout.emphasis)
        self._paint_in(painter, node, QRectF(QPointF(), box.size() / self.layout.emphasis), detail)
        painter.restore()

    def _paint_in(self, painter: QPainter, node: int, box: QRectF, detail: int) -> None:
        look = theme()
        line = look.scaled(12)
        counts = "{1}+ {0}−".format(*self.scene.tree.counts[node].tolist())
        # Where the test or the leaf's sign goes, and where the counts go.
        first = QRectF(box.left(), box.top() + 1, box.width(), line)
        second = first.translated(0, line + 0.5)
        if detail == Detail.BESIDE:
            second = QRectF(first)
            second.setLeft(box.right() - _width(counts, look) - 5)
            first.setRight(second.left())
        if self.scene.outline.split[node]:
            self._paint_test(painter, node, box, first)
        else:
            if detail == Detail.BESIDE:  # its edge ends where the counts are
                painter.fillRect(box, look.colour("panel"))
            self._paint_leaf(painter, node, first.center())
        if detail > Detail.TEST:
            self._write(painter, second, counts, "muted")

    def _paint_test(self, painter: QPainter, node: int, box: QRectF, words: QRectF) -> None:
        look, tree = theme(), self.scene.tree
        role = "positive" if tree.label[node] else "negative"
        cut, folded = tree.reachable[node] and not tree.split[node], node in self.folded
        if self.scene.useless_tests[node]:
            painter.setPen(look.pen(_USELESS_KEY.colour, 1.8, _USELESS_KEY.look))
        else:
            painter.setPen(look.pen("faint", 1 / look.weight))
        if cut:
            painter.setBrush(look.colour(f"{role}_fill"))
        else:
            painter.setBrush(look.colour("accent_fill" if folded else "panel"))
        painter.drawRoundedRect(box, 3, 3)
        # The + share is the thicker part of the bar, so that it shows without colour.
        negatives, positives = tree.counts[node].tolist()
        thick = look.scaled(3)
        bar = QRectF(box.left() + 2, box.bottom() - thick / 2 - 0.5, box.width() - 4, thick / 2)
        painter.fillRect(bar, look.colour("negative"))
        bar.setWidth(bar.width() * positives / max(negatives + positives, 1))
        painter.fillRect(bar.adjusted(0, -thick / 2, 0, 0), look.colour("positive"))
        if cut:
            self._write(painter, words, f"pruned to {sign(tree.label[node])}", role)
        else:
            self._write(painter, words, "▸ folded" if folded else self.scene.wording.test(node), "text")

    def _paint_leaf(self, painter: QPainter, node: int, centre: QPointF) -> None:
        look, tree = theme(), self.scene.tree
        role, shape = ("positive", "*+") if tree.label[node] else ("negative", "*-")
        draw_symbol(painter, centre.x(), centre.y(), shape, role, look.scaled(12) * 2 / (1 + look.weight))
        if tree.grown.is_inner[node] and tree.stop_reason(node) == Stop.PRUNED:
            painter.setPen(look.pen(role, 1 / look.weight, "dotted"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(centre, look.scaled(8), look.scaled(8))

    def _write(self, painter: QPainter, box: QRectF, text: str, colour: str) -> None:
        """Write a text, narrowed if it is longer than its box. Cutting digits off would make it untrue."""
        look = theme()
        painter.setPen(look.colour(colour))
        width, drop = _width(text, look), look.type_size * _TYPE * 0.36
        if width <= box.width():
            painter.drawText(box.center() + QPointF(-width / 2, drop), text)
            return
        painter.save()
        painter.translate(box.center())
        painter.scale(box.width() / width, 1)
        painter.drawText(QPointF(-width / 2, drop), text)
        painter.restore()
