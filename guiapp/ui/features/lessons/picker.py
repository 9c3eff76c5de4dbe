"""Asks who the student is and which lesson they want. For a hand-in, it lists that student's lessons instead."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from guiapp.files.problems import FileProblem
from guiapp.lessons.catalogue.library import track_of
from guiapp.lessons.definition.lesson import Lesson, Track
from guiapp.lessons.exercises.student_seeds import student_key
from guiapp.lessons.work.grading import Marks, editions_of
from guiapp.lessons.work.hand_in import LONGEST_NAME, LessonWork, load_hand_in
from guiapp.lessons.work.progress import progress_path
from guiapp.session.text.phrases import listed
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Label, column, describe, row

_ID, _ABOUT = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class _Score(NamedTuple):
    done: int
    out_of: int

    @property
    def is_full(self) -> bool:
        return self.done == self.out_of

    def text(self, unit: str = "") -> str:
        text = f"{self.done} of {self.out_of}{unit}"
        return f"{text} ✓" if self.is_full else text


def _saved_score(lesson: Lesson, work: LessonWork) -> _Score:
    """Return the score that the progress claims, on the edition of the lesson where it is best."""
    solved = {step_id for step_id, step in work.steps.items() if step.passed}
    editions = editions_of(lesson, work, solved)
    scores = (_Score(sum(step.id in solved for step in each.steps), len(each.steps)) for each in editions)
    return max(scores, key=lambda score: score.done / score.out_of)


def _item(parent: QTreeWidgetItem, cells: list[str], lesson_id: str, about: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, cells)
    item.setData(0, _ID, lesson_id)
    item.setData(0, _ABOUT, about)
    return item


class Picker(QDialog):
    chosen = Signal(str, str)
    """This carries the student's name and the lesson's id."""

    def __init__(self, parent: QWidget, lessons: Mapping[str, Lesson], title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setObjectName("picker")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._known = lessons
        self._items: dict[str, QTreeWidgetItem] = {}
        self._action = ""
        self._scores: Mapping[str, _Score] = {}
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        self.name.setObjectName("student")
        describe(self.name, "Your name or id", "It chooses your data and goes on your hand-in.")
        self.note, self.summary = Label(kind="muted", wrap=True), Label(wrap=True)
        self.summary.setMinimumHeight(theme().scaled(62))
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
            chosen = self._chosen_id
            scores = {key: _saved_score(each, started[key]) for key, each in self._known.items() if key in started}
            self._list(scores)
            begun = (key for key, score in scores.items() if not score.is_full)
            fresh = (key for key in self._known if key not in scores)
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

    def for_hand_in(self, marks: Marks, note: str) -> None:
        self._caption.setText("Hand-in of")
        self.name.setText(marks.hand_in.student)
        self.name.setReadOnly(True)
        self.note.setText(note)
        self._action = "Look through"
        self._list({key: _Score(sum(passed), len(passed)) for key, passed in marks.passed.items()})
        self._select("")
        self.list.setFocus()

    def offer(self, text: str, tip: str, act: Callable[[str], object], name: str) -> None:
        """Add a button that closes the list and acts on the student's name."""

        def press() -> None:
            if student := self._student():
                self.accept()
                act(student)

        self.buttons.insertWidget(0, Button(text, tip, press, name=name))

    def offer_practice(self, practise: Callable[[str], object]) -> None:
        """Add a button that closes the list and acts on the chosen lesson's id. It needs no name."""

        def press() -> None:
            self.accept()
            practise(self._chosen_id)

        tip = "Answer closing questions on new data, with worked solutions. It needs no name, and gives no marks."
        self.buttons.insertWidget(0, Button("Practise…", tip, press, name="open_practice"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused := self.focusWidget(), Button):
            focused.click()
        else:
            self._start()

    def _list(self, scores: Mapping[str, _Score]) -> None:
        """Fill the list. Each item holds a lesson's id, and a track holds that of its first unfinished lesson."""
        self._scores = scores
        self.list.clear()
        self._items = {}
        tracks: dict[Track, list[Lesson]] = {}
        for lesson in self._known.values():
            tracks.setdefault(track_of(lesson), []).append(lesson)
        self.list.setRootIsDecorated(len(tracks) > 1)
        for track, lessons in tracks.items():
            parent = self._track_item(track, lessons) if len(tracks) > 1 else self.list.invisibleRootItem()
            for lesson in lessons:
                cells = [lesson.title, str(lesson.minutes), scores[lesson.id].text() if lesson.id in scores else ""]
                self._items[lesson.id] = _item(parent, cells, lesson.id, self._about(lesson))

    def _about(self, lesson: Lesson) -> str:
        """Return a lesson's summary, and the lessons that it builds on. A tick marks those that are finished."""
        titles = []
        for key in lesson.builds_on:
            title = f"“{self._known[key].title}”" if key in self._known else key
            titles.append(f"{title} ✓" if key in self._scores and self._scores[key].is_full else title)
        if not titles or self.name.isReadOnly():
            return lesson.summary
        return f"{lesson.summary}\nIt builds on {listed(titles)}.".strip()

    def _track_item(self, track: Track, lessons: list[Lesson]) -> QTreeWidgetItem:
        left = [each for each in lessons if each.id not in self._scores or not self._scores[each.id].is_full]
        score = ""
        if any(each.id in self._scores for each in lessons):
            score = _Score(len(lessons) - len(left), len(lessons)).text(" lessons")
        cells = [track.title, str(sum(each.minutes for each in lessons)), score]
        item = _item(self.list.invisibleRootItem(), cells, (left or lessons)[0].id, track.plan)
        font = item.font(0)
        font.setBold(True)
        item.setFont(0, font)
        return item

    def _unfold(self, item: QTreeWidgetItem) -> None:
        """Open one track at a time, so that the list stays short."""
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
        self.start.set_text(self._action or ("Continue" if self._chosen_id in self._scores else "Start"))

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
