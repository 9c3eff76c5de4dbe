"""A chart of the log loss at each epoch of a run."""

import math

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.geometry import Rect
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import ERROR_KEYS
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.widgets.stepper import Stepper
from guiapp.ui.workspace import Workspace


class LossChart(Chart):
    """A click or a drag moves the stepper to that epoch."""

    def __init__(self, workspace: Workspace, stepper: Stepper) -> None:
        super().__init__("Log loss by epoch", "epoch", "log loss")
        self._workspace = workspace
        self._losses: dict[str, Floats] | None = None
        self.across.whole = True
        self.allow_picking(workspace, "Epoch")
        self.picked.connect(lambda epoch: stepper.jump(round(epoch), merge=True))

    def blank(self, message: str) -> None:
        self.set_marks("own", [])
        self.show_series([], message=message)

    def show_losses(self, losses: dict[str, Floats], epoch: int) -> None:
        if losses is not self._losses or not self.series:
            self._losses = losses
            top = math.ceil(max(each.max() for each in losses.values()) * 5) / 5
            if self._workspace.history.in_gesture:  # The axis may grow during a drag, but it never jumps back.
                top = max(top, self.view.top)
            epochs = np.arange(len(losses["training"]), dtype=float)
            series = [Series(ERROR_KEYS[role], epochs, each) for role, each in losses.items()]
            self.show_series(series, Rect(0, epochs[-1], 0, top))
        self.set_marks("own", [Rule(epoch, width=2)], depth=2)
