"""The Choose activity on the Classify page."""

from guiapp.model.geometry import Rect
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.classify.analysis import Analysis
from guiapp.session.document import Document
from guiapp.ui.pages.choosing_panel import ChoosingPanel
from guiapp.ui.pages.classify.activity import Activity
from guiapp.ui.pages.panels import AnyPanel
from guiapp.ui.pages.readouts import Readouts
from guiapp.ui.plots.canvas.marks import Mark
from guiapp.ui.plots.canvas.symbols import MOST_SYMBOLS, Symbols
from guiapp.ui.widgets.basic import column


class ChoosingActivity(Activity):
    layer_depth = 3
    whole_column = True

    def build(self) -> None:
        self.panel = ChoosingPanel(self.workspace, "classify")
        self.setLayout(column(self.panel))

    def own_panels(self) -> list[AnyPanel]:
        return self.panel.list_panels()

    def readouts(self) -> Readouts:
        return Readouts(messages=[self.panel.message], stepper=self.panel.stepper)

    def follow(self, document: Document) -> None:
        self.panel.follow(document)

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        fold = analysis.document.data.on_plane.validation.X
        size = 20 if len(fold) < 200 else 12 if len(fold) <= MOST_SYMBOLS else 3
        return [Symbols(fold, "halo", "highlight", size)] if Procedure.of(analysis.document).fold else []

    def refused(self, reason: str) -> None:
        """Do nothing, since the panel fits its own folds and says itself if they are refused."""
