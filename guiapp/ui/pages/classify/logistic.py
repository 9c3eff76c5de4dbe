"""Step through logistic regression's descent, epoch by epoch."""

import math

import numpy as np

from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.linear import LogisticStage, logistic_curves, probability_lines
from guiapp.session.classify.linear_remarks import logistic_remark
from guiapp.session.text.phrases import percent
from guiapp.ui.pages.classify.run import CORNER, RunActivity
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.chart import Chart, Series
from guiapp.ui.plots.canvas.legend import ERROR_KEYS, Key
from guiapp.ui.plots.canvas.marks import Lines, Mark, Rule, Text
from guiapp.ui.widgets.basic import column, row


class LogisticActivity(RunActivity):
    step_name = "epoch"
    curves_of = logistic_curves
    message_lines = 3
    keys = (Key("probability of +", "muted", "dashed"),)

    def build(self) -> None:
        super().build()
        self.losses = Chart("Log loss by epoch", "epoch", "log loss")
        self.losses.across.whole = True
        self.losses.allow_picking(self.workspace, "Epoch")
        self.losses.picked.connect(lambda epoch: self.stepper.jump(round(epoch), merge=True))
        self.runner.overdue.connect(lambda: self.losses.show_series([], message="Fitting…"))
        self.plots = [Panel("loss_plot", self.losses), self.error_plot]
        self.setLayout(column(self.message, row((self.stepper, 1), CORNER)))

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        stage = analysis.detail
        assert isinstance(stage, LogisticStage)
        self.show_stage(stage)
        if analysis.document.data.has_many_features:  # Where the lines lie would depend on the slice.
            return []
        marks: list[Mark] = []
        for place, (probability, line) in enumerate(probability_lines(stage.shown, view).items(), 1):
            label_at = line[0] + (line[1] - line[0]) * place / 6  # The labels of close lines stand apart.
            marks += [Lines([line], "muted", 1, "dashed"), Text(label_at, percent(probability, 0), bold=True)]
        return marks

    def explain(self, stage: LogisticStage) -> None:
        self.message.say(*logistic_remark(stage, self.current_curves))
        if not (self.curves and (losses := self.curves.losses)):
            self.losses.set_marks("own", [])
            empty = " " if stage.run.has_both_classes else "Paint points of both classes to see this plot."
            self.losses.show_series([], message=empty)
            return
        top = math.ceil(max(each.max() for each in losses.values()) * 5) / 5
        if self.workspace.history.in_gesture:  # The axis may grow during a drag, but it never jumps back.
            top = max(top, self.losses.view.top)
        epochs = np.arange(len(losses["training"]), dtype=float)
        series = [Series(ERROR_KEYS[role], epochs, each) for role, each in losses.items()]
        self.losses.show_series(series, Rect(0, epochs[-1], 0, top))
        self.losses.set_marks("own", [Rule(stage.done, width=2)], depth=2)
