"""What every experiment shows: its explanation, its formula, headline numbers, a chart and a verdict."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from guiapp.session.experiments.verdicts import Verdict
from guiapp.session.paths import setting_at
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.pages.readouts import Readouts
from guiapp.ui.plots.canvas.canvas import Canvas
from guiapp.ui.plots.canvas.chart import Chart
from guiapp.ui.plots.canvas.legend import Key, Legend
from guiapp.ui.widgets.basic import Figure, Label, Line, Message, Part, boxed, column, describe, panel, row
from guiapp.ui.widgets.formula import Formula
from guiapp.ui.workspace import Workspace

BOUND_KEY = Key("bound", "text", "dash-dot")
TRIAL_KEY = Key("chosen trial", "text", "star")


class ExperimentSpec(NamedTuple):
    """It says what an experiment is about, and names the settings that it shows."""

    title: str
    explanation: str
    settings: tuple[str, ...]


def log_chart(name: str, across: str, up: str = "", *, log: Literal["across", "up"]) -> Chart:
    chart = Chart(name, across, up)
    getattr(chart, log).log = True
    return chart


def stacked(upper: QWidget, lower: QWidget) -> QWidget:
    return boxed(column((panel(upper), 3), (panel(lower), 2), spacing=8))


class Plot(QWidget):
    """It declares a canvas as a panel, and shows it under a heading with its legend."""

    def __init__(self, panel_id: str, canvas: Canvas, *beside: Part, captioned: bool = False) -> None:
        super().__init__()
        self.canvas, self.legend = canvas, Legend()
        self.panel = Panel(panel_id, canvas, legend=self.legend)
        self.setLayout(column((self.panel.under_heading(*beside, captioned=captioned), 1), spacing=2))

    def set_heading(self, text: str) -> None:
        self.panel.set_heading(text)

    def explain(self, keys: Sequence[Key]) -> None:
        self.canvas.keys = keys
        self.legend.set_keys(keys)


class ExperimentView(QObject):
    """It owns one experiment's two panels and the runners that fill them."""

    main: QWidget
    side: QWidget | None = None
    plots: Sequence[Plot]
    """Each experiment lists its plots here, with the main one first."""
    page: str
    """The document's field that holds the page's settings."""
    specs: Mapping[str, ExperimentSpec]

    def __init__(self, parent: QObject, workspace: Workspace, experiment: str, figures: int = 3) -> None:
        super().__init__(parent)
        self.workspace, self.experiment = workspace, experiment
        self.formula = Formula("Formula", self.symbols_of(experiment))
        self.figures = [Figure("", "") for _ in range(figures)]
        self.verdict = Message(lines=2)
        self.verdict.setObjectName("verdict")
        self.verdict.say("Working…", "")

    @staticmethod
    def symbols_of(experiment: str) -> dict[str, str]:
        """Return the meaning of each symbol in the experiment's formula."""
        raise NotImplementedError

    def follow(self, state: Any) -> None:
        """Bring the view up to date with its page's settings."""
        raise NotImplementedError

    def list_panels(self) -> list[AnyPanel]:
        """Return the panel of each Plot. An experiment with other panels adds them."""
        return [plot.panel for plot in self.plots]

    def readouts(self) -> Readouts:
        return Readouts(self.figures, [self.verdict])

    def lay_out(self, chart: Part, *formulas: Formula) -> None:
        spec = self.specs[self.experiment]
        self.main = panel(
            Line(spec.title, "title"),
            Label(spec.explanation, wrap=True),
            self.formula,
            *formulas,
            row(*((figure, 1) for figure in self.figures)),
            chart,
            self.verdict,
        )

    def say(self, verdict: Verdict) -> None:
        self.verdict.say(verdict.title, verdict.body)
        for figure, (caption, value) in zip(self.figures, verdict.figures.items(), strict=True):
            figure.caption.setText(caption)
            figure.value.setText(value)
            describe(figure, f"{caption}: {value}")

    @staticmethod
    def progress(run: Any) -> str:
        if run.done == run.state.trials:
            return f"All {run.done:,} trials"
        return f"{run.done:,} of {run.state.trials:,} trials"

    def pick_on(self, chart: Chart, field: str) -> None:
        """Let a click or a drag on the chart choose a setting. A plot may reach past what the setting allows."""
        path = f"{self.page}.{field}"
        setting = setting_at(self.workspace.document, path)

        def pick(x: float) -> None:
            value = round(x) if isinstance(setting.step, int) else round(x, 2)
            self.workspace.set(path, min(max(value, setting.low), setting.high), setting.label, merge=True)

        chart.allow_picking(self.workspace, setting.label)
        chart.picked.connect(pick)
