"""Every tree of a tiny space, drawn small."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from guiapp.model.theory.counting import FullTree
from guiapp.ui.plots.canvas.symbols import draw_symbol
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.basic import describe

Tree = FullTree | bool


class TreeGrid(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.trees: Sequence[Tree] = ()
        self.levels = 1
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        follow_theme(self.rearrange)

    def rearrange(self) -> None:
        self.updateGeometry()
        self.update()

    def _cell(self, width: int) -> tuple[int, int]:
        """Return the number of columns, and the height of a row."""
        return max(1, width // theme().scaled(88)), theme().scaled(22 * self.levels + 6)

    def heightForWidth(self, width: int) -> int:
        columns, height = self._cell(width)
        return -(-len(self.trees) // columns) * height

    def paintEvent(self, event: QPaintEvent) -> None:
        (columns, height), look = self._cell(self.width()), theme()
        width = self.width() / columns
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(look.font(0.85))
            first, last = event.rect().top() // height * columns, (event.rect().bottom() // height + 1) * columns
            for index, tree in enumerate(self.trees[first:last], first):
                card = QRectF(index % columns * width, index // columns * height, width - 4, height - 4)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(look.colour("inset"))
                painter.drawRoundedRect(card, 5, 5)
                _draw_tree(painter, tree, QPointF(card.center().x(), card.top() + look.scaled(12)), look.scaled(20))


def _draw_tree(painter: QPainter, tree: Tree, at: QPointF, spread: float) -> None:
    look = theme()
    if isinstance(tree, bool):
        draw_symbol(painter, at.x(), at.y(), "dot", "positive" if tree else "negative", 15)
        draw_symbol(painter, at.x(), at.y(), "+" if tree else "-", "panel", 8)
        return
    for child, side in ((tree.left, -1), (tree.right, 1)):
        below = at + QPointF(side * spread, look.scaled(22))
        painter.setPen(look.pen("faint"))
        painter.drawLine(at, below)
        _draw_tree(painter, child, below, spread / 2)
    half = look.scaled(8)
    node = QRectF(at.x() - half, at.y() - half, 2 * half, 2 * half)
    painter.setPen(look.pen("faint"))
    painter.setBrush(look.colour("panel"))
    painter.drawRoundedRect(node, 3, 3)
    painter.setPen(look.colour("text"))
    painter.drawText(node, Qt.AlignmentFlag.AlignCenter, str(tree.feature + 1))


class Gallery(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.grid = TreeGrid()
        self.setWidget(self.grid)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.grid.setAutoFillBackground(False)
        describe(self, "All the trees")
        follow_theme(self._restyle)

    def show_trees(self, trees: Sequence[Tree], depth: int) -> None:
        if trees != self.grid.trees:
            self.grid.trees, self.grid.levels = trees, depth + 1
            self.grid.rearrange()

    def _restyle(self) -> None:
        ring = theme().colours["text"]
        self.setStyleSheet(
            f"QScrollArea {{ border: 2px solid transparent; }} QScrollArea:focus {{ border-color: {ring}; }}"
        )
