"""Watch the network train, epoch by epoch, and stop it early."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.model.learners.network.trained import TrainedNetwork
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.run_remarks import NO_POINTS, epoch_remark
from guiapp.session.classify.runs import RunStage, network_curves
from guiapp.session.inside.network import held_features_text, unit_maps
from guiapp.ui.pages.classify.run import RunActivity
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.chart import Chart
from guiapp.ui.plots.canvas.marks import Mark, Projection
from guiapp.ui.plots.network_diagram import paint_units
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import Button, column, row

_FIRST_LAYER = "Layer 1: each unit's output, from −1 (violet) to +1 (orange)"
_OTHER_FIRST_LAYER = "Layer 1: each unit's output, violet below 0 and orange above"


@dataclass(frozen=True, eq=False)
class UnitPictures:
    """It paints each hidden unit's output over the plane, layer under layer, as large as the room allows."""

    maps: list[Floats]
    first_caption: str
    footnote: str

    def paint(self, painter: QPainter, projection: Projection) -> None:
        look, area, counts = theme(), projection.area, [len(layer) for layer in self.maps]
        caption_height = look.scaled(15)
        captions = len(counts) + 1 if self.footnote else len(counts)

        def side_with(columns: int) -> float:
            rows = sum(math.ceil(count / columns) for count in counts)
            return min(area.width() / columns, (area.height() - caption_height * captions) / rows)

        def merit(columns: int) -> tuple[int, int]:
            """Prefer larger pictures, and then fewer units left over from the widest layer's full rows."""
            return round(side_with(columns)), -(max(counts) % columns)

        def write_caption(text: str, top: float) -> None:
            painter.setPen(look.colour("muted"))
            painter.drawText(QRectF(area.left(), top, area.width(), caption_height), Qt.AlignmentFlag.AlignCenter, text)

        columns = max(range(max(counts), 0, -1), key=merit)
        side = max(side_with(columns), 3)
        left, top = area.center().x() - side * columns / 2, area.top()
        painter.setFont(look.font(0.92))
        for number, layer in enumerate(self.maps, 1):
            write_caption(self.first_caption if number == 1 else f"Layer {number}", top)
            top += caption_height
            places = (divmod(unit, columns) for unit in range(len(layer)))
            boxes = [QRectF(left + along * side, top + down * side, side, side) for down, along in places]
            paint_units(painter, layer, [box.adjusted(1, 1, -1, -1) for box in boxes])
            top += side * math.ceil(len(layer) / columns)
        write_caption(self.footnote, top)


class NetworkActivity(RunActivity):
    step_name = "epoch"
    curves_of = network_curves

    def build(self) -> None:
        super().build()
        self.units = Chart("What each unit has learnt")
        self.units.across.bare = self.units.up.bare = True
        self.units.grid = (False, False)
        self.units.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plots = [Panel("unit_plot", self.units), self.error_plot]  # the legend is under the last
        tip = "Go back to the epoch with the least validation error. That error is then optimistic."
        self._stop = Button("Stop early", tip, self._stop_early, kind="primary", name="stop_early")
        self.setLayout(column(row((self.stepper, 1), self._stop), self.message))

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        stage, trained = analysis.detail, bool(len(analysis.document.data.training))
        assert isinstance(stage, RunStage)
        self.show_stage(stage)
        self.units.set_message("" if trained else "Paint some points to see the units.")
        network, document = stage.shown, analysis.document
        caption = _FIRST_LAYER if network.architecture.activation.bounded else _OTHER_FIRST_LAYER
        note = held_features_text(document)
        pictures = [UnitPictures(unit_maps(network, document, view), caption, note)] if trained else []
        self.units.set_marks("own", pictures)
        self.units.setAccessibleDescription(note)
        return []

    def explain(self, stage: RunStage[TrainedNetwork]) -> None:
        curves = self.current_curves
        self.message.say(*(epoch_remark(stage, curves) if len(stage.run.training) else NO_POINTS))
        self._stop.setEnabled(bool(curves and curves.errors.best))

    def _stop_early(self) -> None:
        if (curves := self.current_curves) and curves.errors.best:
            self.workspace.begin("Stop early")
            self.stepper.jump(round(curves.errors.best))
            self.workspace.commit()
