"""Draw a box by hand, and try to match the best one."""

import numpy as np

from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.by_hand import BoxContest
from guiapp.session.text.phrases import counted
from guiapp.ui.pages.classify.activity import OneToolActivity
from guiapp.ui.plots.canvas.marks import Lines, Mark
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.tool import Pointer, Tool
from guiapp.ui.widgets.basic import STRETCH, Button, Message, column, row
from guiapp.ui.workspace import Workspace


class BoxTool(Tool):
    """The tool drags an edge or a corner, moves the box from inside, and draws a new one from anywhere else."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def press(self, pointer: Pointer) -> None:
        box, place, reach = self._workspace.document.classify.box, pointer.place, pointer.reach(8)
        self._start = place
        # (2, 2): the low and the high corner, and which of their coordinates follow the pointer
        self._corners, self._held = np.array([place, place]), np.array([[False, False], [True, True]])
        if box and (box.low - reach <= place).all() and (place <= box.high + reach).all():
            self._corners = np.array([box.low, box.high])
            self._held = np.abs(self._corners - place) <= reach
            self._held[0] &= ~self._held[1]
            self._held |= not self._held.any()
        self._workspace.begin("Draw the box")

    def drag(self, pointer: Pointer) -> None:
        corners = self._corners + self._held * (pointer.place - self._start)
        self._workspace.set("classify.box", Rect.around(corners), "Draw the box")

    def release(self, pointer: Pointer) -> None:
        self._workspace.commit()


class HandBoxActivity(OneToolActivity):
    tool_hint = "Drag out a box, then drag its edges."

    def build(self) -> None:
        self.tool, self.message = BoxTool(self.workspace), Message()
        again = Button("Start again", "Remove your box.", self._remove, name="start_again")
        self.setLayout(column(self.message, row(self.tool_button("Draw the box"), again, STRETCH)))

    def _remove(self) -> None:
        self.workspace.set("classify.box", None, "Remove the box")

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        contest, box = analysis.detail, analysis.document.classify.box
        assert isinstance(contest, BoxContest)
        best = f"The best box makes {counted(contest.best_mistakes, 'training mistake')}."
        if box is None:
            self.message.say("Be the learner", f"Drag on the plane to draw a box around the + points. {best}")
            return []
        matched = contest.mistakes <= contest.best_mistakes
        verdict = "You have matched it." if matched else "Drag an edge to get closer."
        self.message.say(f"Your box makes {counted(contest.mistakes, 'training mistake')}", f"{best} {verdict}")
        corners = box.corners()
        handles = np.vstack([corners, (corners + np.roll(corners, 1, axis=0)) / 2])
        return [Lines([corners], "text", 2, closed=True), Symbols(handles, "handle", "text", 7)]
