"""The Capacity page: what takes the place of |H| when a hypothesis space is infinite."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from guiapp.files.tables import CSV_ENCODING, csv_text
from guiapp.model.theory.shattering import arrangements
from guiapp.model.theory.shattering.arrangements import MOST_POINTS, Places
from guiapp.session.capacity.shattering import labellings_table
from guiapp.session.document import Document
from guiapp.ui.pages.capacity.descent import DescentView
from guiapp.ui.pages.capacity.leakage import LeakageView
from guiapp.ui.pages.capacity.noise import NoiseView
from guiapp.ui.pages.capacity.shattering import GameView, GrowthView, ShatterView
from guiapp.ui.pages.capacity.specs import SPECS
from guiapp.ui.pages.capacity.trials import StripsView, VcView
from guiapp.ui.pages.capacity.view import CapacityView
from guiapp.ui.pages.experiments.page import ExperimentsPage
from guiapp.ui.pages.page import Export
from guiapp.ui.widgets.basic import Button, Label, Line, boxed, column, row
from guiapp.ui.widgets.controls import Switch, Watch, shown_when
from guiapp.ui.widgets.data_controls import next_button
from guiapp.ui.widgets.learner_controls import LearnerSettings
from guiapp.ui.widgets.learner_list import LearnerList

VIEWS = {
    "shatter": ShatterView,
    "game": GameView,
    "growth": GrowthView,
    "vc": VcView,
    "strips": StripsView,
    "noise": NoiseView,
    "descent": DescentView,
    "leakage": LeakageView,
}


def _labellings_file(document: Document) -> bytes:
    return csv_text(*labellings_table(document.capacity.space, document.capacity.points)).encode(CSV_ENCODING)


class CapacityPage(ExperimentsPage):
    key, specs, kinds = "capacity", SPECS, VIEWS
    view: CapacityView

    def exports(self) -> list[Export]:
        if "points" not in SPECS[self.workspace.document.capacity.experiment].settings:
            return []
        return [Export("Labellings as CSV…", "labellings", {"CSV table": [".csv"]}, _labellings_file)]

    def caveat(self, view: QWidget) -> str:
        return self.view.caveat(view)

    def control(self, name: str) -> QWidget:
        workspace, path = self.workspace, f"capacity.{name}"
        match name:
            case "space":
                return boxed(column(Line("Hypothesis space"), Switch(workspace, path, columns=2), 4, spacing=2))
            case "points":
                return boxed(column(Line("Points"), self._counter(path), self._arranger(), spacing=4))
            case "game_points":
                return self._for_role("place", self._counter(path))
            case "game_size":
                return self._for_role("label", super().control(name))
            case "seed" if workspace.document.capacity.experiment == "game":
                tip = "Let the program place other points."
                return self._for_role("label", next_button(workspace, path, "New points", tip, "new_points"))
            case "seed":
                return self._new_sample()
            case "shuffles":
                again = next_button(workspace, path, "Shuffle again", "Shuffle the labels afresh.", "reshuffle")
                return boxed(row(self._new_sample(), again, spacing=4))
            case "learner":
                parts = LearnerList(workspace, path), LearnerSettings(workspace, path)
                return boxed(column(4, Label("Learner", "heading"), *parts, spacing=4))
        return super().control(name)

    def _new_sample(self) -> Button:
        return next_button(self.workspace, "capacity.seed", "New sample", "Draw fresh examples.", "new_sample")

    def _for_role(self, role: str, widget: QWidget) -> QWidget:
        return shown_when(widget, self.workspace, lambda document: document.capacity.role == role)

    def _editor(self, path: str, text: str, tip: str, name: str, edit: Callable[[Places], Places]) -> Button:
        return Button(text, tip, lambda: self.workspace.set(path, edit(self.workspace.get(path)), text), name=name)

    def _counter(self, path: str) -> QWidget:
        button = partial(self._editor, path)
        add = button("Add one", "Add a point where there is most room.", "add_point", arrangements.with_one_more)
        remove = button("Remove one", "Remove the last point.", "remove_point", lambda places: places[:-1])
        Watch(add, self.workspace, path, lambda places: add.setEnabled(len(places) < MOST_POINTS))
        Watch(remove, self.workspace, path, lambda places: remove.setEnabled(len(places) > 1))
        return boxed(row(add, remove, spacing=4))

    def _arranger(self) -> QWidget:
        def button(text: str, tip: str, name: str, arrange: Callable[[int], Places]) -> Button:
            return self._editor("capacity.points", text, tip, name, lambda places: arrange(len(places)))

        def best(m: int) -> Places:
            return arrangements.with_most_labellings(self.workspace.document.capacity.space, m)

        buttons = [
            button("In a row", "Put the points on one line.", "in_a_row", arrangements.in_a_row),
            button("On a grid", "Put the points in rows and columns.", "on_a_grid", arrangements.on_a_grid),
            button("On a circle", "Put the points on one circle.", "on_a_circle", arrangements.on_a_circle),
            button("Best places", "Put the points where this space gives the most labellings.", "best_places", best),
        ]
        return boxed(column(row(*buttons[:2], spacing=4), row(*buttons[2:], spacing=4), spacing=4))
