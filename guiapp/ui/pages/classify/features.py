"""The Features activity shows which features matter, and what useless ones cost."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QHideEvent

from guiapp.model.core.hypothesis import Names
from guiapp.model.evaluation.curves import ErrorCurve
from guiapp.model.geometry import Rect
from guiapp.session.classify.analysis import Analysis
from guiapp.session.compare.state import Entry
from guiapp.session.data.dataset import USELESS
from guiapp.session.document import Document
from guiapp.session.many_features.importance import Importances, importances
from guiapp.session.many_features.useless import UselessQuestion, by_useless, is_cut_short
from guiapp.session.text.metrics import difference_text
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.pages.classify.error_chart import ErrorChart
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.plots.canvas.legend import Legend
from guiapp.ui.plots.canvas.marks import Mark, Text
from guiapp.ui.plots.feature_bars import MOST_BARS, FeatureBars
from guiapp.ui.widgets.basic import Message, column, row


class FeaturesActivity(Activity):
    whole_column = True

    def build(self) -> None:
        self.message, self._legend = Message(), Legend()
        self.bars = {role: FeatureBars(f"Importance on {role} points", role) for role in ("training", "validation")}
        self._bar_panels = [Panel(f"{role}_importance", chart) for role, chart in self.bars.items()]
        self.errors = ErrorChart(self.workspace, "Error by useless features")
        self.errors.allow_picking(self.workspace, USELESS.label)
        self.errors.picked.connect(self._pick)
        self._errors_panel = Panel("useless_plot", self.errors, legend=self._legend)
        side_by_side = row(*((panel.under_heading(), 1) for panel in self._bar_panels))
        self.setLayout(column(self.message, (side_by_side, 1), (self._errors_panel.under_heading(), 1), spacing=4))
        for role, panel in zip(self.bars, self._bar_panels, strict=True):
            panel.set_heading(f"On {role} points")
        self._runner = JobRunner(self, self._show_bars, background=True, doing="Shuffling each feature")
        self._runner.stopped.connect(partial(self._blank, "Stopped", "Change anything to start again."))
        self._runner.refused.connect(partial(self._blank, "There is no fit"))
        self._runner.overdue.connect(partial(self._blank, "Shuffling…", "Each feature is shuffled in turn."))
        self._errors_runner = JobRunner(self, self._show_errors, background=True, doing="Adding useless features")
        self._errors_runner.stopped.connect(partial(self.errors.show_curve, None, "", "Stopped."))
        self._errors_runner.refused.connect(partial(self.errors.show_curve, None, ""))
        self._errors_runner.overdue.connect(self.errors.fade)

    def own_panels(self) -> list[AnyPanel]:
        return [*self._bar_panels, self._errors_panel] if self.workspace.document.data.world else [*self._bar_panels]

    def follow(self, document: Document) -> None:
        self._errors_panel.box.setVisible(document.data.world is not None)
        self._errors_runner.request(by_useless, Entry(document.classify.learner), UselessQuestion.of(document))
        self.errors.mark(document.data.useless)

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        data = analysis.document.data
        question = analysis.scorer, data.training, data.validation, analysis.metric
        self._runner.request(_named_importances, data.features, *question)
        return []

    def refused(self, reason: str) -> None:
        self._runner.forget()
        self._blank("There is no fit", reason)

    def hideEvent(self, event: QHideEvent) -> None:
        for runner in (self._runner, self._errors_runner):
            runner.forget()

    def _show_bars(self, result: tuple[Importances, Names]) -> None:
        found, names = result
        self.message.say(*found.remark(names))
        for panel in self._bar_panels:
            panel.caption = found.method
        shown = found.largest(MOST_BARS)
        rises = {role: values[shown] for role in self.bars if (values := getattr(found, role)) is not None}
        for role, chart in self.bars.items():
            if role not in rises:
                chart.blank(f"There are too few {role} points.")
                continue
            chart.across.percent = found.metric.is_share
            cut = f"importance: top {len(shown)} of {len(names)}"
            chart.set_titles(cut if len(shown) < len(names) else "importance", "")
            texts = [difference_text(found.metric, rise).replace("-", "−") for rise in rises[role].round(12) + 0.0]
            chart.show_bars([names[each] for each in shown], rises[role], texts, np.concatenate([*rises.values()]))

    def _blank(self, title: str, reason: str) -> None:
        self.message.say(title, reason)
        for chart in self.bars.values():
            chart.blank(title)

    def _show_errors(self, curve: ErrorCurve | None) -> None:
        self.errors.show_curve(curve, "useless features", setting=USELESS)
        self.errors.set_view(self.errors.view._replace(right=USELESS.high * 1.03))
        self.errors.mark(self.workspace.document.data.useless)
        note = Text((USELESS.high, 0.25), "The learner cannot fit more features.", "muted", (-1, 0))
        self.errors.set_marks("note", [note] if curve and is_cut_short(curve) else [])
        self._legend.set_keys(self.errors.keys)

    def _pick(self, count: float) -> None:
        self.workspace.set("data.useless", round(count), USELESS.label, merge=True)


def _named_importances(names: Names, *question: Any) -> tuple[Importances, Names]:
    return importances(*question), names
