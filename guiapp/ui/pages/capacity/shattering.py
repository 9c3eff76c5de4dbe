"""Shatter, the game and Growth."""

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from guiapp.model.geometry import Rect
from guiapp.session.capacity.shattering import (
    MOST_PICTURES,
    GrowthFunction,
    Pictures,
    Shattering,
    game,
    growth,
    pictures,
)
from guiapp.session.capacity.state import CapacityState
from guiapp.session.capacity.verdicts import game_verdict, growth_verdict, labelling_verdict, shatter_verdict
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.capacity.board import BoardPlot
from guiapp.ui.pages.capacity.gallery import LabellingGallery
from guiapp.ui.pages.capacity.view import CapacityView
from guiapp.ui.pages.experiments.view import Plot, log_chart
from guiapp.ui.pages.panels import NOTES, AnyPanel, Panel
from guiapp.ui.pages.readouts import Readouts
from guiapp.ui.plots.canvas.chart import Series
from guiapp.ui.plots.canvas.legend import Key, Legend
from guiapp.ui.plots.canvas.marks import Rule
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.widgets.basic import STRETCH, Button, Label, Line, Message, panel
from guiapp.ui.workspace import Workspace

_RULES = {
    "To show that it is at least m": "Find SOME set of m points for which EVERY labelling is possible. "
    "Other sets of m points may fail.",
    "To show that it is less than m": "Show that EVERY set of m points has SOME impossible labelling. "
    "One set that fails is not enough.",
}


class PointsView(CapacityView):
    """It shows a few labelled points, and says why their labelling is possible or not."""

    def __init__(self, parent: QObject, workspace: Workspace, experiment: str, figures: int, path: str) -> None:
        super().__init__(parent, workspace, experiment, figures)
        self.plot = BoardPlot(workspace, path, self.flip)
        self.plots = [self.plot]
        self.why = Message(lines=4)
        self.why.setObjectName("why")

    def flip(self, point: int) -> None:
        if result := self.plot.result:
            self.workspace.set("capacity.labelling", result.labelling ^ 1 << point, "Change a label")

    def readouts(self) -> Readouts:
        return Readouts(self.figures, [self.why, self.verdict])

    def caveat(self, view: QWidget) -> str:
        message = self.why if view is self.plot.board else self.verdict
        return f"{message.title.text()}. {message.body.text()}"

    def show_labelling(self, result: Shattering) -> None:
        self.plot.show_result(result)
        self.why.say(*labelling_verdict(result))


class ShatterView(PointsView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment, 3, "capacity.points")
        self._runner = JobRunner(self, self._show, doing="Labelling")
        self.gallery = LabellingGallery()
        self.gallery.chosen.connect(self._choose)
        self._page_buttons = [
            Button(text, f"Show the {text.lower()}.", act, icon=icon, name=f"{icon}_pictures", compact=True)
            for text, icon, act in (
                ("Previous pictures", "back", lambda: self._turn(-1)),
                ("Next pictures", "forward", lambda: self._turn(1)),
            )
        ]
        self._labellings = Panel("labellings", self.gallery, legend=Legend(self.gallery.keys))
        self.lay_out((self._labellings.under_heading(*self._page_buttons), 1))
        self.formula.hide()
        self.side = panel((self.plot, 1), self.why)

    def list_panels(self) -> list[AnyPanel]:
        return [self._labellings, *super().list_panels()]

    def follow(self, state: CapacityState) -> None:
        self._runner.request(pictures, state.space, state.points, state.labelling)

    def _choose(self, index: int) -> None:
        if (shown := self.gallery.pictures) and 0 <= index < len(shown.listed):
            self.workspace.set("capacity.labelling", int(shown.listed[index]), "Choose a labelling", merge=True)

    def _turn(self, pages: int) -> None:
        if shown := self.gallery.pictures:
            self._choose(shown.first + pages * MOST_PICTURES)

    def _show(self, shown: Pictures) -> None:
        result, count, last = shown.shattering, len(shown.listed), shown.first + len(shown.shown)
        self.gallery.show_pictures(shown)
        self.show_labelling(result)
        self.say(shatter_verdict(result))
        every = count == 2**result.m
        heading = (
            f"All {count} labellings" if every else f"Impossible labellings {shown.first + 1} to {last} of {count:,}"
        )
        self._labellings.set_heading(heading)
        for button, enabled in zip(self._page_buttons, (shown.first > 0, last < count), strict=True):
            button.setVisible(count > MOST_PICTURES)
            button.setEnabled(enabled)


class GameView(PointsView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment, 0, "capacity.game_points")
        self._runner = JobRunner(self, self._show, doing="Playing")
        self.lay_out((self.plot, 1))
        self.formula.hide()
        rules = [label for title, text in _RULES.items() for label in (Line(title, "strong"), Label(text, wrap=True))]
        self.side = panel(
            Label("This labelling", "heading"), self.why, 12, Label("The VC dimension", "heading"), *rules, STRETCH
        )
        self._notes = Panel(NOTES, self.side, "Notes", is_figure=False)

    def list_panels(self) -> list[AnyPanel]:
        return [*super().list_panels(), self._notes]

    def follow(self, state: CapacityState) -> None:
        self.plot.set_own(state.role == "place")
        self._runner.request(_played, state)

    def flip(self, point: int) -> None:
        if (state := self.workspace.document.capacity).role == "label":
            self.workspace.set("capacity.game_labels", state.game_labels ^ 1 << point, "Change a label")

    def _show(self, played: tuple[CapacityState, Shattering]) -> None:
        state, result = played
        self.plot.set_heading(
            "Your points, the program's labels" if state.role == "place" else "The program's points, your labels"
        )
        self.show_labelling(result)
        self.say(game_verdict(state, result))


def _played(state: CapacityState) -> tuple[CapacityState, Shattering]:
    return state, game(state)


class GrowthView(PointsView):
    def __init__(self, parent: QObject, workspace: Workspace, experiment: str) -> None:
        super().__init__(parent, workspace, experiment, 4, "capacity.points")
        self._runner = JobRunner(self, self._show, doing="Labelling")
        self.chart = log_chart("Labellings by number of points", "points, m", "labellings", log="up")
        self.chart.across.whole = True
        self._growth = Plot("growth_plot", self.chart)
        self.lay_out((self._growth, 1))
        self.plots = [self._growth, self.plot]
        self.side = panel((self.plot, 1), self.why)

    def readouts(self) -> Readouts:
        """Put the verdict first, since here the count matters and not one labelling."""
        return Readouts(self.figures, [self.verdict, self.why])

    def follow(self, state: CapacityState) -> None:
        self._runner.request(growth, state.space, state.points, state.labelling)

    def _show(self, grown: GrowthFunction) -> None:
        result, sizes = grown.shattering, grown.sizes.astype(float)
        yours = Series(Key("your first m points", "accent"), sizes[: result.m], grown.yours)
        series = [
            Series(Key("2ᵐ", "muted", "dotted"), sizes, grown.every),
            Series(Key("Sauer's bound", "text", "dash-dot"), sizes, grown.sauer),
            Series(Key("most possible (growth function)", "positive", "dashed"), sizes, grown.most),
            yours,
        ]
        self.chart.show_series(series, Rect(0.8, sizes[-1] + 0.2, 1.5, 1.3 * grown.every[-1]))
        dots = Symbols(np.column_stack([yours.x, yours.y]), "dot", "accent")
        self.chart.set_marks("d", [Rule(result.d, f"VC dimension d = {result.d}", width=1), dots], depth=2)
        self._growth.explain(self.chart.keys)
        self.formula.show_latex(
            r"\text{labellings} \le \sum_{i=0}^{d} \binom{m}{i}",
            rf"= \sum_{{i=0}}^{{{result.d}}} \binom{{{result.m}}}{{i}}",
            f"= {grown.sauer[result.m - 1]:.0f}",
        )
        self.show_labelling(result)
        self.say(growth_verdict(grown))
