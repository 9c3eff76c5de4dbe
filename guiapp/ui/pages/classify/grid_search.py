"""Map the support vectors' errors over C and the kernel's own setting, and choose a cell."""

from functools import partial
from typing import cast

from PySide6.QtGui import QHideEvent

from guiapp.model.geometry import Rect
from guiapp.model.learners.support_vectors import SupportVectors
from guiapp.session.classify.analysis import Analysis
from guiapp.session.document import Document
from guiapp.session.inside.grid_search import ROLES, Cell, Grid, GridErrors, search_grid
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.pages.panels import AnyPanel, Panel
from guiapp.ui.plots.canvas.legend import Legend
from guiapp.ui.plots.canvas.marks import Mark
from guiapp.ui.plots.error_map import KEYS, ErrorMap
from guiapp.ui.widgets.basic import Message, column


class GridActivity(Activity):
    whole_column = True

    def build(self) -> None:
        self.message = Message()
        self.maps = {role: ErrorMap(role) for role in ROLES}
        self._panels = [Panel(f"{role}_map", each) for role, each in self.maps.items()]
        self.setLayout(
            column(self.message, *((panel.under_heading(), 1) for panel in self._panels), Legend(KEYS), spacing=4)
        )
        self.errors: GridErrors | None = None
        self._asked: Grid | None = None
        self._runner = JobRunner(self, self._show, background=True, doing="Fitting every cell")
        self._runner.stopped.connect(partial(self._blank, "Stopped", "Change anything to start again."))
        self._runner.refused.connect(partial(self._blank, "There is no fit"))
        for each in self.maps.values():
            each.picked.connect(self._choose)

    def own_panels(self) -> list[AnyPanel]:
        return self._panels if self.workspace.document.known_world else self._panels[:1]

    def follow(self, document: Document) -> None:
        grid = Grid.of(document)
        metric = grid.evaluation.metric
        self._panels[1].box.setVisible(grid.evaluation.world is not None)
        for role, panel in zip(ROLES, self._panels, strict=True):
            panel.title = f"{role.capitalize()} {metric.name}{' in %' if metric.is_share else ''}"
            panel.view.mark(grid, cast(SupportVectors, document.classify.learner))
        if grid != self._asked:  # The old cells would no longer agree with the figures above the plane.
            self._asked = grid
            self._runner.forget()
            self._blank("Fitting every cell…", "The maps follow when a drag has ended.")
        if not len(grid.evaluation.training):
            self._blank("There are no training points", "Paint some, or lower the validation share.")
        elif not self.workspace.history.in_gesture:
            self._runner.request(search_grid, grid)

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        return []

    def refused(self, reason: str) -> None:
        """Keep the maps, on which the user can pick settings that do fit."""

    def hideEvent(self, event: QHideEvent) -> None:
        self._runner.forget()

    def _show(self, errors: GridErrors) -> None:
        self.errors = errors
        self.message.say(*errors.remark())
        for each in self.maps.values():
            each.show_errors(errors)

    def _blank(self, title: str, reason: str) -> None:
        self.errors = None
        self.message.say(title, reason)
        for each in self.maps.values():
            each.show_errors(None, title)

    def _choose(self, cell: Cell) -> None:
        if self.errors:
            learner = self.errors.grid.moved(cast(SupportVectors, self.state.learner), cell)
            self.workspace.set("classify.learner", learner, "Choose a cell")
