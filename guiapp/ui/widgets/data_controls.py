"""These controls for the world and its points are shared by Classify, Compare and the lessons."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from guiapp.model.worlds.world import WORLDS
from guiapp.session.data.dataset import PAINTED_WORLD
from guiapp.session.data.points import Points
from guiapp.session.document import Document
from guiapp.session.paths import get
from guiapp.session.text.phrases import counted
from guiapp.ui.widgets.axis_chooser import AxisChooser
from guiapp.ui.widgets.basic import Button, More, boxed, column, row
from guiapp.ui.widgets.controls import Check, Combo, Dropdown, Slider, Watch, shown_when
from guiapp.ui.workspace import Workspace

_BLANK, _TABLE = "", "table"


class SourceChooser(Combo):
    """This list says where a plane's points come from: one of the choices at a path, or the open table."""

    def __init__(
        self, workspace: Workspace, path: str, name: str, tip: str, choices: Sequence[tuple[str, str]]
    ) -> None:
        super().__init__(name, tip, choices)
        self.setObjectName(path)
        self._workspace, self._name = workspace, name
        self._owner, _, self._field = path.partition(".")
        self.activated.connect(self._choose)
        Watch(self, workspace, self._source, self._show)

    def _source(self, document: Document) -> tuple[str, str]:
        record = get(document, self._owner)
        return getattr(record, self._field) or _BLANK, record.title

    def _show(self, source: tuple[str, str]) -> None:
        choice, title = source
        self.removeItem(self.findData(_TABLE))
        if title:
            self.insertItem(0, title, _TABLE)
        self.show_value(_TABLE if title else choice)

    def _choose(self) -> None:
        choice, workspace = self.currentData(), self._workspace
        if choice != _TABLE and (choice, "") != self._source(workspace.document):
            workspace.set(self._owner, workspace.get(self._owner).changing(self._field, choice or None), self._name)


class WorldChooser(SourceChooser):
    def __init__(self, workspace: Workspace) -> None:
        choices = [(name, f"World: {distribution.title}") for name, distribution in WORLDS.items()]
        choices += [(PAINTED_WORLD, "Paint the truth yourself"), (_BLANK, "Blank plane, no world")]
        tip = (
            "A world is a made-up rule that produces the points and their labels. The learner sees only the points. "
            "The rule is known, so the true error can be calculated, which real data does not allow."
        )
        super().__init__(workspace, "data.world_name", "World", tip, choices)


def next_button(workspace: Workspace, path: str, text: str, tip: str, name: str) -> Button:
    """Make a button that moves on to the next seed."""
    return Button(text, tip, lambda: workspace.set(path, workspace.get(path) + 1, text), name=name)


def new_sample_button(workspace: Workspace, owner: str = "data") -> Button:
    return next_button(workspace, f"{owner}.seed", "New sample", "Draw fresh examples from the world.", "new_sample")


def clear_button(workspace: Workspace, owner: str = "data") -> Button:
    tip = "Remove every point, in view or not."
    return Button("Clear", tip, lambda: workspace.set(owner, workspace.get(owner).cleared(), "Clear"), name="clear")


def reshuffle_button(workspace: Workspace, owner: str = "data") -> Button:
    tip = "Choose afresh which points are held out for validation."
    return next_button(workspace, f"{owner}.shuffles", "Reshuffle the split", tip, "reshuffle")


def hide_truth_check(workspace: Workspace) -> Check:
    tip = "Hide the true error and the true boundary until Reveal, and choose by validation alone."
    return Check(workspace, "truth_hidden", "Hide the truth", tip)


def share_for_test(workspace: Workspace, owner: str = "data") -> QWidget:
    slider = Slider(workspace, f"{owner}.test_share")
    return shown_when(slider, workspace, lambda document: not get(document, owner).test_is_given)


def data_section(workspace: Workspace) -> QWidget:
    def with_world(widget: QWidget) -> QWidget:
        return shown_when(widget, workspace, lambda document: document.data.world_name is not None)

    rare = (
        share_for_test(workspace),
        with_world(Slider(workspace, "data.useless")),
        with_world(Slider(workspace, "data.positives")),
        with_world(Dropdown(workspace, "data.shift")),
        with_world(Slider(workspace, "data.seed")),
        with_world(hide_truth_check(workspace)),
        reshuffle_button(workspace),
    )
    more = More(*rare, heading="Data")
    return boxed(
        column(
            more,
            WorldChooser(workspace),
            shown_when(
                AxisChooser(workspace), workspace, lambda d: d.data.columns is not None or d.data.has_many_features
            ),
            with_world(Slider(workspace, "data.examples")),
            with_world(Slider(workspace, "data.noise")),
            Slider(workspace, "data.validation_share"),
            row(with_world(new_sample_button(workspace)), clear_button(workspace), spacing=4),
            more.body,
            spacing=4,
        )
    )


def points_summary(points: Points, share: float, test: int = 0) -> str:
    training, validation = points.split(share)
    summary = f"{len(training):,} training and {len(validation):,} validation (ringed) points"
    return f"{summary}; {counted(test, 'test point')}" if test else summary
