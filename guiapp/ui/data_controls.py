"""The controls for the world and its points, shared by Classify, Compare and the lessons."""

import numpy as np
from PySide6.QtWidgets import QWidget

from guiapp.model.worlds import WORLDS
from guiapp.session.dataset import PAINTED_WORLD
from guiapp.session.paths import put
from guiapp.session.points import Points
from guiapp.ui.controls import Check, Combo, Slider, Watch, shown_when
from guiapp.ui.widgets import Button, More, boxed, column, row
from guiapp.ui.workspace import Workspace

_BLANK, _TABLE = "", "table"


class WorldChooser(Combo):
    def __init__(self, workspace: Workspace) -> None:
        choices = [(name, f"World: {terrain.title}") for name, terrain in WORLDS.items()]
        choices += [(PAINTED_WORLD, "Paint the truth yourself"), (_BLANK, "Blank plane, no world")]
        super().__init__("World", "Where the points come from. Only a world has a true error.", choices)
        self.setObjectName("data.world_name")
        self._workspace = workspace
        self.activated.connect(self._choose)
        Watch(self, workspace, lambda document: (document.data.world_name, document.data.title), self._show)

    def _show(self, source: tuple[str | None, str]) -> None:
        name, title = source
        self.removeItem(self.findData(_TABLE))
        if title:
            self.insertItem(0, title, _TABLE)
        self.show_value(_TABLE if title else name or _BLANK)

    def _choose(self) -> None:
        name, data = self.currentData(), self._workspace.document.data
        if name != _TABLE and (data.title or (name or None) != data.world_name):
            self._workspace.set("data", data.but(world_name=name or None).sampled(), "World")


def new_sample_button(workspace: Workspace) -> Button:
    def draw() -> None:
        workspace.edit(put(workspace.document, "data.seed", workspace.document.data.seed + 1), "New sample")

    return Button("New sample", "Draw fresh examples from the world.", draw, name="new_sample")


def clear_button(workspace: Workspace, path: str = "data.points") -> Button:
    tip = "Remove every point, in view or not."
    return Button("Clear", tip, lambda: workspace.set(path, Points.none(), "Clear"), name="clear")


def reshuffle_button(workspace: Workspace) -> Button:
    def reshuffle() -> None:
        workspace.set("data.shuffles", workspace.document.data.shuffles + 1, "Reshuffle")

    return Button(
        "Reshuffle the split", "Choose afresh which points are held out for validation.", reshuffle, name="reshuffle"
    )


def hide_truth_check(workspace: Workspace) -> Check:
    tip = "Hide the true error and the true boundary until Reveal, and choose by validation alone."
    return Check(workspace, "truth_hidden", "Hide the truth", tip)


def data_section(workspace: Workspace) -> QWidget:
    def with_world(widget: QWidget) -> QWidget:
        return shown_when(widget, workspace, lambda document: document.data.world_name is not None)

    rare = (
        with_world(Slider(workspace, "data.seed")),
        with_world(hide_truth_check(workspace)),
        reshuffle_button(workspace),
    )
    more = More(*rare, heading="Data")
    return boxed(
        column(
            more,
            WorldChooser(workspace),
            with_world(Slider(workspace, "data.examples")),
            with_world(Slider(workspace, "data.noise")),
            Slider(workspace, "data.validation_share"),
            row(with_world(new_sample_button(workspace)), clear_button(workspace), spacing=4),
            more.body,
            spacing=4,
        )
    )


def points_summary(points: Points, share: float) -> str:
    held = int(np.count_nonzero(points.held_out(share)))
    return f"{len(points) - held:,} training and {held:,} validation (ringed) points"
