"""The two rows above a plane hold the class and the tool, then the chosen tool's options."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QSlider, QWidget

from guiapp.model.arrays import Floats
from guiapp.session.data.dataset import PAINTED_WORLD, ClassNames
from guiapp.session.document import Document
from guiapp.session.text.phrases import counted, shortened
from guiapp.ui.plots.canvas.symbols import Symbols
from guiapp.ui.plots.plane.painting import Brush, Eraser, PaintSettings, Pen, TruthBrush
from guiapp.ui.plots.plane.plane import Plane
from guiapp.ui.plots.plane.selection import Mover
from guiapp.ui.plots.plane.tool import Pan, Tool
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, Line, Segments, boxed, column, describe, row, shortcut
from guiapp.ui.widgets.controls import Watch
from guiapp.ui.workspace import Workspace

# name: (text, key, tooltip)
_TOOLS = {
    "brush": ("Brush", "B", "Drag to spray points."),
    "point": ("Point", "D", "Click to place one point."),
    "erase": ("Erase", "E", "Drag to rub points out."),
    "move": ("Move", "M", "Drag a point, or drag around several and then drag them."),
    "pan": ("Pan", "H", "Drag the view. The middle button pans and the wheel zooms with any tool."),
    "truth": ("Truth", "T", "Paint the region that is truly +; the right button rubs it out."),
}


def _truth_can_be_painted(document: Document) -> bool:
    data = document.data
    return data.world_name == PAINTED_WORLD and data.axes == (0, 1) and not document.truth_hidden


class PaintBar(QWidget):
    """It edits the Points at `path` through any attached plane. Without `labelled` there are no classes."""

    tool_chosen = Signal(str)
    """It carries the tool's name, or "" while an activity has lent one."""

    def __init__(self, workspace: Workspace, path: str = "data.points", labelled: bool = True) -> None:
        super().__init__()
        self.settings = settings = PaintSettings(workspace, path, labelled)
        self.planes: list[Plane] = []
        self.mover = Mover(settings, self._show_selection)
        self._tools: dict[str, Tool] = {
            "brush": Brush(settings),
            "point": Pen(settings),
            "erase": Eraser(settings),
            "move": self.mover,
            "pan": Pan(),
            "truth": TruthBrush(settings),
        }
        self._tool, self._own = self._tools["brush"], "brush"
        self.tools = Segments(
            {name: Button(text, f"{tip} ({key})", name=f"tool={name}") for name, (text, key, tip) in _TOOLS.items()}
        )
        self.tools.setObjectName("tools")
        self.tools.chosen.connect(self.choose)
        for name, (text, key, _) in _TOOLS.items():
            if labelled or name != "truth":
                shortcut(self, f"{text} tool", [key], self.tools.buttons[name].click)

        self.classes = self._class_buttons()
        self.options = self._option_row()
        """Pages may add to the right-hand end of this row."""
        self.setLayout(
            column(
                row(self.classes, STRETCH if labelled else 0, self.tools, 0 if labelled else STRETCH),
                self.options,
                spacing=4,
            )
        )
        self.classes.setVisible(labelled)
        self.choose("brush")
        self._offer_truth(False)
        if labelled:
            Watch(self, workspace, "data.classes", self._name_classes)
            Watch(self, workspace, _truth_can_be_painted, self._offer_truth)
        workspace.changed.connect(self._follow)

    def attach(self, plane: Plane) -> None:
        self.planes.append(plane)
        plane.set_tool(self._tool)
        plane.view_changed.connect(self.offer_reset)
        self.settings.workspace.interrupted.connect(plane.let_go)

    def choose(self, name: str) -> None:
        self._own = name
        self._take_tool(self._tools[name], name, _TOOLS[name][2] if name in ("pan", "move") else "")

    def lend(self, tool: Tool | None, hint: str = "") -> None:
        """Put an activity's tool in the user's hand, or with None give back their own."""
        if tool:
            self._take_tool(tool, "", hint)
        elif not self.tools.value:
            self.choose(self._own)

    def _take_tool(self, tool: Tool, name: str, hint: str) -> None:
        self._tool = tool
        self.tools.show_value(name)
        for plane in self.planes:
            plane.set_tool(tool)
        self._size.setVisible(name in ("brush", "erase", "truth"))
        self._density.setVisible(name == "brush")
        self.pinned.setVisible(name in ("brush", "point"))
        self._hint_text = hint
        self.mover.select(self.settings.points, None)
        self.tool_chosen.emit(name)

    def _class_buttons(self) -> Segments:
        tip = "Paint this class. The right button paints the other one; X swaps them."
        buttons = {role: Button(role, tip, name=f"class={role}") for role in ("positive", "negative")}
        for role, button in buttons.items():
            button.setProperty("tone", role)
        classes = Segments(buttons)
        classes.setObjectName("classes")
        classes.show_value("positive")
        classes.chosen.connect(self._choose_class)
        if self.settings.labelled:
            shortcut(self, "Swap the class", ["X"], self._swap_class)
        return classes

    def _swap_class(self) -> None:
        self.classes.buttons["negative" if self.settings.positive else "positive"].click()

    def _choose_class(self, role: str) -> None:
        self.settings.positive = role == "positive"
        if self.tools.value not in ("brush", "point", "truth"):
            self.choose("brush")

    def _option_row(self) -> QBoxLayout:
        self._size = self._brush_slider("Size", "The brush's size.", "radius", 4, 90)
        self._density = self._brush_slider("Density", "How thickly the brush sprays.", "density", 1, 40)
        self.pinned = QCheckBox("As validation")
        self.pinned.setObjectName("paint_validation")
        self.pinned.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self.pinned, "Paint validation points", "Paint validation points, which stay so whatever the share.")
        self.pinned.toggled.connect(lambda on: setattr(self.settings, "pinned", on))
        self._flip = Button(
            "Flip label", "Swap the selected points' class. (F)", self.mover.flip, kind="link", name="flip"
        )
        self._delete = Button(
            "Delete", "Remove the selected points. (Del)", self.mover.delete, kind="link", name="delete"
        )
        shortcut(self, "Delete the selected points", ["Del", "Backspace"], self.mover.delete)
        if self.settings.labelled:
            shortcut(self, "Flip the selected labels", ["F"], self.mover.flip)
        self._hint = Line(kind="muted")
        tip = "Show the whole plane again. (0)"
        self._reset = reset = Button("Reset view", tip, self.reset_view, kind="link", name="reset_view")
        policy = reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the plane could move at the start of a zoom
        reset.setSizePolicy(policy)
        reset.hide()
        shortcut(self, "Reset the view", ["0"], self.reset_view)
        return row(self._size, self._density, self.pinned, self._flip, self._delete, (self._hint, 1), reset, spacing=8)

    def _brush_slider(self, text: str, tip: str, option: str, low: int, high: int) -> QWidget:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(low, high)
        slider.setValue(getattr(self.settings, option))
        slider.setObjectName(f"brush_{option}")
        slider.setMinimumWidth(40)
        slider.setMaximumWidth(theme().scaled(64))
        describe(slider, f"Brush {text.lower()}", tip)
        slider.valueChanged.connect(lambda value: setattr(self.settings, option, value))
        return boxed(row(Label(text, "muted"), slider, spacing=4))

    def reset_view(self) -> None:
        for plane in self.planes:
            plane.reset_view()

    def offer_reset(self) -> None:
        """Show Reset view only while a plane is away from its home view."""
        self._reset.setVisible(any(plane.view != plane.frame for plane in self.planes))

    def _follow(self) -> None:
        self.mover.drop_if_stale()

    def _show_selection(self, places: Floats) -> None:
        self._flip.setVisible(bool(len(places)) and self.settings.labelled)
        self._delete.setVisible(bool(len(places)))
        self._hint.setText(f"{counted(len(places), 'point')} selected" if len(places) else self._hint_text)
        for plane in self.planes:
            plane.set_marks("selection", [Symbols(places, "halo", "highlight", 20)] if len(places) else [], depth=3)

    def _name_classes(self, names: ClassNames) -> None:
        for sign, name, button in zip("+−", names, self.classes.buttons.values(), strict=True):
            # "+ 1" would read as a number.
            text = shortened(name, 12) if name[:1].isalpha() else f"({shortened(name, 10)})"
            button.set_text(sign if name in ("+", "-", "−") else f"{sign} {text}")

    def _offer_truth(self, offered: bool) -> None:
        self.tools.buttons["truth"].setVisible(offered)
        self.tools.buttons["truth"].setEnabled(offered)
        if offered and not self.settings.workspace.document.data.truth:
            self.choose("truth")
            self.classes.choose("positive")
        elif not offered and self._own == "truth":
            self.choose("brush")
