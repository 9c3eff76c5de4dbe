"""The base of the Capacity page's experiments."""

from PySide6.QtWidgets import QWidget

from guiapp.ui.pages.capacity.specs import SPECS
from guiapp.ui.pages.experiments.symbols import SYMBOLS, VC_SYMBOLS
from guiapp.ui.pages.experiments.view import ExperimentView

_POINTS = {
    "m": "m: the number of points.",
    "i": "i: a whole number from 0 to d. Each term counts the ways to choose i of the m points.",
}


class CapacityView(ExperimentView):
    page = "capacity"
    specs = SPECS

    def caveat(self, view: QWidget) -> str:
        """Return what an exported view must say, since the page is not around it."""
        return ""

    @staticmethod
    def symbols_of(experiment: str) -> dict[str, str]:
        return SYMBOLS | VC_SYMBOLS | (_POINTS if experiment == "growth" else {})
