"""Step through logistic regression's descent, epoch by epoch."""

from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.linear import LogisticStage, logistic_curves, probability_lines
from guiapp.session.classify.linear_remarks import logistic_remark
from guiapp.session.text.phrases import percent
from guiapp.ui.pages.classify.loss_chart import LossChart
from guiapp.ui.pages.classify.run import RunActivity
from guiapp.ui.pages.panels import Panel
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Lines, Mark, Text
from guiapp.ui.widgets.basic import column


class LogisticActivity(RunActivity):
    step_name = "epoch"
    curves_of = logistic_curves
    message_lines = 3
    keys = (Key("probability of +", "muted", "dashed"),)

    def build(self) -> None:
        super().build()
        self.losses = LossChart(self.workspace, self.stepper)
        self.runner.overdue.connect(lambda: self.losses.blank("Fitting…"))
        self.plots = [Panel("loss_plot", self.losses), self.error_plot]
        self.setLayout(column(self.stepper, self.message))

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
        if self.curves and self.curves.losses:
            self.losses.show_losses(self.curves.losses, stage.done)
        else:
            self.losses.blank(" " if stage.run.has_both_classes else "Paint points of both classes to see this plot.")
