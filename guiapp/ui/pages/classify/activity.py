"""The activities take turns in the right-hand column. This is what the page asks of each."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from guiapp.model.arrays import Floats
from guiapp.model.core.hypothesis import Axes
from guiapp.model.geometry import Rect
from guiapp.model.learners.trees import Tree
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.state import ClassifyState
from guiapp.session.document import Document
from guiapp.ui.pages.panels import AnyPanel
from guiapp.ui.pages.readouts import Readouts
from guiapp.ui.plots.canvas.chart import Chart
from guiapp.ui.plots.canvas.legend import Key
from guiapp.ui.plots.canvas.marks import Area, Lines, Mark
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.plots.plane.tool import Tool
from guiapp.ui.plots.tree.diagram import TreeDiagram
from guiapp.ui.widgets.basic import Button
from guiapp.ui.workspace import Workspace

_MOST_HALOES = 1500


class Activity(QWidget):
    hint = "Yes goes left."
    """The words under the diagram while the pointer is on no node."""
    mouse_hint = "Wheel to zoom; click a node to fold it."
    """These words follow the hint, except on a projector, whose audience has no mouse."""
    tool: Tool | None = None
    """The tool that is put in the user's hand when the activity starts."""
    tool_hint = ""
    layer_depth = 6
    """The depth of its marks on the plane. The points are at 4."""
    plots: Sequence[AnyPanel] = ()
    """Its own charts. One takes the place of the second error plot, and two take the place of both."""
    compact = False
    """It has no use for spare height, which goes to the plots."""
    whole_column = False
    """It lays out its `own_panels` itself, and the error plots make way."""
    keys: Sequence[Key] = ()
    """The legend's keys for its marks on the plane."""
    tool_wanted = Signal()
    """The user took a painting tool, and now wants this one back."""

    def __init__(self, workspace: Workspace, plane: Plane, diagram: TreeDiagram) -> None:
        super().__init__()
        self.workspace, self.plane, self.diagram = workspace, plane, diagram
        self.build()

    @property
    def state(self) -> ClassifyState:
        return self.workspace.document.classify

    def build(self) -> None:
        """Lay out the activity's own controls."""

    def follow(self, document: Document) -> None:
        """Ask for any slow work of its own. This comes at once, and `present` when the fit is ready."""

    @property
    def charts(self) -> list[Chart]:
        return [plot.view for plot in self.plots]

    def own_panels(self) -> list[AnyPanel]:
        """Return the panels that an activity with the whole column has on show."""
        return []

    def readouts(self) -> Readouts:
        """Return the `message` and the `stepper`, of which `build` makes those that the activity needs."""
        message = getattr(self, "message", None)
        return Readouts(messages=[message] if message else [], stepper=getattr(self, "stepper", None))

    def present(self, analysis: Analysis, view: Rect) -> list[Mark]:
        """Update the controls, and return what to draw over the plane's shading."""
        raise NotImplementedError

    def refused(self, reason: str) -> None:
        """Take back whatever was said of the last fit, since the learner would not fit."""
        for message in self.readouts().messages:
            message.say("There is no fit", reason)

    def show_tool_held(self, held: bool) -> None:
        """Show whether the activity's tool is the one in hand."""

    def node_clicked(self, tree: Tree, node: int) -> None:
        self.diagram.fold(node)


class OneToolActivity(Activity):
    """This activity has a single tool, and a button that takes it up again."""

    def tool_button(self, text: str) -> Button:
        self._tool_button = Button(text, self.tool_hint, self.tool_wanted.emit, name="take_tool")
        self._tool_button.setCheckable(True)
        return self._tool_button

    def show_tool_held(self, held: bool) -> None:
        self._tool_button.setChecked(held)


def spotlight(
    tree: Tree, node: int, view: Rect, axes: Axes, colour: str = "text", points: Floats | None = None
) -> list[Mark]:
    """Outline a node's region as it is seen along these axes, and fade the rest of the plane."""
    cell = tree.cell(node, view, axes)
    marks: list[Mark] = [Area([cell], "panel", 0.55, outside=True), Lines([cell], colour, 2.2, closed=True)]
    if points is not None and len(points) <= _MOST_HALOES:
        marks.append(Symbols(points.take(axes, axis=1), "glow", "highlight", 24))
    return marks
