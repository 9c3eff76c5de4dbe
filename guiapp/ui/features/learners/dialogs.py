"""These dialogs list scikit-learn's classifiers and show code."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from guiapp.model.outside.estimators import classifiers, description, prepare_child, why_unusable
from guiapp.model.outside.starters import STARTERS
from guiapp.ui.jobs.runner import JobRunner
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, Message, column, describe, row
from guiapp.ui.widgets.code_view import CodeView

_KEY = Qt.ItemDataRole.UserRole


class _Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, width: int, height: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(min(theme().scaled(width), parent.width()), min(theme().scaled(height), parent.height()))

    def buttons(self, text: str, tip: str, act: Callable[[], object], default: bool = True) -> QLayout:
        def accept() -> None:
            self.hide()
            act()
            self.accept()

        self.main = Button(text, tip, accept, kind="primary" if default else "", name="accept")
        self.main.setDefault(default)
        return row(STRETCH, self.main, Button("Close", "Close this window.", self.reject, name="close"))


def _catalogue() -> dict[str, tuple[str, str]]:
    """Return each classifier's description, and the reason why it cannot be picked if there is one."""
    return {key: (description(key), why_unusable(key)) for key in classifiers()}


class ClassifierDialog(_Dialog):
    def __init__(self, parent: QWidget, pick: Callable[[str], object]) -> None:
        super().__init__(parent, "scikit-learn's classifiers", 460, 500)
        self._known: Mapping[str, tuple[str, str]] = {}
        self.search, self.list, self.about = QLineEdit(), QListWidget(), Message(3)
        self.search.setPlaceholderText("Search, such as forest or SVC")
        describe(self.search, "Search")
        describe(self.list, "Classifiers")
        buttons = self.buttons("Use it", "Fit this classifier.", lambda: pick(self.list.currentItem().data(_KEY)))
        self.setLayout(column(self.search, (self.list, 1), self.about, buttons, margin=10))
        self.search.textChanged.connect(self._filter)
        self.list.currentItemChanged.connect(self._describe)
        self.list.itemDoubleClicked.connect(self.main.click)
        self.main.setEnabled(False)
        self.about.say("Loading scikit-learn…", "")
        JobRunner(self, self._fill, doing="Loading scikit-learn").request(_catalogue)
        # The child process loads while the user chooses. The window owns this job, since it may outlast the dialog.
        loading = JobRunner(parent, lambda _: loading.deleteLater(), doing="Loading scikit-learn")
        loading.request(prepare_child)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.search.hasFocus():
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _fill(self, known: Mapping[str, tuple[str, str]]) -> None:
        self._known = known
        self._filter()

    def _filter(self) -> None:
        words = self.search.text().lower().split()
        found = [
            key for key, (text, _) in self._known.items() if all(word in f"{key} {text}".lower() for word in words)
        ]
        self.list.clear()
        # The very name comes first, and those that cannot be used come last.
        for key in sorted(found, key=lambda key: ([_name(key).lower()] != words, bool(self._known[key][1]))):
            _, reason = self._known[key]
            item = QListWidgetItem(f"{_name(key)} (needs other models)" if reason else _name(key), self.list)
            item.setData(_KEY, key)
        self.list.setCurrentRow(0)
        self._describe()

    def _describe(self) -> None:
        item = self.list.currentItem()
        key = item.data(_KEY) if item else "No classifier matches"
        text, reason = self._known.get(key, ("Try fewer letters.", ""))
        self.about.say(key, reason or text)
        self.main.setEnabled(bool(item) and not reason)


def _name(key: str) -> str:
    return key.rpartition(".")[2]


class StarterDialog(_Dialog):
    def __init__(
        self, parent: QWidget, first: str, source_of: Callable[[str], str], copy: Callable[[str], object]
    ) -> None:
        super().__init__(parent, "The algorithms, as starters for your own learner", 1080, 580)
        self.list, self.code = QListWidget(), CodeView("The algorithm")
        names = list(STARTERS)
        describe(self.list, "Starters")
        self.list.addItems([starter.title for starter in STARTERS.values()])
        self.list.setFixedWidth(theme().scaled(190))
        self.list.currentRowChanged.connect(lambda index: self.code.show_code(source_of(names[index])))
        self.list.setCurrentRow(names.index(first))
        tip = "Save a copy and open it in your editor. Each time you save it, the plane refits."
        buttons = self.buttons("Edit a copy…", tip, lambda: copy(names[self.list.currentRow()]))
        self.setLayout(column((row(self.list, (self.code, 1)), 1), row((Label(tip, "muted"), 1), buttons), margin=10))


class PermissionDialog(_Dialog):
    def __init__(self, parent: QWidget, name: str, source: str, run: Callable[[], object]) -> None:
        super().__init__(parent, "Run this code?", 880, 580)
        warning = (
            f"{name} came in a saved file, and has not been run. Python code can do anything that you can, "
            "such as read or delete your files. Run it only if you wrote it, or have read it and trust it."
        )
        self.code = CodeView("The learner's code")
        self.code.show_code(source)
        buttons = self.buttons(
            "Run this code", "Use this code as a learner until the program ends.", run, default=False
        )
        self.setLayout(column(Label(warning, wrap=True), (self.code, 1), buttons, margin=10))
