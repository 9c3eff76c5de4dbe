"""Build a tree by hand: place lines in leaves, and drag the ones that are there."""

import numpy as np
from PySide6.QtCore import Qt

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import Tree
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.by_hand import SplitContest
from guiapp.session.classify.narration import gain_sum, mix_text
from guiapp.session.classify.state import Test
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.plots.canvas.marks import Lines, Mark
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.tool import Pointer, Tool
from guiapp.ui.widgets.basic import STRETCH, Button, Message, Segments, column, row
from guiapp.ui.widgets.controls import Check
from guiapp.ui.workspace import Workspace

_GRIP = 7
_NORMALS = {"upright": (1.0, 0.0), "level": (0.0, 1.0)}


def _handles(cut: Floats) -> Floats:
    """Return the two places on a slanted cut by which it is turned."""
    return cut[0] + np.array([[0.15], [0.85]]) * (cut[1] - cut[0])


class SplitTool(Tool):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.direction = "upright"
        self.contest: SplitContest | None = None
        self.view = Rect(0, 1, 0, 1)
        self._path: str | None = None

    def _cut_near(self, tree: Tree, pointer: Pointer) -> int | None:
        """Return a cut near the pointer. It must bound the pointer's leaf, so only the tests above that are tried."""
        nodes = tree.route(pointer.place)[:-1]
        weights = tree.weights[nodes]
        away = np.abs(weights @ pointer.place - tree.threshold[nodes]) / np.hypot(*(weights * pointer.reach(1)).T)
        return nodes[away.argmin()] if nodes and away.min() <= _GRIP else None

    def hover(self, pointer: Pointer) -> None:
        node = self._cut_near(self.contest.tree, pointer) if self.contest else None
        cut = self.contest.tree.cut(node, self.view) if self.contest and node is not None else None
        pointer.plane.set_marks("tool", [] if cut is None else [Lines([cut], "accent", 4, alpha=0.5)], depth=8)
        pointer.plane.viewport().setCursor(self.cursor if cut is None else Qt.CursorShape.SizeAllCursor)

    def press(self, pointer: Pointer) -> None:
        if not self.contest:
            return
        tree, workspace = self.contest.tree, self._workspace
        grabbed = self._cut_near(tree, pointer)
        node = tree.route(pointer.place)[-1] if grabbed is None else grabbed
        self._path, self._pivot, self._shift = tree.path(node), pointer.place, 0.0
        # With a normal the line slides; without one it turns about the pivot.
        self._normal: Floats | None = np.array(_NORMALS[self.direction]) if self.direction in _NORMALS else None
        self._facing = None
        self._cell = tree.cell(node, self.view)
        if grabbed is not None:
            self._normal = self._facing = tree.weights[node]
            self._shift = float(tree.threshold[node] - self._normal @ pointer.place)
            cut = tree.cut(node, self.view)
            if self._normal.all() and cut is not None and node == self.contest.node:
                near = np.hypot(*((_handles(cut) - pointer.place) / pointer.reach(1)).T) <= 2 * _GRIP
                if near.any():
                    self._normal, self._pivot = None, _handles(cut)[1 - near.argmax()]
        pointer.plane.set_marks("tool", [])
        workspace.begin("Place a split")
        state = workspace.document.classify.but(node=self._path)
        if state.finished:  # the splits above may be the learner's; from now on they are the user's, and stay put
            for path, line in tree.tests().items():
                if self._path.startswith(path) and path != self._path:
                    state = state.with_test(Test(path, *line))
        workspace.set("classify", state, "Place a split")
        if grabbed is None:
            self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        if self._path is None:
            return
        if self._normal is not None:
            normal, threshold = self._normal, self._slid_threshold(self._normal, pointer)
        else:
            normal = self._facing = self._turned_normal(pointer)
            threshold = float(normal @ self._pivot)
        test = Test(self._path, float(normal[0]), float(normal[1]), threshold)
        self._workspace.set("classify", self._workspace.document.classify.with_test(test), "Place a split")

    def _slid_threshold(self, normal: Floats, pointer: Pointer) -> float:
        """Return the threshold at which the line follows the pointer, but stays two pixels inside its cell."""
        threshold = float(normal @ pointer.place) + self._shift
        if not len(self._cell):
            return threshold
        # A line that left its own cell would be invisible, and could not be dragged back.
        at_corners = self._cell @ normal
        margin = float(np.abs(normal) @ pointer.reach(2))
        return float(np.clip(threshold, at_corners.min() + margin, at_corners.max() - margin))

    def _turned_normal(self, pointer: Pointer) -> Floats:
        """Return the normal of the line through the pivot and the pointer. Its larger weight is 1 or −1."""
        pixel = pointer.reach(1)
        along = (pointer.place - self._pivot) / pixel
        if np.hypot(*along) <= 3:  # So short a drag has no clear direction, so the line is diagonal.
            along = np.ones(2)
        normal = np.array([along[1], -along[0]]) / pixel
        # Keep yes on the side that it was, so that the subtrees below stay where they are.
        facing = np.array([1.0, 1e-6]) if self._facing is None else self._facing * pixel
        agreement = (normal * pixel) @ facing
        normal *= np.copysign(1 / np.abs(normal).max(), agreement)
        return normal

    def release(self, pointer: Pointer) -> None:
        self._path = None
        self._workspace.commit()


class HandTreeActivity(Activity):
    mouse_hint = "Click a node to choose it."
    tool_hint = "Press in a leaf to split it. Drag any line."

    def build(self) -> None:
        self.tool = self._splitter = SplitTool(self.workspace)
        self.message = Message()
        self.directions = Segments(
            {
                name: Button(text, tip, name=f"line={name}", icon=icon, compact=True)
                for name, text, tip, icon in (
                    ("upright", "Vertical line", "Place vertical lines, which test the x axis.", "upright"),
                    ("level", "Horizontal line", "Place horizontal lines, which test the y axis.", "level"),
                    ("slanted", "Slanted line", "Drag out slanted lines, which test both features.", "slanted"),
                )
            }
        )
        self.directions.chosen.connect(self._choose_direction)
        self.workspace.replaced.connect(self._reset_direction)
        self._remove = Button("Unsplit", "Remove the chosen split and all below it.", self._unsplit, name="unsplit")
        again = Button("Start again", "Go back to a single leaf.", self._start_again, name="start_again")
        finish = Check(self.workspace, "classify.finished", "Finish for me", "Let the learner grow the rest.")
        self.setLayout(column(self.message, row(self.directions, self._remove, again, STRETCH, finish, spacing=4)))

    def show_tool_held(self, held: bool) -> None:
        self.directions.show_value(self._splitter.direction if held else "")

    def _reset_direction(self) -> None:
        self._splitter.direction = "upright"
        self.show_tool_held(bool(self.directions.value))

    def _choose_direction(self, direction: str) -> None:
        self._splitter.direction = direction
        self.tool_wanted.emit()

    def _unsplit(self) -> None:
        if contest := self._splitter.contest:
            self.workspace.set(
                "classify", self.state.without_subtree(contest.tree.path(contest.node)), "Remove a split"
            )

    def _start_again(self) -> None:
        self.workspace.set("classify", self.state.without_subtree("").but(finished=False, node=""), "Start again")

    def node_clicked(self, tree: Tree, node: int) -> None:
        self.workspace.set("classify.node", tree.path(node), "Choose a node")

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        contest, document = analysis.detail, analysis.document
        assert isinstance(contest, SplitContest)
        self._splitter.contest, self._splitter.view = contest, view
        tree, node = contest.tree, contest.node
        path = tree.path(node)
        self._remove.setEnabled(any(test.path == path for test in document.classify.tests))
        best = f"The learner's best here gains {contest.best.gain:.3f}." if contest.best else ""
        if contest.mine:
            title = f"Gain {contest.mine.gain:.3f}: {analysis.wording.test(node)}"
            self.message.say(title, f"Gain = {gain_sum(contest.mine)}.\n{best}")
        else:
            advice = "Choose a kind of line, then press and drag in a leaf on the plane."
            self.message.say(f"A leaf with {mix_text(*tree.counts[node].tolist())}", f"{advice} {best}")
        marks: list[Mark] = [
            Lines(tree.cuts(view), "muted", 1.5),
            Lines([tree.cell(node, view)], "text", 2, closed=True),
        ]
        if (cut := tree.cut(node, view)) is not None:
            marks.append(Lines([cut], "accent", 3))
            if tree.weights[node].all():
                marks.append(Symbols(_handles(cut), "handle", "accent", 8))
        return marks
