"""Watch the network's weights and its loss change, epoch by epoch."""

from guiapp.model.geometry import Rect
from guiapp.model.learners.network.trained import TrainedNetwork
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.runs import RunStage
from guiapp.session.inside.network import held_features_text, loss_curves, loss_remark, wiring_of
from guiapp.ui.pages.classify.loss_chart import LossChart
from guiapp.ui.pages.classify.run import RunActivity
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.plots.canvas.legend import Legend
from guiapp.ui.plots.canvas.marks import Mark
from guiapp.ui.plots.network_diagram import NetworkDiagram
from guiapp.ui.widgets.basic import Label, column


class WeightsActivity(RunActivity):
    step_name = "epoch"
    curves_of = loss_curves
    whole_column = True
    compact = False
    message_lines = 1

    def build(self) -> None:
        super().build()
        self.network, self.losses = NetworkDiagram(), LossChart(self.workspace, self.stepper)
        self._note, self._loss_legend = Label(kind="small", wrap=True), Legend()
        self._network_panel = Panel("network_plot", self.network, legend=Legend(self.network.keys))
        self._loss_panel = Panel("loss_plot", self.losses, legend=self._loss_legend)
        self.runner.overdue.connect(lambda: self.losses.blank("Fitting…"))
        self.runner.stopped.connect(lambda: self.losses.blank("Stopped."))
        network, losses = (panel.under_heading() for panel in self.own_panels())
        self.setLayout(column(self.stepper, self.message, (network, 8), self._note, (losses, 5), spacing=4))

    def own_panels(self) -> list[AnyPanel]:
        return [self._network_panel, self._loss_panel]

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        stage, document = analysis.detail, analysis.document
        assert isinstance(stage, RunStage)
        self.show_stage(stage)
        wiring = wiring_of(stage.shown, document, view) if len(document.data.training) else None
        self.network.show_wiring(wiring, "Paint some points to see the network.")
        cut_short = "There is room for only some of the units." if wiring and not wiring.is_whole else ""
        note = self._network_panel.caption = f"{cut_short} {held_features_text(document)}".strip()
        self._note.setText(note)
        self._note.setVisible(bool(note))
        return []

    def explain(self, stage: RunStage[TrainedNetwork]) -> None:
        self.message.say(*loss_remark(stage, self.current_curves))
        if self.curves and self.curves.losses:
            self.losses.show_losses(self.curves.losses, stage.done)
        else:
            self.losses.blank("Paint points of both classes to see this plot." if self.curves else "Fitting…")
        self._loss_legend.set_keys(self.losses.keys)

    def refused(self, reason: str) -> None:
        super().refused(reason)
        self.network.show_wiring(None, "There is no fit.")
        self.losses.blank("There is no fit.")
