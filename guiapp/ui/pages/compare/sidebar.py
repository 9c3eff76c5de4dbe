"""This builds the left column of the Compare page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from guiapp.session.classify.state import is_one_run
from guiapp.session.compare.state import LETTERS, MOST, PRESETS, TUNING, Entry, tunings_for
from guiapp.ui.widgets.basic import STRETCH, Button, Label, Sidebar, boxed, column, row
from guiapp.ui.widgets.controls import Combo, Dropdown, Slider, Switch, Watch, shown_when
from guiapp.ui.widgets.data_controls import data_section
from guiapp.ui.widgets.learner_controls import LearnerSettings
from guiapp.ui.widgets.learner_list import LearnerList
from guiapp.ui.widgets.metric_controls import metric_list, miss_cost_slider
from guiapp.ui.widgets.unused_settings import hide_unused
from guiapp.ui.workspace import Workspace


class EntrySettings(QWidget):
    """These controls set one panel's learner, its settings and its use of the validation points."""

    def __init__(self, workspace: Workspace, index: int) -> None:
        super().__init__()
        self._workspace, self._path = workspace, f"compare.entries.{index}"
        self._kind, self._tuning = LearnerList(workspace, f"{self._path}.learner"), Combo(TUNING.label, TUNING.tip)
        self._tuning.setObjectName(f"{self._path}.tuning")
        self._tuning.activated.connect(self._choose_tuning)
        self._settings = LearnerSettings(workspace, f"{self._path}.learner")
        heading = row(Label(f"Panel {LETTERS[index]}", "heading"), (self._kind, 1))
        self.setLayout(column(heading, self._tuning, self._settings, spacing=5))
        Watch(self, workspace, self._path, self._show)

    def _choose_tuning(self) -> None:
        self._workspace.set(f"{self._path}.tuning", self._tuning.currentData(), TUNING.label)

    def _show(self, entry: Entry) -> None:
        learner, tunings = entry.learner, tunings_for(entry.learner)
        self._tuning.clear()
        for value, text in TUNING.choices:
            if value in tunings:
                self._tuning.addItem(text.replace("size", learner.size_name), value)
        self._tuning.show_value(entry.tuning)
        self._tuning.setVisible(len(tunings) > 1)
        chosen = entry.tuning == "size" and not is_one_run(learner)  # a run's length still limits the choice
        hide_unused(self._settings, f"{self._path}.learner", learner, [learner.size_setting] if chosen else [])


class SelectedSettings(QWidget):
    """This shows the settings of the selected panel. Each panel's are built when they are first wanted."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._built: dict[int, EntrySettings] = {}
        self._column = column(spacing=0)
        self.setLayout(self._column)
        Watch(self, workspace, "compare.selected", self._show)

    def _show(self, selected: int) -> None:
        if selected not in self._built:
            self._built[selected] = EntrySettings(self._workspace, selected)
            self._column.addWidget(self._built[selected])
        for index, settings in self._built.items():
            settings.setVisible(index == selected)


def preset_chooser(workspace: Workspace) -> QWidget:
    """Return the heading with the button that adds a panel, and the ready-made sets."""
    presets = Dropdown(workspace, "compare.preset")
    for index, preset in enumerate(PRESETS.values()):
        presets.setItemData(index, preset.tip, Qt.ItemDataRole.ToolTipRole)

    def add_panel() -> None:
        workspace.set("compare", workspace.document.compare.adding(), "Add panel")

    add = Button(
        "+ Add", "Add a copy of the selected panel, up to six panels.", add_panel, kind="link", name="add_panel"
    )
    Watch(add, workspace, lambda document: len(document.compare.entries) < MOST, add.setEnabled)
    return boxed(column(row(Label("Learners", "heading"), STRETCH, add), presets, spacing=4))


def compare_sidebar(workspace: Workspace) -> Sidebar:
    return Sidebar(
        data_section(workspace),
        preset_chooser(workspace),
        2,
        SelectedSettings(workspace),
        STRETCH,
        shown_when(Slider(workspace, "compare.resamples"), workspace, lambda document: document.compare.resample),
        Slider(workspace, "compare.folds"),
        metric_list(workspace),
        miss_cost_slider(workspace),
        Dropdown(workspace, "compare.curves"),
        boxed(row(Label("Matrices"), (Switch(workspace, "compare.counted"), 1))),
    )
