"""The plane on which a few points are dragged and labelled."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QBoxLayout

from guiapp.model.theory.shattering.arrangements import MOST_POINTS, SIDE, Places
from guiapp.session.capacity.reasons import NAMES
from guiapp.session.capacity.shattering import BOARD, Shattering
from guiapp.ui.pages.experiments.view import Plot
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Lines, Mark, Text, Wash
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.plots.plane.tool import Pointer, Tool
from guiapp.ui.widgets.basic import MouseHint
from guiapp.ui.workspace import Workspace

REGION_KEY = Key("hypothesis says +", "positive_fill", "fill")
_CONFLICT_KEY = Key("these labels are already impossible", "highlight", "halo")
_REACH = 14
"""A press takes a point that is within this many pixels."""


class Board(Plane):
    """Both axes have one scale, so that discs are round. It always shows every place."""

    def __init__(self) -> None:
        super().__init__("The points")
        self.grid = (True, True)
        self.set_frame(BOARD, ("", ""))

    def look_at(self, low: object, high: object) -> None: ...

    def lay_out(self) -> None:
        if not self.isVisible():
            return
        self.inset = (0, 0)
        self.setMaximumHeight(max(self.width(), 200))
        super().lay_out()
        width, height = self.area.width(), self.area.height()
        scale = min(np.array([width, height]) / BOARD.span)
        self.inset = round(width - scale * BOARD.span[0]), round(height - scale * BOARD.span[1])
        super().lay_out()


class PointTool(Tool):
    """A drag moves a point, and a click changes its label. A click elsewhere adds one, and a right click removes it."""

    cursor = Qt.CursorShape.PointingHandCursor

    def __init__(self, plot: "BoardPlot") -> None:
        self._plot, self._workspace = plot, plot.workspace
        self._held: int | None = None
        self._moved, self._start = False, QPointF()

    def press(self, pointer: Pointer) -> None:
        places, movable = self._plot.places, self._plot.movable
        self._held, self._moved, self._start = None, False, pointer.pixel
        if not places:
            return
        distances = np.linalg.norm((np.array(places) - pointer.place) / pointer.reach(_REACH), axis=1)
        nearest = int(distances.argmin())
        on_point = distances[nearest] <= 1 or _snapped(pointer) in places
        if pointer.other:
            if on_point and movable and len(places) > 1:
                self._plot.place(places[:nearest] + places[nearest + 1 :], "Remove a point")
        elif on_point:
            self._held = nearest
            self._workspace.begin("Move a point")
        elif movable and len(places) == MOST_POINTS:
            self._workspace.said.emit(f"There can be at most {MOST_POINTS} points.")
        elif movable:
            self._held, self._moved = len(places), True
            self._workspace.begin("Add a point")
            self._plot.place((*places, _snapped(pointer)), "Add a point")

    def drag(self, pointer: Pointer) -> None:
        places, place, held = self._plot.places, _snapped(pointer), self._held
        self._moved = self._moved or (pointer.pixel - self._start).manhattanLength() > 4
        if held is not None and self._moved and self._plot.movable and place not in places:
            self._plot.place((*places[:held], place, *places[held + 1 :]), "Move a point")

    def release(self, pointer: Pointer) -> None:
        if self._held is not None:
            self._workspace.commit()
            if not self._moved:
                self._plot.flip(self._held)


def _snapped(pointer: Pointer) -> tuple[int, int]:
    x, y = np.rint(pointer.place).clip(0, SIDE).tolist()
    return int(x), int(y)


class BoardPlot(Plot):
    def __init__(self, workspace: Workspace, path: str, flip: Callable[[int], object]) -> None:
        """`path` holds the points that the user may move. `flip` gets the number of a point that is clicked."""
        self.board = Board()
        super().__init__("board", self.board)
        self.workspace, self._path, self.flip = workspace, path, flip
        self.result: Shattering | None = None
        self._own = True
        # A lesson locks whatever is named after a path that it keeps fixed, and the points go by this label.
        self._hint = MouseHint("Drag a point. Click to add one, and right-click to remove one.", wrap=True)
        self._hint.setObjectName(path)
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        layout.addWidget(self._hint)
        layout.addStretch()
        self.board.set_tool(PointTool(self))
        workspace.interrupted.connect(self.board.let_go)

    @property
    def movable(self) -> bool:
        return self._own and self._hint.isEnabled()

    @property
    def places(self) -> Places:
        if self._own:
            return self.workspace.get(self._path)
        return tuple((int(x), int(y)) for x, y in self.result.X) if self.result else ()

    def set_own(self, own: bool) -> None:
        """Say whether the points are the user's or the program's."""
        self._own = own
        self._hint.setVisible(own)

    def place(self, places: Places, label: str) -> None:
        self.workspace.set(self._path, places, label)

    def show_result(self, result: Shattering) -> None:
        self.result, X, labels = result, result.X, result.labels
        marks: list[Mark]
        if reason := result.reason:
            marks = [
                Lines(reason.guides, "muted", 1, "dashed", closed=result.space == "disc"),
                Lines(reason.plus, "positive", 2, closed=True),
                Lines(reason.minus, "negative", 2, "dashed", closed=True),
                Symbols(X[reason.points], "halo", "highlight", 28),
            ]
        else:
            marks = [Wash("negative_fill"), Lines(result.region, "muted", 1.4, closed=True, fill="positive_fill")]
        marks += [Symbols(X[labels], "*+", "positive", 16), Symbols(X[~labels], "*-", "negative", 16)]
        marks += [Text(place + _beside(place), name, bold=True) for place, name in zip(X, NAMES, strict=False)]
        self.board.set_marks("labelling", marks)
        self.explain([_CONFLICT_KEY if reason else REGION_KEY])


def _beside(place: np.ndarray) -> np.ndarray:
    """Return the offset of a point's name, which goes on the side away from the middle."""
    return np.where(place < SIDE / 2, -1.7, 1.7)
