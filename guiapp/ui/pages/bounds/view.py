"""The base of the Bounds page's experiments."""

from guiapp.ui.pages.bounds.formulas import symbols_of
from guiapp.ui.pages.bounds.specs import SPECS
from guiapp.ui.pages.experiments.view import ExperimentView


class BoundsView(ExperimentView):
    page = "bounds"
    specs = SPECS
    symbols_of = staticmethod(symbols_of)
