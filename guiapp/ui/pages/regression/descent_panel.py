"""This panel steps through gradient descent, with the map of the loss and the loss at each step."""

import numpy as np
from PySide6.QtWidgets import QWidget

from guiapp.model.geometry import Rect
from guiapp.session.regression.descent_remarks import descent_remark
from guiapp.session.regression.fit import RegressionAnalysis
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.pages.regression.loss_map import LossMap
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import ERROR_KEYS, Legend
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.widgets.basic import Message, boxed, column
from guiapp.ui.widgets.repaints import GLANCE
from guiapp.ui.widgets.stepper import Stepper
from guiapp.ui.workspace import Workspace


class DescentPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.map, self._legend, self.message = LossMap(workspace), Legend(), Message(3)
        self.stepper = Stepper(workspace, "regression.descent.step", "Step", last_is_none=True)
        self.losses = Chart("Loss by step", "", "loss")
        self.losses.x_name = "step"
        self.losses.across.whole = self.losses.up.log = True
        self.losses.set_view(Rect(0, 50, 0.01, 10))
        self.losses.allow_picking(workspace, "Step")
        self.losses.picked.connect(lambda step: self.stepper.jump(round(step), merge=True))
        map_box = boxed(column((self.map, 1), self._legend, spacing=2))
        self._map_panel = Panel("loss_map", self.map, box=map_box, legend=self._legend)
        self._loss_panel = Panel("loss_plot", self.losses)
        parts = (map_box, 8), self.stepper, self.message, (self._loss_panel.under_heading(), 3)
        self.setLayout(column(*parts, spacing=4))

    def list_panels(self) -> list[AnyPanel]:
        return [self._map_panel, self._loss_panel]

    def present(self, analysis: RegressionAnalysis) -> None:
        run, settings = analysis.descent, analysis.state.descent
        step, in_gesture = run.step_of(settings) if run else 0, self._workspace.history.in_gesture
        self.stepper.set_count(run.last if run else 0)
        self.map.show_run(run, step, settings.standardise)
        self._legend.set_keys(self.map.keys)
        if run is None:
            self.message.say("Nothing to fit yet", "Paint some training points, or choose a true function.")
            self.losses.show_series([], message="The loss appears once there are training points.")
            self.losses.set_marks("now", [])
            return
        self.message.say(*descent_remark(run, step))
        if in_gesture:
            self.losses.repaints.hold(GLANCE)
        series = Series(ERROR_KEYS["training"], np.arange(run.last + 1.0), run.losses)
        self.losses.show_series([series], self.losses.view._replace(right=run.last))
        least = Rule(run.valley.least_loss, "least", "muted", "dash-dot", level=True, width=1)
        self.losses.set_marks("now", [least, Rule(step, width=2)], depth=2)
        if not in_gesture:
            self.fit_ranges()

    def fit_ranges(self) -> None:
        """Fit the axes to the run. This waits for the end of a gesture, so that the plots hold still during one."""
        if run := self.map.run:
            self.map.set_frame(run.frame())
            self.losses.set_view(Rect(0, run.last, *run.loss_range()))
