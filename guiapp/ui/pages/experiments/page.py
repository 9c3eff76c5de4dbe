"""A page that lists experiments, of which one runs at a time."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from guiapp.session.document import Document
from guiapp.session.paths import get, setting_at
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.pages.experiments.view import ExperimentSpec, ExperimentView
from guiapp.ui.pages.page import Page
from guiapp.ui.pages.panels import AnyPanel
from guiapp.ui.pages.readouts import Readouts
from guiapp.ui.widgets.basic import STRETCH, Label, Line, Sidebar, boxed, column
from guiapp.ui.widgets.controls import Switch, control
from guiapp.ui.widgets.data_controls import next_button
from guiapp.ui.workspace import Workspace


class ExperimentsPage(Page):
    """An experiment's controls and panels are built when it is first chosen."""

    key: str
    """The document's field for the page's record, which has an `experiment` and a `seed`."""
    specs: Mapping[str, ExperimentSpec]
    kinds: Mapping[str, Callable[[QObject, Workspace, str], ExperimentView]]
    view: ExperimentView

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._built: dict[str, tuple[ExperimentView, QWidget]] = {}
        self._controls, self._main, self._side = column(), column(), column()
        self._side_column = boxed(self._side)
        tips = {name: spec.title for name, spec in self.specs.items()}
        self._list = Switch(workspace, f"{self.key}.experiment", columns=2, tips=tips)
        heading = Label("Experiment", "heading")
        sidebar = Sidebar(heading, self._list, 6, Label("Settings", "heading"), self._controls, STRETCH)
        self.arrange(sidebar, (boxed(self._main), 3), (self._side_column, 2))

    def follow(self, document: Document) -> None:
        state = get(document, self.key)
        if not self._built or self.view.experiment != state.experiment:
            self._turn_to(state.experiment)
        self.view.follow(state)
        sentences = []
        if "trials" in self.specs[state.experiment].settings:
            sentences.append(f"Seed {state.seed}.")
        if not self.view.formula.isHidden():
            sentences.append("Point at a symbol in the formula to see what it means.")
        self.workspace.summarised.emit(" ".join(sentences))

    def list_panels(self) -> list[AnyPanel]:
        return self.view.list_panels()

    def readouts(self) -> Readouts:
        return self.view.readouts()

    @property
    def subject(self) -> str:
        return self.specs[self.workspace.get(self.key).experiment].title

    def control(self, name: str) -> QWidget:
        """Return the control for one of an experiment's settings."""
        path = f"{self.key}.{name}"
        setting, widget = setting_at(self.workspace.document, path), control(self.workspace, path)
        return boxed(column(Line(setting.label), widget, spacing=2)) if setting.choices else widget

    def _turn_to(self, experiment: str) -> None:
        if self._built:
            for runner in self.findChildren(JobRunner):
                if runner.busy:
                    runner.forget()
            self._set_visible(False)
        if experiment not in self._built:
            self._build(experiment)
        self.view = self._built[experiment][0]
        self._set_visible(True)
        self._side_column.setVisible(self.view.side is not None)

    def _set_visible(self, visible: bool) -> None:
        for widget in (self._built[self.view.experiment][1], self.view.main, self.view.side):
            if widget:
                widget.setVisible(visible)

    def _build(self, experiment: str) -> None:
        settings = self.specs[experiment].settings
        controls = [self.control(name) for name in settings]
        if "trials" in settings:
            tip = "Run again on fresh random examples."
            controls.append(next_button(self.workspace, f"{self.key}.seed", "New trials", tip, "new_trials"))
        view, form = self.kinds[experiment](self, self.workspace, experiment), boxed(column(*controls, spacing=5))
        self._built[experiment] = view, form
        for layout, widget in ((self._controls, form), (self._main, view.main), (self._side, view.side)):
            if widget:
                layout.addWidget(widget)
