"""Asks who the student is and which lesson they want. For a hand-in, it lists that student's lessons instead."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from guiapp.files.problems import FileProblem
from guiapp.lessons.catalogue.library import track_of, with_earlier
from guiapp.lessons.definition.lesson import EARLIER, Lesson, Track
from guiapp.lessons.exercises.student_seeds import student_key
from guiapp.lessons.work.hand_in import LONGEST_NAME, load_hand_in
from guiapp.lessons.work.progress import progress_path
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, column, describe, row

_ID, _ABOUT = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


def _score(done: int, count: int, unit: str = "") -> str:
    return f"{done} of {count}{unit}{' ✓' * (done == count)}"


def _item(parent: QTreeWidgetItem, cells: list[str], lesson_id: str, about: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, cells)
    item.setData(0, _ID, lesson_id)
    item.setData(0, _ABOUT, about)
    return item


class Picker(QDialog):
    chosen = Signal(str, str)
    """The student and the lesson's id."""

    def __init__(self, parent: QWidget, lessons: Mapping[str, Lesson], title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setObjectName("picker")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._known = lessons
        self._items: dict[str, QTreeWidgetItem] = {}
        self._action = ""
        self._solved: Mapping[str, int] = {}
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        self.name.setObjectName("student")
        describe(self.name, "Your name or id", "It chooses your data and goes on your hand-in.")
        self.note, self.summary = Label(kind="muted", wrap=True), Label(wrap=True)
        self.summary.setMinimumHeight(theme().scaled(48))
        self.list = QTreeWidget()
        self.list.setObjectName("lesson_list")
        self.list.setAccessibleName("Lessons")
        self.list.setAllColumnsShowFocus(True)
        self.list.setHeaderLabels(["Lesson", "Minutes", "Solved"])
        self.list.setStyleSheet("QTreeView::item { padding: 2px 4px; }")
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.currentItemChanged.connect(self._describe)
        self.list.setExpandsOnDoubleClick(False)
        self.list.itemClicked.connect(lambda item: self._unfold(item))
        self.list.itemDoubleClicked.connect(lambda item: None if item.childCount() else self._start())
        self.start = Button("Start", "Open the chosen lesson. (Enter)", self._start, kind="primary", name="start")
        self.buttons = row(STRETCH, Button("Close", "Close this list.", self.reject, name="close_picker"), self.start)
        self._caption = Label("Your name or id", "strong")
        self.setLayout(
            column(row(self._caption, self.name), self.note, self.list, self.summary, self.buttons, margin=12)
        )
        self.resize(theme().scaled(540), min(theme().scaled(520), parent.height() - 30))

    def for_student(self, student: str, lesson_id: str) -> None:
        def follow() -> None:
            started = {}
            with suppress(FileProblem):
                started = load_hand_in(progress_path(self.name.text())).lessons
            lessons, chosen = with_earlier(self._known, started), self._chosen_id
            done = {key: started[key].done(each) for key, each in lessons.items() if key in started}
            self._list(lessons, done)
            left = [key for key, each in self._known.items() if done.get(key) != len(each.steps)]
            fresh = (key for key in left if key + EARLIER not in done)
            begun = (key for key in done if done[key] != len(lessons[key].steps))
            suggested = lesson_id or next(begun, "") or next(fresh, "")
            self._select(chosen if self._moved else suggested)

        self._moved = False
        self.list.itemPressed.connect(lambda: setattr(self, "_moved", True))
        self.note.setText("It chooses your own data and goes on your hand-in, so type it the same way each time.")
        self.name.setText(student)
        self.name.textChanged.connect(follow)
        follow()
        (self.list if student else self.name).setFocus()

    def for_export(self) -> None:
        self.for_student("", "")
        self.note.setText("Type the name or id that you used in the lessons. All of that name's work is exported.")
        self.list.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.list.clearSelection()
        self.summary.hide()
        self._action = "Export…"
        self._describe()
        describe(self.start, "Export", "Save all your work as one file, with a report. (Enter)")

    def for_hand_in(self, student: str, solved: Mapping[str, int], note: str) -> None:
        self._caption.setText("Hand-in of")
        self.name.setText(student)
        self.name.setReadOnly(True)
        self.note.setText(note)
        self._action = "Look through"
        self._list(self._known, solved)
        self._select("")
        self.list.setFocus()

    def offer(self, text: str, tip: str, act: Callable[[str], object], name: str) -> None:
        """Add a button that closes the list and acts on the student's name."""

        def press() -> None:
            if student := self._student():
                self.accept()
                act(student)

        self.buttons.insertWidget(0, Button(text, tip, press, name=name))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused := self.focusWidget(), Button):
            focused.click()
        else:
            self._start()

    def _list(self, lessons: Mapping[str, Lesson], solved: Mapping[str, int]) -> None:
        """Each item holds a lesson's id and what to say of it. A track holds the id of its first unfinished lesson."""
        self._solved = solved
        self.list.clear()
        self._items = {}
        tracks: dict[Track, list[Lesson]] = {}
        for lesson in lessons.values():
            tracks.setdefault(track_of(lesson), []).append(lesson)
        self.list.setRootIsDecorated(len(tracks) > 1)
        for track, own in tracks.items():
            left = [each for each in own if solved.get(each.id) != len(each.steps)]
            parent = self.list.invisibleRootItem()
            if len(tracks) > 1:
                score = _score(len(own) - len(left), len(own), " lessons") * any(each.id in solved for each in own)
                cells = [track.title, str(sum(each.minutes for each in own)), score]
                parent = _item(parent, cells, (left or own)[0].id, track.plan)
                font = parent.font(0)
                font.setBold(True)
                parent.setFont(0, font)
            for lesson in own:
                score = _score(solved[lesson.id], len(lesson.steps)) if lesson.id in solved else ""
                if not score and (earlier := lessons.get(lesson.id + EARLIER)) and earlier.id in solved:
                    score = f"{_score(solved[earlier.id], len(earlier.steps))} in 1.0.2"
                cells = [lesson.title, str(lesson.minutes), score]
                self._items[lesson.id] = _item(parent, cells, lesson.id, lesson.summary)

    def _unfold(self, item: QTreeWidgetItem) -> None:
        """One track at a time, so that the list stays short."""
        if item.childCount():
            self.list.collapseAll()
            item.setExpanded(True)

    def _select(self, lesson_id: str) -> None:
        if item := self._items.get(lesson_id) or next(iter(self._items.values()), None):
            self._unfold(item.parent() or item)
            self.list.setCurrentItem(item)
        self.start.setEnabled(bool(self._items))

    @property
    def _chosen_id(self) -> str:
        item = self.list.currentItem()
        return str(item.data(0, _ID)) if item else ""

    def _describe(self) -> None:
        item = self.list.currentItem()
        self.summary.setText(item.data(0, _ABOUT) if item else "")
        self.start.set_text(self._action or ("Continue" if self._chosen_id in self._solved else "Start"))

    def _student(self) -> str:
        if student_key(self.name.text()):
            return " ".join(self.name.text().split())
        self.note.setText("Type your name or id first. It chooses your own data and goes on your hand-in.")
        self.name.setFocus()
        return ""

    def _start(self) -> None:
        if self._items and (student := self._student()):
            self.accept()
            self.chosen.emit(student, self._chosen_id)
