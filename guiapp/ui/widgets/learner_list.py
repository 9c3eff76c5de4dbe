"""The list of learners groups them, and gives each a small picture of its kind of boundary."""

from contextlib import suppress
from functools import cache, partial

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPixmap, QStandardItem, QStandardItemModel

from guiapp.model.core.learner import Learner
from guiapp.model.core.registry import LEARNERS
from guiapp.session.document import Document
from guiapp.session.learners import learners_in
from guiapp.ui.theme import Theme, follow_theme, theme
from guiapp.ui.widgets.basic import Button
from guiapp.ui.widgets.controls import Combo, Watch
from guiapp.ui.workspace import Workspace

_GROUPS = {
    "Shapes and trees": ("box", "polynomial", "tree", "oblique"),
    "Many trees": ("forest", "boosting"),
    "Straight lines": ("perceptron", "logistic"),
    "More learners": ("neighbours", "bayes", "svm", "network"),
}
_OUTSIDE = "From outside"
"""Every other learner is in this group."""

_COMMANDS = {
    "ask:sklearn": ("scikit-learn…", "Pick any of scikit-learn's classifiers."),
    "ask:starter": ("New learner from a starter…", "Edit a textbook algorithm, and see each change on the plane."),
    "ask:open": ("Open a learner file…", "Run a Python file of your own as a learner."),
}
_REGIONS = {
    "box": "M4 4H12V11H4Z",
    "polynomial": "M0 13C5 -6 9 20 16 3V16H0Z",
    "tree": "M0 4H5V9H11V0H16V16H0Z",
    "oblique": "M0 6L8 11L13 0H16V16H0Z",
    "forest": "M6 2H10V4H12V6H14V10H12V12H10V14H6V12H4V10H2V6H4V4H6Z",
    "boosting": "M6 0H10V6H16V10H10V16H6V10H0V6H6Z",
    "neighbours": "M0 9L4 6L7 9L6 13L9 16H0ZM9 3L13 2L14 6L11 8L8 6Z",
    "bayes": "M2 8A6 4 0 1 0 14 8A6 4 0 1 0 2 8Z",
    "svm": "M2 5A3 3 0 1 0 8 5A3 3 0 1 0 2 5ZM8 11A3 3 0 1 0 14 11A3 3 0 1 0 8 11Z",
    "perceptron": "M0 14L16 3V16H0Z",
    "logistic": "M0 14C10 14 6 2 16 2V16H0Z",
    "network": "M0 8C3 0 9 2 7 7S12 14 16 7V16H0Z",
}
"""These are the + regions of the pictures, as SVG paths."""
_CODE = "M6 5L3 8L6 11M10 5L13 8L10 11"
_PLUS = "M8 4V12M4 8H12"


@cache
def _picture(key: str, look: Theme) -> QIcon:
    plus, minus, ink = (look.colour(role).name() for role in ("positive", "negative", "text"))
    if key in _REGIONS:
        shapes = (
            f'<rect width="16" height="16" fill="{minus}" opacity="0.25"/>'
            f'<path d="{_REGIONS[key]}" fill="{plus}" fill-opacity="0.75" stroke="{ink}" stroke-width="0.7"/>'
        )
    else:
        shapes = f'<path d="{_PLUS if key in _COMMANDS else _CODE}" fill="none" stroke="{ink}" stroke-width="1.2"/>'
    side, pixmap = 2 * look.scaled(18), QPixmap()
    pixmap.loadFromData(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" viewBox="0 0 16 16">'
        f'<rect width="16" height="16" fill="{look.colour("panel").name()}"/>{shapes}</svg>'.encode(),
        "SVG",
    )
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


class LearnerRequests(QObject):
    """This carries what the learner's controls ask for to the window, which has the dialogs."""

    asked = Signal(str, str)
    """This carries a command, and the path of the learner that it is about."""

    @classmethod
    def of(cls, workspace: Workspace) -> "LearnerRequests":
        return workspace.findChild(cls) or cls(workspace)


def request_button(workspace: Workspace, path: str, command: str, text: str, tip: str, kind: str = "") -> Button:
    act = partial(LearnerRequests.of(workspace).asked.emit, command, path)
    return Button(text, tip, act, kind=kind, name=f"learner_{command}")


def review_button(workspace: Workspace, path: str) -> Button:
    tip = "This code came in a saved file. It runs only if you agree."
    return request_button(workspace, path, "review", "Read the code, and run it…", tip, "primary")


def _outside_titles(document: Document) -> dict[str, str]:
    return {each.key(): each.title for each in learners_in(document).values() if each.key() not in LEARNERS}


def choose_learner(workspace: Workspace, path: str, key: str) -> None:
    """Put the learner with this key at a path. Outside learners, and all on Classify, come as they were last set."""
    document = workspace.document
    if key == workspace.get(path).key():
        return
    learner: Learner
    if known := [each for each in learners_in(document).values() if each.key() == key and key not in LEARNERS]:
        learner = known[0]
    else:
        learner = document.classify.learner_called(key)
        learner = learner if path == "classify.learner" else learner.with_defaults()
    workspace.set(path, learner, "Learner")


class LearnerList(Combo):
    """This list chooses the learner at a path."""

    def __init__(self, workspace: Workspace, path: str = "classify.learner") -> None:
        super().__init__("Learner", "Choose one of our learners, one of scikit-learn's, or your own.")
        self._workspace, self._path, self._stepping = workspace, path, False
        self.setObjectName(path)
        self.setMaxVisibleItems(30)
        self.activated.connect(self._choose)
        Watch(self, workspace, _outside_titles, lambda _: self._fill())
        Watch(self, workspace, path, lambda learner: self.show_value(learner.key()))
        follow_theme(self._fill)

    def _fill(self) -> None:
        look, model = theme(), self.model()
        assert isinstance(model, QStandardItemModel)
        entries = {key: (kind.title, f"{kind().card.space}.") for key, kind in LEARNERS.items()}
        entries |= {key: (title, "") for key, title in _outside_titles(self._workspace.document).items()} | _COMMANDS
        grouped = {key for keys in _GROUPS.values() for key in keys}
        self.clear()
        self.setIconSize(QSize(look.scaled(18), look.scaled(18)))
        for group, keys in {**_GROUPS, _OUTSIDE: [key for key in entries if key not in grouped]}.items():
            if keys := [key for key in keys if key in entries]:
                heading = QStandardItem(group.upper())
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(look.font(0.85, bold=True))
                heading.setForeground(look.colour("muted"))
                model.appendRow(heading)
            for key in keys:
                self.addItem(_picture(key if key in _REGIONS or key in _COMMANDS else "", look), entries[key][0], key)
                self.setItemData(self.count() - 1, entries[key][1], Qt.ItemDataRole.ToolTipRole)
                self.setItemData(self.count() - 1, QSize(0, look.scaled(22)), Qt.ItemDataRole.SizeHintRole)
        with suppress(LookupError):  # Its panel of the Compare page may have been removed.
            self.show_value(self._workspace.get(self._path).key())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._stepping = True  # Stepping through the closed list must not open a dialog on the way.
        super().keyPressEvent(event)
        self._stepping = False

    def _choose(self) -> None:
        if (key := self.currentData()) not in _COMMANDS:
            choose_learner(self._workspace, self._path, key)
            return
        self.show_value(self._workspace.get(self._path).key())
        if not self._stepping:
            LearnerRequests.of(self._workspace).asked.emit(key.removeprefix("ask:"), self._path)
