"""The version space of boxes: S, G, and what they leave undecided."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.versions import VersionStage, guessing_game, with_a_true_box
from guiapp.session.text.phrases import counted, percent
from guiapp.ui.pages.classify.activity import OneToolActivity
from guiapp.ui.pages.readouts import Readouts
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Area, Lines, Mark, Text
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.tool import Pointer, Tool
from guiapp.ui.widgets.basic import STRETCH, Button, Message, column, row
from guiapp.ui.widgets.controls import Combo, shown_when
from guiapp.ui.widgets.stepper import Stepper
from guiapp.ui.workspace import Workspace

TONE_KEYS = (
    Key("surely + (S)", "positive_fill", "fill"),
    Key("undecided", "undecided_fill", "fill"),
    Key("surely −", "negative_fill", "fill"),
    Key("G", "accent", "dashed"),
)


class AskTool(Tool):
    cursor = Qt.CursorShape.WhatsThisCursor

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def press(self, pointer: Pointer) -> None:
        document = self._workspace.document
        if document.data.world is None:
            self._workspace.said.emit("There is no world to ask. Choose one, or paint the labels yourself.")
        elif document.data.frame.contains(pointer.place[None])[0]:
            asked = document.changing("data", document.data.asking(pointer.place))
            self._workspace.edit(asked.but(classify=asked.classify.but(examples_seen=None)), "Ask for a label")


class VersionsActivity(OneToolActivity):
    tool_hint = "Click the plane to ask for a label."
    layer_depth = -1

    def build(self) -> None:
        workspace = self.workspace
        self._ask, self.message = AskTool(workspace), Message()
        self.stepper = Stepper(workspace, "classify.examples_seen", "Examples seen", last_is_none=True)
        ask = shown_when(self.tool_button("Ask for labels"), workspace, lambda d: d.data.world_name is not None)
        tip = "Start from one + example of a hidden box, and find the box in few questions."
        game = Button("Guess the box", tip, self._start_game, name="guessing_game")
        tip = "Change to a world whose truth is a box, with no label noise."
        self._clean = Button("Try a true box", tip, self._use_a_true_box, kind="primary", name="true_box")
        self.member = Combo("Boxes of G", "Pick out one box of G. The arrow keys go through them.")
        self.member.setObjectName("general_box")
        self.member.setMinimumContentsLength(7)
        self.member.currentIndexChanged.connect(self._redraw)
        self._general: list[Floats] = []
        self._under: list[Mark] = []
        self._over: list[Mark] = []
        self.setLayout(column(self.stepper, self.message, row(ask, game, STRETCH, self.member, self._clean)))

    @property
    def tool(self) -> Tool | None:  # type: ignore[override]
        return self._ask if self.workspace.document.data.world_name else None

    def _use_a_true_box(self) -> None:
        self.workspace.edit(with_a_true_box(self.workspace.document), "World")

    def _start_game(self) -> None:
        self.workspace.edit(guessing_game(self.workspace.document), "Guess the box")
        self.tool_wanted.emit()

    def readouts(self) -> Readouts:
        return super().readouts()._replace(picks=[self.member])

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        stage = analysis.detail
        assert isinstance(stage, VersionStage)
        space, seen = stage.space, stage.seen
        self.stepper.set_count(stage.total)
        place = f"{len(seen):,} of {counted(stage.total, 'example')}"
        inside = [] if space.specific is None else [np.clip(space.specific.corners(), view.low, view.high)]
        self._clean.setVisible(space.is_empty)
        self._list_members(len(stage.general))
        if space.is_empty:
            self.message.say(
                f"{place}: the version space is empty",
                f"Example {stage.emptied_by:,} emptied it: any box around the marked + examples also holds a marked −. "
                "Either a label is noisy or the truth is no box.",
            )
            culprits = stage.culprits
            return [
                Lines([Rect.around(culprits.X[culprits.y]).corners()], "text", 2, closed=True),
                Symbols(culprits.X, "halo", "highlight", 26),
            ]
        members = counted(len(stage.general), "member") if space.general_is_complete else "too many members to draw"
        questions = analysis.document.data.questions
        specific = "S is the tightest box around the + examples" if inside else "S is empty until there is a + example"
        body = f"{specific}. G, the largest boxes with no − inside, has {members}. The errors shown are those of S."
        if questions:
            body += f" You have asked {counted(questions, 'question')}."
        self.message.say(f"{place}: {percent(stage.undecided)} of the plane is undecided", body)
        self._general = [np.clip(box.corners(), view.low, view.high) for box in stage.general]
        self._under = [
            Area([view.corners()], "undecided_fill"),
            Area(space.surely_negative(view), "negative_fill"),
            Area(inside, "positive_fill"),
        ]
        self._over = [
            Lines(inside, "positive", 2, closed=True),
            # Edges run right up to the examples, and would hide them.
            Symbols(seen.X if len(seen) <= 100 else seen.X[:0], "dot", "panel", 16),
            *(Text(ring[3], "S", "positive", (-1, -1), bold=True) for ring in inside),
        ]
        return self._marks()

    def _list_members(self, count: int) -> None:
        self.member.setVisible(count > 1)
        if self.member.count() != count + 1:  # the boxes are other ones, so none stays picked out
            with QSignalBlocker(self.member):
                self.member.clear()
                self.member.addItems(["All of G", *(f"Box {number} of G" for number in range(1, count + 1))])

    def _marks(self) -> list[Mark]:
        if (number := self.member.currentIndex()) < 1:
            return [*self._under, Lines(self._general, "accent", 1.2, "dashed", closed=True), *self._over]
        box = self._general[number - 1]
        return [
            *self._under,
            Lines(self._general, "accent", 0.8, "dashed", alpha=0.3, closed=True),
            Area([box], "accent", 0.14),
            Lines([box], "accent", 3, closed=True),
            *self._over,
            Text(box[2], f"box {number} of G", "accent", (-1, 1), bold=True),
        ]

    def _redraw(self) -> None:
        if self.isVisible() and self._general and self.member.count() > 1:
            self.plane.set_marks("activity", self._marks(), depth=self.layer_depth)
