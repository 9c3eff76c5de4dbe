"""With many features, this bar above the plane chooses between the average and a slice, and says what is on show."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from guiapp.model.core.hypothesis import Axes
from guiapp.session.classify.analysis import analyse
from guiapp.session.data import brush
from guiapp.session.document import Document
from guiapp.session.many_features.importance import importances
from guiapp.session.many_features.picture import central_row, slice_row, slider_values
from guiapp.session.text.phrases import number, one_line, shortened
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.plots.plane.tool import Pointer, Tool
from guiapp.ui.theme import follow_theme, theme
from guiapp.ui.widgets.basic import Button, Label, Line, Segments, boxed, column, describe, row
from guiapp.ui.widgets.controls import Combo, SliderTrack
from guiapp.ui.workspace import Workspace

_PATH, _MOVE = "classify.slice_row", "Move the slice"
SLICE_HINT = "Click a point to see the slice through it."


class SlicePicker(Tool):
    """This tool puts the slice through the point that is nearest to the pointer."""

    cursor = Qt.CursorShape.PointingHandCursor

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def press(self, pointer: Pointer) -> None:
        self._workspace.begin(_MOVE)
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        data = self._workspace.document.data
        if (hit := brush.nearest(data.places(data.points.X), pointer.place, pointer.reach(30))) is not None:
            self._workspace.set(_PATH, tuple(data.points.X[hit].tolist()), _MOVE)

    def release(self, pointer: Pointer) -> None:
        self._workspace.commit()


class PictureBar(QWidget):
    tool_changed = Signal()
    """The user wants the tool that picks a point, or no longer has a use for it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("picture_bar")
        self.workspace, self._picker = workspace, SlicePicker(workspace)
        self._listed: tuple[Sequence[str], Axes] | None = None
        self._feature_is_chosen = False
        self._pictures = Segments(
            {
                "average": Button("Average", "Shade by the average over the other features.", name="picture=average"),
                "slice": Button("Slice", SLICE_HINT, name="picture=slice"),
            }
        )
        self._pictures.chosen.connect(self._choose_picture)
        self._feature = Combo("Feature to drag", "Choose one of the features that are off the plane.")
        self._feature.setObjectName("slice_feature")
        self._feature.activated.connect(self._choose_feature)
        self._track, self._value = SliderTrack(workspace, _MOVE), Line(kind="muted")
        self._track.setObjectName(_PATH)
        describe(self._track, "The feature's value", "Drag this feature, and watch the regions move.")
        self._track.moved.connect(self._drag)
        self._slider = boxed(row((self._feature, 5), (self._track, 5), (self._value, 2)))
        policy = self._slider.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # The plane must not move when the picture changes.
        self._slider.setSizePolicy(policy)
        tip = "Take as axes the two features that matter most on the validation points."
        self._best = Button("Best axes", tip, self._find_best_axes, kind="link", name="best_axes")
        self.remark = Label(kind="small", wrap=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(row(self._pictures, (self._slider, 1), self._best), self.remark, spacing=2))
        self._runner = JobRunner(self, self._take_axes, doing="Shuffling each feature")
        follow_theme(self._make_room)

    @property
    def tool(self) -> Tool | None:
        return self._picker if self._pictures.value == "slice" else None

    def follow(self, document: Document) -> None:
        data, held, had_tool = document.data, slice_row(document), self.tool
        self._runner.forget()  # Its answer would be about other work.
        self._pictures.show_value("average" if held is None else "slice")
        self._slider.setVisible(held is not None)
        for button in (self._best, self._pictures.buttons["slice"]):
            button.setEnabled(len(data.training) > 0)
        if self._listed != (data.features, data.axes):
            self._listed, self._feature_is_chosen = (data.features, data.axes), False
            self._feature.clear()
            for feature, name in enumerate(data.features):
                if feature not in data.axes:
                    self._feature.addItem(shortened(one_line(name), 40), feature)
        self._show_value()
        if self.tool is not had_tool:
            self.tool_changed.emit()

    def suggest(self, features: Sequence[int]) -> None:
        """Offer to drag the first of these features that is off the plane, unless the user has chosen one."""
        listed = [feature for feature in features if self._feature.findData(feature) >= 0]
        if listed and not self._feature_is_chosen:
            self._feature.show_value(listed[0])
            self._show_value()

    def say(self, remark: str) -> None:
        self.remark.setText(remark)
        self._make_room()

    def fold_remark(self, folded: bool) -> None:
        """Give the remark's room to the plane, or take it back. While it is folded, it is the bar's tooltip."""
        self.remark.setVisible(not folded)
        describe(self, "What the shading shows", self.remark.text() if folded else "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        needed = self.remark.heightForWidth(max(self.width(), 300))
        self.remark.setMinimumHeight(max(needed, theme().scaled(28)))

    def _choose_picture(self, picture: str) -> None:
        document = self.workspace.document
        if picture == "average":
            self.workspace.set(_PATH, (), "Show the average")
        elif slice_row(document) is None:
            self.workspace.set(_PATH, central_row(document.data), "Show a slice")
        self.tool_changed.emit()

    def _choose_feature(self) -> None:
        self._feature_is_chosen = True
        self._show_value()

    def _show_value(self) -> None:
        data, feature = self.workspace.document.data, self._feature.currentData()
        if (held := slice_row(self.workspace.document)) is None:
            return
        values, value = slider_values(data, feature), held[feature]
        self._track.setMaximum(len(values) - 1)
        self._track.setValue(int(np.abs(values - value).argmin()))
        if feature in data.yes_no:
            self._value.setText("yes" if value else "no")
        else:
            self._value.setText(number(value))

    def _drag(self, position: int) -> None:
        document, feature = self.workspace.document, self._feature.currentData()
        if (held := slice_row(document)) is not None:
            held[feature] = slider_values(document.data, feature)[position]
            self.workspace.set(_PATH, tuple(held.tolist()), _MOVE, merge=True)

    def _find_best_axes(self) -> None:
        self._runner.request(_best_axes, self.workspace.document)

    def _take_axes(self, axes: Axes | None) -> None:
        self._runner.forget()
        if axes is None:
            self.workspace.said.emit("Shuffling a feature makes no difference to this model, so the axes stay.")
            return
        if set(axes) != set(self.workspace.document.data.axes):
            self.workspace.set("data.axes", axes, "Best axes")
        across, up = (shortened(name, 30) for name in self.workspace.document.data.axis_names)
        self.workspace.said.emit(f"By permutation importance, the best axes are “{across}” and “{up}”.")


def _best_axes(document: Document) -> Axes | None:
    analysis = analyse(document.resealed())
    data = analysis.document.data
    return importances(analysis.scorer, data.training, data.validation, analysis.metric).best_two()
