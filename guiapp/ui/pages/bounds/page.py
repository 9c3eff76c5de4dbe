"""The Bounds page: a list of experiments, of which one runs at a time."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from guiapp.session.paths import setting_at
from guiapp.ui.pages.bounds.calculator import CalculatorView, calculator_control
from guiapp.ui.pages.bounds.counting import CountingView
from guiapp.ui.pages.bounds.learning import LearningView
from guiapp.ui.pages.bounds.means import BestView, HoeffdingView
from guiapp.ui.pages.bounds.specs import SPECS, applies
from guiapp.ui.pages.bounds.survival import SurvivalView
from guiapp.ui.pages.experiments.page import ExperimentsPage
from guiapp.ui.pages.experiments.view import ExperimentView
from guiapp.ui.widgets.controls import shown_when
from guiapp.ui.workspace import Workspace

VIEWS: dict[str, Callable[[QObject, Workspace, str], ExperimentView]] = {
    "survival": SurvivalView,
    "union": SurvivalView,
    "consistent": LearningView,
    "inconsistent": LearningView,
    "hoeffding": HoeffdingView,
    "best": BestView,
    "pac": LearningView,
    "broken": LearningView,
    "calculator": CalculatorView,
    "counting": CountingView,
}


class BoundsPage(ExperimentsPage):
    key, specs, kinds = "bounds", SPECS, VIEWS

    def control(self, name: str) -> QWidget:
        path = f"bounds.{name}"
        typed = name.startswith("calculator") and not setting_at(self.workspace.document, path).choices
        widget = calculator_control(self.workspace, path) if typed else super().control(name)
        return shown_when(widget, self.workspace, lambda document: applies(name, document.bounds))
